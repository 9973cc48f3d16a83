//! A headline, notes and tables, which the terminal, Markdown and HTML all show.

use console::style;

use crate::table::Table;
use crate::wording::{markdown_text, printable};

pub struct View {
    pub title: String,
    pub headline: String,
    pub notes: Vec<String>,
    pub tables: Vec<Table>,
}

impl View {
    pub fn terminal(&self) -> String {
        let title = style(printable(&self.title)).bold();
        let tables: String = self
            .tables
            .iter()
            .map(|table| table.terminal() + "\n")
            .collect();
        let headline = style(&self.headline).bold();
        let notes: String = self
            .notes
            .iter()
            .map(|note| printable(note) + "\n")
            .collect();
        format!("{title}\n\n{tables}{headline}\n{notes}")
    }

    pub fn markdown(&self) -> String {
        let mut text = format!(
            "## {}\n\n**{}**\n\n",
            markdown_text(&self.title),
            self.headline
        );
        for note in &self.notes {
            text += &format!("- {}\n", markdown_text(note));
        }
        for table in &self.tables {
            text += &format!("\n{}", table.markdown());
        }
        text
    }
}
