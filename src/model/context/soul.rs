//! The persona (`load_soul_md`).

use crate::catalog::{Quirk, Range};
use crate::model::document::SOUL;
use crate::model::{Home, Text};
use crate::yaml::Parsed;

pub fn read(home: &Home) -> Option<Text> {
    home.read_at(&home.path_of(SOUL)?)
}

/// The releases whose scanner may block it.
pub fn scanned_by(home: &Home) -> Range {
    if is_of_distribution(home) { Range::ALWAYS } else { Quirk::BlocksOwnSoul.range() }
}

fn is_of_distribution(home: &Home) -> bool {
    let Some(manifest) = home.path_of("distribution.yaml").and_then(|path| home.read_at(&path)) else { return false };
    let Ok(parsed) = Parsed::new(&manifest.source) else { return true };
    let Some(owned) = parsed.tree.as_ref().ok().and_then(|tree| tree.root().get("distribution_owned")) else {
        return true;
    };
    owned.is_empty() || owned.items().any(|path| path.text() == SOUL)
}
