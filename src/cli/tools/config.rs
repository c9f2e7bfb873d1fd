//! A profile's config as Hermes ends up with it, and where that differs from what is written.

use anyhow::Result;

use crate::catalog::Release;
use crate::cli::advice;
use crate::cli::writing;
use crate::hermes::Profile;
use crate::key::request;
use crate::lint::{Diagnostic, Severity, closest};
use crate::model::File;
use crate::model::toolsets::{DISABLED_KEY, LISTS_KEY, Setup};
use crate::project::{Project, Target};
use crate::yaml::{Kind, Step, Tree};

pub struct Config {
    pub setup: Setup,
    pub notes: Vec<String>,
    /// Why adding to the disabled list would not do just what it says.
    pub obstacle: Option<String>,
}

impl Config {
    /// The defaults of the release that the user names, or else of the newest whose tools were measured.
    pub fn without_install(project: &Project) -> Result<Config> {
        let (_, chosen) = project.local_catalog()?;
        let measured = chosen.candidates().iter().rfind(|known| !known.is_only_read);
        let release = measured.map_or(chosen, |known| Release::named(known.version));
        Ok(Config { setup: Setup { release, ..Setup::default() }, notes: Vec::new(), obstacle: None })
    }

    pub fn read(profile: &Profile, project: &Project) -> Result<Config> {
        let target = Target::of_profile(profile.clone());
        let bytes = target.read_if_exists()?.unwrap_or_default();
        let loaded = project.load_strictly(&target, &bytes, None)?;
        let (name, findings) = (&loaded.name, loaded.findings_before_use(&loaded.secrets()));
        let tree = loaded.parsed.tree.as_ref().ok().filter(|_| !findings.iter().any(|finding| finding.stops_loading));
        let effective = loaded.options.effective(tree);

        let mut notes =
            Vec::from_iter(tree.is_none().then(|| format!("{name} does not parse, so these are the defaults")));
        let faults: Vec<_> =
            findings.iter().filter(|finding| bears_on_tools(finding, loaded.parsed.tree.as_ref().ok())).collect();
        notes.extend(faults.iter().min_by_key(|fault| fault.severity != Severity::Error).map(|first| {
            let others = if faults.len() > 1 { "this and more" } else { "where" };
            format!("{}; {} shows {others}", first.message, advice::command(&format!("check -p {}", profile.name)))
        }));

        let disabled = effective.at(&DISABLED_KEY);
        let key = &disabled.path;
        let mut obstacle = None;
        if findings.iter().any(request::is_blocking) {
            obstacle = Some(writing::in_doubt(name, &target));
        } else if disabled.is_set() && disabled.node().is_some_and(|list| list.kind() != Kind::List) {
            // To repair it in passing would bring to life names that nobody has weighed against the history.
            let fix = advice::command(&format!("fix -p {}", profile.name));
            obstacle = Some(format!("`{key}` in {name} is not a list; run {fix} first"));
        }
        for setting in [disabled.clone(), effective.at(&[LISTS_KEY]), effective.at(&["mcp_servers"])] {
            let from_overlay = setting.origin().filter(|origin| origin.file == File::Overlay);
            let Some(overlay) = from_overlay.and_then(|origin| effective.home.path(origin.file)) else { continue };
            let note = format!("{} sets `{}`, and wins over the profile", overlay.display(), setting.path);
            if setting.path == *key {
                obstacle = Some(format!("{note}; change it there"));
            }
            notes.push(note);
        }
        let has_custom_provider = effective.provider().route.id == Some("custom");
        Ok(Config { setup: Setup { has_custom_provider, ..effective.toolsets() }, notes, obstacle })
    }
}

fn bears_on_tools(finding: &Diagnostic, tree: Option<&Tree>) -> bool {
    if request::is_blocking(finding) {
        return true;
    }
    let Some(node) = tree.and_then(|tree| tree.node_before(finding.span.start)) else { return false };
    let path = node.path();
    match Vec::from_iter(path.iter().filter_map(Step::name))[..] {
        ["toolsets" | LISTS_KEY, ..] | ["mcp_servers"] | ["mcp_servers", _, "enabled" | "disabled"] => true,
        ["agent"] => finding.severity == Severity::Error,
        // The list may be misspelt, or stand in the wrong section.
        ref names => names.iter().any(|name| {
            closest(name, [DISABLED_KEY[1], LISTS_KEY]).is_some() || [DISABLED_KEY[1], LISTS_KEY].contains(name)
        }),
    }
}
