//! The files of a model, which a folder or a hub name stands for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::cache::Cache;
use super::client::Client;
use super::download::Downloader;
use super::environment::is_offline;
use super::repository::{Kind, Repository, check_path};

const USUAL_CONTEXT: u64 = 2_048;

#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// The cache's note that the file is absent saves a request.
    Optional,
    /// The hub is asked in spite of such a note, for the file may have been added since.
    Required,
}

/// `None` if the model has no such file or, offline, if the cache has none.
pub async fn optional_model_file(model: &str, file: &str) -> Result<Option<PathBuf>> {
    find(model, file, Need::Optional).await
}

pub async fn model_file(model: &str, file: &str) -> Result<PathBuf> {
    match find(model, file, Need::Required).await? {
        Some(path) => Ok(path),
        None if is_offline() && !Path::new(model).is_dir() => {
            bail!("{file} of {model} is not in the hub's cache, and HF_HUB_OFFLINE is set")
        }
        None => bail!("{model} has no {file}. Check the name, or give a folder"),
    }
}

/// The `older` file of a model that has it in place of the `newer`.
pub async fn older_model_file(model: &str, newer: &str, older: &str) -> Result<Option<PathBuf>> {
    let cache =
        Repository::new(Kind::Model, model, "main").and_then(|repository| Cache::of(&repository));
    let is_cached = cache.is_ok_and(|cache| cache.find(older).is_some());
    let need = if is_cached {
        Need::Optional
    } else {
        Need::Required
    };
    if find(model, newer, need).await?.is_some() {
        return Ok(None);
    }
    optional_model_file(model, older).await
}

async fn find(model: &str, file: &str, need: Need) -> Result<Option<PathBuf>> {
    if Path::new(model).is_dir() {
        return Ok(Some(Path::new(model).join(file)).filter(|path| path.exists()));
    }
    ensure!(!model.starts_with(['/', '.']), "there is no folder {model}");
    // The names of shards come from the model's own index.
    check_path(file)?;
    let repository = Repository::new(Kind::Model, model, "main")?;
    let cache = Cache::of(&repository)?;
    // A cached file needs no network.
    if let Some(path) = cache.find(file) {
        return Ok(Some(path));
    }
    if is_offline() || (need == Need::Optional && cache.knows_to_be_absent(file)) {
        return Ok(None);
    }
    let downloader = Downloader {
        client: &Client::new()?,
        repository: &repository,
        cache: &cache,
    };
    downloader.download(file).await.with_context(|| {
        format!("cannot download {file} of {model} from the hub. Check the name, or give a folder")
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
    let context = config["max_position_embeddings"].as_u64();
    Ok(Description {
        is_chat: tokenizer_config(model).await?["chat_template"].is_string(),
        context: context.unwrap_or(USUAL_CONTEXT) as usize,
    })
}
