//! Sets runs against each other, and says what follows.

mod conclusion;
mod field;
mod strength;

pub use conclusion::{Conclusion, Contender};
pub use field::{Entrant, Field, Place, fields, places};
pub use strength::{Margin, Strength};
