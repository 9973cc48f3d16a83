//! A run on disk: a manifest, the tasks, and a log that only ever grows.

use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use repobench_common::jsonl;
use repobench_edit::reach::Ladder;
use repobench_model::{Prices, Secrets, Settings};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::entry::{Entry, Event, Graded, Question};
use crate::log::WholePart;
use crate::manifest::{FORMAT_VERSION, Manifest};
use crate::plan::Plan;
use crate::state::State;
use crate::task::Task;

const MANIFEST: &str = "manifest.json";
const TASKS: &str = "tasks.jsonl";
const LOG: &str = "log.jsonl";

pub struct RunFolder {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// Open and locked, in a folder that is being written.
    log: Option<File>,
}

impl RunFolder {
    pub fn is_at(path: &Path) -> bool {
        path.join(MANIFEST).exists()
    }

    pub fn check_unused(path: &Path) -> Result<()> {
        let is_used = match fs::read_dir(path) {
            Ok(mut entries) => entries.next().is_some(),
            Err(_) => path.exists(),
        };
        ensure!(
            !is_used,
            "{0} exists already and is never overwritten. Choose another --out. \
             An interrupted `run` goes on with `repobench resume {0}`",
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
        Ok(Self {
            path: path.to_owned(),
            manifest: read_manifest(path)?,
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
        folder.whole_log()?.mend(folder.log())?;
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
        let path = self.path.display();
        match log.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("another process is working on {path}, and holds its lock")
            }
            // Some cluster file systems have no locks.
            Err(TryLockError::Error(error)) => eprintln!("warning: cannot lock {path}: {error}"),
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

    fn whole_log(&self) -> Result<WholePart> {
        let file = File::open(self.path.join(LOG))
            .with_context(|| format!("cannot open the log of {}", self.path.display()))?;
        Ok(WholePart::of(&file, Entry::is_whole)?)
    }

    /// Whether it has neither its tasks nor any answer, so that nothing is lost with it.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.manifest.prepared.is_none() && self.entries()?.next().is_none())
    }

    /// Removes a run that never got an answer.
    pub fn discard(&self) {
        for name in [MANIFEST, TASKS, LOG] {
            let _ = fs::remove_file(self.path.join(name));
        }
        let _ = fs::remove_dir(&self.path);
    }

    pub fn save_manifest(&self) -> Result<()> {
        let text = serde_json::to_string_pretty(&self.manifest)? + "\n";
        if let Some(settings) = &self.manifest.settings {
            let own_texts = [&self.manifest.setup.system_prompt, &self.manifest.label];
            let own_text: String = own_texts.into_iter().flatten().cloned().collect();
            ensure!(
                !Secrets::are_in(settings) && !Secrets::of(settings).appear_in(&own_text),
                "a setting holds a key, and settings are stored with the run. \
                 Pass the key in an environment variable instead"
            );
        }
        let draft = self.path.join("manifest.json.new");
        fs::write(&draft, text)
            .and_then(|()| fs::rename(&draft, self.path.join(MANIFEST)))
            .with_context(|| format!("cannot write the manifest of {}", self.path.display()))
    }

    pub(crate) fn tasks_writer(&self) -> Result<BufWriter<File>> {
        let file = File::create(self.path.join(TASKS))?;
        Ok(BufWriter::with_capacity(1 << 16, file))
    }

    /// All or nothing.
    pub(crate) fn replace_tasks(&self, tasks: &[Task]) -> Result<()> {
        let draft = self.path.join("tasks.jsonl.new");
        let mut file = File::create(&draft)?;
        tasks.iter().try_for_each(|task| task.write(&mut file))?;
        file.sync_data()?;
        Ok(fs::rename(draft, self.path.join(TASKS))?)
    }

    pub fn task_lines(&self) -> Result<Box<dyn Iterator<Item = Result<jsonl::Line>>>> {
        if self.manifest.tasks() == 0 {
            return Ok(Box::new(std::iter::empty()));
        }
        let path = self.path.join(TASKS);
        if self.manifest.plan.ladder().is_none() {
            return Ok(Box::new(jsonl::lines(&path)?));
        }
        let length = self.whole_tasks()?.length;
        let whole = jsonl::open(&path)?.take(length);
        Ok(Box::new(jsonl::lines_of(whole, path.display().to_string())))
    }

    /// A ladder's tasks grow like the log, so a crash may tear the last.
    fn whole_tasks(&self) -> Result<WholePart> {
        let file = File::open(self.path.join(TASKS))
            .with_context(|| format!("cannot open the tasks of {}", self.path.display()))?;
        let is_whole = |line: &[u8]| serde_json::from_slice::<IgnoredAny>(line).is_ok();
        Ok(WholePart::of(&file, is_whole)?)
    }

    pub(crate) fn tasks_appender(&self) -> Result<File> {
        let file = File::options().append(true).open(self.path.join(TASKS))?;
        self.whole_tasks()?.mend(&file)?;
        Ok(file)
    }

    pub fn tasks(&self) -> Result<impl Iterator<Item = Result<Task>>> {
        let lines = self.task_lines()?;
        Ok(lines.map(|line| read_task(&self.manifest.plan, &line?)))
    }

    /// Each asking of this task.
    pub fn questions(&self, id: &str) -> impl Iterator<Item = Question> {
        (0..self.manifest.repeats).map(|repeat| Question::new(id, repeat))
    }

    pub(crate) fn entries(&self) -> Result<impl Iterator<Item = Result<Entry>> + use<>> {
        let path = self.path.join(LOG);
        let file = File::open(&path).with_context(|| format!("cannot open {}", path.display()))?;
        let whole = file.take(self.whole_log()?.length);
        let benchmark = self.manifest.plan.benchmark();
        let is_round = self.manifest.plan.round().is_some();
        let prices = self.manifest.settings.as_ref().and_then(Settings::prices);
        let lines = jsonl::lines_of(whole, path.display().to_string());
        Ok(lines.map(move |line| Ok(priced(Entry::read(benchmark, is_round, &line?)?, prices))))
    }

    /// Where the run stands, with what `keep` makes of each answer.
    pub fn state<T>(&self, keep: impl FnMut(&Question, Graded) -> Result<T>) -> Result<State<T>> {
        State::fold(self.entries()?, keep)
    }

    /// The same, with every answer whole.
    pub fn whole_state(&self) -> Result<State<Graded>> {
        self.state(|_, graded| Ok(graded))
    }

    pub(crate) fn append(&self, entry: &Entry) -> Result<()> {
        let path = self.path.display();
        jsonl::write(&mut self.log(), entry).with_context(|| {
            format!(
                "cannot write to the log of {path}. Make room, then run `repobench resume {path}`"
            )
        })
    }

    pub(crate) fn sync(&self) -> Result<()> {
        Ok(self.log().sync_data()?)
    }
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let file = folder.join(MANIFEST);
    let folder = folder.display();
    let text = fs::read_to_string(&file)
        .with_context(|| format!("{folder} is not a run folder: cannot read its {MANIFEST}"))?;
    let damaged = || format!("{} is damaged", file.display());
    let text = text.trim_start_matches('\u{feff}');
    // A newer layout may not parse, so the version is read first.
    let value: Value = serde_json::from_str(text).with_context(damaged)?;
    let version = value["format_version"].as_u64().unwrap_or(0);
    ensure!(
        version <= FORMAT_VERSION.into(),
        "{folder} has format version {version}; update repobench to read it"
    );
    let manifest: Manifest = serde_json::from_value(value).with_context(damaged)?;
    ensure!(
        manifest.plan.ladder().is_none_or(Ladder::is_sound),
        damaged()
    );
    Ok(manifest)
}

/// Prices that `resume` was given count for the earlier answers too.
fn priced(mut entry: Entry, prices: Option<Prices>) -> Entry {
    let usage = match &mut entry.event {
        Event::Answered(graded) | Event::Regraded(graded) => &mut graded.answer.usage,
        Event::Turn(answer) | Event::Reopened(answer) => &mut answer.usage,
        Event::Fault(failure) => &mut failure.usage,
    };
    usage.price_at(prices);
    entry
}

fn read_task(plan: &Plan, line: &jsonl::Line) -> Result<Task> {
    Ok(match plan {
        Plan::Edit { .. } if plan.round().is_some() => match line.parse() {
            Ok(revealed) => Task::Edit(revealed),
            Err(_) => Task::Sealed(line.parse()?),
        },
        Plan::Edit { .. } => Task::Edit(line.parse()?),
        Plan::Reach { .. } => Task::Reach(line.parse()?),
        Plan::Complete { .. } | Plan::Pipeline { .. } => Task::Line(line.parse()?),
        Plan::Retrieve { retriever, .. } => Task::Rank {
            task: line.parse()?,
            method: retriever.method,
        },
    })
}
