//! The secrets among the scalars of a file that parses.

use rustc_hash::FxHashSet;

use super::{Found, embedded, names};
use crate::catalog::{Catalog, Spec, Traits};
use crate::text::{Span, lines};
use crate::yaml::{Kind, Node, NodeId, Style, Tree};

/// What a node's place says about it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Secrecy {
    Open,
    /// Among variables or headers: hidden, though it may be as plain as `production`.
    Possible,
    Certain,
}

pub fn scan<'a>(tree: &'a Tree, catalog: Option<&Catalog>, found: &mut Found<'a>) {
    let mut scanner = Scanner { found, followed: FxHashSet::default() };
    for document in tree.documents() {
        scanner.visit(tree.node(document.root), catalog.map(Catalog::root), Secrecy::Open);
    }
}

struct Scanner<'a, 'f> {
    found: &'f mut Found<'a>,
    followed: FxHashSet<(NodeId, Secrecy)>,
}

impl<'a> Scanner<'a, '_> {
    fn visit(&mut self, node: Node<'a>, spec: Option<Spec>, secrecy: Secrecy) {
        match node.kind() {
            // What an alias brings into a secret place is secret where it is written.
            Kind::Alias if self.followed.insert((node.resolved().id(), secrecy)) => {
                self.visit(node.resolved(), spec, secrecy)
            }
            Kind::Alias => {}
            Kind::Scalar(_) => self.scalar(node, secrecy),
            Kind::List => {
                let mut after_flag = false;
                for item in node.items() {
                    self.visit(item, spec.and_then(Spec::item), if after_flag { Secrecy::Certain } else { secrecy });
                    after_flag = names::is_secret_flag(item.resolved().text());
                }
            }
            Kind::Map => {
                for entry in node.written_entries() {
                    // `{NAME:value}` without a space is one key, with the secret in it.
                    let swallowed_value = entry.value.span().is_empty() && entry.name().contains([':', '=', ' ']);
                    self.visit(entry.key, None, if swallowed_value { secrecy } else { Secrecy::Open });
                    let below = if entry.is_merge() { spec } else { spec.and_then(|spec| spec.child(entry.name())) };
                    self.visit(
                        entry.value,
                        below,
                        secrecy.max(secrecy_of(entry.name(), below, entry.value.resolved())),
                    );
                }
            }
        }
    }

    fn scalar(&mut self, node: Node<'a>, secrecy: Secrecy) {
        let (source, span) = (node.tree().source(), node.content_span());
        let inner = match node.style() {
            Style::SingleQuoted | Style::DoubleQuoted => Span::new(span.start + 1, span.end - 1),
            Style::BlockScalar => Span::new(lines::end(source, span.start), span.end),
            _ => span,
        };
        if secrecy == Secrecy::Open {
            if !node.is_key() || node.text().len() >= 12 {
                embedded::scan(inner.slice(source), inner.start, &mut self.found.spans);
            }
        } else if node.tag().is_some() || (span.is_empty() && !node.span().is_empty()) {
            // An unquoted password that begins with `!` or `&` is read as a tag or an anchor.
            self.found.spans.push(node.span());
        } else if !names::is_harmless(node.text()) {
            self.found.spans.push(inner);
            self.found.credentials.extend((secrecy == Secrecy::Certain).then(|| node.text().trim()));
        }
    }
}

fn secrecy_of(name: &str, spec: Option<Spec>, value: Node) -> Secrecy {
    let marked = spec.is_some_and(|spec| spec.key.traits.contains(Traits::SECRET));
    // The catalogue knows better than the name where it lists a key's values or its keys.
    let described = spec.is_some_and(|spec| {
        spec.lists(spec.values, value.text()) || (value.kind() == Kind::Map && !spec.children.is_empty())
    });
    if value.as_bool().is_some() || (described && !marked) {
        Secrecy::Open
    } else if names::is_secret(name) || (marked && value.is_scalar()) {
        if value.is_scalar() { Secrecy::Certain } else { Secrecy::Possible }
    } else if marked || names::is_container(name) || is_stray_variable(name, spec, value) {
        Secrecy::Possible
    } else {
        Secrecy::Open
    }
}

/// A variable outside `env`, as after a slip of the indentation. Those at the root are settings, and judged by name.
fn is_stray_variable(name: &str, spec: Option<Spec>, value: Node) -> bool {
    names::is_variable(name) && spec.is_none_or(|spec| !spec.children.is_empty()) && value.ancestry().nth(2).is_some()
}
