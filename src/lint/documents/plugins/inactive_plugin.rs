use super::heading;
use crate::catalog::own_names::OwnName;
use crate::catalog::{Quirk, Release};
use crate::lint::documents::DocumentContext;
use crate::lint::rules::ineffective::helpers::assignment;
use crate::lint::rules::ineffective::plugin_lists::likeness;
use crate::lint::{Diagnostic, Fix, Rule, Severity, closest};
use crate::model::extensions::{self, Category, Kind, PLUGIN_CODE, PLUGINS, Plugin};
use crate::yaml::Node;

pub static RULE: Rule = Rule {
    name: "inactive-plugin",
    summary: "A plugin of this home is not loaded, or lacks what it needs.",
    explanation:
        "A plugin in `plugins` loads only if `plugins.enabled` has the `name` in its manifest, which need not \
be its folder's. It needs a `plugin.yaml`, and an `__init__.py` with a function `register`. If the manifest has no \
`kind`, Hermes guesses one from words in the code, and a plugin that merely mentions a memory provider is taken for one.

A plugin that is in neither list gets a warning; list it in `plugins.disabled` to say that this is meant. So does a \
variable of `requires_env` that is not set, which only the installer asks about, and a misspelt event in \
`register_hook`. Memory providers, context engines and model providers are chosen by other keys, and a name without a \
folder may be that of a plugin from pip. All this is looked at only in a home that Hermes runs in.",
    bad: "==> config.yaml <==\nplugins:\n  enabled: [tally_up]\n==> plugins/tally_up/plugin.yaml <==\nname: tally\n\
==> plugins/tally_up/__init__.py <==\ndef register(ctx): ...\n",
    good: "==> config.yaml <==\nplugins:\n  enabled: [tally]\n==> plugins/tally_up/plugin.yaml <==\nname: tally\n\
==> plugins/tally_up/__init__.py <==\ndef register(ctx): ...\n",
};

/// What a plugin calls to add what only the general loader keeps.
const REGISTRATIONS: [&str; 3] = ["register_hook", "register_tool", "register_command"];

struct Subject<'a> {
    plugin: Plugin,
    root: Node<'a>,
    code: String,
    is_listed: bool,
}

impl Subject<'_> {
    fn finding(&self, cx: &DocumentContext, severity: Severity, predicate: impl AsRef<str>) -> Diagnostic {
        let message = format!("the plugin `{}` {}", cx.show_name(&self.plugin.name), predicate.as_ref());
        Diagnostic::new(&RULE, severity, heading(self.root), message)
    }

    fn registers_more(&self) -> bool {
        REGISTRATIONS.iter().any(|call| self.code.contains(&format!(".{call}(")))
    }
}

pub fn check(cx: &mut DocumentContext, root: Node) {
    if !cx.home.is_live() || cx.home.config().is_some_and(|config| config.tree.is_err()) {
        return;
    }
    let Some(plugin) = Plugin::read(cx.home, cx.path, root).filter(|it| !it.is_in(cx.effective, "disabled")) else {
        return;
    };
    let subject =
        &Subject { root, code: plugin.code(cx.home), is_listed: plugin.is_in(cx.effective, "enabled"), plugin };
    match subject.plugin.kind(&subject.code, cx.release) {
        Kind::Exclusive(category) => cx.report(exclusive(cx, subject, category)),
        Kind::ModelProvider => cx.report(model_provider(cx, subject)),
        Kind::Listed if !subject.is_listed => cx.report(unlisted(cx, subject)),
        Kind::Listed => {
            cx.report(without_entry_point(cx, subject));
            cx.report(misspelt_event(cx, subject));
            for entry in root.get("requires_env").into_iter().flat_map(Node::items) {
                cx.report(unset_variable(cx, entry));
            }
        }
    }
}

fn coerced(cx: &DocumentContext, subject: &Subject, noun: &str) -> Option<Diagnostic> {
    let predicate =
        format!("has no `kind` and its code mentions {noun}, so Hermes takes it for one and drops its hooks and tools");
    let finding = subject
        .finding(cx, Severity::Error, predicate)
        .help("write `kind: standalone`")
        .fix(Fix::new("Write `kind: standalone`", vec![assignment(subject.root, "kind", "standalone".into())]));
    (subject.is_listed && !subject.plugin.declares_kind() && subject.registers_more()).then_some(finding)
}

fn exclusive(cx: &DocumentContext, subject: &Subject, category: &Category) -> Option<Diagnostic> {
    let (plugin, key) = (&subject.plugin, category.key.join("."));
    let (folder, chosen) = (cx.show_name(plugin.folder_name()), cx.effective.at(&category.key).text());
    let is_bundled = OwnName::BundledMemory.has(&chosen, cx.release);
    if plugin.is_chosen_by(cx.effective, &category.key) {
        if plugin.group.is_some() && !is_bundled {
            let finding =
                subject.finding(cx, Severity::Warning, format!("lies a folder too deep for `{key}` to find it"));
            return Some(finding.help(format!("move it to `plugins/{folder}`")));
        }
        return coerced(cx, subject, category.noun).filter(|_| cx.release.has(Quirk::MemoryPluginRegistersNothingElse));
    }
    let help = format!("set `{key}` to `{folder}`");
    if chosen == plugin.name && !is_bundled {
        let predicate = format!("is not found by `{key}`, which takes the name of its folder");
        return Some(subject.finding(cx, Severity::Warning, predicate).help(help));
    }
    let predicate = format!("is taken for {}, which `plugins.enabled` does not turn on", category.noun);
    let unchosen = subject.finding(cx, Severity::Warning, predicate).help(help);
    coerced(cx, subject, category.noun).or((subject.is_listed && chosen.is_empty()).then_some(unchosen))
}

fn model_provider(cx: &DocumentContext, subject: &Subject) -> Option<Diagnostic> {
    if subject.plugin.group.as_deref() == Some(extensions::MODEL_PROVIDERS) {
        return None;
    }
    let finding =
        subject.finding(cx, Severity::Warning, "is a model provider outside their folder, so it is not loaded");
    let misplaced = finding.help("move it into `plugins/model-providers`");
    let is_lost = cx.release.only_newest().has(Quirk::ModelProviderNeedsItsFolder);
    coerced(cx, subject, "a model provider").or(is_lost.then_some(misplaced))
}

fn unlisted(cx: &DocumentContext, subject: &Subject) -> Option<Diagnostic> {
    let (plugin, enabled) = (&subject.plugin, cx.effective.at(&[PLUGINS, "enabled"]));
    let engine = cx.effective.at(&["context", "engine"]).text();
    let is_wanted_engine = extensions::is_context_engine(&subject.code)
        && (engine == plugin.name || engine == plugin.folder_name())
        && cx.release.only_newest().has(Quirk::ContextEngineNeedsEnabling);
    // A wrong name, and a list that is none, are reported in the config.
    let is_reported = enabled.items().any(|item| likeness(plugin, &item.text()).is_some())
        || (enabled.is_set() && enabled.items().next().is_none());
    if is_reported || (extensions::is_chosen_by_a_key(&subject.code) && !is_wanted_engine) {
        return None;
    }
    let name = cx.show_name(&plugin.name);
    let finding = subject.finding(cx, Severity::Warning, "is not in `plugins.enabled`, so it is not loaded");
    Some(finding.help(format!("run `hermes plugins enable {name}`, or list it in `plugins.disabled`")))
}

fn without_entry_point(cx: &DocumentContext, subject: &Subject) -> Option<Diagnostic> {
    let has = |name| cx.home.entry(&subject.plugin.folder.join(name)).is_some();
    // Such parts work without Python.
    if has("dashboard") || has("desktop") || subject.root.get("provides_locales").is_some() {
        return None;
    }
    let what = match has(PLUGIN_CODE) {
        false => "has no `__init__.py`",
        true => {
            let code = cx.home.read_at(&subject.plugin.folder.join(PLUGIN_CODE))?.source;
            let is_async = code.lines().any(|line| line.starts_with("async def register("));
            match extensions::may_define(&code, "register") {
                true if is_async => "has an `async` function `register`, which Hermes does not await",
                true => return None,
                false => "has no function `register` in its `__init__.py`",
            }
        }
    };
    let finding = subject.finding(cx, Severity::Error, format!("{what}, so it adds nothing"));
    Some(finding.help("define or import a plain function `register(ctx)` in `__init__.py`"))
}

fn misspelt_event(cx: &DocumentContext, subject: &Subject) -> Option<Diagnostic> {
    // A plugin may serve several releases.
    let (any, hooks) = (Release::default(), cx.effective.at(&["hooks"]).spec?);
    let lines = subject.code.lines().filter(|line| !line.trim_start().starts_with('#'));
    let calls = lines.filter_map(|line| line.split_once(".register_hook(")?.1.strip_prefix(['"', '\'']));
    let (event, meant) = calls.filter_map(|rest| rest.split(['"', '\'']).next()).find_map(|event| {
        let by_habit = hooks.children.iter().find(|(_, key)| key.mistaken.contains(&event)).map(|(own, _)| *own);
        let meant = by_habit.or_else(|| closest(event, OwnName::HookEvent.all(any)));
        Some((event, meant.filter(|_| !OwnName::HookEvent.has(event, any))?))
    })?;
    let predicate =
        format!("registers a hook for `{}` in its `__init__.py`, which Hermes never sends", cx.show_name(event));
    Some(subject.finding(cx, Severity::Warning, predicate).suggest(meant))
}

fn unset_variable(cx: &DocumentContext, entry: Node) -> Option<Diagnostic> {
    let node = entry.get("name").unwrap_or(entry);
    let name = node.as_str().filter(|name| crate::catalog::names::is_variable(name))?;
    let is_set =
        cx.effective.variable(name).is_some_and(|value| !value.is_empty()) || cx.effective.at(&[name]).is_set();
    let is_optional = entry.get("optional").and_then(Node::as_bool) == Some(true)
        || entry.get("required").and_then(Node::as_bool) == Some(false);
    if is_set || is_optional || cx.effective.has_secret_manager() {
        return None;
    }
    let message = format!("the plugin requires {}, which is not set, so it is loaded without it", cx.show(node.span()));
    Some(Diagnostic::new(&RULE, Severity::Warning, node.span(), message).help("set it in this profile's `.env`"))
}
