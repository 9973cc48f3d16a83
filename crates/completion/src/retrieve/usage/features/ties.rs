//! How a candidate relates to the others, above all to those that were used last.

use repobench_syntax::identifiers;

use super::sheet::{Sheet, fading, share};
use crate::retrieve::usage::candidate::Candidate;
use crate::retrieve::usage::survey::Survey;

/// A use follows another if it comes within this many lines.
const FOLLOWING_LINES: usize = 3;
const RECENT_LINES: usize = 30;
/// With more, each would be held against each too slowly.
const MOST_OTHERS: usize = 200;

pub struct Ties<'a> {
    survey: &'a Survey<'a>,
    /// The candidate that was used last, and the line.
    latest: Option<(&'a Candidate<'a>, usize)>,
    /// The one whose first use came last.
    newest: Option<(&'a Candidate<'a>, usize)>,
}

impl<'a> Ties<'a> {
    pub fn of(survey: &'a Survey<'a>) -> Self {
        Self {
            survey,
            latest: survey.latest(|candidate| candidate.last_use()),
            newest: survey.latest(|candidate| candidate.uses.first().copied()),
        }
    }

    pub fn note(&self, candidate: &Candidate, sheet: &mut Sheet) {
        self.note_latest(candidate, sheet);
        self.note_others(candidate, sheet);
    }

    fn nearness(&self, line: Option<usize>, memory: f32) -> f32 {
        fading(line.map(|line| self.survey.code.age_of(line)), memory)
    }

    fn note_latest(&self, candidate: &Candidate, sheet: &mut Sheet) {
        let tie = |leader: Option<(&Candidate, usize)>, strength: &dyn Fn(&Candidate) -> f32| {
            let other = leader.filter(|(leader, _)| !std::ptr::eq(*leader, candidate));
            other.map_or(0.0, |(leader, line)| {
                self.nearness(Some(line), 8.0) * strength(leader)
            })
        };
        let follows = self.latest.map_or(0.0, |(leader, line)| {
            self.nearness(Some(line), 4.0) * share_followed(leader, candidate)
        });
        let place = |one: &Candidate| Some(self.survey.imports.first_mention(one.name)?.place);
        let is_next_import = |leader: &Candidate| {
            place(leader)
                .zip(place(candidate))
                .is_some_and(|(before, own)| own == before + 1)
        };
        sheet.note(
            "latest_is_near",
            self.nearness(self.latest.map(|(_, line)| line), 4.0),
        );
        sheet.note(
            "newest_is_near",
            self.nearness(self.newest.map(|(_, line)| line), 8.0),
        );
        sheet.note("follows_latest", follows);
        sheet.note(
            "shares_file_with_latest",
            tie(self.latest, &|leader| {
                (leader.snippet.path == candidate.snippet.path).into()
            }),
        );
        sheet.note(
            "shares_stems_with_latest",
            tie(self.latest, &|leader| share_of_stems(candidate, leader)),
        );
        sheet.note(
            "ends_like_latest",
            tie(self.latest, &|leader| {
                (leader.last_stem == candidate.last_stem).into()
            }),
        );
        sheet.note(
            "opens_like_latest",
            tie(self.latest, &|leader| {
                (leader.opening == candidate.opening).into()
            }),
        );
        sheet.note(
            "shares_file_with_newest",
            tie(self.newest, &|leader| {
                (leader.snippet.path == candidate.snippet.path).into()
            }),
        );
        sheet.note(
            "shares_stems_with_newest",
            tie(self.newest, &|leader| share_of_stems(candidate, leader)),
        );
        sheet.note(
            "imported_after_newest",
            tie(self.newest, &|leader| is_next_import(leader).into()),
        );
    }

    fn note_others(&self, candidate: &Candidate, sheet: &mut Sheet) {
        let code = &self.survey.code;
        let others = self
            .survey
            .candidates
            .iter()
            .filter(|other| other.name != candidate.name)
            .take(MOST_OTHERS);
        let recent = Vec::from_iter(others.clone().filter(|other| {
            other
                .last_use()
                .is_some_and(|line| code.age_of(line) < RECENT_LINES)
        }));
        let nearest = |is_tied: &dyn Fn(&Candidate) -> bool| {
            let tied = recent.iter().filter(|other| is_tied(other));
            self.nearness(tied.filter_map(|other| other.last_use()).max(), 8.0)
        };
        let takes = |taker: &Candidate, taken: &Candidate| {
            identifiers(taker.signature).any(|word| word == taken.name)
        };
        let needed = others
            .clone()
            .filter(|other| candidate.head.contains(other.name));
        let unused_needed = needed.clone().filter(|other| other.uses.is_empty()).count();
        sheet.note(
            "in_recent_definition",
            nearest(&|other| other.head.contains(candidate.name)),
        );
        sheet.note(
            "in_recent_signature",
            nearest(&|other| takes(other, candidate)),
        );
        sheet.note(
            "holds_recent_name",
            nearest(&|other| candidate.head.contains(other.name)),
        );
        sheet.note(
            "takes_recent_name",
            nearest(&|other| takes(candidate, other)),
        );
        sheet.note(
            "neighbour_is_recent",
            nearest(&|other| other.snippet.path == candidate.snippet.path),
        );
        sheet.note(
            "followed_recent_one",
            nearest(&|other| share_followed(other, candidate) > 0.0),
        );
        sheet.count(
            "held_by_others",
            others
                .filter(|other| other.head.contains(candidate.name))
                .count(),
        );
        sheet.count("holds_others", needed.count());
        sheet.count("holds_unused_others", unused_needed);
    }
}

fn share_followed(leader: &Candidate, follower: &Candidate) -> f32 {
    let gaps = leader
        .uses
        .iter()
        .filter_map(|&line| Some(follower.first_use_after(line)? - line));
    share(
        gaps.filter(|&gap| gap <= FOLLOWING_LINES).count(),
        leader.uses.len(),
    )
}

fn share_of_stems(candidate: &Candidate, other: &Candidate) -> f32 {
    share(
        candidate.name_stems.intersection(&other.name_stems).count(),
        candidate.name_stems.len(),
    )
}
