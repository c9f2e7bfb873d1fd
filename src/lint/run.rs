//! The order in which the rules run on a file that parses.

use super::context::Context;
use super::rules::{
    duplicate_key, folded_items, hermes, ineffective, masked_value, misread_scalar, mistyped_line, policy, schema,
    stray_character, syntax,
};
use super::{Diagnostic, Dialect, Options, documents, placed, walk};
use crate::model::File;
use crate::secret::Secrets;
use crate::yaml::Tree;

pub fn all_rules<'t>(secrets: &'t Secrets<'t>, tree: &'t Tree<'t>, options: &'t Options) -> Vec<Diagnostic> {
    let effective = options.effective(Some(tree));
    let mut cx = Context::new(secrets, tree, options, &effective);
    let mut findings = check_as_written(&mut cx);
    mistyped_line::explain(&cx, &mut findings, |repaired| {
        let Ok(tree) = &repaired.tree else { return Vec::new() };
        let (secrets, effective) = (options.secrets_of(repaired), options.effective(Some(tree)));
        check_as_written(&mut Context::new(&secrets, tree, options, &effective))
    });
    masked_value::check(&cx, &mut findings);
    if matches!(options.dialect, Dialect::Manifest(_)) {
        findings.extend(documents::check_manifest(tree, secrets, options));
    }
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
        misread_scalar::check_spellings(cx);
    }
    if cx.root().is_some() && cx.options.dialect.is_hermes_config() {
        hermes::check(cx);
        ineffective::check(cx);
        placed::check(cx.effective, File::Config).into_iter().for_each(|finding| cx.report(finding));
    }
    if cx.options.dialect.is_hermes_config() {
        policy::check(cx);
    }
}
