//! What a round publishes when it opens, and what it reveals at its deadline.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use repobench_edit::{EDITION, Selection, Slot};
use repobench_patch::Format;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub name: String,
    pub edition: u32,
    pub format: Format,
    pub seed_count: usize,
    pub deadline: Timestamp,
    /// The SHA-256 of `committed_text`.
    pub commitment: String,
    /// From the deadline on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revealed: Option<Secret>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Secret {
    /// As text, for they are too large for JavaScript.
    pub seeds: Vec<String>,
    pub salt: String,
}

impl Notice {
    /// A round of this version's edition, which is bound to the secret.
    pub fn new(name: &str, format: Format, deadline: Timestamp, secret: &Secret) -> Self {
        let mut notice = Self {
            name: name.to_owned(),
            edition: EDITION,
            format,
            seed_count: secret.seeds.len(),
            deadline,
            commitment: String::new(),
            revealed: None,
        };
        notice.commitment = notice.commitment_to(secret);
        notice
    }

    pub fn committed_text(&self, secret: &Secret) -> String {
        let Self {
            name,
            edition,
            format,
            ..
        } = self;
        let seeds = secret.seeds.join(",");
        format!(
            "round {name} edition {edition} format {format} seeds {seeds} salt {}",
            secret.salt
        )
    }

    fn commitment_to(&self, secret: &Secret) -> String {
        hex::encode(Sha256::digest(self.committed_text(secret)))
    }

    /// The tasks of each seed, if this is the secret that the round was bound to.
    pub fn slots(&self, secret: &Secret) -> Result<Vec<Vec<Slot>>> {
        ensure!(
            self.commitment_to(secret) == self.commitment && secret.seeds.len() == self.seed_count,
            "the revealed seeds do not give the hash that the round published, {}",
            self.commitment
        );
        ensure!(
            self.edition == EDITION,
            "the round is of edition {}, and this version generates edition {EDITION}",
            self.edition
        );
        let slots_of = |seed: &String| {
            let seed = seed.parse().context("a revealed seed is no number")?;
            Ok(Selection::standard(self.format).slots(seed))
        };
        secret.seeds.iter().map(slots_of).collect()
    }
}
