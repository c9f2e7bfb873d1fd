//! `show`.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::args::TargetArgs;
use super::output::Output;
use super::status::{Refused, Status};
use super::{files, get};
use crate::compare::View;
use crate::key::{resolve, suggest};
use crate::lint;
use crate::model::{File, Place};
use crate::parallel;
use crate::project::{Project, ReadAs, Target, display};
use crate::report::Style;
use crate::report::rows::{self, Row};
use crate::report::terminal::{self, BOLD, CYAN, DIM, escape, paint};
use crate::text::{ColumnUnit, LineIndex};
use crate::yaml::{KeyPath, Value};

#[derive(clap::Args)]
pub struct ShowArgs {
    /// Only this key, or those below it
    #[arg(value_parser = KeyPath::parse)]
    key: Option<KeyPath>,
    #[command(flatten)]
    target: TargetArgs,
    /// Read the file as this, whatever it looks like
    #[arg(long = "as", value_name = "KIND")]
    read_as: Option<ReadAs>,
    /// Add the settings that are at their defaults
    #[arg(long)]
    all: bool,
}

struct Listing {
    name: String,
    file: String,
    release: Option<String>,
    lines: Vec<Line>,
}

struct Line {
    key: String,
    value: Value,
    default: Value,
    origin: Option<Spot>,
    shadows: Vec<Spot>,
}

#[derive(serde::Serialize)]
struct Spot {
    file: String,
    line: usize,
}

pub fn run(args: &ShowArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let wants_json = output.wants_json()?;
    let (mut listings, mut status) = (Vec::new(), Status::Done);
    for result in parallel::map(&files::targets(&args.target)?, |target| list(args, project, target)) {
        match result {
            Ok(listing) => listings.push(listing),
            Err(error) => status = status.max(output.error(&error)),
        }
    }
    if !wants_json {
        output.print(&Vec::from_iter(listings.iter().map(|listing| render(listing, output.style))).join("\n"));
    } else if !listings.is_empty() {
        output.print_json(&json!({"version": 1, "profiles": Vec::from_iter(listings.iter().map(to_json))}));
    }
    Ok(status)
}

fn list(args: &ShowArgs, project: &Project, target: &Target) -> Result<Listing> {
    let bytes = target.read_if_exists()?.unwrap_or_default();
    let loaded = project.load_strictly(target, &bytes, args.read_as)?;
    let secrets = loaded.secrets();
    let tree = get::sound_tree(&loaded, &lint::diagnose(&loaded.parsed, &loaded.options), target)?;
    let catalog = loaded.options.dialect.catalog();
    let view = View::new(&secrets, &loaded.options);
    let top = args.key.as_ref().map(|key| resolve(key, Some(tree.root()), catalog)).unwrap_or_default();
    let asked = view.effective.find(&top);
    if asked.spec.is_none() && asked.origin().is_none() && !top.is_empty() {
        let meant = catalog.and_then(|catalog| suggest(catalog, view.effective.release, &top));
        let advice = meant.map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
        return Err(Refused(format!("`{}` is no key of {}{advice}", view.key(&top), loaded.name)).into());
    }
    let mut settings = view.settings(&top, args.all);
    // Who asks for one key wants its value, also if that is the default.
    if settings.is_empty() && !top.is_empty() && !matches!(asked.value(), Some(Value::Map(_))) {
        settings.push(asked);
    }
    let index = LineIndex::new(loaded.parsed.source, ColumnUnit::Byte);
    let spot = |place: Place| match place.file {
        File::Config => Some(Spot { file: loaded.name.clone(), line: index.line_of(place.span.start) + 1 }),
        _ => view.effective.home.locate(place).map(|at| Spot { file: display(&at.path), line: at.line + 1 }),
    };
    let mut lines = Vec::new();
    for setting in &settings {
        let variable = setting.overriding_variable().and_then(|(_, variable)| variable.place);
        let written = setting.origin().into_iter().chain(setting.shadows().iter().copied());
        let mut places = variable.into_iter().chain(written.map(|written| written.place())).filter_map(spot);
        let has_origin = variable.is_some() || setting.origin().is_some();
        lines.push(Line {
            key: view.key(&setting.path),
            value: view.shown(setting),
            default: setting.default().unwrap_or(Value::Null),
            origin: if has_origin { places.next() } else { None },
            shadows: places.collect(),
        });
    }
    let release = loaded.options.dialect.is_hermes_config().then(|| view.effective.release.to_string());
    Ok(Listing { name: target.title(), file: loaded.name.clone(), release, lines })
}

fn to_json(listing: &Listing) -> Json {
    let setting = |Line { key, value, default, origin, shadows }: &Line| json!({"key": key, "value": value.to_json(), "default": default.to_json(), "origin": origin, "shadows": shadows});
    json!({"name": listing.name, "release": listing.release, "settings": Vec::from_iter(listing.lines.iter().map(setting))})
}

fn render(listing: &Listing, style: Style) -> String {
    let file = Some(listing.file.clone()).filter(|file| *file != listing.name);
    let facts = Vec::from_iter(file.into_iter().chain(listing.release.as_ref().map(|it| format!("Hermes {it}"))));
    let (name, facts) = (escape(&listing.name), escape(&facts.join(", ")).into_owned());
    let heading = format!("{}  {}", paint(&name, BOLD, style.colour), paint(&facts, DIM, style.colour));
    let place =
        |Spot { file, line }: &Spot| match Path::new(file).strip_prefix(Path::new(&listing.file).with_file_name("")) {
            _ if *file == listing.file => format!("line {line}"),
            Ok(beside) => format!("{}:{line}", beside.display()),
            Err(_) => format!("{file}:{line}"),
        };
    let row = |line: &Line| {
        let mut remarks = vec![line.origin.as_ref().map_or("default".to_owned(), place)];
        remarks.extend(line.shadows.iter().map(|shadow| format!("over {}", place(shadow))));
        if line.origin.is_some() && !line.default.is_empty() && line.default != line.value {
            remarks.push(format!("default {}", crate::text::shortened(&rows::spell(&line.default), 40)));
        }
        let ink = if line.origin.is_some() { CYAN } else { anstyle::Style::new() };
        Row { key: line.key.clone(), value: vec![(rows::spell(&line.value), ink)], remark: remarks.join(", ") }
    };
    let body = match listing.lines.is_empty() {
        true => "  Nothing differs from the defaults; `--all` shows those.\n".to_owned(),
        false => rows::lay_out(&Vec::from_iter(listing.lines.iter().map(row)), style),
    };
    terminal::wrap(&heading, style.width, "", "  ") + &body
}
