//! The native half of the Python package. Records cross as JSON text, and all work runs without the GIL.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use rayon::prelude::*;
use repobench::{MineOptions, Task};
use serde::de::DeserializeOwned;
use serde_json::json;

create_exception!(repobench, InputError, PyValueError, "An argument that cannot be used. The message names the cause.");
create_exception!(
    repobench,
    Refused,
    PyException,
    "A reply that cannot be applied. Its arguments are the reason and a message."
);

fn input_error(error: impl std::fmt::Display) -> PyErr {
    InputError::new_err(error.to_string())
}

fn parse<T: DeserializeOwned>(what: &str, text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        input_error(format!("invalid {what}: {}", message.split(" at line ").next().unwrap_or_default()))
    })
}

fn to_json(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(input_error)
}

#[pyfunction]
fn generate(py: Python, seed: u64, selection: &str) -> PyResult<String> {
    py.detach(|| to_json(&repobench::generate(seed, &parse("selection", selection)?).map_err(input_error)?))
}

/// Each reply names its task by an index, so that a task with many replies crosses once.
#[pyfunction]
fn grade(py: Python, tasks: Vec<String>, replies: Vec<(usize, String)>) -> PyResult<String> {
    py.detach(|| {
        let tasks: Vec<Task> = tasks.par_iter().map(|task| parse("task", task)).collect::<PyResult<_>>()?;
        let is_sound =
            |task: &&Task| !task.expected.is_empty() && task.expected.keys().all(|path| task.files.contains_key(path));
        if let Some(task) = tasks.iter().find(|task| !is_sound(task)) {
            return Err(input_error(format!(
                "in the task {}, `expected` must name one or more of its `files`",
                task.id
            )));
        }
        let grade = |(index, reply): &(usize, String)| Some(repobench::grade(tasks.get(*index)?, reply));
        to_json(
            &replies
                .par_iter()
                .map(grade)
                .collect::<Option<Vec<_>>>()
                .ok_or_else(|| input_error("a reply has no task"))?,
        )
    })
}

#[pyfunction]
fn apply(py: Python, files: BTreeMap<String, String>, reply: &str, format: &str) -> PyResult<String> {
    py.detach(|| match repobench::apply(&files, reply, parse("format", format)?) {
        Ok(patched) => to_json(&json!({ "files": patched.files, "edits": patched.edits })),
        Err(refusal) => Err(Refused::new_err((refusal.reason.to_string(), refusal.message))),
    })
}

#[pyfunction]
fn metrics(py: Python, pairs: Vec<(String, String)>, language: &str, similarity: &str) -> PyResult<String> {
    py.detach(|| {
        to_json(
            &repobench::metrics(&pairs, parse("language", language)?, parse("similarity", similarity)?)
                .map_err(input_error)?,
        )
    })
}

#[pyfunction]
fn mine(py: Python, repository: PathBuf, per_file: Option<usize>, seed: u64) -> PyResult<String> {
    let mut options = MineOptions::default();
    (options.per_file, options.seed) = (per_file.unwrap_or(usize::MAX), seed);
    py.detach(|| {
        to_json(
            &repobench::mine(&repository, &options)
                .and_then(Iterator::collect::<Result<Vec<_>, _>>)
                .map_err(input_error)?,
        )
    })
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("EDITION", repobench::EDITION)?;
    module.add("InputError", module.py().get_type::<InputError>())?;
    module.add("Refused", module.py().get_type::<Refused>())?;
    module.add_function(wrap_pyfunction!(generate, module)?)?;
    module.add_function(wrap_pyfunction!(grade, module)?)?;
    module.add_function(wrap_pyfunction!(apply, module)?)?;
    module.add_function(wrap_pyfunction!(metrics, module)?)?;
    module.add_function(wrap_pyfunction!(mine, module)?)
}
