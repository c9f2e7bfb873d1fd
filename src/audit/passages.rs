//! What a tool's description says of each of its parameters.

use rustc_hash::FxHashMap;

use super::prose::Prose;
use super::tool::Tool;
use super::words::is_han;

/// For each parameter, its own description and then what the tool's says of it, as a docstring's `Args:` does.
pub fn passages<'d>(tool: &Tool<'d>) -> Vec<Vec<Prose<'d>>> {
    let mut passages: Vec<Vec<_>> = tool.parameters.iter().map(|it| it.description.into_iter().collect()).collect();
    let Some(description) = tool.description else { return passages };
    let top = tool.parameters.iter().enumerate().filter(|(_, parameter)| parameter.path.len() == 1);
    let indexes: FxHashMap<_, _> = top.map(|(index, parameter)| (parameter.name, index)).collect();
    let text = description.text;
    let mentions = pattern!(r"[A-Za-z_][A-Za-z0-9_]*").find_iter(text).filter_map(|word| {
        let index = *indexes.get(word.as_str())?;
        Some((index, word.range(), mention(&text[..word.start()], word.as_str(), &text[word.end()..])?))
    });
    let mut mentions = mentions.peekable();
    while let Some((index, name, kind)) = mentions.next() {
        let rest = description.part(name.end..mentions.peek().map_or(text.len(), |(_, next, _)| next.start));
        passages[index].extend(match kind {
            Mention::Entry => Some(rest.part(0..rest.text.find('\n').unwrap_or(rest.text.len()))),
            Mention::InSentence => rest.sentences().next(),
        });
    }
    if let Some((index, sentence)) = implied_default(tool, description) {
        passages[index].push(sentence);
    }
    passages
}

/// A sentence such as "Returns 10 results by default", where the tool's only number is one of that unit.
fn implied_default<'d>(tool: &Tool<'d>, description: Prose<'d>) -> Option<(usize, Prose<'d>)> {
    let mut numbers = tool.parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_number());
    let (index, parameter) = numbers.next().filter(|_| numbers.next().is_none())?;
    let sentence = description.sentences().find(|sentence| pattern!(r"(?i)default|默认").is_match(sentence.text))?;
    let unit = pattern!(r"[0-9] ?(\p{Han}|[a-z]{3,})").captures(sentence.text)?.get(1)?.as_str();
    let is_its_unit = parameter.name.contains(unit) || parameter.description.is_some_and(|it| it.text.contains(unit));
    is_its_unit.then_some((index, sentence))
}

enum Mention {
    /// A line of its own, as `days (int): ...`.
    Entry,
    InSentence,
}

/// Whether a word stands for the parameter of that name. `limit` and `type` are ordinary words too.
fn mention(before: &str, word: &str, after: &str) -> Option<Mention> {
    let lead = before.trim_end_matches([' ', '\t', '-', '*', '•', '`']);
    let begins_line = lead.is_empty() || lead.ends_with('\n') || lead.ends_with(":param");
    if begins_line && pattern!(r"^[`*]*\s?([:：(（]|- )").is_match(after) {
        return Some(Mention::Entry);
    }
    let is_name = word.contains('_')
        || before.ends_with('`')
        || lead.ends_with(|char| is_han(char) || "。，；：、".contains(char))
        || pattern!(r"^\s?(\p{Han}|:|\(|(parameter|argument|defaults|must be|can be|is one of|is optional)\b)")
            .is_match(after);
    (is_name && !after.starts_with('=')).then_some(Mention::InSentence)
}
