//! One run's own page.

use maud::{Markup, html};

use super::roster::Member;
use crate::glossary::{INTERVAL, Primer};
use crate::html::parts::score_bar;
use crate::table::{Leads, Table};
use crate::view::View;

const MOST_COLUMNS_ON_A_PHONE: usize = 4;
const MOST_LETTERS_ON_A_PHONE: usize = 32;

pub fn run_page(member: &Member) -> Markup {
    let summary = member.summary;
    let view = View::of(member.results, summary);
    let primer = Primer::of(summary.benchmark);
    html! {
        h1 tabindex="-1" { (member.badge()) " " (summary.name) }
        p.muted { (primer.title) ", from the folder " code { (summary.out) } }
        section.card {
            p.headline { (view.headline) }
            @if let (Some(score), None) = (summary.score, summary.reach()) { (score_bar(score, summary.score_interval())) }
            ul.notes { @for note in &view.notes { li { (note) } } }
            p.note { (primer.about) " " (INTERVAL) }
            p.links {
                a href=(member.tasks(&[])) { "Its tasks" }
                a href=(member.tasks(&[("result", "failed")])) { "Its failures" }
            }
        }
        div.grid { @for table in &view.tables { (card(table, member)) } }
    }
}

fn card(table: &Table, member: &Member) -> Markup {
    let numeric = table.numeric_columns();
    let has_long_heads =
        table.header.iter().map(String::len).sum::<usize>() > MOST_LETTERS_ON_A_PHONE;
    html! {
        section.card {
            h3 { (table.title) }
            table.stack[table.header.len() > MOST_COLUMNS_ON_A_PHONE || has_long_heads] {
                thead { tr { @for (name, is_numeric) in table.header.iter().zip(&numeric) { th.num[*is_numeric] { (name) } } } }
                tbody { @for row in &table.rows { (table_row(table, row, &numeric, member)) } }
            }
        }
    }
}

fn table_row(table: &Table, row: &[String], numeric: &[bool], member: &Member) -> Markup {
    html! {
        tr {
            @for (column, cell) in row.iter().enumerate() {
                @let tint = tint(cell);
                td.name[column == 0].num[numeric[column]].heat[tint.is_some()] style=[tint] data-label=(table.header[column]) {
                    @match filters_of(table, row, column) {
                        Some(filters) => a href=(member.tasks(&filters)) { (cell) },
                        None => (cell),
                    }
                }
            }
        }
    }
}

fn filters_of<'a>(
    table: &'a Table,
    row: &'a [String],
    column: usize,
) -> Option<Vec<(&'a str, &'a str)>> {
    let cells = row.iter().map(String::as_str);
    match table.leads {
        _ if row[column] == "-" => None,
        Leads::Rows(names) if column <= names.len() => {
            Some(names.iter().copied().zip(cells).collect())
        }
        Leads::Grid(name, _) if column == 0 => Some(vec![(name, &row[0])]),
        Leads::Grid(of_row, of_column) => {
            Some(vec![(of_row, &row[0]), (of_column, &table.header[column])])
        }
        Leads::Rows(_) | Leads::Nowhere => None,
    }
}

/// A cell such as "2/3" is tinted by its share.
fn tint(cell: &str) -> Option<String> {
    let (passed, total) = cell.split_once('/')?;
    let passed: u32 = passed.parse().ok()?;
    let total: u32 = total.parse().ok()?;
    Some(format!(
        "--share:{:.2}",
        f64::from(passed) / f64::from(total.max(1))
    ))
}
