//! One description for a parameter, of all that is said about it, with its default and its values in the schema.

use std::ops::Range;

use serde_json::Value;

use super::Plan;
use super::certainty;
use super::clauses::{Known, around, clauses, depends, is_condition, joined, without};
use crate::audit::data::{Content, Data};
use crate::audit::parameter::Parameter;
use crate::audit::privacy;
use crate::audit::prose::{self, Prose};
use crate::audit::rules::default_in_prose::{self, Stated};
use crate::audit::rules::{enum_in_prose, redundant_description};
use crate::audit::tool::Tool;
use crate::text::Span;

/// Each cut reads the text again, so one that is longer is left as it is.
const LONGEST: usize = 4000;
const SAID: &str = "in the schema";

/// `told` is what the tool's description said of it, and `purpose` what the tool is for.
pub fn shorten<'d>(tool: &Tool<'d>, parameter: &Parameter<'d>, told: &[String], purpose: &str, plan: &mut Plan<'d>) {
    let schema = parameter.schema();
    let own = parameter.description.map_or("", |prose| prose.text.trim());
    let mut texts = [own.to_owned(), told.iter().fold(String::new(), |all, text| joined(&all, text))];
    let is_secret = parameter.path.iter().any(|name| privacy::names_secret(name));
    // What is told on lines of its own is about the parameter's fields.
    let has_fields = texts[1].contains('\n');
    if !is_secret && !has_fields && texts.iter().all(|text| text.len() <= LONGEST) {
        let has_values = move_values(parameter, &mut texts, plan);
        move_default(tool, parameter, &mut texts, has_values, plan);
        for text in &mut texts {
            drop_clauses(text, SAID, plan, |clause| schema_says(parameter, clause));
        }
        drop_repeats(parameter, &mut texts, purpose, plan);
    }
    let mut text = joined(&texts[0], &texts[1]);
    if redundant_description::repeats(parameter.name, &text) && schema.members().count() > 1 {
        plan.cut("in the name", &std::mem::take(&mut text));
    }
    if text != own && (!text.is_empty() || schema.members().count() > 1) {
        plan.set(schema, "description", (!text.is_empty()).then(|| text.into()));
    }
}

/// The rules read descriptions, and these texts are in no file.
fn as_data(text: &str) -> Data {
    Data { span: Span::default(), content: Content::Text(text.to_owned()) }
}

/// Tells whether the schema has a list of values afterwards.
fn move_values<'d>(parameter: &Parameter<'d>, texts: &mut [String; 2], plan: &mut Plan<'d>) -> bool {
    let holder = if parameter.is_list() { parameter.schema().get("items") } else { Some(parameter.schema()) };
    // With several types, as with a null among them, a list of values would shut some out.
    let has_one_type =
        |schema: &&Data| matches!(schema.get("type").and_then(Data::as_str), Some("string" | "integer" | "number"));
    let Some(holder) = holder.filter(has_one_type) else {
        return parameter.is_enumerated();
    };
    let mut known = holder.get("enum").map(|values| Vec::from_iter(values.items().iter().map(Data::to_json)));
    let both = texts.each_ref().map(|text| as_data(text));
    let stated_default = default_in_prose::stated(parameter, &Vec::from_iter(both.iter().filter_map(Prose::of)));
    let default = parameter.own_default().map(Data::to_json).or(stated_default.map(|stated| stated.value));
    let default = default.filter(|_| !parameter.is_list());
    for index in 0..texts.len() {
        let data = as_data(&texts[index]);
        let Some(list) = Prose::of(&data).and_then(|prose| enum_in_prose::closed_list(parameter, prose)) else {
            continue;
        };
        let value = |spelling: &&str| match prose::unquoted(spelling) {
            number if parameter.is_number() => number.parse::<serde_json::Number>().ok().map(Value::from),
            word => Some(word.into()),
        };
        let Some(values) = list.values.iter().map(value).collect::<Option<Vec<Value>>>() else { continue };
        // Only an announcement or the default tells `asc/desc` from `owner/repo`.
        let is_sure = !list.is_split || list.is_announced || default.is_some();
        if certainty::is_whole_set(&list, texts, index)
            && is_sure
            && known.is_none()
            && !parameter.is_enumerated()
            && default.as_ref().is_none_or(|default| values.contains(default))
        {
            plan.set(holder, "enum", Some(values.clone().into()));
            known = Some(values.clone());
        }
        let is_known = |known: &Vec<Value>| known.len() == values.len() && values.iter().all(|it| known.contains(it));
        if list.glossed == 0 && known.as_ref().is_some_and(is_known) {
            drop_phrase(&mut texts[index], list.range, plan);
        }
    }
    known.is_some() || parameter.is_enumerated()
}

fn move_default<'d>(
    tool: &Tool<'d>,
    parameter: &Parameter<'d>,
    texts: &mut [String; 2],
    has_values: bool,
    plan: &mut Plan<'d>,
) {
    let data = texts.each_ref().map(|text| as_data(text));
    let passages = Vec::from_iter(data.iter().filter_map(Prose::of));
    let Some(Stated { value, phrase, .. }) = default_in_prose::stated(parameter, &passages) else { return };
    let agrees = match parameter.keyword("default") {
        Some(default) => default.to_json() == value,
        // Strict mode takes no default.
        None => {
            parameter.required.is_none()
                && !tool.is_strict
                && certainty::is_literal(tool, parameter, &value, phrase.text, has_values)
        }
    };
    for (text, data) in texts.iter_mut().zip(&data).filter(|_| agrees) {
        let Some(whole) = Prose::of(data) else { continue };
        let Some(phrase) = default_in_prose::stated(parameter, &[whole]).map(|stated| stated.phrase) else { continue };
        let start = phrase.start_in(whole);
        // In "json (default) or text", the value has another job too.
        let is_mark = phrase.text.ends_with([')', '）']);
        let is_set =
            |plan: &Plan| plan.changes.iter().any(|it| it.key == "default" && it.map.span == parameter.schema().span);
        if !is_mark
            && drop_phrase(text, start..start + phrase.text.len(), plan)
            && !is_set(plan)
            && parameter.keyword("default").is_none()
        {
            plan.set(parameter.schema(), "default", Some(value.clone()));
        }
    }
}

/// Drops the clause of a phrase, unless it says more than the phrase and the rest of the text do.
fn drop_phrase(text: &mut String, phrase: Range<usize>, plan: &mut Plan) -> bool {
    let mut clause = around(text, phrase.clone());
    // In "Unit: celsius or kelvin", the label stays.
    let label = text[clause.start..phrase.start].trim_end().strip_suffix([':', '：']).map(str::len);
    let lead = pattern!(
        r"(?i)\b(and|either|can|must|may|supports|accepts)\b|(if|when) (omitted|not (specified|provided|given|set))|可以|可选|支持|可为"
    );
    let rest = [&text[clause.start + label.unwrap_or(0)..phrase.start], " ", &text[phrase.end..clause.end]].concat();
    let omitted = pattern!(
        r"(?i)(if|when) (omitted|not (specified|provided|given|set)), $|(如果|若)?[不未](传|填|指定|提供)[时则]?，$"
    );
    if let Some(found) = omitted.find(&text[..clause.start]) {
        clause.start = found.start();
    }
    let known = Known::of(&[&text[..clause.start], &text[clause.end..]]);
    if depends(text, &clause) || !known.covers(&lead.replace_all(&rest, "")) {
        return false;
    }
    if let Some(label) = label {
        plan.cut(SAID, &text[phrase.start..clause.end]);
        text.replace_range(clause.start + label..clause.end, "");
    } else {
        plan.cut(SAID, &text[clause.clone()]);
        *text = without(text, clause);
    }
    true
}

fn drop_clauses(text: &mut String, reason: &'static str, plan: &mut Plan, is_spare: impl Fn(&str) -> bool) {
    while let Some(clause) = clauses(text).into_iter().rfind(|it| is_spare(&text[it.clone()]) && !depends(text, it)) {
        plan.cut(reason, &text[clause.clone()]);
        *text = without(text, clause);
    }
}

/// Whether a clause gives no more than the type, a bound, or whether it is required, and the schema agrees.
fn schema_says(parameter: &Parameter, clause: &str) -> bool {
    let fact = pattern!(
        r"(?ix) (?<required>\b(required|mandatory)\b|必填|必需|必选|必传) | (?<optional>\boptional\b|非必[填需]|可选|选填)
        | (?<text>\bstr(ing)?\b|字符串) | (?<number>\b(int(eger)?|number|float)\b|整数|整型|数字) | (?<flag>\bbool(ean)?\b|布尔)
        | (?<list>\b(array|list)\b|数组)
        | (\bmax(imum)?|最大值?|最多)(\ is|\ of|[:：为])?\ ?(?<maximum>[0-9]+) | (\bmin(imum)?|最小值?|最少)(\ is|\ of|[:：为])?\ ?(?<minimum>[0-9]+)
        | (\b(between|from|range:?)\ |(取值)?范围[:：为是]?\ ?)(?<least>[0-9]+)\ ?(and|to|[-~到至])\ ?(?<most>[0-9]+)"
    );
    let agrees = |found: regex::Captures| {
        let has = |name| found.name(name).is_some();
        let bound = |keyword, name| {
            let stated = parameter.keyword(keyword)?.to_json().to_string();
            Some(stated == found.name(name)?.as_str())
        };
        has("required") && parameter.required.is_some()
            || has("optional") && parameter.required.is_none()
            || has("text") && parameter.keyword("type").is_some() && parameter.takes_text()
            || has("number") && parameter.is_number()
            || has("flag") && parameter.is_boolean()
            || has("list") && parameter.is_list()
            || bound("maximum", "maximum").or(bound("minimum", "minimum")) == Some(true)
            || [bound("minimum", "least"), bound("maximum", "most")] == [Some(true); 2]
    };
    fact.is_match(clause)
        && fact.captures_iter(clause).all(agrees)
        && Known::of(&["type 类型 项 值 此 一个"]).covers(&fact.replace_all(clause, " "))
}

/// Of what both texts say, the fuller wording stays.
fn drop_repeats(parameter: &Parameter, [own, told]: &mut [String; 2], purpose: &str, plan: &mut Plan) {
    if told.is_empty() {
        return;
    }
    let is_in = |clause: &str, other: &str| other.to_lowercase().contains(&clause.to_lowercase()) && clause.len() > 12;
    let known = Known::of(&[own, parameter.name, purpose]);
    drop_clauses(told, "said twice", plan, |clause| known.covers(clause) || is_in(clause, own));
    // The same words say something else after a `not`.
    if !told.is_empty() && !is_condition(told) && Known::of(&[told, parameter.name]).covers(own) && !own.is_empty() {
        plan.cut("said twice", &std::mem::take(own));
    }
}
