use crate::audit::Audit;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::text::{counted, shortened};

pub static RULE: Rule = Rule {
    name: "token-budget",
    summary: "The tools take more tokens than `--max-tokens` allows.",
    explanation: "`audit --max-tokens N` makes this error when the tools of all the files together take more than N \
tokens, so that a build fails before the prompt grows. It is shown at the largest tool. The examples are for \
`--max-tokens 20`.",
    bad: "name: get_weather
description: Get the forecast for a city. Use this when the user asks about the weather.
parameters: {city: {type: string}}
",
    good: "name: get_weather\nparameters: {city: {type: string}}\n",
};

/// Adds the error to the audit that has the largest tool.
pub fn check<'a>(audits: impl Iterator<Item = &'a mut Audit>, total: usize, budget: usize) {
    let largest = |audit: &Audit| audit.sizes.iter().map(|size| size.tokens).max();
    let Some(audit) = audits.max_by_key(|audit| largest(audit)).filter(|_| total > budget) else { return };
    let Some(tool) = audit.sizes.iter().max_by_key(|size| size.tokens) else { return };
    let (excess, name) = (total - budget, shortened(&tool.name, 120));
    let message = format!("the tools take {}, {excess} over the budget of {budget}", counted(total, "token"));
    let help = format!("shorten or remove tools; the largest is `{name}`, with {}", counted(tool.tokens, "token"));
    let finding = Diagnostic::new(&RULE, Severity::Error, tool.span, message).key(name).help(help);
    audit.findings.push((finding, excess));
}
