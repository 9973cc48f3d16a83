//! Finds the files that a line of Markdown names.

use super::project::Project;
use crate::file_types::{Sort, extension, file_name, sort_of_file};
use crate::formats::udiff_header::without_remark;
use crate::text::{before, has_words};

const MOST_WORDS_IN_A_LABEL: usize = 2;
const MOST_WORDS_IN_A_NAME: usize = 3;
/// Looking further would make a reply on one line slow.
const MOST_BYTES_READ: usize = 2_000;
const EMPHASIS: [char; 7] = ['*', '`', '"', '\'', ':', '：', ' '];
/// Chinese and Japanese put no spaces round these.
const WIDE_PUNCTUATION: &str = "：，。、；「」";

/// A line that holds a path and nothing else but decoration, such as "### File: **`src/a.py`**".
#[derive(Clone, Copy)]
pub struct PathLine<'a> {
    pub path: &'a str,
    /// As in "a.py (excerpt)".
    pub has_remark: bool,
}

pub fn path_line<'a>(line: &'a str, project: &Project) -> Option<PathLine<'a>> {
    let (path, has_remark) = undecorated(line)?;
    let is_path = if path.contains(' ') {
        is_name_with_spaces(path, line, project)
    } else {
        let is_bare = path == line.trim();
        let is_title = is_product_name(path, is_bare || line.contains('`')) && !path.contains('/');
        (has_shape_of_path(path, is_bare) && !is_title) || project.at(path).is_some()
    };
    is_path.then_some(PathLine { path, has_remark })
}

/// A word alone on a line, which is a path only if nothing else can be.
pub fn lone_word(line: &str) -> Option<&str> {
    let (word, _) = undecorated(line)?;
    let is_marked = word == line.trim() || line.contains('`') || extension(word).is_some();
    (is_marked && !word.contains(' ')).then_some(word)
}

/// The line's one name, and whether a remark followed it.
fn undecorated(line: &str) -> Option<(&str, bool)> {
    let text = line.trim().trim_start_matches(is_ornament);
    let text = without_list_mark(without_tags(without_comment_marks(text)));
    let text = without_label(text.trim_matches(EMPHASIS).trim_start_matches(is_ornament));
    let name = without_remark(text);
    let has_remark = name.len() < text.len();
    let name = name.trim_matches(EMPHASIS);
    let is_code = name.contains(['`', '*', '<', '>', '=', ';', '"'])
        || name.ends_with(['.', ')', '!', '?', ',', '/'])
        || name.contains("://");
    (has_words(name) && !is_code && name.len() < MOST_BYTES_READ).then_some((name, has_remark))
}

/// The marks of a heading or a quotation, and symbols such as emoji.
fn is_ornament(c: char) -> bool {
    matches!(c, '#' | '>' | ' ') || (!c.is_ascii() && !c.is_alphanumeric())
}

fn without_comment_marks(text: &str) -> &str {
    let marks = [("/*", "*/"), ("<!--", "-->"), ("// ", ""), ("-- ", "")];
    let mut insides = marks
        .iter()
        .filter_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    insides.next().unwrap_or(text).trim()
}

fn without_tags(text: &str) -> &str {
    let inner = text
        .strip_prefix("<path>")
        .and_then(|rest| rest.strip_suffix("</path>"));
    inner.unwrap_or(text)
}

/// Without a leading `- `, and then without a number such as `2. `.
fn without_list_mark(text: &str) -> &str {
    let text = text.strip_prefix("- ").unwrap_or(text);
    match text.split_once(". ") {
        Some((number, rest)) if number.bytes().all(|byte| byte.is_ascii_digit()) => rest,
        _ => text,
    }
}

/// "New file: a.py" is "a.py". Of "a.py: the helper", nothing is a label.
fn without_label(text: &str) -> &str {
    let Some((label, rest)) = text.split_once([':', '：']) else {
        return text;
    };
    let is_label = label.len() > 1
        && label.split(' ').count() <= MOST_WORDS_IN_A_LABEL
        && !label.contains(['.', '/'])
        && !rest.starts_with('/');
    if is_label {
        rest.trim_matches(EMPHASIS)
    } else {
        text
    }
}

/// A word that `is_bare` of decoration stands just as the formats ask a path to. With decoration,
/// it may as well be a title, such as "Input/Output" or `Parser.parse`.
fn has_shape_of_path(word: &str, is_bare: bool) -> bool {
    let name = file_name(word);
    let has_folder = name != word;
    match extension(word) {
        Some(_) => is_bare || has_folder || name.starts_with('.') || sort_of_file(word).is_some(),
        None if name.starts_with('.') || is_build_file(name) => true,
        None if has_folder => !name.starts_with(char::is_uppercase),
        None => is_bare && name.len() > 2 && name.chars().all(|c| c.is_ascii_uppercase()),
    }
}

/// Such as `Makefile` and `Dockerfile`.
fn is_build_file(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.ends_with("file")
}

/// "my notes.txt" is a name, and "Add notes.txt" a sentence.
fn is_name_with_spaces(name: &str, line: &str, project: &Project) -> bool {
    if project.at(name).is_some() {
        return true;
    }
    let words: Vec<&str> = name.split(' ').collect();
    let is_set_off = line.contains(&format!("`{name}`")) || words[0].contains('/');
    let starts_no_sentence = name == line.trim()
        && name.starts_with(char::is_lowercase)
        && sort_of_file(name) != Some(Sort::Source);
    extension(name).is_some()
        && extension(words[0]).is_none()
        && words.len() <= MOST_WORDS_IN_A_NAME
        && (is_set_off || starts_no_sentence)
        && project.at(words[words.len() - 1]).is_none()
}

/// The path on an opening fence, such as "```python src/a.py" or "```python:src/a.py".
pub fn path_on_fence<'a>(info: &'a str, project: &Project) -> Option<PathLine<'a>> {
    let last_word = info.rsplit([' ', ':', '=']).next()?;
    let is_only_label = last_word == info && !info.contains(['.', '/']);
    path_line(last_word, project).filter(|_| !is_only_label)
}

/// A file that a sentence speaks of.
#[derive(Clone)]
pub struct Name {
    pub path: String,
    pub exists: bool,
    /// It stands among other words in brackets.
    pub is_in_remark: bool,
    pub is_last_word: bool,
    pub is_quoted: bool,
}

/// Each file once.
pub fn names_in_sentence(line: &str, project: &Project) -> Vec<Name> {
    let words = split_words(&line[..line.floor_char_boundary(MOST_BYTES_READ)]);
    let mut names: Vec<Name> = Vec::new();
    let mut open_brackets = 0_usize;
    for (at, word) in words.iter().enumerate() {
        let opened = word.matches('(').count();
        let closed = word.matches(')').count();
        let is_in_remark = open_brackets > 0 || opened > closed;
        open_brackets = (open_brackets + opened).saturating_sub(closed);
        for mut name in files_named_by(word, project) {
            name.is_in_remark = is_in_remark;
            name.is_last_word = at + 1 == words.len();
            if names.iter().all(|known| known.path != name.path) {
                names.push(name);
            }
        }
    }
    names
}

/// What stands in backticks is one word, with the brackets that touch it.
fn split_words(line: &str) -> Vec<&str> {
    let mut in_backticks = false;
    let words = line.split(|c: char| {
        in_backticks ^= c == '`';
        (c.is_whitespace() || WIDE_PUNCTUATION.contains(c)) && !in_backticks
    });
    words.filter(|word| has_words(word)).collect()
}

/// A name without its folders may fit several files.
fn files_named_by(word: &str, project: &Project) -> Vec<Name> {
    let is_quoted = word.contains(['`', '"', '*']);
    let path = bare_word(word);
    let name = |path: &str, exists| Name {
        path: path.to_owned(),
        exists,
        is_in_remark: false,
        is_last_word: false,
        is_quoted,
    };
    let is_build_file = is_build_file(file_name(path));
    let may_be_path = is_quoted || is_build_file || path.contains(['.', '/']);
    if !may_be_path || path.contains(['(', '=', '<']) || word.contains("://") {
        return Vec::new();
    }
    if let Some(file) = project.at(path) {
        return vec![name(&file.path, true)];
    }
    let is_file_like = match extension(path) {
        Some(_) => has_shape_of_path(path, false) && !is_product_name(path, is_quoted),
        None => is_build_file,
    };
    if !is_file_like || path.contains(' ') {
        return Vec::new();
    }
    match &project.ending_in(path)[..] {
        [] => vec![name(path, false)],
        namesakes => namesakes.iter().map(|path| name(path, true)).collect(),
    }
}

/// Without quotes, punctuation, a link's address, a line number or a possessive.
fn bare_word(word: &str) -> &str {
    let word = word.find('`').map_or(word, |start| &word[start..]);
    let word = word.trim_start_matches(['(', '[', '*', '"', '\'', '“', '`']);
    let word = before(before(before(word, "`"), "]("), "'s");
    before(word, ":").trim_end_matches(|c: char| !c.is_alphanumeric())
}

/// Such as Node.js.
fn is_product_name(word: &str, is_quoted: bool) -> bool {
    !is_quoted && word.starts_with(char::is_uppercase) && word.ends_with(".js")
}
