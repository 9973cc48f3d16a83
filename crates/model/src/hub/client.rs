//! The hub's two HTTP calls: `resolve` for a file, and `tree` for a listing.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reqwest::header::{ACCEPT_ENCODING, CONTENT_LENGTH, ETAG, LINK, RANGE};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url};
use serde::Deserialize;

use super::cache::{home, variable};
use super::repository::{Kind, Repository};
use crate::network::client_builder;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const STALL: Duration = Duration::from_secs(300);
const MOST_REDIRECTS: usize = 10;
const TRIES: u32 = 4;

fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase()))
}

pub fn is_offline() -> bool {
    is_on("HF_HUB_OFFLINE")
}

fn token() -> Option<String> {
    if is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
        return None;
    }
    let token = variable("HF_TOKEN").or_else(stored_token)?;
    Some(token.trim().to_owned()).filter(|token| !token.is_empty())
}

fn stored_token() -> Option<String> {
    let path = match variable("HF_TOKEN_PATH") {
        Some(path) => path.into(),
        None => home()?.join("token"),
    };
    std::fs::read_to_string(path).ok()
}

/// What the hub says of a file's name.
pub enum Lookup {
    Found(Version),
    Absent { commit: Option<String> },
}

pub struct Version {
    pub commit: String,
    pub etag: String,
    pub size: Option<u64>,
}

#[derive(Deserialize)]
struct TreeEntry {
    #[serde(rename = "type")]
    kind: String,
    path: String,
}

pub struct Client {
    http: reqwest::Client,
    endpoint: Url,
    token: Option<String>,
}

impl Client {
    pub fn new() -> Result<Self> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned());
        let endpoint = Url::parse(&endpoint).ok().filter(Url::has_host);
        Ok(Self {
            http: client_builder()
                .read_timeout(STALL)
                .redirect(Policy::none())
                .build()?,
            endpoint: endpoint.context("HF_ENDPOINT must start with https:// or http://")?,
            token: token(),
        })
    }

    pub async fn look_up(&self, repository: &Repository<'_>, file: &str) -> Result<Lookup> {
        let mut url = self.file_url(repository, file);
        for _ in 0..MOST_REDIRECTS {
            let response = send(self.request(Method::HEAD, &url)).await?;
            // A redirect that names the blob leads to its bytes; any other, to a renamed repository.
            match redirect(&response) {
                Some(next)
                    if header(&response, "x-linked-etag").is_none() && self.is_own(&next) =>
                {
                    url = next
                }
                _ => return lookup_in(response),
            }
        }
        bail!("the hub redirects without end")
    }

    /// The file's bytes from `start` on or, if the server ignores ranges, from its beginning.
    pub async fn fetch(
        &self,
        repository: &Repository<'_>,
        file: &str,
        start: u64,
    ) -> Result<Response> {
        self.get(self.file_url(repository, file), start).await
    }

    /// The paths of all files.
    pub async fn list(&self, repository: &Repository<'_>) -> Result<Vec<String>> {
        let parts = ["api", repository.plural()]
            .into_iter()
            .chain(repository.id.split('/'));
        let mut url = self.url(parts.chain(["tree", repository.revision]));
        url.set_query(Some("recursive=true"));
        let mut paths = Vec::new();
        let mut page = Some(url);
        while let Some(url) = page {
            let response = self.get(url, 0).await?;
            page = next_page(&response);
            let entries: Vec<TreeEntry> = response.json().await?;
            let files = entries.into_iter().filter(|entry| entry.kind == "file");
            paths.extend(files.map(|file| file.path));
        }
        Ok(paths)
    }

    async fn get(&self, mut url: Url, start: u64) -> Result<Response> {
        for _ in 0..MOST_REDIRECTS {
            let mut request = self.request(Method::GET, &url);
            if start > 0 {
                request = request.header(RANGE, format!("bytes={start}-"));
            }
            let response = send(request).await?;
            match redirect(&response) {
                Some(next) => url = next,
                None => return accepted(response),
            }
        }
        bail!("the hub redirects without end")
    }

    fn request(&self, method: Method, url: &Url) -> RequestBuilder {
        let request = self
            .http
            .request(method, url.clone())
            .header(ACCEPT_ENCODING, "identity");
        match &self.token {
            Some(token) if self.is_own(url) => request.bearer_auth(token),
            _ => request,
        }
    }

    /// Large files lie on other hosts, which must not see the token.
    fn is_own(&self, url: &Url) -> bool {
        url.origin() == self.endpoint.origin()
    }

    fn file_url(&self, repository: &Repository, file: &str) -> Url {
        let prefix = matches!(repository.kind, Kind::Dataset).then(|| repository.plural());
        let parts = prefix.into_iter().chain(repository.id.split('/'));
        self.url(
            parts
                .chain(["resolve", repository.revision])
                .chain(file.split('/')),
        )
    }

    fn url<'a>(&self, parts: impl Iterator<Item = &'a str>) -> Url {
        let mut url = self.endpoint.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(parts);
        }
        url
    }
}

/// Tries again while the hub is busy.
async fn send(request: RequestBuilder) -> Result<Response> {
    for attempt in 1..TRIES {
        let copy = request
            .try_clone()
            .context("the hub's token holds a character that a header cannot")?;
        let response = copy.send().await.map_err(reqwest::Error::without_url)?;
        let status = response.status();
        if status != StatusCode::TOO_MANY_REQUESTS && !status.is_server_error() {
            return Ok(response);
        }
        tokio::time::sleep(Duration::from_millis(200 << attempt)).await;
    }
    Ok(request.send().await.map_err(reqwest::Error::without_url)?)
}

fn header<'a>(response: &'a Response, name: impl reqwest::header::AsHeaderName) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn redirect(response: &Response) -> Option<Url> {
    let location = header(response, "location").filter(|_| response.status().is_redirection())?;
    response.url().join(location).ok()
}

fn next_page(response: &Response) -> Option<Url> {
    let link = header(response, LINK)?
        .split(',')
        .find(|link| link.contains("rel=\"next\""))?;
    let (target, _) = link.trim().strip_prefix('<')?.split_once('>')?;
    response.url().join(target).ok()
}

fn accepted(response: Response) -> Result<Response> {
    match response.status() {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => bail!(
            "HTTP {}: there is no such repository, or it needs a token in HF_TOKEN",
            response.status().as_u16()
        ),
        status if status.is_client_error() || status.is_server_error() => bail!("HTTP {status}"),
        _ => Ok(response),
    }
}

fn lookup_in(response: Response) -> Result<Lookup> {
    let commit = header(&response, "x-repo-commit")
        .map(file_name)
        .transpose()?;
    if response.status() == StatusCode::NOT_FOUND {
        return Ok(Lookup::Absent { commit });
    }
    let response = accepted(response)?;
    let etag = header(&response, "x-linked-etag").or(header(&response, ETAG));
    let own_size = header(&response, CONTENT_LENGTH).filter(|_| response.status().is_success());
    let size = header(&response, "x-linked-size").or(own_size);
    let (Some(commit), Some(etag)) = (commit, etag) else {
        bail!("the server names no commit or ETag, as the hub would. Check HF_ENDPOINT");
    };
    Ok(Lookup::Found(Version {
        commit,
        etag: file_name(etag.trim_start_matches("W/").trim_matches('"'))?,
        size: size.and_then(|size| size.parse().ok()),
    }))
}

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
