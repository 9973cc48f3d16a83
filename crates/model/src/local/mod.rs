//! Models that run in this process, on the CPU.

mod config;
pub mod gpt;
pub mod llama;
mod old_torch;
mod template;
pub mod weights;
