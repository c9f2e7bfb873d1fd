//! The options of `tools`, and those that `skills` shares.

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::budget::agent_loop::AgentLoop;
use crate::budget::figures::{Expected, parse_rate, parse_ratio, to_hundredths};
use crate::budget::usage::Floor;
use crate::cli::args::ProfileArgs;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  asmeant tools                     What each toolset costs, and its calls
  asmeant tools --since 90d         Recent calls only
  asmeant tools --apply --measure   Disable the unused; Hermes confirms it
  asmeant tools --apply --all-profiles --pool --dry-run")]
pub struct ToolsArgs {
    #[command(flatten)]
    pub profiles: ProfileArgs,
    /// Show only these platforms; the recommendation still holds for all
    #[arg(long = "platform", value_name = "A,B", value_delimiter = ',')]
    pub platforms: Vec<String>,
    #[command(flatten)]
    pub evidence: EvidenceArgs,
    /// Show the table of toolsets for each of several profiles
    #[arg(long)]
    pub details: bool,
    /// Take the size of an MCP server from its answer to tools/list; repeat it for several
    #[arg(long, value_name = "SERVER=FILE", value_parser = parse_server_file)]
    pub mcp_tools: Vec<(String, PathBuf)>,
    /// Add the recommendation to agent.disabled_toolsets, as one edit that `undo` reverts
    #[arg(long)]
    pub apply: bool,
    #[command(flatten)]
    pub trial: TrialArgs,
    #[command(flatten)]
    pub rates: Rates,
}

// How `--apply` is tried out, and confirmed.
#[derive(clap::Args, Clone, Copy)]
pub struct TrialArgs {
    /// Print the diff and write nothing
    #[arg(long, requires = "apply")]
    pub dry_run: bool,
    /// Run `hermes prompt-size`; with --apply, before and after
    #[arg(long)]
    pub measure: bool,
    /// The time limit for each run of Hermes
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl TrialArgs {
    pub fn time_limit(self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }
}

// Which history counts, and how much of it is enough.
#[derive(clap::Args, Clone, Copy)]
pub struct EvidenceArgs {
    /// Count use from this date (2026-03-01) or this far back (36h, 30d, 8w), and not all history
    #[arg(long, value_name = "WHEN", value_parser = parse_since)]
    pub since: Option<f64>,
    /// Judge the chosen profiles on their joint history: what one of them uses stays in all
    #[arg(long)]
    pub pool: bool,
    /// Recommend nothing on a history with fewer calls
    #[arg(long, value_name = "N", default_value_t = Floor::DEFAULT.calls, value_parser = clap::value_parser!(u64).range(1..))]
    min_calls: u64,
    /// Recommend nothing on a history with fewer days from its first call to its last
    #[arg(long, value_name = "N", default_value_t = Floor::DEFAULT.days)]
    min_days: u64,
}

impl EvidenceArgs {
    pub fn floor(self) -> Floor {
        Floor { calls: self.min_calls, days: self.min_days }
    }
}

// What turns bytes into tokens and time. As a doc comment, clap would take this for the description of `tools`.
#[derive(clap::Args, Clone, Copy)]
pub struct Rates {
    /// The bytes of schema to a token
    #[arg(long, value_name = "BYTES", default_value_t = 3.97, value_parser = parse_rate)]
    pub bytes_per_token: f64,
    /// The tokens of prompt that the model reads in a second, to show the saving as time
    #[arg(long, value_name = "TOKENS", value_parser = parse_rate)]
    pub prefill_rate: Option<f64>,
    /// The requests of a conversation, to show the saving over one
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub requests: u32,
    /// The price of a cached token in that conversation, as a share of the full price
    #[arg(long, value_name = "RATIO", value_parser = parse_ratio)]
    pub cached_price: Option<f64>,
}

impl Rates {
    pub fn tokens(self, bytes: u64) -> u64 {
        (bytes as f64 / self.bytes_per_token).round() as u64
    }

    pub fn seconds(self, bytes: u64) -> Option<f64> {
        self.prefill_rate.map(|rate| to_hundredths(self.tokens(bytes) as f64 / rate))
    }

    /// The tokens that these bytes come to when every request of a conversation carries them.
    pub fn conversation_tokens(self, bytes: u64) -> Option<u64> {
        let fixed = self.tokens(bytes).try_into().ok()?;
        let bill = AgentLoop { requests: self.requests, fixed, ..AgentLoop::default() }.upfront().ok()?;
        Some(bill.weighted(self.cached_price.unwrap_or(1.0)))
    }
}

fn parse_server_file(text: &str) -> Result<(String, PathBuf), Expected> {
    let parts = text.split_once('=').filter(|(server, file)| !server.is_empty() && !file.is_empty());
    parts
        .map(|(server, file)| (server.to_owned(), file.into()))
        .ok_or(Expected("a server and a file, as in notes=tools.json"))
}

/// In Unix seconds. A date or time without an offset is local.
fn parse_since(text: &str) -> Result<f64, Expected> {
    let ago = [('h', 3600), ('d', 86_400), ('w', 604_800)].into_iter().find_map(|(unit, seconds)| {
        let count: u32 = text.strip_suffix(unit)?.parse().ok()?;
        Some(Timestamp::now().as_second() - i64::from(count) * seconds)
    });
    let local = || text.parse::<jiff::civil::DateTime>().ok()?.to_zoned_datetime(TimeZone::system()).ok();
    let moment = || text.parse::<Timestamp>().ok().or_else(|| Some(local()?.timestamp()));
    let seconds = ago.or_else(|| Some(moment()?.as_second()));
    seconds.map(|seconds| seconds as f64).ok_or(Expected("a date such as 2026-03-01, or an age such as 36h, 30d or 8w"))
}
