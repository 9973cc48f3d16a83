//! A score or a reach, and how far it lies from another.

use crate::reach::Reach;
use crate::record::{Gap, Record};
use crate::wording::range;

#[derive(Clone)]
pub enum Strength {
    Score(Record),
    Reach(Reach),
}

pub enum Margin {
    Points(Gap),
    /// The first reach as a multiple of the second.
    Times(Reach),
}

impl Strength {
    /// `None` for a score against a reach.
    pub fn against(&self, other: &Self) -> Option<Margin> {
        match (self, other) {
            (Self::Score(own), Self::Score(other)) => Some(Margin::Points(own.gap_to(other))),
            (Self::Reach(own), Self::Reach(other)) => Some(Margin::Times(own.over(other))),
            _ => None,
        }
    }

    pub fn figure(&self) -> f64 {
        match self {
            Self::Score(record) => record.score(),
            Self::Reach(reach) => reach.figure(),
        }
    }

    pub fn record(&self) -> Option<&Record> {
        match self {
            Self::Score(record) => Some(record),
            Self::Reach(_) => None,
        }
    }
}

impl Margin {
    pub const HEADER: [&str; 2] = ["against the best (95% interval)", "gap"];

    /// Whether it is more than chance would explain.
    pub fn is_real(&self) -> bool {
        match self {
            Self::Points(gap) => !gap.within_noise,
            Self::Times(multiple) => !multiple.may_be(1.0),
        }
    }

    /// Above 0 if the first is ahead.
    pub fn lead(&self) -> f64 {
        match self {
            Self::Points(gap) => gap.difference,
            Self::Times(multiple) => multiple.doublings(),
        }
    }

    pub fn gap(&self) -> Option<Gap> {
        match self {
            Self::Points(gap) => Some(*gap),
            Self::Times(_) => None,
        }
    }

    pub fn cells(margin: Option<&Self>) -> [String; 2] {
        let Some(margin) = margin else {
            return ["-", "-"].map(str::to_owned);
        };
        let figures = match margin {
            Self::Points(gap) => format!("{:+.1} ({})", gap.difference, range(Some(gap.interval))),
            Self::Times(multiple) => format!("{multiple} times ({})", multiple.interval_text()),
        };
        let verdict = if margin.is_real() {
            "real"
        } else {
            "within noise"
        };
        [figures, verdict.to_owned()]
    }

    /// A sentence about the first, without its full stop.
    pub fn in_words(&self, first: &str, second: &str) -> String {
        match self {
            Self::Points(gap) => {
                let side = match gap.difference {
                    0.0 => "level with".to_owned(),
                    points @ 0.0.. => format!("{points:.1} points ahead of"),
                    points => format!("{:.1} points behind", -points),
                };
                format!(
                    "{first} is {side} {second} (95% interval {})",
                    range(Some(gap.interval))
                )
            }
            Self::Times(multiple) if multiple.interval() == [None, None] => {
                format!("The reaches of {first} and {second} both lie beyond the rungs")
            }
            Self::Times(multiple) => format!(
                "{first} reaches {multiple} times as far as {second} (95% interval {})",
                multiple.interval_text()
            ),
        }
    }
}
