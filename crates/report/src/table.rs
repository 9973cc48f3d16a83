//! A table for a terminal, for Markdown or for a page. Its cells are always text.

use comfy_table::{CellAlignment, presets};
use maud::{Markup, html};

use crate::wording::{markdown_text, printable};

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<S: ToString>(
        title: &str,
        header: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            title: title.to_owned(),
            header: header.into_iter().map(|name| name.to_string()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// For each column, whether it holds only figures. The first names its row.
    fn numeric_columns(&self) -> Vec<bool> {
        let cells = |column: usize| self.rows.iter().filter_map(move |row| row.get(column));
        (0..self.header.len())
            .map(|column| column > 0 && cells(column).all(|cell| is_figure(cell)))
            .collect()
    }

    pub fn terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(terminal_cells(&self.header))
            .add_rows(self.rows.iter().map(|row| terminal_cells(row)));
        for (column, is_numeric) in table.column_iter_mut().zip(self.numeric_columns()) {
            let alignment = if is_numeric {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            };
            column.set_padding((2, 0)).set_cell_alignment(alignment);
        }
        let title = console::style(printable(&self.title)).bold();
        format!("{title}\n{}\n", table.trim_fmt())
    }

    pub fn markdown(&self) -> String {
        let rule = |is_numeric| if is_numeric { "--:" } else { "---" }.to_owned();
        let rules: Vec<String> = self.numeric_columns().into_iter().map(rule).collect();
        let lines = [&self.header, &rules].into_iter().chain(&self.rows);
        let lines: String = lines.map(|cells| markdown_row(cells)).collect();
        format!("### {}\n\n{lines}", markdown_text(&self.title))
    }

    pub fn html(&self) -> Markup {
        let numeric = self.numeric_columns();
        html! {
            section.card {
                h3 { (self.title) }
                div.scroll { table {
                    thead { tr {
                        @for (name, is_numeric) in self.header.iter().zip(&numeric) {
                            th.num[*is_numeric] { (name) }
                        }
                    } }
                    tbody { @for row in &self.rows { (html_row(row, &numeric)) } }
                } }
            }
        }
    }
}

fn is_figure(cell: &str) -> bool {
    let opens_figure = |c: char| c.is_ascii_digit() || "-+$".contains(c);
    cell.is_empty() || cell == "unknown" || cell.starts_with(opens_figure)
}

fn terminal_cells(row: &[String]) -> Vec<String> {
    row.iter()
        .map(|cell| printable(cell).replace('\n', " "))
        .collect()
}

fn markdown_row(cells: &[String]) -> String {
    let cells: Vec<String> = cells.iter().map(|cell| markdown_text(cell)).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn html_row(cells: &[String], numeric: &[bool]) -> Markup {
    html! {
        tr {
            @for (cell, is_numeric) in cells.iter().zip(numeric) {
                @let tint = tint(cell);
                td.num[*is_numeric].heat[tint.is_some()] style=[tint] { (cell) }
            }
        }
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
