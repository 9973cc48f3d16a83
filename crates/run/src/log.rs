//! A JSON Lines file that only ever grows, and whose last line a crash may have torn.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

const FIRST_STEP_BACK: u64 = 1 << 16;

/// How much of a file is whole lines.
pub struct WholePart {
    pub length: u64,
    /// The last line was written but for its newline.
    lacks_newline: bool,
}

impl WholePart {
    pub fn of(file: &File, is_whole: impl Fn(&[u8]) -> bool) -> io::Result<Self> {
        let length = file.metadata()?.len();
        let tail = after_last_newline(file, length)?;
        let lacks_newline = is_whole(&tail);
        let torn = if lacks_newline { 0 } else { tail.len() as u64 };
        Ok(Self {
            length: length - torn,
            lacks_newline,
        })
    }

    /// Leaves the file, which is open for appending, ready for its next line.
    pub fn mend(&self, mut file: &File) -> io::Result<()> {
        file.set_len(self.length)?;
        if self.lacks_newline {
            file.write_all(b"\n")?;
        }
        Ok(())
    }
}

fn after_last_newline(mut file: &File, length: u64) -> io::Result<Vec<u8>> {
    let mut start = length;
    loop {
        start = start.saturating_sub((length - start).max(FIRST_STEP_BACK));
        file.seek(SeekFrom::Start(start))?;
        let mut tail = Vec::new();
        file.take(length - start).read_to_end(&mut tail)?;
        match memchr::memrchr(b'\n', &tail) {
            Some(newline) => return Ok(tail.split_off(newline + 1)),
            None if start == 0 => return Ok(tail),
            None => {}
        }
    }
}
