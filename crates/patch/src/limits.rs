//! The sizes past which input is refused.

pub const MAX_REPLY_BYTES: usize = 16 << 20;
pub const MAX_EDITS: usize = 10_000;
pub const MAX_FILE_BYTES: u64 = 64 << 20;
