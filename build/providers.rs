//! `rules/providers.toml`, `rules/vendors.toml` and `rules/derived/providers.json`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::catalog::version::Dated;
use crate::{Result, read_derived, read_rules, variant_name};

pub fn providers(code: &mut String) -> Result<()> {
    let ProviderFile { special, resolved_first, unusable_keys, model_makers } = read_rules("providers")?;
    writeln!(code, "pub static SPECIAL_PROVIDER_NAMES: Words = &{special:?};")?;
    writeln!(code, "pub static PROVIDERS_RESOLVED_FIRST: Words = &{resolved_first:?};")?;
    writeln!(code, "pub static UNUSABLE_KEYS: Words = &{unusable_keys:?};")?;
    writeln!(code, "pub static MODEL_MAKERS: Words = &{model_makers:?};")?;
    code.push_str("pub static DETECTED_PROVIDERS: &[(Range, Words)] = &[");
    for (_, dated) in derived::<Vec<String>>("detected")? {
        writeln!(code, "({:?}, &{:?}),", dated.range(), dated.value)?;
    }
    code.push_str("]; pub static API_MODES_OF_HOSTS: &[(&str, Range, &str)] = &[");
    for (host, dated) in derived::<String>("api_mode_of_host.")? {
        writeln!(code, "({host:?}, {:?}, {:?}),", dated.range(), dated.value)?;
    }
    Ok(writeln!(code, "];")?)
}

pub fn vendors(code: &mut String) -> Result<()> {
    let notes = read_rules::<BTreeMap<String, Note>>("vendors")?;
    let spans = derived::<Facts>("provider.")?;
    if let Some(id) = notes.keys().find(|&id| spans.iter().all(|(known, _)| known != id)) {
        return Err(format!("rules/vendors.toml: no release has the provider `{id}`").into());
    }
    code.push_str("pub static VENDORS: &[Vendor] = &[");
    for (id, dated) in &spans {
        let note = notes.get(id).cloned().unwrap_or_default();
        let (range, api_mode) = (dated.range(), api_mode(&dated.value, &note));
        let Facts { aliases, full_aliases, main_only_aliases, variables, .. } = &dated.value;
        let Facts { address, address_variable, base_url, .. } = &dated.value;
        let Note { tried_first, placeholder, address_for_key, other_hosts, own_models, kept_by_delegation, .. } = &note;
        let Note { ignores_fallback_address, speaks_several_protocols, .. } = note;
        let base_url = variant_name(base_url.as_deref().unwrap_or("ignored"));
        writeln!(
            code,
            "Vendor {{ id: {id:?}, range: {range:?}, aliases: &{aliases:?}, full_aliases: &{full_aliases:?},
             main_only_aliases: &{main_only_aliases:?},
             variables: &{variables:?}, tried_first: &{tried_first:?}, placeholder: {placeholder:?},
             address: {address:?}, address_variable: {address_variable:?}, address_for_key: {address_for_key:?},
             other_hosts: &{other_hosts:?}, base_url: BaseUrl::{base_url}, api_mode: ApiMode::{api_mode},
             speaks_several_protocols: {speaks_several_protocols}, own_models: {own_models:?},
             ignores_fallback_address: {ignores_fallback_address}, kept_by_delegation: &{kept_by_delegation:?} }},"
        )?;
    }
    Ok(writeln!(code, "];")?)
}

fn api_mode(facts: &Facts, note: &Note) -> String {
    let (Some(elsewhere), false) = (&facts.api_mode_elsewhere, note.api_mode_by_model) else {
        return "ByModel".to_owned();
    };
    let at_home = facts.api_mode.as_ref().unwrap_or(elsewhere);
    if facts.ignores_api_mode {
        return format!("Fixed({at_home:?})");
    }
    format!("Guessed {{ at_home: {at_home:?}, elsewhere: {elsewhere:?} }}")
}

/// The facts whose names have this prefix, sorted by the rest of the name and then oldest first.
fn derived<T: for<'de> Deserialize<'de>>(prefix: &str) -> Result<Vec<(String, Dated<T>)>> {
    let mut spans = Vec::new();
    for (name, history) in read_derived::<serde_json::Value>("providers")? {
        let Some(name) = name.strip_prefix(prefix) else { continue };
        for Dated { since, until, value } in history {
            spans.push((name.to_owned(), Dated { since, until, value: serde_json::from_value(value)? }));
        }
    }
    Ok(spans)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProviderFile {
    special: Vec<String>,
    resolved_first: Vec<String>,
    unusable_keys: Vec<String>,
    model_makers: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Facts {
    aliases: Vec<String>,
    full_aliases: Vec<String>,
    main_only_aliases: Vec<String>,
    variables: Vec<String>,
    address: Option<String>,
    address_variable: Option<String>,
    base_url: Option<String>,
    api_mode: Option<String>,
    api_mode_elsewhere: Option<String>,
    ignores_api_mode: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Note {
    tried_first: Vec<String>,
    placeholder: Option<String>,
    address_for_key: Option<(String, String)>,
    other_hosts: Vec<String>,
    api_mode_by_model: bool,
    speaks_several_protocols: bool,
    own_models: Option<String>,
    ignores_fallback_address: bool,
    kept_by_delegation: Vec<String>,
}
