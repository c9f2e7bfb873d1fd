//! The catalogues of keys.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::catalog::model::{Catalog, Key, Status};
use crate::catalog::version::{Dated, Version};
use crate::catalog::{defaults, load};
use crate::{Result, files_in, read_derived, releases};

pub fn catalogs() -> Result<String> {
    let mut code = Code::default();
    let hermes = defaults::with_defaults(&read(&files_in("hermes")?)?, &default_configs()?);
    code.catalog("HERMES", hermes)?;
    code.overridden_keys(hermes.root)?;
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

    /// Each variable that overrides a key, with that key and its path, sorted.
    fn overridden_keys(&mut self, root: &'static Key) -> Result<()> {
        let mut keys = BTreeMap::new();
        collect_overridden(root, &mut Vec::new(), &mut keys);
        let mut rows = String::new();
        for (variable, (path, key)) in keys {
            write!(rows, "({variable:?}, {path:?}, {}), ", self.key(key)?)?;
        }
        Ok(writeln!(self.text, "pub static OVERRIDDEN_KEYS: &[(&str, &str, &Key)] = &[{rows}];")?)
    }

    /// Writes a key once, and returns a reference to it.
    fn key(&mut self, key: &'static Key) -> Result<String> {
        if let Some(reference) = self.keys.get(&std::ptr::from_ref(key)) {
            return Ok(reference.clone());
        }
        let blank = self.fields(&Key::BLANK)?;
        // Most fields are blank, and the compiler takes its time over each one that is written.
        let set = self.fields(key)?.into_iter().filter(|field| !blank.contains(field));
        let fields: String = set.map(|(name, code)| format!("{name}: {code}, ")).collect();
        let name = format!("KEY_{}", self.keys.len());
        writeln!(self.text, "static {name}: Key = Key {{ {fields}..Key::BLANK }};")?;
        self.keys.insert(key, format!("&{name}"));
        Ok(format!("&{name}"))
    }

    /// The name and the code of each field.
    fn fields(&mut self, key: &Key) -> Result<Vec<(&'static str, String)>> {
        let mut changes = String::new();
        for (since, changed) in key.changes {
            write!(changes, "({since:?}, {}), ", self.key(changed)?)?;
        }
        let mut fields = plain_fields(key);
        fields.extend([("children", self.children(key)?), ("changes", format!("&[{changes}]"))]);
        for (name, child) in [("any_child", key.any_child), ("item", key.item)] {
            if let Some(child) = child {
                fields.push((name, format!("Some({})", self.key(child)?)));
            }
        }
        Ok(fields)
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

/// Of the keys that share a variable, that with the shortest path is kept.
fn collect_overridden(
    parent: &'static Key,
    path: &mut Vec<&'static str>,
    keys: &mut BTreeMap<&'static str, (String, &'static Key)>,
) {
    for &(name, child) in parent.children {
        path.push(name);
        for key in child.history().filter(|key| key.status == Status::Read) {
            let Some(variable) = key.env else { continue };
            let dotted = path.join(".");
            if keys.get(variable).is_none_or(|(known, _)| dotted.len() <= known.len()) {
                keys.insert(variable, (dotted, child));
            }
        }
        collect_overridden(child, path, keys);
        path.pop();
    }
}

/// The fields of a key that refer to no other key.
fn plain_fields(key: &Key) -> Vec<(&'static str, String)> {
    // Without `..`, so that a new field cannot be forgotten here.
    let Key {
        shapes,
        traits,
        status,
        format,
        unit,
        doc,
        effect,
        env,
        default,
        strictest,
        loosest,
        lost,
        acts_as,
        fallback,
        shorthand,
        version,
        min,
        max,
        since,
        values,
        synonyms,
        examples,
        true_words,
        mistaken,
        suggest,
        replaced_by,
        changes: _,
        children: _,
        any_child: _,
        item: _,
    } = key;
    vec![
        ("shapes", format!("Shapes::from_bits_retain({})", shapes.bits())),
        ("traits", format!("Traits::from_bits_retain({})", traits.bits())),
        ("status", format!("{status:?}")),
        ("format", format!("{format:?}")),
        ("unit", format!("{unit:?}")),
        ("doc", format!("{doc:?}")),
        ("effect", format!("{effect:?}")),
        ("env", format!("{env:?}")),
        ("default", format!("{default:?}")),
        ("strictest", format!("{strictest:?}")),
        ("loosest", format!("{loosest:?}")),
        ("lost", format!("{lost:?}")),
        ("acts_as", format!("{acts_as:?}")),
        ("fallback", format!("{fallback:?}")),
        ("shorthand", format!("{shorthand:?}")),
        ("version", format!("{version:?}")),
        ("min", format!("{min:?}")),
        ("max", format!("{max:?}")),
        ("since", format!("{since:?}")),
        ("values", format!("&{values:?}")),
        ("synonyms", format!("&{synonyms:?}")),
        ("examples", format!("&{examples:?}")),
        ("true_words", format!("&{true_words:?}")),
        ("mistaken", format!("&{mistaken:?}")),
        ("suggest", format!("&{suggest:?}")),
        ("replaced_by", format!("&{replaced_by:?}")),
    ]
}
