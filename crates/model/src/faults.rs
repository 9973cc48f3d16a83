//! Sorts a provider's errors: retry, stop the run, or take it as the prompt's own outcome.

use std::time::Duration;

use repobench_common::Ending;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::Fault;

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
const SPENT_QUOTA: [&str; 8] = [
    "insufficient_quota",
    "billing_not_active",
    "credit_balance",
    "credit balance",
    "spend_limit",
    "specified api usage limits",
    "perday",
    "limit: 0,",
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

pub struct Trouble {
    /// An ending means that the request was fine, and this is what came of it.
    pub outcome: Result<Ending, Fault>,
    /// The output limit is too large for the model, alone or with the prompt.
    pub blames_output_limit: bool,
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self {
            outcome: Err(fault),
            blames_output_limit: false,
        }
    }
}

/// `status` is `None` for an error inside a response that began well.
pub fn classify(status: Option<u16>, headers: &HeaderMap, body: &str) -> Trouble {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let error = [
        &json["error"],
        &json[0]["error"],
        &json["response"]["error"],
        &json["choices"][0]["error"],
    ]
    .into_iter()
    .find(|error| !error.is_null())
    .unwrap_or(&json);
    let said = error["message"].as_str().or(error.as_str()).unwrap_or(body);
    // Cutting at a space cannot leave half a key behind.
    let said = if said.len() > 600 {
        said[..said.floor_char_boundary(600)]
            .rsplit_once(' ')
            .map_or("", |(head, _)| head)
    } else {
        said
    };
    let message = status.map_or_else(
        || format!("the response held an error: {said}"),
        |status| format!("HTTP {status}: {}", said.trim()),
    );
    // The rest of an event may hold any word.
    let lower = if status.is_none() && !error.is_null() {
        error.to_string()
    } else {
        body.to_owned()
    }
    .to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let status = status.or_else(|| {
        error["code"]
            .as_u64()
            .and_then(|code| u16::try_from(code).ok())
            .filter(|code| *code >= 400)
    });
    let status = status.or(says(&SERVER_FAULT).then_some(500));
    let retry_after = retry_after(headers, error);
    let is_bad_request = matches!(status, None | Some(400 | 413 | 422));
    let retries = match headers.get("x-should-retry") {
        Some(advice) => advice == "true",
        None => matches!(status, None | Some(402 | 408 | 409 | 429 | 500..)),
    };
    let outcome = if matches!(status, Some(401))
        || (status == Some(403) && !lower.contains("moderation"))
        || says(&WRONG_KEY)
    {
        Err(Fault::Fatal(format!(
            "the provider refused the key. Check it, then resume the run. {message}"
        )))
    } else if says(&SPENT_QUOTA)
        || lower.contains("limit: 0\"")
        || (status == Some(402) && retry_after.is_none())
    {
        Err(Fault::Fatal(format!(
            "the quota or credit is spent. Top it up, then resume the run. {message}"
        )))
    } else if is_bad_request && says(&OVERFLOW) {
        Ok(Ending::ContextOverflow)
    } else if (is_bad_request && says(&REFUSAL)) || status == Some(403) {
        Ok(Ending::Refused)
    } else if retries {
        Err(Fault::Passing {
            message,
            retry_after,
            is_rate_limit: matches!(status, Some(429 | 529)) || lower.contains("rate_limit"),
        })
    } else if matches!(status, Some(300..400 | 404 | 405)) {
        Err(Fault::Fatal(format!(
            "check the model's name and --base-url. {message}"
        )))
    } else {
        Err(Fault::Rejected(message))
    };
    Trouble {
        outcome,
        blames_output_limit: is_bad_request && says(&OUTPUT_LIMIT),
    }
}

fn retry_after(headers: &HeaderMap, error: &Value) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let until = |date: &str| {
        Some(
            jiff::fmt::rfc2822::parse(date)
                .ok()?
                .timestamp()
                .duration_since(jiff::Timestamp::now())
                .as_secs_f64()
                .max(0.0),
        )
    };
    let in_body = || {
        error["details"].as_array()?.iter().find_map(|detail| {
            detail["retryDelay"]
                .as_str()?
                .trim_end_matches('s')
                .parse()
                .ok()
        })
    };
    let seconds = (header("retry-after-ms")
        .and_then(|millis| Some(millis.parse::<f64>().ok()? / 1e3)))
    .or_else(|| header("retry-after").and_then(|value| value.parse().ok().or_else(|| until(value))))
    .or_else(in_body);
    Duration::try_from_secs_f64(seconds?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(trouble: Trouble) -> String {
        let kind = match trouble.outcome {
            Err(Fault::Passing { retry_after, .. }) => {
                format!("retry {}", retry_after.map_or(0, |pause| pause.as_secs()))
            }
            Err(Fault::Fatal(_)) => "stop".into(),
            Err(_) => "rejected".into(),
            Ok(ending) => format!("{ending:?}"),
        };
        if trouble.blames_output_limit {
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
        let headers = HeaderMap::from_iter([(reqwest::header::RETRY_AFTER, "3".parse().unwrap())]);
        assert_eq!(kind(classify(Some(402), &headers, "")), "retry 3");
    }
}
