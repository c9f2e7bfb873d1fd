//! `audit`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::json;

use super::output::Output;
use super::status::Status;
use crate::audit::baseline::{self, Change};
use crate::audit::lean::{self, Lean};
use crate::audit::{self, Audit, Options, Size};
use crate::lint::Dialect;
use crate::parallel;
use crate::project::{Project, Target};
use crate::report::terminal::{BOLD, escape, paint};
use crate::report::{Format, Report};
use crate::text::{counted, shortened};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  asmeant audit tools.json                       Tokens per tool, and the waste
  asmeant audit tools.json --baseline old.json   The change per tool
  asmeant audit tools.json --lean > lean.json    The declarations, rewritten
  asmeant audit *.yaml --max-tokens 4000 --format github")]
pub struct AuditArgs {
    /// JSON or YAML: an MCP tools/list result, an array of tools or a captured request; - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Show the change per tool since these earlier declarations; repeat it for several files
    #[arg(long, value_name = "OLD")]
    baseline: Vec<PathBuf>,
    /// Fail if all the tools together take more tokens than this
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// The most tokens that one description may take
    #[arg(long, value_name = "N", default_value_t = audit::DEFAULT_DESCRIPTION_LIMIT)]
    max_description: usize,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print the declarations without call examples and what their schemas say; what was cut goes to standard error
    #[arg(long, conflicts_with_all = ["baseline", "max_tokens", "max_description", "strict"])]
    lean: bool,
}

struct Audited {
    name: String,
    source: String,
    audit: Audit,
}

pub fn run(args: &AuditArgs, project: &Project, output: &mut Output) -> Result<Status> {
    if args.lean {
        return print_lean(&args.files, output);
    }
    let style = output.style;
    let before = read_baseline(&args.baseline)?;
    let (mut audited, mut status) = (Vec::new(), Status::Done);
    let paths: Vec<_> = args.files.iter().collect::<indexmap::IndexSet<_>>().into_iter().collect();
    for result in parallel::map(&paths, |path| audit_file(path, args, project, style.format)) {
        match result {
            Ok(file) => audited.push(file),
            Err(error) => status = output.error(&error),
        }
    }
    let total = audited.iter().flat_map(|file| &file.audit.sizes).map(|size| size.tokens).sum();
    if let Some(budget) = args.max_tokens {
        audit::token_budget::check(audited.iter_mut().map(|file| &mut file.audit), total, budget);
    }
    let mut report = Report::default();
    for Audited { name, source, audit } in &audited {
        report.absorb(Report::of_declarations(style, name, source, &audit.mask, &audit.findings));
        if audit.has_next_page {
            output
                .note(&format!("{name}: a list has a `nextCursor`, so the server has further pages; count those too"));
        }
        if audit.skipped > 0 {
            let items = counted(audit.skipped, "item");
            output
                .note(&format!("{name}: {items} without a declaration, such as a hosted tool, left out of the count"));
        }
    }
    let sizes = audited.iter().flat_map(|file| &file.audit.sizes);
    // Without one of the files, its tools would pass for removed.
    let changes = before.filter(|_| status == Status::Done).map(|before| baseline::compare(&before, sizes.clone()));
    let failed = report.fails(args.strict);
    let summary = summary(&audited, total, changes.as_deref(), &report);
    if style.format == Format::Json {
        report.fields = json_fields(&audited, total, args.max_tokens, changes.as_deref());
    }
    output.print(&report.finish(style.format, audited.len()));
    let table = match (&changes, style.format) {
        (_, Format::Json) => String::new(),
        (Some(changes), _) => change_table(changes, style.colour),
        (None, _) => size_table(sizes.collect(), total, style.colour),
    };
    match style.format {
        _ if audited.is_empty() => {}
        Format::Rich => output.print(&(table + &summary)),
        _ => output.aside(&(table + &summary)),
    }
    Ok(status.max(if failed { Status::Failed } else { Status::Done }))
}

fn print_lean(files: &[PathBuf], output: &mut Output) -> Result<Status> {
    let [path] = files else { bail!("`--lean` prints one file; give one at a time") };
    let target = Target::of_file(path.clone());
    let lean = lean::lean(&read_text(&target)?).with_context(|| format!("cannot rewrite {}", target.name()))?;
    output.print(&lean.text);
    if lean.is_extract {
        output.note("the file is a captured request, so only its tools are printed");
    }
    output.aside(&savings(&lean));
    Ok(Status::Done)
}

fn savings(lean: &Lean) -> String {
    let mut text = String::new();
    for tool in lean.tools.iter().filter(|tool| !tool.cuts.is_empty() || tool.tokens_after != tool.before.tokens) {
        text += &format!("{}: {} to {} tokens\n", escape(&tool.before.name), tool.before.tokens, tool.tokens_after);
        for cut in &tool.cuts {
            text += &format!("  {}: {}\n", cut.reason, escape(&shortened(&cut.text, 160)));
        }
    }
    let before: usize = lean.tools.iter().map(|tool| tool.before.tokens).sum();
    let after: usize = lean.tools.iter().map(|tool| tool.tokens_after).sum();
    let saved = before.cast_signed() - after.cast_signed();
    let share = 100.0 * saved as f64 / before.max(1) as f64;
    text + &format!("Saved {saved} of {} ({share:.1}%, {}).\n", counted(before, "token"), audit::TOKENIZER)
}

pub(super) fn read_text(target: &Target) -> Result<String> {
    String::from_utf8(target.read()?).map_err(|_| anyhow!("cannot read {}: save it as UTF-8", target.name()))
}

fn read_baseline(paths: &[PathBuf]) -> Result<Option<Vec<Size>>> {
    let mut sizes = Vec::new();
    for target in paths.iter().cloned().map(Target::of_file) {
        let measured = audit::measure(&read_text(&target)?);
        sizes.extend(measured.with_context(|| format!("cannot use {} as the baseline", target.name()))?);
    }
    Ok((!paths.is_empty()).then_some(sizes))
}

fn audit_file(path: &std::path::Path, args: &AuditArgs, project: &Project, format: Format) -> Result<Audited> {
    let target = Target::of_file(path.to_owned());
    let (name, source) = (target.name(), read_text(&target)?);
    let options = Options {
        description_limit: args.max_description,
        severities: project.sound_settings(path)?.options(path, Dialect::Yaml).severities,
        shows_excerpts: format == Format::Rich,
    };
    let audit = audit::audit(&source, &options).with_context(|| format!("cannot audit {name}"))?;
    Ok(Audited { name, source, audit })
}

fn total_change(changes: &[Change]) -> i64 {
    changes.iter().map(|tool| tool.change).sum()
}

fn json_fields(
    audited: &[Audited],
    total: usize,
    budget: Option<usize>,
    changes: Option<&[Change]>,
) -> serde_json::Map<String, serde_json::Value> {
    let tools = audited.iter().flat_map(|file| {
        file.audit.sizes.iter().map(|size| json!({"file": file.name, "name": size.name, "tokens": size.tokens}))
    });
    let baseline = changes.map(|changes| {
        let before: usize = changes.iter().filter_map(|tool| tool.before).sum();
        json!({"total_tokens": before, "change": total_change(changes), "tools": changes})
    });
    let fields = [
        ("tokenizer", json!(audit::TOKENIZER)),
        ("total_tokens", json!(total)),
        ("max_tokens", json!(budget)),
        ("tools", tools.collect()),
        ("baseline", json!(baseline)),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// The name comes last, where its width does not matter.
fn table(heading: &str, rows: impl Iterator<Item = (String, impl AsRef<str>)>, colour: bool) -> String {
    let row = |(figures, name): (String, _)| format!("{figures}  {}\n", escape(&shortened(AsRef::as_ref(&name), 120)));
    let rows: String = rows.map(row).collect();
    if rows.is_empty() { rows } else { format!("{}\n{rows}\n", paint(heading, BOLD, colour)) }
}

fn size_table(mut sizes: Vec<&Size>, total: usize, colour: bool) -> String {
    sizes.sort_by_key(|size| std::cmp::Reverse(size.tokens));
    let share = |size: &Size| 100.0 * size.tokens as f64 / total as f64;
    let rows = sizes.iter().map(|size| (format!("{:>7} {:>6.1}%", size.tokens, share(size)), &size.name));
    table(" Tokens   Share  Tool", rows, colour)
}

fn change_table(changes: &[Change], colour: bool) -> String {
    let figure = |tokens: Option<usize>, absent: &str| tokens.map_or(absent.to_owned(), |tokens| tokens.to_string());
    let rows = changes.iter().map(|tool| {
        let change = if tool.change == 0 { "0".to_owned() } else { format!("{:+}", tool.change) };
        (format!("{:>7} {:>7} {change:>7}", figure(tool.before, "new"), figure(tool.after, "removed")), &tool.name)
    });
    table(" Before   After  Change  Tool", rows, colour)
}

fn summary(audited: &[Audited], total: usize, changes: Option<&[Change]>, report: &Report) -> String {
    let tools = counted(audited.iter().map(|file| file.audit.sizes.len()).sum(), "tool");
    let change = changes.map_or(String::new(), |changes| format!(", {:+} since the baseline", total_change(changes)));
    let (files, tokens) = (counted(audited.len(), "file"), counted(total, "token"));
    format!("Audited {tools} in {files}: {tokens} ({}){change}; {}.\n", audit::TOKENIZER, report.tally())
}
