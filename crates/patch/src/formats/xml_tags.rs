//! Finds tags and their attributes in text that only looks like XML.

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
/// Looking further would be quadratic in a reply that is all on one line.
const MOST_BYTES_OF_A_LINE: usize = 2_000;

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    /// With the `/` of a closing tag.
    pub name: &'a str,
    pub attributes: &'a str,
}

impl<'a> Tag<'a> {
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        attribute(self.attributes, name)
    }

    /// What a reader passed over to reach this tag, given its `rest` before and after.
    pub fn text_before<'t>(self, before: &'t str, after: &str) -> &'t str {
        let read = &before[..before.len() - after.len()];
        read.rsplit_once('<').map_or("", |(text, _)| text)
    }
}

pub struct Reader<'a> {
    /// The text that is not read yet.
    pub rest: &'a str,
}

impl<'a> Reader<'a> {
    pub fn next_tag(&mut self) -> Option<Tag<'a>> {
        loop {
            let (_, after) = self.rest.split_once('<')?;
            let (inside, rest) = after.split_at(after.find(['<', '>'])?);
            self.rest = rest;
            if let Some(rest) = rest.strip_prefix('>') {
                self.rest = rest;
                let (name, attributes) = inside
                    .split_once(char::is_whitespace)
                    .unwrap_or((inside, ""));
                return Some(Tag { name, attributes });
            }
        }
    }
}

/// The value may be in any kind of quotes, or in none.
pub fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    let value = after_equals_sign(attributes, name)?.trim_start();
    let closing_quotes: &[char] = match value.chars().next()? {
        '"' => &['"', '”'],
        quote if QUOTES.contains(&quote) => &QUOTES,
        _ => return value.split([' ', '>']).next(),
    };
    value
        .trim_start_matches(QUOTES)
        .split(closing_quotes)
        .next()
}

fn after_equals_sign<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    attributes
        .match_indices(name)
        .filter(|&(at, _)| at == 0 || attributes[..at].ends_with(char::is_whitespace))
        .find_map(|(at, _)| attributes[at + name.len()..].trim_start().strip_prefix('='))
}

/// The first line, or the start of it if it is very long.
pub fn head_of_line(text: &str) -> &str {
    let head = &text[..text.floor_char_boundary(MOST_BYTES_OF_A_LINE)];
    head.lines().next().unwrap_or_default()
}
