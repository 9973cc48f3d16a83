use clap::ValueEnum;
use repobench_common::Ending;
use repobench_model::{Answer, Prompt};
use serde_json::json;

use super::Infill;
use crate::data::columns::Columns;
use crate::hints::Hints;
use crate::{LazyTokenizer, LineTask, PromptOptions, Row, Strategy};

fn row(above: &str, below: &str) -> Row {
    let columns = json!({
        "repo_name": "shop", "file_path": "till.py", "setting": "cff", "gold_snippet_index": 1,
        "context": [
            { "path": "tax.py", "snippet": "RATE = 2" },
            { "path": "price.py", "snippet": "def total(items):\n    return sum(items)" },
        ],
        "import_statement": "from price import total", "cropped_code": above,
        "next_line": "    due = total(items)", "suffix": below,
    });
    serde_json::from_value::<Columns>(columns)
        .unwrap()
        .into_row(Hints::default())
        .unwrap()
}

fn small_row() -> Row {
    row("\ndef ring(items):\n", "    return due\n")
}

fn options(infill: Infill, budget: usize) -> PromptOptions {
    PromptOptions {
        chat: false,
        strategy: None,
        budget,
        tokenizer: String::new(),
        infill: Some(infill),
        no_final_newline: false,
    }
}

/// Each character is a token.
fn task(row: Row, options: &PromptOptions) -> anyhow::Result<LineTask> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let by_character =
        json!({ "model": { "type": "BPE", "vocab": { "?": 0 }, "merges": [], "unk_token": "?" } });
    std::fs::write(&file, by_character.to_string()).unwrap();
    let tokenizer = LazyTokenizer::new(file.path().to_str().unwrap());
    LineTask::new("python/0".to_owned(), row, &[1, 0], options, &tokenizer)
}

#[test]
fn each_template_has_its_form() {
    for &infill in Infill::value_variants()
        .iter()
        .chain([&Infill::ApiWithFiles])
    {
        let text = match task(small_row(), &options(infill, 1_000)).unwrap().prompt {
            Prompt::Raw(text) => text,
            gap => serde_json::to_string_pretty(&gap).unwrap(),
        };
        let name = format!("{infill:?}").to_lowercase();
        let path = format!(
            "{}/../../tests/snapshots/infill/{name}.txt",
            env!("CARGO_MANIFEST_DIR")
        );
        expect_test::expect_file![path].assert_eq(&text);
    }
}

#[test]
fn a_prompt_fits_any_budget_and_keeps_the_lines_beside_the_gap() {
    let numbered =
        |word: &str| String::from_iter((0..200).map(|number| format!("{word}_{number} = é\n")));
    for &infill in Infill::value_variants() {
        for budget in (200..2_000).step_by(97) {
            let row = row(&numbered("above"), &numbered("below"));
            let text = task(row, &options(infill, budget)).unwrap().prompt.text();
            let length = text.chars().count();
            assert!(
                length <= budget && length + 60 > budget,
                "{infill} takes {length} of {budget}"
            );
            assert!(
                text.contains("\nabove_199 = é\n") && text.contains("\nbelow_0 = é\n"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_strategy_chooses_and_orders_the_other_files() {
    let order = |strategy| {
        let options = PromptOptions {
            strategy: Some(strategy),
            ..options(Infill::ApiWithFiles, 1_000)
        };
        let Prompt::Infill(gap) = task(small_row(), &options).unwrap().prompt else {
            panic!()
        };
        Vec::from_iter(gap.files.into_iter().map(|file| file.filename)).join(" ")
    };
    assert_eq!(order(Strategy::NoContext), "");
    assert_eq!(order(Strategy::GoldOnly), "price.py");
    assert_eq!(order(Strategy::BestFirst), "price.py tax.py");
    assert_eq!(order(Strategy::BestLast), "tax.py price.py");
}

#[test]
fn code_that_spells_a_marker_opens_no_second_gap() {
    let row = row("a = '<|fim_middle|> [PREFIX]'\n", "b = '<|fim_suffix|>'\n");
    let text = task(row, &options(Infill::Qwen, 1_000))
        .unwrap()
        .prompt
        .text();
    let counts =
        ["<|fim_middle|>", "<|fim_suffix|>", "[PREFIX]"].map(|marker| text.matches(marker).count());
    assert_eq!(counts, [1, 1, 1]);
}

#[test]
fn a_reply_ends_at_a_marker_and_may_first_end_the_line_above() {
    let passes = |no_final_newline, reply: &str| {
        let task = task(
            small_row(),
            &PromptOptions {
                no_final_newline,
                ..options(Infill::Qwen, 1_000)
            },
        )
        .unwrap();
        task.grade(&Answer::of(reply, Ending::Stop)).passed
    };
    assert!(passes(false, "    due = total(items)<|file_sep|>next.py"));
    assert!(!passes(false, "<|endoftext|>\n    due = total(items)"));
    assert!(passes(true, "\n    due = total(items)<|endoftext|>"));
    assert!(passes(true, " -> int:\n\n    due = total(items)\n"));
    assert!(!passes(true, "    due = total(items)"));
}

#[test]
fn a_row_without_a_suffix_or_room_is_named() {
    let official = Row {
        suffix: None,
        ..small_row()
    };
    let error = |row, budget| {
        task(row, &options(Infill::Api, budget))
            .unwrap_err()
            .to_string()
    };
    assert!(error(official, 1_000).starts_with("row python/0 has no `suffix`"));
    assert!(error(small_row(), 10).contains("no room"));
}
