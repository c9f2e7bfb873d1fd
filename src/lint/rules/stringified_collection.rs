use crate::catalog::{Format, Key, Release, Shapes};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity, interpret};
use crate::model::toolsets::python_list;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "stringified-collection",
    summary: "A list or mapping is written as a string.",
    explanation:
        "`hermes config set KEY '[\"a\",\"b\"]'` stores one string and reports success. Most readers then ignore \
it, or walk it a character at a time. The few keys whose reader decodes JSON are not reported. Where later releases \
decode it, this is a warning on those.

The fix writes the real collection, from JSON or Python spelling.",
    bad: "agent:\n  disabled_toolsets: '[\"tts\",\"clarify\"]'\n",
    good: "agent:\n  disabled_toolsets: [tts, clarify]\n",
};

pub enum Verdict {
    NoCollection,
    /// Every release decodes it.
    Works,
    Fault(Box<Diagnostic>),
}

pub fn check(cx: &Context, field: &Field) -> Verdict {
    let shapes = field.spec.shapes;
    if !shapes.intersects(Shapes::COLLECTION) || shapes.contains(Shapes::ANY) {
        return Verdict::NoCollection;
    }
    let text = field.node.text().trim();
    if !text.starts_with(['[', '{']) {
        return Verdict::NoCollection;
    }
    let value = interpret::collection(text);
    let is_json = Value::from_json_text(text).is_some();
    // Where a string is welcome, `[Hh]ermes` and `[draft]` are no attempt at a list.
    if field.spec.base.shapes.intersects(Shapes::TEXT)
        && !is_json
        && (value.is_none() || !text.contains(['"', '\'', ',']))
    {
        return Verdict::NoCollection;
    }
    let (shape, noun) = if text.starts_with('[') { (Shapes::LIST, "list") } else { (Shapes::MAP, "mapping") };
    let decodes = |key: &Key| key.shapes.contains(Shapes::JSON);
    if is_json && shapes.contains(shape) && field.spec.base.history().all(decodes) {
        return Verdict::Works;
    }
    // The releases that came to decode a string take Python's spelling too, but no toolset without its quotes.
    let is_readable = match field.spec.item().and_then(|item| item.format) {
        Some(Format::Toolset) => python_list(text).is_some(),
        _ => value.is_some(),
    };
    let has_come_to_decode = is_readable && shapes.contains(shape) && !decodes(field.spec.base);
    let tolerated = has_come_to_decode && field.spec.variants().all(|spec| decodes(spec.key));
    let outcome = if tolerated {
        let since = field.spec.on(Release::default()).first_change(decodes);
        format!(
            "; {} decodes it{}",
            cx.reader(),
            since.map_or(String::new(), |since| format!(", but only from {since} on"))
        )
    } else {
        let since = if has_come_to_decode { field.spec.first_change(decodes) } else { None };
        field.consequence(&format!("{} does not read it as one", cx.reader())) + &cx.release.accepted_note(since)
    };
    let finding = field.finding(
        &RULE,
        Severity::error_if(!tolerated),
        format!("is a string that only looks like a {noun}{outcome}"),
    );
    let fix =
        value.map(|value| field.rewrite(format!("Write a real {noun}"), value).certain_if(shapes.contains(shape)));
    let finding = finding.label("one string").help(format!("write a real {noun}, without the outer quotes"));
    Verdict::Fault(Box::new(finding.fix(fix)))
}
