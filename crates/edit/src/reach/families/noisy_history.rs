//! `noisy-history`: an agent's transcript, and then a few edits to text that is never shown.
//!
//! The edits fall on a few *watched* rules. Each step shifts or changes one, and a swap is always
//! of two, so that a slip stays among them and the reply depends on every step.

use std::collections::HashSet;

use repobench_common::Dice;

use crate::reach::prompt::{NUMBERS_ARE_NO_TEXT, numbered_listing};
use crate::reach::rule_file::{Rule, RuleFile, RuleMaker, module_paths};
use crate::reach::script::{Brief, Files, LogEntry, Reading, Script, Wording, move_items};

const MOST_RULES: usize = 120;
const STEPS_FOR_THREE_FILES: usize = 64;
const RULES_FOR_EACH_WATCHED: usize = 3;
const MOST_WATCHED: usize = 6;
/// The watched rules share two inputs, so that some of them match one search.
const WATCHED_INPUTS: usize = 2;
const MOST_EDITS_TO_UNDO: usize = 3;
const REJECTIONS: [&str; 3] = ["the user declined", "the file is locked", "timed out"];

const RULES: &str = "\
The calls ran one after another. Unless it is said otherwise below, a line number counts from 1 at \
the top of the file as it was just before that call. A call that ends in `rejected` did nothing.

- `move(F, line=7, below=12)` moves line 7 of the file F to just below line 12. Both numbers are \
from before the move.
- `swap_matches(F, \"TEXT\", 1, 3)` exchanges the first and the third line, from the top, that \
contain TEXT.
- `swap_as_read(F, 7, 12)` exchanges the two lines that were lines 7 and 12 when F was last \
read, wherever they have moved since, and even if their number has been set.
- `set_number(F, line=7, value=345)` replaces the number in line 7 with 345.
- `read(F) -> ok` read the file as it was at that moment. Its output is cut from the log. Before \
the first such call, the listing above counts as the last read.
- `read(F) -> stale` came from an old cache. It does not count as a read, and may show old text.
- `undo(F)` takes back the latest edit of F that is not taken back yet. An undo is no edit \
itself, and it takes back no read.
- `git stash push F` sets the changes of F aside, so that F is again as listed above. \
`git checkout F && git stash pop` throws away the edits of F since the push, and brings back the \
text that was set aside. Neither counts as a read.";

/// Each acts at a place, which its call holds: the last that its entry names.
#[derive(Clone, Copy)]
enum Edit {
    Move { from: usize },
    SwapMatches { input: usize, first: usize },
    SwapAsRead { first: usize },
    SetNumber(u32),
}

#[derive(Clone, Copy)]
enum Call {
    Edit {
        edit: Edit,
        place: usize,
    },
    Undo,
    Read,
    Stash,
    Unstash,
    /// A rejected edit, or a stale read.
    Nothing,
}

/// One file, as the agent's tools hold it.
struct Buffer {
    rules: Vec<Rule>,
    last_read: Vec<Rule>,
    before_edits: Vec<Vec<Rule>>,
    stashed: Option<Vec<Rule>>,
}

impl Buffer {
    fn of(file: &RuleFile) -> Self {
        let rules = file.rules.clone();
        Self {
            last_read: rules.clone(),
            rules,
            before_edits: Vec::new(),
            stashed: None,
        }
    }

    fn carry_out(&mut self, call: Call, reading: Reading, file: &RuleFile) -> Option<()> {
        match call {
            _ if reading == Reading::LeftOut => {}
            Call::Edit { edit, place } => {
                let edited = self.edited(edit, reading.place(place)?)?;
                self.before_edits
                    .push(std::mem::replace(&mut self.rules, edited));
            }
            Call::Undo => self.rules = self.before_edits.pop()?,
            Call::Read => self.last_read = self.rules.clone(),
            Call::Stash => {
                self.stashed = Some(std::mem::replace(&mut self.rules, file.rules.clone()))
            }
            Call::Unstash => self.rules = self.stashed.take()?,
            Call::Nothing => {}
        }
        Some(())
    }

    fn edited(&self, edit: Edit, place: usize) -> Option<Vec<Rule>> {
        let mut rules = self.rules.clone();
        match edit {
            Edit::Move { from } => move_items(&mut rules, from, 1, place),
            Edit::SwapMatches { input, first } => {
                rules.swap(
                    self.matches(input).nth(first)?,
                    self.matches(input).nth(place)?,
                );
            }
            Edit::SwapAsRead { first } => rules.swap(self.as_read(first)?, self.as_read(place)?),
            Edit::SetNumber(number) => rules.get_mut(place)?.number = number,
        }
        Some(rules)
    }

    fn matches(&self, input: usize) -> impl Iterator<Item = usize> {
        (0..self.rules.len()).filter(move |&at| self.rules[at].input == input)
    }

    /// Where the rule is now that stood at this position in the last read.
    fn as_read(&self, position: usize) -> Option<usize> {
        let id = self.last_read.get(position)?.id;
        self.rules.iter().position(|rule| rule.id == id)
    }
}

fn edit_text(file: &RuleFile, edit: Edit, place: usize) -> String {
    let name = file.name();
    match edit {
        Edit::Move { from } => {
            format!(
                "move({name}, line={}, below={})",
                file.line(from),
                file.line_above(place)
            )
        }
        Edit::SwapMatches { input, first } => {
            let text = file.inputs[input];
            format!(
                "swap_matches({name}, \"{text} *\", {}, {})",
                first + 1,
                place + 1
            )
        }
        Edit::SwapAsRead { first } => {
            format!(
                "swap_as_read({name}, {}, {})",
                file.line(first),
                file.line(place)
            )
        }
        Edit::SetNumber(value) => {
            format!(
                "set_number({name}, line={}, value={value})",
                file.line(place)
            )
        }
    }
}

/// What the agent is in the middle of, in one file.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Settled,
    /// It has made this many edits that it will undo.
    Trying(usize),
    Stashed,
}

/// The agent's work on one file.
struct Desk<'a> {
    file: &'a RuleFile,
    buffer: Buffer,
    phase: Phase,
    watched: HashSet<u32>,
    /// The watched rules whose number may still be set.
    unset: HashSet<u32>,
}

struct Turn {
    call: Call,
    text: String,
    is_step: bool,
}

impl Turn {
    fn noise(call: Call, text: String) -> Self {
        Self {
            call,
            text,
            is_step: false,
        }
    }
}

struct Agent {
    dice: Dice,
    maker: RuleMaker,
    steps: usize,
}

impl Agent {
    fn turn(&mut self, desk: &mut Desk, may_stash: bool) -> Turn {
        let name = desk.file.name();
        let roll = self.dice.below(100);
        match desk.phase {
            Phase::Settled if roll < 76 => self.step(desk),
            Phase::Settled if roll < 82 => Turn::noise(Call::Read, format!("read({name}) -> ok")),
            Phase::Settled if roll < 84 => self.stale_read(desk),
            Phase::Settled if roll < 91 => self.rejected_edit(desk),
            // Git stashes nothing of a file without changes.
            Phase::Settled if roll < 93 && may_stash && desk.buffer.rules != desk.file.rules => {
                desk.phase = Phase::Stashed;
                Turn::noise(Call::Stash, format!("git stash push {name} -> ok"))
            }
            Phase::Settled => self.doomed_edit(desk, Phase::Trying(1)),
            Phase::Trying(edits) if roll < 25 && edits < MOST_EDITS_TO_UNDO => {
                self.doomed_edit(desk, Phase::Trying(edits + 1))
            }
            Phase::Trying(edits) => {
                desk.phase = if edits == 1 {
                    Phase::Settled
                } else {
                    Phase::Trying(edits - 1)
                };
                Turn::noise(Call::Undo, format!("undo({name}) -> ok"))
            }
            Phase::Stashed if roll < 55 => self.doomed_edit(desk, Phase::Stashed),
            Phase::Stashed => {
                desk.phase = Phase::Settled;
                Turn::noise(
                    Call::Unstash,
                    format!("git checkout {name} && git stash pop -> ok"),
                )
            }
        }
    }

    /// An edit that shifts or changes a watched rule, with its place. Noise is drawn like a step,
    /// so that only the outcome tells the two apart.
    fn edit(&mut self, desk: &Desk) -> (Edit, usize) {
        loop {
            let (edit, place) = self.any_edit(desk);
            let before = &desk.buffer.rules;
            let Some(after) = desk.buffer.edited(edit, place) else {
                continue;
            };
            let eligible = if matches!(edit, Edit::SetNumber(_)) {
                &desk.unset
            } else {
                &desk.watched
            };
            if before
                .iter()
                .zip(&after)
                .any(|(old, new)| old != new && eligible.contains(&old.id))
            {
                return (edit, place);
            }
        }
    }

    fn any_edit(&mut self, desk: &Desk) -> (Edit, usize) {
        let dice = &mut self.dice;
        let size = desk.buffer.rules.len();
        // Each watched rule is set once at most, so a long log has few such steps.
        if dice.below(self.steps.max(size)) < size / 4 {
            return (
                Edit::SetNumber(self.maker.number(&desk.buffer.rules)),
                dice.below(size),
            );
        }
        let buffer = &desk.buffer;
        match dice.below(100) {
            0..40 => (
                Edit::Move {
                    from: dice.below(size),
                },
                dice.within(0..=size),
            ),
            40..70 => {
                let input = dice.below(WATCHED_INPUTS);
                let matches = buffer.matches(input).map(|at| &buffer.rules[at]);
                let [first, second] = desk.two_watched(dice, matches);
                (Edit::SwapMatches { input, first }, second)
            }
            _ => {
                let [first, second] = desk.two_watched(dice, buffer.last_read.iter());
                (Edit::SwapAsRead { first }, second)
            }
        }
    }

    fn accepted_edit(&mut self, desk: &Desk) -> Turn {
        let (edit, place) = self.edit(desk);
        Turn::noise(
            Call::Edit { edit, place },
            edit_text(desk.file, edit, place) + " -> ok",
        )
    }

    fn step(&mut self, desk: &mut Desk) -> Turn {
        let turn = self.accepted_edit(desk);
        if let Call::Edit {
            edit: Edit::SetNumber(_),
            place,
        } = turn.call
        {
            desk.unset.remove(&desk.buffer.rules[place].id);
        }
        Turn {
            is_step: true,
            ..turn
        }
    }

    fn doomed_edit(&mut self, desk: &mut Desk, next: Phase) -> Turn {
        desk.phase = next;
        self.accepted_edit(desk)
    }

    fn rejected_edit(&mut self, desk: &Desk) -> Turn {
        let (edit, place) = self.edit(desk);
        let call = edit_text(desk.file, edit, place);
        Turn::noise(
            Call::Nothing,
            format!("{call} -> rejected: {}", self.dice.pick(&REJECTIONS)),
        )
    }

    fn stale_read(&mut self, desk: &Desk) -> Turn {
        let file = desk.file;
        let position = self.dice.below(file.rules.len());
        let shown = format!(
            "{}| {}",
            file.line(position),
            file.statement(&file.rules[position])
        );
        Turn::noise(
            Call::Nothing,
            format!("read({}) -> stale: {shown}", file.name()),
        )
    }
}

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

impl<'a> Desk<'a> {
    fn of(file: &'a RuleFile, dice: &mut Dice) -> Self {
        let count = (file.rules.len() / RULES_FOR_EACH_WATCHED).min(MOST_WATCHED);
        let eligible = file.rules.iter().filter(|rule| rule.input < WATCHED_INPUTS);
        let watched = HashSet::from_iter(dice.sample(eligible.map(|rule| rule.id), count));
        Self {
            file,
            buffer: Buffer::of(file),
            phase: Phase::Settled,
            unset: watched.clone(),
            watched,
        }
    }

    /// The positions of two watched rules among these. If there are no two, a swap of nothing.
    fn two_watched<'r>(
        &self,
        dice: &mut Dice,
        rules: impl Iterator<Item = &'r Rule>,
    ) -> [usize; 2] {
        let watched = rules
            .enumerate()
            .filter(|(_, rule)| self.watched.contains(&rule.id));
        dice.sample(watched.map(|(position, _)| position), 2)
            .try_into()
            .unwrap_or([0, 0])
    }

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
