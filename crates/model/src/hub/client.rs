//! The hub's two HTTP calls: `resolve` for a file, and `tree` for a listing.

use std::collections::HashSet;
use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::header::{ACCEPT_ENCODING, AUTHORIZATION, HeaderValue, RANGE};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url};
use serde::Deserialize;

use super::environment;
use super::lookup::{Lookup, Version, commit_of, file_size};
use super::repository::{Kind, Repository};
use crate::fault::root_cause;
use crate::network::{client_builder, header};

const STALL: Duration = Duration::from_secs(300);
const MOST_REDIRECTS: usize = 10;
const RETRIES: u32 = 4;
const FIRST_DELAY: Duration = Duration::from_millis(200);

/// The hub gave no answer about a file, so the cache's is the best to be had.
#[derive(Debug)]
pub struct Outage(String);

impl fmt::Display for Outage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Outage {}

#[derive(Deserialize)]
struct TreeEntry {
    #[serde(rename = "type")]
    kind: String,
    path: String,
}

pub struct Client {
    http: reqwest::Client,
    endpoint: Url,
    authorization: Option<HeaderValue>,
}

impl Client {
    pub fn new() -> Result<Self> {
        // Redirects are followed by hand, to read their headers and to keep the token from them.
        let builder = client_builder().redirect(Policy::none());
        Ok(Self {
            http: builder.read_timeout(STALL).build()?,
            endpoint: environment::endpoint()?,
            authorization: environment::token().map(bearer).transpose()?,
        })
    }

    pub async fn look_up(&self, repository: &Repository<'_>, file: &str) -> Result<Lookup> {
        let response = self.head(self.file_url(repository, file)).await?;
        let status = response.status();
        if status == StatusCode::NOT_FOUND {
            let commit = commit_of(&response)?;
            return Ok(Lookup::Absent { commit });
        }
        if !status.is_success() && !status.is_redirection() {
            return Err(self.refusal(&response));
        }
        Ok(Lookup::Found(Version::of(&response)?))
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
        let mut paths = Vec::new();
        let mut seen = HashSet::new();
        let mut page = Some(self.tree_url(repository));
        while let Some(url) = page {
            ensure!(seen.insert(url.clone()), "the listing has no end");
            let response = self.get(url, 0).await?;
            page = next_page(&response);
            paths.extend(files_on_page(response).await?);
        }
        Ok(paths)
    }

    /// A redirect that gives a size leads to a large file's bytes, and says all that is needed.
    /// Any other on the hub leads to a small file, or to a renamed repository.
    async fn head(&self, mut url: Url) -> Result<Response> {
        for _ in 0..MOST_REDIRECTS {
            let response = self.send(Method::HEAD, &url, 0).await?;
            match redirect(&response) {
                Some(next) if self.is_own(&next) && file_size(&response).is_none() => url = next,
                _ => return Ok(response),
            }
        }
        bail!("the hub redirects without end")
    }

    async fn get(&self, mut url: Url, start: u64) -> Result<Response> {
        for _ in 0..MOST_REDIRECTS {
            let response = self.send(Method::GET, &url, start).await?;
            match redirect(&response) {
                Some(next) => url = next,
                None if response.status().is_success() => return Ok(response),
                None => return Err(self.refusal(&response)),
            }
        }
        bail!("the hub redirects without end")
    }

    /// Tries again while the server is busy or drops the connection.
    async fn send(&self, method: Method, url: &Url, start: u64) -> Result<Response, Outage> {
        let mut retries = 0;
        loop {
            let cause = match self.request(method.clone(), url, start).send().await {
                Ok(response) if !is_busy(response.status()) => return Ok(response),
                Ok(response) => format!("HTTP {}", response.status()),
                // This has taken long enough already.
                Err(error) if error.is_timeout() => return Err(outage(url, "no answer in time")),
                Err(error) => root_cause(&error.without_url()),
            };
            if retries == RETRIES {
                return Err(outage(url, &cause));
            }
            tokio::time::sleep(FIRST_DELAY * (1 << retries)).await;
            retries += 1;
        }
    }

    fn request(&self, method: Method, url: &Url, start: u64) -> RequestBuilder {
        let mut request = self.http.request(method, url.clone());
        // Sizes and ranges must count the file's own bytes.
        request = request.header(ACCEPT_ENCODING, "identity");
        if start > 0 {
            request = request.header(RANGE, format!("bytes={start}-"));
        }
        if let Some(authorization) = &self.authorization
            && self.is_own(url)
        {
            request = request.header(AUTHORIZATION, authorization);
        }
        request
    }

    /// Large files lie on other hosts, which must not see the token.
    fn is_own(&self, url: &Url) -> bool {
        url.origin() == self.endpoint.origin()
    }

    fn refusal(&self, response: &Response) -> anyhow::Error {
        let status = response.status();
        let has_token = self.authorization.is_some();
        let meaning = match status {
            _ if !self.is_own(response.url()) => {
                return anyhow!("HTTP {status} from {}", host(response.url()));
            }
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN if has_token => {
                "there is no such repository, or the token (HF_TOKEN, or the stored one) gives no \
                 access to it"
            }
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                "there is no such repository, or it needs a token in HF_TOKEN"
            }
            StatusCode::NOT_FOUND => "there is no such repository, revision or file",
            _ => return anyhow!("HTTP {status}"),
        };
        anyhow!("HTTP {}: {meaning}", status.as_u16())
    }

    fn file_url(&self, repository: &Repository, file: &str) -> Url {
        let mut segments = match repository.kind {
            Kind::Model => Vec::new(),
            Kind::Dataset => vec![repository.plural()],
        };
        segments.extend(repository.id.split('/'));
        segments.extend(["resolve", repository.revision]);
        segments.extend(file.split('/'));
        self.url(&segments)
    }

    fn tree_url(&self, repository: &Repository) -> Url {
        let mut segments = vec!["api", repository.plural()];
        segments.extend(repository.id.split('/'));
        segments.extend(["tree", repository.revision]);
        let mut url = self.url(&segments);
        url.set_query(Some("recursive=true"));
        url
    }

    fn url(&self, segments: &[&str]) -> Url {
        let mut url = self.endpoint.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }
}

fn bearer(token: String) -> Result<HeaderValue> {
    let mut value = HeaderValue::try_from(format!("Bearer {token}"))
        .context("the hub's token holds a character that a header cannot")?;
    value.set_sensitive(true);
    Ok(value)
}

fn is_busy(status: StatusCode) -> bool {
    status.is_server_error()
        || status == StatusCode::TOO_MANY_REQUESTS
        || status == StatusCode::REQUEST_TIMEOUT
}

fn outage(url: &Url, cause: &str) -> Outage {
    Outage(format!("cannot reach {}: {cause}", host(url)))
}

/// For messages: the rest of an address may hold a password or a signature.
fn host(url: &Url) -> String {
    url.origin().ascii_serialization()
}

fn redirect(response: &Response) -> Option<Url> {
    if !response.status().is_redirection() {
        return None;
    }
    let location = header(response.headers(), "location")?;
    response.url().join(location).ok()
}

fn next_page(response: &Response) -> Option<Url> {
    let mut links = header(response.headers(), "link")?.split(',');
    let link = links.find(|link| link.contains("rel=\"next\""))?;
    let (target, _) = link.trim().strip_prefix('<')?.split_once('>')?;
    response.url().join(target).ok()
}

async fn files_on_page(response: Response) -> Result<Vec<String>> {
    let entries = response.json::<Vec<TreeEntry>>().await;
    let entries = entries.map_err(reqwest::Error::without_url)?;
    let files = entries.into_iter().filter(|entry| entry.kind == "file");
    Ok(files.map(|file| file.path).collect())
}
