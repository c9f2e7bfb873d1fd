//! A `[[require]]` of the settings, as it is written.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use crate::catalog::{Catalog, Format, Release, Shapes, Spec, toolsets};
use crate::key::{resolve, suggest};
use crate::lint::closest;
use crate::lint::rules::policy::{Requirement, Test};
use crate::model::platform::adapters::{ENTRY_POINTS, SECTIONS_BY_PLATFORM};
use crate::yaml::{KeyPath, Step, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Require {
    key: Spanned<String>,
    one_of: Option<Values>,
    none_of: Option<Values>,
    contains: Option<Values>,
    reason: Option<String>,
    pub files: Option<Vec<Spanned<String>>>,
}

/// A list, or its one item.
type Values = Spanned<serde_json::Value>;

/// Where the mistake is, and what.
type Mistake = (Range<usize>, String);

impl Require {
    /// A misspelt key or word would make a policy that never fails, so each must be known.
    pub fn compile(&self, catalog: &Catalog) -> Result<Requirement, Mistake> {
        let (text, at_key) = (self.key.get_ref(), |message: String| (self.key.span(), message));
        let written = KeyPath::parse(&text.replace("[]", ".*").replace("[*]", ".*"))
            .map_err(|error| at_key(error.to_string()))?;
        let key = resolve(&written, None, Some(catalog));
        let below = |spec: Spec, step: &Step| match step.name() {
            Some("*") => spec.step(step).or(spec.item()).or_else(|| Some(spec.current_children().next()?.1)),
            _ => spec.step(step),
        };
        let Some(spec) = key.iter().try_fold(catalog.root(), below) else {
            let meant = suggest(catalog, Release::default(), &key);
            let advice = meant.map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
            return Err(at_key(format!("`{text}` is no key that Hermes reads{advice}")));
        };
        if let Some((name, meant)) = misspelt_platform(catalog, &key) {
            return Err(at_key(format!("`{name}` is no platform; did you mean `{meant}`?")));
        }
        let mut tests = Vec::new();
        for (test, values) in
            [(Test::OneOf, &self.one_of), (Test::NoneOf, &self.none_of), (Test::Contains, &self.contains)]
        {
            let Some(written) = values else { continue };
            let values = match Value::from(written.get_ref().clone()) {
                Value::List(items) => items,
                single => vec![single],
            };
            if values.is_empty() {
                return Err((written.span(), "this list needs a value".to_owned()));
            }
            if let Some((word, meant)) =
                values.iter().filter_map(Value::as_str).find_map(|word| Some((word, misspelt(spec, word)?)))
            {
                return Err((written.span(), format!("`{text}` knows no `{word}`; did you mean `{meant}`?")));
            }
            if let Some(word) = values.iter().filter_map(Value::as_str).find(|word| !may_be(spec, word)) {
                return Err((written.span(), format!("`{text}` takes {}, and never `{word}`", spec.expectation())));
            }
            tests.push((test, values));
        }
        if tests.is_empty() {
            return Err(at_key("a requirement needs `one-of`, `none-of` or `contains`".to_owned()));
        }
        Ok(Requirement { key, tests, reason: self.reason.clone() })
    }
}

/// The name in a key that is close to that of a platform, and that platform.
fn misspelt_platform<'k>(catalog: &Catalog, key: &'k [Step]) -> Option<(&'k str, &'static str)> {
    let names = Vec::from_iter(key.iter().map_while(Step::name));
    let mut sections = SECTIONS_BY_PLATFORM.into_iter().chain([&["platforms"][..]]);
    let name = *sections.find_map(|section| names.strip_prefix(section)?.first())?;
    let platforms = catalog.root().child("platforms")?.children.iter().map(|&(platform, _)| platform);
    let known = Vec::from_iter(platforms.chain(ENTRY_POINTS));
    if known.contains(&name) { None } else { Some((name, closest(name, known)?)) }
}

/// What a word is a typo for, among those of a key that takes others too.
fn misspelt(spec: Spec, word: &str) -> Option<&'static str> {
    let mut known = Vec::from_iter(spec.variants().flat_map(|it| it.examples).copied());
    if spec.item.is_some_and(|item| item.format == Some(Format::Toolset)) {
        known.extend(Release::default().each().flat_map(toolsets::all).map(|toolset| toolset.name));
    }
    if spec.shapes.intersects(Shapes::BOOLEAN) {
        known.extend(["true", "false"]);
    }
    let is_known = known.iter().chain(spec.values).any(|it| it.eq_ignore_ascii_case(word));
    if is_known { None } else { closest(word, known) }
}

fn may_be(spec: Spec, word: &str) -> bool {
    word.is_empty()
        || spec.variants().any(|it| it.values.is_empty() || it.lists(it.values, word) || it.lists(it.synonyms, word))
}
