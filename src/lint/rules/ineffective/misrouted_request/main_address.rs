//! The main model, where its provider and its address do not go together.

use super::RULE;
use crate::catalog::builtin::MODEL_MAKERS;
use crate::catalog::vendors::{self, BaseUrl, Vendor};
use crate::catalog::{Quirk, Range};
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{is_set_or_misnamed, note_if_any_has, raw_text, written};
use crate::lint::rules::{bad_value, unexpanded_variable};
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{ANTHROPIC_MESSAGES, Choice, Entry, Provider, Resolver, Source, Variables, address};
use crate::model::{Setting, variables};

pub fn check<'t>(cx: &mut Context<'t>, resolver: &Resolver<'_, 't>, provider: &Provider<'t>) {
    cx.report(missing_address(cx, resolver, provider));
    cx.report(on_candidates(cx, resolver, provider, ignored_address));
    cx.report(provider_as_prefix(cx, resolver, provider));
    cx.report(variable_as_name(cx, &resolver.model));
}

/// What a check of `model.base_url` finds on the newest or the oldest candidate. If they differ, it names the releases.
pub fn on_candidates<'t>(
    cx: &Context<'t>,
    resolver: &Resolver<'_, 't>,
    provider: &Provider<'t>,
    check: fn(&Context<'t>, &Resolver<'_, 't>, &Provider<'t>) -> Option<Diagnostic>,
) -> Option<Diagnostic> {
    let newest = check(cx, resolver, provider);
    if cx.release.candidates().len() == 1 || !resolver.model.get("base_url").is_set() {
        return newest;
    }
    let on = |release| {
        let resolver = resolver.on(release);
        check(cx, &resolver, &resolver.main())
    };
    let oldest = on(cx.release.each().next()?);
    if oldest.is_some() == newest.is_some() {
        return newest;
    }
    let change = cx.release.each().find(|&release| on(release).is_some() == newest.is_some()).map(|it| it.newest());
    let range =
        if newest.is_some() { Range { since: change, until: None } } else { Range { since: None, until: change } };
    let mut finding = newest.or(oldest)?;
    finding.message += &format!(" (on Hermes {range})");
    Some(finding)
}

/// The home may show that the setting works after all.
fn with_dotenv<'t>(resolver: &Resolver<'_, 't>) -> Provider<'t> {
    resolver.with(Variables::Dotenv).main()
}

fn missing_address<'t>(cx: &Context<'t>, resolver: &Resolver<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let lacks_one = |provider: &Provider| matches!(provider.route.address.origin, None | Some(Source::Default(_)));
    if !matches!(provider.choice, Choice::Custom) || !lacks_one(provider) {
        return None;
    }
    if is_set_or_misnamed(&resolver.model, "base_url") || !lacks_one(&with_dotenv(resolver)) {
        return None;
    }
    let name = written(cx, &resolver.model.get("provider"))?;
    let outcome =
        if provider.route.address.origin.is_some() { "requests go to OpenRouter" } else { "Hermes refuses it" };
    let predicate = format!("has no `base_url` beside it, so {outcome} unless .env sets CUSTOM_BASE_URL");
    let finding = name.finding(&RULE, Severity::Warning, predicate).help("add `base_url`, or write `custom:NAME`");
    let defined = cx.effective.provider_entries().names();
    if defined.len() != 1 || defined.contains("custom") {
        return Some(finding);
    }
    Some(bad_value::suggesting(&name, finding, Some(&format!("custom:{}", defined[0]))))
}

fn ignored_address<'t>(cx: &Context<'t>, resolver: &Resolver<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let model = &resolver.model;
    let setting = model.get("base_url");
    let text = raw_text(&setting);
    let is_unread =
        matches!(provider.choice, Choice::LocalRuntime) || provider.route.address.is_shadowing(setting.origin()?);
    if !is_unread || variables::has_reference(text) {
        return None;
    }
    let url = written(cx, &setting)?;
    let finding = match provider.choice {
        Choice::Entry(entry) => ignored_for_entry(cx, &url, entry)?,
        // The example config names OpenRouter's address, which nobody means to keep beside another provider.
        _ if address::is_openrouter(text) => return None,
        Choice::Vendor(vendor) if !vendor.is_at(text) => {
            ignored_for_vendor(cx, model, &url, &provider.name.value, vendor)?
        }
        Choice::Openai if !address::is_under(text, "openai.com") => {
            ignored_for_name(cx, model, &url, "requests go to OpenAI or to OPENAI_BASE_URL")?
        }
        Choice::LocalRuntime if !is_found_by_local_runtime(cx, text) => ignored_for_name(
            cx,
            model,
            &url,
            "only a llama.cpp server that Hermes runs or finds on this machine is used",
        )?,
        _ => return None,
    };
    if address::is_same(&with_dotenv(resolver).route.address.value, text) {
        return None;
    }
    Some(finding)
}

/// Whether `detect_server` looks at this address. The port of Hermes's own server may be any.
fn is_found_by_local_runtime(cx: &Context, url: &str) -> bool {
    let runtime = cx.effective.at(&["local_runtime"]);
    let has_port = |port: &str| url.split('/').nth(2).is_some_and(|it| it.rsplit(':').next() == Some(port));
    let is_listed = runtime.get("detect_ports").items().any(|port| has_port(raw_text(&port)));
    address::is_loopback(url) && (has_port("8080") || is_listed || runtime.get("enabled").flag() == Some(true))
}

fn ignored_for_name<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, url: &Field, outcome: &str) -> Option<Diagnostic> {
    let name = written(cx, &model.get("provider"))?;
    let predicate = format!("is {}, with which `base_url` is ignored, so {outcome}", cx.show(name.node));
    let finding = name.finding(&RULE, Severity::Warning, predicate).related(url.span(), "this is not used");
    Some(bad_value::suggesting(&name, finding, Some("custom")))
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
    if !vendor.is_fully_named_by(name) {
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

fn provider_as_prefix<'t>(
    cx: &Context<'t>,
    resolver: &Resolver<'_, 't>,
    provider: &Provider<'t>,
) -> Option<Diagnostic> {
    let model = &resolver.model;
    if !matches!(provider.choice, Choice::Auto) || model.get("base_url").is_set() {
        return None;
    }
    let name = model.get("default");
    let (prefix, _) = raw_text(&name).split_once('/')?;
    // Those are the names of OpenRouter's models.
    if vendors::find(prefix, cx.release).is_some() || MODEL_MAKERS.contains(&prefix) {
        return None;
    }
    let url = cx.effective.provider_entries().named(prefix)?.address()?;
    if matches!(with_dotenv(resolver).choice, Choice::Entry(_)) {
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
    let note = note_if_any_has(cx, Quirk::GatewayKeepsModelNameLiteral)?;
    let predicate = format!("is not expanded by the gateway, so chats ask for a model of that very name{note}");
    let finding = written(cx, &name)?.finding(&unexpanded_variable::RULE, Severity::Warning, predicate);
    Some(finding.help("write the model's name itself"))
}
