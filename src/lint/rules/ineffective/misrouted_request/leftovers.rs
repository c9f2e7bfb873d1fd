//! An address or protocol that is left from the last provider. Setting `provider` alone does not clear them.

use super::main_address::on_candidates;
use super::{RULE, protocol};
use crate::catalog::Quirk;
use crate::catalog::vendors::{self, ApiMode, Vendor};
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{has_task_key, raw_text, removal, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::provider::{
    ANTHROPIC_MESSAGES, CHAT_COMPLETIONS, CODEX_RESPONSES, Choice, Provider, Resolver, Variables, address, sections,
};

/// The ports on which servers for local models listen by default, and the providers that may well be there.
const LOCAL_SERVERS: [(&str, &str); 2] = [(":11434", "Ollama"), (":1234", "LM Studio")];
const LOCAL_VENDORS: [&str; 3] = ["actual", "lmstudio", "ollama-cloud"];

pub fn check_main<'t>(cx: &mut Context<'t>, resolver: &Resolver<'_, 't>, provider: &Provider<'t>) {
    cx.report(on_candidates(cx, resolver, provider, main_address).or_else(|| main_protocol(cx, resolver, provider)));
}

/// Subagents read `api_mode` only beside an address of their own.
pub fn check_delegation(cx: &mut Context) {
    let delegation = cx.effective.at(&["delegation"]);
    let Some(mode) = written(cx, &delegation.get("api_mode")) else { return };
    cx.report(foreign_protocol(cx, &mode, raw_text(&delegation.get("base_url"))));
}

fn main_address<'t>(cx: &Context<'t>, resolver: &Resolver<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let setting = resolver.model.get("base_url");
    let follows = |provider: &Provider| {
        provider.route.address.written().is_some_and(|it| setting.origin().is_some_and(|own| it.is(own)))
    };
    let (vendor, is_login) = match provider.choice {
        Choice::Vendor(vendor) if follows(provider) => (vendor, false),
        Choice::NotKnown
            if provider.name.value == "openai-codex" && resolver.release.has(Quirk::CodexFollowsBaseUrl) =>
        {
            (vendors::named(&provider.name.value, resolver.release)?, true)
        }
        _ => return None,
    };
    let finding = foreign_address(cx, &written(cx, &setting)?, vendor, raw_text(&resolver.model.get("default")))?;
    (is_login || follows(&resolver.with(Variables::Dotenv).main())).then_some(finding)
}

fn main_protocol<'t>(cx: &Context<'t>, resolver: &Resolver<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let mode = written(cx, &resolver.model.get("api_mode"))?;
    if !matches!(provider.choice, Choice::Vendor(_) | Choice::Custom) || provider.route.api_mode.written().is_none() {
        return None;
    }
    foreign_protocol(cx, &mode, &resolver.with(Variables::Dotenv).main().route.address.value)
}

/// For a fallback or an auxiliary task. A key of its own shows that the address is meant.
pub fn side_address<'t>(cx: &Context<'t>, section: &Setting<'_, 't>) -> Option<Diagnostic> {
    let url = written(cx, &section.get("base_url"))?;
    if has_task_key(section) || sections::vendor_ignoring_address(section).is_some() {
        return None;
    }
    foreign_address(cx, &url, sections::selected_vendor(section)?, raw_text(&section.get("model")))
}

/// Likewise. Their client finds the address for chat completions by itself.
pub fn side_protocol<'t>(cx: &Context<'t>, section: &Setting<'_, 't>) -> Option<Diagnostic> {
    let mode = written(cx, &section.get("api_mode")).filter(|it| protocol::asked_for(it) != Some(CHAT_COMPLETIONS))?;
    let vendor = sections::selected_vendor(section).filter(|it| matches!(it.api_mode, ApiMode::Guessed { .. }))?;
    let own = Some(raw_text(&section.get("base_url"))).filter(|url| !url.is_empty());
    foreign_protocol(cx, &mode, own.or(vendor.address)?)
}

fn foreign_address(cx: &Context, url: &Field, vendor: &Vendor, model: &str) -> Option<Diagnostic> {
    let text = url.node.text();
    // People name these vendors for any host that speaks their protocol, but not with the vendor's own models.
    let may_be_meant = vendor.own_models.is_some_and(|prefix| !model.starts_with(prefix) || model.contains("-oss"));
    if vendor.is_at(text) || (may_be_meant && !address::is_openrouter(text)) {
        return None;
    }
    let (whose, help) = match address::owner(text, cx.release).filter(|_| !address::is_loopback(text)) {
        Some(owner) if owner.is_akin_to(vendor) => return None,
        Some(owner) => (format!("the address of `{}`", owner.id), format!("write `provider: {}`", owner.id)),
        None if LOCAL_VENDORS.contains(&vendor.id) || vendor.own_models.is_some() => return None,
        None => (format!("the address of {}", local_server(text)?), "write `provider: custom`".to_owned()),
    };
    let credential = if vendor.variables.is_empty() { "login" } else { "key" };
    let predicate = format!("is {whose}, so requests go there with the {credential} of `{}`", vendor.id);
    let finding = url.finding(&RULE, Severity::Warning, predicate);
    Some(finding.help(format!("remove it if it is left from an earlier provider, or {help}")).fix(removal(url)))
}

fn local_server(url: &str) -> Option<&'static str> {
    let authority = url.split('/').nth(2)?;
    LOCAL_SERVERS.iter().find(|(port, _)| authority.ends_with(port)).map(|&(_, name)| name)
}

/// Only a vendor's own address is known well enough to say what it speaks.
fn foreign_protocol(cx: &Context, mode: &Field, url: &str) -> Option<Diagnostic> {
    let owner =
        address::owner(url, cx.release).filter(|it| !it.speaks_several_protocols && !it.variables.is_empty())?;
    let spoken = address::guessed_api_mode(url, cx.release);
    let is_foreign = match protocol::asked_for(mode)? {
        CHAT_COMPLETIONS => address::has_anthropic_path(url),
        // Vendors put that protocol at paths of many kinds, but not at a versioned one of OpenAI's style.
        ANTHROPIC_MESSAGES => spoken != ANTHROPIC_MESSAGES && is_versioned(url) && !url.contains("anthropic"),
        CODEX_RESPONSES => spoken != CODEX_RESPONSES,
        _ => false,
    };
    if !is_foreign {
        return None;
    }
    let predicate = format!(
        "is {}, but this address of `{}` speaks `{spoken}`, so requests probably fail with 404",
        cx.show(mode.node),
        owner.id
    );
    let finding = mode.finding(&RULE, Severity::Warning, predicate);
    Some(finding.help("remove it if it is left from an earlier provider").fix(removal(mode)))
}

fn is_versioned(url: &str) -> bool {
    let mut segments = url.split('/').skip(3);
    segments.any(|it| it.strip_prefix('v').is_some_and(|rest| rest.starts_with(|char: char| char.is_ascii_digit())))
}
