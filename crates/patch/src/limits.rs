//! The sizes past which input is refused.

use crate::refusal::{Reason, Refusal};

pub const MIB: usize = 1 << 20;

/// The longest reply that is parsed.
pub const MAX_REPLY_BYTES: usize = 16 * MIB;
/// The largest file that is read from disk.
pub const MAX_FILE_BYTES: u64 = 64 * MIB as u64;
pub const MAX_EDITS: usize = 10_000;

pub fn over_limit(limit: usize, unit: &str) -> Refusal {
    Reason::Malformed.because(format!("The reply is over the limit of {limit} {unit}."))
}
