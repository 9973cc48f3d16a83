//! Models behind an HTTP API.

pub mod client;
mod connection;
mod response;
