//! Finding the declarations in a file, whichever API it was written for.

use super::data::{Data, Member};
use super::parameter::{self, Parameter};
use super::prose::Prose;
use crate::text::Span;

/// Keys whose value holds tools.
const LISTS: [&str; 4] = ["tools", "functions", "functionDeclarations", "function_declarations"];
/// Keys on the way to such a list. Nothing else is entered, so a conversation is never taken for a tool.
const ENVELOPES: [&str; 8] = ["result", "request", "body", "json", "data", "params", "config", "toolConfig"];
/// Keys under which an item of the list keeps its declaration.
const WRAPPERS: [&str; 3] = ["function", "custom", "toolSpec"];
const SCHEMAS: [&str; 6] =
    ["parameters", "inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema", "params"];
/// Anthropic sends these to the model with the schema.
pub const EXAMPLES: &str = "input_examples";
/// Keys of a captured request, beside its tools or on the way to them.
const OF_REQUESTS: [&str; 8] =
    ["messages", "contents", "input", "prompt", "system", "instructions", "headers", "api_key"];

pub struct Tool<'d> {
    pub name: &'d str,
    pub name_span: Span,
    pub description: Option<Prose<'d>>,
    pub schema: Option<&'d Data>,
    /// Nested ones too.
    pub parameters: Vec<Parameter<'d>>,
    /// In OpenAI's strict mode every parameter has to be listed as required.
    pub is_strict: bool,
    /// The mapping with the name, the description and the schema.
    pub declaration: &'d Data,
}

#[derive(Default)]
pub struct Found<'d> {
    pub tools: Vec<Tool<'d>>,
    /// Whether there was a list of tools, if only an empty one.
    pub has_list: bool,
    /// Items that declare nothing, such as the tools that a provider hosts.
    pub skipped: usize,
    /// The keys that lead to the tools.
    pub signposts: Vec<Span>,
    /// The outermost lists of tools.
    pub lists: Vec<&'d Data>,
    pub is_in_request: bool,
    /// An MCP server has more tools than these.
    pub has_next_page: bool,
}

impl<'d> Found<'d> {
    pub fn search(&mut self, data: &'d Data) {
        if self.enter(data) {
            return;
        }
        if data.is_list() {
            return data.items().iter().for_each(|item| self.search(item));
        }
        // Outside a list of tools, many things have a name and a description.
        let declaration = self.unwrap(data);
        if schema_of(declaration).is_some() || !std::ptr::eq(declaration, data) {
            self.tools.extend(Tool::new(declaration, None));
        }
    }

    /// Reads a document that may itself be a list of tools.
    pub fn search_document(&mut self, document: &'d Data) {
        self.has_list |= document.is_list() && document.items().is_empty();
        let is_tool = |item: &Data| {
            let has = |key: &&str| item.get(key).is_some();
            WRAPPERS.iter().any(has) || has(&"name") && (has(&"description") || schema_of(item).is_some())
        };
        if document.items().iter().any(is_tool) { self.list(document) } else { self.search(document) }
    }

    /// Follows the lists and envelopes of a mapping, and tells whether they held a list.
    fn enter(&mut self, data: &'d Data) -> bool {
        let had_list = std::mem::take(&mut self.has_list);
        for (name, Member { key, value, .. }) in data.members() {
            if LISTS.contains(&name) {
                self.signposts.push(*key);
                let outer = self.lists.len();
                self.list(value);
                self.lists.truncate(outer);
                self.lists.push(value);
            } else if ENVELOPES.contains(&name) && data.get("name").is_none() {
                self.search(value);
            }
        }
        let entered = self.has_list;
        self.has_list |= had_list;
        self.is_in_request |= entered && OF_REQUESTS.iter().any(|key| data.get(key).is_some());
        self.has_next_page |= entered && data.get("nextCursor").and_then(Data::as_str).is_some_and(|it| !it.is_empty());
        entered
    }

    fn list(&mut self, list: &'d Data) {
        self.has_list |= list.is_list();
        for item in list.items() {
            if !self.enter(item) {
                let tool = Tool::new(self.unwrap(item), None);
                self.skipped += usize::from(tool.is_none());
                self.tools.extend(tool);
            }
        }
        for (name, member) in list.members() {
            if member.value.get("description").or(schema_of(&member.value)).is_some() {
                self.has_list = true;
                self.tools.extend(Tool::new(&member.value, Some((name, member.key))));
            }
        }
    }

    fn unwrap(&mut self, item: &'d Data) -> &'d Data {
        let Some(wrapper) = WRAPPERS.iter().find_map(|key| item.member(key).filter(|member| member.value.is_map()))
        else {
            return item;
        };
        self.signposts.push(wrapper.key);
        &wrapper.value
    }
}

fn schema_of(declaration: &Data) -> Option<&Data> {
    let schema = SCHEMAS.iter().find_map(|key| declaration.get(key).filter(|data| data.is_map() || data.is_list()))?;
    // Bedrock wraps the schema once more.
    let is_wrapped = declaration.get("inputSchema").is_some() && schema.members().count() == 1;
    Some(schema.get("json").filter(|_| is_wrapped).unwrap_or(schema))
}

impl<'d> Tool<'d> {
    fn new(declaration: &'d Data, key: Option<(&'d str, Span)>) -> Option<Tool<'d>> {
        let (name, name_span) = declaration.get("name").and_then(|name| Some((name.as_str()?, name.span))).or(key)?;
        let (description, schema) = (declaration.get("description").and_then(Prose::of), schema_of(declaration));
        let is_hosted = declaration.get("type").and_then(Data::as_str).is_some_and(|kind| kind != "function");
        if is_hosted && description.is_none() && schema.is_none() {
            return None;
        }
        Some(Tool {
            name,
            name_span,
            description,
            schema,
            parameters: schema.map(parameter::all).unwrap_or_default(),
            is_strict: declaration.get("strict").is_some_and(Data::is_true),
            declaration,
        })
    }

    /// What the model is sent, without the wrapping that differs from one API to the next.
    pub fn to_json(&self) -> String {
        let parts = [
            ("name", Some(self.name.into())),
            ("description", self.description.map(|prose| prose.text.into())),
            ("parameters", self.schema.map(Data::to_json)),
            (EXAMPLES, self.declaration.get(EXAMPLES).map(Data::to_json)),
        ];
        parts.into_iter().filter_map(|(key, value)| Some((key, value?))).collect::<serde_json::Value>().to_string()
    }

    pub fn top_parameters(&self) -> impl Iterator<Item = &Parameter<'d>> {
        self.parameters.iter().filter(|parameter| parameter.path.len() == 1)
    }
}
