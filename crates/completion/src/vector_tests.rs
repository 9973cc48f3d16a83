//! Parity with the official code, on the vectors that it produced, under `REPOBENCH_VECTORS`.

use std::path::PathBuf;

use repobench_common::jsonl;
use repobench_patch::internal::join_lines;
use repobench_syntax::Language;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::data::options::DataOptions;
use crate::extract::{Rules, official_line};
use crate::metrics::similarity::{Similarity, exact_match};
use crate::metrics::tally::Tally;
use crate::retrieve::{Method, Retriever, RetrieverOptions};
use crate::row::{Row, Setting};
use crate::tokenizer::{DEFAULT_TOKENIZER, LazyTokenizer};
use crate::{predictions, prompt};

/// The pairs that the vectors have of each language.
const PAIRS_OF_A_LANGUAGE: usize = 750;

fn path(name: &str) -> PathBuf {
    let folder = std::env::var("REPOBENCH_VECTORS")
        .expect("REPOBENCH_VECTORS names the folder of test vectors");
    PathBuf::from(folder).join("completion").join(name)
}

fn document(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path(name)).unwrap()).unwrap()
}

fn vectors(name: &str) -> Vec<Value> {
    let lines = jsonl::lines(&path(name)).unwrap();
    let vectors: Vec<Value> = lines.map(|line| line.unwrap().parse().unwrap()).collect();
    assert!(!vectors.is_empty());
    vectors
}

/// The vectors from line `first` to line `last`, counted from 1.
fn between<'a>(vectors: &'a [Value], first: &Value, last: &Value) -> &'a [Value] {
    let first = first.as_u64().unwrap() as usize;
    let last = last.as_u64().unwrap() as usize;
    &vectors[first - 1..last]
}

fn text<'a>(vector: &'a Value, key: &str) -> &'a str {
    vector[key].as_str().unwrap()
}

fn language(vector: &Value) -> Language {
    text(vector, "language").parse().unwrap()
}

fn rows(name: &str, settings: &[Setting]) -> Vec<(String, Row)> {
    let options = DataOptions {
        data: path(name).display().to_string(),
        setting: settings.to_vec(),
        ..DataOptions::default()
    };
    options.rows().unwrap().map(Result::unwrap).collect()
}

fn prompt_digest(row: &Row, tokenizer: &LazyTokenizer, budget: usize) -> String {
    let prompt = prompt::official(row, tokenizer, budget).unwrap();
    hex::encode(Sha256::digest(prompt))
}

fn codebleu(pairs: &[Value], language: Language) -> f64 {
    let rules = Rules::RepoBench;
    let mut total = Tally::default();
    for pair in pairs {
        let prediction = text(pair, "pred");
        let gold = text(pair, "gt");
        let tally = Tally::of(prediction, gold, Some(language), Similarity::Indel, rules);
        total.add(&tally);
    }
    total.metrics(rules).codebleu.unwrap()
}

#[test]
#[ignore = "needs the test vectors"]
fn exact_match_and_the_similarities() {
    let kinds = [
        ("es_indel", Similarity::Indel, Rules::RepoBench),
        ("es_difflib", Similarity::Difflib, Rules::RepoBench),
        (
            "es_difflib_pred_first",
            Similarity::Difflib,
            Rules::LongBench,
        ),
        ("es_levenshtein", Similarity::Levenshtein, Rules::RepoBench),
    ];
    for vector in vectors("metrics.jsonl") {
        let prediction = text(&vector, "pred");
        let gold = text(&vector, "gt");
        assert_eq!(exact_match(prediction, gold), vector["em"] == 1, "{vector}");
        for (key, similarity, rules) in kinds {
            let ours = similarity.of(prediction, gold, rules);
            let official = vector[key].as_f64().unwrap();
            assert!((ours - official).abs() < 1e-9, "{key} of {vector}");
        }
    }
}

#[test]
#[ignore = "needs the test vectors"]
fn codebleu_is_within_a_tenth_of_a_point() {
    let all_pairs = vectors("metrics.jsonl");
    for slice in document("codebleu.json")["slices"].as_array().unwrap() {
        let pairs = between(&all_pairs, &slice["first_line"], &slice["last_line"]);
        let ours = codebleu(pairs, language(slice));
        let official = 100.0 * slice["codebleu"].as_f64().unwrap();
        println!("{} lines: {ours} against {official:.3}", pairs.len());
        // On a few lines, one pair that the newer grammars parse differently weighs more.
        let is_whole = pairs.len() == PAIRS_OF_A_LANGUAGE;
        let tolerance = if is_whole { 0.1 } else { 0.5 };
        assert!(
            (ours - official).abs() <= tolerance,
            "{ours} against {slice}"
        );
    }
}

#[test]
#[ignore = "needs the test vectors"]
fn post_processing() {
    for vector in vectors("postprocess.jsonl") {
        let line = official_line(text(&vector, "completion"), language(&vector));
        assert_eq!(line, text(&vector, "line"), "{vector}");
    }
}

#[test]
#[ignore = "needs the test vectors and the hub"]
fn prompts() {
    let tokenizer = LazyTokenizer::new(DEFAULT_TOKENIZER);
    let (_, real_row) = &rows("real-row.jsonl", &[Setting::CrossFileFirst])[0];
    assert_eq!(
        prompt_digest(real_row, &tokenizer, 15_800),
        "1fce20ea8c2f55ed40af1e143d1de3e530d8a156359083ef491889af7cdb41a7"
    );
    let rows = rows("standin/rows.jsonl", &[]);
    let vectors = vectors("standin/prompts.jsonl");
    assert_eq!(rows.len(), vectors.len());
    for ((_, row), vector) in rows.iter().zip(vectors) {
        let id = &vector["id"];
        let whole = prompt_digest(row, &tokenizer, usize::MAX);
        assert_eq!(whole, vector["sha256"], "{id}");
        for (budget, expected) in vector["gpt2_truncated"].as_object().unwrap() {
            let cut = prompt_digest(row, &tokenizer, budget.parse().unwrap());
            assert_eq!(cut, expected["sha256"], "{id} at {budget}");
        }
    }
}

#[test]
#[ignore = "needs the test vectors and the hub"]
fn rankings() {
    let rows = rows("standin/rows.jsonl", &[]);
    let raw_rows = vectors("standin/rows.jsonl");
    for (method, key) in [
        (Method::Jaccard, "gpt2/jaccard"),
        (Method::Edit, "gpt2/edit"),
    ] {
        let options = RetrieverOptions {
            method,
            query_lines: 3,
            tokenizer: DEFAULT_TOKENIZER.into(),
            encoder: String::new(),
            encoder_url: None,
            command: None,
        };
        let rankings = Retriever::new(&options).unwrap().rank_all(&rows).unwrap();
        for vector in vectors("standin/rankings.jsonl") {
            let id = &vector["id"];
            let at = raw_rows.iter().position(|row| row["id"] == *id).unwrap();
            assert_eq!(json!(rankings[at]), vector[key], "{key} of {id}");
        }
    }
}

#[test]
#[ignore = "needs the test vectors"]
fn longbench_scores() {
    let published = [
        ("qwen3-8b", 61.93),
        ("llama2-7b", 59.92),
        ("llama3-8b-instruct", 54.45),
    ];
    for (model, score) in published {
        let file = path(&format!("longbench/{model}.jsonl"));
        let scores = predictions::score(&file, None, None).unwrap();
        assert_eq!(scores.overall.es, score);
    }
}

#[test]
#[ignore = "needs the test vectors"]
fn the_official_report() {
    let all_pairs = vectors("metrics.jsonl");
    for report in document("eval_stdout.json").as_array().unwrap() {
        let folder = tempfile::tempdir().unwrap();
        for (setting, range) in report["metrics_lines_as_setting"].as_object().unwrap() {
            let pairs = between(&all_pairs, &range[0], &range[1]);
            let file = folder.path().join(format!("{setting}.jsonl"));
            std::fs::write(file, join_lines(pairs.iter().map(Value::to_string))).unwrap();
        }
        let scores = predictions::score(folder.path(), Some(language(report)), None).unwrap();
        for metrics in scores.settings.values().chain([&scores.overall]) {
            let line = format!("EM: {:?}, ES: {:?}, CB:", metrics.em, metrics.es);
            assert!(text(report, "stdout").contains(&line), "{metrics:?}");
        }
    }
}
