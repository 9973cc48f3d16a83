//! When each line was written, according to git.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;

/// Fails unless git can date the lines under `root`.
pub fn check(root: &Path) -> Result<()> {
    let Some(is_shallow) = git(root, &["rev-parse", "--is-shallow-repository"])? else {
        bail!(
            "{} is not in a git repository, so its lines have no dates",
            root.display()
        );
    };
    ensure!(
        is_shallow.trim() != "true",
        "{} is a shallow clone, in which old lines look new. Run `git fetch --unshallow` first",
        root.display()
    );
    Ok(())
}

/// One for each line; none for a file that git does not track, whose age is unknown.
pub fn line_dates(root: &Path, path: &str) -> Result<Vec<Timestamp>> {
    let arguments = [
        "blame",
        "--line-porcelain",
        "--no-textconv",
        "-w",
        "-M",
        "--",
        path,
    ];
    let blame = git(root, &arguments)?.unwrap_or_default();
    Ok(blame.lines().filter_map(author_time).collect())
}

fn author_time(blame_line: &str) -> Option<Timestamp> {
    let seconds = blame_line.strip_prefix("author-time ")?.parse().ok()?;
    Timestamp::from_second(seconds).ok()
}

/// What git prints, or `None` if it fails.
fn git(root: &Path, arguments: &[&str]) -> Result<Option<String>> {
    // A repository's own configuration must not make us run its programs.
    let output = Command::new("git")
        .args(["-c", "core.fsmonitor=false", "-C"])
        .arg(root)
        .args(arguments)
        .output()
        .context("cannot run git, which --since needs")?;
    if !output.status.success() {
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&output.stdout).into_owned()))
}
