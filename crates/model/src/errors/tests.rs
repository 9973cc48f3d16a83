use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::json;

use super::diagnosis::{Diagnosis, classify, confirm_overflow};
use crate::fault::Fault;

const LIMIT: Option<u32> = Some(32_000);
/// Stands for an error inside a response that began well.
const IN_STREAM: u16 = 200;

fn kind(diagnosis: Diagnosis) -> String {
    match diagnosis {
        Diagnosis::Refused => "refused".into(),
        Diagnosis::UnreadableCall(_) => "unreadable call".into(),
        Diagnosis::CutOff => "cut off".into(),
        Diagnosis::Looped => "looped".into(),
        Diagnosis::TooLong(excess) if excess.is_overflow(LIMIT) => "overflow".into(),
        Diagnosis::TooLong(excess) => match excess.room(LIMIT) {
            Some(room) => format!("room for {room}"),
            None => "lower the limit".into(),
        },
        Diagnosis::Fault(Fault::Passing { retry_after, .. }) => {
            format!("retry {}", retry_after.map_or(0, |pause| pause.as_secs()))
        }
        Diagnosis::Fault(Fault::Fatal(_)) => "stop".into(),
        Diagnosis::Fault(_) => "rejected".into(),
    }
}

fn kind_of(status: u16, body: &str) -> String {
    let status = Some(status).filter(|status| *status != IN_STREAM);
    kind(classify(status, &HeaderMap::new(), body))
}

#[test]
fn errors_are_sorted_by_their_codes_and_fields() {
    #[rustfmt::skip]
    let cases = [
        (429, r#"{"error":{"type":"rate_limit_error"}}"#, "retry 0"),
        (429, r#"{"error":{"details":[{"retryDelay":"7s"}]}}"#, "retry 7"),
        (429, r#"{"error":{"type":"insufficient_quota"}}"#, "stop"),
        (429, r#"{"error":{"details":[{"violations":[{"quotaId":"RequestsPerDayPerModel"}]}]}}"#, "stop"),
        (402, "{}", "stop"),
        (403, "{}", "stop"),
        (IN_STREAM, r#"{"error":{"type":"overloaded_error"}}"#, "retry 0"),
        (IN_STREAM, r#"{"error":{"code":401}}"#, "stop"),
        (IN_STREAM, r#"{"error":{"type":"server_error","message":"no maximum context length"}}"#, "retry 0"),
        (IN_STREAM, r#"{"response":{"content_filters":[],"error":{"code":"timeout"}}}"#, "retry 0"),
        (IN_STREAM, r#"{"response":{"error":{"code":"bio_policy"}}}"#, "refused"),
        (400, r#"{"error":{"code":"invalid_prompt","message":"flagged by our usage policy"}}"#, "refused"),
        (400, r#"{"error":{"code":"invalid_prompt","message":"Invalid Responses API request"}}"#, "rejected"),
        (IN_STREAM, r#"{"error":{"code":502,"metadata":{"error_type":"content_policy_violation"}}}"#, "refused"),
        (IN_STREAM, r#"{"error":{"type":"rate_limit_error","message":"8,000 output tokens per minute"}}"#, "retry 0"),
        (403, r#"{"code":"no permission","error":"Content violates usage guidelines."}"#, "refused"),
        (400, r#"{"error":{"code":"context_length_exceeded","message":"Reduce the messages or completion."}}"#, "lower the limit"),
        (400, r#"{"error":{"code":"content_filter_error"}}"#, "rejected"),
        (403, r#"{"error":{"metadata":{"error_type":"content_policy_violation"}}}"#, "refused"),
        (403, r#"{"error":{"metadata":{"reasons":["violence"]}}}"#, "refused"),
        (400, r#"{"error":{"code":"input_too_large"}}"#, "overflow"),
        (400, r#"{"error":{"message":"Provider returned error","metadata":{"raw":"prompt is too long"}}}"#, "overflow"),
        (422, r#"{"detail":[{"msg":"bad field","input":"the prompt is too long"}]}"#, "rejected"),
    ];
    for (status, body, expected) in cases {
        assert_eq!(kind_of(status, body), expected, "{body}");
    }
}

#[test]
fn words_count_only_where_they_leave_no_doubt() {
    #[rustfmt::skip]
    let cases = [
        (400, "API key not valid.", "stop"),
        (529, "overloaded", "retry 0"),
        (400, "unknown field", "rejected"),
        (500, "crashed while checking the maximum context length", "retry 0"),
        (403, "moderation service unavailable", "retry 0"),
        (400, "Failed to load model: not enough memory for context length 131072", "rejected"),
        (400, "out of memory at the maximum context length", "rejected"),
        (400, "the content_filter setting is unknown", "rejected"),
        (IN_STREAM, "Output blocked by content filtering policy", "refused"),
        (IN_STREAM, "Reached context length of 4096 tokens", "cut off"),
        (IN_STREAM, "prediction aborted, token repeat limit reached", "looped"),
        (400, "prompt is too long: 9 > 8", "overflow"),
        (400, "Input is too long for requested model.", "overflow"),
        (400, "This model's maximum prompt length is 131072 but the request contains 140000 tokens.", "overflow"),
        (400, "Your request exceeded model token limit: 8192", "overflow"),
        (400, "Your request exceeded model token limit: 8192 (requested: 50000)", "overflow"),
        (400, "Your request exceeded model token limit: 8192 (requested: 35000)", "room for 5192"),
        (400, "Your request exceeded model token limit: 8192 (requested: 9000)", "overflow"),
        (400, "maximum context length is 32768 tokens. However, you requested 35000 tokens.", "room for 29768"),
        (400, "maximum context length is 8192 tokens (9000 in the messages, 32000 in the completion)", "overflow"),
        (400, "maximum context length is 8192 tokens (3000 in the messages, 32000 in the completion)", "room for 5192"),
        (400, "maximum context length is 32768 tokens. However, you requested 32000 output tokens", "lower the limit"),
        (400, "maximum context length is 32768 tokens. However, you requested 32000 output tokens and your prompt contains at least 769 input tokens", "lower the limit"),
        (400, "maximum context length is 4096 tokens. However, you requested 0 output tokens and your prompt contains at least 4097 input tokens", "overflow"),
        (400, "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000", "room for 10000"),
        (400, "max_tokens: 32000 > 8192, which is the maximum allowed", "lower the limit"),
        (413, "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 32979", "room for 7021"),
        (429, "Request too large for m on tokens per min (TPM): Limit 30000, Requested 72000.", "room for 0"),
        (429, "Rate limit reached: Limit 30000, Used 29000, Requested 32979", "retry 0"),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 8192. Given: 3000 `inputs` tokens and 32000 `max_new_tokens`", "room for 5192"),
    ];
    for (status, message, expected) in cases {
        let wrapped = json!({ "error": { "message": message } }).to_string();
        assert_eq!(kind_of(status, &wrapped), expected, "{wrapped}");
        assert_eq!(kind_of(status, message), expected, "{message}");
    }
}

#[test]
fn a_demand_for_payment_passes_if_it_names_a_pause() {
    let headers = HeaderMap::from_iter([(RETRY_AFTER, "3".parse().unwrap())]);
    assert_eq!(kind(classify(Some(402), &headers, "")), "retry 3");
}

#[test]
fn another_harness_may_take_a_large_limit_for_an_overflow() {
    let limit =
        "maximum context length is 32768 tokens. However, you requested 32000 output tokens";
    assert!(
        confirm_overflow(limit)
            .unwrap_err()
            .contains("--max-tokens")
    );
    assert_eq!(confirm_overflow("prompt is too long"), Ok(true));
    assert_eq!(confirm_overflow("Here is the first half"), Ok(false));
}
