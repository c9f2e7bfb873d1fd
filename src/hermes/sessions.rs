//! The sessions of a history, grouped into conversations.

use std::collections::{HashMap, HashSet};

use rusqlite::Connection;

pub struct Session {
    pub id: String,
    pub source: Option<String>,
    parent: Option<String>,
    profile: Option<String>,
}

/// A session and all that descend from it, parents first. A branch or a compaction starts with a copy of its parent.
pub struct Conversation {
    pub sessions: Vec<Session>,
}

impl Conversation {
    /// The profile that a gateway held it for. Not every release passes that on to a child.
    pub fn profile(&self) -> Option<&str> {
        self.sessions.iter().find_map(|session| session.profile.as_deref())
    }
}

pub fn conversations(database: &Connection) -> rusqlite::Result<Vec<Conversation>> {
    let sessions = read(database)?;
    let ids: HashSet<String> = sessions.iter().map(|session| session.id.clone()).collect();
    let (mut roots, mut children) = (Vec::new(), HashMap::<String, Vec<Session>>::new());
    for session in sessions {
        match session.parent.clone().filter(|parent| ids.contains(parent)) {
            Some(parent) => children.entry(parent).or_default().push(session),
            None => roots.push(session),
        }
    }
    let mut conversations = Vec::new();
    for root in roots {
        let (mut sessions, mut done) = (vec![root], 0);
        while let Some(session) = sessions.get(done) {
            sessions.extend(children.remove(&session.id).unwrap_or_default());
            done += 1;
        }
        conversations.push(Conversation { sessions });
    }
    // What is left descends from itself, as only a damaged database has it.
    conversations.extend(children.into_values().map(|sessions| Conversation { sessions }));
    Ok(conversations)
}

/// With those that only their messages tell of.
fn read(database: &Connection) -> rusqlite::Result<Vec<Session>> {
    let column = |name: &'static str| {
        database.column_exists(None, "sessions", name).map(|exists| if exists { name } else { "NULL" })
    };
    let (parent, profile) = (column("parent_session_id")?, column("profile_name")?);
    let mut query = database.prepare(&format!(
        "SELECT CAST(id AS TEXT), CAST(source AS TEXT), CAST({parent} AS TEXT), nullif(CAST({profile} AS TEXT), '')
         FROM sessions WHERE id IS NOT NULL
         UNION ALL SELECT CAST(session_id AS TEXT), NULL, NULL, NULL FROM (SELECT DISTINCT session_id FROM messages)
         WHERE session_id NOT IN (SELECT id FROM sessions WHERE id IS NOT NULL)"
    ))?;
    let sessions = query.query_map([], |row| {
        let text = |column| row.get_ref(column).map(|value| super::history::as_text(value).map(String::from));
        Ok(Session { id: text(0)?.unwrap_or_default(), source: text(1)?, parent: text(2)?, profile: text(3)? })
    })?;
    sessions.collect()
}
