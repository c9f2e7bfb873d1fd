//! A scratch home to run the binary in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// The default profile's config, from the root of a sandbox.
pub const CONFIG: &str = ".hermes/config.yaml";

/// A folder that is the home, the working folder and the state folder's parent, with an empty Hermes install.
pub struct Sandbox(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let sandbox = Sandbox(TempDir::new().unwrap());
        fs::create_dir(sandbox.path(".hermes")).unwrap();
        sandbox
    }

    pub fn with_config(text: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write(CONFIG, text);
        sandbox
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_asmeant"));
        command.args(args).current_dir(self.0.path()).env_clear().env("HOME", self.0.path());
        command.env("HERMES_HOME", self.path(".hermes")).env("HERMES_MANAGED_DIR", self.path("managed"));
        // So that a Hermes on the machine has no say.
        command.env("HERMES_INSTALL_DIR", self.path(".hermes/hermes-agent"));
        command.env("ASMEANT_STATE_DIR", self.path("state"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.finish(&mut self.command(args), "")
    }

    /// Runs a command with `input` on its standard input. In its output, the sandbox's own path is `~`.
    pub fn finish(&self, command: &mut Command, input: &str) -> Run {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let roots = [self.0.path().canonicalize().unwrap(), self.0.path().to_owned()];
        let text = |bytes| {
            roots.iter().fold(String::from_utf8(bytes).unwrap(), |text, root| text.replace(root.to_str().unwrap(), "~"))
        };
        Run {
            status: output.status.code().expect("no signal ended it"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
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
