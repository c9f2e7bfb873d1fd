//! What is said of a written key, in whichever section it stands.

use super::RULE;
use crate::catalog::vendors::Vendor;
use crate::lint::context::Context;
use crate::lint::rules::bad_value;
use crate::lint::rules::ineffective::helpers::move_to_entry;
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{Entry, Provider, Resolver, Source, Variables};
use crate::model::{Setting, Written};

/// Whether the provider that `section` names does without this key, and does not come by it in another way.
pub fn is_lost<'t>(cx: &Context<'t>, section: &Setting<'_, 't>, provider: &Provider<'t>, key: &Source<'t>) -> bool {
    let Some(written) = key.written() else { return false };
    let is_harmless = match key.variable() {
        Some(name) => provider.route.key.reads_variable(name),
        None => is_filler(written.value().text()),
    };
    if is_harmless || !provider.route.key.is_shadowing(written) {
        return false;
    }
    let resolver = Resolver::new(cx.effective, Variables::Dotenv);
    let value = resolver.read(key);
    value.is_empty() || value != resolver.named_in(section).route.key.value
}

/// A word that stands in for the key of a server that wants none, and is often left when the provider changes.
fn is_filler(key: &str) -> bool {
    key.contains("no-key") || (key.len() < 16 && !key.starts_with("sk-"))
}

pub fn unread_by_vendor<'t>(cx: &Context<'t>, key: &Source<'t>, vendor: &Vendor) -> Option<Diagnostic> {
    let own = vendor.variables[0];
    let predicate = format!("is not read for `{}`, which takes its key from {own}", vendor.id);
    let finding = cx.field_at(key.written()?)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help(format!("set {own} in .env, and remove this key")))
}

pub fn outside_entry<'t>(cx: &Context<'t>, key: &Source<'t>, entry: Entry<'t>) -> Option<Diagnostic> {
    if !entry.written_keys().is_empty() {
        return None;
    }
    let field = cx.field_at(key.written()?)?;
    let finding = field.finding_at_key(&RULE, Severity::Warning, "is not read for a named provider, so it is not sent");
    let finding = cx.relate(finding, entry.address()?.value_place(), "this entry has no key");
    let name = if matches!(key, Source::NamedVariable(_)) { "key_env" } else { "api_key" };
    Some(move_to_entry(cx, finding, &field, entry, name))
}

pub fn with_scheme<'t>(cx: &Context<'t>, key: Option<Written<'t>>) -> Option<Diagnostic> {
    let bare = key?.value().text().strip_prefix("Bearer ")?;
    let field = cx.field_at(key?)?;
    let predicate = "starts with `Bearer`, which the client adds too, so the key is refused";
    let finding = field.finding(&bad_value::RULE, Severity::Warning, predicate).help("write the key alone");
    Some(finding.fix(field.rewrite("Remove `Bearer`", bare.trim().into())))
}
