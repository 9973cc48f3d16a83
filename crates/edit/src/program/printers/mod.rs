//! Turns the program model into source. The walk is shared; each language supplies a `Dialect`.

mod dialect;
mod go;
mod java;
mod printer;
mod python;
mod rust;
mod swift;
mod typescript;
mod writer;

pub use printer::Printer;
