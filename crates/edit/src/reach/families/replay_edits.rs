//! `replay-edits`: a line editor's history, to be carried out on one file.
//!
//! Random edits would overwrite each other. Here some lines are *lasting*: no step deletes one,
//! none changes one twice, and every move shifts one. So a slip is still there at the end.

use std::collections::HashSet;

use repobench_common::Dice;

use crate::reach::prompt::{NUMBERS_ARE_NO_TEXT, numbered_listing};
use crate::reach::rule_file::{Rule, RuleFile, RuleMaker, module_paths};
use crate::reach::script::{Brief, Files, LogEntry, Reading, Script, Wording, move_items};

const MOST_RULES: usize = 400;
const LASTING_PERCENT: usize = 60;
const MOST_LINES_IN_MOVE: usize = 4;

const RULES: &str = "\
The commands ran one after another. A line number counts from 1 at the top of the file, and means \
the file as it was just before that command.

- `:7m12` moves line 7 to just below line 12. Both numbers are from before the move.
- `:7,9m12` moves lines 7 to 9, in their order, to just below line 12, in the same way.
- `:7d` deletes line 7.
- `:7a TEXT` adds the line TEXT just below line 7, indented like the other statements.
- `:7c TEXT` replaces line 7 with the line TEXT, indented in the same way.
- `:7s/[0-9]+/345/` replaces the number in line 7 with 345.";

/// Each acts at a place: a position among the rules or, for `Move` and `Insert`, a count of them.
#[derive(Clone, Copy)]
enum Action {
    Move { from: usize, count: usize },
    Insert(Rule),
    Delete,
    Change(Rule),
    Substitute(u32),
}

#[derive(Clone, Copy)]
struct Command {
    action: Action,
    place: usize,
}

impl Action {
    fn carry_out(self, rules: &mut Vec<Rule>, place: usize) {
        match self {
            Self::Move { from, count } => move_items(rules, from, count, place),
            Self::Insert(rule) if place <= rules.len() => rules.insert(place, rule),
            _ if place >= rules.len() => {}
            Self::Insert(_) => {}
            Self::Delete => drop(rules.remove(place)),
            Self::Change(rule) => {
                rules[place] = Rule {
                    id: rules[place].id,
                    ..rule
                }
            }
            Self::Substitute(number) => rules[place].number = number,
        }
    }
}

impl Command {
    fn entry(self, file: &RuleFile) -> LogEntry {
        let above = file.line_above(self.place);
        let line = file.line(self.place);
        let (first, rest) = match self.action {
            Action::Move { from, count: 1 } => (file.line(from), format!("m{above}")),
            Action::Move { from, count } => (
                file.line(from),
                format!(",{}m{above}", file.line(from + count - 1)),
            ),
            Action::Insert(rule) => (above, format!("a {}", file.statement(&rule))),
            Action::Delete => (line, "d".to_owned()),
            Action::Change(rule) => (line, format!("c {}", file.statement(&rule))),
            Action::Substitute(number) => (line, format!("s/[0-9]+/{number}/")),
        };
        LogEntry {
            text: format!(":{first}{rest}"),
            is_step: true,
            symbol: first.to_string(),
        }
    }
}

pub struct EditHistory {
    file: RuleFile,
    commands: Vec<Command>,
    log: Vec<LogEntry>,
}

pub fn draw(mut brief: Brief) -> EditHistory {
    // It has one list where the other families have three.
    let size = (3 * brief.size() - 10).min(MOST_RULES);
    let mut maker = RuleMaker::new(&mut brief.dice);
    let path = module_paths(&mut brief, 1).remove(0);
    let file = RuleFile::new(&mut brief, &mut maker, &path, size);
    let ids = file.rules.iter().map(|rule| rule.id);
    let lasting = HashSet::from_iter(brief.dice.sample(ids, size * LASTING_PERCENT / 100));
    let mut editor = Editor {
        dice: brief.dice,
        maker,
        inputs: file.inputs.len(),
        rules: file.rules.clone(),
        usual_size: size,
        steps: brief.steps,
        unchanged: lasting.clone(),
        lasting,
    };
    let commands: Vec<Command> = (0..brief.steps).map(|_| editor.next_command()).collect();
    let log = commands
        .iter()
        .map(|command| command.entry(&file))
        .collect();
    EditHistory {
        file,
        commands,
        log,
    }
}

struct Editor {
    dice: Dice,
    maker: RuleMaker,
    inputs: usize,
    rules: Vec<Rule>,
    usual_size: usize,
    steps: usize,
    lasting: HashSet<u32>,
    /// The lasting rules that may still be changed.
    unchanged: HashSet<u32>,
}

impl Editor {
    fn next_command(&mut self) -> Command {
        loop {
            if let Some(command) = self.try_command() {
                command.action.carry_out(&mut self.rules, command.place);
                return command;
            }
        }
    }

    fn try_command(&mut self) -> Option<Command> {
        match self.dice.below(100) {
            0..52 => self.try_move(1),
            52..64 => {
                let count = self.dice.within(2..=MOST_LINES_IN_MOVE);
                self.try_move(count)
            }
            64..76 => self.try_insert(),
            76..88 => self.try_delete(),
            _ => self.try_change(),
        }
    }

    fn try_move(&mut self, count: usize) -> Option<Command> {
        let from = self.dice.within(0..=self.rules.len() - count);
        let place = self.dice.within(0..=self.rules.len());
        let stays = (from..=from + count).contains(&place);
        let shifted = &self.rules[from.min(place)..(from + count).max(place)];
        let shifts_lasting = shifted.iter().any(|rule| self.lasting.contains(&rule.id));
        (shifts_lasting && !stays).then_some(Command {
            action: Action::Move { from, count },
            place,
        })
    }

    /// How far the file may grow or shrink.
    fn slack(&self) -> usize {
        1 + self.usual_size / 10
    }

    fn new_rule(&mut self) -> Rule {
        let input = self.dice.below(self.inputs);
        self.maker.rule(&mut self.dice, input, &self.rules)
    }

    fn try_insert(&mut self) -> Option<Command> {
        if self.rules.len() >= self.usual_size + self.slack() {
            return None;
        }
        let place = self.dice.within(0..=self.rules.len());
        Some(Command {
            action: Action::Insert(self.new_rule()),
            place,
        })
    }

    fn try_delete(&mut self) -> Option<Command> {
        if self.rules.len() + self.slack() <= self.usual_size {
            return None;
        }
        let is_passing = |at: &usize| !self.lasting.contains(&self.rules[*at].id);
        let passing: Vec<usize> = (0..self.rules.len()).filter(is_passing).collect();
        Some(Command {
            action: Action::Delete,
            place: self.dice.pick(&passing),
        })
    }

    fn try_change(&mut self) -> Option<Command> {
        // There are only so many lines to change, and they must last through a long log.
        let is_due = self.dice.below(self.steps) < 8 * self.usual_size;
        let place = self.dice.below(self.rules.len());
        if !is_due || !self.unchanged.remove(&self.rules[place].id) {
            return None;
        }
        let action = if self.dice.chance(50) {
            Action::Change(self.new_rule())
        } else {
            Action::Substitute(self.maker.number(&self.rules))
        };
        Some(Command { action, place })
    }
}

impl EditHistory {
    fn files_with(&self, rules: &[Rule]) -> Files {
        Files::from([(self.file.path.clone(), self.file.text(rules))])
    }
}

impl Script for EditHistory {
    fn log(&self) -> &[LogEntry] {
        &self.log
    }

    fn wording(&self) -> Wording {
        let path = &self.file.path;
        Wording {
            situation: format!(
                "My editor crashed before I saved {path}. The file on disk is as I opened it, and \
                 the editor's command history survived. {NUMBERS_ARE_NO_TEXT}"
            ),
            listings: numbered_listing(path, &self.file.text(&self.file.rules)),
            rules: RULES.to_owned(),
            request: format!(
                "Bring {path} from the text shown to the state that it had after the last command."
            ),
        }
    }

    fn files(&self) -> Files {
        let mut files = RuleFile::build_files(std::slice::from_ref(&self.file));
        files.extend(self.files_with(&self.file.rules));
        files
    }

    fn replay(&self, read: &dyn Fn(usize) -> Reading) -> Files {
        let mut rules = self.file.rules.clone();
        for (at, command) in self.commands.iter().enumerate() {
            if let Some(place) = read(at).place(command.place) {
                command.action.carry_out(&mut rules, place);
            }
        }
        self.files_with(&rules)
    }
}
