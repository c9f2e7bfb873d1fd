//! Changes to splices: what block and flow collections share.

use std::collections::BTreeSet;

use super::changes::{Changes, Comments};
use super::render::Renderer;
use crate::text::{Span, Splice, lines};
use crate::yaml::{Style, Tree, write};

/// `text` is the tree's source, with a final line break.
pub fn splices<'t>(tree: &'t Tree<'t>, changes: &'t Changes, text: &'t str) -> Vec<Splice> {
    let mut splicer =
        Splicer { tree, changes, text, renderer: Renderer::new(tree, text), splices: Vec::new(), cleared: Vec::new() };
    let ids: BTreeSet<_> = changes.replaced.keys().chain(&changes.reshaped).collect();
    // Inner collections first: where two end on the same line, their new lines must come in that order.
    for node in ids.into_iter().rev().map(|&id| tree.node(id)) {
        match changes.replaced.get(&node.id()) {
            Some((draft, _)) if node.in_flow() => splicer.replace_in_flow(node, draft),
            Some((draft, comments)) => splicer.replace_in_block(node, draft, *comments),
            None if node.style() == Style::Block => splicer.reshape_block(node),
            None => splicer.reshape_flow(node),
        }
    }
    let shortened =
        changes.replaced.keys().chain(changes.removed.keys()).map(|&id| tree.node(id)).filter(|node| node.in_flow());
    let outermost: BTreeSet<_> =
        shortened.filter_map(|node| Some(node.ancestry().find(|node| !node.in_flow())?.id())).collect();
    outermost.into_iter().for_each(|id| splicer.keep_parsable(tree.node(id)));
    for (&key, name) in &changes.renamed {
        let key = tree.node(key);
        let spelling = write::flow(&name.0, splicer.renderer.quoting(Some(key)));
        splicer.splices.push(Splice::replace(key.content_span(), spelling));
    }
    splicer.finish()
}

pub struct Splicer<'t> {
    pub tree: &'t Tree<'t>,
    pub changes: &'t Changes,
    pub text: &'t str,
    pub renderer: Renderer<'t>,
    pub splices: Vec<Splice>,
    /// Lines that go while their comments stay, and the column for those.
    /// They wait for the end, when it is known which comments have travelled elsewhere.
    cleared: Vec<(Span, usize)>,
}

impl Splicer<'_> {
    /// Inserts whole lines at the start of a line.
    pub fn insert_lines(&mut self, offset: usize, lines: &[String]) {
        self.splices.push(Splice::insert(offset, self.terminated(lines)));
    }

    /// Deletes the lines from the one that holds `span.start` to the one that holds `span.end`.
    pub fn delete_lines(&mut self, span: Span, comments: Comments, column: usize) {
        let span = Span::new(lines::start(self.text, span.start), lines::next_start(self.text, span.end));
        match comments {
            Comments::Drop => self.splices.push(Splice::delete(span)),
            Comments::Keep => self.cleared.push((span, column)),
        }
    }

    fn terminated(&self, lines: &[String]) -> String {
        lines.iter().flat_map(|line| [line, self.renderer.habits.line_break]).collect()
    }

    fn finish(mut self) -> Vec<Splice> {
        for (span, column) in std::mem::take(&mut self.cleared) {
            let in_source = Span::new(span.start, span.end.min(self.tree.source().len()));
            let stranded = self.tree.comments(in_source).filter(|comment| !self.renderer.was_carried(comment.start));
            let lines: Vec<_> = stranded.map(|comment| " ".repeat(column) + comment.slice(self.text)).collect();
            self.splices.push(Splice::replace(span, self.terminated(&lines)));
        }
        self.splices.extend(self.renderer.vacated.into_iter().map(Splice::delete));
        self.splices
    }
}
