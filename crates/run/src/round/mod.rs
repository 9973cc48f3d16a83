//! Sealed rounds, as both sides know them: secret seeds under a published hash.

mod client;
mod notice;
mod task;

pub use client::{Entrance, RoundAddress};
pub use notice::{Notice, Secret};
pub use task::{AttemptRequest, Prompts, SealedTask, SealedVerdict, sealed_id};
