//! Reports: what a run's log adds up to, and how that is shown.

mod compare;
mod conditions;
mod conversations;
mod detail;
pub mod export;
mod facets;
pub mod html;
mod notes;
mod outcome;
mod overview;
mod ranking;
mod reach;
mod record;
mod results;
mod run_tables;
mod run_view;
pub mod statistics;
mod summary;
mod table;
mod variant;
mod view;
mod wording;

pub use compare::compare;
pub use facets::Facets;
pub use outcome::score;
pub use overview::overviews;
pub use record::{Gap, Record};
pub use results::{Pass, Results};
pub use run_tables::metrics_table;
pub use summary::Summary;
pub use table::Table;
pub use view::View;
pub use wording::{counted, dollars, figure, label, printable, range};
