use std::ops::Range;

use crate::audit::context::{Context, Subject};
use crate::audit::prose::Prose;
use crate::audit::tokens;
use crate::lint::Rule;
use crate::text::counted;

pub static RULE: Rule = Rule {
    name: "call-example",
    summary: "A description spells out calls of its own tool.",
    explanation:
        "The schema already shows a model how to call the tool, and an example says it again in every request. \
`audit` warns of a call with literal arguments, and of arguments written out under a heading such as `Example:` or \
`示例：`. An example of one value, a reference to another tool, and a call that a sentence talks about are left alone.

The tokens of the examples count as wasted. There is no fix.",
    bad: "name: get_weather
description: 'Get the forecast. Example: get_weather(city=\"Paris\", days=3)'
parameters: {city: {type: string}, days: {type: integer}}
",
    good: "name: get_weather
description: Get the forecast.
parameters: {city: {type: string, description: 'In English, e.g. Paris'}, days: {type: integer}}
",
};

/// How far an example may reach, and how far before it its heading may stand.
const LONGEST: usize = 1000;
const HEADING_REACH: usize = 400;
const MOST_MARKED: usize = 4;

pub fn check(cx: &mut Context, subject: Subject, description: Prose) {
    let examples: Vec<_> = examples(subject, description.text).into_iter().map(|it| description.part(it)).collect();
    let [first, others @ ..] = examples.as_slice() else { return };
    let predicate = format!("has {} in its description", counted(examples.len(), "call example"));
    let help = match subject.parameter {
        Some(_) => "let the schema show the call, and describe only the value".to_owned(),
        None => format!("let the schema show the call, and {}", subject.what_to_keep()),
    };
    let mut finding = subject.finding(&RULE, cx.span(*first), predicate).help(help);
    for other in others.iter().take(MOST_MARKED) {
        finding = finding.related(cx.span(*other), "another");
    }
    cx.report(finding, examples.iter().map(|example| tokens::count(example.text)).sum());
}

pub fn examples(subject: Subject, text: &str) -> Vec<Range<usize>> {
    let (mut examples, mut offset) = (Vec::new(), 0);
    let opening = pattern!(
        r#"(?<callee>[A-Za-z_][A-Za-z0-9_.-]*|\p{Han}+)[(（]|\{\s*["']?(?<key>\w+)["']?\s*:|(?<argument>[A-Za-z_][A-Za-z0-9_]*)\s?=\s?["'“\d]"#
    );
    while let Some(found) = opening.captures_at(text, offset) {
        let whole = found.get_match();
        let start = whole.start();
        let before = &text[text.ceil_char_boundary(start.saturating_sub(HEADING_REACH))..start];
        let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
        let length = match found.name("callee") {
            Some(callee) => is_own_name(subject, callee.as_str()).then(|| call(before, rest)).flatten(),
            // In a parameter's description, braces show its value.
            None if subject.parameter.is_some() => None,
            None => arguments(subject, before, rest),
        };
        examples.extend(length.map(|length| start..start + length));
        offset = length.map_or(whole.end(), |length| start + length);
    }
    examples
}

/// A client may have put the server's name before the tool's.
fn is_own_name(subject: Subject, callee: &str) -> bool {
    let (name, callee) = (subject.tool.name, callee.rsplit('.').next().unwrap_or(callee));
    name.strip_suffix(callee).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with("__") || prefix.ends_with('.'))
}

/// The length of the call that `rest` begins with, if it is given as an example.
fn call(before: &str, rest: &str) -> Option<usize> {
    let length = bracketed(rest)?;
    let has_literal = pattern!(r#"["'“‘]|[=:(（,]\s*(\d|[Tt]rue|[Ff]alse)"#).is_match(&rest[..length]);
    let is_introduced =
        pattern!(r"(?i)(\b(e\.g\.|like|such as|call|call it as)|如|调用|[:：→]|[-=]>)[\s,，`]*$").is_match(before);
    let stands_alone = pattern!(r"(^|[\n.。])[\s`*>•-]*$").is_match(before)
        && pattern!(r"^`?[ \t]*($|[\r\n.。;；#→—-]|//)").is_match(&rest[length..]);
    (has_literal && (is_introduced || stands_alone || is_under_heading(before))).then_some(length)
}

/// The length of `{"city": "Paris"}` or `city="Paris", days=3`, if that is an example of the tool's arguments.
fn arguments(subject: Subject, before: &str, rest: &str) -> Option<usize> {
    if !is_under_heading(before) {
        return None;
    }
    let assignments = pattern!(r#"^(\w+\s?=\s?("[^"\n]*"|'[^'\n]*'|“[^”\n]*”|\{[^\n]*\}|[A-Za-z0-9_.]+)[,，]? ?)+"#);
    let length = if rest.starts_with('{') { bracketed(rest)? } else { assignments.find(rest)?.end() };
    let first_name = pattern!(r"\w+").find(rest)?.as_str();
    let is_parameter = subject.tool.top_parameters().take(256).any(|parameter| parameter.name == first_name);
    (is_parameter || rest[..length].contains(&format!("\"{}\"", subject.tool.name))).then_some(length)
}

/// Whether the nearest heading in the paragraph announces examples of calls, and not of results.
fn is_under_heading(before: &str) -> bool {
    let heading = pattern!(
        r"(?ix) (?<result> (example|sample)\ (output|response|result)s? | \breturns?\b[^\n]{0,12}: | (返回|输出|响应)[^\n]{0,4}[:：] )
        | \b(examples?|usage)(\ \w+){0,2}[\ *]*[:\n>] | \bfor\ example | (示例|例如|比如|举例|例子|用法|范例|範例)"
    );
    heading.captures_iter(before).last().is_some_and(|found| {
        found.name("result").is_none()
            && !pattern!(r"\S\s*\n\s*\n\s*\p{L}|[.。] *\p{L}").is_match(&before[found.get_match().end()..])
    })
}

/// The length up to the bracket that closes the first one.
fn bracketed(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.char_indices().find_map(|(at, char)| {
        let closes = matches!(char, ')' | '）' | '}');
        depth += i32::from(matches!(char, '(' | '（' | '{')) - i32::from(closes);
        (closes && depth == 0).then_some(at + char.len_utf8())
    })
}
