//! A model's weights, from safetensors or from `pytorch_model.bin`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use serde_json::Value;

use super::old_torch;
use crate::hub::models::{json_file, model_file, optional_model_file};

const SHARD_INDEX: &str = "model.safetensors.index.json";

pub async fn load_weights(model: &str) -> Result<VarBuilder<'static>> {
    let files = match optional_model_file(model, "model.safetensors").await? {
        Some(file) => vec![file],
        None if optional_model_file(model, SHARD_INDEX).await?.is_some() => shards(model).await?,
        None => return torch_weights(model).await,
    };
    // SAFETY: the files are only read, and the hub's cache never rewrites one in place.
    Ok(unsafe { VarBuilder::from_mmaped_safetensors(&files, DType::F32, &Device::Cpu) }?)
}

/// The file's pickles are read as data, and never executed.
async fn torch_weights(model: &str) -> Result<VarBuilder<'static>> {
    let path = model_file(model, "pytorch_model.bin")
        .await
        .with_context(|| format!("{model} has no weights in safetensors or pytorch_model.bin"))?;
    let weights = match old_torch::read(&path) {
        Ok(Some(tensors)) => Ok(VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu)),
        Ok(None) => VarBuilder::from_pth(&path, DType::F32, &Device::Cpu).map_err(Into::into),
        Err(error) => Err(error),
    };
    weights.with_context(|| format!("cannot read the weights in {}", path.display()))
}

async fn shards(model: &str) -> Result<Vec<PathBuf>> {
    let index = json_file(model, SHARD_INDEX).await?;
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
