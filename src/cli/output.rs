//! Standard output and standard error.

use std::io::{self, Write};
use std::sync::OnceLock;

use anstream::AutoStream;
use anyhow::{Result, ensure};
use clap::ColorChoice;
use terminal_size::terminal_size_of;

use super::status::Status;
use crate::lint::Severity;
use crate::report::terminal::{self, CYAN, escape, paint};
use crate::report::{Format, Style};

pub struct Output {
    pub style: Style,
    colour_errors: bool,
    width_of_errors: Option<usize>,
    failure: Option<io::Error>,
    has_printed: bool,
    /// For the JSON of a command that could not do all of its work.
    first_error: OnceLock<String>,
}

impl Output {
    pub fn new(format: Format, choice: ColorChoice) -> Output {
        let decide = |automatic| {
            if choice == ColorChoice::Auto {
                automatic != anstream::ColorChoice::Never
            } else {
                choice == ColorChoice::Always
            }
        };
        let colour = decide(AutoStream::choice(&io::stdout())) && !format.is_for_programs();
        Output {
            style: Style { format, colour, width: terminal::width(terminal_size_of(io::stdout())) },
            width_of_errors: terminal::width(terminal_size_of(io::stderr())),
            colour_errors: decide(AutoStream::choice(&io::stderr())),
            failure: None,
            has_printed: false,
            first_error: OnceLock::new(),
        }
    }

    /// Figures have no form as findings.
    pub fn wants_json(&self) -> Result<bool> {
        let format = self.style.format;
        ensure!(
            format == Format::Json || !format.is_for_programs(),
            "this command has no findings; use `--format json`"
        );
        Ok(format == Format::Json)
    }

    /// Prints a result. After a failure nothing more is tried, and the command still runs to its end.
    pub fn print(&mut self, text: &str) {
        let write = |stream: &mut dyn Write| stream.write_all(text.as_bytes()).and_then(|()| stream.flush()).err();
        self.has_printed |= !text.is_empty();
        if self.failure.is_none() {
            self.failure =
                if self.style.colour { write(&mut AutoStream::always(io::stdout())) } else { write(&mut io::stdout()) };
        }
    }

    pub fn print_json(&mut self, value: &serde_json::Value) {
        let mut value = value.clone();
        if let Some(document) = value.as_object_mut() {
            document.extend(self.error_field());
        }
        self.print(&(terminal::escape_json(format!("{value:#}")) + "\n"));
    }

    /// Prints text for people, beside the results if a program reads those.
    pub fn print_for_people(&mut self, text: &str) {
        if self.style.format.is_for_programs() { self.aside(text) } else { self.print(text) }
    }

    /// Prints to standard error, where a failure has nowhere to be told.
    pub fn aside(&self, text: &str) {
        let _ = AutoStream::always(io::stderr()).write_all(text.as_bytes());
    }

    /// Likewise, for sentences, which are wrapped to the terminal.
    pub fn say_aside(&self, text: &str) {
        self.aside(&terminal::wrap(text, self.width_of_errors, "", ""));
    }

    pub fn note(&self, message: &str) {
        self.say_aside(&format!("{}: {}", paint("note", CYAN.bold(), self.colour_errors), escape(message)));
    }

    pub fn error(&self, error: &anyhow::Error) -> Status {
        let label = paint("error", terminal::severity_style(Severity::Error), self.colour_errors);
        self.say_aside(&format!("{label}: {}", escape(&format!("{error:#}"))));
        self.first_error.get_or_init(|| format!("{error:#}"));
        Status::of_error(error)
    }

    /// The field `error`, if there was one.
    pub fn error_field(&self) -> Option<(String, serde_json::Value)> {
        self.first_error.get().map(|message| ("error".to_owned(), message.as_str().into()))
    }

    /// A closed pipe is no failure: whoever read it had enough.
    pub fn finish(mut self) -> Status {
        if self.style.format == Format::Json && !self.has_printed {
            self.print_json(&serde_json::json!({"version": 1}));
        }
        let failure = self.failure.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        failure.map_or(Status::Done, |error| self.error(&anyhow::Error::new(error).context("cannot write the output")))
    }
}
