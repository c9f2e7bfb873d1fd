//! When a key's second name counts. The catalogue says which names there are, and this says which of them wins.

use crate::catalog::{Quirk, Release};
use crate::yaml::{Kind, Node, Type, Value};

/// What the main key must be for its alias to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UsedIf {
    Absent,
    Null,
    /// Anything that is false to Python.
    Empty,
    NoMapping,
    /// The alias wins.
    Always,
    /// Both are read, and the main key wins leaf by leaf.
    Merged,
}

#[derive(Clone, Copy, Debug)]
pub struct Precedence {
    pub used_if: UsedIf,
    /// Of two aliases of one key, the lower wins.
    pub rank: usize,
    /// `load_config` renames it in the profile's own file, before it applies the overlay.
    pub is_renamed_on_load: bool,
}

/// `_normalize_root_model_keys`, the strongest first.
const MODEL_ALIASES: [&str; 7] =
    ["provider", "context_length", "base_url", "api_base", "model.api_base", "model.model", "model.name"];

/// For the alias at one dotted path of the key at another.
pub fn precedence(alias: &str, main: &str) -> Precedence {
    if let Some(rank) = MODEL_ALIASES.iter().position(|&other| other == alias) {
        return Precedence { used_if: UsedIf::Empty, rank, is_renamed_on_load: true };
    }
    let used_if = match alias {
        // `_load_config_impl`
        "max_turns" => UsedIf::Null,
        // `load_gateway_config`
        _ if alias.starts_with("gateway.") && main.starts_with("platforms") => UsedIf::Merged,
        "gateway.streaming" => UsedIf::NoMapping,
        "gateway.quick_commands" | "gateway.profile_routes" => UsedIf::Null,
        _ if alias.starts_with("gateway.") => UsedIf::Absent,
        _ if main.starts_with("gateway.") => UsedIf::Always,
        _ => UsedIf::Empty,
    };
    Precedence { used_if, rank: 0, is_renamed_on_load: alias == "max_turns" }
}

/// Whether an alias means something in the overlay.
pub fn is_read_in_overlay(alias: &str, precedence: Precedence, release: Release) -> bool {
    !precedence.is_renamed_on_load || (MODEL_ALIASES.contains(&alias) && release.has(Quirk::OverlayModelIsNormalised))
}

impl UsedIf {
    /// Whether the alias is read in place of `main`.
    pub fn replaces(self, main: Option<Node>, alias: Node) -> bool {
        match self {
            UsedIf::Absent => main.is_none(),
            UsedIf::Null => main.is_none_or(Node::is_null),
            UsedIf::Empty => main.is_none_or(is_falsy) && !is_falsy(alias),
            UsedIf::NoMapping | UsedIf::Merged => {
                main.is_none_or(|main| main.kind() != Kind::Map) && alias.kind() == Kind::Map
            }
            UsedIf::Always => true,
        }
    }
}

/// Whether Python takes the value as false.
pub fn is_falsy(node: Node) -> bool {
    match node.kind() {
        Kind::Scalar(Type::Bool | Type::Int | Type::Float) => {
            matches!(node.value(), Value::Bool(false) | Value::Int(0) | Value::Float(0.0))
        }
        _ => node.is_empty(),
    }
}
