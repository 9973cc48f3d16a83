//! Sorts a provider's errors: retry, stop the run, or take it as the prompt's own outcome.

use std::time::Duration;

use repobench_common::Ending;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::fault::Fault;
use crate::retry_after::retry_after;

const LONGEST_QUOTE_BYTES: usize = 600;

const OVERFLOW: [&str; 11] = [
    "context_length_exceeded",
    "prompt is too long",
    "exceed context limit",
    "maximum number of tokens",
    "maximum context length",
    "exceed_context_size_error",
    "exceeds the available context size",
    "longer than the context length",
    "maximum model length",
    "n_keep",
    "context length",
];
const SPENT_QUOTA: [&str; 9] = [
    "insufficient_quota",
    "billing_not_active",
    "credit_balance",
    "credit balance",
    "spend_limit",
    "specified api usage limits",
    "perday",
    "limit: 0,",
    "limit: 0\"",
];
const WRONG_KEY: [&str; 4] = [
    "api_key_invalid",
    "api key not valid",
    "invalid_api_key",
    "authentication_error",
];
const SERVER_FAULT: [&str; 3] = ["server_error", "api_error", "overloaded_error"];
const REFUSAL: [&str; 3] = ["invalid_prompt", "cyber_policy", "content_filter"];
const OUTPUT_LIMIT: [&str; 8] = [
    "output tokens",
    "for the completion",
    "max_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "maxoutputtokens",
    "in the completion",
    "in the output",
];

/// Why a request brought no reply.
pub struct Diagnosis {
    /// An ending means that the request was fine, and this is what came of it.
    pub outcome: Result<Ending, Fault>,
    /// The output limit is too large for the model, alone or with the prompt.
    pub blames_output_limit: bool,
}

impl From<Fault> for Diagnosis {
    fn from(fault: Fault) -> Self {
        Self {
            outcome: Err(fault),
            blames_output_limit: false,
        }
    }
}

/// `status` is `None` for an error inside a response that began well.
pub fn classify(status: Option<u16>, headers: &HeaderMap, body: &str) -> Diagnosis {
    let evidence = Evidence::gather(status, headers, body);
    Diagnosis {
        blames_output_limit: evidence.is_bad_request() && evidence.says(&OUTPUT_LIMIT),
        outcome: evidence.outcome(),
    }
}

struct Evidence {
    /// The response's, or else the one that the error implies.
    status: Option<u16>,
    /// For the user.
    message: String,
    /// In lower case, to find phrases in.
    text: String,
    retry_after: Option<Duration>,
    /// The provider's own advice.
    should_retry: Option<bool>,
}

impl Evidence {
    fn gather(status: Option<u16>, headers: &HeaderMap, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let error = error_in(&json);
        let said = shortened(error["message"].as_str().or(error.as_str()).unwrap_or(body));
        let message = match status {
            Some(status) => format!("HTTP {status}: {}", said.trim()),
            None => format!("the response held an error: {said}"),
        };
        // The rest of an event may hold any word.
        let text = if status.is_none() && !error.is_null() {
            error.to_string().to_lowercase()
        } else {
            body.to_lowercase()
        };
        Self {
            status: status.or_else(|| implied_status(error, &text)),
            message,
            text,
            retry_after: retry_after(headers, error),
            should_retry: headers.get("x-should-retry").map(|advice| advice == "true"),
        }
    }

    fn outcome(&self) -> Result<Ending, Fault> {
        let message = &self.message;
        if self.is_wrong_key() {
            Err(Fault::Fatal(format!(
                "the provider refused the key. Check it, then resume the run. {message}"
            )))
        } else if self.is_spent_quota() {
            Err(Fault::Fatal(format!(
                "the quota or credit is spent. Top it up, then resume the run. {message}"
            )))
        } else if self.is_bad_request() && self.says(&OVERFLOW) {
            Ok(Ending::ContextOverflow)
        } else if self.is_refusal() {
            Ok(Ending::Refused)
        } else if self.is_passing() {
            Err(Fault::Passing {
                message: message.clone(),
                retry_after: self.retry_after,
                is_rate_limit: self.is_rate_limit(),
            })
        } else if self.is_wrong_address() {
            Err(Fault::Fatal(format!(
                "check the model's name and --base-url. {message}"
            )))
        } else {
            Err(Fault::Rejected(message.clone()))
        }
    }

    fn says(&self, phrases: &[&str]) -> bool {
        holds_any(&self.text, phrases)
    }

    fn is_bad_request(&self) -> bool {
        matches!(self.status, None | Some(400 | 413 | 422))
    }

    fn is_wrong_key(&self) -> bool {
        let is_forbidden = self.status == Some(403) && !self.text.contains("moderation");
        self.status == Some(401) || is_forbidden || self.says(&WRONG_KEY)
    }

    fn is_spent_quota(&self) -> bool {
        self.says(&SPENT_QUOTA) || (self.status == Some(402) && self.retry_after.is_none())
    }

    fn is_refusal(&self) -> bool {
        (self.is_bad_request() && self.says(&REFUSAL)) || self.status == Some(403)
    }

    fn is_passing(&self) -> bool {
        let by_status = matches!(self.status, None | Some(402 | 408 | 409 | 429 | 500..));
        self.should_retry.unwrap_or(by_status)
    }

    fn is_rate_limit(&self) -> bool {
        matches!(self.status, Some(429 | 529)) || self.text.contains("rate_limit")
    }

    fn is_wrong_address(&self) -> bool {
        matches!(self.status, Some(300..400 | 404 | 405))
    }
}

/// Each API keeps its error in another place.
fn error_in(json: &Value) -> &Value {
    let places = [
        &json["error"],
        &json[0]["error"],
        &json["response"]["error"],
        &json["choices"][0]["error"],
    ];
    let error = places.into_iter().find(|error| !error.is_null());
    error.unwrap_or(json)
}

/// Cutting at a space cannot leave half a key behind.
fn shortened(said: &str) -> &str {
    if said.len() <= LONGEST_QUOTE_BYTES {
        return said;
    }
    let head = &said[..said.floor_char_boundary(LONGEST_QUOTE_BYTES)];
    head.rsplit_once(' ').map_or("", |(words, _)| words)
}

fn implied_status(error: &Value, text: &str) -> Option<u16> {
    match error["code"].as_u64().map(u16::try_from) {
        Some(Ok(code @ 400..)) => Some(code),
        _ if holds_any(text, &SERVER_FAULT) => Some(500),
        _ => None,
    }
}

fn holds_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(diagnosis: Diagnosis) -> String {
        let kind = match diagnosis.outcome {
            Err(Fault::Passing { retry_after, .. }) => {
                format!("retry {}", retry_after.map_or(0, |pause| pause.as_secs()))
            }
            Err(Fault::Fatal(_)) => "stop".into(),
            Err(_) => "rejected".into(),
            Ok(ending) => format!("{ending:?}"),
        };
        if diagnosis.blames_output_limit {
            format!("lower the limit, then {kind}")
        } else {
            kind
        }
    }

    #[test]
    fn errors_are_sorted_by_what_would_help() {
        let cases = [
            (
                Some(429),
                r#"{"error":{"type":"rate_limit_error"}}"#,
                "retry 0",
            ),
            (
                Some(429),
                r#"{"error":{"details":[{"retryDelay":"7s"}]}}"#,
                "retry 7",
            ),
            (
                Some(429),
                r#"{"error":{"type":"insufficient_quota"}}"#,
                "stop",
            ),
            (
                Some(429),
                r#"{"error":{"details":[{"violations":[{"quotaId":"RequestsPerDayPerModel"}]}]}}"#,
                "stop",
            ),
            (Some(402), "{}", "stop"),
            (
                Some(400),
                r#"{"error":{"message":"API key not valid."}}"#,
                "stop",
            ),
            (Some(529), "overloaded", "retry 0"),
            (
                Some(500),
                "crashed while checking the context length",
                "retry 0",
            ),
            (None, r#"{"error":{"type":"overloaded_error"}}"#, "retry 0"),
            (None, r#"{"error":{"code":401}}"#, "stop"),
            (
                Some(400),
                r#"{"error":{"message":"prompt is too long: 9 > 8"}}"#,
                "ContextOverflow",
            ),
            (
                Some(400),
                "maximum context length is 9 (4 in the messages, 8 in the completion)",
                "lower the limit, then ContextOverflow",
            ),
            (
                Some(400),
                r#"{"error":{"code":"invalid_prompt"}}"#,
                "Refused",
            ),
            (Some(400), "unknown field", "rejected"),
            (
                Some(400),
                "maximum context length is 9. However, you requested 8 output tokens",
                "lower the limit, then ContextOverflow",
            ),
            (
                None,
                r#"{"error":{"type":"server_error","message":"crashed on the context length"}}"#,
                "retry 0",
            ),
            (
                None,
                r#"{"response":{"content_filters":[],"error":{"code":"timeout"}}}"#,
                "retry 0",
            ),
        ];
        for (status, body, expected) in cases {
            assert_eq!(
                kind(classify(status, &HeaderMap::new(), body)),
                expected,
                "{body}"
            );
        }
    }

    #[test]
    fn a_demand_for_payment_passes_if_it_names_a_pause() {
        let headers = HeaderMap::from_iter([(reqwest::header::RETRY_AFTER, "3".parse().unwrap())]);
        assert_eq!(kind(classify(Some(402), &headers, "")), "retry 3");
    }
}
