//! Text that a parser refuses: what saphyr refuses is traced to its cause, and what it accepts is held against
//! the parsers that Hermes uses.

mod characters;
mod constructs;
mod parsers;
mod quoting;
mod structure;
mod tabs;

pub use parsers::fallback;

use crate::catalog::{Quirk, Release};
use crate::lint::context::Context;
use crate::lint::slips::{Mistake, Search, Slip};
use crate::lint::{Diagnostic, Dialect, Fix, Options, Repair, Rule, Severity};
use crate::model::skills::Verdict;
use crate::text::{Span, apply_splices, lines};
use crate::yaml::{self, ParseError, SyntaxError, Tree};
use parsers::{Outcome, Parsers, Refusal};

pub static RULE: Rule = Rule {
    name: "syntax",
    summary: "The file is not valid YAML, or one of Hermes's parsers refuses it.",
    explanation: "Hermes prints one warning about a file that it cannot parse, and then runs on its defaults or, from \
0.21.3, on its last good copy. Before 0.21.5 it reads the same file with two parsers, so one tab after a value leaves the \
CLI working while the gateway drops every setting. A config must be what each parser of its release accepts: UTF-8, one \
document, a mapping at the root, no unknown tags and, on earlier releases, no tab outside quotes and comments and no anchor \
defined twice.

A few forms are invalid YAML that Hermes tolerates, such as a continuation line that is not indented. They are errors \
too, because the rest of the file cannot be checked. In other YAML, a closing bracket that is not indented is a warning.

For a typo, such as a wrong indent or a lost dash or colon, the error is at the mistyped line, which may \
be far above the one where a parser fails. The fix puts the line back, and is a guess unless the catalogue knows its \
key in just one of the places that it could go.",
    bad: "agent:\n  max_turns: 60\t\n",
    good: "agent:\n  max_turns: 60\n",
};

/// A fault in the user's words.
struct Cause {
    span: Span,
    what: String,
    help: String,
    refusal: Refusal,
    related: Option<(Span, &'static str)>,
    fix: Option<Fix>,
}

impl Cause {
    fn new(span: Span, what: impl Into<String>, help: impl Into<String>) -> Cause {
        Cause { span, what: what.into(), help: help.into(), refusal: Refusal::All, related: None, fix: None }
    }

    fn refused_by(self, refusal: Refusal) -> Cause {
        Cause { refusal, ..self }
    }

    fn related(self, span: Span, label: &'static str) -> Cause {
        Cause { related: Some((span, label)), ..self }
    }

    fn fix(self, fix: Fix) -> Cause {
        Cause { fix: Some(fix), ..self }
    }

    fn diagnostic(self, dialect: &Dialect, parsers: Parsers) -> Diagnostic {
        let (outcome, releases) = parsers.outcome(self.refusal);
        let instead = fallback(parsers.release);
        let clause = match (dialect, outcome) {
            (Dialect::Yaml | Dialect::Custom(_), _) if self.refusal == Refusal::ByFew => {
                "; most parsers tolerate that, but the rest of the file cannot be checked".to_owned()
            }
            (Dialect::Yaml | Dialect::Custom(_), _) | (_, Outcome::Unknown) => String::new(),
            (_, Outcome::Loads) => "; Hermes tolerates that, but the rest of the file cannot be checked".to_owned(),
            (Dialect::Manifest(_) | Dialect::Document(_), _) => format!(", so Hermes cannot load this file{releases}"),
            (_, Outcome::Refused) => format!(", so Hermes cannot load this file and {instead}{releases}"),
            (_, Outcome::MainLoaderRefuses) => {
                format!(", so Hermes's main loader refuses this file and {instead}{releases}")
            }
            (_, Outcome::GatewayDropsAtLeast) => {
                format!(", so Hermes's gateway drops this whole file, and its CLI may too{releases}")
            }
            (_, Outcome::GatewayDrops) => {
                format!(", so Hermes's gateway and scheduler drop this whole file, although the CLI reads it{releases}")
            }
        };
        let severity = Severity::error_if(self.refusal != Refusal::ByFew || dialect.is_read_by_hermes());
        let mut finding =
            Diagnostic::new(&RULE, severity, self.span, self.what + &clause).help(self.help).fix(self.fix);
        finding.stops_loading = dialect.is_hermes_config() && outcome <= Outcome::MainLoaderRefuses;
        match self.related {
            Some((span, label)) => finding.related(span, label),
            None => finding,
        }
    }
}

fn slip_cause(slip: Slip, failure: &Failure) -> Cause {
    let mut cause = Cause::new(slip.span, slip.mistake.what(), slip.help()).fix(slip.fix());
    if matches!(slip.mistake, Mistake::TooFarRight(2..)) && !slip.is_certain {
        cause.help += ", or add the parent key that is missing";
    }
    // Hermes's own warning names that line, and the user may be looking there.
    let failed = Span::new(lines::skip_blanks(failure.source, failure.line.start), failure.line.end);
    if failed.start > slip.span.end && !failed.is_empty() {
        cause = cause.related(failed, "parsers notice it only here");
    }
    cause
}

/// Where and why saphyr gave up.
struct Failure<'a> {
    source: &'a str,
    offset: usize,
    reason: &'a str,
    /// The line that holds `offset`.
    line: Span,
}

impl Failure<'_> {
    /// The nearest line above with more than a comment on it.
    fn line_above(&self) -> Option<Span> {
        lines::above(self.source, self.offset).find(|line| !lines::ends_line(self.source, line.start))
    }
}

/// The finding for a text that saphyr refuses.
pub fn explain(source: &str, error: &SyntaxError, options: &Options) -> Diagnostic {
    let (dialect, release) = (&options.dialect, options.release(None));
    let failure =
        Failure { source, offset: error.offset, reason: &error.reason, line: lines::around(source, error.offset) };
    let mut search = Search::new(source, dialect.catalog());
    let or_look_alike = |cause: Cause| characters::look_alike(&failure, cause.span.start).unwrap_or(cause);
    let mut cause = structure::conflict_markers(source)
        .or_else(|| structure::code_fence(&failure))
        .or_else(|| structure::recursive_alias(&failure))
        .or_else(|| characters::unprintable(&failure))
        .or_else(|| tabs::cause(&failure))
        .or_else(|| search.false_margins(error.offset).map(|slip| slip_cause(slip, &failure)))
        .or_else(|| quoting::cause(&failure).map(or_look_alike))
        .or_else(|| structure::cause(&failure).map(or_look_alike))
        .or_else(|| search.behind_failure(error.offset).map(|slip| slip_cause(slip, &failure)))
        .unwrap_or_else(|| or_look_alike(structure::unexplained(&failure)));
    let parsers = Parsers { release, needs_python_ruamel: false };
    if parsers.outcome(cause.refusal).0 == Outcome::Loads
        && let Some(Fix { repair: Repair::Text(splices), .. }) = &cause.fix
    {
        let is_only_fault = match yaml::parse(&apply_splices(source, splices.clone())) {
            Ok(tree) => {
                let (causes, parsers) = refusals(&tree, release);
                !dialect.is_read_by_hermes()
                    || (causes.is_empty() && parsers.outcome(cause.refusal).0 == Outcome::Loads)
            }
            // Who lays out one list like JSON does so with the next.
            Err(ParseError::Syntax(next)) => {
                cause.refusal == Refusal::ByFew && next.offset > error.offset && next.reason == error.reason
            }
            Err(ParseError::Limit(_)) => false,
        };
        if !is_only_fault {
            cause.refusal = Refusal::Unknown;
        }
    }
    cause.diagnostic(dialect, parsers)
}

/// The finding for bytes that are not UTF-8, at the end of the text before them.
pub fn not_utf8(bytes: &[u8], valid_up_to: usize, options: &Options) -> Diagnostic {
    let span = Span::at(valid_up_to);
    let what = match bytes {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "the file is saved as UTF-16".to_owned(),
        _ => format!(
            "the byte 0x{:02X} is not UTF-8; the file is probably saved in a legacy encoding",
            bytes[valid_up_to]
        ),
    };
    let parsers = Parsers { release: options.release(None), needs_python_ruamel: false };
    Cause::new(span, what, "save it as UTF-8").diagnostic(&options.dialect, parsers)
}

/// Whether the release loads a text as its managed overlay, which it parses as the gateway does.
pub fn loads_as_overlay(source: &str, release: Release) -> bool {
    let Ok(tree) = yaml::parse(source) else { return false };
    let (causes, parsers) = refusals(&tree, release);
    let is_only_libyaml = |cause: &Cause| matches!(cause.refusal, Refusal::C | Refusal::Libyaml);
    let has_refused_duplicate = !release.has(Quirk::ParsesWithLibyaml) && tree.duplicates().next().is_some();
    !has_refused_duplicate && causes.iter().all(|cause| parsers.has_pure_pyyaml() && is_only_libyaml(cause))
}

/// Whether Hermes's main loader takes a text that is no config, such as the front matter of a skill.
pub fn verdict(parsed: &yaml::Parsed, release: Release) -> Verdict {
    let tree = match &parsed.tree {
        Ok(tree) => tree,
        Err(error) => {
            let options = Options { found_release: Some(release), ..Options::new(Dialect::hermes()) };
            let finding = explain(parsed.source, error, &options);
            return if finding.stops_loading { Verdict::Refused(finding.span.start) } else { Verdict::Unknown };
        }
    };
    if let Some(repeats) = tree.duplicates().next().filter(|_| !release.has(Quirk::ParsesWithLibyaml)) {
        return Verdict::Refused(repeats.last().map_or(0, |entry| entry.key.span().start));
    }
    let (causes, parsers) = refusals(tree, release);
    match causes.iter().map(|cause| (parsers.outcome(cause.refusal).0, cause.span.start)).min_by_key(|fault| {
        // That the gateway's parser refuses it does not matter here.
        (fault.0 == Outcome::GatewayDrops, *fault)
    }) {
        Some((Outcome::Refused | Outcome::MainLoaderRefuses, offset)) => Verdict::Refused(offset),
        Some((Outcome::GatewayDropsAtLeast | Outcome::Unknown, _)) => Verdict::Unknown,
        _ => Verdict::Loads,
    }
}

pub fn check_hermes_parsers(cx: &mut Context) {
    let (causes, parsers) = refusals(cx.tree, cx.release);
    for cause in causes {
        cx.report(cause.diagnostic(&cx.options.dialect, parsers));
    }
}

/// What saphyr accepts and one of the release's parsers does not.
fn refusals(tree: &Tree, release: Release) -> (Vec<Cause>, Parsers) {
    let mut causes = Vec::new();
    characters::check(tree, &mut causes);
    tabs::check(tree, &mut causes);
    constructs::check(tree, &mut causes);
    let needs_python_ruamel = causes.iter().any(|cause| cause.refusal.needs_python_ruamel())
        || (!causes.is_empty() && constructs::has_colon_in_flow(tree));
    let parsers = Parsers { release, needs_python_ruamel };
    causes.retain(|cause| parsers.outcome(cause.refusal).0 != Outcome::Loads);
    (causes, parsers)
}
