//! Grading, generating and mining, each beside one bare tree-sitter parse of the same files.
//!
//! Usage: `cargo bench --bench parse_ratios -- FOLDER_OF_CODE...`

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use repobench::{Difficulty, Language, MineOptions, Selection, Task};

// The binary's allocator, for both sides.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TURNS: usize = 5;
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

    let [parse, one_core, two_cores, command] = seconds_in_turns([
        (1, &|| bare_parse(&files)),
        (1, &|| mine_to_json(folder, language)),
        (2, &|| mine_to_json(folder, language)),
        (1, &|| mine_by_command(folder, language)),
    ]);
    let parse = Baseline {
        name: "one parse of them",
        seconds: parse,
    };
    let two_cores = Baseline {
        name: "on two",
        seconds: two_cores,
    };
    let name = folder.file_name().unwrap_or_default().display();
    let work = format!("mining {name}, {lines} lines of {language}, on one core");
    report(&work, one_core, &parse);
    report("the same as a command, with its start", command, &parse);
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
    let mut json = Vec::new();
    for row in repobench::mine(folder, &options).expect("the folder holds code") {
        let row = row.expect("the files can be read");
        // The command's own writer. One instantiated here would be optimised less.
        row.write(&mut json).expect("a row is JSON");
        black_box(&mut json).clear();
    }
}

fn mine_by_command(folder: &Path, language: Language) {
    let output = Command::new(env!("CARGO_BIN_EXE_repobench"))
        .args(["mine", "--language", &language.to_string()])
        .arg(folder)
        .env("RAYON_NUM_THREADS", "1")
        .stdout(Stdio::null())
        .output()
        .expect("the binary is built");
    assert!(output.status.success(), "{output:?}");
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

/// The best time of each work, on its number of threads. Taking turns evens out the machine's drift.
fn seconds_in_turns<const N: usize>(works: [(usize, &(dyn Fn() + Sync)); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..TURNS {
        for (best, (threads, work)) in best.iter_mut().zip(works) {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .expect("threads can start");
            let start = Instant::now();
            pool.install(work);
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

fn seconds_per_task(tasks: &[Task], work: impl Fn() + Sync) -> f64 {
    let [seconds] = seconds_in_turns([(1, &work)]);
    seconds / tasks.len() as f64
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
