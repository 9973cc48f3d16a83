//! When each line was written, according to git.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

fn git(root: &Path, arguments: &[&str]) -> Result<Option<String>> {
    // A repository's own configuration must not make us run its programs.
    let output = Command::new("git")
        .args(["-c", "core.fsmonitor=false", "-C"])
        .arg(root)
        .args(arguments)
        .output()
        .context("cannot run git, which --since needs")?;
    Ok(output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned()))
}

pub fn check(root: &Path) -> Result<()> {
    let is_shallow = git(root, &["rev-parse", "--is-shallow-repository"])?.with_context(|| {
        format!(
            "{} is not in a git repository, so its lines have no dates",
            root.display()
        )
    })?;
    ensure!(
        is_shallow.trim() != "true",
        "{} is a shallow clone, in which old lines look new. Run `git fetch --unshallow` first",
        root.display()
    );
    Ok(())
}

/// One for each line; none for a file that git does not track, whose age is unknown.
pub fn line_dates(root: &Path, path: &str) -> Result<Vec<Timestamp>> {
    let blame = git(
        root,
        &[
            "blame",
            "--line-porcelain",
            "--no-textconv",
            "-w",
            "-M",
            "--",
            path,
        ],
    )?
    .unwrap_or_default();
    Ok(blame
        .lines()
        .filter_map(|line| {
            Timestamp::from_second(line.strip_prefix("author-time ")?.parse().ok()?).ok()
        })
        .collect())
}
