//! Scores an upload from its raw replies, against tasks that the server makes or holds itself.

mod form;
mod marking;
mod runs;

pub use form::{check, check_model, check_name};
pub use marking::replies_to;
pub use runs::{grade, grade_sealed};
