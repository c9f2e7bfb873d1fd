//! Compiles `rules/` to constant data, so that it costs nothing at start-up.

// The library uses the parts of these modules that the build does not.
#[allow(dead_code)]
#[path = "../src/catalog"]
mod catalog {
    pub mod defaults;
    pub mod line;
    pub mod load;
    pub mod model;
    pub mod names;
    pub mod version;
}
mod keys;
mod own_names;
mod providers;
mod releases;
mod scanner;
mod toolsets;
mod variables;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use catalog::version::Dated;
use serde::de::DeserializeOwned;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=rules");
    link_at_fixed_address()?;
    let mut code = keys::catalogs()?;
    releases::releases(&mut code)?;
    releases::quirks(&mut code)?;
    providers::providers(&mut code)?;
    providers::vendors(&mut code)?;
    scanner::phrases(&mut code)?;
    own_names::own_names(&mut code)?;
    toolsets::toolsets(&mut code)?;
    variables::variables(&mut code)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("builtin.rs"), code)?)
}

/// Otherwise the loader rewrites every pointer in the catalogues at each start, which takes longer than checking a
/// config. It is done here since `cargo install` from a registry or from git reads no `.cargo/config.toml`.
fn link_at_fixed_address() -> Result<()> {
    let is_gnu_linux = env::var("CARGO_CFG_TARGET_OS")? == "linux" && env::var("CARGO_CFG_TARGET_ENV")? == "gnu";
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is_gnu_linux && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    Ok(())
}

/// `two-words` as `TwoWords`.
fn variant_name(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// The files in a folder of `rules`, sorted.
fn files_in(folder: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(Path::new("rules").join(folder))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn read_rules<T: DeserializeOwned>(name: &str) -> Result<T> {
    read_toml(&Path::new("rules").join(name).with_extension("toml"))
}

fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    Ok(toml::from_str(&fs::read_to_string(path)?).map_err(|error| format!("{}: {error}", path.display()))?)
}

/// The history of each fact in a file that `scripts/add_release.py` writes.
fn read_derived<T: DeserializeOwned>(name: &str) -> Result<BTreeMap<String, Vec<Dated<T>>>> {
    let path = format!("rules/derived/{name}.json");
    Ok(serde_json::from_str(&fs::read_to_string(&path)?).map_err(|error| format!("{path}: {error}"))?)
}
