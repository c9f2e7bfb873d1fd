//! The installed Hermes as a judge: its release and, where the catalogue does not hold that, its keys and defaults.

use std::env;
use std::path::Path;
use std::sync::OnceLock;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::release::is_known;
use super::{Choice, Reason, display};
use crate::catalog::{self, Catalog, Release, Spec, builtin};
use crate::hermes::python::{self, Data};
use crate::hermes::{Code, Install, last_run};
use crate::store;

/// What this machine shows of the Hermes that runs its install. Each part is read when it is first asked for.
#[derive(Default)]
pub struct Installed {
    code: OnceLock<Option<Code>>,
    /// The code's `DEFAULT_CONFIG`, or the note on why it could not be read.
    defaults: OnceLock<Result<Json, String>>,
}

/// How a file of the install is judged.
pub struct Judgement<'i> {
    pub choice: Choice,
    defaults: Option<&'i Result<Json, String>>,
}

impl Installed {
    pub fn judge(&self, stamp: Option<i128>) -> Option<Judgement<'_>> {
        let code = self.code.get_or_init(|| Code::find(&Install::from_environment())).as_ref();
        // A Hermes that is older than the one that wrote the file, and that lies elsewhere, is not the one that runs it.
        let could_run =
            |release: Release| stamp.is_none_or(|stamp| Release::writing(stamp).oldest() <= release.newest());
        let release_of = |code: &Code| Release::installed(code.config_version, code.version, code.has_ruamel);
        let Some(code) = code.filter(|code| code.is_own || could_run(release_of(code))) else {
            let version = last_run(&Install::from_environment())?;
            let choice = Choice { release: Release::named(version).loosely(), reason: Reason::LastRun(version) };
            return could_run(choice.release).then_some(Judgement { choice, defaults: None });
        };
        let mut release = release_of(code);
        let is_catalogued = is_known(release, code.config_version)
            && code.version.is_none_or(|version| version == release.newest())
            && !release.candidates()[0].is_only_read;
        let is_older = code.config_version < release.candidates()[0].config_version;
        let defaults =
            (!is_catalogued && !is_older).then(|| self.defaults.get_or_init(|| read_defaults(code, release)));
        if defaults.is_some_and(Result::is_ok) {
            release = release.with_installed_keys();
        }
        let Code { root, version, config_version, .. } = code;
        let reason = Reason::Installed { folder: shortened(root), version: *version, config_version: *config_version };
        Some(Judgement { choice: Choice { release, reason }, defaults })
    }

    /// The file whose change means that Hermes was updated, once it has been found.
    pub fn defaults_file(&self) -> Option<&Path> {
        Some(&self.code.get()?.as_ref()?.defaults_file)
    }

    /// Why the keys of a Hermes that needed reading could not be read.
    pub fn note(&self) -> Option<&str> {
        self.defaults.get()?.as_ref().err().map(String::as_str)
    }
}

impl Judgement<'_> {
    /// The catalogue with the keys and defaults of the installed code, if those had to be read.
    pub fn complete(&self, catalog: Catalog) -> Catalog {
        match self.defaults {
            Some(Ok(defaults)) => catalog::with_defaults_cached(&catalog, self.choice.release.oldest(), defaults),
            _ => catalog,
        }
    }
}

fn read_defaults(code: &Code, release: Release) -> Result<Json, String> {
    let read = || -> anyhow::Result<Json> {
        let source = String::from_utf8(store::read(&code.defaults_file)?)?;
        Ok(filled_in(&python::mapping(&source, "DEFAULT_CONFIG")?, Some(builtin::HERMES.root().on(release))))
    };
    let file = shortened(&code.defaults_file);
    read().map_err(|error| {
        format!("the keys and defaults are those of Hermes {release}; {file} was not read, as {error}")
    })
}

/// A default that only running the code would tell stays as the catalogue has it.
fn filled_in(section: &IndexMap<String, Data>, spec: Option<Spec>) -> Json {
    let entry = |(name, data): (&String, &Data)| {
        let spec = spec.and_then(|spec| spec.child(name));
        let value = match data {
            Data::Plain(value) => value.clone(),
            Data::Map(entries) => filled_in(entries, spec),
            Data::Unknown => spec.and_then(Spec::default_value).map_or(Json::Null, |default| default.to_json()),
        };
        (name.clone(), value)
    };
    section.iter().map(entry).collect()
}

/// A path with `~` for the home folder.
fn shortened(path: &Path) -> String {
    let below_home = env::home_dir().and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    display(below_home.as_deref().unwrap_or(path))
}
