//! What an edit changed, for the JSON of the commands that write.

use serde_json::{Map, Value as Json, json};

use crate::compare::{WrittenChange, written_changes};
use crate::report::{Format, Style};
use crate::secret::Secrets;

#[derive(Default)]
pub struct Record {
    /// The number in the history. `None` if nothing was written.
    pub edit: Option<u64>,
    pub changes: Vec<Json>,
}

impl Record {
    pub fn fields(self) -> Map<String, Json> {
        Map::from_iter([("edit".to_owned(), json!(self.edit)), ("changes".to_owned(), self.changes.into())])
    }
}

/// The changes to one file, if the format has a place for them.
pub fn changes(file: &str, versions: [&Secrets; 2], style: Style) -> Vec<Json> {
    if style.format != Format::Json || versions[0].parsed.source == versions[1].parsed.source {
        return Vec::new();
    }
    let object =
        |WrittenChange { key, old, new }| json!({"file": file, "key": key, "old": old.to_json(), "new": new.to_json()});
    written_changes(versions).into_iter().map(object).collect()
}
