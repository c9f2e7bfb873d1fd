//! Quick fixes and fix-all. Each is applied and verified here, when the editor asks, and sent as its changes.

use std::cell::LazyCell;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DocumentChange, Edit, OptionalVersionedTextDocumentIdentifier, Range,
    TextDocumentEdit, TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};

use super::client::Client;
use super::document::Reading;
use super::{diagnostics, edits};
use crate::lint::rules::duplicate_key;
use crate::lint::{Diagnostic, Keep, Options, Safety, diagnose, fix};
use crate::report::terminal::escape;
use crate::text::{Span, lines};
use crate::yaml::{Entry, Kind, Parsed};

/// Verifying a fix reads the whole file, so a large selection gets those of its first findings only.
const MOST_FINDINGS: usize = 16;

pub fn offer(reading: &Reading, client: &Client, params: CodeActionParams) -> Vec<CodeAction> {
    // Asking for `source` is asking for `source.fixAll` too.
    let wants = |kinds: &[CodeActionKind]| {
        let only = params.context.only.as_ref();
        only.is_none_or(|only| only.iter().any(|kind| kinds.contains(kind) || *kind == CodeActionKind::Empty))
    };
    let mut actions = Vec::new();
    if wants(&[CodeActionKind::QuickFix]) {
        actions.extend(quick_fixes(reading, client, params.range));
    }
    // Fix-all may run unseen on save, and under settings with a mistake the file may be an excluded one.
    if wants(&[CodeActionKind::Source, CodeActionKind::SourceFixAll]) && reading.mistake.is_none() {
        actions.extend(fix::fix(&reading.parsed, &reading.options, Safety::Safe).text.map(|text| CodeAction {
            title: "Apply all safe asmeant fixes".into(),
            kind: Some(CodeActionKind::SourceFixAll),
            edit: Some(workspace_edit(reading, client, &text)),
            ..Default::default()
        }));
    }
    actions
}

fn quick_fixes(reading: &Reading, client: &Client, range: Range) -> Vec<CodeAction> {
    let Reading { parsed, options, positions, document, .. } = reading;
    let keeping = LazyCell::new(|| {
        [("first", Keep::First), ("last", Keep::Last)].map(|(which, keep)| {
            let options = Options { keep: Some(keep), ..options.clone() };
            let findings = diagnose(parsed, &options);
            (which, options, findings)
        })
    });
    let findings = diagnose(parsed, options);
    let gate = fix::Gate::new(parsed, options, &findings);
    let mut actions = Vec::new();
    for finding in findings_near(&findings, parsed.source, positions.span(range)) {
        let own = finding.fix.as_ref().and_then(|fix| Some((fix.title.clone(), gate.apply_one(finding)?)));
        let is_safe = matches!(own, Some((_, (_, Safety::Safe))));
        let mut choices = Vec::from_iter(own);
        if is_duplicate(finding) && !is_safe {
            for (which, options, findings) in keeping.iter() {
                let same = findings.iter().find(|other| other.span == finding.span && is_duplicate(other));
                let applied = same.and_then(|same| fix::Gate::new(parsed, options, findings).apply_one(same));
                choices.extend(keep_title(parsed, finding, which).zip(applied));
            }
        }
        let mut results = Vec::new();
        for (title, (text, safety)) in choices {
            if results.contains(&text) {
                continue;
            }
            actions.push(CodeAction {
                title: format!("{}{}", escape(&title), if safety == Safety::Unsafe { " (unsafe)" } else { "" }),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostics::convert(finding, &document.uri, positions)]),
                // Editors apply a preferred fix without showing a list.
                is_preferred: Some(is_safe),
                edit: Some(workspace_edit(reading, client, &text)),
                ..Default::default()
            });
            results.push(text);
        }
    }
    actions
}

fn is_duplicate(finding: &Diagnostic) -> bool {
    finding.rule.name == duplicate_key::RULE.name
}

fn keep_title(parsed: &Parsed, duplicate: &Diagnostic, which: &str) -> Option<String> {
    let (tree, key) = (parsed.tree.as_ref().ok()?, duplicate.key.as_ref()?);
    let is_section = |place: &Span| {
        let key = tree.node_before(place.start).filter(|node| node.is_key());
        key.is_some_and(|key| Entry::of_key(key).value.kind() == Kind::Map)
    };
    Some(match places(duplicate).all(is_section) {
        true => format!("Merge the `{key}` sections, and keep the {which} value where they conflict"),
        false => format!("Keep the {which} value of `{key}`"),
    })
}

fn places(finding: &Diagnostic) -> impl Iterator<Item = &Span> {
    finding.related.iter().map(|(span, _)| span).chain([&finding.span])
}

/// The findings that may have a fix and that mark the selection, then those that mark the rest of its lines.
fn findings_near<'f>(findings: &'f [Diagnostic], text: &str, selection: Span) -> Vec<&'f Diagnostic> {
    let marks = |finding: &Diagnostic, area: Span| {
        places(finding).any(|place| place.start <= area.end && area.start <= place.end)
    };
    let lines = Span::new(lines::start(text, selection.start), lines::end(text, selection.end));
    let fixable = findings.iter().filter(|finding| finding.fix.is_some() || is_duplicate(finding));
    let mut near: Vec<_> = fixable.filter(|finding| marks(finding, lines)).collect();
    near.sort_by_key(|finding| !marks(finding, selection));
    near.truncate(MOST_FINDINGS);
    near
}

fn workspace_edit(reading: &Reading, client: &Client, new_text: &str) -> WorkspaceEdit {
    let uri = reading.document.uri.clone();
    let edits = edits::between(reading.parsed.source, new_text)
        .into_iter()
        .map(|splice| TextEdit { range: reading.positions.range(splice.span), new_text: splice.text });
    if !client.takes_versioned_edits {
        return WorkspaceEdit { changes: Some([(uri, edits.collect())].into()), ..Default::default() };
    }
    let text_document = OptionalVersionedTextDocumentIdentifier {
        version: Some(reading.document.version),
        text_document_identifier: TextDocumentIdentifier { uri },
    };
    let edit = TextDocumentEdit { text_document, edits: edits.map(Edit::TextEdit).collect() };
    WorkspaceEdit { document_changes: Some(vec![DocumentChange::TextDocumentEdit(edit)]), ..Default::default() }
}
