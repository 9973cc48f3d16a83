//! Grading, generating and mining, each beside one bare tree-sitter parse of the same files.
//!
//! Usage: `cargo bench --bench parse_ratios -- FOLDER_OF_PYTHON_CODE`

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use repobench::{Difficulty, Language, MineOptions, Selection, Task};

// The binary's allocator, for both sides.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The best of three, on this many threads.
fn seconds(threads: usize, work: impl Fn() + Sync) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads can start");
    let once = |_| {
        let start = Instant::now();
        pool.install(&work);
        start.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

fn bare_parse<'a>(texts: impl Iterator<Item = (Language, &'a String)>) {
    let mut parser = tree_sitter::Parser::new();
    for (language, text) in texts {
        let grammar = match language {
            Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Language::Go => tree_sitter_go::LANGUAGE,
            Language::Swift => tree_sitter_swift::LANGUAGE,
            Language::Java => tree_sitter_java::LANGUAGE,
            Language::Rust => tree_sitter_rust::LANGUAGE,
            _ => tree_sitter_python::LANGUAGE,
        };
        parser
            .set_language(&grammar.into())
            .expect("the grammar fits the library");
        black_box(parser.parse(text, None));
    }
}

fn report(work: &str, ours: f64, beside: &str, theirs: f64) {
    println!(
        "| {work} | {:.1} ms | {beside}: {:.1} ms | {:.2} |",
        1e3 * ours,
        1e3 * theirs,
        ours / theirs
    );
}

fn edit_tasks() {
    let mut hard = Selection::default();
    hard.difficulties = vec![Difficulty::Hard];
    let generate = || {
        Vec::from_iter(
            (0..6)
                .flat_map(|seed| repobench::generate(seed, &hard).expect("the selection is valid")),
        )
    };
    let tasks: Vec<Task> = generate();
    let each = |total: f64| total / tasks.len() as f64;
    let parse_all = seconds(1, || {
        bare_parse(
            tasks
                .iter()
                .flat_map(|task| task.files.values().map(|text| (task.language, text))),
        )
    });
    report(
        "generating a hard task",
        each(seconds(1, || drop(generate()))),
        "one parse of all its files",
        each(parse_all),
    );

    let parse_changed = seconds(1, || {
        bare_parse(
            tasks
                .iter()
                .flat_map(|task| task.expected.values().map(|text| (task.language, text))),
        )
    });
    // The reference gives the expected bytes, which need no parse. With a blank line in each block, trees are compared.
    let replies = [
        ("with the expected bytes", "===\n    </content>"),
        ("spaced differently", "\n===\n    </content>"),
    ];
    for (kind, ending) in replies {
        let replies = Vec::from_iter(
            tasks
                .iter()
                .map(|task| task.solution.replace(replies[0].1, ending)),
        );
        let grade = || {
            tasks
                .iter()
                .zip(&replies)
                .for_each(|(task, reply)| assert!(repobench::grade(task, reply).passed))
        };
        report(
            &format!("grading a hard reply {kind}"),
            each(seconds(1, grade)),
            "one parse of the files it changes",
            each(parse_changed),
        );
    }
}

fn mining(folder: &Path) {
    let files = ignore::Walk::new(folder)
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|end| end == "py"));
    let texts =
        Vec::from_iter(files.filter_map(|entry| std::fs::read_to_string(entry.path()).ok()));
    let mine = || {
        for row in
            repobench::mine(folder, &MineOptions::default()).expect("the folder holds Python code")
        {
            black_box(serde_json::to_vec(&row.expect("a row")).expect("a row is JSON"));
        }
    };
    let (one_core, lines) = (
        seconds(1, mine),
        texts.iter().map(|text| text.lines().count()).sum::<usize>(),
    );
    report(
        &format!("mining {lines} lines on one core"),
        one_core,
        "one parse of them",
        seconds(1, || {
            bare_parse(texts.iter().map(|text| (Language::Python, text)))
        }),
    );
    report("mining on one core", one_core, "on two", seconds(2, mine));
}

fn main() {
    println!("| work | ours | beside | ratio |\n|---|--:|---|--:|");
    edit_tasks();
    std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .for_each(|folder| mining(Path::new(&folder)));
}
