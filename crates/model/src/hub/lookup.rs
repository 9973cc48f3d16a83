//! What the hub's headers say of a file.

use anyhow::{Result, bail, ensure};
use reqwest::Response;

use crate::network::header;

const SHA256_DIGITS: usize = 64;

pub enum Lookup {
    Found(Version),
    Absent { commit: Option<String> },
}

pub struct Version {
    pub commit: String,
    pub etag: String,
    pub size: Option<u64>,
}

impl Version {
    pub fn of(response: &Response) -> Result<Self> {
        let headers = response.headers();
        let etag = header(headers, "x-linked-etag").or(header(headers, "etag"));
        let (Some(commit), Some(etag)) = (commit_of(response)?, etag) else {
            bail!("the server names no commit or ETag, as the hub would. Check HF_ENDPOINT");
        };
        Ok(Self {
            commit,
            etag: file_name(etag.trim_start_matches("W/").trim_matches('"'))?,
            size: file_size(response),
        })
    }

    /// A large file's ETag is the SHA-256 of its bytes; a small one's is its id in Git.
    pub fn sha256(&self) -> Option<&str> {
        let is_hex = self.etag.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_hex && self.etag.len() == SHA256_DIGITS).then_some(&self.etag)
    }
}

pub fn commit_of(response: &Response) -> Result<Option<String>> {
    let commit = header(response.headers(), "x-repo-commit");
    commit.map(file_name).transpose()
}

/// A redirect's own length is not the file's.
pub fn file_size(response: &Response) -> Option<u64> {
    let headers = response.headers();
    let own_length = header(headers, "content-length").filter(|_| response.status().is_success());
    let size = header(headers, "x-linked-size").or(own_length)?;
    size.parse().ok()
}

/// Commits and ETags become names in the cache.
fn file_name(name: &str) -> Result<String> {
    let is_plain = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    ensure!(
        is_plain && !name.is_empty(),
        "the server gives {name:?} as a commit or ETag"
    );
    Ok(name.to_owned())
}
