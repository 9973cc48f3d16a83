//! Grading, generating and mining, each beside one bare tree-sitter parse of the same files.
//!
//! Usage: `cargo bench --bench parse_ratios -- FOLDER_OF_CODE...`

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use repobench::{Difficulty, Language, MineOptions, Selection, Task};

// The binary's allocator, for both sides.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How each block of a reference reply ends.
const BLOCK_END: &str = "===\n    </content>";

struct Source<'a> {
    language: Language,
    text: &'a str,
}

/// What our time is set beside.
struct Baseline {
    name: &'static str,
    seconds: f64,
}

fn main() {
    println!("| work | ours | beside | ratio |\n|---|--:|---|--:|");
    let tasks = hard_tasks();
    measure_generating(&tasks);
    measure_grading(&tasks);
    // Cargo adds `--bench` to the arguments.
    for argument in std::env::args().skip(1) {
        if !argument.starts_with("--") {
            measure_mining(Path::new(&argument));
        }
    }
}

fn measure_generating(tasks: &[Task]) {
    let all_files = sources(tasks, |task| task.files.values());
    let parse = Baseline {
        name: "one parse of all its files",
        seconds: seconds_per_task(tasks, || bare_parse(&all_files)),
    };
    let ours = seconds_per_task(tasks, || drop(hard_tasks()));
    report("generating a hard task", ours, &parse);
}

fn measure_grading(tasks: &[Task]) {
    let changed_files = sources(tasks, |task| task.expected.values());
    let parse = Baseline {
        name: "one parse of the files it changes",
        seconds: seconds_per_task(tasks, || bare_parse(&changed_files)),
    };
    // The reference gives the expected bytes, which need no parse. With a blank line in each
    // block, trees are compared.
    for (kind, padding) in [
        ("with the expected bytes", ""),
        ("spaced differently", "\n"),
    ] {
        let replies = padded_solutions(tasks, padding);
        let ours = seconds_per_task(tasks, || grade_all(tasks, &replies));
        report(&format!("grading a hard reply {kind}"), ours, &parse);
    }
}

fn measure_mining(folder: &Path) {
    let (language, texts) = main_language(folder);
    let lines: usize = texts.iter().map(|text| text.lines().count()).sum();
    let files: Vec<Source> = texts.iter().map(|text| Source { language, text }).collect();

    let one_core = seconds(1, || mine_to_json(folder, language));
    let parse = Baseline {
        name: "one parse of them",
        seconds: seconds(1, || bare_parse(&files)),
    };
    let work = format!("mining {lines} lines of {language} on one core");
    report(&work, one_core, &parse);

    let two_cores = Baseline {
        name: "on two",
        seconds: seconds(2, || mine_to_json(folder, language)),
    };
    report("mining on one core", one_core, &two_cores);
}

fn hard_tasks() -> Vec<Task> {
    let mut hard = Selection::default();
    hard.difficulties = vec![Difficulty::Hard];
    (0..6)
        .flat_map(|seed| repobench::generate(seed, &hard).expect("the selection is valid"))
        .collect()
}

fn sources<'a, Texts>(tasks: &'a [Task], texts_of: impl Fn(&'a Task) -> Texts) -> Vec<Source<'a>>
where
    Texts: Iterator<Item = &'a String>,
{
    let mut sources = Vec::new();
    for task in tasks {
        let language = task.language;
        sources.extend(texts_of(task).map(|text| Source { language, text }));
    }
    sources
}

/// The reference replies, with `padding` at the end of each block.
fn padded_solutions(tasks: &[Task], padding: &str) -> Vec<String> {
    let padded_end = format!("{padding}{BLOCK_END}");
    tasks
        .iter()
        .map(|task| task.solution.replace(BLOCK_END, &padded_end))
        .collect()
}

fn grade_all(tasks: &[Task], replies: &[String]) {
    for (task, reply) in tasks.iter().zip(replies) {
        assert!(repobench::grade(task, reply).passed);
    }
}

/// The language with the most files, and their texts.
fn main_language(folder: &Path) -> (Language, Vec<String>) {
    use Language::{Go, Java, Python, Rust, TypeScript};
    let all =
        [Python, Java, TypeScript, Go, Rust].map(|language| (language, texts_in(folder, language)));
    all.into_iter()
        .max_by_key(|(_, texts)| texts.len())
        .expect("there are languages")
}

fn texts_in(folder: &Path, language: Language) -> Vec<String> {
    ignore::Walk::new(folder)
        .flatten()
        .filter(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|end| end == language.extension())
        })
        .filter_map(|entry| std::fs::read_to_string(entry.path()).ok())
        .collect()
}

fn mine_to_json(folder: &Path, language: Language) {
    let mut options = MineOptions::default();
    options.languages = vec![language];
    for row in repobench::mine(folder, &options).expect("the folder holds code") {
        let row = row.expect("the files can be read");
        black_box(serde_json::to_vec(&row).expect("a row is JSON"));
    }
}

fn bare_parse(sources: &[Source]) {
    let mut parser = tree_sitter::Parser::new();
    for source in sources {
        parser
            .set_language(&grammar(source.language))
            .expect("the grammar fits the library");
        black_box(parser.parse(source.text, None));
    }
}

fn grammar(language: Language) -> tree_sitter::Language {
    match language {
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        Language::Go => tree_sitter_go::LANGUAGE.into(),
        Language::Swift => tree_sitter_swift::LANGUAGE.into(),
        Language::Java => tree_sitter_java::LANGUAGE.into(),
        Language::Rust => tree_sitter_rust::LANGUAGE.into(),
        _ => tree_sitter_python::LANGUAGE.into(),
    }
}

/// The best of three runs, on this many threads.
fn seconds(threads: usize, work: impl Fn() + Sync) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads can start");
    let mut best = f64::INFINITY;
    for _ in 0..3 {
        let start = Instant::now();
        pool.install(&work);
        best = best.min(start.elapsed().as_secs_f64());
    }
    best
}

fn seconds_per_task(tasks: &[Task], work: impl Fn() + Sync) -> f64 {
    seconds(1, work) / tasks.len() as f64
}

fn report(work: &str, ours: f64, beside: &Baseline) {
    println!(
        "| {work} | {:.1} ms | {}: {:.1} ms | {:.2} |",
        1e3 * ours,
        beside.name,
        1e3 * beside.seconds,
        ours / beside.seconds
    );
}
