//! Reads a file's path from a line of Markdown, such as "### File: **`src/a.py`**".

const BARE_NAMES: &str = "Makefile Dockerfile Containerfile Gemfile Rakefile Procfile Justfile Jenkinsfile Caddyfile \
                          Vagrantfile Pipfile Podfile Brewfile LICENSE README CODEOWNERS";
/// They tell `setup.cfg` from `self.total`.
const EXTENSIONS: &str = "c cc cfg cjs cmake conf cpp cs css csv dart env ex go gradle h hpp hs html ini java js json jsx kt \
                          lua md mjs mod php proto py pyi rb rs rst scala scss sh sql svelte swift tf toml ts tsx txt vue \
                          xml yaml yml zig";
const LEAD_INS: &str = "in edit edited update updated change changed modify modified create created new revised final \
                        complete full for now then next and see fix fixed here here's also file add run use using test \
                        testing save open replace rewrite write the to step";

/// Whether one of the space-separated `words` is `word`, in any letter case.
pub fn is_among(words: &str, word: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// The line without its decoration, if a single word or a quoted name is left.
pub fn name_in(line: &str) -> Option<&str> {
    let is_ornament =
        |c: char| matches!(c, '#' | '>' | ' ') || (!c.is_ascii() && !c.is_alphanumeric());
    let mut text = line.trim().trim_start_matches(is_ornament);
    text = text
        .strip_prefix("<path>")
        .and_then(|inner| inner.strip_suffix("</path>"))
        .unwrap_or(text);
    text = text
        .strip_prefix("- ")
        .or(text.strip_prefix("// "))
        .unwrap_or(text);
    if let Some((number, rest)) = text.split_once(". ")
        && number.bytes().all(|byte| byte.is_ascii_digit())
    {
        text = rest;
    }
    let undecorated = |text| str::trim_matches(text, ['*', '`', '"', '\'', ':', ' ']);
    let mut name = undecorated(text).trim_start_matches(is_ornament);
    if let Some((label, rest)) = name.split_once(':')
        && [
            "file",
            "path",
            "filename",
            "filepath",
            "file path",
            "new file",
        ]
        .contains(&undecorated(label).to_lowercase().as_str())
    {
        name = undecorated(rest);
    }
    name = undecorated(without_remark(name));
    let is_prose = name.contains(' ')
        && (extension(name).is_none()
            || name.split(' ').count() > 3
            || starts_like_a_sentence(name));
    let is_code = name.contains(['`', '*', '<', '>', '=', ';', '"'])
        || name.ends_with(['.', ')', '!', '?', ',']);
    (!name.is_empty() && !is_prose && !is_code && name.contains(char::is_alphanumeric))
        .then_some(name)
}

/// "a.py (new file)" and "a.py - the helper" are "a.py".
pub fn without_remark(text: &str) -> &str {
    let head = [" (", " - ", " – ", " — "]
        .iter()
        .find_map(|mark| text.split_once(mark))
        .map(|(head, _)| head);
    head.filter(|head| extension(head.trim_end_matches(['*', '`'])).is_some())
        .unwrap_or(text)
}

pub fn extension(name: &str) -> Option<&str> {
    let (_, end) = name.rsplit_once('.')?;
    (end.len() < 8 && end.chars().all(char::is_alphanumeric) && end.contains(char::is_alphabetic))
        .then_some(end)
}

fn starts_like_a_sentence(text: &str) -> bool {
    is_among(LEAD_INS, text.split(' ').next().unwrap_or_default())
}

/// As `name_in`, for names that cannot be an ordinary word, or two such as "Input/Output".
pub fn path_in(line: &str) -> Option<&str> {
    name_in(line).filter(|name| {
        let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
        name.contains('.')
            || BARE_NAMES.split(' ').any(|bare| bare == last)
            || (last != *name && !last.starts_with(char::is_uppercase))
    })
}

/// The one path in a sentence that leads into a block, such as "Now change `src/a.py`:". A dotted word is taken for
/// one if it has a folder, a usual extension, or that of the `previous` file.
pub fn path_in_sentence<'a>(line: &'a str, previous: Option<&str>) -> Option<&'a str> {
    let is_file = |path: &&str| {
        let is_usual = |end: &str| {
            is_among(EXTENSIONS, end) || previous.is_none_or(|last| extension(last) == Some(end))
        };
        !path.contains('(')
            && path.contains('.')
            && (path.contains('/') || extension(path).is_some_and(is_usual))
    };
    let words = line
        .split(' ')
        .map(|word| word.trim_end_matches([':', ',', '.']));
    let mut paths = words.filter_map(path_in).filter(is_file);
    paths.next().filter(|_| paths.next().is_none())
}

/// The path on an opening fence, such as "```python src/a.py" or "```python:src/a.py".
pub fn path_on_fence(line: &str) -> Option<&str> {
    let info = line.trim().trim_start_matches(['`', '~']);
    info.rsplit([' ', ':', '=']).next().and_then(path_in)
}
