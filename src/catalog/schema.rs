//! A catalogue as a JSON Schema, for editors and validators that do not run our rules.
//!
//! It rejects only what is certain to fail. A schema has no warnings, so unknown keys pass, and so does all that any of
//! the releases accepts, but for a list written as a string.

use std::collections::HashMap;

use serde_json::{Map, Value as Json, json};

use super::{Catalog, Key, Release, Shapes, Spec, Traits, Words};

/// Validators read YAML 1.2, where the other words for a boolean are strings.
const BOOLEAN_WORDS: &str = "yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF";
const VARIABLE: &str = r".*\$\{.+\}.*";

pub fn json_schema(catalog: &Catalog, release: Release) -> Json {
    let mut writer = Writer { release, uses: HashMap::new(), names: HashMap::new(), definitions: Map::new() };
    writer.count_uses(catalog.root);
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "Hermes Agent config.yaml"});
    let body = writer.body(catalog.root, "");
    schema.as_object_mut().into_iter().for_each(|schema| schema.extend(body.clone()));
    schema["definitions"] = Json::Object(writer.definitions);
    schema
}

struct Writer {
    release: Release,
    uses: HashMap<*const Key, usize>,
    /// A key that templates put in several places is defined once, under the first path that it is found at.
    names: HashMap<*const Key, String>,
    definitions: Map<String, Json>,
}

impl Writer {
    fn count_uses(&mut self, key: &'static Key) {
        let uses = self.uses.entry(key).or_default();
        *uses += 1;
        if *uses == 1 {
            key.children
                .iter()
                .map(|&(_, child)| child)
                .chain(key.any_child)
                .chain(key.item)
                .for_each(|child| self.count_uses(child));
        }
    }

    fn schema(&mut self, key: &'static Key, path: &str) -> Json {
        let address = std::ptr::from_ref(key);
        if self.uses[&address] == 1 {
            return Json::Object(self.body(key, path));
        }
        if let std::collections::hash_map::Entry::Vacant(e) = self.names.entry(address) {
            let name = path[1..].replace(|char: char| !char.is_ascii_alphanumeric() && char != '.', "_");
            e.insert(name.clone());
            let body = self.body(key, path);
            self.definitions.insert(name, Json::Object(body));
        }
        json!({"$ref": format!("#/definitions/{}", self.names[&address])})
    }

    fn body(&mut self, key: &'static Key, path: &str) -> Map<String, Json> {
        let spec = Spec::new(key).on(self.release);
        let newest = spec.on_newest();
        let mut schema = Map::new();
        let mut put = |name: &str, value: Json| drop(schema.insert(name.to_owned(), value));
        if !key.doc.is_empty() {
            put("description", key.doc.into());
        }
        if !newest.is_read() {
            put("deprecated", true.into());
            put("deprecationMessage", newest.status_in_words().into());
            return schema;
        }
        if let Some(default) = newest.default.and_then(|default| serde_json::from_str(default).ok()) {
            put("default", default);
        }
        if !newest.examples.is_empty() {
            put("examples", json!(newest.examples));
        }
        let readers = Vec::from_iter(spec.variants().map(|spec| spec.key).filter(|key| key.is_read()));
        if !readers.iter().any(|key| key.shapes.contains(Shapes::ANY)) {
            put("anyOf", forms(&readers).into());
        }
        if !key.children.is_empty() {
            put(
                "properties",
                key.children
                    .iter()
                    .map(|&(name, child)| (name, self.schema(child, &format!("{path}.{name}"))))
                    .collect(),
            );
        }
        // Beside named keys, an unknown scalar is only a warning, and not an entry of the wrong shape.
        if let Some(any) = key.any_child {
            let entry = self.schema(any, &format!("{path}.entry"));
            put(
                "additionalProperties",
                if key.children.is_empty() { entry } else { json!({"if": {"type": "object"}, "then": entry}) },
            );
        }
        key.item.into_iter().for_each(|item| put("items", self.schema(item, &format!("{path}.item"))));
        schema
    }
}

/// The alternatives that a value may match, given the key on each release that reads it, oldest first.
fn forms(readers: &[&Key]) -> Vec<Json> {
    let mut shapes: Shapes = readers.iter().map(|key| key.shapes).collect();
    // Later releases decode more strings than earlier ones, and a list that was quoted is always a finding.
    shapes.set(Shapes::JSON, readers[0].shapes.contains(Shapes::JSON));
    let takes = |wanted| shapes.intersects(wanted);
    let bars_brackets = takes(Shapes::COLLECTION) && !takes(Shapes::JSON);
    let takes_any = |text| readers.iter().any(|key| key.shapes.intersects(text) && key.values.is_empty());
    let is_free_text = takes(Shapes::JSON) || takes_any(Shapes::TEXT);
    let takes_any_scalar = takes_any(Shapes::STRING | Shapes::CSV);
    let types = [
        ("null", !readers.iter().all(|key| key.traits.contains(Traits::NULL_CRASHES))),
        ("object", takes(Shapes::MAP)),
        ("array", takes(Shapes::LIST)),
        ("boolean", takes(Shapes::BOOLEAN) || takes_any_scalar),
        ("number", takes_any_scalar),
    ];
    let types: Vec<_> = types.into_iter().filter(|(_, taken)| *taken).map(|(name, _)| name).collect();
    let mut forms = Vec::from_iter((!types.is_empty()).then(|| json!({"type": types})));
    if takes(Shapes::NUMERIC) {
        let mut number = json!({"type": if takes(Shapes::FRACTIONAL | Shapes::INT) { "number" } else { "integer" }});
        let widest = |bound: fn(&Key) -> Option<f64>, wider: fn(f64, f64) -> f64| {
            readers.iter().map(|key| bound(key)).reduce(|one, other| Some(wider(one?, other?))).flatten()
        };
        let bounds = [("minimum", widest(|key| key.min, f64::min)), ("maximum", widest(|key| key.max, f64::max))];
        for (name, bound) in bounds {
            if let Some(bound) = bound {
                number[name] = bound.into();
            }
        }
        forms.push(number);
        // A number outside the bounds may have a meaning of its own, as 0 does for "no limit".
        let words = [words_of(readers, |key| key.values), words_of(readers, |key| key.synonyms)].concat();
        let special = Vec::from_iter(words.iter().filter_map(|word| word.parse::<i64>().ok()));
        forms.extend((!special.is_empty()).then(|| json!({"enum": special})));
    } else if takes(Shapes::BOOL | Shapes::BOOL_WORD) {
        forms.push(json!({"enum": [0, 1]}));
    }
    let values = words_of(readers, |key| key.values);
    forms.extend((!values.is_empty()).then(|| json!({"enum": values})));
    forms.push(match is_free_text {
        true if bars_brackets => json!({"type": "string", "not": {"pattern": r#"^\s*[\[{]\s*(["'\]}{]|[\w-]+\s*,)"#}}),
        true => json!({"type": "string"}),
        false => json!({"type": "string", "pattern": format!("^({})$", string_patterns(readers, shapes).join("|"))}),
    });
    forms
}

/// The words of one attribute on all of these releases, each once.
fn words_of(readers: &[&Key], attribute: fn(&Key) -> Words) -> Vec<&'static str> {
    let mut words = Vec::new();
    for word in readers.iter().flat_map(|key| attribute(key)) {
        if !words.contains(word) {
            words.push(*word);
        }
    }
    words
}

/// The strings that a key takes although it takes no free text.
fn string_patterns(readers: &[&Key], shapes: Shapes) -> Vec<String> {
    let exact = readers.iter().all(|key| key.traits.contains(Traits::EXACT_CASE));
    let spelled = |word: &&str| -> String {
        let letter = |char: char| match char {
            _ if char.is_ascii_alphabetic() && !exact => {
                format!("[{}{}]", char.to_ascii_lowercase(), char.to_ascii_uppercase())
            }
            _ if r"\^$.|?*+()[]{}".contains(char) => format!("\\{char}"),
            _ => char.into(),
        };
        word.chars().map(letter).collect()
    };
    let attributes: [fn(&Key) -> Words; 3] = [|key| key.values, |key| key.synonyms, |key| key.true_words];
    let words = attributes.map(|attribute| words_of(readers, attribute)).concat();
    let by_shape = [
        (Shapes::BOOLEAN, BOOLEAN_WORDS),
        (Shapes::BOOL | Shapes::BOOL_WORD, "true|True|TRUE|1"),
        (Shapes::BOOL_WORD, "false|False|FALSE|0"),
        (Shapes::INT | Shapes::NUMBER, r"\s*[-+]?[0-9_.]+([eE][-+]?[0-9]+)?\s*"),
        (Shapes::TEXT | Shapes::INT | Shapes::NUMBER | Shapes::BOOL_WORD, VARIABLE),
    ];
    let by_shape =
        by_shape.into_iter().filter(|(wanted, _)| shapes.intersects(*wanted)).map(|(_, pattern)| pattern.to_owned());
    words.iter().map(spelled).chain(by_shape).chain([String::new()]).collect()
}
