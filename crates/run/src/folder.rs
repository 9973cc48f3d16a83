//! A run on disk: a manifest, the tasks, and a log that only ever grows.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use repobench_common::jsonl;
use repobench_model::{Answer, Secrets, Settings};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::manifest::{FORMAT_VERSION, Manifest};

const MANIFEST: &str = "manifest.json";
const TASKS: &str = "tasks.jsonl";
const LOG: &str = "log.jsonl";

/// One line of the log: an answer with its verdict, or a fault. A later answer replaces an earlier one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    /// Counts from 0.
    #[serde(default)]
    pub repeat: u32,
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The answer is an earlier line's, so it was not paid for again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regraded: bool,
}

impl Entry {
    pub fn answered(id: &str, repeat: u32, answer: Answer, verdict: impl Serialize) -> Self {
        Self {
            id: id.to_owned(),
            repeat,
            answer,
            verdict: Some(serde_json::json!(verdict)),
            error: None,
            regraded: false,
        }
    }

    pub fn failed(id: &str, repeat: u32, error: String) -> Self {
        Self {
            id: id.to_owned(),
            repeat,
            answer: Answer::default(),
            verdict: None,
            error: Some(error),
            regraded: false,
        }
    }
}

pub struct RunFolder {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// Open and locked, in a folder that is being written.
    log: Option<File>,
}

impl RunFolder {
    pub fn check_unused(path: &Path) -> Result<()> {
        let is_used =
            fs::read_dir(path).map_or(path.exists(), |mut entries| entries.next().is_some());
        ensure!(
            !is_used,
            "{0} exists already and is never overwritten. Choose another --out. An interrupted `run` goes on with `repobench resume {0}`",
            path.display()
        );
        Ok(())
    }

    pub fn create(path: &Path, manifest: Manifest) -> Result<Self> {
        Self::check_unused(path)?;
        fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
        let log = File::options()
            .append(true)
            .create_new(true)
            .open(path.join(LOG))
            .with_context(|| format!("cannot start a run in {}", path.display()))?;
        let mut folder = Self {
            path: path.to_owned(),
            manifest,
            log: None,
        };
        folder.lock(log)?;
        folder.save_manifest().inspect_err(|_| folder.discard())?;
        Ok(folder)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(MANIFEST);
        let text = fs::read_to_string(&file).with_context(|| {
            format!(
                "{} is not a run folder: cannot read its {MANIFEST}",
                path.display()
            )
        })?;
        let broken = || format!("{} is damaged", file.display());
        let value: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(broken)?;
        let version = value["format_version"].as_u64().unwrap_or(0);
        ensure!(
            version <= FORMAT_VERSION.into(),
            "{} has format version {version}; update repobench to read it",
            path.display()
        );
        Ok(Self {
            path: path.to_owned(),
            manifest: serde_json::from_value(value).with_context(broken)?,
            log: None,
        })
    }

    /// Opens the run to add to it, and drops a last line that a crash has torn.
    pub fn reopen(path: &Path) -> Result<Self> {
        let mut folder = Self::open(path)?;
        folder.lock(
            File::options()
                .append(true)
                .create(true)
                .open(path.join(LOG))?,
        )?;
        let (length, lacks_newline) = folder.whole_log()?;
        let mut log = folder.log();
        log.set_len(length)?;
        log.write_all(if lacks_newline { b"\n" } else { b"" })?;
        Ok(folder)
    }

    pub fn how_to_finish(&self) -> String {
        if self.manifest.has_brought_replies() {
            "Add the missing replies, and run `repobench grade` again with a new --out".to_owned()
        } else {
            format!(
                "Finish the run with `repobench resume {}`",
                self.path.display()
            )
        }
    }

    fn lock(&mut self, log: File) -> Result<()> {
        match log.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!(
                    "another process is working on {}, and holds its lock",
                    self.path.display()
                )
            }
            // Some cluster file systems have no locks.
            Err(TryLockError::Error(error)) => {
                eprintln!("warning: cannot lock {}: {error}", self.path.display())
            }
            Ok(()) => {}
        }
        self.log = Some(log);
        Ok(())
    }

    fn log(&self) -> &File {
        self.log
            .as_ref()
            .expect("only a created or reopened run is written to")
    }

    /// The length of the log without a torn last line, and whether its last line lacks only the newline.
    fn whole_log(&self) -> Result<(u64, bool)> {
        let mut file = File::open(self.path.join(LOG))
            .with_context(|| format!("cannot open the log of {}", self.path.display()))?;
        let length = file.metadata()?.len();
        let mut start = length;
        let tail = loop {
            start = start.saturating_sub((length - start).max(1 << 16));
            file.seek(std::io::SeekFrom::Start(start))?;
            let mut tail = Vec::new();
            (&file).take(length - start).read_to_end(&mut tail)?;
            match memchr::memrchr(b'\n', &tail) {
                Some(end) => break tail.split_off(end + 1),
                None if start == 0 => break tail,
                None => {}
            }
        };
        let is_whole = serde_json::from_slice::<Entry>(&tail).is_ok();
        Ok((
            if is_whole {
                length
            } else {
                length - tail.len() as u64
            },
            is_whole,
        ))
    }

    /// Removes a run that never got an answer.
    pub fn discard(&self) {
        [MANIFEST, TASKS, LOG]
            .iter()
            .for_each(|name| drop(fs::remove_file(self.path.join(name))));
        let _ = fs::remove_dir(&self.path);
    }

    pub fn save_manifest(&self) -> Result<()> {
        let text = serde_json::to_string_pretty(&self.manifest)? + "\n";
        let holds_key = self
            .manifest
            .settings
            .as_ref()
            .is_some_and(|settings| Secrets::of(settings).appear_in(&text));
        ensure!(
            !holds_key,
            "a setting holds a key, and settings are stored with the run. Pass the key in an environment variable instead"
        );
        let draft = self.path.join("manifest.json.new");
        fs::write(&draft, text)
            .and_then(|()| fs::rename(&draft, self.path.join(MANIFEST)))
            .with_context(|| format!("cannot write the manifest of {}", self.path.display()))
    }

    pub fn tasks_writer(&self) -> Result<BufWriter<File>> {
        Ok(BufWriter::with_capacity(
            1 << 16,
            File::create(self.path.join(TASKS))?,
        ))
    }

    pub fn task_lines(&self) -> Result<impl Iterator<Item = Result<jsonl::Line>> + use<>> {
        let count = self
            .manifest
            .prepared
            .as_ref()
            .map_or(0, |prepared| prepared.tasks);
        Ok((count > 0)
            .then(|| jsonl::lines(&self.path.join(TASKS)))
            .transpose()?
            .into_iter()
            .flatten())
    }

    pub fn tasks<T: DeserializeOwned>(&self) -> Result<impl Iterator<Item = Result<T>> + use<T>> {
        Ok(self.task_lines()?.map(|line| line?.parse()))
    }

    pub fn entries(&self) -> Result<impl Iterator<Item = Result<Entry>> + use<>> {
        let path = self.path.join(LOG);
        let whole = File::open(&path)
            .with_context(|| format!("cannot open {}", path.display()))?
            .take(self.whole_log()?.0);
        // Prices that `resume` was given count for the earlier answers too.
        let prices = self.manifest.settings.as_ref().and_then(Settings::prices);
        Ok(
            jsonl::lines_of(whole, path.display().to_string()).map(move |line| {
                let mut entry: Entry = line?.parse()?;
                entry.answer.usage.cost = entry
                    .answer
                    .usage
                    .cost
                    .or_else(|| prices?.of(entry.answer.usage));
                Ok(entry)
            }),
        )
    }

    /// For each task and repeat, its latest answer or, failing that, its latest fault.
    pub fn latest_entries(&self) -> Result<HashMap<(String, u32), Entry>> {
        let mut latest: HashMap<(String, u32), Entry> = HashMap::new();
        for entry in self.entries()? {
            let entry = entry?;
            let key = (entry.id.clone(), entry.repeat);
            if entry.verdict.is_some()
                || latest
                    .get(&key)
                    .is_none_or(|earlier| earlier.verdict.is_none())
            {
                latest.insert(key, entry);
            }
        }
        Ok(latest)
    }

    pub fn append(&self, entry: &Entry) -> Result<()> {
        jsonl::write(&mut self.log(), entry).with_context(|| {
            format!(
                "cannot write to the log of {0}. Make room, then run `repobench resume {0}`",
                self.path.display()
            )
        })
    }

    pub fn sync(&self) -> Result<()> {
        Ok(self.log().sync_data()?)
    }
}
