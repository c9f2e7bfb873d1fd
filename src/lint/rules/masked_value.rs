use std::collections::HashMap;

use super::duplicate_key;
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::secret::{self, HIDDEN, HIDDEN_IN_PROSE, Secrets};
use crate::text::{Span, lines};
use crate::yaml::Node;

pub static RULE: Rule = Rule {
    name: "masked-value",
    summary: "The mask that hides a secret in output stands in the file in place of the secret.",
    explanation: "asmeant prints `********` for a secret, and Hermes prints `***`, `sk-a...1234` or \
`«redacted-secret»`. Copied into a file, that very text is sent as the credential. asmeant's mask is reported in any \
key or value, also inside a URL, and Hermes's wherever a secret goes. Asterisks in a prompt or other prose are left alone.

There is no fix, since the secret is not in the file. `set` and `add` never write a mask, even with `--force`.",
    bad: "model:\n  api_key: \"********\"\n",
    good: "model:\n  api_key: ${LAB_KEY}\n",
};

/// Why an edit is refused, after the name of the file.
pub const REFUSAL: &str = "was not changed, since the value holds a mask in place of a secret; `asmeant get --show-secrets` prints the real one";

const HELP: &str = "write the real value; `asmeant get --show-secrets` prints it from a config that has it";

/// Every mask holds one of these, so a file without them costs only a search.
const SIGNS: [&str; 4] = ["***", "...", "«redacted", "[REDACTED "];

/// This runs last. What else is wrong with a mask does not matter, and no fix may rewrite one.
pub fn check(cx: &Context, findings: &mut Vec<Diagnostic>) {
    let masks = masked_scalars(cx.secrets);
    let is_mask = |span: Span| masks.binary_search_by_key(&span, |node| node.span()).is_ok();
    findings.retain(|other| !is_mask(other.span) || other.rule.name == duplicate_key::RULE.name);
    for node in masks {
        let key = secret::scrub_path(&node.path());
        let message = format!("`{key}` holds a mask in place of a secret, so that very text is used");
        findings.push(Diagnostic::new(&RULE, Severity::Error, node.span(), message).key(key).help(HELP));
    }
}

/// Without quotes, a mask is a broken alias. The repair for that would quote it, and so make it the value.
pub fn in_place_of_syntax_error(source: &str, error: &Diagnostic) -> Option<Diagnostic> {
    let start = error.span.start;
    let rest = &source[start..lines::end(source, start)];
    let after = rest.trim_start_matches('*');
    let length = rest.len() - after.len();
    let is_whole_value = after.trim_start().is_empty() || after.trim_start().starts_with(['#', ',', ']', '}', ':']);
    let is_mask = is_whole_value && (length == HIDDEN.len() || length == "***".len());
    let message = "this is a mask in place of a secret, and the file does not load";
    is_mask.then(|| Diagnostic::new(&RULE, Severity::Error, Span::new(start, start + length), message).help(HELP))
}

/// Whether an edit puts a mask into the file. This does not ask the findings, since those can be switched off.
pub fn is_added(old: &Secrets, new: &Secrets) -> bool {
    let mut known = HashMap::<&str, usize>::new();
    for node in masked_scalars(old) {
        *known.entry(node.text()).or_default() += 1;
    }
    for node in masked_scalars(new) {
        match known.get_mut(node.text()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => return true,
        }
    }
    false
}

fn masked_scalars<'t>(secrets: &Secrets<'t>) -> Vec<Node<'t>> {
    let Ok(tree) = &secrets.parsed.tree else { return Vec::new() };
    let mut scalars = Vec::new();
    for sign in SIGNS {
        let offsets = memchr::memmem::find_iter(tree.source().as_bytes(), sign);
        scalars.extend(offsets.filter_map(|offset| tree.scalar_at(offset)));
    }
    scalars.sort_by_key(|node| node.id());
    scalars.dedup_by_key(|node| node.id());
    scalars.retain(|&node| holds_mask(secrets, node));
    scalars
}

fn holds_mask(secrets: &Secrets, scalar: Node) -> bool {
    let text = scalar.text();
    if text.contains(HIDDEN_IN_PROSE) {
        return true;
    }
    // Prompts are full of dots and asterisks, and should not cost a search for the file's secrets.
    let has_ours = text.contains(HIDDEN) && text.lines().any(has_our_mask);
    let has_theirs = |line: &str| {
        let mut words = line.split(|char: char| char.is_whitespace() || "=:@&\"'".contains(char));
        SIGNS.iter().any(|sign| line.contains(sign)) && words.any(is_mask_of_hermes)
    };
    if !has_ours && !text.lines().any(has_theirs) && !is_mask_of_hermes(text) {
        return false;
    }
    if secrets.is_prose(scalar) {
        return false;
    }
    has_ours || secrets.in_scalar(scalar).iter().any(|span| is_mask_of_hermes(span.slice(text)))
}

/// Exactly as many asterisks as the mask has, and not as the frame of a heading.
fn has_our_mask(line: &str) -> bool {
    let line = line.trim();
    let is_heading = line.starts_with("******** ") && line.ends_with(" ********");
    !is_heading && line.split(|char| char != '*').any(|run| run == HIDDEN)
}

/// What `mask_secret` and `redact_sensitive_text` in Hermes's `agent/redact.py` leave of a secret.
pub fn is_mask_of_hermes(secret: &str) -> bool {
    let secret = secret.trim();
    if secret.starts_with("«redacted") || secret == "[REDACTED PRIVATE KEY]" {
        return true;
    }
    // A scheme, a header's name or a bot's number may stand before it.
    let last = secret.rsplit([' ', ':', '=']).next().unwrap_or(secret);
    if last.len() >= 3 && last.bytes().all(|byte| byte == b'*') {
        return true;
    }
    last.split_once("...").is_some_and(|(head, tail)| matches!(head.len(), 4 | 6) && tail.len() == 4)
}
