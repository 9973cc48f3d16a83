//! Which commit wrote each line, according to git.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use repobench_syntax::sources::read_text;
use rustc_hash::FxHashMap;

const IGNORED_COMMITS: &str = ".git-blame-ignore-revs";
/// Looks for copies in all files of every commit, down to 20 letters and digits.
const FOLLOWING: [&str; 5] = ["-w", "-M", "-C", "-C", "-C20"];

pub struct History {
    root: PathBuf,
    /// Commits that only reformat, by their full hashes.
    ignored: Vec<String>,
    /// Nothing older is wanted, so git need not look further back.
    since: Option<Timestamp>,
}

#[derive(Clone)]
pub struct Origin {
    /// Empty for a line that is not committed yet.
    pub commit: String,
    pub written: Timestamp,
}

impl History {
    /// Fails unless git can date the lines under `root`.
    pub fn of(root: &Path, since: Option<Timestamp>) -> Result<Self> {
        let mut history = Self {
            root: root.to_owned(),
            ignored: Vec::new(),
            since,
        };
        let Some(top) = history.ask(&["rev-parse", "--show-toplevel"])? else {
            bail!(
                "{} is not in a git repository, so its lines have no dates or commits",
                root.display()
            );
        };
        ensure!(
            history
                .ask(&["rev-parse", "--is-shallow-repository"])?
                .as_deref()
                != Some("true"),
            "{} is a shallow clone, in which old lines look new. Run `git fetch --unshallow` first",
            root.display()
        );
        history.ignored = history.ignored_commits(&Path::new(&top).join(IGNORED_COMMITS))?;
        Ok(history)
    }

    /// A commit that the clone does not have wrote none of its lines.
    fn ignored_commits(&self, file: &Path) -> Result<Vec<String>> {
        let mut commits = Vec::new();
        for (number, line) in (1..).zip(read_text(file).unwrap_or_default().lines()) {
            let hash = line.split('#').next().unwrap_or_default().trim();
            ensure!(
                hash.chars().all(|digit| digit.is_ascii_hexdigit()),
                "{}, line {number}: `{hash}` is not the hash of a commit",
                file.display()
            );
            if !hash.is_empty() {
                commits.extend(self.ask(&[
                    "rev-parse",
                    "--verify",
                    &format!("{hash}^{{commit}}"),
                ])?);
            }
        }
        Ok(commits)
    }

    /// One for each line, or none for a file that git does not track. A line's is `None` if git
    /// can trace it only to an ignored commit.
    pub fn origins(&self, path: &str) -> Result<Vec<Option<Origin>>> {
        let since = self.since.map(|time| format!("--since={time}"));
        let mut arguments = vec![
            "blame",
            "--porcelain",
            "--no-textconv",
            "--no-ignore-revs-file",
        ];
        arguments.extend(FOLLOWING);
        arguments.extend(
            self.ignored
                .iter()
                .flat_map(|commit| ["--ignore-rev", commit]),
        );
        arguments.extend(since.as_deref());
        arguments.extend(["--", path]);
        let blame = self.run(&arguments)?;
        ensure!(
            blame.status.success()
                || self
                    .ask(&["cat-file", "-e", &format!("HEAD:./{path}")])?
                    .is_none(),
            "git cannot date the lines of {path}: {}",
            String::from_utf8_lossy(&blame.stderr).trim()
        );
        Ok(self.read_blame(&String::from_utf8_lossy(&blame.stdout)))
    }

    /// Each line follows a header that starts with its commit, whose details come only once.
    fn read_blame(&self, blame: &str) -> Vec<Option<Origin>> {
        let mut times: FxHashMap<&str, Timestamp> = FxHashMap::default();
        let mut origins = Vec::new();
        let mut current = None;
        for line in blame.lines() {
            let commit = *current.get_or_insert_with(|| line.split(' ').next().unwrap_or_default());
            times.extend(author_time(line).map(|time| (commit, time)));
            if line.starts_with('\t') {
                origins.push(
                    times
                        .get(commit)
                        .and_then(|&time| self.origin(commit, time)),
                );
                current = None;
            }
        }
        origins
    }

    fn origin(&self, commit: &str, written: Timestamp) -> Option<Origin> {
        let is_committed = commit.contains(|digit| digit != '0');
        let commit = if is_committed {
            commit.to_owned()
        } else {
            String::new()
        };
        (!self.ignored.contains(&commit)).then_some(Origin { commit, written })
    }

    /// What git prints, or `None` if it fails.
    fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = self.run(arguments)?;
        let printed = String::from_utf8_lossy(&output.stdout);
        Ok(output
            .status
            .success()
            .then(|| printed.trim_end_matches(['\r', '\n']).to_owned()))
    }

    fn run(&self, arguments: &[&str]) -> Result<Output> {
        // A repository's own configuration must not make us run its programs.
        Command::new("git")
            .args(["-c", "core.fsmonitor=false", "-C"])
            .arg(&self.root)
            .args(arguments)
            .output()
            .context("cannot run git, which dates the lines")
    }
}

fn author_time(blame_line: &str) -> Option<Timestamp> {
    let seconds = blame_line.strip_prefix("author-time ")?.parse().ok()?;
    Timestamp::from_second(seconds).ok()
}
