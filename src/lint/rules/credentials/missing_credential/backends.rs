//! The services behind tools.

use super::{Wanted, at_choice, lacking};
use crate::catalog::own_names::OwnName;
use crate::lint::Diagnostic;
use crate::lint::placed::Findings;
use crate::model::backends::{Backend, CHOOSERS, Chooser, EXTRACTION, SEARCH, SHARED_WEB};

pub fn check(findings: &mut Findings) {
    let effective = findings.effective;
    let is_set = |chooser: &Chooser| effective.at(&chooser.path).is_set();
    let mut seen = Vec::new();
    for chooser in CHOOSERS.into_iter().filter(|chooser| is_set(chooser) && !chooser.is_turned_off(effective)) {
        if chooser.path == SHARED_WEB.path && is_set(&SEARCH) && is_set(&EXTRACTION) {
            continue;
        }
        let choice = effective.at(&chooser.path);
        let Some(backend) = chooser.lacking(effective, &choice.text().to_lowercase()) else { continue };
        let wanted = Wanted { name: backend.variables[0], services: &[backend.name], companions: backend.variables };
        if !seen.contains(&wanted.name) {
            seen.push(backend.variables[0]);
            findings.report(lacking(findings, &choice, &wanted, chooser.effect));
        }
    }
    if !is_set(&EXTRACTION) && (is_set(&SHARED_WEB) || is_set(&SEARCH)) && !SEARCH.is_turned_off(effective) {
        findings.report(no_extractor(findings));
    }
}

/// `_get_extract_backend` takes the shared backend, or else the first one that has its variable.
fn no_extractor(findings: &Findings) -> Option<Diagnostic> {
    let effective = findings.effective;
    let only_searches = |name: &str| OwnName::SearchOnlyBackend.has(name, effective.release);
    let shared = effective.at(&SHARED_WEB.path);
    let (choice, reason) = match shared.is_set() {
        true => (shared, "`web.extract_backend` names no other"),
        false => {
            let is_ready = |backend: &&Backend| backend.may_have_key(effective);
            SEARCH.backends.iter().find(is_ready).filter(|first| only_searches(first.name))?;
            (effective.at(&SEARCH.path), "no backend that extracts has a key")
        }
    };
    let name = choice.text().to_lowercase();
    // A plugin may bring a tool for extraction of its own.
    if !only_searches(&name) || effective.at(&["plugins", "enabled"]).items().any(|it| it.text().contains("extract")) {
        return None;
    }
    let predicate =
        format!("selects `{name}`, which can only search, and {reason}, so `web_extract` fails on every page");
    let help = "set `web.extract_backend` to firecrawl, tavily, exa or parallel, with its key in .env";
    Some(at_choice(findings, &choice, &predicate)?.help(help))
}
