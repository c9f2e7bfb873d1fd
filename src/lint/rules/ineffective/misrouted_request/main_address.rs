//! The main model, where its provider and its address do not go together.

use super::RULE;
use crate::catalog::builtin::MODEL_MAKERS;
use crate::catalog::vendors::{self, BaseUrl, Vendor};
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{is_set_or_misnamed, raw_text, removal, written};
use crate::lint::rules::{bad_value, unexpanded_variable};
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{ANTHROPIC_MESSAGES, Choice, Entry, Provider, Resolver, Source, Variables, address};
use crate::model::{Setting, variables};

pub fn check<'t>(cx: &mut Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) {
    cx.report(missing_address(cx, model, provider));
    cx.report(ignored_address(cx, model, provider));
    cx.report(leftover_address(cx, model, provider));
    cx.report(provider_as_prefix(cx, model, provider));
    cx.report(variable_as_name(cx, model));
}

/// The home may show that the setting works after all.
fn with_dotenv<'t>(cx: &Context<'t>) -> Provider<'t> {
    Resolver::new(cx.effective, Variables::Dotenv).main()
}

fn missing_address<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let has_default = |provider: &Provider| matches!(provider.route.address.origin, Some(Source::Default(_)));
    if !matches!(provider.choice, Choice::Custom) || !has_default(provider) {
        return None;
    }
    if is_set_or_misnamed(model, "base_url") || !has_default(&with_dotenv(cx)) {
        return None;
    }
    let name = written(cx, &model.get("provider"))?;
    let predicate = "has no `base_url` beside it, so requests go to OpenRouter unless .env sets CUSTOM_BASE_URL";
    let finding = name.finding(&RULE, Severity::Warning, predicate).help("add `base_url`, or write `custom:NAME`");
    let defined = cx.effective.provider_entries().names();
    if defined.len() != 1 || defined.contains("custom") {
        return Some(finding);
    }
    Some(bad_value::suggesting(&name, finding, Some(&format!("custom:{}", defined[0]))))
}

fn ignored_address<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let setting = model.get("base_url");
    let text = raw_text(&setting);
    if !provider.route.address.is_shadowing(setting.origin()?) || variables::has_reference(text) {
        return None;
    }
    let url = written(cx, &setting)?;
    let finding = match provider.choice {
        Choice::Entry(entry) => ignored_for_entry(cx, &url, entry)?,
        // The example config names OpenRouter's address, which nobody means to keep beside another provider.
        Choice::Vendor(vendor) if !vendor.is_at(text) && !address::is_openrouter(text) => {
            ignored_for_vendor(cx, model, &url, &provider.name.value, vendor)?
        }
        _ => return None,
    };
    if address::is_same(&with_dotenv(cx).route.address.value, text) {
        return None;
    }
    Some(finding)
}

fn ignored_for_entry<'t>(cx: &Context<'t>, url: &Field, entry: Entry<'t>) -> Option<Diagnostic> {
    let used = entry.address()?;
    if variables::has_reference(used.value().text()) {
        return None;
    }
    let predicate = "is ignored, because the named provider has another address";
    let finding = url
        .finding_at_key(&RULE, Severity::Warning, predicate)
        .help("put the address that you mean there, and remove this one");
    Some(cx.relate(finding, used.value_place(), "this is what is read"))
}

fn ignored_for_vendor<'t>(
    cx: &Context<'t>,
    model: &Setting<'_, 't>,
    url: &Field,
    name: &str,
    vendor: &Vendor,
) -> Option<Diagnostic> {
    if vendor.base_url == BaseUrl::Ignored {
        let own = vendor.address?;
        let target = if address::is_openrouter(own) { "OpenRouter".to_owned() } else { address::host(own) };
        let predicate = format!("is ignored with `provider: {name}`, so requests go to {target}");
        let finding = url.finding_at_key(&RULE, Severity::Warning, predicate);
        return Some(finding.help("write `provider: custom` to use this address, or remove it"));
    }
    if name != vendor.id {
        let alias = written(cx, &model.get("provider"))?;
        let predicate = format!("is a second name of `{}`, with which `base_url` is ignored", vendor.id);
        let finding = alias.finding(&RULE, Severity::Warning, predicate).related(url.span(), "this is not used");
        return Some(bad_value::suggesting(&alias, finding, Some(vendor.id)));
    }
    // `/model` writes this pair itself, for the address in ANTHROPIC_BASE_URL.
    if vendor.base_url != BaseUrl::IfAnthropic || raw_text(&model.get("api_mode")) == ANTHROPIC_MESSAGES {
        return None;
    }
    let predicate = "is ignored with `provider: anthropic`, so requests go to Anthropic or to ANTHROPIC_BASE_URL";
    let finding = url.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("write `provider: custom` and `api_mode: anthropic_messages` to use this address, or remove it"))
}

/// The example config names OpenRouter's address, and `hermes config set model.provider` leaves it there.
fn leftover_address<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let Choice::Vendor(vendor) = provider.choice else { return None };
    let is_misrouted = |provider: &Provider| {
        provider.route.address.written().is_some_and(|url| address::is_openrouter(url.value().text()))
    };
    if !is_misrouted(provider) || !is_misrouted(&with_dotenv(cx)) {
        return None;
    }
    let url = written(cx, &model.get("base_url"))?;
    let predicate = format!("is OpenRouter's address, so requests go there with the key of `{}`", vendor.id);
    let finding = url.finding(&RULE, Severity::Warning, predicate).help("remove it, or write `provider: openrouter`");
    Some(finding.fix(removal(&url)))
}

fn provider_as_prefix<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    if !matches!(provider.choice, Choice::Auto) || model.get("base_url").is_set() {
        return None;
    }
    let name = model.get("default");
    let (prefix, _) = raw_text(&name).split_once('/')?;
    // Those are the names of OpenRouter's models.
    if vendors::find(prefix).is_some() || MODEL_MAKERS.contains(&prefix) {
        return None;
    }
    let url = cx.effective.provider_entries().named(prefix)?.address()?;
    if matches!(with_dotenv(cx).choice, Choice::Entry(_)) {
        return None;
    }
    let predicate = "starts with the name of a provider, which does not select it, so one is detected instead";
    let finding = written(cx, &name)?
        .finding(&RULE, Severity::Warning, predicate)
        .help("write that name in `model.provider`, and only the model's here");
    Some(cx.relate(finding, url.value_place(), "this address is not used"))
}

fn variable_as_name<'t>(cx: &Context<'t>, model: &Setting<'_, 't>) -> Option<Diagnostic> {
    let name = model.get("default");
    if !variables::has_reference(raw_text(&name)) || !cx.effective.at(&["platforms"]).is_set() {
        return None;
    }
    let predicate = "is not expanded by the gateway, so chats ask for a model of that very name";
    let finding = written(cx, &name)?.finding(&unexpanded_variable::RULE, Severity::Warning, predicate);
    Some(finding.help("write the model's name itself"))
}
