//! The parts of an error, wherever its API keeps them.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::retry_after::retry_after;

const LONGEST_QUOTE_BYTES: usize = 600;
const ERROR_PLACES: [&str; 5] = [
    "/error/error",
    "/error",
    "/0/error",
    "/response/error",
    "/choices/0/error",
];
const CODE_PLACES: [&str; 5] = [
    "/code",
    "/type",
    "/status",
    "/metadata/error_type",
    "/details/0/reason",
];
const SERVER_FAULT_CODES: [&str; 4] = [
    "server_error",
    "api_error",
    "overloaded_error",
    "internal_server_error",
];
const RATE_LIMIT_CODES: [&str; 3] = [
    "rate_limit_error",
    "rate_limit_exceeded",
    "resource_exhausted",
];

pub struct Evidence {
    /// The response's, or else the one that the error implies.
    pub status: Option<u16>,
    /// For the user.
    pub message: String,
    /// What the server says, in lower case. Other fields may quote the prompt, so are left out.
    pub words: String,
    /// The whole error, in lower case. Only what leads to a fault is sought here.
    pub whole: String,
    codes: Vec<String>,
    /// OpenRouter's moderation lists why it stopped a prompt.
    pub is_flagged: bool,
    pub retry_after: Option<Duration>,
    /// The provider's own advice.
    pub should_retry: Option<bool>,
}

impl Evidence {
    /// `status` is `None` for an error inside a response that began well.
    pub fn gather(status: Option<u16>, headers: &HeaderMap, body: &str) -> Self {
        let json = serde_json::from_str(body).unwrap_or_else(|_| Value::from(body));
        let error = error_in(&json);
        let said = said_in(error);
        let quote = shortened(said.as_deref().unwrap_or(body)).trim();
        let codes = codes_in(error);
        Self {
            message: match status {
                Some(status) => format!("HTTP {status}: {quote}"),
                None => format!("the response held an error: {quote}"),
            },
            status: status.or_else(|| implied_status(error, &codes)),
            words: said.unwrap_or_default().to_lowercase(),
            whole: error.to_string().to_lowercase(),
            codes,
            is_flagged: error["metadata"]["reasons"][0].is_string(),
            retry_after: retry_after(headers, error),
            should_retry: headers.get("x-should-retry").map(|advice| advice == "true"),
        }
    }

    pub fn has_code(&self, codes: &[&str]) -> bool {
        is_any_of(&self.codes, codes)
    }

    pub fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }

    pub fn holds(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.whole.contains(phrase))
    }

    pub fn is_bad_request(&self) -> bool {
        matches!(self.status, None | Some(400 | 413 | 422))
    }
}

fn error_in(json: &Value) -> &Value {
    let mut places = ERROR_PLACES.iter().filter_map(|place| json.pointer(place));
    places.find(|error| !error.is_null()).unwrap_or(json)
}

fn said_in(error: &Value) -> Option<String> {
    let said = [&error["message"], &error["detail"], error]
        .into_iter()
        .find_map(Value::as_str)?;
    // OpenRouter passes its host's error on.
    Some(match error["metadata"]["raw"].as_str() {
        Some(upstream) => format!("{said}: {upstream}"),
        None => said.to_owned(),
    })
}

fn codes_in(error: &Value) -> Vec<String> {
    let codes = CODE_PLACES
        .iter()
        .filter_map(|place| error.pointer(place)?.as_str());
    codes.map(str::to_lowercase).collect()
}

fn is_any_of(codes: &[String], known: &[&str]) -> bool {
    codes.iter().any(|code| known.contains(&code.as_str()))
}

fn implied_status(error: &Value, codes: &[String]) -> Option<u16> {
    match error["code"].as_u64().map(u16::try_from) {
        Some(Ok(code @ 400..)) => Some(code),
        _ if is_any_of(codes, &RATE_LIMIT_CODES) => Some(429),
        _ => is_any_of(codes, &SERVER_FAULT_CODES).then_some(500),
    }
}

/// Cutting at a space cannot leave half a key behind.
pub fn shortened(said: &str) -> &str {
    if said.len() <= LONGEST_QUOTE_BYTES {
        return said;
    }
    let head = &said[..said.floor_char_boundary(LONGEST_QUOTE_BYTES)];
    head.rsplit_once(' ').map_or("", |(words, _)| words)
}
