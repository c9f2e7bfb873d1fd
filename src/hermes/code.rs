//! The installed Hermes itself. It is found and dated by reading text, and never run.

use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Install;
use super::install::subfolders;
use crate::catalog::Version;
use crate::store;

const PACKAGE: &str = "hermes_cli";
/// Where the installer puts it for root, and where the Docker image has it.
const SHARED_FOLDERS: [&str; 2] = ["/usr/local/lib/hermes-agent", "/opt/hermes"];
/// A launcher names its target in its first lines, and may be a program of any size.
const LAUNCHER_HEAD: u64 = 8192;
/// Nix wraps a wrapper.
const MOST_WRAPPERS: usize = 2;
/// `ROOT/venv/bin/hermes` lies three levels below its checkout.
const LEVELS_TO_ROOT: usize = 3;

#[derive(Clone, Debug)]
pub struct Code {
    /// The folder that holds Hermes's packages.
    pub root: PathBuf,
    /// The file with `DEFAULT_CONFIG`.
    pub defaults_file: PathBuf,
    pub config_version: i128,
    pub version: Option<Version>,
    pub has_ruamel: bool,
    /// It belongs to this install, and is not just some Hermes on the machine.
    pub is_own: bool,
}

impl Code {
    pub fn find(install: &Install) -> Option<Code> {
        let chosen = env::var_os("HERMES_INSTALL_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let own = Code::at(chosen.as_deref().unwrap_or(&install.root.join("hermes-agent")));
        if own.is_some() || chosen.is_some() {
            return own.map(|own| Code { is_own: true, ..own });
        }
        let behind_launcher = launcher().and_then(|launcher| Code::behind(&launcher, MOST_WRAPPERS));
        behind_launcher.or_else(|| SHARED_FOLDERS.iter().find_map(|root| Code::at(Path::new(root))))
    }

    fn at(root: &Path) -> Option<Code> {
        // The defaults got a file of their own in 0.20.0.
        let (defaults_file, config_version) = ["config_defaults.py", "config.py"].iter().find_map(|name| {
            let file = root.join(PACKAGE).join(name);
            let config_version =
                rest_of_line(&read(&file)?, "\"_config_version\":")?.split([',', '#']).next()?.trim().parse();
            Some((file, config_version.ok()?))
        })?;
        let has_ruamel = root.join("hermes_yaml.py").is_file();
        Some(Code {
            root: root.to_owned(),
            defaults_file,
            config_version,
            version: version(root),
            has_ruamel,
            is_own: false,
        })
    }

    /// The code that a `hermes` command starts: that around the command, or around a path that it names.
    fn behind(launcher: &Path, wrappers: usize) -> Option<Code> {
        let launcher = store::canonical(launcher).ok()?;
        let named = named_paths(&launcher);
        let of_named = |path: &PathBuf| match path.file_name()?.to_str()? {
            name if name.contains("hermes") && path.is_file() => Code::behind(path, wrappers.checked_sub(1)?),
            name if name.contains("hermes") || name.starts_with("python") => Code::around(path),
            _ => None,
        };
        named.iter().find_map(of_named).or_else(|| Code::around(&launcher))
    }

    /// In a checkout or a Python environment at or just above this path.
    fn around(path: &Path) -> Option<Code> {
        path.ancestors().take(LEVELS_TO_ROOT + 1).find_map(|folder| {
            let in_environment = |packages: &PathBuf| Code::at(packages).or_else(|| Code::at(&checkout_of(packages)?));
            Code::at(folder).or_else(|| site_packages(folder).iter().find_map(in_environment))
        })
    }
}

/// The release that the install's gateway last ran, for when only the home is in sight.
pub fn last_run(install: &Install) -> Option<Version> {
    json_text(&install.root.join("gateway_state.json"), "code_version")?.parse().ok()
}

/// An editor's `PATH` often lacks the installer's folder.
fn launcher() -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(env::home_dir().map(|home| home.join(".local/bin")));
    let name = format!("hermes{}", env::consts::EXE_SUFFIX);
    folders.filter(|folder| folder.is_absolute()).map(|folder| folder.join(&name)).find(|file| file.is_file())
}

/// The absolute paths in a script, its interpreter among them.
fn named_paths(script: &Path) -> Vec<PathBuf> {
    let mut head = Vec::new();
    let is_read = script.is_file()
        && std::fs::File::open(script).and_then(|file| file.take(LAUNCHER_HEAD).read_to_end(&mut head)).is_ok();
    let Some(text) = head.strip_prefix(b"#!").filter(|_| is_read).map(String::from_utf8_lossy) else {
        return Vec::new();
    };
    // A path in quotes may hold spaces, so each piece counts both whole and word by word.
    let pieces = text.split(['"', '\'', '\n']);
    let words = pieces.flat_map(|piece| [piece].into_iter().chain(piece.split([' ', '='])));
    let mut paths: Vec<PathBuf> = words.filter(|word| word.starts_with('/')).map(PathBuf::from).collect();
    paths.dedup();
    paths
}

fn site_packages(environment: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for library in subfolders_named(&environment.join("lib"), "python").into_iter().chain([environment.join("Lib")]) {
        folders.extend(["site-packages", "dist-packages"].map(|name| library.join(name)));
    }
    folders
}

/// Where `pip install -e` has left the code.
fn checkout_of(packages: &Path) -> Option<PathBuf> {
    let address = json_text(&package_record(packages)?.join("direct_url.json"), "url")?;
    url::Url::parse(&address).ok()?.to_file_path().ok()
}

fn package_record(packages: &Path) -> Option<PathBuf> {
    let is_record = |folder: &PathBuf| folder.extension().is_some_and(|extension| extension == "dist-info");
    subfolders_named(packages, "hermes_agent").into_iter().find(is_record)
}

fn subfolders_named(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    subfolders(folder, |name| name.starts_with(prefix)).unwrap_or_default()
}

/// `__release_date__` is no guide, since several releases share one.
fn version(root: &Path) -> Option<Version> {
    let stamped = || json_text(&root.join("install-stamp.json"), "baseVersion")?.parse().ok();
    let literal = || {
        let text = read(&root.join(PACKAGE).join("__init__.py"))?;
        rest_of_line(&text, "__version__ =")?.split(['"', '\'']).nth(1)?.parse().ok()
    };
    let packaged = || package_record(root)?.file_stem()?.to_str()?.split_once('-')?.1.parse().ok();
    // Upstream's packages say 0.0.0 where they have no number.
    let is_number = |version: &Version| *version != Version::OLDEST;
    stamped().filter(is_number).or_else(literal).filter(is_number).or_else(packaged).filter(is_number)
}

/// What follows `start` on the first line that begins with it.
fn rest_of_line<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.trim_start().strip_prefix(start))
}

fn json_text(file: &Path, name: &str) -> Option<String> {
    let data: serde_json::Value = serde_json::from_str(read(file)?.trim_start_matches('\u{feff}')).ok()?;
    Some(data.get(name)?.as_str()?.to_owned())
}

fn read(file: &Path) -> Option<String> {
    String::from_utf8(store::read(file).ok()?).ok()
}
