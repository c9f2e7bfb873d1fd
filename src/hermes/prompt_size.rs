//! Asking the installed Hermes what it sends with every request.

use std::io::{self, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Deserialize;
use wait_timeout::ChildExt;

use super::Profile;
use crate::budget::sheet::{Breakdown, SEPARATOR_BYTES};
use crate::store;

/// None of these quotes Hermes, whose errors may hold lines of the config.
#[derive(Debug, thiserror::Error)]
pub enum MeasureError {
    #[error("`hermes` is not on the PATH; add it, or leave out `--measure`")]
    NotInstalled,
    #[error("cannot run `hermes`")]
    Io(#[from] io::Error),
    #[error("`hermes prompt-size` was stopped after {} s; `--timeout` gives it longer", .0.as_secs())]
    TimedOut(Duration),
    #[error("Hermes gave no measurement; run `hermes -p {0} prompt-size` to see why")]
    NoReport(String),
}

/// Sizes are in bytes.
#[derive(Clone, Debug)]
pub struct Measurement {
    pub platform: String,
    pub system_prompt: u64,
    /// This is a part of the system prompt.
    pub skills_index: u64,
    pub tool_count: u64,
    pub schemas: u64,
    /// Hermes 0.19.0 gives none.
    pub breakdown: Option<Breakdown>,
}

impl Measurement {
    pub fn total(&self) -> u64 {
        self.system_prompt + self.schemas
    }
}

pub fn measure(profile: &Profile, platform: &str, limit: Duration) -> Result<Measurement, MeasureError> {
    // A file, unlike a pipe, cannot fill up, nor be held open by a process that Hermes leaves behind.
    let mut printed = tempfile::tempfile()?;
    let mut command = Command::new("hermes");
    // `active_profile` would win over a HERMES_HOME that names the root.
    if profile.home.join("active_profile").exists() {
        command.args(["-p", &profile.name]);
    }
    command.args(["prompt-size", "--json", &format!("--platform={platform}")]).env("HERMES_HOME", &profile.home);
    // With a target folder for them, Hermes makes its installs even when they are disabled.
    command.env("HERMES_DISABLE_LAZY_INSTALLS", "1").env_remove("HERMES_LAZY_INSTALL_TARGET");
    let mut child = match command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(Stdio::null()).spawn() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(MeasureError::NotInstalled),
        child => child?,
    };
    let Some(status) = child.wait_timeout(limit)? else {
        child.kill()?;
        child.wait()?;
        return Err(MeasureError::TimedOut(limit));
    };
    printed.rewind()?;
    // Hermes exits with 0 when it fails, too.
    let report =
        parse(platform, &String::from_utf8_lossy(&store::read_limited(printed, 0)?)).filter(|_| status.success());
    report.ok_or_else(|| MeasureError::NoReport(profile.name.clone()))
}

#[derive(Deserialize)]
struct Report {
    system_prompt: Section,
    #[serde(default)]
    skills_index: Section,
    tools: Schemas,
    toolsets_breakdown: Option<Vec<Share>>,
}

#[derive(Default, Deserialize)]
struct Section {
    bytes: u32,
}

#[derive(Deserialize)]
struct Schemas {
    count: u32,
    json_bytes: u32,
}

#[derive(Deserialize)]
struct Share {
    toolset: String,
    tool_count: u32,
    json_bytes: u32,
}

/// Plugins may print before and after the report.
fn parse(platform: &str, printed: &str) -> Option<Measurement> {
    let starts = [0].into_iter().chain(printed.match_indices("\n{").map(|(index, _)| index));
    let report: Report = starts
        .into_iter()
        .find_map(|start| serde_json::Deserializer::from_str(&printed[start..]).into_iter().next()?.ok())?;
    Some(Measurement {
        platform: platform.to_owned(),
        system_prompt: report.system_prompt.bytes.into(),
        skills_index: report.skills_index.bytes.into(),
        tool_count: report.tools.count.into(),
        schemas: report.tools.json_bytes.into(),
        breakdown: report.toolsets_breakdown.map(|shares| by_toolset(&shares)),
    })
}

fn by_toolset(shares: &[Share]) -> Breakdown {
    let mut breakdown = Breakdown::new();
    for share in shares {
        // The registry has names of its own for these.
        let name = match share.toolset.as_str() {
            "browser-cdp" | "browser-use" => "browser",
            "hermes-yuanbao" => "yuanbao",
            name => name,
        };
        *breakdown.entry(name.to_owned()).or_default() +=
            u64::from(share.json_bytes) + SEPARATOR_BYTES * u64::from(share.tool_count);
    }
    breakdown
}
