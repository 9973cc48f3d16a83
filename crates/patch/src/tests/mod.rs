//! Tests of the engine across formats. The worked cases run through the `repobench` binary.

mod disk;
mod large_input;
mod properties;
mod real_replies;
