//! Fill-in-the-middle: prompts that show the file below the hidden line too.

mod fit;
mod template;
#[cfg(test)]
mod tests;

pub use fit::Layout;
pub use template::{Infill, MARKERS};
