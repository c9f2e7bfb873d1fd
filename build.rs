//! Compiles the catalogues in `rules/` to constant data, so that they cost nothing at start-up.

// The library uses the parts of these modules that the build does not.
#![allow(dead_code)]

#[path = "src/catalog"]
mod catalog {
    pub mod line;
    pub mod load;
    pub mod model;
    pub mod names;
    pub mod version;
}

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use catalog::model::Key;
use catalog::version::{Range, Version};
use serde::Deserialize;
use serde::de::DeserializeOwned;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let mut sections = fs::read_dir("rules/hermes")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    sections.sort();
    let mut code = Code::default();
    code.catalog("HERMES", &sections)?;
    for name in ["profile", "distribution", "plugin", "hook"] {
        code.catalog(&name.to_uppercase(), &[Path::new("rules").join(name).with_extension("toml")])?;
    }
    code.releases()?;
    code.quirks()?;
    code.providers()?;
    code.reserved()?;
    code.vendors()?;
    code.toolsets()?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("builtin.rs"), code.text)?)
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
    fn catalog(&mut self, name: &str, files: &[PathBuf]) -> Result<()> {
        let texts = files.iter().map(fs::read_to_string).collect::<std::io::Result<Vec<_>>>()?;
        let catalog =
            catalog::load::load(None, &texts.iter().map(String::as_str).collect::<Vec<_>>()).map_err(|error| {
                let line = texts[error.file][..error.span.start].matches('\n').count() + 1;
                format!("{}:{line}: {error}", files[error.file].display())
            })?;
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

    fn releases(&mut self) -> Result<()> {
        let ReleaseFile { releases } = read_rules("releases")?;
        if !releases.is_sorted_by(|a, b| a.version < b.version && a.config_version <= b.config_version) {
            return Err("rules/releases.toml: the releases are not in order".into());
        }
        self.text.push_str("pub static RELEASES: &[KnownRelease] = &[");
        for ReleaseLine { version, config_version, catalogued } in releases {
            writeln!(
                self.text,
                "KnownRelease {{ version: {version:?}, config_version: {config_version}, is_catalogued: {catalogued} }},"
            )?;
        }
        Ok(writeln!(self.text, "];")?)
    }

    fn quirks(&mut self) -> Result<()> {
        let mut variants = String::new();
        let mut arms = String::new();
        for (name, QuirkLine { since, until, doc }) in read_rules::<BTreeMap<String, _>>("quirks")? {
            let name = variant_name(&name);
            writeln!(variants, "#[doc = {doc:?}] {name},")?;
            writeln!(arms, "Quirk::{name} => {:?},", Range { since, until })?;
        }
        Ok(writeln!(
            self.text,
            "/// What some releases of Hermes do and others do not, from `rules/quirks.toml`.
             #[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum Quirk {{ {variants} }}
             impl Quirk {{ pub fn range(self) -> Range {{ match self {{ {arms} }} }} }}"
        )?)
    }

    fn providers(&mut self) -> Result<()> {
        let ProviderFile { builtin, shadowing, resolved_first, custom, detected, unusable_keys, model_makers, ranged } =
            read_rules("providers")?;
        writeln!(self.text, "pub static BUILTIN_PROVIDERS: Words = &{builtin:?};")?;
        writeln!(self.text, "pub static SHADOWING_PROVIDERS: Words = &{shadowing:?};")?;
        writeln!(self.text, "pub static PROVIDERS_RESOLVED_FIRST: Words = &{resolved_first:?};")?;
        writeln!(self.text, "pub static CUSTOM_PROVIDER_NAMES: Words = &{custom:?};")?;
        writeln!(self.text, "pub static DETECTED_PROVIDERS: Words = &{detected:?};")?;
        writeln!(self.text, "pub static UNUSABLE_KEYS: Words = &{unusable_keys:?};")?;
        writeln!(self.text, "pub static MODEL_MAKERS: Words = &{model_makers:?};")?;
        self.text.push_str("pub static RANGED_PROVIDERS: &[(Range, Words)] = &[");
        for RangedNames { since, until, names } in ranged {
            writeln!(self.text, "({:?}, &{names:?}),", Range { since, until })?;
        }
        Ok(writeln!(self.text, "];")?)
    }

    fn reserved(&mut self) -> Result<()> {
        for (list, words) in read_rules::<BTreeMap<String, Vec<String>>>("reserved")? {
            writeln!(self.text, "pub static RESERVED_{}: Words = &{words:?};", list.to_uppercase())?;
        }
        Ok(())
    }

    fn vendors(&mut self) -> Result<()> {
        self.text.push_str("pub static VENDORS: &[Vendor] = &[");
        for (id, vendor) in read_rules::<BTreeMap<String, VendorLine>>("vendors")? {
            let VendorLine { aliases, variables, tried_first, placeholder, address, address_variable, .. } = vendor;
            let VendorLine { address_for_key, other_hosts, ignores_fallback_address, kept_by_delegation, .. } = vendor;
            let base_url = variant_name(vendor.base_url.as_deref().unwrap_or("after-variable"));
            let api_mode = match vendor.api_mode.as_deref() {
                None => "Guessed".to_owned(),
                Some("by-model") => "ByModel".to_owned(),
                Some(mode) => format!("Fixed({mode:?})"),
            };
            writeln!(
                self.text,
                "Vendor {{ id: {id:?}, aliases: &{aliases:?}, variables: &{variables:?}, tried_first: &{tried_first:?},
                 placeholder: {placeholder:?}, address: {address:?}, address_variable: {address_variable:?},
                 address_for_key: {address_for_key:?}, other_hosts: &{other_hosts:?}, base_url: BaseUrl::{base_url},
                 api_mode: ApiMode::{api_mode}, ignores_fallback_address: {ignores_fallback_address},
                 kept_by_delegation: &{kept_by_delegation:?} }},"
            )?;
        }
        Ok(writeln!(self.text, "];")?)
    }

    fn toolsets(&mut self) -> Result<()> {
        let file: ToolsetFile = read_rules("toolsets")?;
        writeln!(self.text, "pub const MEASURED_RELEASE: Version = {:?};", file.measured_on)?;
        self.text.push_str("pub static TOOLSETS: &[Toolset] = &[");
        for (name, ToolsetLine { kind, late, opt_in, needs, caveat, since, until, .. }) in &file.toolsets {
            let (kind, tools) = (variant_name(kind), file.tools_of(name)?);
            let range = Range { since: *since, until: *until };
            writeln!(
                self.text,
                "Toolset {{ name: {name:?}, kind: ToolsetKind::{kind}, tools: &{tools:?}, late: &{late:?}, \
                 range: {range:?}, opt_in: {opt_in}, needs: {needs:?}, caveat: {caveat:?} }},"
            )?;
        }
        self.text.push_str("];\npub static TOOLS: &[super::toolsets::Tool] = &[");
        for (name, ToolLine { bytes, gated, script_bytes }) in &file.tools {
            writeln!(
                self.text,
                "super::toolsets::Tool {{ name: {name:?}, bytes: {bytes}, gated: {gated}, script_bytes: {script_bytes} }},"
            )?;
        }
        writeln!(self.text, "];\npub static PLUGIN_PLATFORMS: Words = &{:?};", file.plugin_platforms)?;
        Ok(writeln!(self.text, "pub static PLATFORMS: &[(&str, &str)] = &{:?};", Vec::from_iter(&file.platforms))?)
    }
}

/// The code for the fields of a key that refer to no other key.
fn plain_fields(key: &Key) -> Result<String> {
    let mut code = String::new();
    write!(code, "shapes: Shapes::from_bits_retain({}), ", key.shapes.bits())?;
    write!(code, "traits: Traits::from_bits_retain({}), ", key.traits.bits())?;
    let Key { status, format, unit, doc, effect, env, default, strictest, shorthand, version, min, max, since, .. } =
        key;
    let Key { values, synonyms, examples, true_words, mistaken, suggest, replaced_by, .. } = key;
    write!(
        code,
        "status: {status:?}, format: {format:?}, unit: {unit:?}, doc: {doc:?}, effect: {effect:?}, env: {env:?}, \
         default: {default:?}, strictest: {strictest:?}, shorthand: {shorthand:?}, version: {version:?}, \
         min: {min:?}, max: {max:?}, since: {since:?}, values: &{values:?}, synonyms: &{synonyms:?}, \
         examples: &{examples:?}, true_words: &{true_words:?}, mistaken: &{mistaken:?}, suggest: &{suggest:?}, \
         replaced_by: &{replaced_by:?}, "
    )?;
    Ok(code)
}

/// `two-words` as `TwoWords`.
fn variant_name(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn read_rules<T: DeserializeOwned>(name: &str) -> Result<T> {
    let path = format!("rules/{name}.toml");
    Ok(toml::from_str(&fs::read_to_string(&path)?).map_err(|error| format!("{path}: {error}"))?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReleaseFile {
    releases: Vec<ReleaseLine>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReleaseLine {
    version: Version,
    config_version: u32,
    catalogued: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuirkLine {
    since: Option<Version>,
    until: Option<Version>,
    doc: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProviderFile {
    builtin: Vec<String>,
    shadowing: Vec<String>,
    resolved_first: Vec<String>,
    custom: Vec<String>,
    detected: Vec<String>,
    unusable_keys: Vec<String>,
    model_makers: Vec<String>,
    ranged: Vec<RangedNames>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RangedNames {
    since: Option<Version>,
    until: Option<Version>,
    names: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct VendorLine {
    aliases: Vec<String>,
    variables: Vec<String>,
    tried_first: Vec<String>,
    placeholder: Option<String>,
    address: Option<String>,
    address_variable: Option<String>,
    address_for_key: Option<(String, String)>,
    other_hosts: Vec<String>,
    base_url: Option<String>,
    api_mode: Option<String>,
    ignores_fallback_address: bool,
    kept_by_delegation: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ToolsetFile {
    measured_on: Version,
    plugin_platforms: Vec<String>,
    toolsets: BTreeMap<String, ToolsetLine>,
    platforms: BTreeMap<String, String>,
    tools: BTreeMap<String, ToolLine>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ToolsetLine {
    kind: String,
    tools: Vec<String>,
    includes: Vec<String>,
    late: Vec<String>,
    opt_in: bool,
    needs: Option<String>,
    caveat: Option<String>,
    since: Option<Version>,
    until: Option<Version>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ToolLine {
    bytes: u64,
    gated: bool,
    script_bytes: u64,
}

impl ToolsetFile {
    /// Sorted, with the tools of what it includes.
    fn tools_of(&self, name: &str) -> Result<Vec<&String>> {
        let line = self.toolsets.get(name).ok_or(format!("rules/toolsets.toml: there is no toolset `{name}`"))?;
        let mut tools = Vec::from_iter(&line.tools);
        for included in &line.includes {
            tools.extend(self.tools_of(included)?);
        }
        tools.sort();
        tools.dedup();
        Ok(tools)
    }
}
