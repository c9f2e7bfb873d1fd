# Watches the servers.
model:
  default: vendor/demo-small
  provider: openrouter
agent:
  disabled_toolsets:
  - browser
  - tts  # no speakers in the rack
  - clarify
  - session_search
  - delegation
  max_turns: 30
  disabled_toolsets: []
approvals:
  mode: manual
_config_version: 33
