//! Text that a parser refuses: what saphyr refuses is traced to its cause, and what it accepts is held against
//! the three parsers that Hermes uses.

mod characters;
mod constructs;
mod quoting;
mod structure;
mod tabs;

use crate::lint::context::Context;
use crate::lint::slips::{Mistake, Search, Slip};
use crate::lint::{Diagnostic, Dialect, Fix, Repair, Rule, Severity};
use crate::text::{Span, apply_splices, lines};
use crate::yaml::{self, ParseError, SyntaxError, Tree};

pub static RULE: Rule = Rule {
    name: "syntax",
    summary: "The file is not valid YAML, or one of Hermes's parsers refuses it.",
    explanation: "Hermes prints one warning about a file that it cannot parse, and then runs on its defaults. It also \
reads the same file with two parsers, and later releases with a third: one tab after a value leaves the CLI working \
while the gateway drops every setting. So a Hermes config must be what all three accept: UTF-8, one document, a \
mapping at the root, no tabs outside quotes and comments, no unknown tags and no anchor defined twice.

A few forms are invalid YAML that Hermes tolerates, such as a continuation line that is not indented. They are errors \
too, because the rest of the file cannot be checked. In other YAML, a closing bracket that is not indented is a warning.

For a slip of the hand, such as a wrong indent or a lost dash or colon, the error is at the line that slipped, which may \
be far above the one where a parser fails. The fix puts the line back, and is a guess unless the catalogue knows its \
key in just one of the places that it could go.",
    bad: "agent:\n  max_turns: 60\t\n",
    good: "agent:\n  max_turns: 60\n",
};

/// Which of Hermes's parsers refuse the text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Refusal {
    All,
    /// Pure Python PyYAML, which the gateway and the scheduler use.
    Gateway,
    /// That one, and libyaml too in some surroundings.
    GatewayAtLeast,
    /// libyaml, which everything else uses.
    Cli,
    /// None: the text is invalid, and PyYAML is lenient.
    Tolerated,
    /// None, and next to no other parser either, since JSON is commonly laid out this way.
    ByFew,
    /// It depends on the rest of the file.
    Unknown,
}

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

    fn diagnostic(self, dialect: &Dialect) -> Diagnostic {
        let outcome = match (dialect, self.refusal) {
            (Dialect::Yaml | Dialect::Custom(_), Refusal::ByFew) => {
                "; most parsers tolerate that, but the rest of the file cannot be checked"
            }
            (Dialect::Yaml | Dialect::Custom(_), _) | (_, Refusal::Unknown) => "",
            (_, Refusal::Tolerated | Refusal::ByFew) => {
                "; Hermes tolerates that, but the rest of the file cannot be checked"
            }
            (Dialect::Manifest(_), _) => ", so Hermes cannot load this file",
            (_, Refusal::All) => ", so Hermes cannot load this file and runs on its defaults",
            (_, Refusal::Gateway) => {
                ", so Hermes's gateway and scheduler drop this whole file, although the CLI reads it"
            }
            (_, Refusal::GatewayAtLeast) => ", so Hermes's gateway drops this whole file, and its CLI may too",
            (_, Refusal::Cli) => ", so Hermes's main loader refuses this file and runs on its defaults",
        };
        let severity = Severity::error_if(self.refusal != Refusal::ByFew || dialect.is_read_by_hermes());
        let mut finding =
            Diagnostic::new(&RULE, severity, self.span, self.what + outcome).help(self.help).fix(self.fix);
        finding.stops_loading = dialect.is_hermes_config() && matches!(self.refusal, Refusal::All | Refusal::Cli);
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
pub fn explain(source: &str, error: &SyntaxError, dialect: &Dialect) -> Diagnostic {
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
    if matches!(cause.refusal, Refusal::Tolerated | Refusal::ByFew)
        && let Some(Fix { repair: Repair::Text(splices), .. }) = &cause.fix
    {
        let is_only_fault = match yaml::parse(&apply_splices(source, splices.clone())) {
            Ok(tree) => !dialect.is_read_by_hermes() || refusals(&tree).is_empty(),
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
    cause.diagnostic(dialect)
}

/// The finding for bytes that are not UTF-8, at the end of the text before them.
pub fn not_utf8(bytes: &[u8], valid_up_to: usize, dialect: &Dialect) -> Diagnostic {
    let span = Span::at(valid_up_to);
    let what = match bytes {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "the file is saved as UTF-16".to_owned(),
        _ => format!(
            "the byte 0x{:02X} is not UTF-8; the file is probably saved in a legacy encoding",
            bytes[valid_up_to]
        ),
    };
    Cause::new(span, what, "save it as UTF-8").diagnostic(dialect)
}

/// Whether the parser of the gateway, and of the managed overlay, accepts a text.
pub fn pure_pyyaml_loads(source: &str) -> bool {
    yaml::parse(source).is_ok_and(|tree| refusals(&tree).iter().all(|cause| cause.refusal == Refusal::Cli))
}

pub fn check_hermes_parsers(cx: &mut Context) {
    for cause in refusals(cx.tree) {
        cx.report(cause.diagnostic(&cx.options.dialect));
    }
}

/// What saphyr accepts and one of Hermes's parsers does not.
fn refusals(tree: &Tree) -> Vec<Cause> {
    let mut causes = Vec::new();
    characters::check(tree, &mut causes);
    tabs::check(tree, &mut causes);
    constructs::check(tree, &mut causes);
    causes
}
