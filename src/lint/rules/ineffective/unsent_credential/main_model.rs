//! Keys that are meant for the main model, and do not reach its provider.

use super::{RULE, keys};
use crate::catalog::vendors::{self, BaseUrl};
use crate::edit::Operation;
use crate::lint::context::Context;
use crate::lint::rules::bad_value;
use crate::lint::rules::ineffective::helpers::{raw_text, written};
use crate::lint::{Diagnostic, Fix, Severity};
use crate::model::provider::{Choice, Provider, Resolver, Source, Variables, address, normalised, sections};
use crate::model::{Setting, variables};
use crate::yaml::{MapKey, Value};

pub fn check(cx: &mut Context) {
    let resolver = Resolver::new(cx.effective, Variables::None);
    let provider = resolver.main();
    let model = &resolver.model;
    let finding = key_in_model(cx, model, &provider)
        .or_else(|| outranked_key_env(cx, &resolver, &provider))
        .or_else(|| key_in_vendors_entry(cx, model, &provider))
        .or_else(|| keys::with_scheme(cx, model.get("api_key").origin()));
    cx.report(finding);
    cx.report(key_in_unselected_entry(cx, model, &provider));
}

fn key_in_model<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let key = sections::written_key(model)?;
    if !keys::is_lost(cx, model, provider, &key) {
        return None;
    }
    let url = raw_text(&model.get("base_url"));
    match provider.choice {
        Choice::Entry(entry) => keys::outside_entry(cx, &key, entry),
        // The address may be Azure's, for which the key is read.
        Choice::Vendor(vendor) if vendor.base_url == BaseUrl::IfAnthropic && variables::has_reference(url) => None,
        Choice::Vendor(vendor) => keys::unread_by_vendor(cx, &key, vendor),
        Choice::Custom if provider.route.key.origin.is_none() && address::is_openrouter(url) => {
            keys::unread_by_vendor(cx, &key, vendors::openrouter(cx.release))
        }
        Choice::Custom if provider.route.key.is_placeholder() => ignored_key_env(cx, &key),
        Choice::Custom => outranked_by_entry(cx, &key, provider),
        Choice::Openai => keys::unread_by_vendor(cx, &key, vendors::find("openai-api", cx.release)?),
        _ => None,
    }
}

/// The credential pool finds an entry by its address, and puts that entry's key first.
fn outranked_by_entry<'t>(cx: &Context<'t>, key: &Source<'t>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let (own, used) = (key.written()?, provider.route.key.written()?);
    if used.value().text() == own.value().text() {
        return None;
    }
    let predicate = "is not sent, because the first entry with this address has another key";
    let finding = cx.field_at(own)?.finding_at_key(&RULE, Severity::Warning, predicate);
    let finding = finding.help("select the entry that has this key with `provider: custom:NAME`");
    Some(cx.relate(finding, used.place(), "this key is sent"))
}

/// A vendor turns to `key_env` only where its own variables are empty, which only the home shows.
fn outranked_key_env<'t>(cx: &Context<'t>, resolver: &Resolver<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let key = Source::NamedVariable(resolver.model.get("key_env").origin()?);
    if !matches!(provider.choice, Choice::Vendor(_)) || !provider.route.key.reads_variable(key.variable()?) {
        return None;
    }
    let in_home = resolver.with(Variables::Dotenv);
    let used = in_home.main().route.key;
    let Some(Source::PooledVariable(winner)) = used.origin else { return None };
    if used.value == in_home.read(&key) || used.reads_variable(key.variable()?) {
        return None;
    }
    let predicate = format!("is read only where {winner} is empty, so the key that .env has there is sent");
    let finding = cx.field_at(key.written()?)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help(format!("remove {winner} from .env, or put the key that you mean there")))
}

fn ignored_key_env<'t>(cx: &Context<'t>, key: &Source<'t>) -> Option<Diagnostic> {
    let Source::NamedVariable(key_env) = key else { return None };
    let field = cx.field_at(*key_env)?;
    let name = field.node.as_str()?;
    let predicate = "is not read for a custom endpoint, so a placeholder is sent as the key";
    let finding =
        field.finding_at_key(&RULE, Severity::Warning, predicate).help("write `api_key: ${NAME}` in its place");
    let section = field.written.parent()?;
    if section.entry("api_key").is_some() || !bad_value::is_variable_name(name) {
        return Some(finding);
    }
    let reference = Value::String(variables::reference_to(name));
    let insert = Operation::Insert { map: section.id(), path: vec![MapKey::from("api_key")], value: reference.into() };
    Some(finding.fix(Fix::new("Write `api_key`", vec![insert, Operation::Retract(field.written.id())])))
}

fn key_in_vendors_entry<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let Choice::Vendor(vendor) = provider.choice else { return None };
    let entry = cx.effective.provider_entries().with_id(vendor.id)?;
    // An entry with another address is a `shadowed-provider`.
    if let Some(url) = entry.address().map(|url| url.value().text())
        && !vendor.is_at(url)
        && !address::is_same(url, raw_text(&model.get("base_url")))
    {
        return None;
    }
    let key = entry.written_keys().into_iter().next()?;
    if !keys::is_lost(cx, model, provider, &key) {
        return None;
    }
    keys::unread_by_vendor(cx, &key, vendor)
}

/// Bare `custom` takes the `api_key` of an entry with its address, but not the `key_env`.
fn key_in_unselected_entry<'t>(
    cx: &Context<'t>,
    model: &Setting<'_, 't>,
    provider: &Provider<'t>,
) -> Option<Diagnostic> {
    let route = &provider.route;
    if !matches!(provider.choice, Choice::Custom) || !route.key.is_placeholder() || model.get("api_key").is_set() {
        return None;
    }
    let mut entries = cx.effective.provider_entries().listed.iter();
    let entry = entries
        .find(|it| it.address().is_some_and(|own| address::is_same(own.value().text(), &route.address.value)))?;
    let key_env = entry.get("key_env")?;
    if route.key.reads_variable(key_env.value().text())
        || !Resolver::new(cx.effective, Variables::Dotenv).main().route.key.is_placeholder()
    {
        return None;
    }
    let name = written(cx, &model.get("provider"))?;
    let predicate = "does not select the entry with this address, so a placeholder is sent as the key";
    let finding =
        cx.relate(name.finding(&RULE, Severity::Warning, predicate), key_env.value_place(), "this is not read");
    Some(bad_value::suggesting(&name, finding, Some(&format!("custom:{}", normalised(entry.name()?)))))
}
