//! What is known of a variable, in words.

use crate::catalog::variables::{self, Form, Signs};
use crate::catalog::{Release, names};
use crate::model::platform::adapters::switch_for;
use crate::text;

/// Empty for one of which only the name is known.
pub fn doc(name: &str, release: Release) -> String {
    if let Some(doc) = variables::note(name).and_then(|note| note.doc) {
        return doc.to_owned();
    }
    match variables::vendor_of(name, release) {
        Some(vendor) if vendor.address_variable == Some(name) => format!("The address of the provider {}.", vendor.id),
        Some(vendor) => format!("A key of the provider {}.", vendor.id),
        None => variables::overridden_key(name, release).map_or("", |(_, key)| key.doc).to_owned(),
    }
}

pub fn facts(name: &str, release: Release) -> Vec<(&'static str, String)> {
    let (note, key) = (variables::note(name), variables::overridden_key(name, release));
    let takes = match (variables::form(name, release), key) {
        (Form::Text, _) => None,
        (Form::Choice, Some((_, key))) => Some(text::enumerate(key.values, "or")).filter(|words| !words.is_empty()),
        (form, _) => Some(form.describe().to_owned()),
    };
    let is_secret = variables::has_sign(name, Signs::SECRET, release) || names::is_secret(name);
    let instead = note.and_then(|note| note.instead).filter(|_| !variables::is_read(name, release));
    let facts = [
        ("Set in", Some(if is_secret { ".env, as a secret" } else { ".env" }.to_owned())),
        ("Takes", takes),
        ("Known values", key.map(|(_, key)| key.examples.join(", ")).filter(|words| !words.is_empty())),
        ("Setting", note.and_then(|note| note.key).or(key.map(|(path, _)| path)).map(str::to_owned)),
        ("Needs", switch_for(name, release).map(|switch| format!("{switch}=true"))),
        ("Releases", releases(name)),
        ("Not read", instead.map(str::to_owned)),
    ];
    facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
}

/// `None` if every release has it. The code of a later one may have left it to a plugin.
fn releases(name: &str) -> Option<String> {
    let since = variables::history(name).next()?.0.since.map(|since| format!("from {since} on"));
    let until = variables::history(name).last()?.0.until.map(|until| format!("in Hermes's own code before {until}"));
    Some(Vec::from_iter(since.into_iter().chain(until)).join(", ")).filter(|text| !text.is_empty())
}
