//! From a parsed text and a catalogue to diagnostics, each with the operations that repair it.

mod context;
mod diagnostic;
pub mod documents;
pub mod fix;
pub mod grants;
mod hermes_keys;
mod insertion;
pub mod interpret;
mod judge;
mod placed;
pub mod rules;
mod run;
mod slips;
mod spelling;
mod summary;
mod walk;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

pub use diagnostic::{Diagnostic, Fix, Group, KeyMove, Repair, Risk, Rule, Safety, Severity};
pub use spelling::closest;
pub use summary::sum_up;

use crate::catalog::{Catalog, Release, Spec, Version, builtin, stamp_of};
use crate::model::{Document, Effective, Home};
use crate::secret::Secrets;
use crate::yaml::{Limit, Node, Parsed, Tree};

/// What a file is read as.
#[derive(Clone, Copy, Debug)]
pub enum Dialect {
    /// Any YAML, with several documents and tags.
    Yaml,
    /// A Hermes `config.yaml`.
    Hermes(Catalog),
    /// Another file that Hermes reads, such as `plugin.yaml`.
    Manifest(Catalog),
    /// A file that Hermes reads, and that is not YAML.
    Document(Document),
    /// The config of another program, with the user's own catalogue.
    Custom(Catalog),
}

impl Dialect {
    pub fn hermes() -> Dialect {
        Dialect::Hermes(builtin::HERMES)
    }

    pub fn catalog(&self) -> Option<&Catalog> {
        match self {
            Dialect::Yaml | Dialect::Document(_) => None,
            Dialect::Hermes(catalog) | Dialect::Manifest(catalog) | Dialect::Custom(catalog) => Some(catalog),
        }
    }

    pub fn is_hermes_config(&self) -> bool {
        matches!(self, Dialect::Hermes(_))
    }

    /// Whether Hermes's parsers have to accept the file.
    pub fn is_read_by_hermes(&self) -> bool {
        matches!(self, Dialect::Hermes(_) | Dialect::Manifest(_) | Dialect::Document(_))
    }

    pub fn document(&self) -> Option<Document> {
        if let Dialect::Document(document) = self { Some(*document) } else { None }
    }
}

/// Which of two duplicates that conflict is to stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    First,
    Last,
}

/// The user's choice of severity by the name of a rule or a group. `None` turns a rule off.
pub type Severities = BTreeMap<&'static str, Option<Severity>>;

/// Gives a finding the severity that the user chose, and tells whether its rule is on.
pub fn apply_severity(severities: &Severities, finding: &mut Diagnostic) -> bool {
    let of_group = || severities.get(rules::group_of(finding.rule)?.name);
    match severities.get(finding.rule.name).or_else(of_group) {
        Some(Some(severity)) => finding.severity = *severity,
        Some(None) => return false,
        None => {}
    }
    true
}

#[derive(Clone)]
pub struct Options {
    pub dialect: Dialect,
    /// The release that the user names.
    pub hermes_version: Option<Version>,
    /// What the loader found where no tree tells: the installed Hermes, or the stamp of the home's config.
    pub found_release: Option<Release>,
    /// Where a manifest or a document lies.
    pub path: PathBuf,
    /// What lies around the file.
    pub home: Arc<Home>,
    pub keep: Option<Keep>,
    pub severities: Severities,
    /// Warnings are neither reported nor fixed.
    pub only_errors: bool,
    /// The rules and groups whose fixes are offered. Without any, all are.
    pub only_fixes: Vec<&'static str>,
    pub requirements: Vec<Arc<rules::policy::Requirement>>,
    pub schemas: Vec<Arc<rules::schema::Schema>>,
    /// Whether an unknown root key with a text is reported. The gateway exports it as a variable, which a file may
    /// rely on, but on a command line it is far more likely a slip.
    pub doubts_root_texts: bool,
    /// The rules of other commands, which `ignore` comments may name too.
    pub other_rules: &'static [&'static Rule],
}

impl Options {
    pub fn new(dialect: Dialect) -> Options {
        Options {
            dialect,
            hermes_version: None,
            found_release: None,
            path: PathBuf::new(),
            home: Arc::default(),
            keep: None,
            severities: Severities::new(),
            only_errors: false,
            only_fixes: Vec::new(),
            requirements: Vec::new(),
            schemas: Vec::new(),
            doubts_root_texts: false,
            other_rules: &[],
        }
    }

    /// The releases that a file may run on.
    pub fn release(&self, tree: Option<&Tree>) -> Release {
        let stamp = || stamp_of(tree.filter(|_| self.dialect.is_hermes_config())?);
        let chosen =
            self.hermes_version.map(Release::named).or(self.found_release).or_else(|| stamp().map(Release::writing));
        chosen.filter(|_| self.dialect.is_read_by_hermes()).unwrap_or_default()
    }

    /// The catalogue's root on the releases that a file may run on.
    pub fn root_spec(&self, tree: Option<&Tree>) -> Option<Spec> {
        Some(self.dialect.catalog()?.root().on(self.release(tree)))
    }

    /// The gate must see a warning all the same, since a fix that adds a probable typo is not safe.
    pub fn reports(&self, finding: &Diagnostic) -> bool {
        !self.only_errors || finding.severity == Severity::Error
    }

    fn wants_fix(&self, finding: &Diagnostic) -> bool {
        let is_named = |name: &&str| {
            *name == finding.rule.name || rules::group_of(finding.rule).is_some_and(|group| group.name == *name)
        };
        self.reports(finding) && (self.only_fixes.is_empty() || self.only_fixes.iter().any(is_named))
    }

    /// Parses a text as its release does.
    pub fn parse<'t>(&self, text: &'t str) -> Result<Parsed<'t>, Limit> {
        if self.dialect.document().is_some() {
            return Ok(Parsed::not_yaml(text));
        }
        let parsed = Parsed::new(text)?;
        let typing = self.release(parsed.tree.as_ref().ok()).typing();
        Ok(parsed.typed(typing))
    }

    /// What the agent reads with this config, or with none.
    pub fn effective<'a>(&'a self, config: Option<&'a Tree<'a>>) -> Effective<'a> {
        // The overlay and the variables bear on a config, and not on a manifest.
        static NONE: LazyLock<Home> = LazyLock::new(Home::default);
        let home = if self.dialect.is_hermes_config() { &self.home } else { &*NONE };
        Effective::new(config, self.dialect.catalog(), self.release(config), home)
    }

    pub fn secrets_of<'a>(&self, parsed: &'a Parsed<'a>) -> Secrets<'a> {
        match self.dialect.document() {
            Some(document) => Secrets::of_document(parsed, document),
            None => Secrets::of(parsed, self.dialect.catalog()),
        }
    }
}

/// The findings in a text, in the order of their places, with each fix graded as safe or unsafe.
pub fn lint(parsed: &Parsed, options: &Options) -> Vec<Diagnostic> {
    lint_with(&options.secrets_of(parsed), options)
}

/// Likewise, for a caller that goes on to show the text and would otherwise find its secrets a second time.
pub fn lint_with(secrets: &Secrets, options: &Options) -> Vec<Diagnostic> {
    let mut findings = diagnose_with(secrets, options);
    fix::grade(secrets.parsed, options, &mut findings);
    findings.retain(|finding| options.reports(finding));
    findings
}

/// The findings alone. Proving a fix safe costs more than finding the fault, so here every fix counts as unsafe.
pub fn diagnose(parsed: &Parsed, options: &Options) -> Vec<Diagnostic> {
    diagnose_with(&options.secrets_of(parsed), options)
}

pub fn diagnose_with(secrets: &Secrets, options: &Options) -> Vec<Diagnostic> {
    let parsed = secrets.parsed;
    let mut diagnostics = match &parsed.tree {
        _ if let Some(document) = options.dialect.document() => documents::check(document, secrets, options),
        Ok(tree) => run::all_rules(secrets, tree, options),
        Err(error) => {
            let finding = rules::syntax::explain(parsed.source, error, options);
            vec![rules::masked_value::in_place_of_syntax_error(parsed.source, &finding).unwrap_or(finding)]
        }
    };
    for diagnostic in &mut diagnostics {
        diagnostic.hide_secret_key(secrets);
    }
    rules::unused_ignore::apply_comments(parsed, &mut diagnostics, options.other_rules);
    diagnostics.retain_mut(|diagnostic| apply_severity(&options.severities, diagnostic));
    if let Some(mut finding) = rules::policy::check_unjudged(parsed, options, &diagnostics)
        && apply_severity(&options.severities, &mut finding)
    {
        diagnostics.push(finding);
    }
    for diagnostic in diagnostics.iter_mut().filter(|diagnostic| !options.wants_fix(diagnostic)) {
        diagnostic.fix = None;
    }
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule.name));
    // A fault in an anchored value is found again through each alias.
    let is_shared = |offset| {
        let node = parsed.tree.as_ref().ok().and_then(|tree| tree.node_before(offset));
        node.is_some_and(|node| node.ancestry().any(Node::is_aliased))
    };
    diagnostics.dedup_by(|next, kept| {
        (next.span, next.rule.name) == (kept.span, kept.rule.name) && is_shared(next.span.start)
    });
    diagnostics
}
