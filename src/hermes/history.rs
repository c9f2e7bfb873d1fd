//! Reading the tool calls out of a profile's `state.db`, which Hermes may be writing to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};

use super::calls::Counter;
use super::sessions;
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

/// By the profile that they were made for, if the database names one.
pub type CallsByProfile = BTreeMap<Option<String>, Calls>;

/// Which calls count.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// In Unix seconds.
    pub since: Option<f64>,
    /// Is asked with the profile that a conversation was held for, if the database names one.
    pub is_wanted: &'a dyn Fn(Option<&str>) -> bool,
}

/// A profile without a database, or without its tables, has no calls.
pub fn read(home: &Path, scope: Scope, progress: Progress) -> Result<CallsByProfile, HistoryError> {
    let given = home.join(DATABASE_NAME);
    let failure = |reason: &dyn std::fmt::Display| HistoryError { path: given.clone(), reason: reason.to_string() };
    // SQLite keeps its side files beside the target of a link.
    let path = match given.canonicalize() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(CallsByProfile::new()),
        path => path.map_err(|error| failure(&error))?,
    };
    let uri =
        url::Url::from_file_path(&path).ok().filter(|_| path.is_file()).ok_or_else(|| failure(&"it is not a file"))?;
    // Even a read-only connection creates `-wal` and `-shm` files. An immutable one creates nothing and takes no
    // lock, so its answer holds only if nobody has opened the database for writing meanwhile.
    if let Some(before) = state_at_rest(&path) {
        let calls = scan(&format!("{uri}?immutable=1"), scope, progress);
        if state_at_rest(&path) == Some(before) {
            return calls.map_err(|error| failure(&error));
        }
    }
    scan(uri.as_str(), scope, progress).map_err(|error| failure(&error))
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

fn scan(uri: &str, scope: Scope, progress: Progress) -> rusqlite::Result<CallsByProfile> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(uri, flags)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    if !database.table_exists(None, "messages")? || !database.table_exists(None, "sessions")? {
        return Ok(CallsByProfile::new());
    }
    // All queries see one state of the database.
    let _snapshot = database.unchecked_transaction()?;
    let mut conversations = sessions::conversations(&database)?;
    conversations.retain(|conversation| (scope.is_wanted)(conversation.profile()));
    if conversations.is_empty() {
        return Ok(CallsByProfile::new());
    }
    let total: i64 = database.query_row("SELECT count(*) FROM messages", [], |row| row.get(0))?;
    // This is the order of an index that Hermes keeps, so nothing is sorted.
    let mut messages = database.prepare(
        "SELECT timestamp, tool_calls, tool_call_id, tool_name FROM messages WHERE session_id = ? ORDER BY timestamp",
    )?;
    let (mut calls, mut done) = (CallsByProfile::new(), 0);
    conversations.sort_by_cached_key(|conversation| conversation.profile().map(str::to_owned));
    for of_one_profile in conversations.chunk_by(|one, other| one.profile() == other.profile()) {
        let mut counter = Counter::since(scope.since);
        for (place, session) in of_one_profile.iter().flat_map(|conversation| conversation.sessions.iter().enumerate())
        {
            if place == 0 {
                counter.begin_conversation();
            }
            let (mut rows, mut source) = (messages.query([&session.id])?, session.source.clone());
            while let Some(row) = rows.next()? {
                counter.add_source(source.take());
                count(row, &mut counter)?;
                done += 1;
                if done % ROWS_BETWEEN_REPORTS == 0 {
                    progress(done, total.unsigned_abs());
                }
            }
        }
        calls.insert(of_one_profile[0].profile().map(str::to_owned), counter.finish());
    }
    Ok(calls)
}

fn count(message: &Row, counter: &mut Counter) -> rusqlite::Result<()> {
    let text = |column| message.get_ref(column).map(as_text);
    let time = message.get::<_, f64>(0).ok().filter(|time| time.is_finite() && *time > 0.0);
    if let Some(requests) = text(1)? {
        counter.requests(&requests, time);
    } else if let Some(tool) = text(3)?.filter(|tool| !tool.is_empty()) {
        counter.result(text(2)?.as_deref(), &tool, time);
    }
    Ok(())
}

pub(super) fn as_text(value: ValueRef<'_>) -> Option<std::borrow::Cow<'_, str>> {
    match value {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes)),
        _ => None,
    }
}
