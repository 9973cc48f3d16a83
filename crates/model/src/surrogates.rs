//! JSON may hold half of a surrogate pair, and a stream may bring the other half in its next event.
//! Rust's text can hold neither, so each travels as a private-use character until the reply is whole.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

const FIRST_SURROGATE: u32 = 0xD800;
/// The last 2,048 code points stand in for the 2,048 surrogates.
const FIRST_STAND_IN: u32 = 0x10_F800;

/// A whole pair, a half, or any other escape, so that an escaped backslash is passed over.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let pair = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}";
    let half = r"\\u([dD][89a-fA-F][0-9a-fA-F]{2})";
    Regex::new(&format!(r"{pair}|{half}|\\.")).expect("the pattern is valid")
});

/// The JSON with each lone half as the replacement character.
pub fn replaced(json: &str) -> Cow<'_, str> {
    if !json.contains("\\ud") && !json.contains("\\uD") {
        return json.into();
    }
    with_halves_as(json, |_| char::REPLACEMENT_CHARACTER)
}

/// Parses an event, whose lone halves become stand-ins.
pub(crate) fn parse(json: &str) -> serde_json::Result<Value> {
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&with_halves_as(json, stand_in)))
}

/// Joins the stand-ins that make a pair, and replaces the others.
pub(crate) fn rejoined(text: String) -> String {
    if text.chars().all(|character| half_in(character).is_none()) {
        return text;
    }
    let mut units = Vec::new();
    for character in text.chars() {
        match half_in(character) {
            Some(half) => units.push(half),
            None => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
        }
    }
    String::from_utf16_lossy(&units)
}

fn with_halves_as(json: &str, character: fn(u32) -> char) -> Cow<'_, str> {
    ESCAPE.replace_all(json, |escape: &Captures| {
        let half = escape.get(1).map(|digits| digits.as_str());
        match half.and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
            Some(half) => character(half).to_string(),
            None => escape[0].to_owned(),
        }
    })
}

fn stand_in(half: u32) -> char {
    char::from_u32(FIRST_STAND_IN + (half - FIRST_SURROGATE)).unwrap_or_default()
}

fn half_in(character: char) -> Option<u16> {
    let offset = u32::from(character).checked_sub(FIRST_STAND_IN)?;
    u16::try_from(FIRST_SURROGATE + offset).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(events: &[&str]) -> String {
        let pieces = events.iter().map(|json| parse(json).unwrap());
        rejoined(
            pieces
                .map(|piece| piece.as_str().unwrap().to_owned())
                .collect(),
        )
    }

    #[test]
    fn halves_are_joined_across_events_or_else_replaced() {
        assert_eq!(text_of(&[r#""a\ud83d""#, r#""\uDE00b""#]), "a😀b");
        assert_eq!(text_of(&[r#""\ud83d\ude00 \ud83d""#]), "😀 \u{fffd}");
        assert_eq!(text_of(&[r#""\ude00\\ud83d""#]), "\u{fffd}\\ud83d");
        assert_eq!(replaced(r#""\ud83d!""#), "\"\u{fffd}!\"");
    }
}
