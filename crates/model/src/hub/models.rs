//! The files of a model, which a folder or a hub name stands for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::cache::Cache;
use super::client::{Client, is_offline};
use super::download::download;
use super::repository::{Kind, Repository};

const USUAL_CONTEXT: u64 = 2_048;

/// `None` if the model has no such file or, offline, if the cache has none.
pub async fn optional_model_file(model: &str, file: &str) -> Result<Option<PathBuf>> {
    if Path::new(model).is_dir() {
        return Ok(Some(Path::new(model).join(file)).filter(|path| path.exists()));
    }
    ensure!(!model.starts_with(['/', '.']), "there is no folder {model}");
    let repository = Repository::new(Kind::Model, model, "main")?;
    let cache = Cache::of(&repository)?;
    let cached = cache.find(file);
    if cached.is_some() || cache.knows_to_be_absent(file) || is_offline() {
        return Ok(cached);
    }
    download(&Client::new()?, &repository, file)
        .await
        .with_context(|| {
            format!(
                "cannot download {file} of {model} from the hub. Check the name, or give a folder"
            )
        })
}

pub async fn model_file(model: &str, file: &str) -> Result<PathBuf> {
    optional_model_file(model, file).await?.with_context(|| {
        if is_offline() && !Path::new(model).is_dir() {
            format!("{file} of {model} is not in the hub's cache, and HF_HUB_OFFLINE is set")
        } else {
            format!("{model} has no {file}. Check the name, or give a folder")
        }
    })
}

pub async fn json_file(model: &str, file: &str) -> Result<Value> {
    let path = model_file(model, file).await?;
    serde_json::from_slice(&std::fs::read(&path)?)
        .with_context(|| format!("{} is not JSON", path.display()))
}

/// With the chat template, wherever the model keeps it.
pub async fn tokenizer_config(model: &str) -> Result<Value> {
    let mut config = json_file(model, "tokenizer_config.json").await?;
    if config.is_object()
        && config["chat_template"].is_null()
        && let Ok(Some(path)) = optional_model_file(model, "chat_template.jinja").await
    {
        config["chat_template"] = std::fs::read_to_string(path)?.into();
    }
    Ok(config)
}

pub struct Description {
    pub is_chat: bool,
    /// In tokens.
    pub context: usize,
}

pub async fn describe(model: &str) -> Result<Description> {
    let config = json_file(model, "config.json").await?;
    Ok(Description {
        is_chat: tokenizer_config(model).await?["chat_template"].is_string(),
        context: config["max_position_embeddings"]
            .as_u64()
            .unwrap_or(USUAL_CONTEXT) as usize,
    })
}
