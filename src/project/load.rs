//! The one way from a file's bytes to its tree, its home and the options to judge it by.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Choice, Mistake, Project, ReadAs, SETTINGS_NAME, Target};
use crate::hermes::{self, HomeOnDisk};
use crate::lint::{self, Diagnostic, Dialect, Options, rules};
use crate::model::Home;
use crate::secret::Secrets;
use crate::yaml::{Limit, Parsed, SyntaxError};

pub struct Loaded<'t> {
    /// The path as it is printed.
    pub name: String,
    pub parsed: Parsed<'t>,
    pub options: Options,
    /// The release that it is judged for.
    pub choice: Choice,
    /// With a mistake in the settings, `options` are the defaults.
    pub mistake: Option<Arc<Mistake>>,
    /// The file's bytes, if they are not UTF-8. `parsed` then has the text before the first that is not, and no tree.
    pub undecodable: Option<&'t [u8]>,
    /// Nobody has said what the file is, so it was told by its name and its keys.
    pub is_guessed: bool,
}

impl Project {
    pub fn load<'t>(&self, target: &Target, bytes: &'t [u8], read_as: Option<ReadAs>) -> Result<Loaded<'t>, Limit> {
        let (parsed, undecodable) = match std::str::from_utf8(bytes) {
            Ok(text) => (Parsed::new(text)?, None),
            // In UTF-16 no secret would be recognised, so nothing past the first bad byte is kept for showing.
            Err(_) => {
                let source = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                let error = SyntaxError { offset: source.len(), reason: "not UTF-8".into() };
                (Parsed { source, tree: Err(error) }, Some(bytes))
            }
        };
        let (settings, mistake) = match self.settings(&target.path) {
            Ok(settings) => (settings, None),
            Err(mistake) => (Arc::default(), Some(mistake)),
        };
        let stated = match read_as {
            Some(ReadAs::Hermes) => Some(Dialect::hermes()),
            Some(ReadAs::Yaml) => Some(Dialect::Yaml),
            None if target.profile.is_some() => Some(Dialect::hermes()),
            None => settings.dialect(&target.path),
        };
        let dialect = stated.unwrap_or_else(|| self.recogniser.dialect(&target.path, &parsed));
        let mut options = settings.options(&target.path, dialect);
        let is_of_install = || target.profile.is_some() || self.recogniser.is_of_install(&target.path, &dialect);
        let choice = self.choose_release(&mut options, &parsed, is_of_install);
        let parsed = parsed.typed(choice.release.typing());
        if dialect.is_hermes_config() && !target.is_stdin() {
            let disk =
                HomeOnDisk::new(target.path.clone(), target.profile.clone(), self.recogniser.clone(), choice.release);
            options.home = Arc::new(Home::new(disk));
        }
        Ok(Loaded { name: target.name(), parsed, options, choice, mistake, undecodable, is_guessed: stated.is_none() })
    }

    /// For a file that is about to be edited or asked, whose settings must have no mistake.
    pub fn load_strictly<'t>(&self, target: &Target, bytes: &'t [u8], read_as: Option<ReadAs>) -> Result<Loaded<'t>> {
        self.sound_settings(&target.path)?;
        self.load(target, bytes, read_as).with_context(|| format!("cannot read {}", target.name()))
    }
}

impl Loaded<'_> {
    pub fn is_utf8(&self) -> bool {
        self.undecodable.is_none()
    }

    pub fn secrets(&self) -> Secrets<'_> {
        self.options.secrets_of(&self.parsed)
    }

    /// It takes [`Loaded::secrets`], since the caller goes on to show the text and would otherwise find them twice.
    pub fn findings(&self, secrets: &Secrets) -> Vec<Diagnostic> {
        match self.undecodable {
            Some(bytes) => vec![rules::syntax::not_utf8(bytes, self.parsed.source.len(), &self.options)],
            None => lint::lint_with(secrets, &self.options),
        }
    }

    /// A note for a file that has Hermes's keys, and is read as plain YAML only because of its name.
    pub fn note_on_dialect(&self) -> Option<String> {
        if !self.is_guessed || !matches!(self.options.dialect, Dialect::Yaml) || !hermes::has_telling_key(&self.parsed)
        {
            return None;
        }
        Some(format!(
            "{} looks like a Hermes config, but was read as plain YAML; \
             pass `--as hermes`, or list it under `hermes` in {SETTINGS_NAME}",
            self.name
        ))
    }
}
