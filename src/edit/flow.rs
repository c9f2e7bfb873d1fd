//! Splices between brackets and braces, on one line or many.

use super::changes::Comments;
use super::splicer::Splicer;
use super::{Draft, layout};
use crate::text::{Span, Splice, lines};
use crate::yaml::{Entry, MapKey, Node, Style, write};

/// An item or an entry, and the comma after it.
struct Member<'t> {
    value: Node<'t>,
    span: Span,
    comma: Option<Span>,
}

impl Member<'_> {
    fn end_with_comma(&self) -> usize {
        self.comma.map_or(self.span.end, |comma| comma.end)
    }
}

fn members_of<'t>(collection: Node<'t>, text: &str) -> Vec<Member<'t>> {
    let mut members: Vec<Member> = Vec::new();
    for value in collection.children().filter(|child| !child.is_key()) {
        let gap = members.last().map_or(collection.content_span().start + 1, Member::end_with_comma);
        // The `?` of an explicit key lies before the key's span.
        let start = value.key().unwrap_or(value).span().start.min(lines::skip_trivia(text, gap));
        let span = Span::new(start, value.span().end);
        let next = Span::of_char(text, lines::skip_trivia(text, span.end));
        members.push(Member { value, span, comma: (next.slice(text) == ",").then_some(next) });
    }
    members
}

impl<'t> Splicer<'t> {
    pub fn replace_in_flow(&mut self, node: Node<'t>, draft: &Draft) {
        let span = node.span();
        let lead = match span.is_empty() {
            true if node.key().is_some_and(|key| key.span().end < span.start) => " ",
            // Directly after an anchor or a tag, the colon would be part of its name.
            true if node.key().is_some_and(|key| key.content_span().is_empty()) => " : ",
            true => ": ",
            false => "",
        };
        self.splices.push(Splice::replace(span, format!("{lead}{}", self.renderer.flow(draft, Some(node)))));
    }

    pub fn reshape_flow(&mut self, node: Node<'t>) {
        let text = self.text;
        let members = members_of(node, text);
        let removal = |member: &Member| self.changes.removed.get(&member.value.id()).copied();
        let Some(last_kept) = members.iter().rposition(|member| removal(member).is_none()) else { return };
        let removals: Vec<_> =
            members.iter().enumerate().filter_map(|(index, member)| Some((index, removal(member)?))).collect();
        for (index, comments) in removals {
            self.remove_from_flow(&members[index], comments, index > last_kept);
        }
        let trailing_comma = members.last().is_some_and(|last| last.comma.is_some());
        self.close_flow(node, &members[last_kept], trailing_comma);
    }

    /// A line level with the key, mostly that of the closing bracket, is invalid YAML. The parsers let it pass only after
    /// an unquoted value, so it is indented when none is left before it.
    pub fn keep_parsable(&mut self, outermost: Node<'t>) {
        let is_changed = |node: Node| {
            self.changes.removed.contains_key(&node.id()) || self.changes.replaced.contains_key(&node.id())
        };
        let excuses = |node: Node| {
            let value = if node.is_key() { Entry::of_key(node).value } else { node };
            node.is_scalar() && node.style() == Style::Plain && !value.ancestry().any(is_changed)
        };
        let Some(owner) = layout::Member::of(outermost).filter(|_| !is_changed(outermost)) else { return };
        let end =
            outermost.subtree().find(|&node| excuses(node)).map_or(outermost.span().end, |node| node.span().start);
        let (text, step) = (&self.text[..end], " ".repeat(self.renderer.habits.indent));
        let is_shallow =
            |line: &Span| lines::indent(line.slice(text)) <= owner.column && !lines::ends_line(text, line.start);
        let shallow = lines::below(text, outermost.content_span().start).filter(is_shallow);
        self.splices.extend(shallow.map(|line| Splice::insert(line.start, &step)));
    }

    fn remove_from_flow(&mut self, member: &Member, comments: Comments, in_tail: bool) {
        let text = self.text;
        let adjacent_comma = member.comma.filter(|comma| !lines::has_break(&text[member.span.end..comma.start]));
        self.splices.extend(member.comma.filter(|_| adjacent_comma.is_none()).map(Splice::delete));
        let span = Span::new(member.span.start, adjacent_comma.map_or(member.span.end, |comma| comma.end));
        match (lines::begins_line(text, span.start), lines::ends_line(text, span.end)) {
            (true, true) => self.delete_lines(span, comments, lines::column(text, span.start)),
            (false, ends_line) if ends_line || in_tail => {
                self.splices.push(Splice::delete(Span::new(lines::skip_blanks_back(text, span.start), span.end)));
            }
            (true, false) if in_tail => self.splices.push(Splice::delete(span)),
            _ => self.splices.push(Splice::delete(Span::new(span.start, lines::skip_blanks(text, span.end)))),
        }
    }

    /// Adds the new members after the last that stays, and ends with a comma only if the collection did.
    fn close_flow(&mut self, node: Node<'t>, last: &Member<'t>, trailing_comma: bool) {
        let text = self.text;
        let added = match self.changes.added.get(&node.id()) {
            Some(Draft::List(items)) => items.iter().map(|item| self.renderer.flow(item, Some(last.value))).collect(),
            Some(Draft::Map(entries)) => {
                let quoting = self.renderer.quoting(last.value.key());
                let pair = |(key, value): (&MapKey, _)| {
                    format!("{}: {}", write::flow(&key.0, quoting), self.renderer.flow(value, last.value.key()))
                };
                entries.iter().map(pair).collect()
            }
            _ => Vec::new(),
        };
        let indent = lines::begins_line(text, last.span.start)
            .then(|| &text[lines::start(text, last.span.start)..last.span.start]);
        // libyaml wants a space between a colon and a comma.
        let space = if text[..last.span.end].ends_with(':') && !added.is_empty() { " " } else { "" };
        self.splices.push(Splice::insert(last.span.end, space));
        match indent {
            Some(indent) if !added.is_empty() && lines::ends_line(text, last.end_with_comma()) => {
                self.splices.extend(last.comma.is_none().then(|| Splice::insert(last.span.end, ",")));
                let comma = |index| if trailing_comma || index + 1 < added.len() { "," } else { "" };
                let new: Vec<_> =
                    added.iter().enumerate().map(|(index, new)| format!("{indent}{new}{}", comma(index))).collect();
                self.insert_lines(lines::next_start(text, last.end_with_comma()), &new);
            }
            _ => {
                let gap =
                    indent.map_or(" ".to_owned(), |indent| format!("{}{indent}", self.renderer.habits.line_break));
                self.splices.push(Splice::insert(
                    last.span.end,
                    added.iter().flat_map(|new| [",", &gap, new]).collect::<String>(),
                ));
                self.splices.extend(last.comma.filter(|_| !trailing_comma).map(Splice::delete));
            }
        }
    }
}
