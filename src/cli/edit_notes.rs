//! Why an edit that was made as asked may still not do what the user expects.

use crate::catalog::{Quirk, Traits};
use crate::lint::{Dialect, Options, grants};
use crate::model::toolsets::{DISABLED_KEY, browser};
use crate::model::{File, Setting, document};
use crate::secret;
use crate::text::enumerate;
use crate::yaml::{KeyPath, Step, Tree, Value};

const MOST_PLACES: usize = 12;

pub fn after_edit(options: &Options, path: &[Step], [old, new]: [&Tree; 2]) -> Vec<String> {
    let Dialect::Hermes(catalog) = &options.dialect else { return Vec::new() };
    let (key, spec) = (secret::scrub_path(path), catalog.nearest(path));
    let effective = options.effective(Some(new));
    let setting = effective.find(path);
    let mut notes = Vec::new();
    if let Some(overlay) = options.home.path(File::Overlay).filter(|_| is_pinned(&setting)) {
        notes.push(format!("{} also sets `{key}`, and wins over every profile", overlay.display()));
    }
    if let Some(variable) = overriding_variable(&setting) {
        notes.push(format!("{variable} overrides `{key}`; change or remove it there"));
    }
    if spec.traits.contains(Traits::RESTART) {
        notes.push(format!("a running gateway reads `{key}` only when it starts; run `hermes gateway restart`"));
    }
    notes.extend(lost_web_search(options, old, new));
    notes.extend(lifted_restrictions(options, path, [old, new]));
    notes
}

/// Where else the name of a model stands that the edit has replaced.
pub fn replaced_model(options: &Options, path: &[Step], [old, new]: [&Tree; 2]) -> Option<String> {
    let is_model = path.last()? == &Step::from("model") || *path == *KeyPath::from_names(["model", "default"]);
    let name_in = |tree| {
        let effective = options.effective(Some(tree));
        let setting = effective.find(path);
        let node = if setting.is_map() { setting.get("default").node() } else { setting.node() };
        node.and_then(|node| node.as_str().map(str::to_owned))
    };
    let name = name_in(old).filter(|name| is_model && !name.is_empty() && name_in(new).as_ref() != Some(name))?;
    let mentions = new.nodes().filter(|node| node.as_str() == Some(&name));
    let mut places =
        Vec::from_iter(mentions.take(MOST_PLACES).map(|node| format!("`{}`", secret::scrub_path(&node.path()))));
    let jobs = options.home.path_of(document::JOBS).and_then(|path| options.home.read_at(&path));
    places.extend(jobs.filter(|jobs| jobs.source.contains(&format!("\"{name}\""))).map(|_| document::JOBS.to_owned()));
    (!places.is_empty()).then(|| format!("the model that this replaced still stands in {}", enumerate(&places, "and")))
}

/// Switches and deny lists that allow more after the edit. Who sets an address or a command needs no telling.
fn lifted_restrictions(options: &Options, path: &[Step], trees: [&Tree; 2]) -> Vec<String> {
    let Some(section) = path.first().and_then(Step::name) else { return Vec::new() };
    let [before, after] = trees.map(|tree| options.effective(Some(tree)));
    let [old, new] = trees.map(|tree| Value::map(tree.root().get(section).map(|node| (section, node.value()))));
    let mut notes = Vec::new();
    for key in grants::between(&options.dialect, &after, &old, &new) {
        let (earlier, setting) = (before.find(&key), after.find(&key));
        let is_restriction =
            setting.spec.is_some_and(|spec| spec.strictest.is_some() || spec.traits.contains(Traits::DENIES));
        if is_restriction && !earlier.is_at_loosest() && earlier.value() != setting.value() {
            notes.push(format!("`{}` may now let the agent do or reach more than before", secret::scrub_path(&key)));
        }
    }
    notes
}

pub fn lost_web_search(options: &Options, old: &Tree, new: &Tree) -> Option<String> {
    let disables_browser =
        |tree| options.effective(Some(tree)).at(&DISABLED_KEY).items().any(|item| item.text() == "browser");
    let release = options.release(Some(new));
    let version = release.first_in(Quirk::BrowserHoldsWebSearch.range())?;
    if !options.dialect.is_hermes_config() || !disables_browser(new) || disables_browser(old) {
        return None;
    }
    Some(format!(
        "on Hermes {version}, disabling `browser` {}; to keep it in the CLI and the gateway, {}",
        browser::SIDE_EFFECT,
        browser::remedy(release)
    ))
}

/// The variable and the `.env` file that give this key another value. The value itself may be a secret.
pub fn overriding_variable(setting: &Setting) -> Option<String> {
    let (name, variable) = setting.overriding_variable()?;
    Some(format!("{name} in {}", setting.effective.home.path(variable.place?.file)?.display()))
}

/// Whether the overlay decides the key, or one of those that the profile writes below it.
fn is_pinned(setting: &Setting) -> bool {
    let is_from = |file| setting.sources().iter().any(|source| source.file == file);
    if setting.is_map() && is_from(File::Config) {
        return is_from(File::Overlay)
            && setting.entries().any(|entry| !entry.shadows().is_empty() || (entry.is_map() && is_pinned(&entry)));
    }
    let is_bare_in_overlay = |depth| {
        let above = setting.effective.find(&setting.path[..depth]);
        !above.is_map() && above.origin().is_some_and(|origin| origin.file == File::Overlay)
    };
    is_from(File::Overlay) || (1..setting.path.len()).any(is_bare_in_overlay)
}
