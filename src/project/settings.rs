//! `asmeant.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::policy::Require;
use crate::audit;
use crate::catalog::{self, Catalog, Version, builtin};
use crate::lint::rules::policy::Requirement;
use crate::lint::rules::schema::Schema;
use crate::lint::{Diagnostic, Dialect, Options, Severities, Severity};
use crate::registry;
use crate::text::Span;

pub const FILE_NAME: &str = "asmeant.toml";

type Patterns = Vec<Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    exclude: Patterns,
    hermes: Patterns,
    #[serde(rename = "hermes-version")]
    hermes_version: Option<Version>,
    overlay: Option<Spanned<String>>,
    yaml: Patterns,
    rules: BTreeMap<Spanned<String>, Level>,
    require: Vec<Require>,
    catalogs: Vec<Attachment>,
    schemas: Vec<Attachment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Warning,
    Error,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attachment {
    path: Spanned<String>,
    files: Option<Patterns>,
}

/// A finding in a settings file or a catalogue, with the text that it points into.
#[derive(Debug)]
pub struct Mistake {
    pub path: PathBuf,
    pub source: String,
    pub diagnostic: Box<Diagnostic>,
}

/// Patterns as in `.gitignore`, from the folder of the settings.
#[derive(Default)]
struct Files(Option<Gitignore>);

impl Files {
    fn contain(&self, file: &Path) -> bool {
        self.0.as_ref().is_some_and(|patterns| {
            let file = normalised(file);
            file.starts_with(patterns.path()) && patterns.matched_path_or_any_parents(&file, false).is_ignore()
        })
    }

    /// Whether a pattern is for this file and its like, and not for all of a folder.
    fn name(&self, file: &Path) -> bool {
        self.0.as_ref().is_some_and(|patterns| match patterns.matched(normalised(file), false) {
            Match::Ignore(pattern) => !pattern.original().ends_with('*') || pattern.original().contains(".y"),
            Match::None | Match::Whitelist(_) => false,
        })
    }
}

#[derive(Default)]
pub struct Settings {
    exclude: Files,
    /// The first that holds a file decides.
    dialects: Vec<(Files, Dialect)>,
    severities: Severities,
    /// The built-in catalogue with the user's additions.
    hermes: Option<Catalog>,
    hermes_version: Option<Version>,
    overlay: Option<PathBuf>,
    /// Without files, one holds for all.
    requirements: Vec<(Option<Files>, Arc<Requirement>)>,
    schemas: Vec<(Files, Arc<Schema>)>,
}

impl Settings {
    pub fn excludes(&self, file: &Path) -> bool {
        self.exclude.contain(file)
    }

    /// Whether a pattern names this very file as some kind of YAML, whatever its extension.
    pub fn names(&self, file: &Path) -> bool {
        self.dialects.iter().any(|(files, _)| files.name(file))
    }

    /// What the settings say that a file is.
    pub fn dialect(&self, file: &Path) -> Option<Dialect> {
        self.dialects.iter().find(|(files, _)| files.contain(file)).map(|&(_, dialect)| dialect)
    }

    /// The managed overlay that the settings name, for any config but that one.
    pub fn overlay_of(&self, config: &Path) -> Option<PathBuf> {
        self.overlay.clone().filter(|overlay| normalised(overlay) != normalised(config))
    }

    pub fn options(&self, file: &Path, dialect: Dialect) -> Options {
        let dialect = self.hermes.filter(|_| dialect.is_hermes_config()).map_or(dialect, Dialect::Hermes);
        let schemas = self.schemas.iter().filter(|(files, _)| files.contain(file)).map(|(_, schema)| schema.clone());
        let applies = |files: &Option<Files>| files.as_ref().is_none_or(|files| files.contain(file));
        let requirements = self.requirements.iter().filter(|(files, _)| applies(files)).map(|(_, it)| it.clone());
        Options {
            requirements: requirements.collect(),
            severities: self.severities.clone(),
            schemas: schemas.collect(),
            hermes_version: self.hermes_version,
            other_rules: audit::RULES,
            ..Options::new(dialect)
        }
    }

    pub(super) fn load(path: &Path) -> Result<Settings, Mistake> {
        let text = fs_err::read_to_string(path);
        let source = Source { path: path.to_owned(), text: text.as_deref().unwrap_or_default().to_owned() };
        text.map_err(|error| source.mistake(0..0, error))?;
        let written: Written = toml::from_str(&source.text)
            .map_err(|error| source.mistake(error.span().unwrap_or_default(), error.message()))?;
        let mut settings = Settings {
            exclude: source.files(&written.exclude)?,
            hermes_version: written.hermes_version,
            ..Settings::default()
        };
        if let Some(overlay) = &written.overlay {
            fs_err::File::open(source.beside(overlay)).map_err(|error| source.mistake(overlay.span(), error))?;
            settings.overlay = Some(source.beside(overlay));
        }
        for (name, level) in &written.rules {
            let severity = match level {
                Level::Off => None,
                Level::Warning => Some(Severity::Warning),
                Level::Error => Some(Severity::Error),
            };
            settings.severities.insert(source.rule(name)?, severity);
        }
        for Attachment { path, files } in &written.catalogs {
            match files {
                Some(files) => {
                    settings.dialects.push((source.files(files)?, Dialect::Custom(source.catalog(path, None)?)))
                }
                None => settings.hermes = Some(source.catalog(path, Some(settings.hermes.unwrap_or(builtin::HERMES)))?),
            }
        }
        settings.dialects.extend([
            (source.files(&written.yaml)?, Dialect::Yaml),
            (source.files(&written.hermes)?, Dialect::hermes()),
        ]);
        for require in &written.require {
            let compiled = require.compile(&settings.hermes.unwrap_or(builtin::HERMES));
            let requirement = compiled.map_err(|(span, message)| source.mistake(span, message))?;
            let files = require.files.as_ref().map(|files| source.files(files)).transpose()?;
            settings.requirements.push((files, Arc::new(requirement)));
        }
        for Attachment { path, files } in &written.schemas {
            let files = files
                .as_ref()
                .ok_or_else(|| source.mistake(path.span(), "a schema needs `files` to say what it is for"))?;
            let schema = load_schema(&source.beside(path)).map_err(|error| source.mistake(path.span(), error))?;
            settings.schemas.push((source.files(files)?, Arc::new(schema)));
        }
        Ok(settings)
    }
}

/// Reads a JSON Schema, written as JSON or YAML, with the local files that it refers to.
pub fn load_schema(path: &Path) -> Result<Schema, Box<dyn std::error::Error + Send + Sync>> {
    let folder = path.parent().unwrap_or(path).to_owned();
    let read = move |relative: &str| -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
        let path = folder.join(relative);
        let text = fs_err::read_to_string(&path)?;
        let from_yaml = |_| crate::yaml::parse(&text).map(|tree| tree.root().value().to_json());
        Ok(serde_json::from_str(&text)
            .or_else(from_yaml)
            .map_err(|error| format!("{} is neither JSON nor YAML: {error}", path.display()))?)
    };
    Schema::compile(&read(&path.file_name().unwrap_or_default().to_string_lossy())?, read)
}

struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    fn mistake(&self, span: Range<usize>, message: impl ToString) -> Mistake {
        let diagnostic =
            Diagnostic::new(&registry::SETTINGS, Severity::Error, Span::new(span.start, span.end), message.to_string())
                .into();
        Mistake { path: self.path.clone(), source: self.text.clone(), diagnostic }
    }

    fn beside(&self, relative: &Spanned<String>) -> PathBuf {
        self.path.with_file_name(relative.get_ref())
    }

    fn files(&self, patterns: &Patterns) -> Result<Files, Mistake> {
        let Some(first) = patterns.first() else { return Ok(Files(None)) };
        let mut builder = GitignoreBuilder::new(self.path.parent().unwrap_or(&self.path));
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            builder.add_line(None, pattern.get_ref()).map_err(|error| self.mistake(pattern.span(), error))?;
        }
        builder.build().map(|built| Files(Some(built))).map_err(|error| self.mistake(first.span(), error))
    }

    fn rule(&self, name: &Spanned<String>) -> Result<&'static str, Mistake> {
        registry::find_name(name.get_ref()).map_err(|message| self.mistake(name.span(), message))
    }

    fn catalog(&self, relative: &Spanned<String>, base: Option<Catalog>) -> Result<Catalog, Mistake> {
        let path = self.beside(relative);
        let text = fs_err::read_to_string(&path).map_err(|error| self.mistake(relative.span(), error))?;
        let source = Source { path, text };
        catalog::load_cached(base.map(|base| base.root), &source.text)
            .map_err(|error| source.mistake(error.span, error.message))
    }
}

/// The absolute path without `..`. Links are not followed, since patterns are about where a file is seen.
pub fn normalised(path: &Path) -> PathBuf {
    // Asked for once, since this runs several times for each file, and asmeant never changes its folder.
    static CURRENT: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    let joined = CURRENT.join(path);
    // Windows has paths such as `D:file`, which a join leaves relative.
    let absolute = if cfg!(windows) { std::path::absolute(&joined).unwrap_or(joined) } else { joined };
    let mut result = PathBuf::with_capacity(absolute.as_os_str().len());
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = result.pop(),
            part => result.push(part),
        }
    }
    result
}
