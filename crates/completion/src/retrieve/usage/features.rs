//! The features of a candidate, and the weights that add them up to its score.

use super::evidence::{Evidence, assess};
use crate::retrieve::question::Question;

/// The numbers of lines over which a use fades by a factor of e.
const SHORT_MEMORY: f64 = 6.0;
const LONG_MEMORY: f64 = 40.0;

/// Fitted by the `refit` test; docs/completion.md names the projects.
/// Floats are added in this order, so another order can change rankings.
pub const WEIGHTS: [(Feature, f64); 24] = [
    (Feature::Unused, 3.30),
    (Feature::UnusedAmongMany, -0.68),
    (Feature::UsedOften, 0.40),
    (Feature::UsedOnLastLine, -0.10),
    (Feature::UsedJustNow, -0.54),
    (Feature::UsedLately, 1.45),
    (Feature::MentionedInLastLine, 0.22),
    (Feature::MentionedInLast3Lines, 0.72),
    (Feature::MentionedInLast15Lines, 0.67),
    (Feature::MentionedInDeclaration, 0.28),
    (Feature::UnusedButInFileName, 0.54),
    (Feature::UnusedButInLast120Lines, 0.12),
    (Feature::UnusedButInLast3Lines, 1.03),
    (Feature::EchoesOneLine, 1.93),
    (Feature::EchoesTwoLines, 0.48),
    (Feature::FollowsLatest, 1.66),
    (Feature::SharesFileWithLatest, 0.38),
    (Feature::SharesStemsWithLatest, 0.24),
    (Feature::HoldsTellingWords, 0.29),
    (Feature::Error, -0.63),
    (Feature::ErrorAfterTest, 0.81),
    (Feature::TypeInDeclaration, 2.22),
    (Feature::TypeInNestedCode, -0.16),
    (Feature::UnusedButMentionedAtDeclaration, -0.13),
];

#[derive(Debug, Clone, Copy)]
pub enum Feature {
    Unused,
    UnusedAmongMany,
    UsedOften,
    UsedOnLastLine,
    UsedJustNow,
    UsedLately,
    MentionedInLastLine,
    MentionedInLast3Lines,
    MentionedInLast15Lines,
    MentionedInDeclaration,
    UnusedButInFileName,
    UnusedButInLast120Lines,
    UnusedButInLast3Lines,
    EchoesOneLine,
    EchoesTwoLines,
    FollowsLatest,
    SharesFileWithLatest,
    SharesStemsWithLatest,
    HoldsTellingWords,
    Error,
    ErrorAfterTest,
    TypeInDeclaration,
    TypeInNestedCode,
    UnusedButMentionedAtDeclaration,
}

impl Feature {
    pub fn value(self, evidence: &Evidence) -> f64 {
        let Evidence {
            mentioned,
            latest,
            cursor,
            ..
        } = evidence;
        let unused = f64::from(evidence.uses == 0);
        match self {
            Self::Unused => unused,
            Self::UnusedAmongMany => unused * (evidence.unused_candidates.max(1) as f64).ln(),
            Self::UsedOften => (1.0 + evidence.uses as f64).ln(),
            Self::UsedOnLastLine => f64::from(evidence.age == 0.0),
            Self::UsedJustNow => (-evidence.age / SHORT_MEMORY).exp(),
            Self::UsedLately => (-evidence.age / LONG_MEMORY).exp(),
            Self::MentionedInLastLine => mentioned.last_line,
            Self::MentionedInLast3Lines => mentioned.last_3_lines,
            Self::MentionedInLast15Lines => mentioned.last_15_lines,
            Self::MentionedInDeclaration => mentioned.declaration,
            Self::UnusedButInFileName => unused * mentioned.file_name,
            Self::UnusedButInLast120Lines => unused * mentioned.last_120_lines,
            Self::UnusedButInLast3Lines => unused * mentioned.last_3_lines,
            Self::EchoesOneLine => evidence.echo_of_last_line,
            Self::EchoesTwoLines => evidence.echo_of_last_line * evidence.echo_of_line_before,
            Self::FollowsLatest => latest.nearness * latest.followed,
            Self::SharesFileWithLatest => {
                latest.nearness * f64::from(latest.is_another_from_its_file)
            }
            Self::SharesStemsWithLatest => latest.nearness * latest.shared_stems,
            Self::HoldsTellingWords => (1.0 + evidence.telling_words as f64).ln(),
            Self::Error => f64::from(evidence.is_error),
            Self::ErrorAfterTest => f64::from(evidence.is_error && cursor.is_after_test),
            Self::TypeInDeclaration => {
                f64::from(evidence.is_type && (cursor.opens_declaration || cursor.is_in_signature))
            }
            Self::TypeInNestedCode => f64::from(evidence.is_type && cursor.is_nested),
            Self::UnusedButMentionedAtDeclaration => {
                let is_mentioned = mentioned.file_name + mentioned.last_120_lines > 0.0;
                unused * f64::from(is_mentioned && cursor.opens_declaration)
            }
        }
    }
}

pub fn scores(question: &Question) -> Vec<f64> {
    assess(question, score)
}

fn score(evidence: &Evidence) -> f64 {
    WEIGHTS
        .iter()
        .map(|(feature, weight)| feature.value(evidence) * weight)
        .sum()
}
