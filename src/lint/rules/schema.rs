use std::error::Error;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Retrieve, Uri, ValidationError, Validator};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::lint::context::Context;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::secret;
use crate::text::{self, Span};
use crate::yaml::{Kind, MapKey, Node, Value, core_schema};

pub static RULE: Rule = Rule {
    name: "schema",
    summary: "The data does not match the JSON Schema that you gave for the file.",
    explanation: "`check --schema FILE` and `[[schemas]]` in the settings validate each document against a local schema. \
A `$ref` may name another local file; nothing is fetched. Hermes's files are typed as YAML 1.1, and in all others `on`, \
`no` and `22:30` are text, as in YAML 1.2. The example's schema wants a whole number.",
    bad: "replicas: two\n",
    good: "replicas: 2\n",
};

type Failure = Box<dyn Error + Send + Sync>;

pub struct Schema(Validator);

/// Resolves references through a reader of paths relative to the schema.
struct Beside<F> {
    own_id: Option<Url>,
    read: F,
}

/// Deep enough for `../` to stay inside it, so that the relative path can be told from the result.
const BASE: &str = "beside:///1/2/3/4/5/6/7/8/";
const INSIDE_BASE: &str = "beside:///1/";

impl<F: Fn(&str) -> Result<serde_json::Value, Failure> + Send + Sync> Retrieve for Beside<F> {
    fn retrieve(&self, uri: &Uri<String>) -> Result<serde_json::Value, Failure> {
        let relative = relative_path(uri.as_str(), self.own_id.as_ref())
            .ok_or("asmeant opens no network connection; save that schema and refer to it by a relative path")?;
        (self.read)(&relative)
    }
}

/// The path from the schema to the file of a URI. A schema's `$id` stands for its own place.
fn relative_path(uri: &str, own_id: Option<&Url>) -> Option<String> {
    let base = if uri.starts_with(INSIDE_BASE) { Url::parse(BASE).ok()? } else { own_id?.clone() };
    let relative = base.make_relative(&Url::parse(uri).ok()?)?;
    Some(percent_decode_str(&relative).decode_utf8_lossy().into_owned())
}

/// Where a mistake lies in a bundle, which holds each file that was referred to as a definition named by its URI.
fn place_in_bundle(error: &ValidationError, own_id: Option<&Url>) -> String {
    let steps = Vec::from_iter(error.instance_path().iter().map(|step| step.to_string()));
    let pointer = |steps: &[String]| String::from_iter(steps.iter().flat_map(|step| ["/", step]));
    match steps.get(1).and_then(|uri| relative_path(uri, own_id)) {
        Some(file) => format!(" (see `{file}#{}`)", pointer(&steps[2..])),
        None if steps.is_empty() => String::new(),
        None => format!(" (see `{}`)", pointer(&steps)),
    }
}

impl Schema {
    pub fn compile(
        schema: &serde_json::Value,
        read: impl Fn(&str) -> Result<serde_json::Value, Failure> + Send + Sync + 'static,
    ) -> Result<Schema, Failure> {
        let id = schema["$id"].as_str().or(schema["id"].as_str());
        let own_id = id.and_then(|id| Url::parse(BASE).ok()?.join(id).ok());
        let unusable = |reason: String| {
            format!("this is not a usable JSON Schema: {reason}").replace(BASE, "").replace("beside://", "")
        };
        // `options.build` would do both steps, but is generic: the whole validator would be compiled again with us.
        let options = jsonschema::options().with_base_uri(BASE).with_retriever(Beside { own_id: own_id.clone(), read });
        let whole = options.bundle(schema).map_err(|error| unusable(error.to_string()))?;
        let validator = jsonschema::validator_for(&whole)
            .map_err(|error| unusable(format!("{error}{}", place_in_bundle(&error, own_id.as_ref()))))?;
        Ok(Schema(validator))
    }
}

pub fn check(cx: &mut Context) {
    for (schema, document) in
        cx.options.schemas.iter().flat_map(|schema| cx.tree.documents().iter().map(move |document| (schema, document)))
    {
        let root = cx.tree.node(document.root);
        // A `---` at the end of a file of manifests opens no document that anybody means.
        if root.is_null() && cx.tree.documents().len() > 1 {
            continue;
        }
        let data = instance(root, cx.options.dialect.is_read_by_hermes()).to_json();
        let mut items = std::collections::HashMap::new();
        for error in schema.0.iter_errors(&data) {
            let node = error.instance_path().iter().try_fold(root, |node, segment| match node.resolved().kind() {
                Kind::List => {
                    let items: &Vec<Node> = items.entry(node.id()).or_insert_with(|| node.resolved().items().collect());
                    items.get(segment.to_string().parse::<usize>().ok()?).copied()
                }
                _ => node.entry(&segment.to_string()).map(|entry| entry.value),
            });
            describe(cx, node.unwrap_or(root), &error).into_iter().for_each(|finding| cx.report(finding));
        }
    }
}

/// The data with every key as it is spelled, since JSON has no other keys than strings.
fn instance(node: Node, yaml_1_1: bool) -> Value {
    let node = node.resolved();
    match node.kind() {
        Kind::Map => Value::Map(
            node.entries().map(|entry| (MapKey::from(entry.name()), instance(entry.value, yaml_1_1))).collect(),
        ),
        Kind::List => Value::List(node.items().map(|item| instance(item, yaml_1_1)).collect()),
        _ => match if yaml_1_1 { node.value() } else { core_schema::value(node) } {
            // JSON has no such numbers. These stand in, so that the value is still a number.
            Value::Float(float) if float.is_nan() => Value::Float(f64::MIN_POSITIVE),
            Value::Float(float) => Value::Float(float.clamp(f64::MIN, f64::MAX)),
            Value::Int(int) if serde_json::Number::from_i128(int).is_none() => Value::Float(int as f64),
            value => value,
        },
    }
}

fn describe(cx: &Context, node: Node, error: &ValidationError) -> Vec<Diagnostic> {
    let finding = |node: Node, span: Span, message: String| {
        let help = format!("see `{}` in the schema", error.schema_path());
        Diagnostic::new(&RULE, Severity::Error, span, text::shortened(&message, 400))
            .key(secret::scrub_path(&node.path()))
            .help(help)
    };
    match error.kind() {
        ValidationErrorKind::AdditionalProperties { unexpected }
        | ValidationErrorKind::UnevaluatedProperties { unexpected } => {
            let entries = unexpected.iter().filter_map(|name| node.entry(name));
            entries
                .map(|entry| {
                    finding(
                        entry.value,
                        entry.key.span(),
                        format!("the schema allows no key `{}` here", secret::scrub(entry.name())),
                    )
                })
                .collect()
        }
        ValidationErrorKind::PropertyNames { error: of_name }
            if let Some(entry) = of_name.instance().as_str().and_then(|name| node.entry(name)) =>
        {
            let subject = format!("the key `{}`", secret::scrub(entry.name()));
            vec![finding(entry.value, entry.key.span(), of_name.masked_with(subject).to_string())]
        }
        _ => {
            let is_short = node.is_scalar() && !node.span().is_empty();
            let first_key = || node.children().next().filter(|child| child.is_key());
            let place = if is_short { node } else { node.key().or_else(first_key).unwrap_or(node) };
            let subject = match node.path() {
                _ if node.resolved().is_scalar() => cx.show(node),
                path if path.is_empty() => "the document".to_owned(),
                path => format!("`{}`", secret::scrub_path(&path)),
            };
            vec![finding(node, place.span(), error.masked_with(subject).to_string())]
        }
    }
}
