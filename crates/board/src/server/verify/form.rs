//! What can be said against an upload without any work.

use std::ops::RangeInclusive;

use repobench_edit::reach::DEFAULT_TASKS;
use repobench_report::is_all_visible;
use repobench_run::{Benchmark, MOST_TURNS, Mode};

use crate::upload::{FORMAT_VERSION, Upload};

const MOST_RUNS: usize = 50;
const MOST_NAME_BYTES: usize = 200;
/// A long task takes seconds to make.
const LADDER_TASKS: RangeInclusive<usize> = DEFAULT_TASKS as usize..=600;

pub fn check(upload: &Upload) -> Result<(), String> {
    if upload.format_version > FORMAT_VERSION {
        return Err("the upload's format is newer than this server".to_owned());
    }
    check_model(&upload.model)?;
    let has_empty_run = upload.runs.iter().any(|run| run.replies.is_empty());
    let fault = if !(1..=MOST_RUNS).contains(&upload.runs.len()) {
        format!("an upload holds 1 to {MOST_RUNS} runs")
    } else if has_empty_run || !upload.data.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        "a run has no replies, or `data` is no fingerprint".to_owned()
    } else if !has_board(upload.benchmark, upload.mode) {
        format!(
            "there is no board for `{}` {}",
            upload.benchmark, upload.mode
        )
    } else if upload.benchmark == Benchmark::Reach && !is_one_ladder(upload) {
        let (least, most) = LADDER_TASKS.into_inner();
        format!("an upload of reach holds one standard ladder, of {least} to {most} tasks")
    } else {
        return Ok(());
    };
    Err(fault)
}

fn is_one_ladder(upload: &Upload) -> bool {
    matches!(&upload.runs[..], [only] if LADDER_TASKS.contains(&only.replies.len()))
}

/// With tools, `reach` lacks a family, so its ladder is not the standard one.
fn has_board(benchmark: Benchmark, mode: Mode) -> bool {
    match (benchmark, mode) {
        (_, Mode::OneReply) | (Benchmark::Edit, Mode::Agent) => true,
        (Benchmark::Edit | Benchmark::Reach, Mode::Turns { turns }) => {
            (2..=MOST_TURNS).contains(&turns)
        }
        (Benchmark::Edit, Mode::Tools { turns, .. }) => (1..=MOST_TURNS).contains(&turns),
        _ => false,
    }
}

pub fn check_model(name: &str) -> Result<(), String> {
    check_name("the model's", name)?;
    if name.to_lowercase().starts_with("control/") {
        return Err("controls are not ranked".to_owned());
    }
    Ok(())
}

pub fn check_name(whose: &str, name: &str) -> Result<(), String> {
    if name.len() <= MOST_NAME_BYTES && is_all_visible(name) {
        return Ok(());
    }
    Err(format!(
        "{whose} name must be 1 to {MOST_NAME_BYTES} bytes of visible characters, with single spaces between words"
    ))
}
