//! The parameters of a tool, from a JSON Schema or from the compact form.

use rustc_hash::FxHashSet;

use super::data::Data;
use super::prose::Prose;
use crate::text::Span;

const ALTERNATIVES: [&str; 3] = ["anyOf", "oneOf", "allOf"];
/// How many schemas are consulted for one parameter. References may form a cycle.
const MOST_FACETS: usize = 32;

pub struct Parameter<'d> {
    pub name: &'d str,
    pub name_span: Span,
    /// The names from the tool's schema down to this one.
    pub path: Vec<&'d str>,
    pub description: Option<Prose<'d>>,
    /// Where it is said to be required.
    pub required: Option<Span>,
    /// Its own schema, then those that it refers to or offers as alternatives, and those of its items.
    facets: Vec<&'d Data>,
}

impl<'d> Parameter<'d> {
    pub fn schema(&self) -> &'d Data {
        self.facets[0]
    }

    pub fn keyword(&self, name: &str) -> Option<&'d Data> {
        self.facets.iter().find_map(|facet| facet.get(name))
    }

    /// Its default. That of an item or of one alternative is not the parameter's.
    pub fn own_default(&self) -> Option<&'d Data> {
        self.facets[0].get("default")
    }

    /// Whether the schema lists its values.
    pub fn is_enumerated(&self) -> bool {
        ["enum", "const", "choices", "options"].iter().any(|name| self.keyword(name).is_some())
    }

    /// Whether it has one of these types, by the first letters that JSON Schema's and Python's names share.
    fn has_type(&self, beginnings: &[&str]) -> bool {
        let types = self.facets.iter().map(|facet| facet.get("type").unwrap_or(facet));
        let mut names = types.flat_map(|kind| kind.items().iter().take(8).chain([kind])).filter_map(Data::as_str);
        names.any(|name| beginnings.iter().any(|it| name.get(..it.len()).is_some_and(|s| s.eq_ignore_ascii_case(it))))
    }

    pub fn is_number(&self) -> bool {
        self.has_type(&["int", "num", "float"])
    }

    pub fn is_boolean(&self) -> bool {
        self.has_type(&["bool"])
    }

    pub fn is_list(&self) -> bool {
        self.has_type(&["array", "list"])
    }

    pub fn is_object(&self) -> bool {
        self.has_type(&["object", "dict"])
    }

    /// One without a type may be a text too.
    pub fn takes_text(&self) -> bool {
        self.has_type(&["str"]) || !(self.is_number() || self.is_boolean() || self.is_object())
    }
}

/// Each parameter once, where it is written, however often a `$ref` uses it.
pub fn all(schema: &Data) -> Vec<Parameter<'_>> {
    let mut walk = Walk { root: schema, path: Vec::new(), found: Vec::new() };
    if is_json_schema(schema) {
        walk.schema(schema)
    } else {
        walk.properties(schema, None)
    }
    walk.found
}

/// In the compact form, a parameter may be called `type` or `properties` too.
fn is_json_schema(schema: &Data) -> bool {
    let is_object = |kind: &Data| kind.as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("object"));
    schema.get("type").is_some_and(|kind| is_object(kind) || kind.is_list())
        || schema.get("properties").is_some_and(|map| map.get("type").is_none_or(Data::is_map))
        || ALTERNATIVES.iter().chain(&["$ref", "$schema"]).any(|key| schema.get(key).is_some())
}

struct Walk<'d> {
    root: &'d Data,
    path: Vec<&'d str>,
    found: Vec<Parameter<'d>>,
}

impl<'d> Walk<'d> {
    fn schema(&mut self, schema: &'d Data) {
        for (keyword, member) in schema.members() {
            let value = &member.value;
            match keyword {
                "properties" => self.properties(value, schema.get("required")),
                "items" | "prefixItems" | "additionalProperties" | "anyOf" | "oneOf" | "allOf" | "then" | "else" => {
                    value.items().iter().chain([value]).for_each(|inner| self.schema(inner));
                }
                "$defs" | "definitions" | "patternProperties" => {
                    for (name, definition) in value.members() {
                        self.path.push(name);
                        self.schema(&definition.value);
                        self.path.pop();
                    }
                }
                _ => {}
            }
        }
    }

    /// `properties` maps names to schemas, or lists schemas that each have a `name`.
    fn properties(&mut self, properties: &'d Data, required: Option<&'d Data>) {
        let required = required.map_or(&[][..], Data::items).iter();
        let required: rustc_hash::FxHashMap<_, _> = required.filter_map(|it| Some((it.as_str()?, it.span))).collect();
        let keyed = properties.members().map(|(name, member)| (name, member.key, &member.value));
        let listed = properties.items().iter().filter_map(|schema| {
            let name = schema.get("name")?;
            Some((name.as_str()?, name.span, schema))
        });
        for (name, name_span, schema) in keyed.chain(listed) {
            let own_flag = schema.get("required").filter(|flag| flag.is_true()).map(|flag| flag.span);
            self.path.push(name);
            self.found.push(Parameter {
                name,
                name_span,
                path: self.path.clone(),
                description: schema.get("description").and_then(Prose::of),
                required: own_flag.or(required.get(name).copied()),
                facets: self.facets(schema),
            });
            self.schema(schema);
            self.path.pop();
        }
    }

    fn facets(&self, schema: &'d Data) -> Vec<&'d Data> {
        let (mut facets, mut next) = (vec![schema], 0);
        let mut followed = FxHashSet::default();
        while let Some(&facet) = facets.get(next) {
            let reference = facet.get("$ref").and_then(Data::as_str).filter(|&pointer| followed.insert(pointer));
            let alternatives = ALTERNATIVES.iter().filter_map(|key| facet.get(key)).flat_map(Data::items);
            let inner = reference.and_then(|pointer| self.resolve(pointer)).into_iter().chain(facet.get("items"));
            facets.extend(inner.chain(alternatives).take(MOST_FACETS - facets.len()));
            next += 1;
        }
        facets
    }

    fn resolve(&self, pointer: &str) -> Option<&'d Data> {
        pointer.strip_prefix("#/")?.split('/').try_fold(self.root, |data, step| {
            let step = percent_encoding::percent_decode_str(step).decode_utf8_lossy();
            let step = step.replace("~1", "/").replace("~0", "~");
            data.get(&step).or_else(|| data.items().get(step.parse::<usize>().ok()?))
        })
    }
}
