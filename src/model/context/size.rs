//! The bytes that each of these texts adds to the fixed prompt, on the newest candidate.

use std::path::Path;

use super::limit::Limit;
use super::memory::{self, SEPARATOR, Store};
use super::scanner::{named_causes, scan};
use super::{body, file_name, length, project, soul, with_line_feeds};
use crate::catalog::phrases::Scope;
use crate::catalog::{Quirk, Release};
use crate::model::document::SOUL;
use crate::model::{Effective, Text};

// The lengths of Hermes's own wording, less the names and numbers in it.
const FILE_NOTICE: usize = 72;
const MEMORY_NOTICE: usize = 126;
const CUT_NOTICE: usize = 148;
const LISTING_CUT_NOTICE: usize = CUT_NOTICE - 3;
const HEADING_LIST: usize = 20;
const STORE_IN_NOTICE: usize = 11;
const PROJECT_PREFACE: usize = 97;
/// Two rules, three line breaks, and the signs around the figures.
const MEMORY_FRAME: usize = 295;

/// `None` where Hermes uses its stock persona for want of one.
pub fn soul_bytes(effective: &Effective) -> Option<usize> {
    let file = soul::read(effective.home)?;
    let release = effective.release.only_newest();
    let text = sent(&file, SOUL, release.is_within(soul::scanned_by(effective.home)).then_some(release));
    (!text.is_empty()).then(|| cut(text, SOUL, &file.path, effective).len())
}

/// `memory` or `user_profile` of `hermes prompt-size`.
pub fn memory_bytes(effective: &Effective, store: Store) -> usize {
    let (home, release) = (effective.home, effective.release.only_newest());
    let file = home.path_of(store.path).filter(|_| !store.is_off(effective)).and_then(|path| home.read_at(&path));
    let Some(Text { path, source }) = file else { return 0 };
    let store_name = if store == memory::USER { "user" } else { "memory" };
    let naming = if release.has(Quirk::MemoryNoticeNamesStore) { STORE_IN_NOTICE + store_name.len() } else { 0 };
    let entry = |entry| match memory::scan(&source, entry, release).as_slice() {
        [] => with_line_feeds(entry.slice(&source)),
        hits => filler(MEMORY_NOTICE + naming) + file_name(&path) + &named_causes(hits),
    };
    let text = Vec::from_iter(memory::entries(&source, release).into_iter().map(entry)).join(SEPARATOR);
    if text.is_empty() {
        return 0;
    }
    let (used, limit) = (length(&text), store.limit_in(effective).unwrap_or(0));
    let percent = (100 * used).checked_div(limit).unwrap_or(0).min(100);
    let figures: usize = [percent, used, limit].map(width_with_commas).iter().sum();
    MEMORY_FRAME + store.title_bytes + figures + text.len()
}

/// The context files of a chat in `folder`, such as [`project::working_folder`].
pub fn project_bytes(effective: &Effective, folder: &Path) -> usize {
    let files = project::loaded(effective, folder);
    let Some(first) = files.first() else { return 0 };
    let section = |file: &Text| {
        let text = sent(file, &project::label(&file.path, Some(folder)), Some(effective.release.only_newest()));
        project::heading(&file.path, Some(folder)) + &text
    };
    let text = if project::is_of_cursor(&first.path) {
        files.iter().map(|file| section(file) + "\n\n").collect()
    } else {
        let mut seen = rustc_hash::FxHashSet::default();
        let distinct = files.iter().filter(|file| seen.insert(file.source.trim()));
        Vec::from_iter(distinct.map(|file| cut(section(file), file_name(&file.path), &file.path, effective)))
            .join("\n\n")
    };
    let is_cut_already = files.len() == 1 && !project::is_of_cursor(&first.path);
    let text = if is_cut_already { text } else { cut(text, file_name(&first.path), &first.path, effective) };
    PROJECT_PREFACE + text.trim_end().len()
}

fn sent(file: &Text, label: &str, scanner: Option<Release>) -> String {
    let body = body(&file.path, &file.source);
    match scanner.map_or(Vec::new(), |release| scan(&file.source, body, Scope::Context, release)).as_slice() {
        [] => with_line_feeds(body.slice(&file.source)),
        hits => filler(FILE_NOTICE) + label + &named_causes(hits),
    }
}

fn cut(mut text: String, name: &str, path: &Path, effective: &Effective) -> String {
    if let Some(cut) = Limit::of(effective).cut(&text, 0) {
        let (head, tail) = (length(&text[..cut.lost.start]), length(&text[cut.lost.end..]));
        let lists_headings = effective.release.only_newest().has(Quirk::CutNoticeListsHeadings);
        let wording =
            if lists_headings { LISTING_CUT_NOTICE + heading_list(cut.lost.slice(&text)) } else { CUT_NOTICE };
        let notice = format!("{}{name}{head}{tail}{}{}", filler(wording), cut.length, path.display());
        text.replace_range(cut.lost.start..cut.lost.end, &notice);
    }
    text
}

fn heading_list(lost: &str) -> usize {
    let headings =
        lost.lines().filter(|line| line.starts_with('#')).filter_map(|it| it.trim_start_matches('#').strip_prefix(' '));
    let list = Vec::from_iter(headings.take(15)).join("; ");
    if list.is_empty() { 0 } else { HEADING_LIST + list.len() }
}

fn filler(bytes: usize) -> String {
    "-".repeat(bytes)
}

fn width_with_commas(number: usize) -> usize {
    let digits = number.to_string().len();
    digits + (digits - 1) / 3
}
