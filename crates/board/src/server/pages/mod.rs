//! The site. Maud escapes every value, and there are no scripts.

mod boards;
mod frame;
mod method;
mod runs;

pub use boards::{board, home};
pub use frame::missing;
pub use method::method;
pub use runs::{model, run};
