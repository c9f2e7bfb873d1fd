//! Splices in collections that are laid out by indentation.

use super::Draft;
use super::changes::Comments;
use super::layout::{self, Member};
use super::render::{Slot, Tail};
use super::splicer::Splicer;
use crate::text::{Span, Splice, lines};
use crate::yaml::{Node, Style};

impl<'t> Splicer<'t> {
    pub fn replace_in_block(&mut self, node: Node<'t>, draft: &Draft, comments: Comments) {
        let Some(member) = Member::of(node) else { return self.replace_root(node, draft, comments) };
        let (text, end) = (self.text, member.end(self.text));
        // A tag describes the old value and goes with it; an anchor stays.
        let start = node.tag().map_or(node.content_span().start, |(tag, _)| tag.start);
        let anchor = node.anchor().filter(|anchor| anchor.end <= start);
        let kept_end = anchor.map_or(member.head.end, |anchor| anchor.end);
        let mut slot = self.slot(member.column, end, Some(node));
        // Comment lines above the old value stay, and would stand between a block scalar's header and its text.
        slot.block_scalar_fits &= lines::start(text, node.content_span().start) <= lines::next_start(text, kept_end);
        let slot = Slot { after_dash: member.is_item(), after_anchor: anchor.is_some(), ..slot };
        let Tail { first, rest } = self.renderer.tail(draft, slot);
        // An explicit `? key` may have no colon yet.
        if !member.is_item()
            && node.span().is_empty()
            && node.key().is_some_and(|key| key.span().end == node.span().start)
        {
            let colon = format!("{}:{first}", " ".repeat(member.column));
            return self.insert_lines(end, &[vec![colon], rest].concat());
        }
        let old = Span::new(
            start,
            if node.style() == Style::BlockScalar { layout::block_header(node) } else { node.span() }.end,
        );
        let swaps_in_place = rest.is_empty() && !old.is_empty() && node.style() != Style::Block;
        if !swaps_in_place && lines::has_break(&text[kept_end..node.content_span().start]) {
            let head_line_end = lines::end(text, kept_end);
            let tag_end = node.tag().map_or(kept_end, |(tag, _)| tag.end).min(head_line_end);
            self.splices.push(Splice::replace(Span::new(kept_end, tag_end), first));
            let body_start = if start > head_line_end { start } else { node.content_span().start };
            self.delete_lines(Span::new(body_start, node.span().end), comments, member.column);
        } else {
            let (span, first) =
                if swaps_in_place { (old, &first[1..]) } else { (Span::new(kept_end, old.end), &*first) };
            self.splices.push(Splice::replace(span, first));
            self.splices.push(Splice::delete(Span::new(lines::next_start(text, old.end), end)));
        }
        self.insert_lines(end, &rest);
    }

    fn replace_root(&mut self, node: Node<'t>, draft: &Draft, comments: Comments) {
        let (text, span) = (self.text, node.span());
        let document = self.tree.documents().iter().find(|document| document.root == node.id());
        let end = match document.filter(|_| span.is_empty()) {
            Some(document) if document.end < self.tree.source().len() => lines::start(text, document.end),
            Some(_) => text.len(),
            None => lines::next_start(text, span.end),
        };
        let mut members = self.renderer.members(draft, self.slot(0, end, None));
        let stays_inline = !span.is_empty() && !lines::begins_line(text, span.start);
        if stays_inline || (node.style() == Style::Flow && (node.member_count() > 0 || members.is_empty())) {
            return self.splices.push(Splice::replace(span, self.renderer.flow(draft, Some(node))));
        }
        if members.is_empty() {
            members.push(self.renderer.flow(draft, None));
        }
        if !span.is_empty() {
            self.delete_lines(span, if node.member_count() == 0 { Comments::Keep } else { comments }, 0);
        }
        self.insert_lines(end, &members);
    }

    pub fn reshape_block(&mut self, node: Node<'t>) {
        let values: Vec<Node> = node.children().filter(|child| !child.is_key()).collect();
        let mut last_kept = None;
        let mut dash_line = None;
        for &value in &values {
            let Some(&comments) = self.changes.removed.get(&value.id()) else {
                if let (Some(start), Some(member)) = (dash_line.take(), Member::of(value)) {
                    self.pull_up(start, member);
                }
                last_kept = Some(value);
                continue;
            };
            let Some(member) = Member::of(value) else { continue };
            if !member.begins_line(self.text) {
                dash_line = Some(member.head.start);
            } else if dash_line.is_none() {
                self.delete_lines(Span::new(member.head.start, value.span().end), comments, member.column);
                last_kept.and_then(layout::closing_block_scalar).inspect(|&scalar| self.shield(scalar, member));
            }
        }
        if let (Some(added), Some(last)) =
            (self.changes.added.get(&node.id()), values.last().and_then(|&last| Member::of(last)))
        {
            self.append(last, added, last_kept);
        }
    }

    /// Removes the members from `start`, on the line of a dash, up to `next`, which takes their place there.
    fn pull_up(&mut self, start: usize, next: Member) {
        let removed_end =
            next.value.key().unwrap_or(next.value).previous_sibling().map_or(start, |last| last.span().end);
        let mut between = lines::below(self.text, removed_end).take_while(|line| line.end < next.head.start);
        match between.find(|line| layout::is_comment(line.slice(self.text))) {
            Some(comment) => {
                let end = lines::skip_blanks(self.text, comment.start);
                self.splices.push(Splice::delete(Span::new(start, end)));
            }
            None => self.splices.push(Splice::delete(Span::new(start, next.head.start))),
        }
    }

    /// Keeps the lines below a removed member from joining the block scalar above it.
    fn shield(&mut self, scalar: Node, removed: Member) {
        let keeps_blank_lines = layout::block_header(scalar).slice(self.text).contains('+');
        for line in lines::from(self.text, removed.end(self.text)) {
            let (indent, blank) = (lines::indent(line.slice(self.text)), line.slice(self.text).trim().is_empty());
            let excess = Span::new(line.start + indent.min(removed.column), line.start + indent);
            match blank {
                true if keeps_blank_lines => self.delete_lines(line, Comments::Drop, 0),
                true => self.splices.push(Splice::delete(excess)),
                false => return self.splices.push(Splice::delete(excess)),
            }
        }
    }

    fn append(&mut self, last: Member<'t>, added: &Draft, model: Option<Node<'t>>) {
        let mut offset = last.end_with_comments(self.text);
        // A line after a block scalar that ends the file would add a line break to its text.
        let open_scalar = layout::closing_block_scalar(last.value).filter(|scalar| {
            let changed = |node: Node| {
                self.changes.removed.contains_key(&node.id()) || self.changes.replaced.contains_key(&node.id())
            };
            scalar.span().end == self.tree.source().len() && !scalar.ancestry().any(changed)
        });
        match open_scalar.map(layout::block_header).filter(|header| !header.slice(self.text).contains('-')) {
            Some(_) if !last.is_item() && last.begins_line(self.text) => offset = last.start_with_comments(self.text),
            Some(header) => {
                let stripping = header.slice(self.text).replace('+', "") + "-";
                self.splices.push(Splice::replace(header, stripping));
            }
            None => {}
        }
        let lines =
            self.renderer.members(added, self.slot(last.column, offset, model.filter(|model| model.is_scalar())));
        self.insert_lines(offset, &lines);
    }

    /// A slot whose lines will end at `offset`.
    fn slot(&self, column: usize, offset: usize, model: Option<Node<'t>>) -> Slot<'t> {
        let next = lines::from(self.text, offset).map(|line| line.slice(self.text)).find(|line| !line.is_empty());
        let block_scalar_fits = next.is_none_or(|line| lines::indent(line) <= column && !line.trim().is_empty());
        Slot { column, after_dash: false, after_anchor: false, model, block_scalar_fits }
    }
}
