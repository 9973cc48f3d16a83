//! Files of models and data sets, from a folder or from the Hugging Face Hub through its cache.

mod cache;
mod client;
mod datasets;
mod download;
mod environment;
mod lookup;
pub(crate) mod models;
mod progress;
mod repository;
mod transfer;

pub use datasets::dataset_files;
pub use models::{Description, describe};
