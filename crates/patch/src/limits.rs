//! The sizes past which input is refused.

pub const MIB: usize = 1 << 20;

/// The longest reply that is parsed.
pub const MAX_REPLY_BYTES: usize = 16 * MIB;
/// The largest file that is read from disk.
pub const MAX_FILE_BYTES: u64 = 64 * MIB as u64;
pub const MAX_EDITS: usize = 10_000;
