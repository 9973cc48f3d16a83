//! A task of `edit` or `reach`: how it is put in each mode, and how its files are graded.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use repobench_common::{FolderChanges, Message};
use repobench_patch::internal::{Purpose, Request};

use crate::generate::{echo_rule, request_in};
use crate::grade::{
    ChangedFiles, Finding, Refusal, Verdict, WorkEnd, findings_in_files, findings_in_reply,
    grade_files, grade_folder, read_reply,
};
use crate::reach::{ReachFamily, ReachTask};
use crate::task::{Goal, Task};

const ROLE: &str = "You edit source code. Make exactly the changes that the task asks for and no \
    others. Spacing and line wrapping are not judged, unless they carry meaning; every token and \
    comment is.";
const IN_A_FOLDER: &str = "The project is in the current folder. Edit its files in place, and \
    leave no new ones. It need not build. Ask no questions, for no one will answer.";
const TRY_AGAIN: &str = "No file has changed. Reply again with all of the edits, in the same \
    format, against the files as they were given.";

#[derive(Clone, Copy)]
pub enum Assignment<'a> {
    Edit(&'a Task),
    Reach(&'a ReachTask),
}

impl<'a> Assignment<'a> {
    pub(super) fn goal(self) -> Goal<'a> {
        match self {
            Self::Edit(task) => task.goal(),
            Self::Reach(task) => task.goal(),
        }
    }

    pub fn files(self) -> &'a BTreeMap<String, String> {
        self.goal().files
    }

    fn messages(self) -> &'a [Message] {
        match self {
            Self::Edit(task) => &task.messages,
            Self::Reach(task) => &task.messages,
        }
    }

    /// Working out the files' text is the task itself.
    fn hides_its_files(self) -> bool {
        matches!(self, Self::Reach(task) if task.family == ReachFamily::NoisyHistory)
    }

    /// A log's line numbers count in its listings, so a reach task keeps them.
    pub fn request(self) -> Result<&'a str> {
        let message = self.messages().last().map_or("", |last| &last.content);
        let request = match self {
            Self::Edit(_) => request_in(message),
            Self::Reach(_) => Some(message),
        };
        request.with_context(|| {
            let id = self.goal().id;
            format!("the prompt of {id} is not as `generate` writes it, so its request is unknown")
        })
    }

    /// The sentence on echo limits, which a user's own prompt cannot state.
    pub fn echo_rule(self) -> Option<String> {
        self.goal().echo_limits.map(echo_rule)
    }

    pub fn prompt_for_tools(self, turns: u32) -> Result<Vec<Message>> {
        ensure!(
            !self.hides_its_files(),
            "{} cannot be asked with --tools, which would show the text that it asks the model \
             to work out",
            self.goal().id
        );
        let system = format!(
            "{ROLE}\n\nRead and edit the project's files with the tools. Paths are relative to \
             the project's root. You have {turns} turns, and may make several calls in each, \
             which are carried out in order. When the task is done, reply without a tool call."
        );
        let user = match self {
            Self::Edit(_) => {
                let paths = self.files().keys().map(|path| format!("{path}\n"));
                let tree: String = paths.collect();
                format!("# Files\n\n{tree}\n# Task\n\n{}", self.request()?)
            }
            Self::Reach(_) => self.request()?.to_owned(),
        };
        Ok(vec![
            Message::new("system", system),
            Message::new("user", user),
        ])
    }

    pub fn prompt_for_agent(self) -> Result<Vec<Message>> {
        ensure!(
            matches!(self, Self::Edit(_)),
            "an agent could run the log of a reach task as a program, so it is not given one"
        );
        Ok(vec![
            Message::new("system", format!("{ROLE} {IN_A_FOLDER}")),
            Message::new("user", format!("# Task\n\n{}", self.request()?)),
        ])
    }

    /// All that the model was shown. A comment from these texts is no placeholder.
    pub(super) fn known_texts(self) -> BTreeMap<String, String> {
        let mut texts = self.files().clone();
        texts.insert(String::new(), self.request().unwrap_or_default().to_owned());
        texts
    }

    /// What to tell the model of a reply that cannot be applied.
    pub fn objection(self, reply: &str) -> Option<String> {
        let known = self.known_texts();
        let blind = Goal {
            expected: &known,
            ..self.goal()
        };
        let mut refusal = match read_reply(&blind, reply).files {
            Ok(changed) if changed.is_empty() => Refusal::of_no_change(),
            Ok(_) => return None,
            Err(refusal) => refusal,
        };
        if self.hides_its_files() {
            refusal = fault_of_form(&blind, reply)?;
        }
        Some(format!(
            "Your reply cannot be applied. {}\n\n{TRY_AGAIN}",
            refusal.message
        ))
    }

    pub fn findings_in_reply(self, reply: &str) -> Vec<Finding> {
        findings_in_reply(&self.goal(), reply)
    }

    pub fn findings_in_files(self, changed: &ChangedFiles) -> Vec<Finding> {
        findings_in_files(&self.goal(), changed)
    }

    pub fn grade_files(self, changed: &ChangedFiles, end: WorkEnd) -> Verdict {
        grade_files(&self.goal(), changed, end)
    }

    pub fn grade_folder(self, changes: &FolderChanges, end: WorkEnd) -> Verdict {
        grade_folder(&self.goal(), changes, end)
    }
}

/// What is wrong with a reply, whatever the files hold. Even "not found" would say that the model
/// has slipped.
fn fault_of_form(goal: &Goal, reply: &str) -> Option<Refusal> {
    let blank = goal.files.keys().map(|path| (path.clone(), String::new()));
    let blank: BTreeMap<String, String> = blank.collect();
    let purpose = Purpose::Grade { expected: &blank };
    let reading = Request::read(&blank, reply, Some(goal.format), purpose);
    reading.err().map(Refusal::from)
}
