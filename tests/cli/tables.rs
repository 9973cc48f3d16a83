//! Figures across runs of rows: tables, contrasts and exports.

use serde_json::{Value, json};

use crate::completion::{write_repository, write_tokenizer};
use crate::mock::{Mock, chat};
use crate::{Scratch, lines, records, scratch, snapshot};

/// Rows of Python and Go.
fn with_rows() -> Scratch {
    let dir = scratch();
    write_repository(&dir);
    dir.write(
        "a_&_b/a.go",
        "package p\n\nfunc helper() int { return 1 }\n",
    );
    dir.write(
        "a_&_b/b.go",
        "package p\n\nvar one = helper()\nvar two = helper() + one\nvar three = 3\n",
    );
    dir.ok("mine repo a_&_b --per-file 4 --out rows.jsonl");
    dir
}

#[test]
fn score_gives_the_figures_of_the_run_that_was_exported() {
    let dir = with_rows();
    let replies = [
        "var one = helper()",
        "again = helper_3(2)",
        "print(again)",
        "var x",
    ];
    let mock = Mock::start(move |_, count| chat(replies[count * count % 7 % 4], "stop"));
    let flags = format!("--repeats 3 --concurrency 1 --export out {}", mock.flags());
    let run = dir.json(&format!("run complete --data rows.jsonl {flags}"), 0);
    let scored = dir.json("score out", 0);
    for figure in [
        "em",
        "es",
        "es_levenshtein",
        "identifier_em",
        "identifier_f1",
        "codebleu",
        "settings",
    ] {
        assert_eq!(scored[figure], run[figure], "{figure}");
    }
    assert_eq!(
        (&scored["rows"], &run["codebleu"]),
        (&json!(36), &Value::Null)
    );
    assert!(
        run["repeats"][0] != run["repeats"][1]
            && run["languages"]["python"]["codebleu"].is_number()
    );
    assert_eq!(
        dir.json("score out/python", 0)["codebleu"],
        run["languages"]["python"]["codebleu"]
    );
}

#[test]
fn an_export_of_longbench_rows_keeps_its_similarity() {
    let dir = scratch();
    let row = json!({ "input": "a\n", "context": "", "answers": ["tide = diet(bcd)"], "language": "python" });
    dir.write("long.jsonl", lines([&row]));
    let mock = Mock::start(|_, _| chat("diet = tide(dcb)", "stop"));
    let run = dir.json(
        &format!(
            "run complete --data long.jsonl --export out {}",
            mock.flags()
        ),
        0,
    );
    let scored = dir.json("score out", 0);
    assert_eq!(
        [&scored["es"], &scored["similarity"]],
        [&run["es"], &json!("difflib")]
    );
}

#[test]
fn a_date_outside_the_preset_names_the_preset() {
    let dir = with_rows();
    let run = "run complete --data repo --model control/reference --preset official";
    dir.fails(
        &format!("{run} --since 2025-06-01"),
        2,
        "--preset official ends at 2023-12-31",
    );
    dir.fails(
        &format!("{run} --until 2020-06-01"),
        2,
        "--preset official starts at 2023-12-01",
    );
}

#[test]
fn tables_span_runs_in_every_form() {
    let dir = with_rows();
    write_tokenizer(&dir);
    let data = "--data rows.jsonl --tokenizer tokenizer.json";
    for (out, flags) in [
        ("1", "retrieve --retriever bm25"),
        ("2", "retrieve --retriever random --setting cff"),
        ("3", "complete --model control/reference --label 50%_of{it}"),
        (
            "4",
            "pipeline --model control/reference --strategy gold-only",
        ),
        ("5", "pipeline --model control/empty --strategy no-context"),
    ] {
        dir.ok(&format!("run {flags} {data} --out runs/{out}"));
    }
    let runs = "runs/1 runs/2 runs/3 runs/4 runs/5";
    for (flag, ending) in [("markdown", "md"), ("csv", "csv"), ("latex", "tex")] {
        snapshot(
            &format!("output/tables.{ending}"),
            &dir.ok(&format!("report {runs} --tables --{flag}")),
        );
    }
    let own = &dir.json("report runs/1", 0)["subsets"][0];
    let cell = &dir.json("report runs/1 --tables", 0)[1];
    assert_eq!(
        (&cell["metric"], &cell["value"]),
        (&json!("acc@3"), &own["acc@3"])
    );
    dir.ok(&format!(
        "run edit {} --model control/empty --out edit",
        crate::ONE
    ));
    dir.fails("report edit --latex", 1, "These tables are for");
}

#[test]
fn rows_of_one_file_are_one_piece_of_evidence() {
    let dir = scratch();
    write_repository(&dir);
    let mut rows = records(&dir.ok("mine repo --per-file all"));
    let compared = |rows: &[Value], name: &str| {
        dir.write("rows.jsonl", lines(rows));
        for control in ["empty", "reference"] {
            dir.ok(&format!(
                "run complete --data rows.jsonl --model control/{control} --out {name}/{control}"
            ));
        }
        let comparison = dir.json(&format!("compare {name}/empty {name}/reference"), 0);
        let report = dir.ok(&format!("report {name} --json"));
        assert!(
            report.contains(&format!("\"within_noise\": {}", comparison["within_noise"])),
            "{report}"
        );
        comparison
    };
    let together = compared(&rows, "together");
    assert!(together["within_noise"] == true && together["subsets"][1]["within_noise"] == true);
    for (number, row) in rows.iter_mut().enumerate() {
        row["file_path"] = format!("{number}.py").into();
    }
    let apart = compared(&rows, "apart");
    let describe = |one: &Value| {
        format!(
            "{} {} {} {}",
            one["subset"]["setting"], one["metric"], one["files"], one["within_noise"]
        )
    };
    let found = Vec::from_iter(apart["subsets"].as_array().unwrap().iter().map(describe));
    assert_eq!(
        found[..3],
        [
            r#"null "em" 25 false"#,
            r#"null "es" 25 false"#,
            r#""cross_file_first" "em" 12 false"#
        ]
    );
    assert_eq!(found[7], r#""in_file" "es" 1 true"#);
}
