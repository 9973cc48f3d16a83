//! The tools that change nothing: `view` and `search`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use regex::RegexBuilder;
use repobench_common::tools::ToolError;
use repobench_patch::internal::Workspace;

use super::toolbox::{Objection, bad_arguments, objection, start_of};

/// It holds any file of a standard task whole.
const MOST_RESULT_BYTES: usize = 128 << 10;
const MOST_MATCHES: usize = 200;
const MOST_BYTES_OF_A_MATCH: usize = 500;
const MOST_PATTERN_MEMORY: usize = 1 << 20;

pub type Files = BTreeMap<String, String>;

pub fn view(files: &Files, path: &str, range: Option<[i64; 2]>) -> Result<String, Objection> {
    match files_at(files, path)?[..] {
        [(found, text)] if resolve(files, path).is_ok_and(|path| path == *found) => {
            if text.is_empty() {
                return Ok("The file is empty.".to_owned());
            }
            Ok(numbered(text, lines_in(range, text.lines().count())?))
        }
        ref below => Ok(below.iter().map(|(path, _)| format!("{path}\n")).collect()),
    }
}

/// A range may run past the end of the file.
fn lines_in(range: Option<[i64; 2]>, count: usize) -> Result<Range<usize>, Objection> {
    let [first, last] = range.unwrap_or([1, -1]);
    let end = if last == -1 {
        count as i64
    } else {
        last.min(count as i64)
    };
    if !(1..=end).contains(&first) {
        return Err(bad_arguments(format!(
            "`view_range` must run upward from a line of the file, which has lines 1 to {count}."
        )));
    }
    Ok(first as usize - 1..end as usize)
}

pub fn numbered(text: &str, lines: Range<usize>) -> String {
    let mut shown = String::new();
    for (index, line) in text.lines().enumerate().take(lines.end).skip(lines.start) {
        let number = index + 1;
        if shown.len() > MOST_RESULT_BYTES {
            let _ = writeln!(shown, "[Cut off. View the rest from line {number}.]");
            break;
        }
        let line = &line[..line.floor_char_boundary(MOST_RESULT_BYTES)];
        let _ = writeln!(shown, "{number}\t{line}");
    }
    shown
}

pub fn search(files: &Files, pattern: &str, path: &str) -> Result<String, Objection> {
    let regex = RegexBuilder::new(pattern)
        .size_limit(MOST_PATTERN_MEMORY)
        .build();
    let regex = regex.map_err(|error| {
        let error = error.to_string();
        let cause = start_of(error.lines().last().unwrap_or_default());
        bad_arguments(format!(
            "`pattern` is no regular expression that we can use ({cause})."
        ))
    })?;
    let mut shown = String::new();
    let mut matches = 0;
    for (path, text) in files_at(files, path)? {
        for (number, line) in (1..)
            .zip(text.lines())
            .filter(|(_, line)| regex.is_match(line))
        {
            matches += 1;
            if matches <= MOST_MATCHES {
                let line = &line[..line.floor_char_boundary(MOST_BYTES_OF_A_MATCH)];
                let _ = writeln!(shown, "{path}:{number}:{line}");
            }
        }
    }
    Ok(match matches {
        0 => "No line matches.".to_owned(),
        1..=MOST_MATCHES => shown,
        _ => format!("{shown}[The first {MOST_MATCHES} of {matches} matches.]\n"),
    })
}

/// The file of this name, or those below the folder.
fn files_at<'a>(files: &'a Files, path: &str) -> Result<Vec<(&'a String, &'a String)>, Objection> {
    let is_root = matches!(path, "" | "." | "./");
    let path = if is_root {
        String::new()
    } else {
        resolve(files, path)?
    };
    let folder = format!("{path}/");
    let is_there = |known: &str| is_root || known == path || known.starts_with(&folder);
    let found: Vec<_> = files.iter().filter(|(known, _)| is_there(known)).collect();
    if found.is_empty() {
        return Err(no_such_file(&path));
    }
    Ok(found)
}

pub fn resolve(files: &Files, path: &str) -> Result<String, Objection> {
    files.resolve(path).map_err(|_| {
        let path = start_of(path);
        let message =
            format!("{path:?} is no path inside the project. Give it from the project's root.");
        objection(ToolError::BadPath, message)
    })
}

pub fn no_such_file(path: &str) -> Objection {
    objection(
        ToolError::BadPath,
        format!("There is no file `{}`.", start_of(path)),
    )
}
