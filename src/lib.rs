#![allow(dead_code, unused_imports)]
mod completion;
mod edit;
mod jsonl;
mod model;
mod names;
mod patch;
mod syntax;
