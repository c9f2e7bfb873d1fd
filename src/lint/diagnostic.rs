//! Rules, what they find and how it is repaired.

use crate::edit::Operation;
use crate::model::Location;
use crate::secret::Secrets;
use crate::text::{Span, Splice};
use crate::yaml::NodeId;

/// The one description of a rule. `explain` prints it, and the rule reference is made from it.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub summary: &'static str,
    /// Markdown: the harm, the severity and the fix.
    pub explanation: &'static str,
    /// A config that the rule reports, and one that it accepts. Tests run both. An example with other files than a
    /// config has a line `==> PATH <==` above each, and they make up a live home.
    pub bad: &'static str,
    pub good: &'static str,
}

impl Rule {
    /// Whether its examples have other files than a config.
    pub fn needs_a_home(&self) -> bool {
        self.bad.starts_with("==> ")
    }
}

/// Rules that people may want to switch together.
#[derive(Debug)]
pub struct Group {
    pub name: &'static str,
    pub summary: &'static str,
    pub rules: &'static [&'static Rule],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The agent probably does not do what is written.
    Warning,
    /// It provably does not, or the file is ambiguous.
    Error,
}

impl Severity {
    pub fn error_if(certain: bool) -> Severity {
        if certain { Severity::Error } else { Severity::Warning }
    }

    pub fn name(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// The gate in [`super::fix`] has proved that it does no harm.
    Safe,
    Unsafe,
}

/// A repair that a rule proposes.
#[derive(Clone, Debug)]
pub struct Fix {
    /// What the fix does, as a command: `Write a real list`.
    pub title: String,
    pub repair: Repair,
    /// Whether the rule sees just one sensible reading of the fault. A guess is never safe.
    pub is_certain: bool,
    /// Why the fix is unsafe. Only the gate clears this.
    pub risk: Option<Risk>,
}

/// What keeps a fix from being safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Risk {
    Guess,
    AddsError,
    Grants,
    Loses,
    StillBroken,
    WritesDotenv,
    /// The gate was not asked, or gave up.
    Unproved,
}

impl Risk {
    /// As what follows "the fix".
    pub fn describe(self) -> &'static str {
        match self {
            Risk::Guess => "is a guess",
            Risk::AddsError => "brings another fault to light",
            Risk::Grants => "may let the agent do or reach more",
            Risk::Loses => "discards something",
            Risk::StillBroken => "leaves a file that does not load",
            Risk::WritesDotenv => "changes .env too",
            Risk::Unproved => "could not be proved",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Repair {
    Data(Vec<Operation>),
    /// For faults of the text itself, where there may be no data yet.
    Text(Vec<Splice>),
    /// It changes two files, so only the command `fix` makes it.
    Move(KeyMove),
}

/// A secret that is to go from a value of the config to a variable in `.env`.
#[derive(Clone, Debug)]
pub struct KeyMove {
    pub node: NodeId,
    pub name: String,
    pub secret: String,
}

impl From<Vec<Operation>> for Repair {
    fn from(operations: Vec<Operation>) -> Repair {
        Repair::Data(operations)
    }
}

impl From<Vec<Splice>> for Repair {
    fn from(splices: Vec<Splice>) -> Repair {
        Repair::Text(splices)
    }
}

impl Fix {
    /// A guess.
    pub fn new(title: impl Into<String>, repair: impl Into<Repair>) -> Fix {
        Fix { title: title.into(), repair: repair.into(), is_certain: false, risk: Some(Risk::Unproved) }
    }

    pub fn certain(self) -> Fix {
        self.certain_if(true)
    }

    pub fn certain_if(self, is_certain: bool) -> Fix {
        Fix { is_certain, ..self }
    }

    pub fn safety(&self) -> Safety {
        if self.risk.is_none() { Safety::Safe } else { Safety::Unsafe }
    }

    pub fn splices(&self) -> &[Splice] {
        if let Repair::Text(splices) = &self.repair { splices } else { &[] }
    }

    pub fn operations(&self) -> &[Operation] {
        if let Repair::Data(operations) = &self.repair { operations } else { &[] }
    }
}

/// One finding. Its texts hold no secret, but may hold any other character of the file.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    /// A few words to stand under `span`.
    pub label: Option<String>,
    /// The other places involved.
    pub related: Vec<(Span, String)>,
    /// Those in other files of the home.
    pub elsewhere: Vec<(Location, String)>,
    pub key: Option<String>,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// Whether what is written is most likely a slip for something that `help` names.
    pub is_slip: bool,
    /// Whether it takes the place of findings of repeated keys, which still leave the data in doubt.
    pub explains_repeats: bool,
    /// Whether Hermes's `load_config` falls back to its defaults. Some errors stop only the gateway's parser, or none.
    pub stops_loading: bool,
    /// The key of each finding that this one sums up.
    pub summed_keys: Vec<String>,
}

impl Diagnostic {
    pub fn new(rule: &'static Rule, severity: Severity, span: Span, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic {
            rule,
            severity,
            span,
            label: None,
            related: Vec::new(),
            elsewhere: Vec::new(),
            key: None,
            message,
            help: None,
            fix: None,
            is_slip: false,
            explains_repeats: false,
            stops_loading: false,
            summed_keys: Vec::new(),
        }
    }

    /// A typo can make a key of a secret, which only the file around it shows. Rules name keys without knowing that.
    pub(super) fn hide_secret_key(&mut self, secrets: &Secrets) {
        let Some(key) = &mut self.key else { return };
        let Some(masked) = secrets.path_with_hidden_key(self.span.start) else { return };
        self.message = self.message.replace(&format!("`{key}`"), &format!("`{masked}`"));
        *key = masked;
    }

    pub fn label(self, label: impl Into<String>) -> Diagnostic {
        Diagnostic { label: Some(label.into()), ..self }
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.related.push((span, label.into()));
        self
    }

    /// Marks a place in another file. Most formats can mark only the file that they show, so the message names it too.
    pub fn elsewhere(mut self, location: Location, label: impl Into<String>) -> Diagnostic {
        self.message += &format!(" ({}:{})", location.path.display(), location.line + 1);
        self.elsewhere.push((location, label.into()));
        self
    }

    pub fn key(self, key: impl Into<String>) -> Diagnostic {
        Diagnostic { key: Some(key.into()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub fn suggest(self, meant: &str) -> Diagnostic {
        Diagnostic { is_slip: true, ..self.help(format!("did you mean `{meant}`?")) }
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Diagnostic {
        Diagnostic { fix: fix.into(), ..self }
    }

    pub fn has_certain_fix(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.is_certain)
    }
}
