//! Files of models and data sets, from a folder or from the Hugging Face Hub through its usual cache.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use futures::TryStreamExt;
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::repository::RepoTreeEntry;
use hf_hub::{HFClient, HFError, split_id};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;

struct Download(ProgressBar);

impl Download {
    fn of(file: &str) -> Self {
        let style = ProgressStyle::with_template("downloading {msg} {wide_bar} {bytes}/{total_bytes}")
            .expect("the template is valid");
        Self(ProgressBar::new(0).with_style(style).with_message(file.to_owned()).with_finish(ProgressFinish::AndClear))
    }
}

impl ProgressHandler for Download {
    fn on_progress(&self, event: &ProgressEvent) {
        let (done, total) = match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) if !files.is_empty() => {
                (files[0].bytes_completed, files[0].total_bytes)
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress { bytes_completed, total_bytes, .. }) => {
                (*bytes_completed, *total_bytes)
            }
            _ => return,
        };
        self.0.set_length(total);
        self.0.set_position(done);
    }
}

/// A file of the model that a folder or a hub name stands for; `None` if the model has no such file.
pub async fn optional_model_file(model: &str, file: &str) -> Result<Option<PathBuf>> {
    if Path::new(model).is_dir() {
        return Ok(Some(Path::new(model).join(file)).filter(|path| path.exists()));
    }
    ensure!(!model.starts_with(['/', '.']), "there is no folder {model}");
    let (owner, name) = split_id(model);
    let repository = HFClient::new()?.model(owner, name);
    // A cached file needs no network.
    if let Ok(path) = repository.download_file().filename(file).local_files_only(true).send().await {
        return Ok(Some(path));
    }
    match repository.download_file().filename(file).progress(Download::of(file)).send().await {
        Err(HFError::EntryNotFound { .. }) => Ok(None),
        outcome => outcome.map(Some).with_context(|| {
            format!("cannot download {file} of {model} from the hub. Check the name, or give a folder")
        }),
    }
}

pub async fn model_file(model: &str, file: &str) -> Result<PathBuf> {
    optional_model_file(model, file)
        .await?
        .with_context(|| format!("{model} has no {file}. Check the name, or give a folder"))
}

pub async fn json_file(model: &str, file: &str) -> Result<Value> {
    let path = model_file(model, file).await?;
    serde_json::from_slice(&std::fs::read(&path)?).with_context(|| format!("{} is not JSON", path.display()))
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
    let context = json_file(model, "config.json").await?["max_position_embeddings"].as_u64().unwrap_or(2_048) as usize;
    Ok(Description { is_chat: tokenizer_config(model).await?["chat_template"].is_string(), context })
}

/// Downloads the files of `owner/name[@revision][/folder]` that `wanted` picks. Gives each one's name and local path.
pub async fn dataset_files(dataset: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, PathBuf)>> {
    let mut parts = dataset.trim_start_matches("datasets/").splitn(3, '/');
    let (owner, name) = parts.next().zip(parts.next()).context("write a hub data set as hf://owner/name")?;
    let folder = parts.next().unwrap_or_default();
    let (name, revision) = name.split_once('@').unwrap_or((name, "main"));
    let revision = if revision == "~parquet" { "refs/convert/parquet" } else { revision };
    let repository = HFClient::new()?.dataset(owner, name);
    let listing =
        async { repository.list_tree().revision(revision).recursive(true).send()?.try_collect::<Vec<_>>().await };
    let entries = listing
        .await
        .with_context(|| format!("cannot list hf://{dataset}. Check the name, or download it and give the folder"))?;
    let mut files = Vec::new();
    for entry in entries {
        if let RepoTreeEntry::File { path, .. } = entry
            && path.starts_with(folder)
            && wanted(&path)
        {
            let download =
                repository.download_file().filename(&path).revision(revision).progress(Download::of(&path)).send();
            files.push((
                format!("{name}/{path}"),
                download.await.with_context(|| format!("cannot download {path} of hf://{dataset}"))?,
            ));
        }
    }
    files.sort();
    Ok(files)
}
