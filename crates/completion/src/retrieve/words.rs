//! Splits identifiers into the words that they are made of.

/// Splits `parseHTTPHeader` and `parse_http_header` alike, into lowercase words.
pub fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic())
        .flat_map(|mut letters| std::iter::from_fn(move || take_word(&mut letters)))
        .map(str::to_lowercase)
}

fn take_word<'a>(letters: &mut &'a str) -> Option<&'a str> {
    let (word, rest) = letters.split_at(first_word_length(letters));
    *letters = rest;
    (!word.is_empty()).then_some(word)
}

fn first_word_length(letters: &str) -> usize {
    let Some(capitals) = letters.find(|c: char| !c.is_uppercase()) else {
        return letters.len();
    };
    // In `HTTPHeader`, the last capital starts the next word.
    if let Some((last_capital, _)) = letters[..capitals].char_indices().next_back()
        && last_capital > 0
    {
        return last_capital;
    }
    let next_capital = letters[capitals..].find(char::is_uppercase);
    next_capital.map_or(letters.len(), |at| capitals + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_into_words() {
        assert_eq!(
            Vec::from_iter(words_of("parseHTTPHeader(MAX_size2, Éa)")),
            ["parse", "http", "header", "max", "size", "éa"]
        );
    }
}
