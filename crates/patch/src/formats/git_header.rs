//! The lines that git writes above a file's hunks, and above a commit's files.

use super::faults::malformed_at;
use super::git_path::{path_named_twice, read_path};
use super::udiff_header::is_header;
use crate::mode::Mode;
use crate::refusal::Refusal;
use crate::text::starts_with_any;

pub const GIT_HEADER: &str = "diff --git ";
/// How git's ids of an empty file start, in SHA-1 and in SHA-256.
const EMPTY_IDS: [&str; 2] = ["e69d", "473a"];
const SHORTEST_COMMIT_ID: usize = 7;

const BINARY: &str = "a binary file cannot be made from a diff. Leave it out.";
const SUBMODULE: &str = "a submodule cannot be changed. Leave it out.";

#[derive(Default)]
pub struct GitHeader<'a> {
    /// Where the `diff --git` line names one file.
    pub path: Option<String>,
    pub source: Option<String>,
    pub destination: Option<String>,
    pub is_copy: bool,
    pub creates: bool,
    pub deletes: bool,
    pub new_mode: Option<Mode>,
    pub is_link: bool,
    pub old_id: Option<&'a str>,
    pub new_id: Option<&'a str>,
    is_dissimilar: bool,
}

impl<'a> GitHeader<'a> {
    /// Reads the header that opens `at` a line, and moves past it.
    pub fn read(lines: &[&'a str], at: &mut usize) -> Result<Self, Refusal> {
        let mut header = Self {
            path: path_named_twice(&lines[*at][GIT_HEADER.len()..]),
            ..Self::default()
        };
        *at += 1;
        while let Some(line) = lines.get(*at)
            && header
                .take(line)
                .map_err(|fault| malformed_at(*at, fault))?
        {
            *at += 1;
        }
        Ok(header)
    }

    /// Says whether the line is a part of the header.
    fn take(&mut self, line: &'a str) -> Result<bool, &'static str> {
        let after = |key: &str| line.strip_prefix(key);
        if let Some(fault) = impossible_change(line) {
            return Err(fault);
        } else if let Some(mode) = after("new file mode ") {
            self.creates = true;
            self.new_mode = Some(self.read_mode(mode)?).filter(|&mode| mode != Mode::Plain);
        } else if let Some(mode) = after("deleted file mode ") {
            self.deletes = true;
            self.read_mode(mode)?;
        } else if let Some(mode) = after("old mode ") {
            self.read_mode(mode)?;
        } else if let Some(mode) = after("new mode ") {
            self.new_mode = Some(self.read_mode(mode)?);
        } else if let Some(path) = after("rename from ").or(after("copy from ")) {
            self.is_copy = line.starts_with("copy");
            self.source = Some(read_path(path)?);
        } else if let Some(path) = after("rename to ").or(after("copy to ")) {
            self.destination = Some(read_path(path)?);
        } else if let Some(share) = after("similarity index ").or(after("dissimilarity index ")) {
            self.is_dissimilar = share != "100%";
        } else if let Some(index) = after("index ") {
            self.read_index(index)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn read_mode(&mut self, octal: &str) -> Result<Mode, &'static str> {
        let mode = match octal.trim() {
            "100644" | "100664" => Mode::Plain,
            "100755" => Mode::Executable,
            "120000" => Mode::Link,
            "160000" => return Err(SUBMODULE),
            _ => return Err("the mode is not 100644, 100755 or 120000."),
        };
        self.is_link |= mode == Mode::Link;
        Ok(mode)
    }

    fn read_index(&mut self, index: &'a str) -> Result<(), &'static str> {
        let (ids, mode) = index.split_once(' ').unwrap_or((index, ""));
        (self.old_id, self.new_id) = ids.split_once("..").unzip();
        if matches!(mode.trim(), "120000" | "160000") {
            self.read_mode(mode)?;
        }
        Ok(())
    }

    pub fn was_empty(&self) -> bool {
        self.old_id.is_some_and(is_id_of_empty_file)
    }

    /// Whether the header says all that there is to do. If the reply `ends_here`, it may be cut off.
    pub fn needs_no_hunk(&self, ends_here: bool) -> bool {
        if self.creates {
            return !ends_here || self.new_id.is_some_and(is_id_of_empty_file);
        }
        let changes_text = self.is_dissimilar || self.new_id.is_some();
        self.deletes || (!changes_text && (self.destination.is_some() || self.new_mode.is_some()))
    }
}

fn is_id_of_empty_file(id: &str) -> bool {
    starts_with_any(id, &EMPTY_IDS)
}

/// Why a line of a diff's own asks for what cannot be done, if it does.
pub fn impossible_change(line: &str) -> Option<&'static str> {
    let is_binary = line.starts_with("Binary files ") && line.ends_with(" differ");
    let is_range =
        |word: &str| word.contains("..") && word.starts_with(|c: char| c.is_ascii_hexdigit());
    if is_binary || line == "GIT binary patch" {
        Some(BINARY)
    } else if line.starts_with("Submodule ") && line.split(' ').any(is_range) {
        Some(SUBMODULE)
    } else if starts_with_any(line, &["diff --cc ", "diff --combined "]) {
        Some("the diff of a merge cannot be applied. Give the diff against one parent.")
    } else if is_one_sided(line) {
        Some("this file's text is not in the diff. Make the diff with -N.")
    } else {
        None
    }
}

/// `diff -r` writes "Only in new/src: a.py".
fn is_one_sided(line: &str) -> bool {
    let place = line.strip_prefix("Only in ");
    let parts = place.and_then(|place| place.split_once(": "));
    parts.is_some_and(|(folder, name)| !folder.contains([' ', '`']) && !name.contains(' '))
}

/// The first line of a mail of `git format-patch`, or of a commit of `git show`.
pub fn opens_commit(line: &str) -> bool {
    let Some(rest) = line.strip_prefix("From ").or(line.strip_prefix("commit ")) else {
        return false;
    };
    let id = rest.split(' ').next().unwrap_or_default();
    id.len() >= SHORTEST_COMMIT_ID && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The first line of the diff of the commit that opens at `start`. Its message may say anything.
pub fn start_of_diff(lines: &[&str], start: usize) -> Option<usize> {
    let own_lines = || (start + 1..lines.len()).take_while(|&at| !opens_commit(lines[at]));
    let is_mail = lines[start].starts_with("From ");
    let end_of_message = own_lines().find(|&at| is_mail && lines[at] == "---");
    let opens_diff = |&at: &usize| {
        let below = lines.get(at + 1).unwrap_or(&"");
        lines[at].starts_with(GIT_HEADER)
            || is_header(lines[at], below)
            || impossible_change(lines[at]).is_some()
    };
    let mut below_message = own_lines().skip_while(|&at| Some(at) < end_of_message);
    below_message
        .find(opens_diff)
        .or_else(|| own_lines().find(opens_diff))
}
