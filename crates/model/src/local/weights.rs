//! A model's weights, from one safetensors file or from its shards.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use serde_json::Value;

use crate::hub::models::{json_file, model_file, optional_model_file};

pub async fn load_weights(model: &str) -> Result<VarBuilder<'static>> {
    let files = match optional_model_file(model, "model.safetensors").await? {
        Some(file) => vec![file],
        None => shards(model).await?,
    };
    // SAFETY: the files are only read, and the hub's cache never rewrites one in place.
    Ok(unsafe { VarBuilder::from_mmaped_safetensors(&files, DType::F32, &Device::Cpu) }?)
}

async fn shards(model: &str) -> Result<Vec<PathBuf>> {
    let index = json_file(model, "model.safetensors.index.json")
        .await
        .with_context(|| format!("{model} has no weights in safetensors"))?;
    let names: BTreeSet<&str> = match index["weight_map"].as_object() {
        Some(shard_by_tensor) => shard_by_tensor.values().filter_map(Value::as_str).collect(),
        None => BTreeSet::new(),
    };
    let mut files = Vec::new();
    for name in names {
        files.push(model_file(model, name).await?);
    }
    Ok(files)
}
