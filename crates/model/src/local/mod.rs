//! Models that run in this process, on the CPU.

mod config;
pub mod llama;
mod template;
pub mod weights;
