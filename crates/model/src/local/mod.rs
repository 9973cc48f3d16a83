//! Models that run in this process, on the CPU.

pub mod llama;
mod template;
pub mod weights;
