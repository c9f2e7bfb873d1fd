use crate::audit::context::{Context, Subject};
use crate::audit::prose::Prose;
use crate::audit::tokens;
use crate::lint::Rule;

pub static RULE: Rule = Rule {
    name: "long-description",
    summary: "A tool or a parameter has a very long description.",
    explanation:
        "A description is sent with every request, whether or not the tool is called. It needs to say what the \
tool does and when to call it. A manual can be loaded when it is needed, and advice on a failure can come with the \
error. `audit` warns above 200 tokens, or above `--max-description`, and counts the excess as wasted.

There is no fix: only the author knows which sentences matter. The advice quotes the one that says when to call the \
tool, which has to stay.",
    bad: "name: get_weather
description: >
  Get the forecast for a city. Use this when the user asks about the weather. This powerful tool connects to a
  network of weather stations all over the world, and combines their readings with satellite pictures and with
  several numerical models to give the best possible result. It reports the temperature, the humidity, the speed and
  direction of the wind, the air pressure, the cloud cover, the chance of rain and the hours of sunrise and sunset.
  The data is refreshed every fifteen minutes and cached in between. If a station does not answer, the nearest one is
  asked instead, and if none answers the call is tried again three times, with a growing pause. Please remember that
  a forecast is never certain, that it gets less certain with each day, and that you should tell the user so politely.
  Version 2 of the service added pollen counts and tide tables, which are not yet available in every country, and a
  later version may add the quality of the air. Questions about the service go to the team that looks after it.
parameters: {city: {type: string}}
",
    good: "name: get_weather
description: Get the forecast for a city. Use this when the user asks about the weather.
parameters: {city: {type: string}}
",
};

pub fn check(cx: &mut Context, subject: Subject, description: Prose) {
    let limit = cx.options.description_limit;
    // A token is at least a byte, so most descriptions need no count.
    let length = if description.text.len() > limit { tokens::count(description.text) } else { 0 };
    if length <= limit {
        return;
    }
    let help = match subject.parameter {
        Some(_) => "say what the value is and how it is written, and move the rest out of the declaration".to_owned(),
        None => format!("move the details to a document or to the tool's results, and {}", subject.what_to_keep()),
    };
    let predicate = format!("has a description of {length} tokens, over the limit of {limit}");
    cx.report(subject.finding(&RULE, description.whole.span, predicate).help(help), length - limit);
}
