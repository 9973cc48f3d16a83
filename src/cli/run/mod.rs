//! `repobench run`.

mod benchmarks;
mod edit;
mod folders;
mod launch;
mod lines;
mod model_run;
mod modes;
mod reach;
mod retrieval;

pub use benchmarks::Run;
