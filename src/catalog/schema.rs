//! A catalogue as a JSON Schema, for editors and validators that do not run our rules.
//!
//! It rejects only what is certain to fail. A schema has no warnings and no version tiers, so unknown keys and
//! everything that later releases accept pass, but for a list written as a string.

use std::collections::HashMap;

use serde_json::{Map, Value as Json, json};

use super::{Catalog, Key, Shapes, Traits, Words};

/// Validators read YAML 1.2, where the other words for a boolean are strings.
const BOOLEAN_WORDS: &str = "yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF";
const VARIABLE: &str = r".*\$\{.+\}.*";

pub fn json_schema(catalog: &Catalog) -> Json {
    let mut writer = Writer { uses: HashMap::new(), names: HashMap::new(), definitions: Map::new() };
    writer.count_uses(catalog.root);
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "Hermes Agent config.yaml"});
    let body = writer.body(catalog.root, "");
    schema.as_object_mut().into_iter().for_each(|schema| schema.extend(body.clone()));
    schema["definitions"] = Json::Object(writer.definitions);
    schema
}

struct Writer {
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
        let mut schema = Map::new();
        let mut put = |name: &str, value: Json| drop(schema.insert(name.to_owned(), value));
        if !key.doc.is_empty() {
            put("description", key.doc.into());
        }
        if !key.is_read() {
            let status = super::Spec::new(key).facts().swap_remove(0).1;
            put("deprecated", true.into());
            put("deprecationMessage", status.into());
            return schema;
        }
        key.default
            .and_then(|default| serde_json::from_str(default).ok())
            .into_iter()
            .for_each(|default| put("default", default));
        if !key.examples.is_empty() {
            put("examples", json!(key.examples));
        }
        if !key.shapes.contains(Shapes::ANY) {
            put("anyOf", forms(key).into());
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

/// The alternatives that a value may match.
fn forms(key: &'static Key) -> Vec<Json> {
    let mut shapes: Shapes = key.history().map(|key| key.shapes).collect();
    // Later releases take one name as a string here, but a string is far more often a list that was quoted.
    let bars_brackets = shapes.intersects(Shapes::COLLECTION) && !key.shapes.contains(Shapes::JSON);
    shapes.set(Shapes::JSON, key.shapes.contains(Shapes::JSON));
    let takes = |wanted| shapes.intersects(wanted);
    let is_free_text = takes(Shapes::JSON) || (takes(Shapes::TEXT) && key.values.is_empty());
    let takes_any_scalar = is_free_text && key.shapes.intersects(Shapes::STRING | Shapes::CSV);
    let types = [
        ("null", !key.traits.contains(Traits::NULL_CRASHES)),
        ("object", takes(Shapes::MAP)),
        ("array", takes(Shapes::LIST)),
        ("boolean", takes(Shapes::BOOLEAN) || takes_any_scalar),
        ("number", takes_any_scalar),
    ];
    let types: Vec<_> = types.into_iter().filter(|(_, taken)| *taken).map(|(name, _)| name).collect();
    let mut forms = Vec::from_iter((!types.is_empty()).then(|| json!({"type": types})));
    if takes(Shapes::NUMERIC) {
        let mut number = json!({"type": if takes(Shapes::FRACTIONAL | Shapes::INT) { "number" } else { "integer" }});
        // A key that later releases read differently may have other bounds there.
        for (name, bound) in [("minimum", key.min), ("maximum", key.max)] {
            bound
                .filter(|_| key.history().all(|later| later.shapes == key.shapes))
                .into_iter()
                .for_each(|bound| number[name] = bound.into());
        }
        forms.push(number);
    } else if takes(Shapes::BOOL | Shapes::BOOL_WORD) {
        forms.push(json!({"enum": [0, 1]}));
    }
    forms.extend((!key.values.is_empty()).then(|| json!({"enum": words_of(key, |key| key.values)})));
    forms.push(match is_free_text {
        true if bars_brackets => json!({"type": "string", "not": {"pattern": r#"^\s*[\[{]\s*(["'\]}{]|[\w-]+\s*,)"#}}),
        true => json!({"type": "string"}),
        false => json!({"type": "string", "pattern": format!("^({})$", string_patterns(key, shapes).join("|"))}),
    });
    forms
}

/// The words of one attribute on all releases, each once.
fn words_of(key: &'static Key, attribute: fn(&Key) -> Words) -> Vec<&'static str> {
    let mut words = Vec::new();
    for word in key.history().flat_map(attribute) {
        if !words.contains(word) {
            words.push(*word);
        }
    }
    words
}

/// The strings that a key takes although it takes no free text.
fn string_patterns(key: &'static Key, shapes: Shapes) -> Vec<String> {
    let exact = key.traits.contains(Traits::EXACT_CASE);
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
    let words = [words_of(key, |key| key.values), words_of(key, |key| key.synonyms), key.true_words.to_vec()].concat();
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
