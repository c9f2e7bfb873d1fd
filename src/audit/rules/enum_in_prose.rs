use std::ops::Range;

use crate::audit::context::{Context, Subject};
use crate::audit::parameter::Parameter;
use crate::audit::prose::{self, Prose};
use crate::audit::{tokens, words};
use crate::lint::Rule;

pub static RULE: Rule = Rule {
    name: "enum-in-prose",
    summary: "A description lists the allowed values, and the schema does not.",
    explanation: "An `enum` lets a provider constrain what the model writes and a server refuse the rest; a sentence \
does neither. `audit` warns of a closed list of literal values, as after `one of` or `可选值`. A list of examples, or \
one that ends in `etc.` or `等`, is open and is left alone, and so is one of values to avoid.

The tokens of the list count as wasted; the keyword takes some of them back. There is no fix.",
    bad: "name: get_weather\nparameters:\n  unit: {type: string, description: 'One of: celsius, fahrenheit'}\n",
    good: "name: get_weather\nparameters:\n  unit: {type: string, enum: [celsius, fahrenheit]}\n",
};

/// Words in the names of parameters that choose among a few values.
const CHOOSING: &str = "type kind mode format unit order sort status state level direction action method priority \
severity visibility style role operation strategy scope quality language lang";
/// Words that show a type or a format to be a pattern, as `text/plain` and `YYYY/MM/DD` are.
const PATTERNED: &str = "date time content mime media";
/// How many bytes before and after a list may qualify it.
const REACH: usize = 200;

pub fn check(cx: &mut Context, subject: Subject, parameter: &Parameter, passages: &[Prose]) {
    if parameter.is_enumerated() || parameter.is_boolean() || parameter.is_object() {
        return;
    }
    let Some((passage, list)) = passages.iter().find_map(|&it| Some((it, closed_list(parameter, it)?))) else {
        return;
    };
    let spell = |value: &&str| match prose::unquoted(value) {
        number if parameter.is_number() => number.to_owned(),
        text => serde_json::Value::from(text).to_string(),
    };
    let values = subject.quote(&list.values.iter().map(spell).collect::<Vec<_>>().join(", "), passage);
    let phrase = passage.part(list.range);
    let place = if parameter.is_list() { " under `items`" } else { "" };
    let finding = subject.finding(&RULE, cx.span(phrase), "has its allowed values in prose and not in the schema");
    let help = format!("write `enum: [{values}]`{place}, and keep only what the values do not say themselves");
    cx.report(finding.help(help), tokens::count(phrase.text));
}

pub struct List<'t> {
    pub range: Range<usize>,
    pub values: Vec<&'t str>,
    quoted: usize,
    /// How many values come with a few words that explain them.
    pub glossed: usize,
    /// Whether "or" or a bar joins the values. Commas alone also join ordinary words.
    offers_choice: bool,
    /// Whether words such as "one of" lead to it.
    pub is_announced: bool,
    /// Whether it is one word that was cut at its slashes, as `asc/desc` is.
    pub is_split: bool,
}

impl List<'_> {
    /// Whether its form alone shows that these are all the values.
    fn looks_closed(&self, text: &str) -> bool {
        let count = self.values.len();
        self.quoted == count && (self.offers_choice || count > 2)
            || self.glossed == count && self.values.iter().all(|value| !value.starts_with(char::is_uppercase))
            || pattern!(r"(?i)[(（](default|默认)[)）]").is_match(&text[self.range.clone()])
            || pattern!(r"^\s*(之一|中的一|[两三四五]种)").is_match(&text[self.range.end..])
    }
}

/// Whether the name is that of a choice among a few values.
pub fn chooses(parameter: &Parameter) -> bool {
    let name = words::meaningful(parameter.name);
    let has_any = |words: &str| words.split(' ').any(|word| name.iter().any(|own| own == word));
    has_any(CHOOSING) && !has_any(PATTERNED)
}

pub fn closed_list<'t>(parameter: &Parameter, passage: Prose<'t>) -> Option<List<'t>> {
    let text = passage.text;
    // A text that joins several values cannot be an enum.
    if !parameter.is_list()
        && pattern!(r"(?i)(comma|space|pipe)[ -](separated|delimited)|separated by|分隔").is_match(text)
    {
        return None;
    }
    let opening = pattern!(
        r"(?ix) (?<closed> (?-u:\b)( one\ of(\ the\ following(\ values)?)? | (valid|allowed|possible|accepted|supported|available)\ \w+(\ are|\ ?:)
            | (options|choices|values|enum|allowed|supported)(\ are|\ ?:) )
          | 可选值|可選值|可选项|可选[:：]|取值范围|取值|枚举值?|只能|仅支持|仅限|必须是 ) [为是有]?[\s:：]*
        | ( (?-u:\b)((must|can|should)\ be(\ either)?|either|supports|accepts)\  | 可以是|支持|可选|可为 | [:：(（，] | ,\ | \ [-—]\ | ^ )\s*"
    );
    // Further on, a list that nothing announces is as likely to be about something else.
    let introduction = passage.sentences().nth(2).map_or(text.len(), |third| third.start_in(passage));
    let mut offset = 0;
    while let Some(found) = opening.captures_at(text, offset) {
        let (lead, is_closed) = (found.get_match(), found.name("closed").is_some());
        let list = read_list(text, lead.end());
        let end = list.range.end;

        // After a comma, these may be the last of a longer list.
        let is_tail = lead.as_str().starts_with(',') && list.values.len() > 2;
        if list.values.len() > 1
            && list.values.iter().all(|value| parameter.takes_text() || prose::unquoted(value).parse::<f64>().is_ok())
            && (list.quoted == 0 || list.quoted == list.values.len())
            && !text[..end].ends_with('等')
            && !is_open(&text[..lead.end()], &text[end..])
            && is_of_whole_value(parameter, &text[..lead.end()], &list)
            && !is_negated(&text[..lead.end()], &text[end..])
            && (is_closed || !is_tail && lead.end() < introduction && (list.looks_closed(text) || chooses(parameter)))
        {
            return Some(List {
                range: if is_closed { lead.start() } else { lead.end() }..end,
                is_announced: is_closed,
                ..list
            });
        }
        offset = text.ceil_char_boundary(if list.values.len() > 1 { end } else { lead.end() }.max(offset + 1));
        if offset == text.len() {
            break;
        }
    }
    None
}

/// Whether the words around a list make it a sample, one case of several, or part of a longer sentence.
fn is_open(before: &str, after: &str) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let is_sample =
        pattern!(r"(?i)(\b(e\.?g\b\.?|examples?\b|such as|like\b|includ|common|typical)|如|常见|常用)([^.。]|\.\S)*$");
    let is_one_case = pattern!(r"(^|\. )(If|When|For) [^.,:]*[,:] [^.]*$").is_match(before);
    let goes_on = pattern!(r"(?i)^[\s,，、]*(etc|\.\.\.|…|等|or |and |或)");
    let ends = pattern!(r"(?i)^[ \t]*($|[\r\n.;)。；）(（，]|, default|之一|中的|其中|[两三四五]种)");
    let takes_others =
        pattern!(r"(?i)\b(custom|arbitrary|any other \w+ (works|is (also|accepted|passed)))\b|自定义|也可");
    is_sample.is_match(before)
        || is_one_case
        || goes_on.is_match(after)
        || !ends.is_match(after)
        || takes_others.is_match(&after[..after.floor_char_boundary(REACH)])
}

/// Whether the list has values of the parameter itself, and not a path's formats, a template's variables or patterns.
fn is_of_whole_value(parameter: &Parameter, before: &str, list: &List) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let name = words::meaningful(parameter.name);
    let subject = pattern!(
        r"(?ix) \b(valid|allowed|possible|accepted|supported|available)\ (?<listed>\w+)(\ are|\ ?:)\s*$
        | (^|[.;]\ )(the\ )?(?<part>\w+)\ (is|(must|can|should)\ be)\ (one\ of|either)[\s:]*$"
    );
    let noun = subject.captures(before).and_then(|found| found.name("listed").or(found.name("part")));
    let is_own = |noun: regex::Match| {
        pattern!(r"(?i)^(values?|options?|choices?|it|this)$").is_match(noun.as_str())
            || words::meaningful(noun.as_str()).iter().all(|word| name.contains(word))
    };
    let has_parts = pattern!(r"(?i)\b(path|template|json\b|regex|expression|flags)|路径|模板|表达式").is_match(before)
        || name.last().is_some_and(|word| matches!(word.as_str(), "path" | "file" | "url" | "query"));
    let joins_several = !parameter.is_list()
        && pattern!(r"(?i)\b(one or more|combination|multiple|several|any of)\b|多个|组合").is_match(before);
    // Among plain words, `SHA` or `YYYY-MM-DD` stands for a kind of value.
    let has_capitals = |value: &&str| value.contains(char::is_uppercase);
    let is_mixed = list.quoted == 0
        && list.values.iter().any(has_capitals)
        && list.values.iter().any(|value| !has_capitals(value) && value.chars().all(|char| char.is_ascii_lowercase()));
    noun.is_none_or(is_own) && !has_parts && !joins_several && !is_mixed
}

/// Whether its sentence may make a list one of values to avoid.
fn is_negated(before: &str, after: &str) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let stop = pattern!(r"[.!?]\s|[。！？]|\n\s*\n");
    let before = stop.split(before).last().unwrap_or_default();
    let after = stop.split(&after[..after.floor_char_boundary(REACH)]).next().unwrap_or_default();
    let denial = pattern!(r"(?i)\b(not|no|none|never|neither|cannot|except|but|besides|other than|apart from)\b|n't");
    let rejection = pattern!(
        r"(?ix) \b(disallow|invalid|unsupported|unavailable|illegal|forbid|prohibit|reserved|banned|blocked|deni|reject|exclud
        |avoid|deprecated|obsolete|not\ (allowed|accepted|supported|valid))
        | 不(能|可|得|允许|支持|接受|要|应|是)|禁止|禁用|除了|除外|以外|排除|无效|非法|保留"
    );
    denial.is_match(before) || rejection.is_match(before) || rejection.is_match(after)
}

/// The values from `start` on, each perhaps with a few words that explain it.
fn read_list(text: &str, start: usize) -> List<'_> {
    let item = pattern!(
        r#"(?x) ^\[?([-*•]\ )?( (?<quoted>"[^"\n]{1,40}"|'[^'\n]{1,40}'|`[^`\n]{1,40}`|“[^”\n]{1,40}”|「[^」\n]{1,40}」)
          | (?<bare>[A-Za-z0-9_]+([.+/-][A-Za-z0-9_]+)*|[\p{Han}--[或和之]]{1,4}) )
        (?<gloss> \ ?[(（][^()（）\n]{1,80}[)）] | (\ ?[=：]|:\ |\ -\ |\ for\ |\ ?表示|\ ?代表)[^,，;；、.。)）\n]{1,80} | -\p{Han}{1,12} )?\]?"#
    );
    let separator =
        pattern!(r"^((?<choice>,? or |\s*\|\s*|，?\s*或者?\s*)|,? and |\s*和\s*|\s*[,，、/;；]\s*|\.?\s*\n\s*[-*•] )");
    let mut list = List {
        range: start..start,
        values: Vec::new(),
        quoted: 0,
        glossed: 0,
        offers_choice: false,
        is_announced: false,
        is_split: false,
    };
    let mut offset = start;
    while let Some(found) = item.captures(&text[offset..]) {
        let Some(value) = found.name("quoted").or(found.name("bare")).map(|value| value.as_str()) else { break };

        // Values are written alike, so a word of another kind begins the rest of the sentence.
        let is_alike = |first: &&str| first.starts_with(words::is_han) == value.starts_with(words::is_han);
        let ends_list =
            pattern!(r"(?i)^(etc|defaults?|or|and|optional|required)$|^(默认|可选|必填|支持)").is_match(value);
        if ends_list || !list.values.first().is_none_or(is_alike) {
            break;
        }
        list.values.push(value);
        list.quoted += usize::from(found.name("quoted").is_some());
        list.glossed += usize::from(found.name("gloss").is_some());
        list.range.end = offset + found.get_match().end();
        let Some(joint) = separator.captures(&text[list.range.end..]) else { break };
        list.offers_choice |= joint.name("choice").is_some();
        offset = list.range.end + joint.get_match().end();
    }
    settle_slashes(list)
}

/// A slash parts the values only where nothing else does: `asc/desc`, but `image/png, image/jpeg`.
fn settle_slashes(mut list: List) -> List {
    let with_slash =
        list.values.iter().filter(|value| value.contains('/') && prose::unquoted(value) == **value).count();
    let is_one_value = pattern!(
        r"^(application|audio|font|image|multipart|text|video)/|(^|/)([A-Za-z]|(?i:yy|yyyy|mm|dd))(/|$)|^[A-Z][a-z]+/[A-Z]"
    );
    match list.values[..] {
        [only] if with_slash == 1 && !is_one_value.is_match(only) => {
            (list.values, list.is_split) = (only.split('/').collect(), true);
        }
        // `json/csv or xml` may be two values or three.
        [_, _] if with_slash == 1 => list.values.clear(),
        _ => {}
    }
    list
}
