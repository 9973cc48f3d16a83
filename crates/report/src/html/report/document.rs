//! The report's views, of which the address picks one.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};

use super::ranking::field_section;
use super::roster::{Member, Roster};
use super::run_page::run_page;
use super::task_list::task_list;
use crate::html::page::page;
use crate::results::Results;
use crate::run_view::headline;
use crate::summary::Summary;
use crate::wording::counted;

const TITLE: &str = "Benchmark report";
const SCRIPTS: [&str; 5] = [
    include_str!("script/store.js"),
    include_str!("script/address.js"),
    include_str!("script/list.js"),
    include_str!("script/task.js"),
    include_str!("script/views.js"),
];

/// Each run comes with its summary, in the same order.
pub fn report(runs: &[Results], summaries: &[Summary]) -> Result<String> {
    let roster = Roster::of(runs, summaries);
    let navigation = html! {
        a href="#/" { "Ranking" }
        a href="#/tasks" { "Tasks" }
        a href="#/tasks?result=failed" { "Failures" }
    };
    let content = html! {
        div #overview .view { (overview(&roster)) }
        @for member in &roster.members {
            div id={ "run-" (member.letter) } .view hidden { (run_page(member)) }
        }
        noscript { p { "The runs' own pages and the tasks need JavaScript." } }
        (task_list(&roster)?)
        script type="module" { (PreEscaped(SCRIPTS.concat())) }
    };
    Ok(page(TITLE, navigation, content).into_string())
}

fn overview(roster: &Roster) -> Markup {
    let unscored = Vec::from_iter(
        roster
            .members
            .iter()
            .filter(|member| !member.results.has_score()),
    );
    html! {
        h1 tabindex="-1" { (TITLE) }
        p.muted { (counted(roster.members.len(), "run")) ", the latest from " (latest_day(roster)) "." }
        @if !unscored.is_empty() { (without_a_score(&unscored)) }
        @if roster.fields.len() > 1 {
            p.muted { "These runs fall into " (roster.fields.len()) " groups. Figures of different groups cannot be compared." }
        }
        @for field in &roster.fields { (field_section(roster, field)) }
    }
}

fn latest_day<'a>(roster: &Roster<'a>) -> &'a str {
    let times = roster
        .members
        .iter()
        .map(|member| &member.results.folder.manifest.created);
    times
        .filter_map(|time| time.split('T').next())
        .max()
        .unwrap_or_default()
}

fn without_a_score(members: &[&Member]) -> Markup {
    html! {
        section.card.notice {
            @for member in members {
                p { (member.link()) " is not ranked. " (headline(member.summary))
                    @if let Some(fault) = member.results.faults.last() { " The last " a href=(member.tasks(&[("result", "fault")])) { "fault" } " was: " (fault) }
                }
            }
        }
    }
}
