//! The controls: stand-ins for a model, whose right score is known in advance.

use crate::answer::Answer;
use crate::fault::Fault;
use crate::request::Request;

pub enum Control {
    Reference,
    Empty,
    /// Slips at each step of a reach task with this probability.
    Slip(f64),
}

impl Control {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "reference" => Some(Self::Reference),
            "empty" => Some(Self::Empty),
            _ => {
                let probability = name.strip_prefix("slip-")?.parse().ok()?;
                (0.0..=1.0)
                    .contains(&probability)
                    .then_some(Self::Slip(probability))
            }
        }
    }

    pub fn answer(&self, request: &Request) -> Result<Answer, Fault> {
        let reply = match self {
            Self::Reference => request.reference.clone(),
            Self::Empty => String::new(),
            Self::Slip(probability) => (request.with_slips)(*probability).ok_or_else(|| {
                let why = "control/slip-P answers only reach tasks, as this version generates them";
                Fault::Fatal(why.to_owned())
            })?,
        };
        Ok((request.acting_out)(reply))
    }
}
