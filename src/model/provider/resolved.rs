//! A provider's name, address, key or protocol, with the places where Hermes looked for it.

use crate::model::{Written, variables};

/// A place that a value may come from.
#[derive(Clone)]
pub enum Source<'t> {
    Written(Written<'t>),
    /// The variable whose name is written here, as in `key_env`.
    NamedVariable(Written<'t>),
    /// A variable that Hermes knows by itself.
    Variable(String),
    /// One that reaches the provider through the credential pool.
    PooledVariable(&'static str),
    Default(&'static str),
    /// What is sent where there is no key, since the client demands one.
    Placeholder(&'static str),
    /// It depends on a login, on a plugin, or on which model is asked for.
    NotKnown,
}

impl<'t> Source<'t> {
    pub(super) fn variable_named(name: &str) -> Self {
        Source::Variable(name.to_owned())
    }

    pub fn written(&self) -> Option<Written<'t>> {
        match self {
            Source::Written(written) | Source::NamedVariable(written) => Some(*written),
            _ => None,
        }
    }

    /// The variable that holds the value, by any way of naming one.
    pub fn variable(&self) -> Option<&str> {
        match self {
            Source::Written(written) => variables::referenced_name(written.value().text()),
            Source::NamedVariable(written) => Some(written.value().text().trim()),
            Source::Variable(name) => Some(name),
            Source::PooledVariable(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Resolved<'t> {
    /// Empty if there is none, or if it is not known. It may be a secret.
    pub value: String,
    /// `None` if no place has a value.
    pub origin: Option<Source<'t>>,
    /// Where Hermes looked first, and found nothing that it can use.
    pub tried: Vec<Source<'t>>,
    /// What is written for it, and is not read.
    pub shadows: Vec<Written<'t>>,
}

impl<'t> Resolved<'t> {
    pub(super) fn not_known() -> Self {
        Resolved { origin: Some(Source::NotKnown), ..Resolved::default() }
    }

    /// Keeps as shadows those of `written` that Hermes did not look at.
    pub(super) fn add_shadows(&mut self, written: impl IntoIterator<Item = Written<'t>>) {
        if matches!(self.origin, Some(Source::NotKnown)) {
            return;
        }
        for written in written {
            let is_read = self.consulted().filter_map(Source::written).any(|read| read.is(written));
            if !is_read && !written.value().is_empty() {
                self.shadows.push(written);
            }
        }
    }

    fn consulted(&self) -> impl Iterator<Item = &Source<'t>> {
        self.tried.iter().chain(&self.origin)
    }

    /// The origin, if a config gives the value.
    pub fn written(&self) -> Option<Written<'t>> {
        self.origin.as_ref()?.written()
    }

    pub fn is_placeholder(&self) -> bool {
        matches!(self.origin, Some(Source::Placeholder(_)))
    }

    pub fn is_shadowing(&self, written: Written) -> bool {
        self.shadows.iter().any(|shadow| shadow.is(written))
    }

    pub fn reads_variable(&self, name: &str) -> bool {
        self.consulted().any(|source| source.variable() == Some(name))
    }
}
