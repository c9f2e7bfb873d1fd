//! The data that a Python module gives a name, worked out from its syntax. No code is run.
//!
//! It follows what Hermes's defaults are made of: literals, constants, products, and helpers that fill in a mapping.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value as Json;
use tree_sitter::{Node, Parser};

use crate::yaml::MAX_DEPTH;

/// A few constants can double each other into any size. Hermes's defaults take some thousand steps.
const MOST_STEPS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Anything but a mapping.
    Plain(Json),
    Map(IndexMap<String, Data>),
    /// Only running the code would tell.
    Unknown,
}

impl Data {
    /// `None` if any part is unknown.
    pub fn to_json(&self) -> Option<Json> {
        match self {
            Data::Plain(value) => Some(value.clone()),
            Data::Map(entries) => entries.iter().map(|(name, value)| Some((name.clone(), value.to_json()?))).collect(),
            Data::Unknown => None,
        }
    }
}

#[derive(Debug, thiserror::Error, PartialEq)]
pub enum Unreadable {
    #[error("it is not valid Python")]
    Syntax,
    #[error("only running it would show what `{0}` holds")]
    Computed(&'static str),
}

type Names<'s> = HashMap<&'s str, Data>;

/// The mapping that the module's statements leave in `name`, with all of its keys.
pub fn mapping(source: &str, name: &'static str) -> Result<IndexMap<String, Data>, Unreadable> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_python::LANGUAGE.into()).expect("the grammar is built for this library");
    let tree = parser.parse(source, None).filter(|tree| !tree.root_node().has_error()).ok_or(Unreadable::Syntax)?;
    let mut reader = Reader { source, functions: HashMap::new(), globals: Names::new(), steps: 0, depth: 0 };
    for statement in parts(tree.root_node()) {
        match (statement.kind(), statement.child_by_field_name("name")) {
            ("function_definition", Some(name)) => _ = reader.functions.insert(reader.text(name), statement),
            _ => _ = reader.statement(statement, &mut None),
        }
    }
    match reader.globals.remove(name) {
        Some(Data::Map(entries)) if reader.steps <= MOST_STEPS => Ok(entries),
        _ => Err(Unreadable::Computed(name)),
    }
}

struct Reader<'s> {
    source: &'s str,
    functions: HashMap<&'s str, Node<'s>>,
    globals: Names<'s>,
    steps: usize,
    depth: usize,
}

/// The local names of a call, or `None` at the top of the module.
type Scope<'s> = Option<Names<'s>>;

enum Flow {
    Next,
    Return(Data),
}

impl<'s> Reader<'s> {
    fn text(&self, node: Node) -> &'s str {
        &self.source[node.byte_range()]
    }

    /// `None` for a statement that is not understood.
    fn statement(&mut self, statement: Node<'s>, scope: &mut Scope<'s>) -> Option<Flow> {
        match statement.kind() {
            "expression_statement" => self.effect(*parts(statement).first()?, scope).map(|()| Flow::Next),
            "return_statement" => Some(Flow::Return(self.value(*parts(statement).first()?, scope))),
            "if_statement" if statement.child_by_field_name("alternative").is_none() => {
                match self.value(statement.child_by_field_name("condition")?, scope) {
                    Data::Plain(Json::Bool(true)) => self.block(statement.child_by_field_name("consequence")?, scope),
                    Data::Plain(Json::Bool(false) | Json::Null) => Some(Flow::Next),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn block(&mut self, block: Node<'s>, scope: &mut Scope<'s>) -> Option<Flow> {
        for statement in parts(block) {
            if let Flow::Return(value) = self.deeper(|reader| reader.statement(statement, scope))? {
                return Some(Flow::Return(value));
            }
        }
        Some(Flow::Next)
    }

    /// `name = x`, `name["key"] = x`, `name.update(x)`, or a docstring.
    fn effect(&mut self, node: Node<'s>, scope: &mut Scope<'s>) -> Option<()> {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "assignment" => {
                let value = self.value(field("right")?, scope);
                *self.place(field("left")?, scope)? = value;
            }
            "call" if self.text(field("function")?).ends_with(".update") => {
                let Data::Map(more) = self.value(*parts(field("arguments")?).first()?, scope) else { return None };
                let Data::Map(entries) = self.place(field("function")?.named_child(0)?, scope)? else { return None };
                entries.extend(more);
            }
            kind => return (kind == "string").then_some(()),
        }
        Some(())
    }

    /// What an assignment to `name` or `name["a"]["b"]` writes to.
    fn place<'p>(&'p mut self, mut target: Node<'s>, scope: &'p mut Scope<'s>) -> Option<&'p mut Data> {
        let mut keys = Vec::new();
        while target.kind() == "subscript" {
            keys.push(self.key(target.child_by_field_name("subscript")?, scope)?);
            target = target.child_by_field_name("value")?;
        }
        let name = self.text(target);
        let mut place = scope.as_mut().unwrap_or(&mut self.globals).entry(name).or_insert(Data::Unknown);
        for key in keys.into_iter().rev() {
            let Data::Map(entries) = place else { return None };
            place = entries.entry(key).or_insert(Data::Unknown);
        }
        Some(place)
    }

    fn key(&mut self, node: Node<'s>, scope: &Scope<'s>) -> Option<String> {
        Some(self.value(node, scope).to_json()?.as_str()?.to_owned())
    }

    fn value(&mut self, node: Node<'s>, scope: &Scope<'s>) -> Data {
        self.deeper(|reader| reader.known_value(node, scope)).unwrap_or(Data::Unknown)
    }

    /// Takes one more step, within the limits.
    fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.steps += 1;
        self.depth += 1;
        let result = if self.steps <= MOST_STEPS && self.depth <= MAX_DEPTH { step(self) } else { None };
        self.depth -= 1;
        result
    }

    fn known_value(&mut self, node: Node<'s>, scope: &Scope<'s>) -> Option<Data> {
        let plain = match node.kind() {
            "dictionary" => return self.dictionary(node, scope),
            "identifier" => return self.named(self.text(node), scope),
            "call" => return self.call(node, scope),
            "parenthesized_expression" => return Some(self.value(*parts(node).first()?, scope)),
            "true" => true.into(),
            "false" => false.into(),
            "none" => Json::Null,
            "integer" | "float" | "unary_operator" => Json::Number(self.text(node).replace('_', "").parse().ok()?),
            "string" | "concatenated_string" => self.string(node, scope)?.into(),
            "list" | "tuple" => {
                parts(node).into_iter().map(|item| self.value(item, scope).to_json()).collect::<Option<_>>()?
            }
            "binary_operator" if node.child_by_field_name("operator")?.kind() == "*" => {
                let mut factor = |side| self.value(node.child_by_field_name(side)?, scope).to_json()?.as_i64();
                factor("left")?.checked_mul(factor("right")?)?.into()
            }
            _ => return None,
        };
        Some(Data::Plain(plain))
    }

    fn named(&mut self, name: &str, scope: &Scope<'s>) -> Option<Data> {
        let value = scope.as_ref().and_then(|locals| locals.get(name)).or(self.globals.get(name))?.clone();
        // A copy costs what it holds, and nests as deep.
        let text = format!("{value:?}");
        self.steps += text.len() / 8;
        (self.depth + text.matches(['[', '{']).count() <= MAX_DEPTH).then_some(value)
    }

    fn dictionary(&mut self, node: Node<'s>, scope: &Scope<'s>) -> Option<Data> {
        let mut entries = IndexMap::new();
        for part in parts(node) {
            if part.kind() == "dictionary_splat" {
                let Data::Map(more) = self.value(*parts(part).first()?, scope) else { return None };
                entries.extend(more);
            } else {
                let key = self.key(part.child_by_field_name("key")?, scope)?;
                entries.insert(key, self.value(part.child_by_field_name("value")?, scope));
            }
        }
        Some(Data::Map(entries))
    }

    fn string(&mut self, node: Node<'s>, scope: &Scope<'s>) -> Option<String> {
        let mut text = String::new();
        for part in parts(node) {
            match part.kind() {
                "string_start" | "string_end" => {}
                "string_content" if part.named_child_count() == 0 => text += self.text(part),
                // The escapes that Python and JSON share are all that defaults need.
                "string_content" => {
                    text += &serde_json::from_str::<String>(&format!("\"{}\"", self.text(part))).ok()?
                }
                "interpolation" if part.named_child_count() == 1 => text += &self.key(part.named_child(0)?, scope)?,
                _ => text += &self.key(part, scope)?,
            }
        }
        Some(text)
    }

    fn call(&mut self, call: Node<'s>, scope: &Scope<'s>) -> Option<Data> {
        let function = *self.functions.get(self.text(call.child_by_field_name("function")?))?;
        let (mut positional, mut keywords) = (Vec::new(), IndexMap::new());
        for argument in parts(call.child_by_field_name("arguments")?) {
            match (argument.kind(), argument.child_by_field_name("name"), argument.child_by_field_name("value")) {
                ("keyword_argument", Some(name), Some(value)) => {
                    keywords.insert(self.text(name).to_owned(), self.value(value, scope));
                }
                ("list_splat" | "dictionary_splat", ..) => return None,
                _ => positional.push(self.value(argument, scope)),
            }
        }
        let mut positional = positional.into_iter();
        let mut locals = Names::new();
        for parameter in parts(function.child_by_field_name("parameters")?) {
            // A parameter's name comes first, before its type and its default.
            let name = self.text(parameter).split([':', '=']).next()?.trim();
            let default = parameter.child_by_field_name("value");
            if let Some(name) = name.strip_prefix("**") {
                locals.insert(name, Data::Map(std::mem::take(&mut keywords)));
            } else if !name.starts_with(['*', '/']) {
                let given = positional.next().or_else(|| keywords.shift_remove(name));
                locals.insert(name, given.or_else(|| Some(self.value(default?, &None)))?);
            }
        }
        match self.block(function.child_by_field_name("body")?, &mut Some(locals))? {
            Flow::Return(value) => Some(value),
            Flow::Next => None,
        }
    }
}

/// The children of a node, without punctuation and comments.
fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(source: &str) -> Result<Data, Unreadable> {
        mapping(source, "CONFIG").map(Data::Map)
    }

    #[test]
    fn literals_constants_and_helpers_are_followed() {
        let source = r#"
IMAGE = "box"
def task(timeout, *, effort: bool = True, **extra):
    """One task."""
    block = {"timeout": timeout}
    if effort:
        block["effort"] = ""
    block.update(extra)
    return block
CONFIG: dict = {
    "size": 2 * 1_024,  # bytes
    "more": {"image": f"docker://{IMAGE}", "text": ("a\n" 'b'), "items": (-1, 0.5, None)},
    **{"see": task(30, effort=False, on=True), "hear": task(5)},
}
CONFIG["more"]["late"] = False
"#;
        let expected = json!({
            "size": 2048,
            "more": {"image": "docker://box", "text": "a\nb", "items": [-1, 0.5, null], "late": false},
            "see": {"timeout": 30, "on": true},
            "hear": {"timeout": 5, "effort": ""},
        });
        assert_eq!(read(source).unwrap().to_json(), Some(expected));
    }

    #[test]
    fn a_computed_value_leaves_its_key_known() {
        let entries = mapping("import os\nCONFIG = {'a': os.getcwd(), 'b': 1}\n", "CONFIG").unwrap();
        assert_eq!(Vec::from_iter(entries.into_values()), [Data::Unknown, Data::Plain(1.into())]);
    }

    #[test]
    fn what_cannot_be_followed_is_refused() {
        assert_eq!(read("CONFIG = {'a': \n"), Err(Unreadable::Syntax));
        let doubling =
            "a = [1]\n".to_owned() + &"a = ['x', a, a]\n".repeat(200) + "b = 'x'\n" + &"b = f'{b}{b}'\n".repeat(200);
        for source in [
            "CONFIG = load()",
            "CONFIG = {**other}",
            "def f():\n  return f()\nCONFIG = f()",
            &(doubling + "CONFIG = {}"),
        ] {
            assert_eq!(read(source), Err(Unreadable::Computed("CONFIG")), "{source}");
        }
    }
}
