//! Go: packages, and the modules that give them their import paths.

mod modules;
pub mod names;
pub mod packages;
pub mod reader;
pub mod resolver;
