//! The agent's tools: what each does, and how the prompt says so.

use crate::reach::rule_file::{Rule, RuleFile};
use crate::reach::script::{Reading, move_items};

pub const RULES: &str = "\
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
pub enum Edit {
    Move { from: usize },
    SwapMatches { input: usize, first: usize },
    SwapAsRead { first: usize },
    SetNumber(u32),
}

#[derive(Clone, Copy)]
pub enum Call {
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
pub struct Buffer {
    pub rules: Vec<Rule>,
    pub last_read: Vec<Rule>,
    before_edits: Vec<Vec<Rule>>,
    stashed: Option<Vec<Rule>>,
}

impl Buffer {
    pub fn of(file: &RuleFile) -> Self {
        let rules = file.rules.clone();
        Self {
            last_read: rules.clone(),
            rules,
            before_edits: Vec::new(),
            stashed: None,
        }
    }

    pub fn carry_out(&mut self, call: Call, reading: Reading, file: &RuleFile) -> Option<()> {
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

    pub fn edited(&self, edit: Edit, place: usize) -> Option<Vec<Rule>> {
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

    pub fn matches(&self, input: usize) -> impl Iterator<Item = usize> {
        (0..self.rules.len()).filter(move |&at| self.rules[at].input == input)
    }

    /// Where the rule is now that stood at this position in the last read.
    fn as_read(&self, position: usize) -> Option<usize> {
        let id = self.last_read.get(position)?.id;
        self.rules.iter().position(|rule| rule.id == id)
    }
}

pub fn edit_text(file: &RuleFile, edit: Edit, place: usize) -> String {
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
