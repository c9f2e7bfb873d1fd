//! A tool's description, less its examples and what it tells of single parameters.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Plan;
use super::clauses::{Known, is_condition};
use super::layout::{self, Section, heading};
use crate::audit::context::Subject;
use crate::audit::prose::Prose;
use crate::audit::rules::call_example;
use crate::audit::tool::Tool;
use crate::text::{Span, Splice, apply_splices, lines};

/// Adds to `told` the passages that belong with each parameter.
pub fn shorten<'d>(tool: &Tool<'d>, old: Prose<'d>, told: &mut [Vec<String>], plan: &mut Plan<'d>) -> String {
    let top = tool.parameters.iter().enumerate().filter(|(_, it)| it.path.len() == 1 && it.schema().is_map());
    let refers_to_examples =
        pattern!(r"(?i)\b(in|see|per|follow) the examples?\b|as shown|如[上下]例|[见照按考]示例|上例");
    let calls = call_example::examples(Subject { tool, parameter: None }, old.text);
    let mut reader = Reader {
        old,
        indexes: top.map(|(index, parameter)| (parameter.name, index)).collect(),
        calls: if refers_to_examples.is_match(old.text) { Vec::new() } else { calls },
        told,
        plan,
        gone: Vec::new(),
    };
    reader.read();
    if reader.gone.is_empty() {
        return old.text.trim().to_owned();
    }
    let text = apply_splices(old.text, reader.gone.into_iter().map(Splice::delete).collect());
    let text = pattern!(r"[ \t]*\r?\n(\s*\n)+").replace_all(&text, "\n\n");
    let text = pattern!(r"[ \t]+\n").replace_all(&text, "\n");
    // A tool is not left without a word.
    if text.trim().is_empty() { old.text } else { &text }.trim().to_owned()
}

struct Reader<'r, 'd> {
    old: Prose<'d>,
    indexes: FxHashMap<&'d str, usize>,
    /// In order.
    calls: Vec<Range<usize>>,
    told: &'r mut [Vec<String>],
    plan: &'r mut Plan<'d>,
    gone: Vec<Span>,
}

impl Reader<'_, '_> {
    fn read(&mut self) {
        let text = self.old.text;
        let all = Vec::from_iter(lines::all(text));
        // A comment in a block of code is no heading.
        let mut is_in_code = false;
        let stays_in_block = |line: &Span, next: &Span| {
            is_in_code ^= is_fence(line.slice(text));
            is_in_code || heading(next.slice(text)).is_none()
        };
        for block in all.chunk_by(stays_in_block) {
            let Some(section) = heading(block[0].slice(text)) else {
                self.read_lines(block, Section::Other);
                continue;
            };
            // A heading goes with the paragraph below it.
            let body = &block[1..];
            let is_underline = |line: Span| pattern!(r"^\s*(-{3,}|={3,})\s*$").is_match(line.slice(text));
            let first =
                body.iter().position(|&line| !is_blank(text, line) && !is_underline(line)).unwrap_or(body.len());
            let kept = self.read_lines(&body[first..], section);
            let is_emptied = first < body.len()
                && kept.first().is_none_or(|line| {
                    is_blank(text, Span::new(lines::previous(text, line.start).map_or(0, |it| it.start), line.start))
                });
            if matches!(section, Section::Parameters | Section::Examples) && is_emptied {
                self.drop_line(block[0]);
                body[..first].iter().filter(|&&line| is_underline(line)).for_each(|&line| self.drop_line(line));
            }
        }
    }

    /// Returns the lines of which something stays.
    fn read_lines(&mut self, block: &[Span], section: Section) -> Vec<Span> {
        let text = self.old.text;
        let mut kept = Vec::new();
        let fenced_examples = if section == Section::Examples { self.fences_with_calls(block) } else { Vec::new() };
        let is_fenced =
            |line: Span| fenced_examples.iter().any(|fence| fence.start <= line.start && line.end <= fence.end);
        for paragraph in block.split(|line| is_blank(text, *line)).filter(|paragraph| !paragraph.is_empty()) {
            if section != Section::Results && self.read_table(paragraph) {
                continue;
            }
            let whole = Span::new(paragraph[0].start, paragraph[paragraph.len() - 1].end);
            let is_of_examples =
                section == Section::Examples && (self.has_call(whole) || paragraph.iter().any(|&line| is_fenced(line)));
            // The indentation of the line that began an entry, and its parameter.
            let mut entry: Option<(usize, usize)> = None;
            for &line in paragraph {
                let (words, indent) = (line.slice(text).trim(), lines::indent(line.slice(text)));
                if is_fenced(line) || is_of_examples && self.is_part_of_example(line) {
                    self.plan.cut("example", words);
                } else if let Some((_, index)) = entry.filter(|&(outer, _)| indent > outer) {
                    let is_field = pattern!(r"^([-*•] |[`*]*[a-z_]\w*[`*]*\s?([(（].*[)）])?[:：])").is_match(words);
                    let joint = if is_field { '\n' } else { ' ' };
                    self.told[index].last_mut().into_iter().for_each(|said| *said = format!("{said}{joint}{words}"));
                } else if let Some((index, said)) = self.entry(words, section) {
                    self.told[index].push(said);
                    entry = Some((indent, index));
                } else {
                    entry = None;
                    if self.read_sentences(line, section) {
                        kept.push(line);
                        continue;
                    }
                }
                self.drop_line(line);
            }
        }
        kept
    }

    /// The blocks of code go whole, and all or none.
    fn fences_with_calls(&self, block: &[Span]) -> Vec<Span> {
        let fences = Vec::from_iter(block.iter().filter(|line| is_fence(line.slice(self.old.text))));
        let fenced = fences.chunks_exact(2).map(|pair| Span::new(pair[0].start, pair[1].end));
        let fenced = Vec::from_iter(fenced);
        if fenced.iter().any(|&code| self.has_call(code)) { fenced } else { Vec::new() }
    }

    /// Tells whether the paragraph is a table of parameters, which then goes.
    fn read_table(&mut self, paragraph: &[Span]) -> bool {
        let rows = layout::table_rows(&Vec::from_iter(paragraph.iter().map(|line| line.slice(self.old.text))));
        let by_index = |(name, said)| Some((*self.indexes.get(name)?, said));
        let Some(rows) = rows.and_then(|rows| rows.into_iter().map(by_index).collect::<Option<Vec<_>>>()) else {
            return false;
        };
        rows.into_iter().for_each(|(index, said)| self.told[index].push(said));
        paragraph.iter().for_each(|&line| self.drop_line(line));
        true
    }

    fn drop_line(&mut self, line: Span) {
        self.gone.push(Span::new(line.start, lines::next_start(self.old.text, line.end)));
    }

    fn calls_in(&self, span: Span) -> impl Iterator<Item = &Range<usize>> {
        let first = self.calls.partition_point(|call| call.end <= span.start);
        self.calls[first..].iter().take_while(move |call| call.start < span.end)
    }

    fn has_call(&self, span: Span) -> bool {
        self.calls_in(span).next().is_some()
    }

    fn beside_calls(&self, span: Span) -> String {
        let inside = |call: &Range<usize>| {
            Span::new(call.start.max(span.start) - span.start, call.end.min(span.end) - span.start)
        };
        apply_splices(span.slice(self.old.text), self.calls_in(span).map(|call| Splice::delete(inside(call))).collect())
    }

    /// A call, its caption or the question that leads to it, but no rule that is stated among them.
    fn is_part_of_example(&self, line: Span) -> bool {
        let rest = self.beside_calls(line);
        let rest = pattern!(r#""[^"]*"|“[^”]*”|「[^」]*」"#).replace_all(&rest, "");
        let is_caption = pattern!(
            r"(?ix) ^\W*(user|assistant|example|input|output|用户|助手|示例|输入|输出)\s?[\d一二三四五]*\s?[:：]
            | ^\s*(```|\#|//|>>>|[\[{]|</example>) | [:：]\s*$"
        );
        let is_rule = is_condition(&rest) && !pattern!(r"(?i)^\W*(user|用户)\s?[:：]").is_match(&rest);
        !is_rule && (self.has_call(line) || is_caption.is_match(&rest) || !rest.contains(char::is_alphabetic))
    }

    /// A line such as `- days (int, optional): How far ahead`.
    fn entry(&self, line: &str, section: Section) -> Option<(usize, String)> {
        let found = pattern!(
            r"^([-*•]|\d+[.)、]|(?<tag>[:@]param|:type))?\s*[`*]*(?<name>\w+)[`*]*( : (?<kind>[a-z]+(, optional)?|\{.*\}.*)$|\s?([(（](?<facts>[^()（）]*)[)）])?\s?([:：]|[-–—] )\s*(?<said>.*))"
        )
        .captures(line)?;
        let index = *self.indexes.get(&found["name"])?;
        let facts = found.name("facts").or(found.name("kind")).map(|facts| facts.as_str());
        let is_typed = facts.is_some_and(|it| pattern!(r"(?i)required|optional|必填|可选").is_match(it));
        let is_entry =
            section == Section::Parameters || section == Section::Other && (is_typed || found.name("tag").is_some());
        let said = found.name("said").map_or("", |said| said.as_str());
        let said = facts.map_or(said.to_owned(), |facts| format!("({facts}) {said}"));
        is_entry.then_some((index, said))
    }

    /// Tells whether anything of the line stays.
    fn read_sentences(&mut self, line: Span, section: Section) -> bool {
        let text = self.old.text;
        // In a list, what is said may hold for one case only.
        let is_prose = section != Section::Results
            && line.slice(text).starts_with(|char: char| char.is_alphabetic() || char == '`');
        let (mut subject, mut stays, mut is_in_example) = (None, false, false);
        let mut previous = "";
        for sentence in self.old.part(line.start..line.end).sentences() {
            let span = Span::new(0, sentence.text.len()).shifted(sentence.start_in(self.old));
            let goes_on = pattern!(
                r"(?i)^(it |defaults? |the default |if (omitted|not )|(valid|allowed|possible) values|must be |默认|可选值|取值|必填)"
            );
            let refers_back = pattern!(r"(?i)\b(it|this (parameter|value|field)|the former)\b|[该此]参数|不[传填]")
                .is_match(sentence.text)
                && !pattern!(r"(?i)\b(tool|function|call|use it|returns?)\b|工具|调用|返回").is_match(sentence.text)
                && self.parts_by_parameter(sentence.text).is_none();
            subject = subject.filter(|_| goes_on.is_match(sentence.text) || refers_back);
            is_in_example = self.is_example(span, is_in_example);
            if is_in_example {
                self.plan.cut("example", sentence.text);
            } else if let Some(index) = subject {
                self.tell(index, sentence.text);
            } else if let Some(parts) =
                self.parts_by_parameter(sentence.text).filter(|_| is_prose && is_whole(text, span))
            {
                subject = parts.last().map(|&(index, _)| index);
                parts.into_iter().for_each(|(index, said)| self.tell(index, said));
            } else if is_prose && self.lists_parameters(sentence.text) {
                self.plan.cut("in the schema", sentence.text);
            } else if is_prose
                && !previous.is_empty()
                && sentence.text.len() > 20
                && Known::of(&[previous]).covers(sentence.text)
            {
                self.plan.cut("said twice", sentence.text);
            } else {
                (stays, previous) = (true, sentence.text);
                continue;
            }
            self.gone.push(Span::new(span.start, lines::skip_blanks(text, span.end)));
        }
        stays
    }

    /// "It takes two parameters: city and days."
    fn lists_parameters(&self, sentence: &str) -> bool {
        let listing = pattern!(
            r"(?x) ^((It|This\ (tool|function))\ (takes|accepts|has)\ (the\ following|\w+)\ (parameters?|arguments?)
            | [该本此]工具(有|接受|包含)\S{1,3}个参数) ([:：](?<names>[\w\ ,、，`]+))? [.。]$"
        );
        let Some(found) = listing.captures(sentence) else { return false };
        let names = found.name("names").map_or("", |names| names.as_str());
        let mut words = pattern!(r"[A-Za-z_][A-Za-z0-9_]*").find_iter(names).map(|word| word.as_str());
        words.all(|word| word == "and" || self.indexes.contains_key(word))
    }

    fn tell(&mut self, index: usize, said: &str) {
        // Each fact is to be a clause of its own.
        let facts = pattern!(
            r"(?x) ^(an?\ )?(?<facts>(required|optional)(\ (string|integer|number|boolean|array))?)(\ parameter)?,?
            \ (and|that|which)\ (it\ )?((is|specifies|should\ contain|contains)\ )?"
        );
        let said = facts.replace(said, "$facts, ");
        self.told[index].push(said.into_owned());
    }

    /// A sentence that is there for the calls in it. Some words must announce them, or the call is all that it has.
    fn is_example(&self, sentence: Span, follows_one: bool) -> bool {
        if !self.has_call(sentence) {
            return false;
        }
        let rest = self.beside_calls(sentence);
        let opening = pattern!(
            r"(?i)^\W*(for (example|instance)|(an? |usage |another )?examples?|usage|e\.g\.|similarly|likewise|(调用|使用)?(示例|范例)|例如|[再又]?比如|举例|用法)"
        );
        // A call that stands alone in a list is the point of its item.
        let line = &self.old.text[lines::start(self.old.text, sentence.start)..];
        let is_bare = !rest.contains(char::is_alphabetic) && !pattern!(r"^([ \t]|\d+[.)、])").is_match(line);
        let asked = pattern!(r#"(?i)(if|when) (the |a )?user (asks|says|wants)|如果用户|"[^"]*"|“[^”]*”"#)
            .replace_all(&rest, "");
        is_bare || (follows_one && rest.len() < 40 || opening.is_match(&rest)) && !is_condition(&asked)
    }

    /// "The `days` parameter sets how far ahead", or "days 默认为 3，unit 可选 C 或 F".
    fn parts_by_parameter<'s>(&self, sentence: &'s str) -> Option<Vec<(usize, &'s str)>> {
        let opening = pattern!(
            r"(?x) (^((Parameters|Args|Arguments|参数说明|参数)[:：]\ ?|其中，?\ ?)? | [，；]\ ?|;\ ) (?<lead>[Tt]he\ |[Pp]arameter\ |参数\ ?)? `?(?<name>[A-Za-z_][A-Za-z0-9_]*)`?
            (?<link> \ (parameter|argument)\ | \ ?参数 | \ ?[:：]\ ? | \ ? )"
        );
        let verb = pattern!(r"^(\p{Han}|[(（]|(is|defaults|must\ be|can\ be|specifies)\ )");
        let starts = opening.captures_iter(sentence).filter_map(|found| {
            let (whole, index) = (found.get_match(), *self.indexes.get(&found["name"])?);
            // "The file is deleted" is not about `file`, and "a 和 b" is about two.
            let (rest, is_linked) = (&sentence[whole.end()..], !found["link"].trim().is_empty());
            let has_article = found.name("lead").is_some_and(|lead| lead.as_str().ends_with("he "));
            let is_about =
                (is_linked || !has_article && verb.is_match(rest)) && !rest.starts_with(['和', '与', '或', '及']);
            is_about.then_some((index, whole.range()))
        });
        let starts = Vec::from_iter(starts);
        let ends = starts.iter().skip(1).map(|(_, next)| next.start).chain([sentence.len()]);
        let said = |text: &'s str| text.strip_prefix("is ").unwrap_or(text);
        let parts = starts.iter().zip(ends).map(|((index, opening), end)| (*index, said(&sentence[opening.end..end])));
        (starts.first()?.1.start == 0).then(|| parts.collect())
    }
}

/// Whether a sentence is not a piece of one that is wrapped over several lines.
fn is_whole(text: &str, sentence: Span) -> bool {
    let (before, after) = (text[..sentence.start].trim_end(), &text[sentence.end..]);
    let stops = ['.', '。', '!', '！', ':', '：', '；'];
    (before.is_empty() || before.ends_with(stops) || text[before.len()..sentence.start].matches('\n').count() > 1)
        && (sentence.slice(text).ends_with(stops) || after.trim().is_empty() || after.starts_with("\n\n"))
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") && line.matches("```").count() == 1
}

fn is_blank(text: &str, line: Span) -> bool {
    line.slice(text).trim().is_empty()
}
