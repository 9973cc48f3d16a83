//! Keeps keys out of everything that is stored or shown, even when a server echoes them.

use super::Settings;

const MASK: &str = "[key hidden]";
/// A shorter value is a dummy such as "none", which honest code may contain.
const SHORTEST_REAL_KEY: usize = 12;

pub struct Secrets {
    /// The key that requests carry.
    pub key: Option<String>,
    all: Vec<String>,
}

impl Secrets {
    pub fn of(settings: &Settings) -> Self {
        let usual = settings
            .provider()
            .map_or(&[][..], |(provider, _)| provider.key_variables());
        let variables = settings
            .api_key_env
            .as_deref()
            .map_or_else(|| usual.to_vec(), |name| vec![name]);
        let key = variables
            .iter()
            .filter_map(|name| std::env::var(name).ok())
            .map(|key| key.trim().to_owned())
            .find(|key| !key.is_empty());
        // A cmd/ model may use any key in the environment.
        let is_secret = |name: &str| {
            ["_KEY", "_TOKEN", "_SECRET"]
                .iter()
                .any(|end| name.ends_with(end))
        };
        let environment = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let others = environment
            .filter(|(name, value)| is_secret(name) && value.len() >= SHORTEST_REAL_KEY)
            .map(|(_, value)| value);
        Self {
            all: key
                .iter()
                .filter(|key| key.len() > 3)
                .cloned()
                .chain(others)
                .collect(),
            key,
        }
    }

    pub fn hide(&self, text: &mut String) {
        self.hide_from(0, text);
    }

    pub fn hide_in_reply(&self, text: &mut String) {
        self.hide_from(SHORTEST_REAL_KEY, text);
    }

    pub fn appear_in(&self, text: &str) -> bool {
        self.all
            .iter()
            .any(|secret| secret.len() >= SHORTEST_REAL_KEY && text.contains(secret))
    }

    fn hide_from(&self, shortest: usize, text: &mut String) {
        for secret in self.all.iter().filter(|secret| secret.len() >= shortest) {
            if text.contains(secret) {
                *text = text.replace(secret, MASK);
            }
        }
    }
}
