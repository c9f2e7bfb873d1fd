use crate::catalog::Quirk;
use crate::lint::placed::Findings;
use crate::lint::{Diagnostic, Rule};
use crate::model::claims::{Claim, Resource};
use crate::secret;

pub static RULE: Rule = Rule {
    name: "profile-conflict",
    summary: "Two profiles want the same bot or the same port.",
    explanation: "A profile that was cloned has the tokens and ports of the original. Only one gateway can have a bot or \
listen on a port, so whichever starts first answers, with its own persona and memory.

It is reported in the later of the two profiles, where the default one comes first, and only for platforms that are enabled. \
A gateway that serves several profiles (`multiplex_profiles`, the default from 0.21.4 on) has one listener for all of them, so \
their ports do not clash. Before 0.21.3 it skips a named profile that enables a listener, which is reported too.

It is a warning, since one of the profiles may never run a gateway.",
    bad: "==> config.yaml <==\n==> .env <==\nTELEGRAM_BOT_TOKEN=7000000001:AAa1b2c3d4e5f6a7b8c9d0a1b2c3d4e5f6a\n\
TELEGRAM_ALLOWED_USERS=700000001\n==> profiles/work/config.yaml <==\n==> profiles/work/.env <==\n\
TELEGRAM_BOT_TOKEN=7000000001:AAa1b2c3d4e5f6a7b8c9d0a1b2c3d4e5f6a\nTELEGRAM_ALLOWED_USERS=700000001\n",
    good: "==> config.yaml <==\n==> .env <==\nTELEGRAM_BOT_TOKEN=7000000001:AAa1b2c3d4e5f6a7b8c9d0a1b2c3d4e5f6a\n\
TELEGRAM_ALLOWED_USERS=700000001\n==> profiles/work/config.yaml <==\n==> profiles/work/.env <==\n\
TELEGRAM_BOT_TOKEN=7000000002:AAf6e5d4c3b2a1f6e5d4c3b2a1f6e5d4c3b\nTELEGRAM_ALLOWED_USERS=700000001\n",
};

pub fn check(findings: &mut Findings) {
    let effective = findings.effective;
    for claim in effective.claims() {
        findings.report(taken(findings, &claim));
    }
    if effective.release.only_newest().has(Quirk::ListenerBarsMultiplexing)
        && let Some(listener) = effective.listeners().first()
        && effective.is_served_by_root()
    {
        findings.report(barred(findings, listener));
    }
}

fn taken(findings: &Findings, claim: &Claim) -> Option<Diagnostic> {
    if claim.place.file != findings.file() {
        return None;
    }
    let (home, platform) = (findings.effective.home, claim.platform);
    let holders = home.holders()?;
    let holder = holders.of(&claim.resource).filter(|holder| holder.profile != home.profile_name())?;
    let other = secret::scrub(&holder.profile);
    let (message, remedy) = match claim.resource {
        Resource::Bot { .. } => {
            (format!("the profile `{other}` has the same `{platform}` bot, so the wrong profile may answer"), "a bot")
        }
        Resource::Port { number, .. } => (
            format!("`{platform}` listens on port {number}, as the profile `{other}` does, so only one of them starts"),
            "a port",
        ),
    };
    let finding = findings.warning(&RULE, claim.place, message)?.elsewhere(holder.location.clone(), "this has it too");
    Some(finding.help(format!("give this profile {remedy} of its own, or turn `{platform}` off in it")))
}

fn barred(findings: &Findings, listener: &Claim) -> Option<Diagnostic> {
    let platform = listener.platform;
    let message = format!("`{platform}` wants a port of its own, so the gateway for all profiles skips this profile");
    let help = format!("turn `{platform}` off here, since the default profile's listener serves this one too");
    Some(findings.warning(&RULE, listener.place, message)?.help(help))
}
