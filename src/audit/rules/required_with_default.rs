use super::default_in_prose;
use crate::audit::context::{Context, Subject};
use crate::audit::parameter::Parameter;
use crate::audit::prose::Prose;
use crate::audit::tokens;
use crate::lint::Rule;

pub static RULE: Rule = Rule {
    name: "required-with-default",
    summary: "A required parameter has a default.",
    explanation: "A model has to write a required parameter in every call, so its default never applies. One of the \
two is a mistake. `audit` warns of a default in the schema or in prose, except in a tool with `strict: true`, where \
every parameter has to be required.

The tokens of the default count as wasted. There is no fix.",
    bad: "name: get_weather\nparameters:\n  days: {type: integer, required: true, default: 3}\n",
    good: "name: get_weather\nparameters:\n  days: {type: integer, required: false, default: 3}\n",
};

pub fn check(cx: &mut Context, subject: Subject, parameter: &Parameter, passages: &[Prose]) {
    let Some(required) = parameter.required.filter(|_| !subject.tool.is_strict) else { return };
    let (span, wasted) = match parameter.own_default() {
        // Generators write a null where there is no default.
        Some(default) if default.is_null() => return,
        Some(default) => (default.span, tokens::count(&format!(",\"default\":{}", default.to_json()))),
        None => match default_in_prose::stated(parameter, passages) {
            Some(stated) => (cx.span(stated.phrase), tokens::count(stated.phrase.text)),
            None => return,
        },
    };
    let finding = subject.finding(&RULE, span, "is required, so its default never applies").label("the default");
    cx.report(finding.related(required, "required here").help("make it optional, or drop the default"), wasted);
}
