//! Cuts texts to a number of tokens.

use anyhow::Result;
use repobench_model::tokens::Tokenizer;

pub const NEWLINE_TOKENS: usize = 1;
/// What a block that is cut short leaves unused.
const SPARE_TOKENS: usize = 2;

pub struct Cutter<'a> {
    pub tokenizer: &'a Tokenizer,
}

impl Cutter<'_> {
    pub fn count(&self, text: &str) -> Result<usize> {
        Ok(self.tokenizer.encode(text, false)?.len())
    }

    pub fn head<'t>(&self, text: &'t str, tokens: usize) -> Result<&'t str> {
        let starts = self.tokenizer.starts(text)?;
        let end = starts.get(tokens).copied().unwrap_or(text.len());
        Ok(&text[..text.floor_char_boundary(end)])
    }

    pub fn tail<'t>(&self, text: &'t str, tokens: usize) -> Result<&'t str> {
        let starts = self.tokenizer.starts(text)?;
        if starts.len() <= tokens {
            return Ok(text);
        }
        let first_kept = starts.len() - tokens;
        let start = starts.get(first_kept).copied().unwrap_or(text.len());
        Ok(&text[text.ceil_char_boundary(start)..])
    }

    /// Takes blocks until one does not fit, and of that one its start.
    pub fn fill(
        &self,
        blocks: impl Iterator<Item = String>,
        mut room: usize,
    ) -> Result<Vec<String>> {
        let mut taken = Vec::new();
        for block in blocks {
            let cost = self.count(&block)? + NEWLINE_TOKENS;
            if cost > room {
                let head = self.head(&block, room.saturating_sub(SPARE_TOKENS))?;
                if !head.is_empty() {
                    taken.push(head.to_owned());
                }
                break;
            }
            room -= cost;
            taken.push(block);
        }
        Ok(taken)
    }
}
