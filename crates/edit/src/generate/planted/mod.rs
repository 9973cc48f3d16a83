//! What the families share for planting a change in a real file.

pub mod call;
pub mod decoys;
pub mod function;
pub mod outline;
pub mod planting;
mod rows;
