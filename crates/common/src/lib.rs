//! The records and plumbing that several of repobench's crates share. It has no stable interface.

mod dice;
mod ending;
mod folder_changes;
pub mod jsonl;
mod message;
pub mod names;
mod reason;
mod rounding;
pub mod tools;

pub use dice::Dice;
pub use ending::Ending;
pub use folder_changes::FolderChanges;
pub use message::Message;
pub use reason::Reason;
pub use rounding::round;

/// A longer reply is refused, so no more of one need be kept.
pub const MAX_REPLY_BYTES: usize = 16 << 20;
