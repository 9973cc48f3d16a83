//! A table that can be shown in a terminal, in Markdown or on a page. Its cells are always text.

use comfy_table::{CellAlignment, presets};
use maud::{Markup, html};

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A figure, or a dash where there is none.
pub fn figure(value: impl Into<Option<f64>>, decimals: usize) -> String {
    value
        .into()
        .map_or_else(|| "-".to_owned(), |value| format!("{value:.decimals$}"))
}

/// Text that cannot move a terminal's cursor or change its colours.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| {
            (c.is_control() && c != '\n' && c != '\t')
                || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        },
        "\u{fffd}",
    )
}

pub fn markdown_text(text: &str) -> String {
    let escaped = |c: char| {
        [
            "\\`*[]<>|&#~".contains(c).then_some('\\'),
            Some(if c == '\n' { ' ' } else { c }),
        ]
    };
    printable(text)
        .chars()
        .flat_map(escaped)
        .flatten()
        .collect()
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

    fn is_numeric(&self, column: usize) -> bool {
        let is_figure = |cell: &String| {
            cell.is_empty()
                || cell == "unknown"
                || cell.starts_with(|c: char| c.is_ascii_digit() || "-+$".contains(c))
        };
        column > 0
            && self
                .rows
                .iter()
                .filter_map(|row| row.get(column))
                .all(is_figure)
    }

    pub fn terminal(&self) -> String {
        let cells = |row: &Vec<String>| {
            row.iter()
                .map(|cell| printable(cell).replace('\n', " "))
                .collect::<Vec<_>>()
        };
        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(cells(&self.header))
            .add_rows(self.rows.iter().map(cells));
        for (index, column) in table.column_iter_mut().enumerate() {
            column
                .set_padding((2, 0))
                .set_cell_alignment(if self.is_numeric(index) {
                    CellAlignment::Right
                } else {
                    CellAlignment::Left
                });
        }
        format!(
            "{}\n{}\n",
            console::style(printable(&self.title)).bold(),
            table.trim_fmt()
        )
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let row =
            |cells: &Vec<String>| line(cells.iter().map(|cell| markdown_text(cell)).collect());
        let rule = line(
            (0..self.header.len())
                .map(|column| {
                    if self.is_numeric(column) {
                        "--:"
                    } else {
                        "---"
                    }
                    .to_owned()
                })
                .collect(),
        );
        format!(
            "### {}\n\n{}{rule}{}",
            markdown_text(&self.title),
            row(&self.header),
            self.rows.iter().map(row).collect::<String>()
        )
    }

    pub fn html(&self) -> Markup {
        let numeric: Vec<bool> = (0..self.header.len())
            .map(|column| self.is_numeric(column))
            .collect();
        // A cell such as "2/3" is tinted by its share.
        let tint = |cell: &str| {
            let (passed, total) = cell.split_once('/')?;
            Some(format!(
                "--share:{:.2}",
                passed.parse::<u32>().ok()? as f64 / total.parse::<u32>().ok()?.max(1) as f64
            ))
        };
        html! {
            section.card {
                h3 { (self.title) }
                div.scroll { table {
                    thead { tr { @for (name, is_numeric) in self.header.iter().zip(&numeric) { th.num[*is_numeric] { (name) } } } }
                    tbody { @for row in &self.rows { tr {
                        @for (cell, is_numeric) in row.iter().zip(&numeric) { td.num[*is_numeric].heat[tint(cell).is_some()] style=[tint(cell)] { (cell) } }
                    } } }
                } }
            }
        }
    }
}
