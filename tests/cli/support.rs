//! A scratch home to run the binary in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_asmeant");
/// The default profile's config, from the root of a sandbox.
pub const CONFIG: &str = ".hermes/config.yaml";

/// A folder that is the home, the working folder and the state folder's parent, with an empty Hermes install.
pub struct Sandbox {
    /// The real path. The temporary folder lies behind a link on macOS, and may have a short name on Windows.
    root: PathBuf,
    _folder: TempDir,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let folder = TempDir::new().unwrap();
        let sandbox = Sandbox { root: asmeant::store::canonical(folder.path()).unwrap(), _folder: folder };
        fs::create_dir(sandbox.path(".hermes")).unwrap();
        sandbox
    }

    pub fn with_config(text: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write(CONFIG, text);
        sandbox
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        // Taking it apart gives it the separators of the system.
        self.root.join(relative).components().collect()
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// What a folder holds, sorted.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.command_of(Path::new(BINARY), args)
    }

    /// `ASMEANT_TEST_RUNNER` is the full path of an emulator, for a binary that this machine cannot start by itself.
    pub fn command_of(&self, binary: &Path, args: &[&str]) -> Command {
        let runner = env::var_os("ASMEANT_TEST_RUNNER");
        let mut command = Command::new(runner.as_deref().unwrap_or(binary.as_os_str()));
        command.args(runner.map(|_| binary)).args(args).current_dir(&self.root).env_clear().env("HOME", &self.root);
        if cfg!(windows) {
            command.env("USERPROFILE", &self.root).env("LOCALAPPDATA", self.path("AppData/Local"));
            command.envs(["SystemRoot", "TEMP"].iter().filter_map(|name| Some((name, env::var_os(name)?))));
        }
        command.env("HERMES_HOME", self.path(".hermes")).env("HERMES_MANAGED_DIR", self.path("managed"));
        // So that a Hermes on the machine has no say.
        command.env("HERMES_INSTALL_DIR", self.path(".hermes/hermes-agent"));
        command.env("ASMEANT_STATE_DIR", self.path("state"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.finish(&mut self.command(args), "")
    }

    /// For output whose line breaks would else depend on the length of the sandbox's path.
    pub fn run_wide(&self, args: &[&str]) -> Run {
        self.finish(self.command(args).env("COLUMNS", "400"), "")
    }

    /// Runs a command with `input` on its standard input. In its output, the sandbox's own path is `~`.
    pub fn finish(&self, command: &mut Command, input: &str) -> Run {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| self.portable(&String::from_utf8(bytes).unwrap());
        Run {
            status: output.status.code().expect("no signal ended it"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The text with `~` for the sandbox, and on Windows with slashes in the paths of what lies in it.
    fn portable(&self, text: &str) -> String {
        let root = self.root.to_str().unwrap();
        if cfg!(not(windows)) {
            return text.replace(root, "~");
        }
        // As it is, in JSON, and in a URI.
        let spellings = [root.to_owned(), root.replace('\\', r"\\"), format!("/{}", root.replace('\\', "/"))];
        let text = spellings.iter().fold(text.to_owned(), |text, root| text.replace(root, "~"));
        let tops = [self.names(""), vec!["~".to_owned()]].concat();
        let with_slashes = |word: &str| {
            // Any other backslash, such as that before a quote in JSON, stays.
            let (path, end) = word.split_at(word.trim_end_matches(['"', '\\']).len());
            match path.split_once('\\') {
                Some((first, _)) if tops.iter().any(|top| top == first) => {
                    path.replace(r"\\", "/").replace('\\', "/") + end
                }
                _ => word.to_owned(),
            }
        };
        text.split_inclusive(|char: char| char.is_whitespace() || "\"`([".contains(char)).map(with_slashes).collect()
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    /// Asserts that one of the two streams holds `part`.
    #[track_caller]
    pub fn says(self, part: &str) -> Run {
        assert!(self.text().contains(part), "no {part:?} in:\n{}", self.text());
        self
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{}", self.text()))
    }
}
