//! The catalogues that are made at run time, each built once. A catalogue is never freed, and a language server reloads its settings often.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde_json::Value as Json;

use super::{Catalog, Key, LoadError, Version, load, with_defaults};

/// The address of the catalogue that a text adds to, and the text.
type Source = (Option<usize>, String);

static LOADED: Mutex<BTreeMap<Source, Result<Catalog, LoadError>>> = Mutex::new(BTreeMap::new());

/// Like [`load`] for one text, but gives the earlier result for a text that it has seen.
pub fn load_cached(base: Option<&'static Key>, text: &str) -> Result<Catalog, LoadError> {
    let source = (base.map(|base| std::ptr::from_ref(base).addr()), text.to_owned());
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    loaded.entry(source).or_insert_with(|| load(base, &[text])).clone()
}

/// Like [`with_defaults`] from one release on, but gives the earlier result for defaults that it has seen.
pub fn with_defaults_cached(catalog: &Catalog, since: Version, defaults: &Json) -> Catalog {
    static COMPLETED: Mutex<Vec<(usize, Version, Json, Catalog)>> = Mutex::new(Vec::new());
    let base = std::ptr::from_ref(catalog.root).addr();
    let mut completed = COMPLETED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((.., earlier)) = completed.iter().find(|seen| (seen.0, seen.1, &seen.2) == (base, since, defaults)) {
        return *earlier;
    }
    let catalog = with_defaults(catalog, &[(since, defaults.clone())]);
    completed.push((base, since, defaults.clone(), catalog));
    catalog
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_another_text_or_base_is_built_again() {
        let root = |base, text| load_cached(base, text).unwrap().root;
        let (one, other) = (r#"a = { type = "int" }"#, r#"b = { type = "int" }"#);
        assert!(std::ptr::eq(root(None, one), root(None, one)));
        assert!(root(None, other).named("a").is_none());
        assert!(root(Some(root(None, one)), other).named("a").is_some());
    }
}
