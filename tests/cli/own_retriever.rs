//! `--retriever cmd`.

use serde_json::Value;

use crate::completion::{write_repository, write_tokenizer};
use crate::{Scratch, records, scratch};

const RUN: &str = "run retrieve --data rows.jsonl --retriever cmd --command ./own";
/// Keeps what it is sent, and prefers the last of twelve candidates.
const ANSWER: &str =
    r#"echo "$row" >> seen; printf '%s,"scores":[0,0,0,0,0,0,0,0,0,0,0,1.5]}\r\n\n' "${row%%,*}""#;

fn with_rows() -> Scratch {
    let dir = scratch();
    write_repository(&dir);
    dir.ok("mine repo --per-file all --out rows.jsonl");
    dir
}

/// A script that runs `body` for each row, with the row's number in `$n`.
fn write_command(dir: &Scratch, body: &str) {
    use std::os::unix::fs::PermissionsExt;
    let body = body.replace("echo \"$row\"", "printf '%s\\n' \"$row\"");
    dir.write(
        "own",
        format!(
            "#!/bin/sh\necho >> started\nn=0\nwhile read -r row; do n=$((n+1)); {body}; done\n"
        ),
    );
    std::fs::set_permissions(dir.path("own"), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn one_process_ranks_all_rows_and_learns_nothing_of_the_answers() {
    let dir = with_rows();
    let many = dir.read("rows.jsonl").repeat(4);
    dir.write("rows.jsonl", &many);
    write_command(&dir, ANSWER);
    dir.ok(&format!("{RUN} --out run"));
    assert_eq!(dir.read("started"), "\n");
    for row in records(&dir.read("seen")) {
        let fields = Vec::from_iter(row.as_object().unwrap().keys());
        assert_eq!(
            fields,
            [
                "id",
                "file_path",
                "import_statement",
                "cropped_code",
                "context"
            ]
        );
        assert!(row["id"].as_str().unwrap().parse::<u32>().is_ok());
    }
    let rank = |row: &Value| {
        Some(match row["gold_snippet_index"].as_u64()? {
            11 => 1,
            gold => gold + 2,
        })
    };
    let wanted = Vec::from_iter(
        records(&many)
            .iter()
            .filter_map(rank)
            .map(|rank| format!(",{rank},12")),
    );
    let csv = dir.ok("report run --csv");
    assert!(
        csv.lines()
            .next()
            .unwrap()
            .ends_with(",gold_rank,candidates")
            && csv.lines().count() == 97
    );
    assert!(
        csv.lines()
            .skip(1)
            .zip(wanted)
            .all(|(line, end)| line.ends_with(&end)),
        "{csv}"
    );
}

#[test]
fn a_command_that_fails_names_the_row_and_scores_nothing() {
    let dir = with_rows();
    let answer = |scores: &str| format!(r#"echo "${{row%%,*}},\"scores\":{scores}}}""#);
    let faults = [
        (
            "echo out of memory >&2; exit 3".to_owned(),
            "exit status: 3: out of memory",
        ),
        ("sleep 60".to_owned(), "no answer in"),
        ("echo loading".to_owned(), "it printed `loading`"),
        (answer("[1]"), "1 scores for 12 candidates"),
        (answer("[NaN]"), "finite"),
        (r#"echo '{"id":"1","scores":[]}'"#.to_owned(), "not waiting"),
        ("head -c 40000000 /dev/zero".to_owned(), "has no end"),
    ];
    for (case, (fault, saying)) in faults.iter().enumerate() {
        write_command(
            &dir,
            &format!("if [ $n = 3 ]; then {fault}; else {ANSWER}; fi"),
        );
        let timeout = if fault.starts_with("sleep") { 2 } else { 60 };
        let (_, error) = dir.output(&format!("{RUN} --timeout {timeout} --out run{case}"), 1);
        assert!(
            error.contains("row python/cross_file_first/1 (main.py)") && error.contains(saying),
            "{error}"
        );
    }
}

#[test]
fn a_run_whose_command_died_goes_on_where_it_was() {
    let dir = with_rows();
    dir.write("rows.jsonl", dir.read("rows.jsonl").repeat(4));
    write_command(&dir, &format!("[ $n != 70 ] || exit 1; {ANSWER}"));
    dir.output(&format!("{RUN} --out run"), 1);
    dir.write("seen", "");
    assert_eq!(dir.json("resume run", 0)["answered"], 96);
    assert_eq!(dir.read("seen").lines().count(), 32);
}

#[test]
fn a_pipeline_tells_the_retrievers_command_from_the_models() {
    let dir = with_rows();
    write_tokenizer(&dir);
    write_command(&dir, ANSWER);
    let run = "run pipeline --data rows.jsonl --tokenizer tokenizer.json --retriever cmd";
    dir.ok(&format!(
        "{run} --command ./own --strategy best-first --model control/reference --out run"
    ));
    let row = records(&dir.read("rows.jsonl")).remove(0);
    let prompt = records(&dir.read("run/tasks.jsonl"))[0]["prompt"]
        .as_str()
        .unwrap()
        .to_owned();
    let best = row["context"][11]["identifier"].as_str().unwrap();
    assert!(
        prompt.starts_with(&format!("\n# Path: tools.py\n# def {best}(")),
        "{prompt}"
    );
    dir.fails(
        &format!("{run} --command ./own --model cmd/m"),
        2,
        "--retriever-command",
    );
    dir.ok(&format!(
        "{run} --retriever-command ./own --model cmd/m --command true"
    ));
    dir.fails(
        &format!("{run} --model control/reference"),
        2,
        "needs --command",
    );
}
