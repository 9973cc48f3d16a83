//! The refusals that the parsers share.

use crate::refusal::{Reason, Refusal};

pub fn cut_off(inside: &str) -> Refusal {
    let message = format!("The reply ends inside {inside}. Send it again, complete.");
    Reason::Truncated.because(message)
}

pub fn malformed_at(line_index: usize, fault: &str) -> Refusal {
    Reason::Malformed.because(format!("Line {} of the reply: {fault}", line_index + 1))
}

pub fn malformed_element(path: &str, fault: &str) -> Refusal {
    Reason::Malformed.because(format!("In the <file> element of {path}: {fault}"))
}
