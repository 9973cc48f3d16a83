//! Turns `--data` into rows: a file, a folder of files, a hub data set, or a repository to mine.

pub(crate) mod columns;
mod file;
pub mod options;
pub mod parquet_rows;
mod pickle;
mod rows;
