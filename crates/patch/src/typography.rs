//! Typographic quotes, dashes and spaces, which a chat window puts in place of plain ones.

use std::borrow::Cow;

/// One character for one, so that offsets carry over.
fn plain_char(c: char) -> char {
    match c {
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' => ' ',
        _ => c,
    }
}

pub fn plain_typography(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.chars().map(plain_char).collect()
    }
}

/// `new` with the file's own quotes and dashes in the parts, at either end, that the edit leaves
/// alone.
pub fn keep_typography(in_file: &str, new: &str) -> String {
    let old: Vec<char> = in_file.chars().collect();
    let new: Vec<char> = new.chars().collect();
    let head = count_alike(old.iter(), new.iter());
    let tail = count_alike(old[head..].iter().rev(), new[head..].iter().rev());

    let mut line = String::from_iter(&old[..head]);
    line.extend(&new[head..new.len() - tail]);
    line.extend(&old[old.len() - tail..]);
    line
}

fn count_alike<'a>(
    old: impl Iterator<Item = &'a char>,
    new: impl Iterator<Item = &'a char>,
) -> usize {
    old.zip(new)
        .take_while(|&(&a, &b)| plain_char(a) == plain_char(b))
        .count()
}
