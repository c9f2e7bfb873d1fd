//! What the profiles of an install claim. They are read once for all of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::catalog::{Release, Version};
use crate::model::claims::Holders;

/// Each is made outside the lock.
type Cell = Arc<OnceLock<Arc<Holders>>>;

/// By the install's folder, and by the releases that it is judged for.
#[derive(Default)]
pub struct Siblings(Mutex<BTreeMap<(PathBuf, [Version; 2]), Cell>>);

impl Siblings {
    pub fn holders(&self, root: &Path, release: Release, find: impl FnOnce() -> Holders) -> Arc<Holders> {
        let key = (root.to_owned(), [release.oldest(), release.newest()]);
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(|| find().into()).clone()
    }
}
