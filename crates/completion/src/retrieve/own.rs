//! The user's own retriever: one process, which is sent rows and answers with scores.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use repobench_model::Coprocess;
use serde::Deserialize;
use serde_json::json;

use super::options::OwnCommand;
use crate::row::Row;

const MOST_QUOTED_CHARACTERS: usize = 120;

pub struct OwnRetriever {
    process: Coprocess,
    rows_sent: usize,
}

#[derive(Deserialize)]
struct Answer {
    id: String,
    scores: Vec<f64>,
}

impl OwnRetriever {
    pub fn start(command: &OwnCommand) -> Result<Self> {
        let patience = Duration::try_from_secs_f64(command.seconds)?;
        Ok(Self {
            process: Coprocess::start(&command.line, patience)?,
            rows_sent: 0,
        })
    }

    pub fn scores(&mut self, rows: &[(String, Row)]) -> Result<Vec<Vec<f64>>> {
        let mut waiting = BTreeMap::new();
        for (place, (_, row)) in rows.iter().enumerate() {
            if !row.context.is_empty() {
                waiting.insert(self.send(row), place);
            }
        }
        let mut scores = vec![Vec::new(); rows.len()];
        while let Some(&oldest) = waiting.values().next() {
            let answer = self.receive().with_context(|| fault_at(&rows[oldest]))?;
            let place = (answer.id.parse().ok())
                .and_then(|number| waiting.remove(&number))
                .ok_or_else(|| {
                    anyhow!(
                        "it answered for the id {:?}, which is not waiting",
                        answer.id
                    )
                })
                .with_context(|| fault_at(&rows[oldest]))?;
            let (given, wanted) = (answer.scores.len(), rows[place].1.context.len());
            ensure!(
                given == wanted,
                "{}: it gave {given} scores for {wanted} candidates",
                fault_at(&rows[place])
            );
            // Adding zero makes -0 tie with 0.
            scores[place] = answer.scores.iter().map(|score| score + 0.0).collect();
        }
        Ok(scores)
    }

    /// The row goes under a number, for its own id names its setting.
    fn send(&mut self, row: &Row) -> usize {
        self.rows_sent += 1;
        let question = json!({
            "id": self.rows_sent.to_string(),
            "file_path": row.file_path,
            "import_statement": row.import_statement,
            "cropped_code": row.cropped_code,
            "context": row.context,
        });
        self.process.send(question.to_string());
        self.rows_sent
    }

    fn receive(&mut self) -> Result<Answer> {
        let line = self.process.receive()?;
        let line = line.trim_start_matches('\u{feff}').trim();
        serde_json::from_str(line).map_err(|error| {
            anyhow!(
                "it printed `{line:.MOST_QUOTED_CHARACTERS$}`, which is not the row's `id` with \
                 a list of finite `scores` ({error}). Other output belongs on stderr"
            )
        })
    }
}

fn fault_at((id, row): &(String, Row)) -> String {
    format!(
        "the retriever's command failed at row {id} ({})",
        row.file_path
    )
}
