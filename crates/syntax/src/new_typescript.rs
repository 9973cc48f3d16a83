//! Lets the grammar read TypeScript that it lacks, by respelling it byte for byte.

use crate::new_syntax::ends_of_word;
use crate::words::is_word_char;

/// After one of these, a type or an expression must go on.
const OPEN_ENDINGS: [&str; 12] = ["=>", "=", ":", "(", "{", "[", "<", ",", ";", "|", "&", "?"];

pub fn respelled(source: &str, has_jsx: bool) -> Option<String> {
    let mut bytes = source.as_bytes().to_vec();
    drop_variance(source, &mut bytes);
    drop_type_before_star(source, &mut bytes);
    name_imported_types(source, &mut bytes);
    if !has_jsx {
        end_members_before_generic_calls(source, &mut bytes);
    }
    String::from_utf8(bytes).ok()
}

/// `<in out T>` becomes `<       T>`.
fn drop_variance(source: &str, bytes: &mut [u8]) {
    for word in ["in", "out"] {
        for end in ends_of_word(source, word) {
            let start = end - word.len();
            let before = source[..start]
                .trim_end()
                .trim_end_matches("in")
                .trim_end_matches([' ', '\t']);
            let opens_parameter = before.ends_with(['<', ','])
                || (word == "out"
                    && source[..start]
                        .trim_end_matches([' ', '\t'])
                        .ends_with('\n'));
            if opens_parameter
                && source[end..]
                    .strip_prefix(' ')
                    .is_some_and(|rest| rest.starts_with(is_word_char))
            {
                bytes[start..end].fill(b' ');
            }
        }
    }
}

/// `export type * from` becomes `export      * from`.
fn drop_type_before_star(source: &str, bytes: &mut [u8]) {
    for (start, _) in source.match_indices("export type *") {
        bytes[start.."export type".len() + start]["export".len()..].fill(b' ');
    }
}

/// `import("m").Box<T>` becomes `___________.Box<T>`.
fn name_imported_types(source: &str, bytes: &mut [u8]) {
    for end in ends_of_word(source, "import") {
        let rest = &source[end..];
        let close = rest
            .find([')', '\n'])
            .filter(|_| rest.starts_with("(\"") || rest.starts_with("('"));
        if let Some(close) = close.filter(|&close| rest[close..].starts_with(").")) {
            bytes[end - "import".len()..=end + close].fill(b'_');
        }
    }
}

/// A call signature that starts with `<` gets a semicolon before it, in place of indentation.
fn end_members_before_generic_calls(source: &str, bytes: &mut [u8]) {
    let mut offset = 0;
    let mut last_code = "";
    for line in source.split_inclusive('\n') {
        let code = line.trim();
        let is_open = OPEN_ENDINGS
            .iter()
            .any(|ending| last_code.ends_with(ending));
        if code.starts_with('<') && line.starts_with([' ', '\t']) && !is_open {
            bytes[offset] = b';';
        }
        if !code.is_empty() && !code.starts_with(['/', '*']) {
            last_code = code;
        }
        offset += line.len();
    }
}
