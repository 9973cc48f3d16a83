//! TypeScript: modules, their exports, and `tsconfig.json`.

mod config;
mod declaration;
mod links;
pub mod modules;
pub mod names;
pub mod reader;
pub mod resolver;
