//! Reads a reply in any format, under one rule: every part that looks like an edit is applied, or
//! the reply is refused and that part is named.
//!
//! 1. `reasoning` blanks out what the model only thought.
//! 2. `split` cuts the rest into prose, fenced listings, and the edits that `formats` parse.
//! 3. `request` gives each edit its file, by what leads into it. What is left over is an aside.
//! 4. Once the edits are applied, `judge` refuses each aside that says more than they and the
//!    files do.
//!
//! Paths are told from words by their shape and by the project's files, never by the words round
//! them.

mod aside;
mod block_file;
mod dedent;
mod excerpt;
mod fences;
mod judge;
mod lead_in;
mod listing;
mod mentions;
mod names;
mod outcome;
mod parts;
mod project;
pub mod reasoning;
pub mod reply;
pub mod request;
mod shell;
mod snippets;
mod split;
mod strays;
mod summary;
mod version;
