//! The native half of the Python package. Records cross as JSON text, and all work runs without
//! the GIL.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::prelude::*;
use repobench::{MineOptions, ReachTask, Task, Verdict};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::json;

create_exception!(
    repobench,
    InputError,
    PyValueError,
    "An argument that cannot be used. The message names the cause."
);
create_exception!(
    repobench,
    Refused,
    PyException,
    "A reply that cannot be applied. Its arguments are the reason and a message."
);

type Files = BTreeMap<String, String>;

fn input_error(error: impl std::fmt::Display) -> PyErr {
    InputError::new_err(error.to_string())
}

fn parse<T: DeserializeOwned>(what: &str, text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(|error| invalid(what, &error))
}

/// Leaves out the error's place in the JSON text, which the caller never saw.
fn invalid(what: &str, error: &serde_json::Error) -> PyErr {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    input_error(format!("invalid {what}: {cause}"))
}

fn to_json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(input_error)
}

enum AnyTask {
    Edit(Task),
    Reach(ReachTask),
}

/// The field that only a reach task has.
#[derive(Deserialize)]
struct Telltale {
    steps: Option<IgnoredAny>,
}

fn parse_task(text: &str) -> PyResult<AnyTask> {
    if parse::<Telltale>("task", text)?.steps.is_some() {
        let task: ReachTask = parse("task", text)?;
        check_expected(&task.id, &task.files, &task.expected)?;
        return Ok(AnyTask::Reach(task));
    }
    let task: Task = parse("task", text)?;
    check_expected(&task.id, &task.files, &task.expected)?;
    Ok(AnyTask::Edit(task))
}

fn check_expected(id: &str, files: &Files, expected: &Files) -> PyResult<()> {
    if expected.is_empty() || !expected.keys().all(|path| files.contains_key(path)) {
        return Err(input_error(format!(
            "in the task {id}, `expected` must name one or more of its `files`"
        )));
    }
    Ok(())
}

fn grade_reply(task: Option<&AnyTask>, reply: &str) -> PyResult<Verdict> {
    match task {
        Some(AnyTask::Edit(task)) => Ok(repobench::grade(task, reply)),
        Some(AnyTask::Reach(task)) => Ok(repobench::grade_reach(task, reply)),
        None => Err(input_error("a reply has no task")),
    }
}

fn grade_all(tasks: &[String], replies: &[(usize, String)]) -> PyResult<Vec<Verdict>> {
    let tasks: Vec<AnyTask> = tasks
        .par_iter()
        .map(|text| parse_task(text))
        .collect::<PyResult<_>>()?;
    replies
        .par_iter()
        .map(|(index, reply)| grade_reply(tasks.get(*index), reply))
        .collect()
}

#[pyfunction]
fn generate(py: Python, seed: u64, selection: &str) -> PyResult<String> {
    let selection = parse("selection", selection)?;
    py.detach(|| {
        let tasks = repobench::generate(seed, &selection).map_err(input_error)?;
        to_json(&tasks)
    })
}

#[pyfunction]
fn generate_reach(py: Python, seed: u64, selection: &str) -> PyResult<String> {
    let selection = parse("selection", selection)?;
    py.detach(|| {
        let tasks = repobench::generate_reach(seed, &selection).map_err(input_error)?;
        to_json(&tasks)
    })
}

/// Each reply names its task by an index, so that a task with many replies crosses once.
#[pyfunction]
fn grade(py: Python, tasks: Vec<String>, replies: Vec<(usize, String)>) -> PyResult<String> {
    py.detach(|| to_json(&grade_all(&tasks, &replies)?))
}

#[pyfunction]
fn apply(py: Python, files: Files, reply: &str, format: &str) -> PyResult<String> {
    let format = parse("format", format)?;
    py.detach(|| match repobench::apply(&files, reply, format) {
        Ok(patched) => to_json(&json!({ "files": patched.files, "edits": patched.edits })),
        Err(refusal) => Err(Refused::new_err((
            refusal.reason.to_string(),
            refusal.message,
        ))),
    })
}

#[pyfunction]
fn metrics(
    py: Python,
    pairs: Vec<(String, String)>,
    language: &str,
    similarity: &str,
) -> PyResult<String> {
    let language = parse("language", language)?;
    let similarity = parse("similarity", similarity)?;
    py.detach(|| {
        let scores = repobench::metrics(&pairs, language, similarity).map_err(input_error)?;
        to_json(&scores)
    })
}

#[pyfunction]
fn mine(py: Python, repository: PathBuf, per_file: Option<usize>, seed: u64) -> PyResult<String> {
    let mut options = MineOptions::default();
    options.per_file = per_file.unwrap_or(usize::MAX);
    options.seed = seed;
    py.detach(|| {
        let rows = repobench::mine(&repository, &options).map_err(input_error)?;
        let rows: Result<Vec<_>, _> = rows.collect();
        to_json(&rows.map_err(input_error)?)
    })
}

#[pyfunction]
fn confirm_overflow(message: &str) -> PyResult<bool> {
    repobench::confirm_overflow(message).map_err(PyRuntimeError::new_err)
}

#[pyfunction]
fn is_known_refusal(message: &str) -> bool {
    repobench::is_known_refusal(message)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("EDITION", repobench::EDITION)?;
    module.add("REACH_EDITION", repobench::REACH_EDITION)?;
    module.add("InputError", module.py().get_type::<InputError>())?;
    module.add("Refused", module.py().get_type::<Refused>())?;
    module.add_function(wrap_pyfunction!(generate, module)?)?;
    module.add_function(wrap_pyfunction!(generate_reach, module)?)?;
    module.add_function(wrap_pyfunction!(grade, module)?)?;
    module.add_function(wrap_pyfunction!(apply, module)?)?;
    module.add_function(wrap_pyfunction!(metrics, module)?)?;
    module.add_function(wrap_pyfunction!(confirm_overflow, module)?)?;
    module.add_function(wrap_pyfunction!(is_known_refusal, module)?)?;
    module.add_function(wrap_pyfunction!(mine, module)?)
}
