//! The one way from a file's bytes to its tree, its home and the options to judge it by.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::homes::JudgedHome;
use super::release::stamp_in_text;
use super::settings::normalised;
use super::{Choice, Mistake, Project, ReadAs, SETTINGS_NAME, Settings, Target};
use crate::key::request;
use crate::lint::{self, Diagnostic, Dialect, Options, rules};
use crate::model::document::DOTENV;
use crate::model::{Document, Home};
use crate::secret::Secrets;
use crate::yaml::{Limit, Parsed};
use crate::{catalog, hermes};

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
        // `--as` and patterns such as `profiles/` are about YAML, and a whole home may be among their files.
        let document = Document::named(&target.path).filter(|_| target.profile.is_none());
        let (parsed, undecodable) = match std::str::from_utf8(bytes) {
            Ok(text) if document.is_some() => (Parsed::not_yaml(text), None),
            Ok(text) => (Parsed::new(text)?, None),
            // In UTF-16 no secret would be recognised, so nothing past the first bad byte is kept for showing.
            Err(_) => (Parsed::not_yaml(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())), Some(bytes)),
        };
        let (dialect, home_folder) = match (document, stated) {
            (Some(document), _) => {
                let path = normalised(&target.path);
                let nearest = || self.recogniser.home_of(document, &path).map(Path::to_owned);
                (Dialect::Document(document), self.profile_working_with(document, &path).or_else(nearest))
            }
            (None, Some(dialect)) => (dialect, None),
            (None, None) => self.recogniser.dialect(&target.path, &parsed),
        };
        let mut options = settings.options(&target.path, dialect);
        let choice = match dialect {
            Dialect::Manifest(_) | Dialect::Document(_) => self.settle_in_home(&mut options, target, home_folder),
            _ => self.settle_config(&mut options, target, &parsed, &settings),
        };
        let parsed = parsed.typed(choice.release.typing());
        Ok(Loaded { name: target.name(), parsed, options, choice, mistake, undecodable, is_guessed: stated.is_none() })
    }

    /// Gives the options of a config, or of any other YAML, their release and their home.
    fn settle_config(&self, options: &mut Options, target: &Target, parsed: &Parsed, settings: &Settings) -> Choice {
        let is_hermes = options.dialect.is_hermes_config();
        let stamp = || parsed.tree.as_ref().map_or_else(|_| stamp_in_text(parsed.source), catalog::stamp_of);
        let is_of_install =
            || is_hermes && (target.profile.is_some() || self.recogniser.profile_of(&target.path).is_some());
        let choice = self.choose_release(options, is_hermes.then(stamp).flatten(), is_of_install);
        if is_hermes && !target.is_stdin() {
            options.home = self.home_around(target, settings, choice.release);
        }
        choice
    }

    /// Another file of Hermes's takes both from the config of its home.
    fn settle_in_home(&self, options: &mut Options, target: &Target, folder: Option<PathBuf>) -> Choice {
        options.path = normalised(&target.path);
        // Any other `.env` than the home's own has no say there.
        let is_spare = options.dialect.document() == Some(Document::Dotenv) && !target.path.ends_with(DOTENV);
        let Some(JudgedHome { home, choice }) = folder.filter(|_| !is_spare).map(|folder| self.home_at(&folder)) else {
            let choice = self.choose_release(options, None, || false);
            options.home = Arc::new(Home::lone(choice.release));
            return choice;
        };
        (options.home, options.hermes_version, options.found_release) = (home, None, Some(choice.release));
        choice
    }

    /// For a file that is about to be edited or asked, whose settings must have no mistake.
    pub fn load_strictly<'t>(&self, target: &Target, bytes: &'t [u8], read_as: Option<ReadAs>) -> Result<Loaded<'t>> {
        self.sound_settings(&target.path)?;
        if target.profile.is_none() && Document::named(&target.path).is_some() {
            bail!("{} is not YAML, so only `check` and `fix` take it", target.name());
        }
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
            Some(bytes) if self.options.dialect.document() == Some(Document::Dotenv) => {
                vec![lint::documents::dotenv::encoding::not_utf8(bytes, self.parsed.source.len())]
            }
            Some(bytes) => vec![rules::syntax::not_utf8(bytes, self.parsed.source.len(), &self.options)],
            None => lint::lint_with(secrets, &self.options),
        }
    }

    /// The findings, for a caller that shows none unless one keeps the file from being read or edited. Only then are
    /// the fixes proved.
    pub fn findings_before_use(&self, secrets: &Secrets) -> Vec<Diagnostic> {
        if !self.is_utf8() {
            return self.findings(secrets);
        }
        let mut findings = lint::diagnose_with(secrets, &self.options);
        if findings.iter().any(request::is_blocking) {
            lint::fix::grade(&self.parsed, &self.options, &mut findings);
        }
        findings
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
