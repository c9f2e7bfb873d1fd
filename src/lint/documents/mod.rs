//! The rules for the files of a home besides its config. Each file is judged by itself, in the light of its neighbours.

mod auth;
mod context;
mod contexts;
pub mod dotenv;
mod jobs;
pub(super) mod plugins;
mod skills;

pub use context::DocumentContext;

use super::{Diagnostic, Options, Rule};
use crate::model::Document;
use crate::secret::Secrets;
use crate::yaml::Tree;

/// In the order of the reference.
pub static RULES: &[&Rule] = &[
    &dotenv::misread_line::RULE,
    &dotenv::unread_variable::RULE,
    &dotenv::lifted_safeguard::RULE,
    &skills::front_matter::RULE,
    &skills::hidden::RULE,
    &skills::taken_name::RULE,
    &skills::cut_description::RULE,
    &contexts::unread_context::RULE,
    &contexts::blocked_context::RULE,
    &contexts::truncated_context::RULE,
    &contexts::stuck_memory::RULE,
    &jobs::mistimed_job::RULE,
    &jobs::incomplete_job::RULE,
    &jobs::blocked_job::RULE,
    &jobs::undelivered_job::RULE,
    &plugins::inactive_plugin::RULE,
    &plugins::inactive_hook::RULE,
];

pub fn check(document: Document, secrets: &Secrets, options: &Options) -> Vec<Diagnostic> {
    // The text at hand may be an editor's buffer or the result of a fix, and not the one on the disk.
    let edited = (document == Document::Dotenv).then(|| options.home.with_dotenv(&options.path, secrets.parsed.source));
    let effective = edited.as_ref().unwrap_or(&options.home).effective();
    let cx = &mut DocumentContext::new(secrets, options, &effective);
    match document {
        Document::Dotenv => dotenv::check(cx, options.keep),

        Document::Auth => auth::check(cx),

        Document::Skill => skills::check(cx),

        Document::Context | Document::Memory => contexts::check(cx),

        Document::Jobs => jobs::check(cx),
        Document::Consent => plugins::check_consent(cx),
    }
    if document == Document::Dotenv {
        super::placed::check(&effective, crate::model::File::Dotenv).into_iter().for_each(|finding| cx.report(finding));
    }
    cx.take_findings()
}

/// What the manifest of a plugin or a hook comes to in its home.
pub fn check_manifest(tree: &Tree, secrets: &Secrets, options: &Options) -> Vec<Diagnostic> {
    let effective = options.home.effective();
    let cx = &mut DocumentContext::new(secrets, options, &effective);
    plugins::check_manifest(cx, tree.root());
    cx.take_findings()
}
