//! The transcript as a task: its log, the comments to add, and its replay.

use super::agent::{Agent, Desk, Phase, Turn};
use super::tools::{Buffer, Call, RULES};
use crate::reach::prompt::{NUMBERS_ARE_NO_TEXT, numbered_listing};
use crate::reach::rule_file::{Rule, RuleFile, RuleMaker, module_paths};
use crate::reach::script::{Brief, Files, LogEntry, Reading, Script, Wording};

const MOST_RULES: usize = 120;
const STEPS_FOR_THREE_FILES: usize = 64;

/// A comment to add to a line of the final text.
struct Tag {
    position: usize,
    comment: String,
}

struct Source {
    file: RuleFile,
    final_rules: Vec<Rule>,
    tags: Vec<Tag>,
}

pub struct Transcript {
    sources: Vec<Source>,
    build_files: Files,
    /// Each with the position of its file.
    calls: Vec<(usize, Call)>,
    log: Vec<LogEntry>,
}

pub fn draw(mut brief: Brief) -> Transcript {
    let size = brief.size().min(MOST_RULES);
    let count = if brief.steps < STEPS_FOR_THREE_FILES {
        2
    } else {
        3
    };
    let paths = module_paths(&mut brief, count);
    let mut maker = RuleMaker::new(&mut brief.dice);
    let files: Vec<RuleFile> = paths
        .iter()
        .map(|path| RuleFile::new(&mut brief, &mut maker, path, size))
        .collect();
    let mut agent = Agent {
        dice: brief.dice,
        maker,
        steps: brief.steps,
    };
    let mut desks: Vec<Desk> = files
        .iter()
        .map(|file| Desk::of(file, &mut agent.dice))
        .collect();
    let mut transcript = Transcript {
        sources: Vec::new(),
        build_files: RuleFile::build_files(&files),
        calls: Vec::new(),
        log: Vec::new(),
    };
    transcript.record(&mut agent, &mut desks);

    let mut tickets = agent.dice.shuffled(100..=999).into_iter();
    let marker = brief.printer.language.line_comment();
    let mut comment = || format!("{marker} OPS-{}", tickets.next().unwrap_or_default());
    let ends: Vec<_> = desks
        .into_iter()
        .map(|desk| (desk.tags(&mut comment), desk.buffer.rules))
        .collect();
    for (file, (tags, final_rules)) in files.into_iter().zip(ends) {
        transcript.sources.push(Source {
            file,
            final_rules,
            tags,
        });
    }
    transcript
}

impl Desk<'_> {
    fn tags(&self, comment: &mut impl FnMut() -> String) -> Vec<Tag> {
        let rules = self.buffer.rules.iter().enumerate();
        let watched = rules.filter(|(_, rule)| self.watched.contains(&rule.id));
        watched
            .map(|(position, _)| Tag {
                position,
                comment: comment(),
            })
            .collect()
    }
}

impl Transcript {
    /// Lets the agent work until it has made its steps and has nothing left to take back.
    fn record(&mut self, agent: &mut Agent, desks: &mut [Desk]) {
        let mut steps_left = agent.steps;
        while steps_left > 0 || desks.iter().any(|desk| desk.phase != Phase::Settled) {
            let may_stash = desks.iter().all(|desk| desk.phase != Phase::Stashed);
            let at = agent.dice.below(desks.len());
            let desk = &mut desks[at];
            if steps_left == 0 && desk.phase == Phase::Settled {
                continue;
            }
            let Turn {
                call,
                text,
                is_step,
            } = agent.turn(desk, may_stash);
            desk.buffer.carry_out(call, Reading::Right, desk.file);
            steps_left -= usize::from(is_step);
            self.calls.push((at, call));
            self.log.push(LogEntry {
                text,
                is_step,
                symbol: desk.file.name().to_owned(),
            });
        }
    }
}

impl Source {
    /// The final text with the edits of a reader who believes that it holds `believed`.
    fn tagged(&self, believed: &[Rule]) -> String {
        let statement = |rule: &Rule| match self
            .tags
            .iter()
            .find(|tag| believed[tag.position].id == rule.id)
        {
            Some(tag) => format!(
                "{}  {}",
                self.file.statement(&believed[tag.position]),
                tag.comment
            ),
            None => self.file.statement(rule),
        };
        self.file.text_round(self.final_rules.iter().map(statement))
    }
}

impl Script for Transcript {
    fn log(&self) -> &[LogEntry] {
        &self.log
    }

    fn wording(&self) -> Wording {
        let mut listings = String::new();
        let mut request =
            "You are given the files as they are now, after the last call. That text, \
            and not the listing above, is what your edits are looked up in and what these line \
            numbers count in. Add each comment at the end of its line, after the statement:\n"
                .to_owned();
        for Source { file, tags, .. } in &self.sources {
            listings += &numbered_listing(&file.path, &file.text(&file.rules));
            for Tag { position, comment } in tags {
                request += &format!(
                    "\n- {}, line {}: `{comment}`",
                    file.path,
                    file.line(*position)
                );
            }
        }
        Wording {
            situation: format!(
                "An agent has been reordering the rules in these files, and ran out of time. You \
                 take over from it. The files are listed as they were committed before it began, \
                 and its tool calls follow. {NUMBERS_ARE_NO_TEXT}"
            ),
            listings,
            rules: RULES.to_owned(),
            request,
        }
    }

    fn files(&self) -> Files {
        let mut files = self.build_files.clone();
        for Source {
            file, final_rules, ..
        } in &self.sources
        {
            files.insert(file.path.clone(), file.text(final_rules));
        }
        files
    }

    fn replay(&self, read: &dyn Fn(usize) -> Reading) -> Files {
        let mut buffers: Vec<Buffer> = self
            .sources
            .iter()
            .map(|source| Buffer::of(&source.file))
            .collect();
        for (at, &(file, call)) in self.calls.iter().enumerate() {
            buffers[file].carry_out(call, read(at), &self.sources[file].file);
        }
        let believed = self.sources.iter().zip(buffers);
        believed
            .map(|(source, buffer)| (source.file.path.clone(), source.tagged(&buffer.rules)))
            .collect()
    }
}
