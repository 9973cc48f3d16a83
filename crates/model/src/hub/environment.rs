//! The variables and the token file that the hub's own clients read.

use std::env::home_dir;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use reqwest::Url;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

pub fn endpoint() -> Result<Url> {
    let endpoint = variable("HF_ENDPOINT");
    Url::parse(endpoint.as_deref().unwrap_or(DEFAULT_ENDPOINT))
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()))
        .context("HF_ENDPOINT must start with https:// or http://")
}

pub fn is_offline() -> bool {
    is_on("HF_HUB_OFFLINE")
}

pub fn cache_root() -> Result<PathBuf> {
    path_in("HF_HUB_CACHE")
        .or_else(|| path_in("HUGGINGFACE_HUB_CACHE"))
        .or_else(|| Some(hub_home()?.join("hub")))
        .context("there is no home folder. Set HF_HOME")
}

pub fn token() -> Option<String> {
    if is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
        return None;
    }
    let token = variable("HF_TOKEN").or_else(stored_token)?;
    Some(token.trim().to_owned()).filter(|token| !token.is_empty())
}

fn stored_token() -> Option<String> {
    let path = match path_in("HF_TOKEN_PATH") {
        Some(path) => path,
        None => hub_home()?.join("token"),
    };
    std::fs::read_to_string(path).ok()
}

fn hub_home() -> Option<PathBuf> {
    if let Some(home) = path_in("HF_HOME") {
        return Some(home);
    }
    let caches = match path_in("XDG_CACHE_HOME") {
        Some(caches) => caches,
        None => home_dir()?.join(".cache"),
    };
    Some(caches.join("huggingface"))
}

/// Python's client expands a leading `~`, and both must arrive at one folder.
fn path_in(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    match Path::new(&value).strip_prefix("~") {
        Ok(below_home) => Some(home_dir()?.join(below_home)),
        Err(_) => Some(value.into()),
    }
}

fn is_on(name: &str) -> bool {
    let value = variable(name).unwrap_or_default().to_lowercase();
    ["1", "true", "yes", "on"].contains(&value.as_str())
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok();
    value.filter(|value| !value.trim().is_empty())
}
