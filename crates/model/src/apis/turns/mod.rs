//! Conversations on each API. A module here has three jobs: `absorb` gathers the pieces of a turn,
//! `close` makes calls and native items of them, and `extend` adds tools and turns to a request.

pub mod anthropic;
pub mod chat;
pub mod google;
pub mod ollama;
pub mod pieces;
pub mod responses;
