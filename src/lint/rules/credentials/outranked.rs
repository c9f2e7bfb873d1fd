//! A key or an address that loses to one in `auth.json`, or that wins over a login there.

use crate::catalog::vendors::{self, BaseUrl};
use crate::lint::Diagnostic;
use crate::lint::placed::Findings;
use crate::lint::rules::ineffective::overridden_setting::RULE;
use crate::model::provider::{Choice, Provider, Resolver, Variables, address, normalised, sections};
use crate::model::{Effective, Place};

pub fn check(findings: &mut Findings) {
    let effective = findings.effective;
    if effective.home.auth().is_none() && effective.home.root().is_none() {
        return;
    }
    let resolver = Resolver::new(effective, Variables::Dotenv);
    let main = resolver.main();
    findings.report(preempted_login(findings, &main));
    findings.report(behind_pooled_address(findings, &main));

    // A section with a key of its own does not ask the pool.
    let sections = sections::fallbacks(effective).into_iter().chain([effective.at(&["delegation"])]);
    let others = sections.filter(|it| it.get("provider").is_set() && sections::written_key(it).is_none());
    let mut seen = Vec::new();
    for provider in [main].into_iter().chain(others.map(|section| resolver.named_in(&section))) {
        if let Some(pool) = pool_of(&provider).filter(|pool| !seen.contains(pool)) {
            findings.report(behind_pooled_key(findings, &provider, &pool));
            seen.push(pool);
        }
    }
}

fn pool_of(provider: &Provider) -> Option<String> {
    match provider.choice {
        Choice::Entry(entry) => Some(format!("custom:{}", normalised(entry.name()?))),
        // These find their key without the pool, or order it by themselves.
        _ => provider.route.id.filter(|id| !matches!(*id, "custom" | "azure-foundry" | "copilot")).map(str::to_owned),
    }
}

/// The line with the key that the files give a provider.
fn place_of_key(effective: &Effective, provider: &Provider) -> Option<Place> {
    let origin = provider.route.key.origin.as_ref()?;
    match origin.variable() {
        Some(name) => effective.home.variable(name)?.place,
        None => Some(origin.written()?.place()),
    }
}

fn behind_pooled_key(findings: &Findings, provider: &Provider, pool: &str) -> Option<Diagnostic> {
    let (effective, key) = (findings.effective, &provider.route.key.value);
    let store = effective.home.store_with_pool(pool)?;
    let first = store.first_in_pool(pool).filter(|entry| entry.is_added_key())?;
    // Who has added this key too, or has chosen a strategy, means to use several.
    let is_meant = store.pool(pool).any(|entry| entry.is_added_key() && entry.key() == key)
        || !matches!(&*effective.at(&["credential_pool_strategies", pool]).text(), "" | "fill_first");
    if is_meant {
        return None;
    }
    let is_own = effective.home.auth().is_some_and(|own| std::ptr::eq(own, store));
    let owner = if is_own { "" } else { "the default profile's " };
    let message =
        format!("this key is not the one that is sent, because Hermes first tries another in {owner}auth.json");
    let finding = findings.warning(&RULE, place_of_key(effective, provider)?, message)?;
    let help = match is_own {
        true => "if that one is stale, find it with `hermes auth list`, and drop it with `hermes auth remove`",
        false => "give this profile a pool of its own, by adding the key with `hermes auth add`",
    };
    Some(finding.elsewhere(store.locate(first.0), "this key is sent").help(help))
}

/// `_resolve_runtime_from_pool_entry` lets `model.base_url` replace only the default address.
fn behind_pooled_address(findings: &Findings, main: &Provider) -> Option<Diagnostic> {
    let Choice::Vendor(vendor) = main.choice else { return None };
    let written = main.route.address.written().filter(|_| vendor.base_url == BaseUrl::AfterVariable)?;
    let store = findings.effective.home.store_with_pool(vendor.id)?;
    let first = store.first_in_pool(vendor.id).filter(|entry| entry.is_added_key())?;
    let pooled = first.address()?;
    if [vendor.address?, &main.route.address.value].iter().any(|url| address::is_same(url, pooled)) {
        return None;
    }
    let message = "`model.base_url` is not used, because the first key in auth.json has an address of its own";
    let finding = findings.warning(&RULE, written.place(), message.to_owned())?.key("model.base_url");
    let help = "correct the entry's `base_url`, or drop it with `hermes auth remove`";
    Some(finding.elsewhere(store.locate(first.0), "requests go here").help(help))
}

/// `resolve_provider` turns to `active_provider` only where no variable holds a key.
fn preempted_login(findings: &Findings, main: &Provider) -> Option<Diagnostic> {
    let (login, location) = findings.effective.home.auth()?.active_login()?;
    let login = vendors::named(login, findings.effective.release)?.id;
    let chosen = main.route.id.filter(|&id| matches!(main.choice, Choice::Auto) && id != login && id != "custom")?;
    let message = format!("this key makes Hermes choose `{chosen}`, and not `{login}`, to which you are logged in");
    let finding = findings.warning(&RULE, place_of_key(findings.effective, main)?, message)?;
    Some(finding.elsewhere(location, "this is passed over").help("name the one that you mean in `model.provider`"))
}
