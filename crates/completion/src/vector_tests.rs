//! Parity with the official code, on vectors that it produced. CI points `REPOBENCH_VECTORS` at them.

use std::path::PathBuf;

use repobench_syntax::Language;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::metrics::{Similarity, Tally, exact_match};
use super::retrieve::{Method, Retriever, RetrieverOptions};
use super::*;

fn path(name: &str) -> PathBuf {
    PathBuf::from(
        std::env::var("REPOBENCH_VECTORS")
            .expect("REPOBENCH_VECTORS names the folder of test vectors"),
    )
    .join("completion")
    .join(name)
}

fn vectors(name: &str) -> Vec<Value> {
    let vectors: Vec<Value> = repobench_common::jsonl::lines(&path(name))
        .unwrap()
        .map(|line| line.unwrap().parse().unwrap())
        .collect();
    assert!(!vectors.is_empty());
    vectors
}

fn text<'a>(vector: &'a Value, key: &str) -> &'a str {
    vector[key].as_str().unwrap()
}

fn language(vector: &Value) -> Language {
    text(vector, "language").parse().unwrap()
}

fn rows(name: &str) -> Vec<(String, Row)> {
    let setting = if name.starts_with("real") {
        vec![Setting::CrossFileFirst]
    } else {
        Vec::new()
    };
    DataOptions {
        data: path(name).display().to_string(),
        setting,
        ..DataOptions::default()
    }
    .rows()
    .unwrap()
    .map(Result::unwrap)
    .collect()
}

#[test]
#[ignore = "needs the test vectors"]
fn exact_match_and_the_similarities() {
    for vector in vectors("metrics.jsonl") {
        let (prediction, gold) = (text(&vector, "pred"), text(&vector, "gt"));
        assert_eq!(exact_match(prediction, gold), vector["em"] == 1, "{vector}");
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
        for (key, similarity, rules) in kinds {
            assert!(
                (similarity.of(prediction, gold, rules) - vector[key].as_f64().unwrap()).abs()
                    < 1e-9,
                "{key} of {vector}"
            );
        }
    }
}

#[test]
#[ignore = "needs the test vectors"]
fn codebleu_is_within_a_tenth_of_a_point() {
    let pairs = vectors("metrics.jsonl");
    let expected: Value =
        serde_json::from_slice(&std::fs::read(path("codebleu.json")).unwrap()).unwrap();
    for slice in expected["slices"].as_array().unwrap() {
        let lines = &pairs[slice["first_line"].as_u64().unwrap() as usize - 1
            ..slice["last_line"].as_u64().unwrap() as usize];
        let mut tally = Tally::default();
        lines.iter().for_each(|pair| {
            tally.add(&Tally::of(
                text(pair, "pred"),
                text(pair, "gt"),
                Some(language(slice)),
                Similarity::Indel,
                Rules::RepoBench,
            ))
        });
        let (ours, official) = (
            tally.metrics(Rules::RepoBench),
            100.0 * slice["codebleu"].as_f64().unwrap(),
        );
        println!(
            "{} lines: {:?} against {official:.3}",
            lines.len(),
            ours.codebleu
        );
        // On a few lines, one pair that the newer grammars parse differently weighs more.
        assert!(
            (ours.codebleu.unwrap() - official).abs() <= if lines.len() == 750 { 0.1 } else { 0.5 },
            "{ours:?} against {slice}"
        );
    }
}

#[test]
#[ignore = "needs the test vectors"]
fn post_processing() {
    for vector in vectors("postprocess.jsonl") {
        assert_eq!(
            extract::official_line(text(&vector, "completion"), language(&vector)),
            text(&vector, "line"),
            "{vector}"
        );
    }
}

#[test]
#[ignore = "needs the test vectors and the hub"]
fn prompts() {
    let tokenizer = LazyTokenizer::new(DEFAULT_TOKENIZER);
    let hash = |row: &Row, budget: usize| {
        hex::encode(Sha256::digest(
            prompt::official(row, &tokenizer, budget).unwrap(),
        ))
    };
    assert_eq!(
        hash(&rows("real-row.jsonl")[0].1, 15_800),
        "1fce20ea8c2f55ed40af1e143d1de3e530d8a156359083ef491889af7cdb41a7"
    );
    let (rows, vectors) = (rows("standin/rows.jsonl"), vectors("standin/prompts.jsonl"));
    assert_eq!(rows.len(), vectors.len());
    for ((_, row), vector) in rows.iter().zip(vectors) {
        assert_eq!(hash(row, usize::MAX), vector["sha256"], "{}", vector["id"]);
        for (budget, cut) in vector["gpt2_truncated"].as_object().unwrap() {
            assert_eq!(
                hash(row, budget.parse().unwrap()),
                cut["sha256"],
                "{} at {budget}",
                vector["id"]
            );
        }
    }
}

#[test]
#[ignore = "needs the test vectors and the hub"]
fn rankings() {
    let (rows, raw) = (rows("standin/rows.jsonl"), vectors("standin/rows.jsonl"));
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
        };
        let rankings = Retriever::new(&options).unwrap().rank_all(&rows).unwrap();
        for vector in vectors("standin/rankings.jsonl") {
            let at = raw
                .iter()
                .position(|row| row["id"] == vector["id"])
                .unwrap();
            assert_eq!(
                serde_json::json!(rankings[at]),
                vector[key],
                "{key} of {}",
                vector["id"]
            );
        }
    }
}

#[test]
#[ignore = "needs the test vectors"]
fn longbench_scores() {
    for (model, score) in [
        ("qwen3-8b", 61.93),
        ("llama2-7b", 59.92),
        ("llama3-8b-instruct", 54.45),
    ] {
        assert_eq!(
            predictions::score(&path(&format!("longbench/{model}.jsonl")), None, None)
                .unwrap()
                .overall
                .es,
            score
        );
    }
}

#[test]
#[ignore = "needs the test vectors"]
fn the_official_report() {
    let pairs = vectors("metrics.jsonl");
    for report in
        serde_json::from_slice::<Vec<Value>>(&std::fs::read(path("eval_stdout.json")).unwrap())
            .unwrap()
    {
        let folder = tempfile::tempdir().unwrap();
        for (setting, range) in report["metrics_lines_as_setting"].as_object().unwrap() {
            let lines = &pairs
                [range[0].as_u64().unwrap() as usize - 1..range[1].as_u64().unwrap() as usize];
            std::fs::write(
                folder.path().join(format!("{setting}.jsonl")),
                repobench_patch::internal::join_lines(lines.iter().map(Value::to_string)),
            )
            .unwrap();
        }
        let scores = predictions::score(folder.path(), Some(language(&report)), None).unwrap();
        for metrics in scores.settings.values().chain([&scores.overall]) {
            assert!(
                text(&report, "stdout")
                    .contains(&format!("EM: {:?}, ES: {:?}, CB:", metrics.em, metrics.es)),
                "{metrics:?}"
            );
        }
    }
}
