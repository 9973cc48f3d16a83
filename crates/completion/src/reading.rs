//! Which part of a raw completion stands for the hidden line and those after it.

use serde::{Deserialize, Serialize};

use crate::infill::MARKERS;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// The prompt ended before its last newline, so the reply first ends the line above.
    pub after_newline: bool,
    /// The reply ends at an infill template's token.
    pub to_marker: bool,
}

impl Reading {
    pub fn is_whole(&self) -> bool {
        *self == Self::default()
    }

    /// A marker that the hidden line holds is code, and ends nothing.
    pub(crate) fn of<'a>(self, reply: &'a str, next_line: &str) -> &'a str {
        let end = MARKERS
            .iter()
            .filter(|marker| self.to_marker && !next_line.contains(*marker))
            .filter_map(|marker| reply.find(marker))
            .min();
        let text = &reply[..end.unwrap_or(reply.len())];
        if self.after_newline {
            return text.split_once('\n').map_or("", |(_, below)| below);
        }
        text
    }

    /// A reply that is read as this line.
    pub(crate) fn reply_for(self, line: &str) -> String {
        let start = if self.after_newline { "\n" } else { "" };
        format!("{start}{line}")
    }
}
