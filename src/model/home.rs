//! The texts around a profile's config that have a say in it. Each is read when it is first asked for.
//!
//! The config itself is not kept here, since one home is judged with many versions of it: an editor's buffer, or the
//! text before and after an edit.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::dotenv::Dotenv;
use crate::text::Span;
use crate::yaml::{Kind, Limit, Parsed, Typing};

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

/// A place in a file other than the config, for a reader who does not have that file's text.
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

/// What a [`Home`] needs from the world.
pub trait Disk: Send + Sync {
    /// `None` if Hermes would not find the file, or would pass over it.
    fn read(&self, file: File) -> Option<Text>;
    /// How Hermes reads the unquoted values of these files.
    fn typing(&self) -> Typing;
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
    struct Overlay {
        owner: Text,
        #[covariant]
        dependent: Parsed,
    }
);

/// The default is the home of a lone file.
#[derive(Default)]
pub struct Home {
    disk: Option<Box<dyn Disk>>,
    overlay: OnceLock<Option<Overlay>>,
    dotenv: OnceLock<Option<(Text, Dotenv)>>,
    managed_dotenv: OnceLock<Option<(Text, Dotenv)>>,
}

impl Home {
    pub fn new(disk: impl Disk + 'static) -> Home {
        Home { disk: Some(Box::new(disk)), ..Home::default() }
    }

    /// It parses, and is a mapping. Hermes ignores any other (`load_managed_config`).
    pub fn overlay(&self) -> Option<&Parsed<'_>> {
        let parsed = self.overlay_file()?.borrow_dependent();
        parsed.tree.as_ref().is_ok_and(|tree| tree.root().kind() == Kind::Map).then_some(parsed)
    }

    fn overlay_file(&self) -> Option<&Overlay> {
        let typing = self.disk.as_ref()?.typing();
        let parse = |text| Overlay::try_new::<Limit>(text, |text| Ok(Parsed::new(&text.source)?.typed(typing))).ok();
        self.overlay.get_or_init(|| self.read(File::Overlay).and_then(parse)).as_ref()
    }

    /// The administrator's `.env` wins over the profile's, and that over the shell (`load_hermes_dotenv`).
    pub fn variable(&self, name: &str) -> Option<Variable> {
        let in_file = self.variable_in(File::ManagedDotenv, name).or_else(|| self.variable_in(File::Dotenv, name));
        in_file.or_else(|| Some(Variable { value: self.disk.as_ref()?.environment(name)?, place: None }))
    }

    pub(super) fn variable_in(&self, file: File, name: &str) -> Option<Variable> {
        let (_, dotenv) = self.dotenv(file)?;
        let (value, span) = dotenv.get(name)?;
        Some(Variable { value: value.to_owned(), place: Some(Place { file, span }) })
    }

    fn dotenv(&self, file: File) -> Option<&(Text, Dotenv)> {
        let cell = if file == File::Dotenv { &self.dotenv } else { &self.managed_dotenv };
        let parse = |text: Text| {
            let dotenv = Dotenv::parse(&text.source);
            (text, dotenv)
        };
        cell.get_or_init(|| self.read(file).map(parse)).as_ref()
    }

    fn read(&self, file: File) -> Option<Text> {
        self.disk.as_ref()?.read(file)
    }

    /// `None` for the config, and for a file that the home does not have.
    fn text(&self, file: File) -> Option<&Text> {
        match file {
            File::Config => None,
            File::Overlay => self.overlay_file().map(Overlay::borrow_owner),
            File::Dotenv | File::ManagedDotenv => self.dotenv(file).map(|(text, _)| text),
        }
    }

    pub fn path(&self, file: File) -> Option<&Path> {
        self.text(file).map(|text| text.path.as_path())
    }

    pub fn locate(&self, place: Place) -> Option<Location> {
        let text = self.text(place.file)?;
        let line = crate::text::lines::above(&text.source, place.span.start).count();
        Some(Location { path: text.path.clone(), line })
    }
}
