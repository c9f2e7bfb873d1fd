//! The providers of models.

use super::{Wanted, at_choice, lacking};
use crate::catalog::Quirk;
use crate::catalog::vendors::{self, Vendor};
use crate::lint::Diagnostic;
use crate::lint::placed::Findings;
use crate::lint::rules::ineffective::helpers::{is_disabled, is_set_or_misnamed};
use crate::model::provider::{Choice, Provider, Source, address, sections};
use crate::model::{Effective, Setting};

/// These also take the login of Claude Code, of Azure's tools or of `gh`, which may be in a keychain.
const BORROW_LOGINS: [&str; 3] = ["anthropic", "azure-foundry", "copilot"];
/// These have their login nowhere but in `auth.json`.
const NEED_OWN_LOGIN: [&str; 2] = ["minimax-oauth", "xai-oauth"];
const MAIN_EFFECT: &str = "the main model cannot answer";

pub fn check(findings: &mut Findings) {
    let effective = findings.effective;
    let (model, main) = (effective.at(&["model"]), effective.provider());
    findings.report(main_model(findings, &model, &main));

    let fallbacks = sections::fallbacks(effective).into_iter().map(|it| (it, "this fallback is skipped"));
    let tasks = effective.at(&["auxiliary"]);
    let tasks = tasks.entries().filter(|task| task.spec.is_some_and(|spec| spec.on_newest().is_read()));
    let tasks = tasks.map(|task| (task, "the task fails or turns to another provider"));
    // One key mends all the sections that name a provider, so only the first is reported.
    let mut seen = Vec::from_iter(named_vendor(&model).map(|vendor| vendor.id));
    for (section, effect) in fallbacks.chain([(effective.at(&["delegation"]), "no subagent starts")]).chain(tasks) {
        let Some(vendor) = named_vendor(&section).filter(|vendor| !seen.contains(&vendor.id)) else { continue };
        if !has_own_key(&section) && !section.get("base_url").is_set() && !is_disabled(&section) {
            seen.push(vendor.id);
            findings.report(without_key(findings, &section, vendor, vendor.variables, effect));
        }
    }
}

fn named_vendor(section: &Setting) -> Option<&'static Vendor> {
    let (name, effective) = (section.get("provider").text().to_lowercase(), section.effective);
    match effective.provider_entries().choose(&name, effective.release) {
        Choice::Vendor(vendor) => Some(vendor),
        Choice::NotKnown => vendors::named(&name, effective.release),
        _ => None,
    }
}

/// Other rules report one that is not read, or whose variable is not set.
fn has_own_key(section: &Setting) -> bool {
    ["api_key", "key_env", "api_key_env"].iter().any(|name| is_set_or_misnamed(section, name))
}

fn main_model(findings: &Findings, model: &Setting, main: &Provider) -> Option<Diagnostic> {
    let (route, effective) = (&main.route, findings.effective);
    if has_own_key(model) {
        return None;
    }
    if route.key.is_placeholder() && route.id == Some("custom") {
        return endpoint_of_vendor(findings, model, main);
    }
    let vendor = named_vendor(model)?;
    if vendor.variables.is_empty() {
        return without_key(findings, model, vendor, &[], MAIN_EFFECT);
    }
    let has_entry = effective.provider_entries().with_id(vendor.id).is_some_and(|it| !it.written_keys().is_empty());
    // A proxy of the user's may add the key itself.
    let url = &route.address.value;
    let is_own_host = vendor.is_at(url) || address::owner(url, effective.release).is_some();
    let is_attempted = || {
        Wanted { name: vendor.variables[0], services: &[vendor.id], companions: vendor.variables }
            .is_attempted(effective)
    };
    if route.key.origin.is_some() || has_entry || !(is_own_host || is_attempted()) {
        return None;
    }
    // Those that are set hold nothing that Hermes takes.
    let unset = Vec::from_iter(
        vendor
            .variables
            .iter()
            .copied()
            .filter(|name| *name == vendor.variables[0] || effective.variable(name).is_none()),
    );
    without_key(findings, model, vendor, &unset, MAIN_EFFECT)
}

/// An endpoint of the user's may want no key, but a vendor's does.
fn endpoint_of_vendor(findings: &Findings, model: &Setting, main: &Provider) -> Option<Diagnostic> {
    let (effective, key) = (findings.effective, &main.route.key);
    let owner = address::owner(&main.route.address.value, effective.release).filter(|it| it.placeholder.is_none())?;
    let entries = effective.provider_entries();
    let may_be_in_entry = entries
        .keyed
        .iter()
        .chain(&entries.listed)
        .any(|it| !it.written_keys().is_empty() || it.get("extra_headers").is_some());
    let Some(Source::Variable(name)) = key.tried.last() else { return None };
    let is_stored = effective.home.stores_custom_key() || effective.home.stores_credential(&main.name.value);
    if may_be_in_entry || is_stored || effective.may_have_variable(name) || model.get("default_headers").is_set() {
        return None;
    }
    let predicate = format!("selects an endpoint of `{}` and gives it no key, so its requests are refused", owner.id);
    let finding = at_choice(findings, &model.get("provider"), &predicate)?;
    Some(finding.help(format!("set {name} in .env, or give the endpoint an `api_key`")))
}

fn without_key(
    findings: &Findings,
    section: &Setting,
    vendor: &'static Vendor,
    variables: &[&str],
    effect: &str,
) -> Option<Diagnostic> {
    let (effective, choice) = (findings.effective, section.get("provider"));
    let is_given = variables.iter().any(|name| effective.may_have_variable(name));
    if is_given || vendor.placeholder.is_some() || effective.home.stores_credential(vendor.id) {
        return None;
    }
    let Some(name) = variables.first() else {
        let predicate = format!("selects `{}`, but auth.json has no login for it, so {effect}", vendor.id);
        let finding = at_choice(findings, &choice, &predicate).filter(|_| needs_own_login(effective, vendor))?;
        return Some(finding.help(format!("log in with `hermes auth add {}`", vendor.id)));
    };
    let services = Vec::from_iter(vendor.names());
    let wanted = Wanted { name, services: &services, companions: vendor.variables };
    if BORROW_LOGINS.contains(&vendor.id) {
        let effect = format!("{effect} unless another program's login stands in");
        return lacking(findings, &choice, &wanted, &effect).filter(|_| wanted.is_attempted(effective));
    }
    lacking(findings, &choice, &wanted, effect)
}

fn needs_own_login(effective: &Effective, vendor: &Vendor) -> bool {
    let home = effective.home;
    let shared = home.root().unwrap_or(home).path_of("shared/nous_auth.json");
    let may_borrow = effective.release.has(Quirk::NousAdmitsGuests)
        || shared.is_some_and(|path| home.entry(&path).is_some())
        || ["HERMES_SHARED_AUTH_DIR", "HERMES_AUTH_JSON_BOOTSTRAP"].iter().any(|it| effective.may_have_variable(it));
    NEED_OWN_LOGIN.contains(&vendor.id) || (vendor.id == "nous" && !may_borrow)
}
