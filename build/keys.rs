//! The catalogues of keys.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::catalog::model::{Catalog, Key};
use crate::catalog::version::{Dated, Version};
use crate::catalog::{defaults, load};
use crate::{Result, files_in, read_derived, releases};

pub fn catalogs() -> Result<String> {
    let mut code = Code::default();
    code.catalog("HERMES", defaults::with_defaults(&read(&files_in("hermes")?)?, &default_configs()?))?;
    for name in ["profile", "distribution", "plugin", "hook"] {
        code.catalog(&name.to_uppercase(), read(&[Path::new("rules").join(name).with_extension("toml")])?)?;
    }
    Ok(code.text)
}

fn read(files: &[PathBuf]) -> Result<Catalog> {
    let texts = files.iter().map(fs::read_to_string).collect::<std::io::Result<Vec<_>>>()?;
    Ok(load::load(None, &texts.iter().map(String::as_str).collect::<Vec<_>>()).map_err(|error| {
        let line = texts[error.file][..error.span.start].matches('\n').count() + 1;
        format!("{}:{line}: {error}", files[error.file].display())
    })?)
}

/// The `DEFAULT_CONFIG` of each release, put together from its leaves.
fn default_configs() -> Result<Vec<(Version, Json)>> {
    let leaves = read_derived::<Json>("defaults")?;
    let mut configs = Vec::new();
    for version in releases::versions()? {
        let mut config = json!({});
        for (path, history) in &leaves {
            if let Some(default) = Dated::at(history, version) {
                *path.split('.').fold(&mut config, |section, name| &mut section[name]) = default.clone();
            }
        }
        configs.push((if configs.is_empty() { Version::OLDEST } else { version }, config));
    }
    Ok(configs)
}

#[derive(Default)]
struct Code {
    text: String,
    /// The code that refers to each key. `like` shares keys, and so does the generated code.
    keys: HashMap<*const Key, String>,
    /// The static that holds each list of children. A key that only adds an attribute to its template shares them.
    child_lists: HashMap<String, usize>,
}

impl Code {
    fn catalog(&mut self, name: &str, catalog: Catalog) -> Result<()> {
        let root = self.key(catalog.root)?;
        Ok(writeln!(
            self.text,
            "pub static {name}: Catalog = Catalog {{ root: {root}, places: &{:?} }};",
            catalog.places
        )?)
    }

    /// Writes a key once, and returns a reference to it.
    fn key(&mut self, key: &'static Key) -> Result<String> {
        if let Some(reference) = self.keys.get(&std::ptr::from_ref(key)) {
            return Ok(reference.clone());
        }
        let mut fields = plain_fields(key)?;
        write!(fields, "children: {}, changes: &[", self.children(key)?)?;
        for (since, changed) in key.changes {
            write!(fields, "({since:?}, {}), ", self.key(changed)?)?;
        }
        fields.push_str("], ");
        for (name, child) in [("any_child", key.any_child), ("item", key.item)] {
            match child {
                Some(child) => write!(fields, "{name}: Some({}), ", self.key(child)?)?,
                None => write!(fields, "{name}: None, ")?,
            }
        }
        let name = format!("KEY_{}", self.keys.len());
        writeln!(self.text, "static {name}: Key = Key {{ {fields} }};")?;
        self.keys.insert(key, format!("&{name}"));
        Ok(format!("&{name}"))
    }

    /// Writes equal lists once, and returns a reference to the list.
    fn children(&mut self, key: &Key) -> Result<String> {
        if key.children.is_empty() {
            return Ok("&[]".to_owned());
        }
        let mut list = String::new();
        for (name, child) in key.children {
            write!(list, "({name:?}, {}), ", self.key(child)?)?;
        }
        if !self.child_lists.contains_key(&list) {
            let number = self.child_lists.len();
            writeln!(self.text, "static CHILDREN_{number}: [(&str, &Key); {}] = [{list}];", key.children.len())?;
            self.child_lists.insert(list.clone(), number);
        }
        Ok(format!("&CHILDREN_{}", self.child_lists[&list]))
    }
}

/// The code for the fields of a key that refer to no other key.
fn plain_fields(key: &Key) -> Result<String> {
    let mut code = String::new();
    write!(code, "shapes: Shapes::from_bits_retain({}), ", key.shapes.bits())?;
    write!(code, "traits: Traits::from_bits_retain({}), ", key.traits.bits())?;
    let Key { status, format, unit, doc, effect, env, default, strictest, shorthand, version, min, max, since, .. } =
        key;
    let Key { values, synonyms, examples, true_words, mistaken, suggest, replaced_by, lost, acts_as, .. } = key;
    let fallback = key.fallback;
    write!(
        code,
        "status: {status:?}, format: {format:?}, unit: {unit:?}, doc: {doc:?}, effect: {effect:?}, env: {env:?}, \
         default: {default:?}, strictest: {strictest:?}, shorthand: {shorthand:?}, version: {version:?}, \
         min: {min:?}, max: {max:?}, since: {since:?}, values: &{values:?}, synonyms: &{synonyms:?}, \
         examples: &{examples:?}, true_words: &{true_words:?}, mistaken: &{mistaken:?}, suggest: &{suggest:?}, \
         replaced_by: &{replaced_by:?}, lost: {lost:?}, acts_as: {acts_as:?}, fallback: {fallback:?}, "
    )?;
    Ok(code)
}
