//! Why an edit that was made as asked may still not do what the user expects.

use super::files::Target;
use crate::budget::setup::DISABLED_KEY;
use crate::catalog::{Quirk, Release, Spec, Traits};
use crate::hermes::surroundings::{self, Overlay};
use crate::lint::{Dialect, grants};
use crate::project::Project;
use crate::secret;
use crate::yaml::{self, Node, Step, Tree, Value};

pub fn after_edit(
    target: &Target,
    project: &Project,
    dialect: &Dialect,
    path: &[Step],
    [old, new]: [&Tree; 2],
) -> Vec<String> {
    let Dialect::Hermes(catalog) = dialect else { return Vec::new() };
    let (key, spec) = (secret::scrub_path(path), catalog.nearest(path));
    let value = new.root().find(path).map(Node::value);
    let mut notes = Vec::new();
    if let Some(overlay) = Overlay::find().filter(|overlay| pins(overlay, path, value.as_ref())) {
        notes.push(format!("{} also sets `{key}`, and wins over every profile", overlay.path.display()));
    }
    notes.extend(
        overridden_by_env(target, project, spec, value.as_ref())
            .map(|variable| format!("{variable} overrides `{key}`; change or remove it there")),
    );
    if spec.traits.contains(Traits::RESTART) {
        notes.push(format!("a running gateway reads `{key}` only when it starts; run `hermes gateway restart`"));
    }
    notes.extend(lost_web_search(dialect, old, new));
    notes.extend(lifted_restrictions(dialect, path, [old, new]));
    notes
}

/// Switches and deny lists that allow more after the edit. Who sets an address or a command needs no telling.
fn lifted_restrictions(dialect: &Dialect, path: &[Step], trees: [&Tree; 2]) -> Vec<String> {
    let (Some(catalog), Some(section)) = (dialect.catalog(), path.first().and_then(Step::name)) else {
        return Vec::new();
    };
    let [old, new] = trees.map(|tree| Value::map(tree.root().get(section).map(|node| (section, node.value()))));
    let mut notes = Vec::new();
    for key in grants::between(dialect, &old, &new) {
        let Some(spec) = catalog.find(&key) else { continue };
        let [before, after] = [&old, &new].map(|data| data.get(&key).cloned().or_else(|| spec.default_value()));
        if before != after && (spec.strictest.is_some() || spec.traits.contains(Traits::DENIES)) {
            notes.push(format!("`{}` may now let the agent do or reach more than before", secret::scrub_path(&key)));
        }
    }
    notes
}

pub fn lost_web_search(dialect: &Dialect, old: &Tree, new: &Tree) -> Option<String> {
    let disables_browser = |tree: &Tree| {
        tree.root().at(&DISABLED_KEY).is_some_and(|list| list.items().any(|item| item.resolved().text() == "browser"))
    };
    let version = Release::of_config(None, new).first_in(Quirk::BrowserHoldsWebSearch.range())?;
    (dialect.is_hermes_config() && disables_browser(new) && !disables_browser(old)).then(|| {
        format!(
            "on Hermes {version}, disabling `browser` also removes `web_search`; \
             to keep it in the CLI and the gateway, disable `browser_tools` and `browser-cdp` instead"
        )
    })
}

/// The variable and the `.env` file that give this key another value. The value itself may be a secret.
pub fn overridden_by_env(target: &Target, project: &Project, spec: Spec, value: Option<&Value>) -> Option<String> {
    let name = spec.env?;
    let home = target
        .profile
        .as_ref()
        .or_else(|| project.recogniser.profile_of(&target.path))
        .map_or(target.path.parent()?, |profile| &profile.home);
    let other = surroundings::dotenv_value(home, name)?;
    let agrees = |value: &Value| {
        [other.clone(), format!("${{{name}}}")].iter().any(|text| text.eq_ignore_ascii_case(&value.to_python_text()))
    };
    (!value.is_some_and(agrees)).then(|| format!("{name} in {}", home.join(".env").display()))
}

/// Whether the overlay decides the key: by a value at it, above it, or at one of the keys that were written below it.
fn pins(overlay: &Overlay, path: &[Step], value: Option<&Value>) -> bool {
    let Ok(data) = yaml::parse(&overlay.text).map(|tree| tree.root().value()) else { return false };
    let is_leaf =
        |depth: usize| data.get(&path[..depth]).is_some_and(|value| !matches!(value, Value::Map(_) | Value::Null));
    (1..=path.len()).any(is_leaf)
        || matches!((data.get(path), value), (Some(Value::Map(pinned)), Some(Value::Map(written))) if written.keys().any(|key| pinned.contains_key(key)))
}
