//! Reads a file's path from a line of Markdown, such as "### File: **`src/a.py`**".

const BARE_NAMES: [&str; 8] =
    ["Makefile", "Dockerfile", "LICENSE", "Gemfile", "Rakefile", "Procfile", "Justfile", "README"];

/// The line without its decoration, if a single word or a quoted name is left.
pub fn name_in(line: &str) -> Option<&str> {
    let mut text = line.trim().trim_start_matches(['#', '>', ' ']);
    text = text.strip_prefix("- ").or(text.strip_prefix("// ")).unwrap_or(text);
    if let Some((number, rest)) = text.split_once(". ")
        && number.bytes().all(|byte| byte.is_ascii_digit())
    {
        text = rest;
    }
    let undecorated = |text| str::trim_matches(text, ['*', '`', '"', '\'', ':', ' ']);
    let mut name = undecorated(text);
    if let Some((label, rest)) = name.split_once(':')
        && ["file", "path", "filename", "file path", "new file"].contains(&undecorated(label).to_lowercase().as_str())
    {
        name = undecorated(rest);
    }
    let has_extension = name
        .rsplit_once('.')
        .is_some_and(|(_, end)| (1..8).contains(&end.len()) && end.chars().all(char::is_alphanumeric));
    let is_prose =
        name.contains(' ') && !(has_extension && name.split(' ').count() <= 3 && !starts_like_a_sentence(name));
    let is_code = name.contains(['`', '*', '<', '>', '=', ';', '"']) || name.ends_with(['.', ')', '!', '?', ',']);
    (!name.is_empty() && !is_prose && !is_code && name.contains(char::is_alphanumeric)).then_some(name)
}

const LEAD_INS: &str = "in edit edited update updated change changed modify modified create created new revised final complete full for now then next \
                        and see fix fixed here also file";

fn starts_like_a_sentence(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    LEAD_INS.split(' ').any(|word| word.eq_ignore_ascii_case(first))
}

/// The path in a short heading, such as "Updated `src/a.py`:".
pub fn path_after_verb(line: &str) -> Option<&str> {
    let heading = line.trim_matches(['#', '*', ' ']);
    path_in_sentence(heading).filter(|_| starts_like_a_sentence(heading) && heading.split(' ').count() <= 5)
}

/// As `name_in`, for names that cannot be an ordinary word.
pub fn path_in(line: &str) -> Option<&str> {
    name_in(line).filter(|name| name.contains(['.', '/', '\\']) || BARE_NAMES.contains(name))
}

/// The path in a sentence that leads into a block, such as "Now change `src/a.py`:".
pub fn path_in_sentence(line: &str) -> Option<&str> {
    let words = line.split(' ').map(|word| word.trim_end_matches([':', ',', '.']));
    let mut paths = words.filter_map(path_in).filter(|path| path.contains('.') && !path.contains('('));
    paths.next().filter(|_| paths.next().is_none())
}

/// The path on an opening fence, such as "```python src/a.py" or "```python:src/a.py".
pub fn path_on_fence(line: &str) -> Option<&str> {
    let info = line.trim().trim_start_matches(['`', '~']);
    info.rsplit([' ', ':', '=']).next().and_then(path_in)
}
