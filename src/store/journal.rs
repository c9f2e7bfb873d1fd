//! The state folder: one file an edit, with the bytes before and after. `docs/safety.md` describes the format.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use fs_err::File;
use serde::{Deserialize, Serialize};

use super::{Change, StoreError, replace};

pub const FORMAT: u32 = 1;
const MOST_EDITS: usize = 200;
const MOST_BYTES: u64 = 256 << 20;
const EXTENSION: &str = "edit";

/// Whether the files of an edit change as one, or each on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Together {
    Yes,
    No,
}

/// The first line of a record.
#[derive(Serialize, Deserialize)]
pub struct Header {
    format: u32,
    pub time: jiff::Timestamp,
    pub action: String,
    together: bool,
}

/// The line before the bytes of each file.
#[derive(Clone, Serialize, Deserialize)]
pub struct FileHeader {
    pub path: PathBuf,
    before: Option<u64>,
    after: Option<u64>,
    pub undoes: Option<u64>,
    /// Where this line begins in the record, and where it ends.
    #[serde(skip)]
    place: (u64, u64),
}

pub struct Record {
    path: PathBuf,
    pub header: Header,
    pub files: Vec<FileHeader>,
    /// The end of the last file that is whole.
    length: u64,
}

impl Record {
    /// `None` if not even the first line is whole. A last file that is cut short is left out: it was never written to.
    pub fn read(path: &Path) -> Result<Option<Record>, StoreError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut reader = BufReader::with_capacity(1024, file);
        let first = next_line(&mut reader)?;
        if let Ok(Version { format }) = serde_json::from_slice(&first)
            && format > FORMAT
        {
            return Err(StoreError::LaterFormat(path.to_owned(), format));
        }
        let Ok(header) = serde_json::from_slice(&first) else { return Ok(None) };
        let mut record = Record { path: path.to_owned(), header, files: Vec::new(), length: first.len() as u64 };
        while let Ok(mut file) = serde_json::from_slice::<FileHeader>(&next_line(&mut reader)?) {
            file.place = (record.length, reader.stream_position()?);
            let end = [file.before, file.after].into_iter().flatten().fold(file.place.1, u64::saturating_add);
            if end > size {
                break;
            }
            record.length = reader.seek(SeekFrom::Start(end))?;
            record.files.push(file);
        }
        Ok(Some(record))
    }

    pub fn change(&self, file: &FileHeader) -> io::Result<Change> {
        let mut source = File::open(&self.path)?;
        source.seek(SeekFrom::Start(file.place.1))?;
        let mut take = |length: u64| {
            let mut bytes = vec![0; length as usize];
            source.read_exact(&mut bytes).map(|()| bytes)
        };
        let (before, after) = (file.before.map(&mut take).transpose()?, file.after.map(&mut take).transpose()?);
        Ok(Change { path: file.path.clone(), before, after, undoes: file.undoes })
    }
}

/// A whole line with its line break, or nothing.
fn next_line(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line)?;
    Ok(if line.ends_with(b"\n") { line } else { Vec::new() })
}

fn json_line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok([serde_json::to_vec(value)?.as_slice(), b"\n"].concat())
}

/// The record of the edit under way.
pub struct Pending {
    file: File,
    folder: PathBuf,
    header_length: u64,
    /// Where the files that are being written together begin.
    group_start: u64,
    length: u64,
}

impl Pending {
    /// Makes the backups of these files durable.
    pub fn append(&mut self, changes: &[Change]) -> Result<(), StoreError> {
        self.group_start = self.length;
        self.file.seek(SeekFrom::Start(self.length))?;
        for Change { path, before, after, undoes } in changes {
            let [before_length, after_length] =
                [before, after].map(|bytes| bytes.as_ref().map(|bytes| bytes.len() as u64));
            let header = FileHeader {
                path: path.clone(),
                before: before_length,
                after: after_length,
                undoes: *undoes,
                place: (0, 0),
            };
            for part in [Some(&json_line(&header)?), before.as_ref(), after.as_ref()].into_iter().flatten() {
                self.file.write_all(part)?;
                self.length += part.len() as u64;
            }
        }
        self.file.sync_all()?;
        if self.group_start == self.header_length {
            replace::sync_folder(&self.folder)?;
        }
        Ok(())
    }

    pub fn forget_last_group(&mut self) -> Result<(), StoreError> {
        self.length = self.group_start;
        Ok(self.file.set_len(self.length)?)
    }
}

pub fn state_folder() -> io::Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("ASMEANT_STATE_DIR").filter(|chosen| !chosen.is_empty()) {
        return Ok(chosen.into());
    }
    let platform = etcetera::base_strategy::choose_native_strategy().map_err(io::Error::other)?;
    // Windows's data folder roams to other machines; its cache folder is the local one.
    let fallback = || if cfg!(windows) { platform.cache_dir() } else { platform.data_dir() };
    Ok(platform.state_dir().unwrap_or_else(fallback).join("asmeant"))
}

pub struct Journal {
    folder: PathBuf,
    _lock: File,
}

impl Journal {
    pub fn open() -> Result<Journal, StoreError> {
        let folder = state_folder().map_err(|error| StoreError::NoState("the home folder".into(), error))?;
        let lock = || {
            let mut builder = std::fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(&folder)?;
            let lock = open_private(&folder.join("lock"))?;
            lock.file().lock().map(|()| lock)
        };
        let lock = lock().map_err(|error| StoreError::NoState(folder.clone(), error.kind().into()))?;
        Ok(Journal { folder, _lock: lock })
    }

    pub fn pending_path(folder: &Path) -> PathBuf {
        folder.join("pending")
    }

    pub fn begin(&self, action: &str, together: Together) -> Result<Pending, StoreError> {
        let header = Header {
            format: FORMAT,
            time: jiff::Timestamp::now(),
            action: action.to_owned(),
            together: together == Together::Yes,
        };
        let (line, path) = (json_line(&header)?, Journal::pending_path(&self.folder));
        // One that is there was stranded by this very run, and holds the only copy of some old text.
        if path.exists() {
            return Err(io::Error::other("an earlier write could not be rolled back, so no other is begun").into());
        }
        let create = || open_private(&path).and_then(|mut file| file.write_all(&line).map(|()| file));
        let file = create().map_err(|error| StoreError::NoState(self.folder.clone(), error.kind().into()))?;
        let length = line.len() as u64;
        Ok(Pending { file, folder: self.folder.clone(), header_length: length, group_start: length, length })
    }

    /// The record that a killed run left, with the files that it may have been in the middle of.
    pub fn interrupted(&self) -> Result<Option<(Pending, Vec<Change>)>, StoreError> {
        let path = Journal::pending_path(&self.folder);
        if !path.exists() {
            return Ok(None);
        }
        let Some(record) = Record::read(&path)?.filter(|record| !record.files.is_empty()) else {
            return Ok(fs_err::remove_file(&path).map(|()| None)?);
        };
        let group = if record.header.together { &record.files[..] } else { &record.files[record.files.len() - 1..] };
        let changes = group.iter().map(|file| record.change(file)).collect::<io::Result<_>>()?;
        let (header_length, group_start) = (record.files[0].place.0, group[0].place.0);
        Ok(Some((
            Pending {
                file: open_private(&path)?,
                folder: self.folder.clone(),
                header_length,
                group_start,
                length: record.length,
            },
            changes,
        )))
    }

    /// Moves the record into the history, or removes it if it holds no file.
    pub fn finish(&self, pending: Pending) -> Result<(), StoreError> {
        if pending.length == pending.header_length {
            Ok(fs_err::remove_file(pending.file.path())?)
        } else {
            self.publish(&pending)
        }
    }

    /// Needs no sync: a record that is found pending again is published again.
    pub fn publish(&self, pending: &Pending) -> Result<(), StoreError> {
        let older = self.edits()?;
        fs_err::rename(pending.file.path(), self.path_of(older.first().map_or(1, |newest| newest + 1)))?;
        let mut total = pending.length;
        for (index, id) in older.into_iter().enumerate() {
            total += self.path_of(id).metadata().map_or(0, |metadata| metadata.len());
            if index + 1 >= MOST_EDITS || total > MOST_BYTES {
                // The edit is done; what cannot be pruned now is tried again after the next.
                let _ = std::fs::remove_file(self.path_of(id));
            }
        }
        Ok(())
    }

    /// The numbers of the past edits, the newest first.
    pub fn edits(&self) -> io::Result<Vec<u64>> {
        let names =
            fs_err::read_dir(&self.folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        let number =
            |name: &std::ffi::OsString| name.to_str()?.strip_suffix(EXTENSION)?.strip_suffix('.')?.parse().ok();
        let mut ids: Vec<u64> = names.iter().filter_map(number).collect();
        ids.sort_unstable_by(|left, right| right.cmp(left));
        Ok(ids)
    }

    pub fn path_of(&self, id: u64) -> PathBuf {
        self.folder.join(format!("{id:08}.{EXTENSION}"))
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true).open(path)
}
