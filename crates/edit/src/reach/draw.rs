//! Makes the task of a slot.

use repobench_patch::Format;

use super::families;
use super::prompt::messages;
use super::script::{Brief, Files, Reading, Script};
use super::selection::ReachSlot;
use super::task::{FORMAT_VERSION, REACH_EDITION, ReachTask};
use crate::program::{DOMAINS, Printer};
use crate::task::changes_between;

impl ReachSlot {
    pub fn generate(&self) -> ReachTask {
        self.task_of(&*self.script())
    }

    pub(super) fn script(&self) -> Box<dyn Script> {
        let mut scripts = (0..).map(|attempt| self.draw_script(attempt));
        // In a very short log, the steps may cancel out.
        let leads_somewhere = |script: &dyn Script| {
            script.replay(&|_| Reading::Right) != script.replay(&|_| Reading::LeftOut)
        };
        scripts
            .find(|script| leads_somewhere(&**script))
            .expect("the draws never end")
    }

    fn draw_script(&self, attempt: u32) -> Box<dyn Script> {
        let mut dice = self.dice(&format!("script {attempt}"));
        let domain = &DOMAINS[dice.below(DOMAINS.len())];
        let printer = Printer::new(self.language, domain.project);
        families::draw(
            self.family,
            Brief {
                dice,
                printer,
                domain,
                steps: self.steps as usize,
            },
        )
    }

    pub(super) fn task_of(&self, script: &dyn Script) -> ReachTask {
        let files = script.files();
        let mut expected = script.replay(&|_| Reading::Right);
        expected.retain(|path, text| files[path] != *text);
        ReachTask {
            id: self.id(),
            format_version: FORMAT_VERSION,
            edition: REACH_EDITION,
            seed: self.seed,
            family: self.family,
            language: self.language,
            format: self.format,
            steps: self.steps,
            draw: self.draw,
            messages: messages(self.format, script),
            solution: reply_that_makes(self.format, &files, &expected),
            files,
            expected,
        }
    }
}

pub fn reply_that_makes(format: Format, files: &Files, result: &Files) -> String {
    format.render(&changes_between(files, result))
}
