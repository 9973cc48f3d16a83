//! Keeps keys out of everything that is stored or shown, even when a server echoes them.

use crate::settings::Settings;

const MASK: &str = "[key hidden]";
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
        Self { key, all }
    }

    pub fn hide(&self, text: &mut String) {
        for secret in &self.all {
            mask(secret, text);
        }
    }

    pub fn hide_in_reply(&self, text: &mut String) {
        for secret in self.real() {
            mask(secret, text);
        }
    }

    pub fn appear_in(&self, text: &str) -> bool {
        self.real().any(|secret| text.contains(secret))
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
    provider.key_variables().iter().copied().find_map(key_in)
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
        *text = text.replace(secret, MASK);
    }
}
