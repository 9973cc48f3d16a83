//! A table for a terminal or for Markdown, which `html` also shows. Its cells are always text.

use comfy_table::{CellAlignment, presets};

use crate::wording::{markdown_text, printable};

#[derive(Default)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// They stand below it.
    pub notes: Vec<String>,
    pub leads: Leads,
}

/// Which tasks a cell stands for, by the names of the task list's filters.
#[derive(Default, Clone, Copy)]
pub enum Leads {
    #[default]
    Nowhere,
    /// The first cells of a row are values of these.
    Rows(&'static [&'static str]),
    /// A row's first cell is a value of the one, and a column's head of the other.
    Grid(&'static str, &'static str),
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
            ..Self::default()
        }
    }

    pub fn leading(self, leads: Leads) -> Self {
        Self { leads, ..self }
    }

    /// For each column, whether it holds only figures. The first names its row.
    pub(crate) fn numeric_columns(&self) -> Vec<bool> {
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
        let notes: String = self
            .notes
            .iter()
            .map(|note| printable(note) + "\n")
            .collect();
        format!("{title}\n{}\n{notes}", table.trim_fmt())
    }

    pub fn markdown(&self) -> String {
        let rule = |is_numeric| if is_numeric { "--:" } else { "---" }.to_owned();
        let rules: Vec<String> = self.numeric_columns().into_iter().map(rule).collect();
        let lines = [&self.header, &rules].into_iter().chain(&self.rows);
        let lines: String = lines.map(|cells| markdown_row(cells)).collect();
        let notes: String = self
            .notes
            .iter()
            .map(|note| format!("\n{}\n", markdown_text(note)))
            .collect();
        format!("### {}\n\n{lines}{notes}", markdown_text(&self.title))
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
