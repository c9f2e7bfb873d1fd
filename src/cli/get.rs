//! `get`.

use anyhow::Result;

use super::args::{KEY_HELP, TargetArgs};
use super::output::Output;
use super::status::{Refused, Status};
use super::{edit_notes, files, writing};
use crate::compare::View;
use crate::key::{request, resolve, suggest};
use crate::lint::Diagnostic;
use crate::lint::rules::ineffective::overridden_setting;
use crate::model::{File, Setting, Written};
use crate::project::{Loaded, Project, ReadAs, Target};
use crate::report::terminal::escape;
use crate::report::{Format, Report, Style};
use crate::secret;
use crate::yaml::write::{self, Quoting};
use crate::yaml::{self, KeyPath, MapKey, Node, Step, Tree, Value};

const ANY_NAME: &str = "*";

#[derive(clap::Args)]
pub struct GetArgs {
    #[arg(value_parser = KeyPath::parse, help = KEY_HELP)]
    key: KeyPath,
    #[command(flatten)]
    target: TargetArgs,
    /// Read the file as this, whatever it looks like
    #[arg(long = "as", value_name = "KIND")]
    read_as: Option<ReadAs>,
    /// Only what the file sets, in a form that `set` takes
    #[arg(long)]
    raw: bool,
    /// Print secrets as they are
    #[arg(long)]
    show_secrets: bool,
}

pub fn run(args: &GetArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let targets = files::targets(&args.target)?;
    let by_profile = args.target.profiles.all_profiles || targets.len() > 1;
    let (mut values, mut status) = (Vec::new(), Status::Done);
    for target in &targets {
        let profile = target.title();
        match look_up(args, project, target, output) {
            Ok((value, notes)) => {
                notes.iter().for_each(|note| {
                    output.note(&if by_profile { format!("{profile}: {note}") } else { note.clone() })
                });
                values.push((profile, value));
            }
            Err(error) => status = status.max(output.error(&error)),
        }
    }
    let value = if by_profile {
        Some(Value::map(values.iter().map(|(name, value)| (name.as_str(), value.clone()))))
    } else {
        values.pop().map(|(_, value)| value)
    };
    match value {
        Some(value) if output.style.format == Format::Json => {
            output.print(&(crate::report::terminal::escape_json(value.to_json().to_string()) + "\n"))
        }
        Some(value) => {
            let text = if args.raw && !by_profile { as_argument(&value) } else { as_yaml(value) };
            output.print(
                &text
                    .trim_end_matches('\n')
                    .split('\n')
                    .flat_map(|line| [escape(line), "\n".into()])
                    .collect::<String>(),
            )
        }
        None => {}
    }
    Ok(status)
}

/// The value, and what else to know about it.
fn look_up(args: &GetArgs, project: &Project, target: &Target, output: &Output) -> Result<(Value, Vec<String>)> {
    let bytes = target.read_if_exists()?.unwrap_or_default();
    let loaded = project.load_strictly(target, &bytes, args.read_as)?;
    let (name, options) = (&loaded.name, &loaded.options);
    let (catalog, secrets) = (options.dialect.catalog(), loaded.secrets());
    let findings = loaded.findings_before_use(&secrets);
    let tree = sound_tree(&loaded, &findings, target).inspect_err(|_| {
        let blocking = Vec::from_iter(findings.iter().filter(|finding| request::is_blocking(finding)).cloned());
        let style = Style::plain(Format::Rich);
        output.aside(&Report::of_file(style, name, &secrets, &blocking).finish(style.format, 1));
    })?;
    let path = resolve(&args.key, Some(tree.root()), catalog);
    let key = secret::scrub_path(&path);
    let view = View::new(&secrets, options);
    let effective = &view.effective;
    let setting = effective.find(&path);
    let read = |written: Written| if args.show_secrets { written.node.value() } else { view.masked(written) };
    if args.raw {
        let node = written_in_config(&setting, tree).ok_or_else(|| Refused(format!("`{key}` is not set in {name}")))?;
        return Ok((read(Written { file: File::Config, node }), Vec::new()));
    }
    let Some(value) = value_at(effective.find(&[]), &path, &read) else {
        let meant = catalog.and_then(|catalog| suggest(catalog, effective.release, &path));
        let advice = meant.map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
        return Err(Refused(format!("`{key}` is not set in {name}, and has no default{advice}")).into());
    };
    let stands_for_many = setting.origin().is_none() && path.contains(&ANY_NAME.into());
    let mut notes = if stands_for_many { Vec::new() } else { notes_on_origin(&setting) };
    let is_pinned = setting.origin().is_some_and(|origin| origin.file == File::Overlay);
    let is_told = |finding: &Diagnostic| is_pinned && finding.rule.name == overridden_setting::RULE.name;
    let about_key = findings.into_iter().filter(|finding| finding.key.as_ref() == Some(&key) && !is_told(finding));
    notes.extend(about_key.map(|finding| finding.message));
    if write::flow(&value, Quoting::default()).contains(secret::HIDDEN) {
        notes.push("`--show-secrets` prints what is masked".to_owned());
    }
    Ok((value, notes))
}

/// The tree of a file that leaves no doubt about its data.
pub fn sound_tree<'l>(loaded: &'l Loaded, findings: &[Diagnostic], target: &Target) -> Result<&'l Tree<'l>> {
    let tree = loaded.parsed.tree.as_ref().ok().filter(|_| !findings.iter().any(request::is_blocking));
    let tree = tree.ok_or_else(|| Refused(writing::in_doubt(&loaded.name, target)))?;
    if tree.documents().len() > 1 {
        return Err(Refused(format!("{}: {}", loaded.name, request::RequestError::SeveralDocuments)).into());
    }
    Ok(tree)
}

/// What the config itself has for a key: in that very place, or else under another name of it.
pub fn written_in_config<'t>(setting: &Setting<'_, 't>, config: &'t Tree<'t>) -> Option<Node<'t>> {
    let mut written = setting.sources().iter().chain(setting.shadows());
    config.root().find(&setting.path).or_else(|| written.find(|it| it.file == File::Config).map(|it| it.node))
}

/// A text is printed bare, since `set` would keep its quotes.
fn as_argument(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ if value.is_collection() => value.to_json().to_string(),
        _ => write::inline(value, Quoting::default()),
    }
}

/// The value at `path` below a setting. A `*` that is no name in the file stands for each name that is.
fn value_at<'t>(mut setting: Setting<'_, 't>, path: &[Step], read: &impl Fn(Written<'t>) -> Value) -> Option<Value> {
    for (depth, step) in path.iter().enumerate() {
        let child = setting.step(step);
        if step.name() == Some(ANY_NAME) && child.origin().is_none() {
            let value_of = |entry: Setting<'_, 't>| {
                Some((MapKey::from(&*secret::scrub(entry.name())), value_at(entry, &path[depth + 1..], read)?))
            };
            return Some(Value::Map(setting.entries().filter_map(value_of).collect()));
        }
        setting = child;
    }
    // A known key without a default is null. An item or an unknown key that the file lacks is nothing.
    let is_known = setting.spec.is_some_and(|spec| spec.variants().any(|it| it.is_read()))
        && !matches!(path.last(), Some(Step::Index(_)));
    setting.value_as(read).or(is_known.then_some(Value::Null))
}

fn notes_on_origin(setting: &Setting) -> Vec<String> {
    let mut notes = Vec::new();
    match setting.origin() {
        None if setting.written_value().is_none() => {
            notes.push("this is the default; the file does not set it".to_owned())
        }
        None => {}
        Some(origin) => {
            if let Some(overlay) = setting.effective.home.path(origin.file) {
                notes.push(format!("{} sets this, and wins over the profile", overlay.display()));
            }
            // The path of a value that comes through an anchor is the anchor's, and no other name for the key.
            let written_at = origin.node.path();
            if written_at != setting.path && !origin.node.ancestry().skip(1).any(yaml::Node::is_aliased) {
                notes.push(format!("the file sets this as `{}`", secret::scrub_path(&written_at)));
            }
        }
    }
    if setting.written_value().is_some_and(|written| Some(written) != setting.value()) {
        notes.push("defaults fill in what the file does not set".to_owned());
    }
    notes.extend(edit_notes::overriding_variable(setting).map(|variable| format!("{variable} overrides this")));
    notes
}

/// A mapping is laid out as `set` would write it into an empty file, and all else stands on one line.
fn as_yaml(value: Value) -> String {
    let line = write::inline(&value, Quoting::default());
    let block = |empty: yaml::Tree| {
        crate::edit::apply(
            &empty,
            &[crate::edit::Operation::Replace { node: empty.root().id(), with: value.clone().into() }],
        )
        .ok()
    };
    let is_nested = matches!(&value, Value::Map(_))
        || matches!(&value, Value::List(items) if items.iter().any(Value::is_collection));
    is_nested.then(|| yaml::parse("").ok().and_then(block)).flatten().unwrap_or(line)
}
