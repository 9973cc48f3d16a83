//! Brings the current version of one file into the cache.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::cache::Cache;
use super::client::{Client, Outage};
use super::lookup::{Lookup, Version};
use super::repository::Repository;
use super::transfer::Transfer;

pub struct Downloader<'a> {
    pub client: &'a Client,
    pub repository: &'a Repository<'a>,
    pub cache: &'a Cache,
}

impl Downloader<'_> {
    /// `None` if the repository has no such file. The name must have passed `check_path`.
    pub async fn download(&self, file: &str) -> Result<Option<PathBuf>> {
        match self.client.look_up(self.repository, file).await {
            Ok(Lookup::Found(version)) => Ok(Some(self.bring(file, &version).await?)),
            Ok(Lookup::Absent { commit }) => {
                if let Some(commit) = commit {
                    // The note only saves a request, so a cache that cannot be written is no error.
                    let _ = self.cache.note_absence(&commit, file);
                }
                Ok(None)
            }
            Err(error) if error.is::<Outage>() => self.cache.find(file).map(Some).ok_or(error),
            Err(error) => Err(error),
        }
    }

    async fn bring(&self, file: &str, version: &Version) -> Result<PathBuf> {
        // A file that is there needs no lock, so a cache that is only readable will do.
        let path = match self.cache.find_at(&version.commit, file) {
            Some(path) => path,
            None => self.add(file, version).await?,
        };
        let moved = self.cache.move_to(&version.commit);
        moved.with_context(|| self.cannot_write())?;
        Ok(path)
    }

    async fn add(&self, file: &str, version: &Version) -> Result<PathBuf> {
        self.cache.create().with_context(|| self.cannot_write())?;
        let lock = self.cache.lock(&version.etag).await;
        let _lock = lock.with_context(|| self.cannot_write())?;
        let blob = self.cache.blob(&version.etag);
        if !blob.exists() {
            let partial = blob.with_extension("incomplete");
            let transfer = Transfer {
                client: self.client,
                repository: self.repository,
                file,
                version,
                partial: &partial,
            };
            transfer.complete().await?;
            fs::rename(partial, blob).with_context(|| self.cannot_write())?;
        }
        let path = self.cache.link(&version.commit, file, &version.etag);
        path.with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        let folder = self.cache.folder().display();
        format!("cannot write to {folder}. HF_HUB_CACHE moves the hub's cache")
    }
}
