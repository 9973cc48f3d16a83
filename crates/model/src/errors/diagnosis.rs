//! Sorts an error by its codes, then its words. What is not known to be the model's is a fault.

use reqwest::header::HeaderMap;

use super::evidence::Evidence;
use super::excess::Excess;
use crate::fault::Fault;

const WRONG_KEY: [&str; 4] = [
    "api_key_invalid",
    "api key not valid",
    "invalid_api_key",
    "authentication_error",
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
const REFUSAL_CODES: [&str; 5] = [
    "content_filter",
    "content_policy_violation",
    "cyber_policy",
    "bio_policy",
    "misalignment_policy_violation",
];
/// OpenAI's code for a flagged prompt, which OpenRouter also gives to its own faults.
const INVALID_PROMPT: [&str; 1] = ["invalid_prompt"];
const AGAINST_POLICY: [&str; 2] = ["usage policy", "safety reasons"];
/// Anthropic's, xAI's and DeepSeek's, which have no code.
const BLOCKED: [&str; 3] = [
    "blocked by content filtering policy",
    "content violates usage guidelines",
    "content exists risk",
];
/// What Azure and OpenAI say beside their codes.
const FILTERED: [&str; 2] = [
    "content management policy",
    "as a result of our safety system",
];
/// OpenRouter's, with a 403.
const FLAGGED: [&str; 1] = ["input was flagged"];
/// LM Studio's.
const CONTEXT_FILLED: [&str; 1] = ["reached context length"];
/// Ollama's.
const LOOPED: [&str; 1] = ["token repeat limit reached"];
/// Groq's.
const UNREADABLE_CALL_CODES: [&str; 1] = ["tool_use_failed"];
/// Ollama's.
const UNREADABLE_CALL: [&str; 1] = ["error parsing tool call"];

/// Why a request brought no whole reply.
pub enum Diagnosis {
    Refused,
    /// The reply filled the context.
    CutOff,
    /// The server stopped a model that repeated itself.
    Looped,
    /// The server could not read the model's tool call. Where no tool was offered, it is this
    /// fault.
    UnreadableCall(Fault),
    TooLong(Excess),
    Fault(Fault),
}

impl Diagnosis {
    /// For a request that has no answer to end.
    pub fn into_fault(self) -> Fault {
        match self {
            Self::Fault(fault) | Self::UnreadableCall(fault) => fault,
            Self::TooLong(excess) => Fault::Rejected(excess.message),
            Self::Refused | Self::CutOff | Self::Looped => {
                Fault::Rejected("the provider declines the request".into())
            }
        }
    }
}

impl From<Fault> for Diagnosis {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub fn classify(status: Option<u16>, headers: &HeaderMap, body: &str) -> Diagnosis {
    let evidence = Evidence::gather(status, headers, body);
    // First, for the message quotes the model.
    if evidence.has_code(&UNREADABLE_CALL_CODES) || evidence.says(&UNREADABLE_CALL) {
        Diagnosis::UnreadableCall(fault(&evidence))
    } else if is_refusal(&evidence) {
        Diagnosis::Refused
    } else if evidence.is_bad_request() && evidence.says(&CONTEXT_FILLED) {
        Diagnosis::CutOff
    } else if evidence.says(&LOOPED) {
        Diagnosis::Looped
    } else if let Some(excess) = Excess::in_error(&evidence) {
        Diagnosis::TooLong(excess)
    } else {
        fault(&evidence).into()
    }
}

/// For an error inside a response that began well.
pub fn classify_event(event: &str) -> Diagnosis {
    classify(None, &HeaderMap::new(), event)
}

fn is_refusal(evidence: &Evidence) -> bool {
    if evidence.has_code(&REFUSAL_CODES) {
        return true;
    }
    let is_forbidden = evidence.status == Some(403);
    if !is_forbidden && !evidence.is_bad_request() {
        return false;
    }
    (evidence.has_code(&INVALID_PROMPT) && evidence.says(&AGAINST_POLICY))
        || evidence.says(&BLOCKED)
        || (is_forbidden && (evidence.is_flagged || evidence.says(&FLAGGED)))
}

fn fault(evidence: &Evidence) -> Fault {
    let message = &evidence.message;
    if is_wrong_key(evidence) {
        Fault::Fatal(format!(
            "the provider refused the key. Check it, then resume the run. {message}"
        ))
    } else if is_spent_quota(evidence) {
        Fault::Fatal(format!(
            "the quota or credit is spent. Top it up, then resume the run. {message}"
        ))
    } else if is_passing(evidence) {
        Fault::Passing {
            message: message.clone(),
            retry_after: evidence.retry_after,
            is_rate_limit: is_rate_limit(evidence),
        }
    } else if matches!(evidence.status, Some(300..400 | 404 | 405)) {
        Fault::Fatal(format!("check the model's name and --base-url. {message}"))
    } else {
        Fault::Rejected(message.clone())
    }
}

/// It refused nothing, so it is the service itself that failed.
fn is_moderation_down(evidence: &Evidence) -> bool {
    evidence.status == Some(403) && evidence.holds(&["moderation"])
}

fn is_wrong_key(evidence: &Evidence) -> bool {
    let by_status = matches!(evidence.status, Some(401 | 403)) && !is_moderation_down(evidence);
    by_status || evidence.holds(&WRONG_KEY)
}

fn is_spent_quota(evidence: &Evidence) -> bool {
    let must_pay = evidence.status == Some(402) && evidence.retry_after.is_none();
    must_pay || evidence.holds(&SPENT_QUOTA)
}

fn is_passing(evidence: &Evidence) -> bool {
    let by_status = matches!(evidence.status, None | Some(402 | 408 | 409 | 429 | 500..));
    let by_default = by_status || is_moderation_down(evidence);
    evidence.should_retry.unwrap_or(by_default)
}

fn is_rate_limit(evidence: &Evidence) -> bool {
    matches!(evidence.status, Some(429 | 529)) || evidence.holds(&["rate_limit"])
}

/// Reads a message that another harness took for a context overflow: `Ok(true)` if it is one,
/// `Ok(false)` if it is no error that we know, and otherwise why it is a fault.
pub fn confirm_overflow(message: &str) -> Result<bool, String> {
    let evidence = Evidence::gather(Some(400), &HeaderMap::new(), message);
    match Excess::in_error(&evidence) {
        Some(excess) if excess.is_overflow(None) => Ok(true),
        Some(excess) => Err(excess.advice("--max-tokens", None)),
        None if Excess::is_lack_of_memory(&evidence) => Err(message.to_owned()),
        None => Ok(false),
    }
}

/// Whether a message is a provider's known refusal, where another harness has dropped its code.
pub fn is_known_refusal(message: &str) -> bool {
    let evidence = Evidence::gather(Some(403), &HeaderMap::new(), message);
    is_refusal(&evidence) || evidence.says(&AGAINST_POLICY) || evidence.says(&FILTERED)
}
