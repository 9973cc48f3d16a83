//! Models: who answers a prompt, and how a provider's faults are told from a model's answers.

mod agent;
mod answer;
mod apis;
pub mod batch;
mod claude;
mod command;
mod control;
mod coprocess;
mod dialogue;
mod embeddings;
#[cfg(feature = "local")]
pub mod encoder;
mod errors;
mod fault;
mod finish_watch;
mod http;
pub mod hub;
#[cfg(feature = "local")]
mod local;
mod model;
mod network;
mod older_tokenizer;
mod prices;
mod provider;
mod request;
mod retry;
mod retry_after;
mod secrets;
mod settings;
mod shell;
pub mod surrogates;
mod token_counter;
pub mod tokens;

pub use answer::{Answer, Remark, Usage};
pub use coprocess::Coprocess;
pub use dialogue::{Dialogue, Offer, Response, Turn};
pub use embeddings::Embeddings;
pub use errors::diagnosis::{confirm_overflow, is_known_refusal};
pub use fault::{Failure, Fault};
pub use finish_watch::ANSWERS_TO_PROVE;
pub use model::{Account, Model, NO_FINISH_REASON};
pub use network::{block_on, client_builder};
pub use prices::Prices;
pub use provider::Provider;
pub use request::{Gap, OtherFile, Prompt, Request};
pub use secrets::Secrets;
pub use settings::{Api, DEFAULT_MODEL, Settings};
pub use token_counter::TokenCounter;
