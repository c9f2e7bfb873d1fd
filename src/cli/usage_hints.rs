//! Tips for command lines that do not parse, mostly in the style of `hermes config`.

use std::ffi::OsString;
use std::io::Write;

use clap::error::{ContextKind, ContextValue, ErrorKind};

/// Prints the error with its tip, and the document that a caller who asked for JSON is waiting for.
pub fn exit(mut error: clap::Error, arguments: impl Iterator<Item = OsString>) -> ! {
    let arguments: Vec<String> = arguments.skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    if let Some(tip) = tip(error.kind(), &Vec::from_iter(arguments.iter().map(String::as_str))) {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    let wants_json = arguments.windows(2).any(|pair| pair == ["--format", "json"])
        || arguments.iter().any(|argument| argument == "--format=json");
    if wants_json && error.use_stderr() {
        let text = error.render().to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let _ = writeln!(std::io::stdout(), "{}", serde_json::json!({"version": 1, "error": message}));
    }
    error.exit()
}

fn tip(kind: ErrorKind, arguments: &[&str]) -> Option<&'static str> {
    use ErrorKind::{InvalidSubcommand, MissingRequiredArgument, UnknownArgument, ValueValidation};
    Some(match (kind, arguments) {
        (UnknownArgument, ["-p" | "--profile" | "--all-profiles" | "-f" | "--file", ..]) => {
            "put it after the command, as in 'asmeant get model -p work'"
        }
        (InvalidSubcommand, ["config", ..]) => "leave out 'config', as in 'asmeant set agent.max_turns 60'",
        (UnknownArgument, ["check" | "fix", rest @ ..]) if rest.contains(&"-f") || rest.contains(&"--file") => {
            "name the file without an option, as in 'asmeant check config.yaml'"
        }
        (MissingRequiredArgument, ["add", key, ..]) if key.contains('=') => {
            "write a space in place of '=', as in 'asmeant add agent.disabled_toolsets tts'"
        }
        (MissingRequiredArgument, ["remove", _, ..]) => "'remove' takes items out of a list; 'unset' removes a key",
        (UnknownArgument, ["unset", _, item, ..]) if !item.starts_with('-') => {
            "'unset' removes a whole key; 'remove' takes items out of a list"
        }
        (ValueValidation, ["undo", ..]) => "give a number from 'asmeant history', or a profile with '-p'",
        _ => return None,
    })
}
