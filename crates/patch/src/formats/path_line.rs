//! Reads a file's path from a line of Markdown, such as "### File: **`src/a.py`**".

use crate::fence;
use crate::text::has_words;

const BARE_NAMES: &str = "\
Makefile Dockerfile Containerfile Gemfile Rakefile Procfile Justfile Jenkinsfile Caddyfile \
Vagrantfile Pipfile Podfile Brewfile LICENSE README CODEOWNERS";
/// They tell `setup.cfg` from `self.total`.
const EXTENSIONS: &str = "\
c cc cfg cjs cmake conf cpp cs css csv dart env ex go gradle h hpp hs html ini java js json jsx kt \
lua md mjs mod php proto py pyi rb rs rst scala scss sh sql svelte swift tf toml ts tsx txt vue \
xml yaml yml zig";
const LEAD_INS: &str = "\
in edit edited update updated change changed modify modified create created new revised final \
complete full for now then next and see fix fixed here here's also file add run use using test \
testing save open replace rewrite write the to step";
const LABELS: [&str; 6] = [
    "file",
    "path",
    "filename",
    "filepath",
    "file path",
    "new file",
];
const REMARK_STARTS: [&str; 4] = [" (", " - ", " – ", " — "];

const MOST_WORDS_IN_A_NAME: usize = 3;
const LONGEST_EXTENSION: usize = 7;

/// Whether one of the space-separated `words` is `word`, in any letter case.
pub fn is_among(words: &str, word: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// The line without its decoration, if a single word or a quoted name is left.
pub fn name_in(line: &str) -> Option<&str> {
    let text = line.trim().trim_start_matches(is_ornament);
    let text = without_list_mark(without_path_tags(text));
    let text = without_emphasis(text).trim_start_matches(is_ornament);
    let name = without_emphasis(without_remark(without_label(text)));
    (has_words(name) && !is_prose(name) && !is_code(name)).then_some(name)
}

/// The marks of a heading or a quotation, and symbols such as emoji.
fn is_ornament(c: char) -> bool {
    matches!(c, '#' | '>' | ' ') || (!c.is_ascii() && !c.is_alphanumeric())
}

fn without_path_tags(text: &str) -> &str {
    let inner = text
        .strip_prefix("<path>")
        .and_then(|rest| rest.strip_suffix("</path>"));
    inner.unwrap_or(text)
}

/// Without a leading `- ` or `// `, and then without a number such as `2. `.
fn without_list_mark(text: &str) -> &str {
    let text = text
        .strip_prefix("- ")
        .or(text.strip_prefix("// "))
        .unwrap_or(text);
    match text.split_once(". ") {
        Some((number, rest)) if number.bytes().all(|byte| byte.is_ascii_digit()) => rest,
        _ => text,
    }
}

fn without_emphasis(text: &str) -> &str {
    text.trim_matches(['*', '`', '"', '\'', ':', ' '])
}

fn without_label(text: &str) -> &str {
    match text.split_once(':') {
        Some((label, rest)) if is_label(label) => without_emphasis(rest),
        _ => text,
    }
}

fn is_label(text: &str) -> bool {
    LABELS.contains(&without_emphasis(text).to_lowercase().as_str())
}

/// "a.py (new file)" and "a.py - the helper" are "a.py".
pub fn without_remark(text: &str) -> &str {
    match REMARK_STARTS.iter().find_map(|mark| text.split_once(mark)) {
        Some((head, _)) if extension(head.trim_end_matches(['*', '`'])).is_some() => head,
        _ => text,
    }
}

fn is_prose(name: &str) -> bool {
    let Some((first_word, _)) = name.split_once(' ') else {
        return false;
    };
    extension(name).is_none()
        || name.split(' ').count() > MOST_WORDS_IN_A_NAME
        || is_among(LEAD_INS, first_word)
}

fn is_code(name: &str) -> bool {
    name.contains(['`', '*', '<', '>', '=', ';', '"']) || name.ends_with(['.', ')', '!', '?', ','])
}

pub fn extension(name: &str) -> Option<&str> {
    let (_, end) = name.rsplit_once('.')?;
    let is_extension = end.len() <= LONGEST_EXTENSION
        && end.chars().all(char::is_alphanumeric)
        && end.contains(char::is_alphabetic);
    is_extension.then_some(end)
}

/// As `name_in`, for names that cannot be an ordinary word, or two such as "Input/Output".
pub fn path_in(line: &str) -> Option<&str> {
    let name = name_in(line)?;
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let has_folder = file != name;
    let is_path = name.contains('.')
        || BARE_NAMES.split(' ').any(|bare| bare == file)
        || (has_folder && !file.starts_with(char::is_uppercase));
    is_path.then_some(name)
}

/// The one path in a sentence that leads into a block, such as "Now change `src/a.py`:". A dotted
/// word is taken for one if it has a folder, a usual extension, or that of the `previous` file.
/// Without a previous file, any extension will do.
pub fn path_in_sentence<'a>(line: &'a str, previous: Option<&str>) -> Option<&'a str> {
    let mut paths = line
        .split(' ')
        .filter_map(|word| path_in(word.trim_end_matches([':', ',', '.'])))
        .filter(|path| is_file_in_sentence(path, previous));
    let first = paths.next()?;
    paths.next().is_none().then_some(first)
}

/// As `path_in_sentence`, where only a folder or a usual extension makes a path.
pub fn usual_path_in_sentence(line: &str) -> Option<&str> {
    path_in_sentence(line, Some(""))
}

fn is_file_in_sentence(word: &str, previous: Option<&str>) -> bool {
    if word.contains('(') || !word.contains('.') {
        return false;
    }
    word.contains('/') || extension(word).is_some_and(|end| is_likely_extension(end, previous))
}

fn is_likely_extension(end: &str, previous: Option<&str>) -> bool {
    is_among(EXTENSIONS, end) || previous.is_none_or(|path| extension(path) == Some(end))
}

/// The path on an opening fence, such as "```python src/a.py" or "```python:src/a.py".
pub fn path_on_fence(line: &str) -> Option<&str> {
    let last_word = fence::info(line).rsplit([' ', ':', '=']).next()?;
    path_in(last_word)
}
