//! The rules, one a file.

pub mod bad_value;
pub mod dead_key;
pub mod duplicate_key;
pub mod folded_items;
mod hermes;
pub mod indexed_list;
pub mod ineffective;
pub mod ineffective_setting;
pub mod masked_value;
pub mod misplaced_key;
pub mod misread_scalar;
pub mod missing_key;
pub mod mistyped_line;
pub mod null_section;
pub mod path_debris;
pub mod plaintext_secret;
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

use super::context::Context;
use super::{Diagnostic, Group, Options, Rule, walk};
use crate::secret::Secrets;
use crate::yaml::Tree;

/// A group's name works wherever a rule's does.
pub static GROUPS: &[&Group] = &[&ineffective::GROUP];

/// Every rule for config files, in the order of the reference.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    UNGROUPED.iter().chain(GROUPS.iter().flat_map(|group| group.rules)).copied()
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
    &retired_key::RULE,
    &dead_key::RULE,
    &missing_key::RULE,
    &bad_value::RULE,
    &unknown_toolset::RULE,
    &unknown_provider::RULE,
    &shadowed_provider::RULE,
    &ineffective_setting::RULE,
    &unexpanded_variable::RULE,
    &plaintext_secret::RULE,
    &masked_value::RULE,
    &schema::RULE,
    &unused_ignore::RULE,
];

pub(super) fn run<'t>(secrets: &'t Secrets<'t>, tree: &'t Tree<'t>, options: &'t Options) -> Vec<Diagnostic> {
    let effective = options.effective(Some(tree));
    let mut cx = Context::new(secrets, tree, options, &effective);
    let mut findings = check_as_written(&mut cx);
    mistyped_line::explain(&cx, &mut findings, |repaired| {
        let Ok(tree) = &repaired.tree else { return Vec::new() };
        let (secrets, effective) = (options.secrets_of(repaired), options.effective(Some(tree)));
        check_as_written(&mut Context::new(&secrets, tree, options, &effective))
    });
    masked_value::check(&cx, &mut findings);
    findings
}

/// Every rule but the search for slips, which needs their findings.
fn check_as_written(cx: &mut Context) -> Vec<Diagnostic> {
    if let Some(root) = cx.root() {
        walk::value(cx, &root);
    }
    check_whole_file(cx);
    let mut findings = cx.take_findings();
    stray_character::check(cx, &mut findings);
    findings
}

fn check_whole_file(cx: &mut Context) {
    duplicate_key::check(cx);
    schema::check(cx);
    if cx.options.dialect.is_read_by_hermes() {
        syntax::check_hermes_parsers(cx);
    }
    if cx.catalog().is_some() {
        folded_items::check(cx);
        misread_scalar::check_backslashes(cx);
    }
    if let Some(root) = cx.root().filter(|_| cx.options.dialect.is_hermes_config()) {
        hermes::check(cx);
        ineffective::check(cx);
        ineffective_setting::check(cx, &root);
    }
}
