//! A reply's text, as lines that keep their numbers.

use std::borrow::Cow;
use std::io::{self, Read};

use super::reasoning::blank_out_reasoning;
use crate::limits::{MAX_REPLY_BYTES, MIB, over_limit};
use crate::refusal::Refusal;
use crate::text::BOM;

/// Stops just past the limit, so that a larger reply is refused without being held.
pub fn read_reply(source: impl Read) -> io::Result<String> {
    let most_bytes = MAX_REPLY_BYTES + char::MAX.len_utf8();
    let mut bytes = Vec::new();
    source.take(most_bytes as u64).read_to_end(&mut bytes)?;
    // Where the read stopped at the limit, a split character is not the fault to name.
    if bytes.len() > MAX_REPLY_BYTES {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    io::read_to_string(&bytes[..])
}

/// The reply with Unix line ends, and with empty lines where its reasoning was.
pub fn answer_of(reply: &str) -> Result<String, Refusal> {
    if reply.len() > MAX_REPLY_BYTES {
        return Err(over_limit(MAX_REPLY_BYTES / MIB, "MiB"));
    }
    blank_out_reasoning(&with_unix_line_ends(reply.trim_start_matches(BOM)))
}

/// A `\r` alone ends a line only in a reply that has no `\n`.
fn with_unix_line_ends(reply: &str) -> Cow<'_, str> {
    if !reply.contains('\r') {
        return reply.into();
    }
    let line_end = if reply.contains('\n') { "\r\n" } else { "\r" };
    reply.replace(line_end, "\n").into()
}
