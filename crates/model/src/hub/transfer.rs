//! Moves a file's bytes to disk, going on from where an earlier try broke off, and checks them.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use reqwest::{Response, StatusCode};
use sha2::{Digest, Sha256};

use super::client::Client;
use super::lookup::Version;
use super::progress::Progress;
use super::repository::Repository;
use crate::fault::root_cause;

/// Tries in a row that get no further than an earlier one.
const MOST_FUTILE_TRIES: u32 = 3;
const HASH_BUFFER_BYTES: usize = 64 << 10;

pub struct Transfer<'a> {
    pub client: &'a Client,
    pub repository: &'a Repository<'a>,
    pub file: &'a str,
    pub version: &'a Version,
    /// Where the bytes gather.
    pub partial: &'a Path,
}

/// How a try ended.
enum Arrival {
    Whole,
    /// What arrived can be built on. Holds the cause.
    BrokenOff(String),
    /// What arrived is not the file.
    Damaged,
}

impl Transfer<'_> {
    /// On success, `partial` holds the whole file.
    pub async fn complete(&self) -> Result<()> {
        let size = self.version.size.unwrap_or(0);
        let mut progress = Progress::start(self.repository.id, self.file, size);
        let mut furthest = self.bytes_held();
        let mut futile_tries = 0;
        let mut was_damaged = false;
        loop {
            match self.go_on(&mut progress).await? {
                Arrival::Whole => return Ok(()),
                Arrival::BrokenOff(_) if self.bytes_held() > furthest => {
                    furthest = self.bytes_held();
                    futile_tries = 0;
                }
                Arrival::BrokenOff(cause) => {
                    futile_tries += 1;
                    if futile_tries == MOST_FUTILE_TRIES {
                        bail!("the download broke off: {cause}. Run again to go on with it");
                    }
                }
                Arrival::Damaged => {
                    fs::remove_file(self.partial).with_context(|| self.cannot_write())?;
                    if was_damaged {
                        bail!("what arrives does not have the size or hash that the hub gives");
                    }
                    was_damaged = true;
                    furthest = 0;
                }
            }
        }
    }

    async fn go_on(&self, progress: &mut Progress) -> Result<Arrival> {
        let held = self.bytes_held();
        let asked_from = match self.version.size {
            Some(size) if held < size => held,
            _ => 0,
        };
        let request = self.client.fetch(self.repository, self.file, asked_from);
        let response = request.await?;
        let start = match response.status() {
            StatusCode::PARTIAL_CONTENT => asked_from,
            _ => 0,
        };
        let arrival = self.store(response, start, progress).await;
        arrival.with_context(|| self.cannot_write())
    }

    /// Writes the response behind the first `start` bytes.
    async fn store(
        &self,
        mut response: Response,
        start: u64,
        progress: &mut Progress,
    ) -> io::Result<Arrival> {
        let mut out = self.open_at(start)?;
        let size = self.version.size;
        if let (Some(size), Some(announced)) = (size, response.content_length())
            && announced != size - start
        {
            return Ok(Arrival::Damaged);
        }
        let mut length = start;
        loop {
            let chunk = match response.chunk().await {
                Ok(Some(chunk)) => chunk,
                Ok(None) => return self.judge(length),
                Err(error) => return Ok(Arrival::BrokenOff(root_cause(&error.without_url()))),
            };
            length += chunk.len() as u64;
            if size.is_some_and(|size| length > size) {
                return Ok(Arrival::Damaged);
            }
            out.write_all(&chunk)?;
            progress.show(length);
        }
    }

    /// Windows cannot cut a file that is open to append, so there are two ways.
    fn open_at(&self, start: u64) -> io::Result<File> {
        if start == 0 {
            File::create(self.partial)
        } else {
            File::options().append(true).open(self.partial)
        }
    }

    /// For a response that came to an orderly end.
    fn judge(&self, length: u64) -> io::Result<Arrival> {
        if let Some(size) = self.version.size
            && length < size
        {
            let cause = format!("{length} of {size} bytes arrived");
            return Ok(Arrival::BrokenOff(cause));
        }
        // Where locks fail, another process may have written too.
        if self.bytes_held() != length {
            return Ok(Arrival::Damaged);
        }
        if let Some(expected) = self.version.sha256()
            && !sha256_of(self.partial)?.eq_ignore_ascii_case(expected)
        {
            return Ok(Arrival::Damaged);
        }
        Ok(Arrival::Whole)
    }

    fn bytes_held(&self) -> u64 {
        fs::metadata(self.partial).map_or(0, |metadata| metadata.len())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.partial.display())
    }
}

fn sha256_of(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; HASH_BUFFER_BYTES];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}
