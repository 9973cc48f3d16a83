//! The requests and responses of each API. One reader takes a streamed event or a whole response.

pub mod adapter;
mod anthropic;
pub mod call;
mod finish;
mod google;
mod json;
mod llama_infill;
mod ollama;
mod openai;
pub mod partial;
mod responses;
mod turns;
