//! What the families share for making up a project from a seed.

pub mod body;
pub mod draft;
pub mod group;
mod ordinary;
pub mod sketch;
mod statements;
pub mod support;
mod titles;
pub mod twins;
