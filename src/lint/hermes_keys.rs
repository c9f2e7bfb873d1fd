//! What the general rules need to know about particular keys of Hermes's, where no catalogue attribute can say it.

use super::Fix;
use super::context::{Context, Field};
use crate::catalog::{Quirk, Shapes};
use crate::edit::{Draft, Operation};
use crate::model::media::{MEDIA, means_none};
use crate::model::platform::access::EVERYONE;
use crate::model::plugins::slot_at;
use crate::yaml::{Entry, Kind, Node, Value};

/// Hermes has far fewer plugins, and looking through a longer list for each key would not be linear.
const MOST_PLUGINS: usize = 1000;

/// There is one only for a Hermes config, so no other program's keys are taken for these.
#[derive(Clone, Copy)]
pub struct HermesKeys<'t> {
    root: Node<'t>,
}

impl<'t> HermesKeys<'t> {
    pub fn of(cx: &Context<'t>) -> Option<Self> {
        cx.options.dialect.is_hermes_config().then_some(HermesKeys { root: cx.tree.root() })
    }

    fn enabled_plugins(self) -> impl Iterator<Item = Node<'t>> {
        self.root.at(&["plugins", "enabled"]).into_iter().flat_map(Node::items).take(MOST_PLUGINS)
    }

    /// Whether a value names a plugin, or an entry of the `providers` beside it.
    pub fn defines_value(self, field: &Field) -> bool {
        let name = field.node.text();
        field.parent.is_some_and(|parent| parent.node.at(&["providers", name]).is_some())
            || self.enabled_plugins().any(|plugin| plugin.text().ends_with(name))
    }

    /// Whether a tool that is in use fails on this name unless a plugin has it, and no enabled plugin is called so.
    pub fn lacks_plugin_for(self, field: &Field) -> bool {
        let path = field.path();
        let Some(slot) = slot_at(&path).filter(|slot| slot.needs_enabling) else { return false };
        let mut disabled = self.root.at(&["agent", "disabled_toolsets"]).into_iter().flat_map(Node::items);
        let is_set = |key| self.root.at(&["web", key]).is_some_and(|value| !value.is_empty());
        let is_replaced = slot.path == ["web", "backend"] && is_set("search_backend") && is_set("extract_backend");
        field.spec.release.has(Quirk::ServicesAreNotReplaced)
            && !is_replaced
            && !disabled.any(|toolset| toolset.text() == slot.path[0])
            && !self.enabled_plugins().any(|plugin| plugin.text().contains(field.node.text()))
    }

    /// Whether the name of a provider or backend is a word for "off". Quotes would not help, and `bad-value` says what
    /// does.
    pub fn is_no_provider(self, field: &Field) -> bool {
        let is_in_medium = || field.parent.is_some_and(|parent| MEDIA.iter().any(|it| it.section == parent.name()));
        let is_of_medium = || field.name() == "provider" && is_in_medium() && field.path().len() == 2;
        let is_slot = || field.spec.values.is_empty() && slot_at(&field.path()).is_some();
        field.spec.shapes.intersects(Shapes::TEXT | Shapes::ANY)
            && means_none(field.node.text())
            && (is_of_medium() || is_slot())
    }

    /// Whether a text stands in for a list and works: read by character, `*` is the list that admits everyone.
    pub fn is_list_of_everyone(self, field: &Field) -> bool {
        field.name() == "allow_from" && field.node.as_str() == Some(EVERYONE)
    }

    /// Whether a number of `session_reset` is one that its `mode` does not use.
    pub fn is_unused_by_mode(self, field: &Field) -> bool {
        let Some(section) = field.parent.filter(|section| section.name() == "session_reset") else { return false };
        let mode = section.node.get("mode").map_or("none", Node::text);
        let is_used = matches!((field.name(), mode), (_, "both") | ("idle_minutes", "idle") | ("at_hour", "daily"));
        !is_used && field.name() != "mode" && matches!(field.node.value(), Value::Int(_) | Value::Float(_))
    }

    /// Whether a key that Hermes dropped is read by an enabled plugin.
    pub fn is_read_by_plugin(self, field: &Field) -> bool {
        field.name() == "session_reset"
            && field.path().len() == 1
            && self.enabled_plugins().any(|plugin| plugin.text().ends_with("hermes-session-reset-policy"))
    }

    /// Whether a root key is there for something other than Hermes's own settings.
    pub fn is_foreign_root_key(self, field: &Field) -> bool {
        let name = field.name();
        let is_upper_case = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        let is_variable = field.node.is_scalar() && (is_upper_case || name.ends_with("_proxy"));
        is_variable
            || name.starts_with("x-")
            || field.written.subtree().any(|node| node.anchor().is_some())
            || (field.node.kind() == Kind::Map && self.uses_plugin(name))
    }

    fn uses_plugin(self, name: &str) -> bool {
        let chosen = [["memory", "provider"], ["context", "engine"]].into_iter().filter_map(|path| self.root.at(&path));
        let mut plugins = self.enabled_plugins().chain(chosen);
        plugins.any(|plugin| plugin.resolved().text().rsplit('/').next() == Some(name))
            || self.root.at(&["platforms", name]).is_some()
    }

    /// Whether `hermes config set` would put a root key of this name in `.env` (`set_config_value`).
    pub fn belongs_in_dotenv(self, field: &Field) -> bool {
        field.name().ends_with("_API_KEY") || field.name().ends_with("_TOKEN")
    }

    /// Other MCP clients write `type: stdio` or `type: http`, which is what Hermes does anyway.
    pub fn is_harmless_mistake(self, field: &Field, meant: &str) -> bool {
        meant == "transport" && field.section() == "mcp_servers" && field.node.text() != "sse"
    }

    /// `migrate_config` drops a limit on background subagents unless it is above the default of its successor.
    pub fn migration_drops(self, field: &Field) -> bool {
        field.name() == "max_async_children" && matches!(field.node.value(), Value::Int(..=3))
    }

    /// Whether a text of this list has no space after its colon, as a volume's `host:container` has none.
    pub fn joins_without_space(self, list: &Field) -> bool {
        list.name() == "docker_volumes"
    }

    /// The mapping that a scalar is short for, where its `shorthand` key needs another beside it.
    pub fn long_form(self, field: &Field) -> Option<Value> {
        let text = field.node.text();
        let parent = field.parent?;
        if field.name() == "home_channel" && field.spec.shorthand == Some("chat_id") {
            return Some(Value::map([("platform", parent.name().into()), ("chat_id", text.into())]));
        }
        if parent.name() != "quick_commands" {
            return None;
        }
        let is_slash_command = text.strip_prefix('/').is_some_and(|name| !name.contains('/'));
        let (kind, name) = if is_slash_command { ("alias", "target") } else { ("exec", "command") };
        Some(Value::map([("type", kind.into()), (name, field.node.value())]))
    }

    /// `model: {provider: a, model: b}` in a section whose `model` is the name alone, with `provider` beside it.
    pub fn unnest_model(self, field: &Field) -> Option<Fix> {
        if !matches!(field.name(), "model" | "default") {
            return None;
        }
        let section = field.parent?;
        let is_name = |entry: &Entry| matches!(entry.name(), "model" | "default" | "name");
        let (names, others): (Vec<_>, Vec<_>) = field.node.entries().partition(is_name);
        let [name] = names.as_slice() else { return None };
        let mut operations = Vec::new();
        for entry in others {
            operations.push(section.insertion(entry.name(), Draft::Existing(entry.value.id()))?);
        }
        operations.push(Operation::Replace { node: field.written.id(), with: name.value.value().into() });
        Some(Fix::new("Move its keys up one level", operations))
    }
}
