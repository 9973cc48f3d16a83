//! The report: one HTML file that works offline.

mod address;
mod breakdown;
mod curves;
mod document;
mod ranking;
mod roster;
mod run_page;
mod scatter;
mod store;
mod task_list;

pub use document::report;
