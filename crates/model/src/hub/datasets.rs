//! The files of a data set on the hub.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::cache::Cache;
use super::client::{Client, Outage};
use super::download::Downloader;
use super::environment::is_offline;
use super::progress::tell;
use super::repository::{Kind, Repository, check_path};

/// Downloads the files of `owner/name[@revision][/folder]` that `wanted` picks.
/// Gives each one's name and local path.
pub async fn dataset_files(
    dataset: &str,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<(String, PathBuf)>> {
    let address = Address::parse(dataset)?;
    let repository = Repository::new(Kind::Dataset, &address.id, address.revision)?;
    let source = Source {
        dataset,
        cache: Cache::of(&repository)?,
        repository,
        client: (!is_offline()).then(Client::new).transpose()?,
    };
    let mut paths = named_by(address.folder, source.list().await?);
    paths.retain(|path| wanted(path));
    paths.sort();

    let mut files = Vec::new();
    for path in paths {
        let file = source.file(&path).await;
        let file = file.with_context(|| format!("cannot download {path} of hf://{dataset}"))?;
        files.push((format!("{}/{path}", address.name), file));
    }
    Ok(files)
}

/// The files of that folder. Where there is none, `name` may be the start of some files' names.
fn named_by(name: &str, mut paths: Vec<String>) -> Vec<String> {
    let is_inside = |path: &String| Path::new(path).starts_with(name);
    if paths.iter().any(is_inside) {
        paths.retain(is_inside);
    } else {
        paths.retain(|path| path.starts_with(name));
    }
    paths
}

struct Address<'a> {
    /// `owner/name`.
    id: String,
    name: &'a str,
    revision: &'a str,
    folder: &'a str,
}

impl<'a> Address<'a> {
    fn parse(dataset: &'a str) -> Result<Self> {
        let Some((owner, rest)) = dataset.trim_start_matches("datasets/").split_once('/') else {
            bail!("write a hub data set as hf://owner/name");
        };
        let (name, folder) = rest.split_once('/').unwrap_or((rest, ""));
        let (name, revision) = match name.split_once('@') {
            Some((name, "~parquet")) => (name, "refs/convert/parquet"),
            Some(name_and_revision) => name_and_revision,
            None => (name, "main"),
        };
        Ok(Self {
            id: format!("{owner}/{name}"),
            name,
            revision,
            folder,
        })
    }
}

struct Source<'a> {
    /// As the user wrote it.
    dataset: &'a str,
    repository: Repository<'a>,
    cache: Cache,
    /// `None` offline.
    client: Option<Client>,
}

impl Source<'_> {
    async fn list(&self) -> Result<Vec<String>> {
        let Some(client) = &self.client else {
            return self.list_cached();
        };
        let error = match client.list(&self.repository).await {
            Ok(paths) => return Ok(paths),
            Err(error) => error,
        };
        // The cache may hold only some of the files, which would change a score, so the user
        // must choose it.
        let advice = if error.is::<Outage>() && !self.cache.files().is_empty() {
            "Set HF_HUB_OFFLINE=1 to read the files that are cached"
        } else {
            "Check the name, or download it and give the folder"
        };
        Err(error.context(format!("cannot list hf://{}. {advice}", self.dataset)))
    }

    fn list_cached(&self) -> Result<Vec<String>> {
        let dataset = self.dataset;
        let paths = self.cache.files();
        ensure!(
            !paths.is_empty(),
            "hf://{dataset} is not in the hub's cache, and HF_HUB_OFFLINE is set"
        );
        tell(&format!(
            "note: HF_HUB_OFFLINE is set, so only the cached files of hf://{dataset} are read"
        ));
        Ok(paths)
    }

    async fn file(&self, path: &str) -> Result<PathBuf> {
        check_path(path)?;
        let Some(client) = &self.client else {
            let cached = self.cache.find(path);
            return cached.context("the cache has lost it, and HF_HUB_OFFLINE is set");
        };
        let downloader = Downloader {
            client,
            repository: &self.repository,
            cache: &self.cache,
        };
        let file = downloader.download(path).await?;
        file.context("the hub lists it, but does not have it")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_does_not_bring_those_whose_names_start_alike() {
        let all = ["data/first-0.gz", "data/first-1.gz", "data2/first-0.gz"];
        let named = |name| named_by(name, all.map(String::from).to_vec());
        assert_eq!(named(""), all);
        assert_eq!(named("data"), all[..2]);
        assert_eq!(named("data/"), all[..2]);
        assert_eq!(named("data/first"), all[..2]);
        assert_eq!(named("data2/first-0.gz"), all[2..]);
    }
}
