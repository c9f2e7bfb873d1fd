//! `cost`.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use serde_json::json;

use super::audit::read_text;
use super::output::Output;
use super::status::Status;
use crate::audit::{TOKENIZER, count_tokens};
use crate::budget::agent_loop::{AgentLoop, Bill, Stage};
use crate::budget::figures::{Expected, amount, grouped, parse_ratio, percent};
use crate::project::Target;
use crate::report::terminal::{BOLD, DIM, paint};

#[derive(clap::Args)]
#[command(after_help = "\
Request n carries n times --growth, --fixed, and the documents loaded so far.

Examples:
  asmeant cost --requests 100 --growth 2000 --fixed 5000
  asmeant cost --requests 100 --growth 2000 --stage 20:5000 --stage 60:SKILL.md
  asmeant cost --requests 40 --growth 800 --stage 30:9000 --cached-price 0.1")]
pub struct CostArgs {
    /// The requests of the loop
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    requests: u32,
    /// The tokens that each request adds to the history
    #[arg(long, value_name = "TOKENS", default_value_t = 0)]
    growth: u32,
    /// The tokens in every request, such as the system prompt and the tool schemas
    #[arg(long, value_name = "TOKENS", default_value_t = 0)]
    fixed: u32,
    /// A document that is loaded from request AT on, at the price of one extra request; the tokens of a file are counted
    #[arg(long = "stage", value_name = "AT:TOKENS|FILE", value_delimiter = ',')]
    stages: Vec<StageArg>,
    /// The price of a cached token, as a share of the full price
    #[arg(long, value_name = "RATIO", value_parser = parse_ratio)]
    cached_price: Option<f64>,
}

#[derive(Clone)]
enum StageArg {
    Tokens(Stage),
    File { at: u32, path: PathBuf },
}

impl FromStr for StageArg {
    type Err = Expected;

    fn from_str(text: &str) -> Result<StageArg, Expected> {
        let stage = text.split_once(':').and_then(|(at, size)| {
            let at = at.parse().ok().filter(|&at| at > 0)?;
            // A wrong number is not taken for the name of a file.
            if size.is_empty() || size.parse::<f64>().is_ok() {
                return Some(StageArg::Tokens(Stage { at, tokens: size.parse().ok()? }));
            }
            Some(StageArg::File { at, path: size.into() })
        });
        stage.ok_or(Expected("a request from 1 on and a number of tokens or a file, such as 20:5000 or 20:SKILL.md"))
    }
}

impl StageArg {
    fn counted(&self, output: &Output) -> Result<Stage> {
        match self {
            StageArg::Tokens(stage) => Ok(*stage),
            StageArg::File { at, path } => {
                let target = Target::of_file(path.clone());
                let tokens = u32::try_from(count_tokens(&read_text(&target)?))?;
                output.note(&format!("{} has {} ({TOKENIZER})", target.name(), amount(tokens.into(), "token")));
                Ok(Stage { at: *at, tokens })
            }
        }
    }
}

pub fn run(args: &CostArgs, output: &mut Output) -> Result<Status> {
    let is_json = output.wants_json()?;
    let stages = args.stages.iter().map(|stage| stage.counted(output)).collect::<Result<_>>()?;
    let model = AgentLoop { requests: args.requests, growth: args.growth, fixed: args.fixed, stages };
    let comparison = Comparison { upfront: model.upfront()?, staged: model.staged()?, cached_price: args.cached_price };
    if is_json {
        output.print_json(&comparison.to_json());
    } else {
        output.print(&comparison.to_text(!model.stages.is_empty(), output.style.colour));
    }
    for stage in model.stages.iter().filter(|stage| stage.at > model.requests) {
        output.note(&format!("the loop ends before request {}, so that stage is never loaded", stage.at));
    }
    Ok(Status::Done)
}

struct Comparison {
    upfront: Bill,
    staged: Bill,
    cached_price: Option<f64>,
}

/// The tokens that staging saves, which may be fewer than none, and their percentage.
fn saving([upfront, staged]: [u64; 2]) -> (i64, f64) {
    let saved = upfront.cast_signed() - staged.cast_signed();
    (saved, percent(saved as f64, upfront as f64))
}

impl Comparison {
    fn weighted(&self, cached_price: f64) -> [u64; 2] {
        [self.upfront, self.staged].map(|bill| bill.weighted(cached_price))
    }

    fn break_even(&self) -> Option<u64> {
        self.staged.requests_to_reach(self.upfront)
    }

    fn to_json(&self) -> serde_json::Value {
        let cached = self.cached_price.map(|price| {
            let [upfront, staged] = self.weighted(price);
            let (saved, share) = saving([upfront, staged]);
            json!({
                "price": price, "upfront_tokens": upfront, "staged_tokens": staged,
                "saved_tokens": saved, "saved_percent": share,
            })
        });
        let (saved, share) = saving([self.upfront.tokens, self.staged.tokens]);
        json!({
            "version": 1,
            "upfront_requests": self.upfront.requests,
            "staged_requests": self.staged.requests,
            "upfront_tokens": self.upfront.tokens,
            "staged_tokens": self.staged.tokens,
            "saved_tokens": saved,
            "saved_percent": share,
            "break_even_requests": self.break_even(),
            "cached": cached,
        })
    }

    fn to_text(&self, has_stages: bool, colour: bool) -> String {
        let line = |label: &str, requests: &str, tokens: &str, weighted: Option<String>| {
            let weighted = weighted.map_or(String::new(), |weighted| format!("  {weighted:>15}"));
            format!("{label:<9}  {requests:>8}  {tokens:>15}{weighted}")
        };
        let row = |label, bill: Bill| {
            let weighted = self.cached_price.map(|price| grouped(bill.weighted(price)));
            line(label, &grouped(bill.requests), &grouped(bill.tokens), weighted) + "\n"
        };
        let heading = line("", "Requests", "Tokens", self.cached_price.map(|_| "With the cache".to_owned()));
        let mut text = format!("{}\n", paint(&heading, DIM, colour));
        if !has_stages {
            return text + &row("In all", self.upfront);
        }
        let verdict = |bills| match saving(bills) {
            (0, _) => "saves nothing".to_owned(),
            (saved @ 1.., share) => format!("saves {} ({share:.2}%)", amount(saved.unsigned_abs(), "token")),
            (lost, share) => format!("costs {} more ({:.2}%)", amount(lost.unsigned_abs(), "token"), share.abs()),
        };
        text += &(row("Up front", self.upfront) + &row("In stages", self.staged));
        let plain = format!("Loading in stages {}.", verdict([self.upfront.tokens, self.staged.tokens]));
        text += &format!("\n{}\n", paint(&plain, BOLD, colour));
        if let Some(price) = self.cached_price {
            text += &format!("With cached tokens at {price} of the price, it {}.\n", verdict(self.weighted(price)));
        }
        if let Some(requests) = self.break_even().filter(|&requests| requests > 0) {
            text += &format!("{} of the average size would erase the gain.\n", amount(requests, "extra request"));
        }
        text
    }
}
