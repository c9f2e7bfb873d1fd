//! The rules, one a file.

pub mod bad_value;
pub mod credentials;
pub mod dead_key;
pub mod dropped_setting;
pub mod duplicate_key;
pub mod folded_items;
pub(super) mod hermes;
pub mod indexed_list;
pub mod ineffective;
pub mod later_key;
pub mod masked_value;
pub mod misplaced_key;
pub mod misread_scalar;
pub mod missing_key;
pub mod mistyped_line;
pub mod null_section;
pub mod path_debris;
pub mod plaintext_secret;
pub mod policy;
pub mod profiles;
pub mod quoted_boolean;
mod reshape;
pub mod retired_key;
pub mod schema;
pub mod shadowed_provider;
pub mod shifted_key;
pub mod stray_character;
pub mod stringified_collection;
pub mod syntax;
pub mod unexpanded_variable;
pub mod unknown_key;
pub mod unknown_provider;
pub mod unknown_toolset;
pub mod unused_ignore;
pub mod wrong_type;

use super::{Group, Rule};

/// A group's name works wherever a rule's does.
pub static GROUPS: &[&Group] = &[&ineffective::GROUP];

/// Every rule for the files of a home, in the order of the reference.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    UNGROUPED.iter().chain(GROUPS.iter().flat_map(|group| group.rules)).chain(super::documents::RULES).copied()
}

pub fn group_of(rule: &Rule) -> Option<&'static Group> {
    GROUPS.iter().copied().find(|group| group.rules.iter().any(|member| member.name == rule.name))
}

static UNGROUPED: &[&Rule] = &[
    &syntax::RULE,
    &duplicate_key::RULE,
    &stringified_collection::RULE,
    &wrong_type::RULE,
    &indexed_list::RULE,
    &quoted_boolean::RULE,
    &misread_scalar::RULE,
    &folded_items::RULE,
    &mistyped_line::RULE,
    &stray_character::RULE,
    &null_section::RULE,
    &misplaced_key::RULE,
    &unknown_key::RULE,
    &path_debris::RULE,
    &later_key::RULE,
    &dropped_setting::RULE,
    &retired_key::RULE,
    &dead_key::RULE,
    &missing_key::RULE,
    &bad_value::RULE,
    &unknown_toolset::RULE,
    &unknown_provider::RULE,
    &shadowed_provider::RULE,
    &unexpanded_variable::RULE,
    &credentials::undefined_variable::RULE,
    &credentials::missing_credential::RULE,
    &profiles::profile_conflict::RULE,
    &profiles::not_inherited::RULE,
    &plaintext_secret::RULE,
    &masked_value::RULE,
    &policy::RULE,
    &schema::RULE,
    &unused_ignore::RULE,
];
