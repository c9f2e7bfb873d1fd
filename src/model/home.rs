//! The texts around a profile's config that have a say in it. Each is read when it is first asked for.
//!
//! One home is judged with many versions of its config: an editor's buffer, or the text before and after an edit. The one
//! that is kept here is that on the disk, for judging the other files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::auth::Auth;
use super::claims::Holders;
use super::dotenv::{Dotenv, by_line};
use super::skills::{Judge, Library};
use super::{Effective, document};
use crate::catalog::variables::vendor_of;
use crate::catalog::{Release, builtin};
use crate::text::Span;
use crate::yaml::{Kind, Limit, Parsed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    Config,
    /// The administrator's config, which wins over every profile's.
    Overlay,
    Dotenv,
    /// The administrator's `.env`, which wins over every profile's.
    ManagedDotenv,
}

/// A span, with the file that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: File,
    pub span: Span,
}

/// A place in another file than the one at hand, for a reader who does not have that file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: PathBuf,
    /// Counted from 0.
    pub line: usize,
}

pub struct Text {
    pub path: PathBuf,
    pub source: String,
}

impl Text {
    pub fn locate(&self, offset: usize) -> Location {
        Location { path: self.path.clone(), line: crate::text::lines::above(&self.source, offset).count() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    File { is_executable: bool },
    Folder,
}

/// Something in a folder, with what the listing tells of it.
pub struct Listed {
    pub path: PathBuf,
    /// Behind any links. `None` for a link that leads nowhere.
    pub is_folder: Option<bool>,
    pub is_link: bool,
}

/// What a [`Home`] needs from the world.
pub trait Disk: Send + Sync {
    /// `None` if Hermes would not find the file, or would pass over it.
    fn read(&self, file: File) -> Option<Text>;
    /// Where the managed overlay lies, if there is one, be it fit to read or not.
    fn overlay_path(&self) -> Option<PathBuf>;
    /// The home's own folder. It is absolute.
    fn folder(&self) -> PathBuf;
    /// `None` for a file that is not there, or cannot be read as text.
    fn read_at(&self, path: &Path) -> Option<Text>;
    /// What lies at a path, behind any links.
    fn entry(&self, path: &Path) -> Option<Entry>;
    /// What is in a folder, sorted by path.
    fn list(&self, folder: &Path) -> Vec<Listed>;
    /// A path without links, if something lies there.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;
    /// Tells whether Hermes's parser takes the front matter of a skill.
    fn yaml_judge(&self) -> Judge;
    /// Whether the config was chosen as a profile's, and not named as a file.
    fn is_whole_profile(&self) -> bool;
    /// The home of the install's default profile, if this is another's.
    fn root(&self) -> Option<Home>;
    /// What the profiles of the install claim.
    fn holders(&self) -> Arc<Holders>;
    /// Whether a secret is as safe in the home's `.env` as in the config.
    fn dotenv_takes_secrets(&self) -> bool;
    /// What `~` stands for.
    fn user_folder(&self) -> Option<PathBuf>;
    /// A variable that Hermes inherits.
    fn environment(&self, name: &str) -> Option<String>;
}

/// The value of a variable. It may be a secret.
pub struct Variable {
    pub value: String,
    /// `None` if it comes from the environment.
    pub place: Option<Place>,
}

self_cell::self_cell!(
    struct YamlFile {
        owner: Text,
        #[covariant]
        dependent: Parsed,
    }
);

/// The default is the home of a lone file.
#[derive(Default)]
pub struct Home {
    disk: Option<Arc<dyn Disk>>,
    release: Release,
    folder: OnceLock<Option<PathBuf>>,
    is_live: OnceLock<bool>,
    skills: OnceLock<Library>,
    /// Shared with the copies that have another `.env`.
    config: Arc<OnceLock<Option<YamlFile>>>,
    root: OnceLock<Option<Box<Home>>>,
    auth: OnceLock<Option<Auth>>,
    dotenv_takes_secrets: OnceLock<bool>,
    overlay: OnceLock<Option<YamlFile>>,
    dotenv: OnceLock<Option<(Text, Dotenv)>>,
    managed_dotenv: OnceLock<Option<(Text, Dotenv)>>,
}

impl Home {
    pub fn new(disk: impl Disk + 'static, release: Release) -> Home {
        Home { disk: Some(Arc::new(disk)), ..Home::lone(release) }
    }

    /// That of a file with nothing around it.
    pub fn lone(release: Release) -> Home {
        Home { release, ..Home::default() }
    }

    /// The same home with another text in its `.env`.
    pub fn with_dotenv(&self, path: &Path, source: &str) -> Home {
        let dotenv = (Text { path: path.to_owned(), source: source.to_owned() }, self.parse_dotenv(source));
        Home {
            disk: self.disk.clone(),
            config: self.config.clone(),
            dotenv: Some(dotenv).into(),
            ..Home::lone(self.release)
        }
    }

    /// What the agent reads, with the config on the disk.
    pub fn effective(&self) -> Effective<'_> {
        let config = self.config().and_then(|config| config.tree.as_ref().ok());
        Effective::new(config, Some(&builtin::HERMES), self.release, self)
    }

    pub fn config(&self) -> Option<&Parsed<'_>> {
        self.yaml_file(File::Config).map(YamlFile::borrow_dependent)
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.get_or_init(|| self.disk.as_ref().map(|disk| disk.folder())).as_deref()
    }

    /// The path of one of the home's own files or folders, whether or not it is there.
    pub fn path_of(&self, relative: &str) -> Option<PathBuf> {
        Some(self.folder()?.join(relative))
    }

    /// Whether Hermes runs here. A repository holds just a part of a home, so nothing counts as missing from it.
    pub fn is_live(&self) -> bool {
        let has = |name| self.path_of(name).is_some_and(|path| self.entry(&path).is_some());
        *self.is_live.get_or_init(|| has(document::DOTENV) || has("state.db"))
    }

    /// The time, in a live home. What a repository holds does not go stale.
    pub fn now(&self) -> Option<jiff::Timestamp> {
        self.is_live().then(jiff::Timestamp::now)
    }

    pub fn read_at(&self, path: &Path) -> Option<Text> {
        self.disk.as_ref()?.read_at(path)
    }

    pub fn entry(&self, path: &Path) -> Option<Entry> {
        self.disk.as_ref()?.entry(path)
    }

    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.list_with_kinds(folder).into_iter().map(|listed| listed.path).collect()
    }

    pub fn list_with_kinds(&self, folder: &Path) -> Vec<Listed> {
        self.disk.as_ref().map_or(Vec::new(), |disk| disk.list(folder))
    }

    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.disk.as_ref()?.real_path(path)
    }

    /// This opens every skill, which the check of a config may do only if [`Home::is_whole_profile`].
    pub fn skills(&self) -> &Library {
        let read = || self.disk.as_ref().map(|disk| Library::read(self, disk.yaml_judge())).unwrap_or_default();
        self.skills.get_or_init(read)
    }

    pub fn is_whole_profile(&self) -> bool {
        self.disk.as_ref().is_some_and(|disk| disk.is_whole_profile())
    }

    /// A path as a file writes it, with the user's folder in place of `~`.
    pub fn expand_user(&self, written: &str) -> Option<PathBuf> {
        match Path::new(written).strip_prefix("~") {
            Ok(below) => Some(self.disk.as_ref()?.user_folder()?.join(below)),
            Err(_) => Some(written.into()),
        }
    }

    /// The home of the default profile, if this is a named one's.
    pub fn root(&self) -> Option<&Home> {
        self.root.get_or_init(|| self.disk.as_ref()?.root().map(Box::new)).as_deref()
    }

    pub fn has_siblings(&self) -> bool {
        self.root().is_some() || self.path_of("profiles").is_some_and(|folder| self.entry(&folder).is_some())
    }

    /// The first call in an install reads all of its profiles.
    pub fn holders(&self) -> Option<Arc<Holders>> {
        Some(self.disk.as_ref()?.holders())
    }

    pub fn auth(&self) -> Option<&Auth> {
        self.auth.get_or_init(|| Auth::of(self, self.release)).as_ref()
    }

    pub fn dotenv_takes_secrets(&self) -> bool {
        *self.dotenv_takes_secrets.get_or_init(|| self.disk.as_ref().is_some_and(|disk| disk.dotenv_takes_secrets()))
    }

    /// The variables of the profile's own `.env`.
    pub fn dotenv_names(&self) -> impl Iterator<Item = &str> {
        self.dotenv(File::Dotenv)
            .into_iter()
            .flat_map(|(_, dotenv)| dotenv.in_force())
            .map(|assignment| assignment.name.as_str())
    }

    /// It parses, and is a mapping. Hermes ignores any other (`load_managed_config`).
    pub fn overlay(&self) -> Option<&Parsed<'_>> {
        let parsed = self.yaml_file(File::Overlay)?.borrow_dependent();
        parsed.tree.as_ref().is_ok_and(|tree| tree.root().kind() == Kind::Map).then_some(parsed)
    }

    /// The path of an overlay that has content, and that Hermes ignores.
    pub fn ignored_overlay(&self) -> Option<PathBuf> {
        let tree = self.yaml_file(File::Overlay).and_then(|file| file.borrow_dependent().tree.as_ref().ok());
        if self.overlay().is_some() || tree.is_some_and(|tree| tree.root().is_null()) {
            return None;
        }
        self.disk.as_ref()?.overlay_path()
    }

    fn yaml_file(&self, file: File) -> Option<&YamlFile> {
        let typing = self.release.typing();
        let parse = |text| YamlFile::try_new::<Limit>(text, |text| Ok(Parsed::new(&text.source)?.typed(typing))).ok();
        let cell = if file == File::Config { &*self.config } else { &self.overlay };
        cell.get_or_init(|| self.read(file).and_then(parse)).as_ref()
    }

    /// The administrator's `.env` wins over the profile's, and that over the shell (`load_hermes_dotenv`).
    pub fn variable(&self, name: &str) -> Option<Variable> {
        let in_file = self.variable_in(File::ManagedDotenv, name).or_else(|| self.variable_in(File::Dotenv, name));
        in_file.or_else(|| Some(Variable { value: self.inherited(name)?, place: None }))
    }

    pub(super) fn variable_in(&self, file: File, name: &str) -> Option<Variable> {
        let (text, dotenv) = self.dotenv(file)?;
        // A provider still finds its key on a line that python-dotenv has lost.
        let is_found_by_line =
            || (dotenv.keeps_mark || !dotenv.dropped.is_empty()) && vendor_of(name, self.release).is_some();
        let (value, span) =
            dotenv.get(name).or_else(|| is_found_by_line().then(|| by_line::get(&text.source, name))?)?;
        Some(Variable { value: value.to_owned(), place: Some(Place { file, span }) })
    }

    /// The profile's `.env`.
    pub fn own_dotenv(&self) -> Option<&Dotenv> {
        self.dotenv(File::Dotenv).map(|(_, dotenv)| dotenv)
    }

    /// What a variable is before any `.env` is read.
    pub fn inherited(&self, name: &str) -> Option<String> {
        self.disk.as_ref()?.environment(name)
    }

    fn parse_dotenv(&self, source: &str) -> Dotenv {
        Dotenv::parse(source, self.release, &|name| self.inherited(name))
    }

    fn dotenv(&self, file: File) -> Option<&(Text, Dotenv)> {
        let cell = if file == File::Dotenv { &self.dotenv } else { &self.managed_dotenv };
        let parse = |text: Text| {
            let dotenv = self.parse_dotenv(&text.source);
            (text, dotenv)
        };
        cell.get_or_init(|| self.read(file).map(parse)).as_ref()
    }

    fn read(&self, file: File) -> Option<Text> {
        self.disk.as_ref()?.read(file)
    }

    /// `None` for a file that the home does not have.
    fn text(&self, file: File) -> Option<&Text> {
        match file {
            File::Config | File::Overlay => self.yaml_file(file).map(YamlFile::borrow_owner),
            File::Dotenv | File::ManagedDotenv => self.dotenv(file).map(|(text, _)| text),
        }
    }

    /// `None` for the config, whose path the caller knows.
    pub fn path(&self, file: File) -> Option<&Path> {
        Some(file).filter(|&file| file != File::Config).and_then(|file| self.text(file)).map(|text| text.path.as_path())
    }

    pub fn locate(&self, place: Place) -> Option<Location> {
        Some(self.text(place.file)?.locate(place.span.start))
    }
}
