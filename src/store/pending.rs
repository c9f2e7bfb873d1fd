//! Writing the record of the edit under way.

use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use fs_err::File;
use serde::Serialize;

use super::paths::folder_of;
use super::record::{FileHeader, Header, Position, Record, Seal};
use super::{Change, owner, sync};

pub struct Pending {
    file: File,
    together: bool,
    has_seals: bool,
    header_length: u64,
    /// Where the files that are being written together begin.
    group_start: Position,
    end: Position,
}

impl Pending {
    pub fn create(path: &Path, header: &Header) -> io::Result<Pending> {
        let mut pending = Pending {
            file: owner::create_private_file(path)?,
            together: header.together,
            has_seals: true,
            header_length: 0,
            group_start: Position::default(),
            end: Position::default(),
        };
        pending.write_line(header)?;
        pending.header_length = pending.end.offset;
        pending.group_start = pending.end;
        Ok(pending)
    }

    /// Takes up the record of a killed run, without whatever follows its last whole group.
    pub fn resume(record: &Record) -> io::Result<Pending> {
        let file = File::options().write(true).open(&record.path)?;
        file.set_len(record.end.offset)?;
        Ok(Pending {
            file,
            together: record.header.together,
            has_seals: !record.header.is_format_1(),
            header_length: record.files.first().map_or(record.end, |file| file.start).offset,
            group_start: record.last_group().first().map_or(record.end, |file| file.start),
            end: record.end,
        })
    }

    pub fn holds_no_file(&self) -> bool {
        self.end.offset == self.header_length
    }

    /// Makes the backups of these files durable.
    pub fn append(&mut self, changes: &[Change]) -> io::Result<()> {
        self.group_start = self.end;
        self.file.seek(SeekFrom::Start(self.end.offset))?;
        for Change { path, before, after, undoes } in changes {
            owner::keep_from_other_users(&self.file, path)?;
            let length = |bytes: &Option<Vec<u8>>| bytes.as_ref().map(|bytes| bytes.len() as u64);
            let header =
                FileHeader { path: path.clone(), before: length(before), after: length(after), undoes: *undoes };
            self.write_line(&header)?;
            for bytes in [before, after].into_iter().flatten() {
                self.write(bytes)?;
            }
        }
        // Files that change together are the only group, so one sync serves for the backups and the end.
        self.seal(Seal { crc32: self.end.crc32, last: self.together })?;
        if self.group_start.offset == self.header_length {
            sync::folder(folder_of(self.file.path()))?;
        }
        Ok(())
    }

    pub fn forget_last_group(&mut self) -> io::Result<()> {
        self.end = self.group_start;
        self.file.set_len(self.end.offset)
    }

    /// Marks the end of the record, after which a missing byte counts as damage.
    pub fn close(&mut self) -> io::Result<()> {
        if self.has_seals && !self.together {
            self.file.seek(SeekFrom::Start(self.end.offset))?;
            self.seal(Seal { crc32: self.end.crc32, last: true })?;
        }
        Ok(())
    }

    fn seal(&mut self, seal: Seal) -> io::Result<()> {
        self.write_line(&seal)?;
        sync::file(self.file.file())
    }

    fn write_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.write(&line)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        self.end.advance(bytes);
        Ok(())
    }
}
