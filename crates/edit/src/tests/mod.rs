//! What must hold for every generated task.

mod auditing;
mod grading;
mod levels;
mod seeds;
mod selections;
mod variety;
