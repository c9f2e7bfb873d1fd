"""Probes that run the code with which Hermes 0.22.2 reads a key. Each module is one area."""

from . import agent, gateway, interfaces, security, speech, tools

PROBES = agent.PROBES | gateway.PROBES | interfaces.PROBES | security.PROBES | speech.PROBES | tools.PROBES

# Keys that no Python code reads, with the reason.
UNREAD = {
    "display.resume_last_session": "it is for the desktop app, whose TypeScript is not in the package",
}
