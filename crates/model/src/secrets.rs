//! Keeps keys out of everything that is stored or shown, even when a server echoes them.

use std::cmp::Reverse;

use crate::settings::Settings;

/// A shorter value is a dummy such as "none", which honest code may contain.
const SHORTEST_REAL_KEY: usize = 12;
/// Hiding a shorter key would garble the messages themselves.
const SHORTEST_HIDDEN_KEY: usize = 4;
const SECRET_NAME_ENDINGS: [&str; 3] = ["_KEY", "_TOKEN", "_SECRET"];

pub struct Secrets {
    /// The key that requests carry.
    pub key: Option<String>,
    all: Vec<String>,
}

impl Secrets {
    pub const MASK: &str = "[key hidden]";

    pub fn of(settings: &Settings) -> Self {
        let key = key_of(settings);
        let mut all = Vec::new();
        if let Some(key) = &key
            && key.len() >= SHORTEST_HIDDEN_KEY
        {
            all.push(key.clone());
        }
        // A cmd/ model may use any key in the environment.
        all.extend(secrets_in_environment());
        // One secret may hold another.
        all.sort_by_key(|secret| Reverse(secret.len()));
        Self { key, all }
    }

    pub fn hidden_in(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for secret in &self.all {
            mask(secret, &mut message);
        }
        message
    }

    /// A variable may be named like a key and hold ordinary text, which `is_public` knows.
    pub fn hide_in_reply(&self, text: &mut String, is_public: impl Fn(&str) -> bool) {
        for secret in self.real() {
            if text.contains(secret) && !is_public(secret) {
                mask(secret, text);
            }
        }
    }

    pub fn appear_in(&self, text: &str) -> bool {
        self.real().any(|secret| text.contains(secret))
    }

    /// Whether storing the settings would store a key. Only these take free text.
    pub fn are_in(settings: &Settings) -> bool {
        let free_text =
            serde_json::json!([settings.command, settings.extra_body, settings.base_url]);
        Self::of(settings).appear_in(&free_text.to_string())
    }

    fn real(&self) -> impl Iterator<Item = &String> {
        self.all
            .iter()
            .filter(|secret| secret.len() >= SHORTEST_REAL_KEY)
    }
}

fn key_of(settings: &Settings) -> Option<String> {
    if let Some(variable) = &settings.api_key_env {
        return key_in(variable);
    }
    let (provider, _) = settings.provider().ok()?;
    provider
        .access()
        .key_variables
        .iter()
        .copied()
        .find_map(key_in)
}

fn key_in(variable: &str) -> Option<String> {
    let value = std::env::var(variable).ok()?;
    Some(value.trim().to_owned()).filter(|key| !key.is_empty())
}

fn secrets_in_environment() -> Vec<String> {
    let mut secrets = Vec::new();
    for (name, value) in std::env::vars_os() {
        if let Some(name) = name.to_str()
            && SECRET_NAME_ENDINGS.iter().any(|end| name.ends_with(end))
            && let Ok(value) = value.into_string()
            && value.len() >= SHORTEST_REAL_KEY
        {
            secrets.push(value);
        }
    }
    secrets
}

fn mask(secret: &str, text: &mut String) {
    if text.contains(secret) {
        *text = text.replace(secret, Secrets::MASK);
    }
}
