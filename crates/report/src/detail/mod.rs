//! The figures that only one benchmark has.

mod edit;
mod lines;
mod retrieval;

pub use edit::{EditDetail, Facet, Slice};
pub use lines::LinesDetail;
pub use retrieval::RetrievalDetail;
