//! One group of runs on the first page: the conclusion, the ranking, and then the reasons.

use maud::{Markup, html};
use repobench_run::Benchmark;

use super::address;
use super::breakdown::{failures, strengths};
use super::curves::curves;
use super::roster::{Member, Roster};
use super::scatter::cost_chart;
use crate::glossary::{INTERVAL, Primer};
use crate::html::parts::{conclusion_card, score_bar};
use crate::overview::{conclusion_of, last_column, title_of};
use crate::ranking::{Conclusion, Entrant, Field, Margin};
use crate::run_view::headline;
use crate::summary::{Detail, Summary};
use crate::wording::{dollars, figure};

pub fn field_section(roster: &Roster, field: &Field) -> Markup {
    let members = roster.members_of(field);
    let primer = Primer::of(field.question);
    let ranking = Ranking {
        field,
        members: &members,
    };
    let conclusion = conclusion_of(field, roster.summaries).unwrap_or_else(|| of_one(&members));
    html! {
        h2 { (primer.title) }
        (conclusion_card(&conclusion))
        section.card {
            h3 { @if members.len() > 1 { (title_of(field)) } @else { "Result" } }
            (ranking.table())
            p.note {
                (primer.about) " " (INTERVAL)
                @if field.question != Benchmark::Retrieve && !ranking.has_costs() { " No run has a known cost." }
                @if members.len() > 1 { " A gap is real if its interval leaves out \"no difference\"; otherwise it is within noise." }
            }
            (links(field, &members))
        }
        @if field.question == Benchmark::Reach { (curves(&members)) }
        div.grid {
            @if members.len() > 1 { (cost_chart(&members, primer.figure)) }
            (failures(&members))
            @if field.question != Benchmark::Reach { (strengths(&members)) }
        }
    }
}

/// With one model there is nothing to conclude but its result.
fn of_one(members: &[&Member]) -> Conclusion {
    let model = members.iter().find(|member| !member.summary.control);
    let summary = model.unwrap_or(&members[0]).summary;
    Conclusion {
        headline: format!("{}: {}", summary.name, headline(summary)),
        reasons: vec![
            "No other model or retriever has a run of these tasks to set it against.".to_owned(),
        ],
    }
}

fn links(field: &Field, members: &[&Member]) -> Markup {
    let benchmark = field.question.to_string();
    let tasks = |name, value| address::tasks(&[("benchmark", &benchmark), (name, value)]);
    html! {
        p.links {
            @if members.len() > 1 && field.question != Benchmark::Reach {
                a href=(tasks("disagree", "yes")) { "The tasks on which the runs disagree" }
            }
            a href=(tasks("result", "failed")) { "All failures" }
        }
    }
}

fn other_figures(summary: &Summary) -> Option<String> {
    match &summary.detail {
        Detail::Lines(lines) => Some(format!(
            "ES {}, CodeBLEU {}",
            figure(lines.es, 1),
            figure(lines.codebleu, 1)
        )),
        Detail::Retrieval(retrieval) => {
            let [three, five] = retrieval.overall_in_first_three_and_five();
            Some(format!("acc@3 {three:.1}, acc@5 {five:.1}"))
        }
        Detail::Edit(_) | Detail::Reach(_) => Some(format!(
            "{:.1} at the first turn",
            summary.first_turn_score?
        )),
    }
}

struct Ranking<'a> {
    field: &'a Field,
    members: &'a [&'a Member<'a>],
}

impl Ranking<'_> {
    fn has_costs(&self) -> bool {
        self.members
            .iter()
            .any(|member| member.summary.cost.is_some())
    }

    fn has_last_column(&self) -> bool {
        self.has_costs() || self.field.question == Benchmark::Reach
    }

    fn is_best(&self, entrant: &Entrant) -> bool {
        self.field.entrants[0].run == entrant.run
    }

    fn table(&self) -> Markup {
        let count = self.members.len();
        html! {
            table.ranking.stack {
                thead { tr {
                    th.num { "#" }
                    th { "run" }
                    th { (Primer::of(self.field.question).figure) " (95% interval)" }
                    @if count > 1 { th { (Margin::HEADER[0]) } }
                    @if count > 2 { th { "clearly ahead of" } }
                    th.num { "tasks" }
                    @if self.has_costs() { th.num { "cost a task" } }
                    @if self.has_last_column() { th.num { (last_column(self.field).0) } }
                } }
                tbody { @for (entrant, member) in self.field.entrants.iter().zip(self.members) { (self.row(entrant, member)) } }
            }
        }
    }

    fn row(&self, entrant: &Entrant, member: &Member) -> Markup {
        let summary = member.summary;
        let (last_title, last_cell) = last_column(self.field);
        html! {
            tr {
                td.num.rank { (entrant.rank) }
                td.name { (member.link()) }
                td.figure data-label=(Primer::of(self.field.question).figure) {
                    b { (summary.figure_text()) } " " span.muted { "(" (summary.interval_text()) ")" }
                    @if let (Some(score), None) = (summary.score, summary.reach()) { (score_bar(score, summary.score_interval())) }
                    @if let Some(others) = other_figures(summary) { div.muted { (others) } }
                }
                @if self.members.len() > 1 { td data-label=[(!self.is_best(entrant)).then_some("against the best")] { (self.against_best(entrant)) } }
                @if self.members.len() > 2 { td data-label="clearly ahead of" { (self.beaten_by(entrant)) } }
                td.num data-label="tasks" { a href=(member.tasks(&[])) { (member.results.tasks.len()) } }
                @if self.has_costs() { td.num data-label="cost a task" { (dollars(summary.cost_of_task())) } }
                @if self.has_last_column() { td.num data-label=(last_title) { (last_cell(summary)) } }
            }
        }
    }

    fn against_best(&self, entrant: &Entrant) -> Markup {
        let Some(margin) = self.field.against_best(entrant) else {
            return html! { span.muted { "in first place" } };
        };
        let [figures, verdict] = Margin::cells(Some(&margin));
        let most_tasks = self.field.entrants.iter().map(Entrant::tasks).max();
        let other_tasks = margin
            .gap()
            .map(|gap| gap.tasks)
            .filter(|tasks| Some(*tasks) != most_tasks);
        html! {
            span.whole { (figures) } " "
            span.tag.open[!margin.is_real()].real[margin.is_real()] { (verdict) }
            @match other_tasks {
                Some(0) => div.muted { "on other tasks" },
                Some(tasks) => div.muted { "on the " (tasks) " tasks that both have" },
                None => {},
            }
        }
    }

    fn beaten_by(&self, entrant: &Entrant) -> Markup {
        let is_beaten = |(other, _): &(&Entrant, _)| {
            let margin =
                (other.rank > entrant.rank).then(|| entrant.strength.against(&other.strength));
            margin
                .flatten()
                .is_some_and(|margin| margin.is_real() && margin.lead() > 0.0)
        };
        let beaten = Vec::from_iter(
            self.field
                .entrants
                .iter()
                .zip(self.members)
                .filter(is_beaten),
        );
        html! {
            @for (_, member) in &beaten { (member.badge()) " " }
            @if beaten.is_empty() { span.muted { "none" } }
        }
    }
}
