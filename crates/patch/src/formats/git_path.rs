//! Paths as git spells them.

const ESCAPES: [(u8, u8); 9] = [
    (b'a', 0x07),
    (b'b', 0x08),
    (b't', b'\t'),
    (b'n', b'\n'),
    (b'v', 0x0b),
    (b'f', 0x0c),
    (b'r', b'\r'),
    (b'"', b'"'),
    (b'\\', b'\\'),
];
/// A line of paths is tried at each of its spaces.
const MOST_SPACES: usize = 64;

pub fn read_path(text: &str) -> Result<String, &'static str> {
    unquoted(text).ok_or("the path is not UTF-8, or holds a backslash.")
}

/// Git puts a path in quotes if it must escape a byte. `None` if the path is not UTF-8, or holds a
/// backslash, which the engine would take for a folder's end.
pub fn unquoted(text: &str) -> Option<String> {
    let Some(inside) = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    else {
        return Some(text.to_owned());
    };
    let mut bytes = Vec::new();
    let mut rest = inside.as_bytes();
    while !rest.is_empty() {
        let (byte, length) = first_byte(rest)?;
        bytes.push(byte);
        rest = &rest[length..];
    }
    String::from_utf8(bytes)
        .ok()
        .filter(|path| !path.contains('\\'))
}

/// The byte that the text starts with, and the length of its spelling.
fn first_byte(text: &[u8]) -> Option<(u8, usize)> {
    match *text {
        [b'\\', b'0'..=b'3', _, _, ..] => {
            let digits = str::from_utf8(&text[1..4]).ok()?;
            Some((u8::from_str_radix(digits, 8).ok()?, 4))
        }
        [b'\\', letter, ..] => {
            let (_, byte) = ESCAPES.into_iter().find(|&(known, _)| known == letter)?;
            Some((byte, 2))
        }
        [byte, ..] => Some((byte, 1)),
        [] => None,
    }
}

/// The path of a `diff --git` line that names one file twice, under any prefixes or none.
pub fn path_named_twice(paths: &str) -> Option<String> {
    let mut spaces = paths.match_indices(' ').take(MOST_SPACES);
    spaces.find_map(|(at, _)| {
        let old = unquoted(&paths[..at])?;
        let new = unquoted(&paths[at + 1..])?;
        if old == new {
            return Some(old);
        }
        let path = without_prefix(&old)?;
        (Some(path) == without_prefix(&new)).then(|| path.to_owned())
    })
}

/// Whether the text after `---` or `+++` is just this path.
pub fn is_spelling_of(text: &str, path: &str) -> bool {
    let spelled = unquoted(text.strip_suffix('\t').unwrap_or(text));
    spelled.is_some_and(|spelled| spelled == path || without_prefix(&spelled) == Some(path))
}

fn without_prefix(path: &str) -> Option<&str> {
    path.split_once('/').map(|(_, rest)| rest)
}
