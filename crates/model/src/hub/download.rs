//! Brings one file into the cache, going on from where an earlier download broke off.

use std::fs::{self, File};
use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::StatusCode;
use sha2::{Digest, Sha256};

use super::cache::Cache;
use super::client::{Client, Lookup, Version};
use super::repository::{Repository, check_path};

const TRIES: u32 = 4;
/// A smaller file is there before a line about it could be read.
const LEAST_BYTES_ANNOUNCED: u64 = 10 << 20;

/// The path of the file's current version; `None` if the repository has no such file.
pub async fn download(
    client: &Client,
    repository: &Repository<'_>,
    file: &str,
) -> Result<Option<PathBuf>> {
    check_path(file)?;
    let cache = Cache::of(repository)?;
    let version = match client.look_up(repository, file).await? {
        Lookup::Found(version) => version,
        Lookup::Absent { commit } => {
            if let Some(commit) = commit {
                // The note only saves a request, so a cache that cannot be written is no error.
                let _ = cache.note_absence(&commit, file);
            }
            return Ok(None);
        }
    };
    let _lock = cache
        .lock(&version.etag)
        .await
        .context("cannot write to the hub's cache")?;
    let blob = cache.blob(&version.etag)?;
    if !blob.exists() {
        let partial = blob.with_extension("incomplete");
        let transfer = Transfer {
            client,
            repository,
            file,
            version: &version,
            partial: &partial,
        };
        transfer.complete().await?;
        fs::rename(partial, blob)?;
    }
    Ok(Some(cache.publish(&version.commit, file, &version.etag)?))
}

struct Transfer<'a> {
    client: &'a Client,
    repository: &'a Repository<'a>,
    file: &'a str,
    version: &'a Version,
    partial: &'a Path,
}

impl Transfer<'_> {
    async fn complete(&self) -> Result<()> {
        let bar = self.progress_bar();
        for _ in 1..TRIES {
            if self.go_on(&bar).await.is_ok() {
                return Ok(());
            }
        }
        self.go_on(&bar).await
    }

    async fn go_on(&self, bar: &ProgressBar) -> Result<()> {
        let mut out = File::options()
            .create(true)
            .append(true)
            .open(self.partial)?;
        let held = out.metadata()?.len();
        let start = if self.version.size.is_some_and(|size| held < size) {
            held
        } else {
            0
        };
        let mut response = self.client.fetch(self.repository, self.file, start).await?;
        let is_resumed = start > 0 && response.status() == StatusCode::PARTIAL_CONTENT;
        if !is_resumed {
            out.set_len(0)?;
        }
        bar.set_position(out.metadata()?.len());
        while let Some(chunk) = response
            .chunk()
            .await
            .map_err(reqwest::Error::without_url)?
        {
            out.write_all(&chunk)?;
            bar.inc(chunk.len() as u64);
        }
        let length = out.metadata()?.len();
        let size = self.version.size.unwrap_or(length);
        ensure!(
            length == size,
            "{length} bytes arrived, and the file has {size}"
        );
        if is_resumed && !self.pieces_fit()? {
            out.set_len(0)?;
            anyhow::bail!("the parts of the download do not fit together");
        }
        Ok(())
    }

    /// A large file's ETag is the SHA-256 of its bytes.
    fn pieces_fit(&self) -> Result<bool> {
        if self.version.etag.len() != 64 {
            return Ok(true);
        }
        let mut file = File::open(self.partial)?;
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 1 << 16];
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(hex::encode(hasher.finalize()) == self.version.etag),
                length => hasher.update(&buffer[..length]),
            }
        }
    }

    fn progress_bar(&self) -> ProgressBar {
        let size = self.version.size.unwrap_or(0);
        if size >= LEAST_BYTES_ANNOUNCED && !std::io::stderr().is_terminal() {
            eprintln!(
                "downloading {} of {} ({})",
                self.file,
                self.repository.id,
                HumanBytes(size)
            );
        }
        let template = "downloading {msg} {wide_bar} {bytes}/{total_bytes}";
        ProgressBar::new(size)
            .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
            .with_message(self.file.to_owned())
            .with_finish(ProgressFinish::AndClear)
    }
}
