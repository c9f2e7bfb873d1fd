use serde_json::Value;

use crate::audit::context::{Context, Subject};
use crate::audit::data::Data;
use crate::audit::parameter::Parameter;
use crate::audit::prose::{self, Prose};
use crate::audit::tokens;
use crate::lint::Rule;

pub static RULE: Rule = Rule {
    name: "default-in-prose",
    summary: "A description gives a default that the schema lacks.",
    explanation: "A `default` in the schema is read by clients and validators as well as by the model. `audit` warns \
where the parameter's description, or what the tool's says of it, gives one literal value of the parameter's type. A \
default that is worked out, such as the current folder, or that depends on another parameter, belongs in prose and is \
left alone.

The tokens of the phrase count as wasted; the keyword takes some of them back. There is no fix.",
    bad: "name: get_weather\nparameters:\n  days: {type: integer, description: Days ahead. Defaults to 3.}\n",
    good: "name: get_weather\nparameters:\n  days: {type: integer, description: Days ahead., default: 3}\n",
};

const VALUE: &str = r#"(?<value>"[^"\n]{0,60}"|'[^'\n]{0,60}'|`+[^`\n]{1,60}`+|“[^”\n]{1,60}”|「[^」\n]{1,60}」|-?\d{1,3}(,\d{3})+|-?[A-Za-z0-9_]+([./:+-][A-Za-z0-9_]+)*)"#;

/// Words that describe a value and are not one.
const DESCRIPTIVE: [&str; 21] = [
    "tomorrow",
    "yesterday",
    "none",
    "null",
    "nil",
    "undefined",
    "empty",
    "unset",
    "blank",
    "now",
    "today",
    "current",
    "cwd",
    "all",
    "any",
    "unlimited",
    "random",
    "everything",
    "behavior",
    "behaviour",
    "required",
];

pub fn check(cx: &mut Context, subject: Subject, parameter: &Parameter, passages: &[Prose]) {
    if parameter.required.is_some() || parameter.keyword("default").is_some() {
        return;
    }
    let Some(Stated { value, phrase, passage }) = stated(parameter, passages) else { return };
    let value = subject.quote(&value.to_string(), passage);
    let finding = subject.finding(&RULE, cx.span(phrase), "has its default in prose and not in the schema");
    cx.report(finding.help(format!("write `default: {value}`, and drop these words")), tokens::count(phrase.text));
}

pub struct Stated<'d> {
    pub value: Value,
    pub phrase: Prose<'d>,
    passage: Prose<'d>,
}

/// The one default that the passages give. Two different ones depend on something.
pub fn stated<'d>(parameter: &Parameter, passages: &[Prose<'d>]) -> Option<Stated<'d>> {
    // After "whether to turn it off", "off by default" may mean either.
    let is_ambiguous = |passage: &&Prose| pattern!(r"是否(关闭|禁用).*默认(关闭|开启)").is_match(passage.text);
    let passages = passages.iter().filter(|passage| !is_ambiguous(passage)).filter(|passage| {
        pattern!(r"(?i)default|omitted|not (specified|provided|given|set)|默认|默認|缺省|預設|不[传填]")
            .is_match(passage.text)
    });
    let mut all = passages.flat_map(|&passage| statements(parameter, passage));
    let first = all.next()?;
    all.all(|other| other.value == first.value).then_some(first)
}

fn statements<'d>(parameter: &Parameter, passage: Prose<'d>) -> Vec<Stated<'d>> {
    let before_value = pattern!(format!(
        r"(?ix) ( (?-u:\b)default(s|ing|ed)?((\ (?<noun>[a-z]+))?\ is\ |(\ value)?(\ (to|of)\ |\s*[:=]\s*|\ ))
        | (默认|默認|缺省|預設)值?(设置为|为|為|是|使用|返回|取)?[\s:：=]* | 不[传填][则时][为是]\s* ) ({VALUE}|(?<han>\p{{Han}}{{1,6}}))"
    ));
    let after_value = pattern!(format!(
        r"(?ix) (if\ (omitted|not\ [a-z]+),\ )?{VALUE}
        ( (?<mark>\s*[(（](the\ )?(default|默认|默認)值?[)）]) | (\ [a-z]+)?\ by\ default | \ is\ the\ default | (?<used>\ is\ used) )"
    ));
    let statement = |found: regex::Captures| {
        let (whole, value) = (found.get_match(), found.name("value").or(found.name("han"))?);
        let (lead, after) = (&passage.text[whole.start()..value.start()], &passage.text[whole.end()..]);
        // "The default timeout is 30" may be about another thing, and "`x` is used" about anything.
        let is_about = |noun: regex::Match| noun.as_str() == "value" || parameter.name.contains(noun.as_str());
        if !found.name("noun").is_none_or(is_about)
            || found.name("used").is_some() && lead.is_empty()
            // `0,5` is no 0.
            || pattern!(r"^,\d").is_match(after)
            || has_other_unit(parameter, passage.text, value.range())
            || is_conditional(&passage.text[..whole.start()], whole.as_str(), after)
        {
            return None;
        }
        // In "the default branch" and "enabled by default", the word beside "default" is no value.
        let is_announced = match found.name("han") {
            Some(word) => lead.contains(['为', '是', '：']) || word.as_str().chars().count() <= 2,
            None => pattern!(r"(?i)( to| is|[:=：]|\p{Han})\s*$").is_match(lead),
        };
        let ends_clause = pattern!(r"^\s*($|[.,;)\]。，；）(（]|(if|when) )").is_match(after);
        let is_marked = found.name("mark").is_some() && value.start() == 0;
        let value = read(parameter, value.as_str(), is_announced && ends_clause || is_marked)?;
        Some(Stated { value, phrase: passage.part(whole.range()), passage })
    };
    let found = before_value.captures_iter(passage.text).chain(after_value.captures_iter(passage.text));
    found.filter_map(statement).collect()
}

/// Whether a number comes with one unit, and the parameter counts in another: "in milliseconds (default 30s)".
fn has_other_unit(parameter: &Parameter, text: &str, value: std::ops::Range<usize>) -> bool {
    let unit = pattern!(
        r"(?ix) (?-u:\b)((?<ms>ms|millis\w*)|(?<s>s|secs?|seconds?)|(?<min>mins?|minutes?)|(?<h>hours?)|(?<d>days?)|(?<b>bytes?)|(?<kb>kb)|(?<mb>mb))(?-u:\b)
        | (?<ms_>毫秒)|(?<s_>秒)|(?<min_>分钟)|(?<h_>小时)|(?<d_>天)"
    );
    let kind = |found: regex::Captures| {
        unit.capture_names().flatten().find(|name| found.name(name).is_some()).map(|name| name.trim_end_matches('_'))
    };
    let after_number =
        text[value.start..].trim_start_matches(|char: char| char.is_ascii_digit() || ".,".contains(char));
    let own = unit.captures(after_number.trim_start()).filter(|found| found.get_match().start() == 0).and_then(kind);
    let others = [&text[..value.start], " ", &parameter.name.replace('_', " ")].concat();
    own.is_some() && unit.captures_iter(&others).any(|found| kind(found) != own)
}

/// Whether the default holds in one case only, as in "80 for jpeg", "Search defaults to 5" or "For 'edit': ...".
fn is_conditional(before: &str, phrase: &str, after: &str) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(400))..];
    let has_subject = phrase.starts_with("defaults")
        && pattern!(r"\. [A-Z][a-z]+ $").is_match(before)
        && !pattern!(r"(It|This|Value|Optional|Otherwise) $").is_match(before);
    let has_cases = pattern!(r#"For ['"`]"#).find_iter(before).count() > 1;
    let has_condition = pattern!(r"(?i)^( [a-z]+)?,? (for|when|unless|except|on|in|with|or|if) |^\s*[*+×]")
        .is_match(after)
        && !pattern!(r"(?i)^( [a-z]+)?,? (if|when) (not |omitted|un|left |absent|missing)").is_match(after);
    has_subject || has_cases || has_condition
}

/// The value that a spelling stands for, if the parameter takes it.
fn read(parameter: &Parameter, spelling: &str, accepts_bare_word: bool) -> Option<Value> {
    let text = prose::unquoted(spelling);
    let lower = text.to_lowercase();
    if parameter.is_list() {
        return None;
    }
    if parameter.is_boolean() {
        let is_true = matches!(lower.as_str(), "true" | "是" | "开启");
        return (is_true || matches!(lower.as_str(), "false" | "否" | "关闭")).then_some(is_true.into());
    }
    let number = text.replace(',', "").trim_end_matches("ms").trim_end_matches('s').parse::<serde_json::Number>().ok();
    if let Some(number) = number.filter(|_| parameter.is_number() || parameter.keyword("type").is_none()) {
        return Some(number.into());
    }
    if let Some(values) = parameter.keyword("enum") {
        let mut values = values.items().iter().filter_map(Data::as_str);
        return values.find(|value| value.eq_ignore_ascii_case(text)).map(Value::from);
    }
    let is_worked_out =
        pattern!(r"^[A-Z]+_[A-Z_]+$|[<{$]|当前|[今明昨当][天日]|本人|所有|全部|系统|自动|随机|用户|空|不|无|的")
            .is_match(text);
    let is_word = accepts_bare_word && !DESCRIPTIVE.contains(&lower.as_str()) && !text.contains('_');
    (parameter.takes_text() && !is_worked_out && (text != spelling || is_word)).then(|| text.into())
}
