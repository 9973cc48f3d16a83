//! Models behind an HTTP API.

pub mod client;
mod connection;
mod frames;
pub mod limit;
mod response;
