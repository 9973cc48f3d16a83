//! The report's runs, each with the one letter and colour that it has everywhere.

use maud::{Markup, html};

use super::address;
use crate::ranking::{Field, fields};
use crate::results::Results;
use crate::summary::Summary;

/// As many as the style sheet has.
const COLOURS: usize = 8;
const LETTERS: usize = 26;

pub struct Roster<'a> {
    pub summaries: &'a [Summary],
    pub fields: Vec<Field>,
    /// In the order of the rankings, and then the runs without a score.
    pub members: Vec<Member<'a>>,
}

pub struct Member<'a> {
    pub results: &'a Results,
    pub summary: &'a Summary,
    pub letter: String,
    /// Its position among the runs that were given.
    run: usize,
    colour: usize,
}

impl<'a> Roster<'a> {
    pub fn of(runs: &'a [Results], summaries: &'a [Summary]) -> Self {
        let fields = fields(runs);
        let mut order = Vec::from_iter(
            fields
                .iter()
                .flat_map(|field| &field.entrants)
                .map(|entrant| entrant.run),
        );
        order.extend(Vec::from_iter(
            (0..runs.len()).filter(|run| !order.contains(run)),
        ));
        let member = |(place, run): (usize, usize)| Member {
            results: &runs[run],
            summary: &summaries[run],
            letter: letter(place),
            run,
            colour: place % COLOURS,
        };
        Self {
            summaries,
            members: order.into_iter().enumerate().map(member).collect(),
            fields,
        }
    }

    /// In the order of its entrants.
    pub fn members_of(&self, field: &Field) -> Vec<&Member<'a>> {
        let is_in = |member: &&Member| {
            field
                .entrants
                .iter()
                .any(|entrant| entrant.run == member.run)
        };
        self.members.iter().filter(is_in).collect()
    }
}

/// A to Z, then AA, as a spreadsheet's columns.
fn letter(place: usize) -> String {
    let last = char::from(b'A' + (place % LETTERS) as u8);
    let first = (place / LETTERS).checked_sub(1).map(letter);
    format!("{}{last}", first.unwrap_or_default())
}

impl Member<'_> {
    pub fn colour_class(&self) -> String {
        format!("s{}", self.colour)
    }

    pub fn badge(&self) -> Markup {
        html! { span class={ "badge " (self.colour_class()) } title=(self.summary.name) { (self.letter) } }
    }

    pub fn link(&self) -> Markup {
        html! { (self.badge()) " " a href=(address::run(&self.letter)) { (self.summary.name) } }
    }

    /// The address of its tasks, under more filters.
    pub fn tasks(&self, filters: &[(&str, &str)]) -> String {
        address::tasks(&[&[("run", self.letter.as_str())], filters].concat())
    }
}

pub fn key(members: &[&Member]) -> Markup {
    html! { ul.key { @for member in members { li { (member.link()) } } } }
}
