//! What is sent to each provider.

use serde_json::{Value, json};

use crate::mock::{Mock, Request, chat, rejection};
use crate::{ONE, scratch};

/// The requests of a run in which each is rejected with this message.
fn requests_of(arguments: &str, message: &'static str) -> Vec<Request> {
    let mock = Mock::start(move |_, _| rejection(400, message));
    scratch().output(&format!("run edit {arguments} --base-url {}", mock.url), 1);
    mock.requests()
}

fn field(flags: &str, pointer: &str) -> Value {
    let requests = requests_of(&format!("{ONE} {flags}"), "no");
    requests[0]
        .body
        .pointer(pointer)
        .cloned()
        .unwrap_or_default()
}

#[test]
fn an_effort_is_sent_in_the_form_that_the_model_takes() {
    const GEMINI: &str = "/generationConfig/thinkingConfig";
    #[rustfmt::skip]
    let cases = [
        ("anthropic/claude-sonnet-4-5 --effort high", "/thinking", json!({ "type": "enabled", "budget_tokens": 16_000 })),
        ("anthropic/claude-sonnet-4-6 --effort high", "/thinking", json!({ "type": "adaptive", "display": "summarized" })),
        ("anthropic/m --effort 32000", "/max_tokens", json!(40_000)),
        ("anthropic/m --effort none", "/thinking", json!({ "type": "disabled" })),
        ("google/m --effort none", GEMINI, json!({ "thinkingBudget": 0 })),
        ("google/gemini-2.5-pro --effort low", GEMINI, json!({ "thinkingBudget": 1_024, "includeThoughts": true })),
        ("openai/m --api responses --effort low", "/reasoning", json!({ "effort": "low", "summary": "auto" })),
        ("mistral/m", "/stream_options", Value::Null),
    ];
    for (model, pointer, expected) in cases {
        assert_eq!(
            field(&format!("--model {model}"), pointer),
            expected,
            "{model}"
        );
    }
    scratch().fails(
        &format!("run edit {ONE} --model anthropic/m --effort 4000 --max-output-tokens 4000"),
        1,
        "less than --max-output-tokens",
    );
}

#[test]
fn summaries_that_the_provider_rejects_are_left_out() {
    let requests = requests_of(
        &format!("{ONE} --model openai/m --api responses --effort low"),
        "Your organization must be verified to generate reasoning summaries",
    );
    assert_eq!(requests.len(), 2);
    assert_eq!(requests[1].body["reasoning"], json!({ "effort": "low" }));
}

#[test]
fn the_default_limit_is_lowered_to_what_fits() {
    let complaints = [
        (
            413,
            "Request too large for model `m`: Limit 8000, Requested 32979",
            7_021,
        ),
        (
            422,
            "`inputs` tokens + `max_new_tokens` must be <= 8192. \
             Given: 979 `inputs` tokens and 32000 `max_new_tokens`",
            7_213,
        ),
    ];
    for (status, message, room) in complaints {
        let dir = scratch();
        let mock = Mock::start(
            move |request, _| match request.body["max_tokens"].as_u64() {
                Some(limit) if limit <= room => chat("No.", "stop"),
                _ => rejection(status, message),
            },
        );
        dir.ok(&format!("run edit {ONE} {} --out run", mock.flags()));
        assert_eq!(dir.log("run")[0]["output_limit"], room);
    }
}

#[test]
fn ollama_gets_one_window_for_the_whole_run() {
    let arguments = "--seed 1 --family swap-args --model ollama/m --max-output-tokens 28000";
    let requests = requests_of(arguments, "no");
    assert_eq!(requests.len(), 3);
    let window = |request: &Request| request.body["options"]["num_ctx"].as_u64().unwrap();
    assert!(
        requests
            .iter()
            .all(|request| window(request) == window(&requests[0]))
    );
    assert!(window(&requests[0]) > 32_768);
}

#[test]
fn each_named_provider_has_its_path_and_its_key() {
    #[rustfmt::skip]
    let providers = [
        ("azure", "AZURE_OPENAI_API_KEY", "/openai/v1", "api-key:"),
        ("deepseek", "DEEPSEEK_API_KEY", "/v1", "bearer"),
        ("mistral", "MISTRAL_API_KEY", "/v1", "bearer"),
        ("groq", "GROQ_API_KEY", "/openai/v1", "bearer"),
        ("xai", "XAI_API_KEY", "/v1", "bearer"),
        ("together", "TOGETHER_API_KEY", "/v1", "bearer"),
        ("vllm", "VLLM_API_KEY", "/v1", "bearer"),
        ("lmstudio", "LM_API_TOKEN", "/v1", "bearer"),
        ("llamacpp", "LLAMA_API_KEY", "/v1", "bearer"),
    ];
    for (provider, variable, path, header) in providers {
        let dir = scratch();
        let mock = Mock::start(|_, _| chat("No.", "stop"));
        let mut run = dir.command(&format!(
            "run edit {ONE} --model {provider}/m --base-url {}",
            mock.url
        ));
        crate::texts(run.env(variable, "its-own").output().unwrap(), 0);
        let head = &mock.requests()[0].head;
        assert!(
            head.starts_with(&format!("post {path}/chat/completions ")),
            "{head}"
        );
        assert!(head.contains(&format!("{header} its-own")), "{head}");
    }
}
