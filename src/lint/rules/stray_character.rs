//! Characters that word processors, chat apps and input methods put into names, commands and patterns.

use crate::catalog::{Shapes, Spec, Traits};
use crate::edit::Operation;
use crate::lint::context::Context;
use crate::lint::slips::look_alikes::{is_invisible, is_punctuation, plain_twin};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::secret;
use crate::text::{Span, Splice, lines};
use crate::yaml::write::{self, Quoting};
use crate::yaml::{Kind, Node, Style, Type, Value, scalar};

pub static RULE: Rule = Rule {
    name: "stray-character",
    summary: "A name, a command or a pattern holds curly quotes, full-width punctuation or an invisible character.",
    explanation: "YAML takes off only straight quotes, and splits a list only at a plain comma. So `“sudo *”` is a \
pattern that begins with a quotation mark, `[a，b]` is one name, and `npx` with a no-break space after it is no program. \
Prompts, labels and other prose may hold any character, and so may a path or a name in another script.

The fix writes the plain characters.",
    bad: "approvals:\n  deny: [“sudo *”]\n",
    good: "approvals:\n  deny: [\"sudo *\"]\n",
};

const CURLY_QUOTES: [char; 10] = ['“', '”', '‘', '’', '„', '‚', '«', '»', '＂', '＇'];
const WIDE_COMMAS: [char; 2] = ['，', '、'];

/// Reports each such scalar, in place of whatever else was found wrong with it.
pub fn check(cx: &Context, findings: &mut Vec<Diagnostic>) {
    if cx.tree.source().is_ascii() {
        return;
    }
    let Some(catalog) = cx.catalog() else { return };
    let mut found = Vec::new();
    for node in cx.tree.nodes().filter(|node| node.as_str().is_some_and(|text| !text.is_ascii())) {
        // An escape such as `\u00a0` is written on purpose.
        if node.style() == Style::BlockScalar || node.spelling().is_ascii() || lines::has_break(node.spelling()) {
            continue;
        }
        let path = node.path();
        if node.is_key() {
            found.extend(check_key(node));
        } else if !catalog.nearest(&path).traits.contains(Traits::PROSE) {
            found.extend(check_value(cx, node, catalog.find(&path).filter(|spec| spec.is_read())));
        }
    }
    let is_covered = |span: Span| found.binary_search_by_key(&span, |stray| stray.span).is_ok();
    findings.retain(|other| !is_covered(other.span) || other.rule.name == super::plaintext_secret::RULE.name);
    findings.extend(found);
}

fn check_key(key: Node) -> Option<Diagnostic> {
    // That is a margin, and `misplaced-key` reports it.
    if key.style() == Style::Plain && key.text().starts_with(char::is_whitespace) {
        return None;
    }
    // `{name：value}` is a mistyped line.
    if key.in_flow() && key.text().contains('：') {
        return None;
    }
    let cleaned = Cleaned::of(key.text()).filter(|cleaned| !cleaned.text.is_empty() && !cleaned.text.contains(' '))?;
    let path = secret::scrub_path(&key.path());
    let message = format!("the name of `{path}` holds {}, so it is not found by that name", cleaned.culprit);
    let rename = vec![Operation::Rename { key: key.id(), to: cleaned.text.as_str().into() }];
    let fix = Fix::new("Write the plain name", rename).certain_if(cleaned.is_certain);
    Some(Diagnostic::new(&RULE, Severity::Error, key.span(), message).key(path).help("retype the name").fix(fix))
}

fn check_value(cx: &Context, node: Node, spec: Option<Spec>) -> Option<Diagnostic> {
    let text = node.text();
    // Of a key that takes anything, or that is not known, only a single word is surely no prose.
    let is_typed = spec.is_some_and(|spec| !spec.shapes.contains(Shapes::ANY));
    if !is_typed && text.trim().contains(' ') {
        return None;
    }
    let (culprit, outcome, fix) = if let Some(fix) = join_quoted(node) {
        ("curly quotes".to_owned(), "it ends before the closing quote", fix)
    } else if let Some(fix) = split_comment(node) {
        ("what only looks like the ` #` of a comment".to_owned(), "the comment is part of the value", fix)
    } else if let Some(fix) = split_items(node, spec) {
        ("a full-width comma".to_owned(), "it is read as one item", fix)
    } else {
        let cleaned = Cleaned::of(text)?;
        let fix = rewrite(node, spec, &cleaned);
        (cleaned.culprit, "that is part of the value", fix)
    };
    let path = secret::scrub_path(&node.path());
    let message = format!("`{path}` is {}, with {culprit}, so {outcome}", cx.show(node));
    let finding = Diagnostic::new(&RULE, Severity::error_if(is_typed && fix.is_certain), node.span(), message);
    Some(Diagnostic { is_slip: true, ..finding.key(path).help("retype it with plain characters").fix(fix) })
}

/// `“a #b”` or `[“a,b”]`: curly quotes protect nothing, so the value ends between them.
fn join_quoted(node: Node) -> Option<Fix> {
    let start = node.content_span().start;
    let rest = node.tree().source()[start..].strip_prefix('“')?;
    let inner = &rest[..rest.find(['“', '”', '\n', '\r'])?];
    let quoted = Span::new(start, start + '“'.len_utf8() + inner.len() + '”'.len_utf8());
    let is_cut_short = rest[inner.len()..].starts_with('”') && quoted.end > node.span().end;
    is_cut_short.then(|| Fix::new("Write plain quotes", vec![Splice::replace(quoted, write::quoted(inner, false))]))
}

/// A comment after a no-break space, or with a full-width `＃`.
fn split_comment(node: Node) -> Option<Fix> {
    let text = node.text();
    if node.style() != Style::Plain || text.starts_with(CURLY_QUOTES) {
        return None;
    }
    let (at, hash) = text.match_indices(['#', '＃']).find(|&(at, _)| text[..at].ends_with(char::is_whitespace))?;
    let (start, value) = (node.content_span().start, text[..at].trim_end());
    let opening = Span::new(start + value.len(), start + at + hash.len());
    let fix = Fix::new("Make it a comment", vec![Splice::replace(opening, " #")]);
    // A name in another script may well hold a wide space or sign.
    value.is_ascii().then(|| fix.certain_if(text[at + hash.len()..].starts_with(' ')))
}

/// `[a，b]`, or `- a，b`, as several items.
fn split_items(node: Node, spec: Option<Spec>) -> Option<Fix> {
    let list = node.parent().filter(|parent| parent.kind() == Kind::List && node.style() == Style::Plain)?;
    let takes_text = spec.is_none_or(|spec| spec.shapes.intersects(Shapes::TEXT | Shapes::NUMERIC | Shapes::ANY));
    if !node.text().contains(WIDE_COMMAS) || !takes_text {
        return None;
    }
    // Who has written dashes or plain commas between the other items may mean a sentence in another script.
    let may_be_sentence = !node.in_flow() || list.items().nth(1).is_some();
    let mut items = Vec::new();
    for part in node.text().split(WIDE_COMMAS).map(str::trim).filter(|part| !part.is_empty()) {
        let is_quoted =
            part.len() > 1 && ['"', '\''].iter().any(|&quote| part.starts_with(quote) && part.ends_with(quote));
        items.push(match Cleaned::of(part) {
            Some(cleaned) => write::flow(&cleaned.text.as_str().into(), Quoting::default()),
            None if may_be_sentence && !part.is_ascii() => return None,
            None if is_quoted || scalar::resolve_plain(part) == Type::Int => part.to_owned(),
            None => write::flow(&part.into(), Quoting::default()),
        });
    }
    let source = node.tree().source();
    let separator = match node.in_flow() {
        true => ", ".to_owned(),
        false => {
            format!("{}{}- ", lines::line_break(source), " ".repeat(lines::column(source, list.content_span().start)))
        }
    };
    let splices = vec![Splice::replace(node.content_span(), items.join(&separator))];
    Some(Fix::new("Write each as an item", splices).certain_if(node.in_flow() && !items.is_empty()))
}

/// The plain text, as the type that its key takes.
fn rewrite(node: Node, spec: Option<Spec>, cleaned: &Cleaned) -> Fix {
    let shapes = spec.map_or(Shapes::ANY, |spec| spec.shapes);
    let takes = |wanted: Shapes| shapes.intersects(wanted | Shapes::ANY);
    let text = cleaned.text.as_str();
    let kind = if node.style() == Style::Plain { scalar::resolve_plain(text) } else { Type::String };
    let is_typed = match kind {
        // Quotes around `off` are there to keep it a word.
        Type::Bool if shapes.intersects(Shapes::TEXT) && !matches!(text, "true" | "false") => false,
        Type::Bool => takes(Shapes::BOOLEAN),
        Type::Int | Type::Float => takes(Shapes::NUMERIC),
        Type::Null => !text.is_empty(),
        _ => false,
    };
    let value = if is_typed { Value::scalar(text, kind) } else { text.into() };
    // `“true”` may be meant as the word or as the boolean, and `“null”` as the word or as nothing.
    let has_one_type = kind == Type::String || (kind != Type::Null && is_typed && !takes(Shapes::TEXT));
    let replace = vec![Operation::Replace { node: node.id(), with: value.into() }];
    Fix::new("Write plain characters", replace).certain_if(cleaned.is_certain && has_one_type)
}

/// A text without its stray characters.
struct Cleaned {
    text: String,
    /// The first of them, in words.
    culprit: String,
    is_certain: bool,
}

impl Cleaned {
    fn of(text: &str) -> Option<Cleaned> {
        let mut cleaned = Cleaned { text: text.to_owned(), culprit: String::new(), is_certain: true };
        cleaned.drop_invisible();
        cleaned.unquote();
        cleaned.narrow();
        (!cleaned.culprit.is_empty()).then_some(cleaned)
    }

    fn change(&mut self, text: String, culprit: String) {
        self.text = text;
        if self.culprit.is_empty() {
            self.culprit = culprit;
        }
    }

    fn drop_invisible(&mut self) {
        let is_other_script = |char: char| !char.is_ascii() && !is_invisible(char) && !is_punctuation(char);
        let mut culprit = None;
        let mut visible = String::new();
        for (at, char) in self.text.char_indices() {
            let (before, after) = (&self.text[..at], &self.text[at + char.len_utf8()..]);
            // Emoji and many scripts need joiners and marks of direction, and a name in one may well hold a wide space.
            let may_be_meant = before.ends_with(is_other_script) || after.starts_with(is_other_script);
            let is_blank = char.is_whitespace() || matches!(char, '\u{200b}' | '\u{feff}');
            let is_padding = is_blank && (before.is_empty() || after.is_empty());
            if !is_invisible(char) || (may_be_meant && !is_padding) {
                visible.push(char);
                continue;
            }
            culprit.get_or_insert(char);
            if char.is_whitespace() {
                visible.push(' ');
            }
        }
        if let Some(char) = culprit {
            let kind = if char.is_whitespace() { "the odd space" } else { "the invisible character" };
            self.change(visible.trim().to_owned(), format!("{kind} U+{:04X}", u32::from(char)));
        }
    }

    /// Editors often curl only one of the two quotes.
    fn unquote(&mut self) {
        let is_quote = |char: char| CURLY_QUOTES.contains(&char) || matches!(char, '"' | '\'');
        let Some(inner) = self.text.strip_prefix(is_quote).and_then(|rest| rest.strip_suffix(is_quote)) else { return };
        let is_curly = self.text.starts_with(CURLY_QUOTES) || self.text.ends_with(CURLY_QUOTES);
        if is_curly && self.text.starts_with(|char| !matches!(char, '"' | '\'')) && !inner.contains(['“', '”']) {
            self.change(inner.to_owned(), "curly quotes".to_owned());
        }
    }

    /// Only in a text that is otherwise ASCII, and no sentence: `报告（旧）` is a fine name for a folder.
    fn narrow(&mut self) {
        let text = self.text.clone();
        let is_sentence = text.starts_with(char::is_uppercase) && text.split(' ').nth(2).is_some();
        if is_sentence || !text.chars().all(|char| char.is_ascii() || is_punctuation(char)) {
            return;
        }
        let is_one_name = !text.contains(' ') && !text.starts_with(['/', '~']);
        let has_single_quotes = text.contains('‘');
        let mut narrow = String::new();
        let mut first = None;
        // What a command has between plain quotes is text, as in `echo "a “b”"`.
        let mut quoted_until = 0;
        for (at, char) in text.char_indices() {
            let begins_word = at == 0 || text[..at].ends_with(' ');
            let rest = &text[at + char.len_utf8()..];
            let plain = match char {
                _ if at < quoted_until => None,
                '"' | '\'' => {
                    quoted_until = rest.find(char).map_or(0, |length| at + length + 2);
                    None
                }
                '–' | '—' if begins_word && rest.starts_with(char::is_alphabetic) => {
                    Some(dashes_of_option(char, rest))
                }
                '–' if is_one_name => Some("-".to_owned()),
                // An apostrophe may be part of a name, as in a Mac's `Kim’s Notes`.
                '’' if !begins_word && !has_single_quotes => None,
                _ => plain_twin(char).map(String::from),
            };
            match plain {
                Some(plain) => {
                    first.get_or_insert(char);
                    narrow += &plain;
                }
                None => narrow.push(char),
            }
        }
        let Some(first) = first else { return };
        let (culprit, is_certain) = match first {
            '–' | '—' => ("a long dash", false),
            '‐' | '‑' | '−' => ("a typographic hyphen", true),
            _ if CURLY_QUOTES.contains(&first) => ("curly quotes", false),
            _ if first.is_alphanumeric() => ("full-width letters or digits", true),
            _ => ("full-width punctuation", true),
        };
        self.is_certain &= is_certain;
        self.change(narrow, culprit.to_owned());
    }
}

/// Autocorrect makes a long dash of the one or two before an option, and the longest only of two.
fn dashes_of_option(dash: char, option: &str) -> String {
    let letters = option.chars().take_while(|char| char.is_alphanumeric() || *char == '-').count();
    let most_for_one_dash = if dash == '—' { 1 } else { 2 };
    if letters > most_for_one_dash { "--".to_owned() } else { "-".to_owned() }
}
