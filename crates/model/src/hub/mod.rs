//! Files of models and data sets, from a folder or from the Hugging Face Hub through its usual cache.

mod cache;
mod client;
mod datasets;
mod download;
mod models;
mod repository;

pub use datasets::dataset_files;
pub use models::{
    Description, describe, json_file, model_file, optional_model_file, tokenizer_config,
};
