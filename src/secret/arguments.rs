//! Which arguments of a command are secret, going by those before them.

use super::shape;
use crate::catalog::names;

/// Programs and subcommands whose `-p` takes a package, a profile, a prompt or nothing.
const WITHOUT_PASSWORD: [&str; 20] = [
    "npx",
    "bunx",
    "uvx",
    "uv",
    "pnpm",
    "mkdir",
    "cp",
    "ssh",
    "scp",
    "hermes",
    "claude",
    "gemini",
    "compose",
    "cargo",
    "pytest",
    "node",
    "ps",
    "log",
    "tsc",
    "nix-shell",
];

/// Reads the arguments of one command in order.
#[derive(Default)]
pub struct Arguments<'a> {
    /// The last word that was no flag. A short flag means what this program or subcommand says.
    subject: &'a str,
    flag: &'a str,
}

impl<'a> Arguments<'a> {
    /// Takes note of an argument. Wrong indentation can join several into one text, of which the last counts.
    pub fn push(&mut self, argument: &'a str) {
        let is_separator = |char: char| char.is_whitespace() || "\"',[]“”‘’，".contains(char);
        let last = argument.split(is_separator).rfind(|word| !word.is_empty()).unwrap_or_default();
        if last.starts_with('-') {
            self.flag = if last.contains('=') && !last.ends_with('=') { "" } else { last.trim_end_matches(['=', ':']) };
        } else {
            self.flag = "";
            self.subject = last.rsplit('/').next().unwrap_or(last);
        }
    }

    /// Whether `value` is secret if it comes next.
    pub fn hides(&self, value: &str) -> bool {
        let is_flag = value.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_lowercase));
        if self.flag.is_empty() || shape::is_harmless(value) || (is_flag && !self.flag.contains("pass")) {
            return false;
        }
        match self.flag {
            "-p" if self.subject == "sshpass" => true,
            "-p" => !WITHOUT_PASSWORD.contains(&self.subject) && !is_port_or_package(value),
            "-a" => self.subject == "redis-cli",
            "-u" | "--user" => is_login(value),
            "-H" if !value.contains([':', '：', ' '])
                || shape::first_word(value).len() < 5 && value.contains("://") =>
            {
                false
            }
            "-H" | "--header" | "--headers" => !is_plain_header(value),
            "-e" | "--env" => value.split_once('=').is_some_and(|(name, value)| {
                shape::first_word(name) == name && !shape::is_harmless(value) && !shape::is_plain_setting(name, value)
            }),
            flag if flag.starts_with("--no-") => false,
            flag => names::is_secret(flag) && !(names::may_name_a_file(flag) && shape::is_path(value)),
        }
    }

    /// Whether the last argument is a flag that lacks its secret.
    pub fn expects_secret(&self) -> bool {
        self.hides("a word")
    }

    /// Whether the next argument is a model, a user or the like, however much it looks like a password.
    pub fn expects_ordinary(&self) -> bool {
        self.flag == "-m" || names::is_ordinary(self.flag)
    }
}

/// `2222`, `127.0.0.1:8080:80/tcp`, `3.12`, `./dir` or `@scope/package`.
fn is_port_or_package(value: &str) -> bool {
    let ports = value.trim_end_matches("/tcp").trim_end_matches("/udp");
    let is_ports = ports.split([':', '.', '-']).all(|number| number.parse::<u16>().is_ok());
    is_ports || shape::is_path(value) || (value.starts_with('@') && value.contains('/'))
}

/// `me:password`, but not Docker's `1000:1000` or an address.
fn is_login(value: &str) -> bool {
    let Some((user, password)) = value.split_once(':') else { return false };
    let is_group = user == password || (shape::is_number(user) && shape::is_number(password));
    !is_group && !password.starts_with("//") && !shape::is_harmless(password) && !value.contains("$(id ")
}

fn is_plain_header(header: &str) -> bool {
    let Some((name, value)) = header.split_once(':') else { return false };
    let is_reference = !value.is_empty() && shape::is_harmless(value);
    is_reference || shape::is_plain_setting(name, value)
}
