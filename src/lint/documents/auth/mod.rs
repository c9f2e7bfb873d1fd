//! An `auth.json`, or a part of one, that Hermes cannot use. No message quotes from the file.

use super::DocumentContext;
use crate::lint::rules::{missing_key, syntax, wrong_type};
use crate::lint::{Diagnostic, Fix, Severity};
use crate::model::auth::{self, KEY, LOGINS, POOLS, Pooled};
use crate::model::json::{Json, SyntaxError};
use crate::text::{self, Span, Splice};

const ADVICE: &str = "`hermes auth add` writes an entry as Hermes reads it";
/// What people call the key of an entry that they write by hand.
const MISTAKEN_KEYS: [&str; 4] = ["api_key", "apiKey", "key", "token"];

pub fn check(cx: &mut DocumentContext) {
    // Nothing is lost with it, and Hermes writes it anew.
    if cx.source.trim().is_empty() {
        return;
    }
    let root = match auth::parse(cx.source, cx.release) {
        Ok(root) => root,
        Err(error) => return cx.report(unloadable(cx.source, &error)),
    };
    if !auth::is_store(&root) {
        return cx.report(not_a_store(&root));
    }
    let Some(pools) = root.member(POOLS) else { return };
    if !pools.value.is_object() && pools.value.is_truthy() {
        cx.report(misshapen(pools.key_span, &format!("`{POOLS}`"), &pools.value, "an object, so it is ignored"));
    }
    for pool in pools.value.members() {
        if !pool.value.is_array() && pool.value.is_truthy() {
            cx.report(misshapen(pool.key_span, "this pool", &pool.value, "a list, so it is ignored"));
        }
        pool.value.items().iter().for_each(|entry| cx.report(check_entry(entry)));
    }
}

fn unloadable(source: &str, error: &SyntaxError) -> Diagnostic {
    let message = format!("this is not JSON ({}), so Hermes starts without any of its keys and logins", error.reason);
    let finding = Diagnostic::new(&syntax::RULE, Severity::Error, error.span, message);
    let mark = Span::new(0, text::content_start(source));
    if mark.is_empty() || error.span != mark {
        return finding.help("repair it before Hermes runs, since the next login replaces the file");
    }
    let removal = Fix::new("Remove the mark", vec![Splice { span: mark, text: String::new() }]);
    finding.help("save it as UTF-8 without the mark").fix(removal.certain())
}

fn not_a_store(root: &Json) -> Option<Diagnostic> {
    let is_bookkeeping =
        |name: &str| matches!(name, "version" | "updated_at" | "active_provider" | "suppressed_sources");
    let lost = root.members().iter().find(|member| member.value.is_truthy() && !is_bookkeeping(&member.key));
    let span = lost.map(|member| member.key_span).or((!root.is_object() && root.is_truthy()).then(|| opening(root)))?;
    let message = format!("neither `{LOGINS}` nor `{POOLS}` is an object here, so Hermes takes the file for empty");
    Some(Diagnostic::new(&wrong_type::RULE, Severity::Error, span, message).help(ADVICE))
}

fn check_entry(entry: &Json) -> Option<Diagnostic> {
    if !entry.is_object() {
        return Some(misshapen(opening(entry), "this entry", entry, "an object, so its pool does not load"));
    }
    if !Pooled(entry).is_added_key() || !Pooled(entry).key().is_empty() {
        return None;
    }
    let message = format!("this entry has no `{KEY}`, so the pool passes over it");
    let Some(mistaken) = MISTAKEN_KEYS.iter().find_map(|name| entry.member(name)) else {
        return Some(Diagnostic::new(&missing_key::RULE, Severity::Warning, opening(entry), message).help(ADVICE));
    };
    let renaming = vec![Splice { span: mistaken.key_span, text: format!("\"{KEY}\"") }];
    let fix = entry.get(KEY).is_none().then(|| Fix::new(format!("Rename it to `{KEY}`"), renaming));
    let finding = Diagnostic::new(&missing_key::RULE, Severity::Error, mistaken.key_span, message);
    Some(finding.help(format!("write the key under `{KEY}`")).fix(fix))
}

fn misshapen(span: Span, subject: &str, value: &Json, expected: &str) -> Diagnostic {
    let message = format!("{subject} is {} and not {expected}", value.kind());
    Diagnostic::new(&wrong_type::RULE, Severity::Error, span, message).help(ADVICE)
}

/// Every value begins with a character of one byte.
fn opening(value: &Json) -> Span {
    Span::new(value.span.start, value.span.start + 1)
}
