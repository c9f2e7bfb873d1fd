//! `rules/providers.toml` and `rules/vendors.toml`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::catalog::version::{Range, Version};
use crate::{Result, read_rules, variant_name};

pub fn providers(code: &mut String) -> Result<()> {
    let ProviderFile { builtin, shadowing, resolved_first, custom, detected, unusable_keys, model_makers, ranged } =
        read_rules("providers")?;
    writeln!(code, "pub static BUILTIN_PROVIDERS: Words = &{builtin:?};")?;
    writeln!(code, "pub static SHADOWING_PROVIDERS: Words = &{shadowing:?};")?;
    writeln!(code, "pub static PROVIDERS_RESOLVED_FIRST: Words = &{resolved_first:?};")?;
    writeln!(code, "pub static CUSTOM_PROVIDER_NAMES: Words = &{custom:?};")?;
    writeln!(code, "pub static DETECTED_PROVIDERS: Words = &{detected:?};")?;
    writeln!(code, "pub static UNUSABLE_KEYS: Words = &{unusable_keys:?};")?;
    writeln!(code, "pub static MODEL_MAKERS: Words = &{model_makers:?};")?;
    code.push_str("pub static RANGED_PROVIDERS: &[(Range, Words)] = &[");
    for RangedNames { since, until, names } in ranged {
        writeln!(code, "({:?}, &{names:?}),", Range { since, until })?;
    }
    Ok(writeln!(code, "];")?)
}

pub fn vendors(code: &mut String) -> Result<()> {
    code.push_str("pub static VENDORS: &[Vendor] = &[");
    for (id, vendor) in read_rules::<BTreeMap<String, VendorLine>>("vendors")? {
        let VendorLine { aliases, variables, tried_first, placeholder, address, address_variable, .. } = vendor;
        let VendorLine { address_for_key, other_hosts, ignores_fallback_address, kept_by_delegation, .. } = vendor;
        let base_url = variant_name(vendor.base_url.as_deref().unwrap_or("after-variable"));
        let api_mode = match vendor.api_mode.as_deref() {
            None => "Guessed".to_owned(),
            Some("by-model") => "ByModel".to_owned(),
            Some(mode) => format!("Fixed({mode:?})"),
        };
        writeln!(
            code,
            "Vendor {{ id: {id:?}, aliases: &{aliases:?}, variables: &{variables:?}, tried_first: &{tried_first:?},
             placeholder: {placeholder:?}, address: {address:?}, address_variable: {address_variable:?},
             address_for_key: {address_for_key:?}, other_hosts: &{other_hosts:?}, base_url: BaseUrl::{base_url},
             api_mode: ApiMode::{api_mode}, ignores_fallback_address: {ignores_fallback_address},
             kept_by_delegation: &{kept_by_delegation:?} }},"
        )?;
    }
    Ok(writeln!(code, "];")?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProviderFile {
    builtin: Vec<String>,
    shadowing: Vec<String>,
    resolved_first: Vec<String>,
    custom: Vec<String>,
    detected: Vec<String>,
    unusable_keys: Vec<String>,
    model_makers: Vec<String>,
    ranged: Vec<RangedNames>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RangedNames {
    since: Option<Version>,
    until: Option<Version>,
    names: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct VendorLine {
    aliases: Vec<String>,
    variables: Vec<String>,
    tried_first: Vec<String>,
    placeholder: Option<String>,
    address: Option<String>,
    address_variable: Option<String>,
    address_for_key: Option<(String, String)>,
    other_hosts: Vec<String>,
    base_url: Option<String>,
    api_mode: Option<String>,
    ignores_fallback_address: bool,
    kept_by_delegation: Vec<String>,
}
