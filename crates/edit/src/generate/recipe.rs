//! All that generating and auditing know of a family.

use repobench_common::Dice;

use super::drafted::draft::Draft;
use super::planted::outline::Outline;
use super::planted::planting::Planting;

pub struct Recipe {
    /// Adds one task's worth of files and edits. A scaled task calls this several times.
    pub write: fn(&mut Draft),
    /// `None` if the family is never cut from real code.
    pub planter: Option<Planter>,
    /// Its instruction asks for imports to change.
    pub changes_imports: bool,
    /// Its edits need not lie in twins, so a draw must be checked for look-alikes.
    pub may_lack_look_alikes: bool,
    /// Its change can be drawn as several diffs, so which lines count as tried is open.
    pub has_ambiguous_diff: bool,
    /// Its place is the bottom of a file by definition; only the file is left to guess.
    pub edits_at_bottom: bool,
}

/// How a family is planted in real files.
#[derive(Clone, Copy)]
pub struct Planter {
    /// Opens the instruction.
    pub rule: &'static str,
    /// Plants up to the given number of edits in one file.
    pub plant: fn(&Outline, usize, &mut Dice) -> Option<Planting>,
}

impl Recipe {
    /// A family that has no special case.
    pub const fn new(write: fn(&mut Draft), planter: Option<Planter>) -> Self {
        Self {
            write,
            planter,
            changes_imports: false,
            may_lack_look_alikes: false,
            has_ambiguous_diff: false,
            edits_at_bottom: false,
        }
    }
}
