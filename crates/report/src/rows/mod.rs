//! Figures across runs of RepoBench's rows: paired contrasts, and the paper's tables.

mod contrast;
mod latex;
mod measure;
mod tables;

pub use contrast::{Contrast, contrasts};
pub use tables::PaperTables;
