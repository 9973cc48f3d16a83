//! A request that is too long. Only if the prompt alone is, is that the model's failure.

use std::sync::LazyLock;

use regex::Regex;

use super::evidence::Evidence;

const OVERFLOW_CODES: [&str; 4] = [
    "context_length_exceeded",
    "exceed_context_size_error",
    "input_too_large",
    "model_context_window_exceeded",
];
/// For the servers that give no code.
const OVERFLOW_WORDS: [&str; 17] = [
    "prompt is too long",
    "input is too long",
    "maximum context length",
    "maximum prompt length",
    "maximum model length",
    "exceed context limit",
    "exceeded model token limit",
    "exceeds the maximum number of tokens",
    "exceeds the available context size",
    "exceeds the context length",
    "exceeds the context window",
    "longer than the context length",
    "longer than the model's context length",
    "greater than the context length",
    "when context the overflows",
    "`inputs` must have less than",
    "`inputs` tokens + `max_new_tokens` must be",
];
/// A server that cannot hold the context that it was asked for says nothing of the prompt.
const LACK_OF_MEMORY: [&str; 4] = ["memory", "failed to load", "allocate", "kv cache"];
/// An account's tokens a minute, which one request exceeds.
const OVER_ALLOWANCE: [&str; 1] = ["request too large for"];
const OUTPUT_LIMIT: [&str; 10] = [
    "output tokens",
    "messages or completion",
    "for the completion",
    "in the completion",
    "in the output",
    "max_tokens",
    "max_new_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "maxoutputtokens",
];

static WINDOW: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"(?:context|model|prompt) length (?:is|of) (\d+)",
        r"context limit: \d+ \+ \d+ > (\d+)",
        r"must be <= (\d+)",
        r"limit:? (\d+)[ ,]+\(?requested",
    ])
});
static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"(\d+) (?:in (?:the|your) (?:messages|prompt)|of text input|tokens from the input)",
        r"(?:has|contains|passed) (\d+) input tokens",
        r"context limit: (\d+) \+",
        r"given: (\d+) `inputs` tokens",
    ])
});
/// vLLM stops counting a prompt once the request is too long.
static LEAST_PROMPT: LazyLock<Regex> = LazyLock::new(|| pattern(&[r"at least (\d+) input tokens"]));
/// The prompt and the output limit together.
static TOTAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r"[,(] ?requested:? (\d+)", r"you requested (\d+) tokens"]));

pub struct Excess {
    pub message: String,
    /// The model's context is what the request exceeds, and not some other cap.
    pub is_context: bool,
    names_limit: bool,
    window: Option<u32>,
    prompt: Option<u32>,
    least_prompt: Option<u32>,
    total: Option<u32>,
}

impl Excess {
    pub fn in_error(evidence: &Evidence) -> Option<Self> {
        let is_context = evidence.has_code(&OVERFLOW_CODES) || says_overflow(evidence);
        let names_limit = evidence.is_bad_request() && evidence.says(&OUTPUT_LIMIT);
        let is_over_allowance = evidence.says(&OVER_ALLOWANCE) && TOTAL.is_match(&evidence.words);
        (is_context || names_limit || is_over_allowance).then(|| Self {
            message: evidence.message.clone(),
            is_context,
            names_limit,
            window: number(&WINDOW, evidence),
            prompt: number(&PROMPT, evidence),
            least_prompt: number(&LEAST_PROMPT, evidence),
            total: number(&TOTAL, evidence),
        })
    }

    pub fn is_lack_of_memory(evidence: &Evidence) -> bool {
        evidence.says(&LACK_OF_MEMORY)
    }

    /// The output tokens that fit beside the prompt, if the error's numbers say so.
    /// `limit` is the output limit that the request carried, where that is known.
    pub fn room(&self, limit: Option<u32>) -> Option<u32> {
        let window = self.window?;
        let prompt = self
            .prompt
            .or(self.least_prompt.filter(|least| *least >= window))
            .or_else(|| Some(without_limit(self.total?, limit?)))?;
        Some(window.saturating_sub(prompt))
    }

    /// Whether the prompt alone is too long for the model.
    pub fn is_overflow(&self, limit: Option<u32>) -> bool {
        let may_be_the_limit = self.names_limit || self.total.is_some();
        let has_no_room = self.room(limit).map_or(!may_be_the_limit, |room| room == 0);
        self.is_context && has_no_room
    }

    /// The fault's message, where we cannot lower the limit ourselves.
    pub fn advice(&self, flag: &str, limit: Option<u32>) -> String {
        let message = &self.message;
        match self.room(limit) {
            Some(0) => message.clone(),
            Some(room) => format!(
                "the prompt fits, but not with this output limit. Lower {flag} to {room} or \
                 less. {message}"
            ),
            None => format!("the provider rejects the output limit. Lower {flag}. {message}"),
        }
    }
}

/// A total that is less than the limit cannot include it.
fn without_limit(total: u32, limit: u32) -> u32 {
    total.checked_sub(limit).unwrap_or(total)
}

fn says_overflow(evidence: &Evidence) -> bool {
    evidence.is_bad_request()
        && evidence.says(&OVERFLOW_WORDS)
        && !Excess::is_lack_of_memory(evidence)
}

fn pattern(forms: &[&str]) -> Regex {
    Regex::new(&forms.join("|")).expect("the forms are valid patterns")
}

/// The one number that the matching form captures.
fn number(forms: &Regex, evidence: &Evidence) -> Option<u32> {
    let captures = forms.captures(&evidence.words)?;
    let digits = captures.iter().skip(1).flatten().next()?;
    digits.as_str().parse().ok()
}
