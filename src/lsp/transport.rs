//! Messages to and from bytes.
//!
//! `lsp_server::Message::read` is not used: it trusts any `Content-Length`, and at the first body that it cannot parse
//! it gives up with an error that quotes the body, secrets included.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};

use crate::yaml::MAX_BYTES;

/// Room for the largest text that is checked, with its escapes.
const MAX_BODY: u64 = 4 * MAX_BYTES as u64;
const MAX_HEADER_LINE: u64 = 1024;

pub enum Incoming {
    Request(Request),
    Notification(Notification),
    /// The server asks nothing, so an answer means nothing to it.
    Response,
    Malformed(ErrorCode, &'static str),
}

impl Incoming {
    pub fn is_exit(&self) -> bool {
        matches!(self, Incoming::Notification(notification) if notification.method == "exit")
    }
}

pub enum Outgoing {
    Message(Message),
    /// The answer to a message without a usable id, which `lsp_server::Response` cannot express.
    Rejection(ErrorCode, &'static str),
}

impl Outgoing {
    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        match *self {
            Outgoing::Message(ref message) => message.write(output),
            Outgoing::Rejection(code, reason) => {
                let error = json!({"code": code as i32, "message": reason});
                let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
                write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
                output.flush()
            }
        }
    }
}

/// The next message, or `None` at the end of the input. After an error, it is not known where the next one begins.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let Some(length) = read_length(input)? else { return Ok(None) };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok((body.len() as u64 == length).then(|| decode(&body)))
}

fn read_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let invalid = |reason| Err(io::Error::new(io::ErrorKind::InvalidData, reason));
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_LINE).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        match (String::from_utf8_lossy(&line).split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok();
            }
            (Some((name, _)), _) if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') => {}
            (None, Some(..=MAX_BODY)) if line.trim_ascii().is_empty() => return Ok(length),
            (None, Some(_)) if line.trim_ascii().is_empty() => {
                return invalid("a message is larger than the limit of 256 MiB");
            }
            _ => return invalid("a message has no valid `Content-Length` header; `lsp` is for an editor to start"),
        }
    }
}

fn decode(body: &[u8]) -> Incoming {
    let Ok(mut message) = serde_json::from_slice::<Value>(body).or_else(|_| serde_json::from_str(&mended(body))) else {
        return Incoming::Malformed(ErrorCode::ParseError, "the message is not JSON");
    };
    let is_response = message.get("result").is_some() || message.get("error").is_some();
    let mut take = |name| message.get_mut(name).map(Value::take);
    let params = take("params").unwrap_or_default();
    match (take("method"), take("id").map(serde_json::from_value)) {
        (Some(Value::String(method)), None) => Incoming::Notification(Notification { method, params }),
        (Some(Value::String(method)), Some(Ok(id))) => Incoming::Request(Request { id, method, params }),
        (None, Some(_)) if is_response => Incoming::Response,
        _ => Incoming::Malformed(ErrorCode::InvalidRequest, "the message is neither a request nor a notification"),
    }
}

/// Editors send what their buffers hold, stray bytes and halves of surrogate pairs too. Dropping such a change would
/// put the server's text out of step, so each becomes one character of the same width.
fn mended(body: &[u8]) -> String {
    let text: String =
        body.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect();
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut result, mut rest) = (String::new(), text.as_str());
    while let Some(at) = rest.find('\\') {
        result.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, None),
            (Some(0xD800..=0xDFFF), _) => (6, Some("\u{fffd}")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        result.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    result + rest
}
