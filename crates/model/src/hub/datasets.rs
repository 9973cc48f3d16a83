//! The files of a data set on the hub.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::cache::Cache;
use super::client::{Client, is_offline};
use super::download::download;
use super::repository::{Kind, Repository};

/// Downloads the files of `owner/name[@revision][/folder]` that `wanted` picks.
/// Gives each one's name and local path.
pub async fn dataset_files(
    dataset: &str,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<(String, PathBuf)>> {
    let mut parts = dataset.trim_start_matches("datasets/").splitn(3, '/');
    let (owner, name) = parts
        .next()
        .zip(parts.next())
        .context("write a hub data set as hf://owner/name")?;
    let folder = parts.next().unwrap_or_default();
    let (name, revision) = name.split_once('@').unwrap_or((name, "main"));
    let revision = if revision == "~parquet" {
        "refs/convert/parquet"
    } else {
        revision
    };
    let id = format!("{owner}/{name}");
    let repository = Repository::new(Kind::Dataset, &id, revision)?;

    let cache = Cache::of(&repository)?;
    let client = if is_offline() {
        None
    } else {
        Some(Client::new()?)
    };
    let mut paths = match &client {
        Some(client) => client.list(&repository).await.with_context(|| {
            format!(
                "cannot list hf://{dataset}. Check the name, or download it and give the folder"
            )
        })?,
        None => {
            eprintln!(
                "note: HF_HUB_OFFLINE is set, so only the cached files of hf://{dataset} are read"
            );
            cache
                .files()
                .with_context(|| format!("hf://{dataset} is not in the hub's cache"))?
        }
    };
    paths.retain(|path| path.starts_with(folder) && wanted(path));
    paths.sort();

    let mut files = Vec::new();
    for path in paths {
        let failure = || format!("cannot download {path} of hf://{dataset}");
        let file = match &client {
            Some(client) => download(client, &repository, &path)
                .await
                .with_context(failure)?,
            None => cache.find(&path),
        };
        files.push((format!("{name}/{path}"), file.with_context(failure)?));
    }
    Ok(files)
}
