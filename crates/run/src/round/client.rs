//! Talks to the leaderboard that holds a round.

use std::str::FromStr;

use anyhow::Result;
use repobench_model::block_on;
use serde::{Deserialize, Serialize};

use super::notice::Notice;
use super::task::{AttemptRequest, Prompts, SealedTask};
use crate::leaderboard::{Leaderboard, token};

/// The address of a round's page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RoundAddress {
    pub server: String,
    pub name: String,
}

/// One model's attempt at a round, as its run stores it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entrance {
    pub address: RoundAddress,
    /// As it was at the start, so that the server cannot change the hash afterwards.
    pub notice: Notice,
    pub model: String,
    pub attempt: String,
}

impl FromStr for RoundAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let page = text.trim().split(['?', '#']).next().unwrap_or_default();
        let (server, name) = (page.trim_end_matches('/').rsplit_once("/rounds/"))
            .filter(|(_, name)| !name.contains('/'))
            .ok_or("expected the address of a round's page, such as https://HOST/rounds/NAME")?;
        Ok(Self {
            server: Leaderboard::address(server.trim_end_matches("/api/v1"))?,
            name: name.to_owned(),
        })
    }
}

impl RoundAddress {
    pub fn page(&self) -> String {
        format!("{}/rounds/{}", self.server, self.name)
    }

    pub fn route(&self, rest: &str) -> String {
        format!("/api/v1/rounds/{}{rest}", self.name)
    }

    pub fn notice(&self) -> Result<Notice> {
        block_on(Leaderboard::at(&self.server)?.get(&self.route("")))
    }
}

impl Entrance {
    pub fn new(address: RoundAddress, notice: Notice, model: String) -> Result<Self> {
        let attempt = format!("{:016x}", getrandom::u64().map_err(anyhow::Error::msg)?);
        Ok(Self {
            address,
            notice,
            model,
            attempt,
        })
    }

    /// This begins the attempt.
    pub(crate) fn prompts(&self) -> Result<Vec<SealedTask>> {
        let request = AttemptRequest {
            model: self.model.clone(),
            attempt: self.attempt.clone(),
        };
        let server = Leaderboard::at(&self.address.server)?;
        let prompts: Prompts =
            block_on(server.post(&self.address.route("/attempts"), &token()?, &request))?;
        Ok(prompts.tasks)
    }
}
