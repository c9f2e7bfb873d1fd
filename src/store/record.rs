//! The backup of one edit, and how it is read. `docs/safety.md` describes the formats.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use fs_err::File;
use serde::{Deserialize, Deserializer, Serialize};

use super::paths::without_verbatim_prefix;
use super::{Change, StoreError, format_1};

const FORMAT: u32 = 2;

/// Whether the files of an edit change as one, or each on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Together {
    Yes,
    No,
}

/// The first line of a record.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    format: u32,
    pub time: jiff::Timestamp,
    pub action: String,
    pub together: bool,
    pub install: Option<PathBuf>,
}

impl Header {
    pub fn new(action: &str, install: Option<PathBuf>, together: Together) -> Header {
        let together = together == Together::Yes;
        Header { format: FORMAT, time: jiff::Timestamp::now(), action: action.to_owned(), together, install }
    }

    /// Format 1 has no checksums, and does not record the install.
    pub fn is_format_1(&self) -> bool {
        self.format == 1
    }
}

/// The line before the bytes of each file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileHeader {
    #[serde(deserialize_with = "stored_path")]
    pub path: PathBuf,
    pub before: Option<u64>,
    pub after: Option<u64>,
    pub undoes: Option<u64>,
}

/// 0.2.0 stored Windows's paths with `\\?\` before them.
fn stored_path<'de, D: Deserializer<'de>>(source: D) -> Result<PathBuf, D::Error> {
    PathBuf::deserialize(source).map(without_verbatim_prefix)
}

/// The line after each group of files that are written together.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seal {
    /// Of every byte of the record before this line.
    pub crc32: u32,
    /// Whether the record ends here. Without this, a record could lose its last groups unnoticed.
    pub last: bool,
}

/// A place in a record, with the checksum of all that comes before it.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub offset: u64,
    pub crc32: u32,
}

impl Position {
    pub fn advance(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        self.crc32 = hasher.finalize();
        self.offset += bytes.len() as u64;
    }
}

pub struct StoredFile {
    pub header: FileHeader,
    pub start: Position,
    content_offset: u64,
}

/// The part of a record that is intact.
pub struct Record {
    pub path: PathBuf,
    pub header: Header,
    pub files: Vec<StoredFile>,
    /// The end of the last whole group.
    pub end: Position,
}

pub enum Reading {
    Whole(Record),
    /// The record ends early, and has these whole files. That is what a kill leaves of the record under way,
    /// and damage in any other.
    CutShort(Option<Record>),
    /// It holds bytes that we did not write.
    Altered,
}

impl Record {
    pub fn read(path: &Path) -> Result<Reading, StoreError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bytes = std::fs::read(path)?;
        let mut cursor = Cursor { rest: &bytes, position: Position::default() };
        let Some(line) = cursor.line() else { return Ok(Reading::CutShort(None)) };
        if let Ok(Version { format }) = serde_json::from_slice(line)
            && format > FORMAT
        {
            return Err(StoreError::LaterFormat(path.to_owned(), format));
        }
        let Ok(header) = serde_json::from_slice(line) else { return Ok(Reading::Altered) };
        let record = Record { path: path.to_owned(), header, files: Vec::new(), end: cursor.position };
        Ok(if record.header.is_format_1() { record.read_format_1(cursor) } else { record.read_format_2(cursor) })
    }

    fn read_format_2(mut self, mut cursor: Cursor) -> Reading {
        let mut unsealed = Vec::new();
        loop {
            let start = cursor.position;
            let Some(line) = cursor.line() else { return self.cut_short() };
            if let Ok(header) = serde_json::from_slice(line) {
                let content_offset = cursor.position.offset;
                if cursor.contents(&header).is_none() {
                    return self.cut_short();
                }
                unsealed.push(StoredFile { header, start, content_offset });
                continue;
            }
            let Ok(seal) = serde_json::from_slice::<Seal>(line) else { return Reading::Altered };
            if seal.crc32 != start.crc32 || (seal.last && !cursor.rest.is_empty()) {
                return Reading::Altered;
            }
            if !unsealed.is_empty() {
                self.files.append(&mut unsealed);
                self.end = cursor.position;
            }
            if seal.last {
                return Reading::Whole(self);
            }
        }
    }

    fn read_format_1(mut self, mut cursor: Cursor) -> Reading {
        loop {
            let start = cursor.position;
            let Some(line) = cursor.line() else { return self.cut_short() };
            let Ok(header) = serde_json::from_slice::<FileHeader>(line) else { return Reading::Altered };
            let content_offset = cursor.position.offset;
            let Some([before, after]) = cursor.contents(&header) else { return self.cut_short() };
            let is_plausible = match header.undoes {
                // An undo may have overwritten anything.
                Some(_) => true,
                None if self.header.together => format_1::could_be_an_edit_of_one_key(before, after),
                None => format_1::could_be_a_fix(before, after),
            };
            if !is_plausible {
                return Reading::Altered;
            }
            self.files.push(StoredFile { header, start, content_offset });
            self.end = cursor.position;
            if cursor.rest.is_empty() {
                return Reading::Whole(self);
            }
        }
    }

    fn cut_short(self) -> Reading {
        Reading::CutShort(if self.files.is_empty() { None } else { Some(self) })
    }

    /// The files that were written last: all of them, or for `fix` the last one.
    pub fn last_group(&self) -> &[StoredFile] {
        if self.header.together { &self.files } else { &self.files[self.files.len().saturating_sub(1)..] }
    }

    pub fn change(&self, file: &StoredFile) -> io::Result<Change> {
        let mut source = File::open(&self.path)?;
        source.seek(SeekFrom::Start(file.content_offset))?;
        let mut take = |length: u64| {
            let mut bytes = vec![0; length as usize];
            source.read_exact(&mut bytes).map(|()| bytes)
        };
        let before = file.header.before.map(&mut take).transpose()?;
        let after = file.header.after.map(&mut take).transpose()?;
        Ok(Change { path: file.header.path.clone(), before, after, undoes: file.header.undoes })
    }
}

/// Whether a record is that of an undo. This reads only its first two lines.
pub fn is_undo(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let Some(Ok(line)) = BufReader::with_capacity(1024, file).lines().nth(1) else { return false };
    serde_json::from_str::<FileHeader>(&line).is_ok_and(|file| file.undoes.is_some())
}

/// Reads a record from its start. Each method gives `None` if the record ends too soon.
struct Cursor<'a> {
    rest: &'a [u8],
    position: Position,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let taken = self.rest.split_off(..length)?;
        self.position.advance(taken);
        Some(taken)
    }

    fn line(&mut self) -> Option<&'a [u8]> {
        self.take(memchr::memchr(b'\n', self.rest)? + 1)
    }

    /// The old and the new bytes of a file.
    fn contents(&mut self, file: &FileHeader) -> Option<[&'a [u8]; 2]> {
        let before = self.take(usize::try_from(file.before.unwrap_or(0)).ok()?)?;
        let after = self.take(usize::try_from(file.after.unwrap_or(0)).ok()?)?;
        Some([before, after])
    }
}
