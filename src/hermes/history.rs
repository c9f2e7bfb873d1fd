//! Reading the tool calls out of a profile's `state.db`, which Hermes may be writing to.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::calls::Counter;
use crate::budget::usage::Calls;

pub const DATABASE_NAME: &str = "state.db";

const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const ROWS_BETWEEN_REPORTS: u64 = 8192;

#[derive(Debug, thiserror::Error)]
#[error("cannot read the history in {path}: {reason}; `hermes doctor` checks that database")]
pub struct HistoryError {
    path: PathBuf,
    reason: String,
}

/// Is told how many messages were read, and about how many there are.
pub type Progress<'a> = &'a dyn Fn(u64, u64);

/// The calls from `since` on, in Unix seconds. A profile without a database, or without its tables, has none.
pub fn read(home: &Path, since: Option<f64>, progress: Progress) -> Result<Calls, HistoryError> {
    let given = home.join(DATABASE_NAME);
    let failure = |reason: &dyn std::fmt::Display| HistoryError { path: given.clone(), reason: reason.to_string() };
    // SQLite keeps its side files beside the target of a link.
    let path = match given.canonicalize() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Calls::default()),
        path => path.map_err(|error| failure(&error))?,
    };
    let uri =
        url::Url::from_file_path(&path).ok().filter(|_| path.is_file()).ok_or_else(|| failure(&"it is not a file"))?;
    // Even a read-only connection creates `-wal` and `-shm` files. An immutable one creates nothing and takes no
    // lock, so its answer holds only if nobody has opened the database for writing meanwhile.
    if let Some(before) = state_at_rest(&path) {
        let calls = scan(&format!("{uri}?immutable=1"), since, progress);
        if state_at_rest(&path) == Some(before) {
            return calls.map_err(|error| failure(&error));
        }
    }
    scan(uri.as_str(), since, progress).map_err(|error| failure(&error))
}

/// The size and time of a database that has no log or journal beside it.
fn state_at_rest(path: &Path) -> Option<(u64, SystemTime)> {
    let is_in_use = ["-wal", "-journal"].iter().any(|suffix| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        Path::new(&name).exists()
    });
    let metadata = path.metadata().ok().filter(|_| !is_in_use)?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn scan(uri: &str, since: Option<f64>, progress: Progress) -> rusqlite::Result<Calls> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(uri, flags)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    if !database.table_exists(None, "messages")? || !database.table_exists(None, "sessions")? {
        return Ok(Calls::default());
    }
    let total: i64 = database.query_row("SELECT count(*) FROM messages", [], |row| row.get(0))?;
    let mut source_of = database.prepare("SELECT CAST(source AS TEXT) FROM sessions WHERE id = ?")?;
    // This is the order of an index that Hermes keeps, so nothing is sorted.
    let mut messages = database.prepare(
        "SELECT session_id, timestamp, tool_calls, tool_call_id, tool_name FROM messages ORDER BY session_id, timestamp",
    )?;
    let (mut rows, mut counter) = (messages.query([])?, Counter::since(since));
    let (mut conversation, mut done) = (None::<String>, 0);
    while let Some(row) = rows.next()? {
        let text = |column| row.get_ref(column).map(as_text);
        let session = text(0)?;
        if conversation.as_deref() != session.as_deref() {
            counter.begin_conversation(source_of.query_row([&session], |row| row.get(0)).optional()?.flatten());
            conversation = session.map(Into::into);
        }
        let time = row.get::<_, f64>(1).ok().filter(|time| time.is_finite() && *time > 0.0);
        if let Some(requests) = text(2)? {
            counter.requests(&requests, time);
        } else if let Some(tool) = text(4)?.filter(|tool| !tool.is_empty()) {
            counter.result(text(3)?.as_deref(), &tool, time);
        }
        done += 1;
        if done % ROWS_BETWEEN_REPORTS == 0 {
            progress(done, total.unsigned_abs());
        }
    }
    Ok(counter.finish())
}

fn as_text(value: ValueRef<'_>) -> Option<std::borrow::Cow<'_, str>> {
    match value {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes)),
        _ => None,
    }
}
