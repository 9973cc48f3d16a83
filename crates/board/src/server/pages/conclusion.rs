//! What a board comes to, by the test that reports use.

use anyhow::Result;
use repobench_report::{Conclusion, Contender, Record, Strength};

use crate::server::context::Server;
use crate::server::store::{BoardEntry, Order, Store};

const MOST_COMPARED: usize = 5;

/// `None` for a board with one entry.
pub async fn conclusion(server: &Server, board: &str) -> Result<Option<Conclusion>> {
    let entries = server
        .store
        .entries(board, Order::Mean, 0..MOST_COMPARED + 1)
        .await?;
    let first = server.store.entries(board, Order::Score, 0..1).await?.pop();
    let version: String = entries
        .iter()
        .chain(&first)
        .map(|entry| entry.version.as_str())
        .collect();
    let known = server
        .conclusions
        .lock()
        .expect("no holder panics")
        .get(board)
        .cloned();
    if let Some((_, conclusion)) = known.filter(|(known, _)| *known == version) {
        return Ok(Some(conclusion));
    }
    let conclusion = conclude(&server.store, board, &entries, first).await?;
    let mut known = server.conclusions.lock().expect("no holder panics");
    known.extend(
        conclusion
            .clone()
            .map(|conclusion| (board.to_owned(), (version, conclusion))),
    );
    Ok(conclusion)
}

/// `entries` are in the order of their means, and `first` has the highest score.
async fn conclude(
    store: &Store,
    board: &str,
    entries: &[BoardEntry],
    first: Option<BoardEntry>,
) -> Result<Option<Conclusion>> {
    let mut strengths = Vec::new();
    for entry in entries.iter().take(MOST_COMPARED) {
        strengths.push(strength(store, board, &entry.model).await?);
    }
    let contenders = entries
        .iter()
        .zip(&strengths)
        .map(|(entry, strength)| Contender {
            name: &entry.model,
            strength,
            cost_per_pass: None,
        });
    let Some(mut conclusion) = Conclusion::of(&Vec::from_iter(contenders)) else {
        return Ok(None);
    };
    if let Some(first) = first.filter(|first| first.mean < entries[0].mean) {
        conclusion.headline = format!(
            "{} This goes by the means of all runs: {} is first only by the formula, which keeps {} of its {} runs.",
            conclusion.headline, first.model, first.kept, first.runs
        );
    }
    if entries.len() > MOST_COMPARED {
        conclusion.reasons.push(format!(
            "Only the {MOST_COMPARED} leading entries are compared here."
        ));
    }
    Ok(Some(conclusion))
}

async fn strength(store: &Store, board: &str, model: &str) -> Result<Strength> {
    let entry = store.entry(board, model).await?;
    if let Some(reach) = entry
        .standing
        .as_ref()
        .and_then(|standing| standing.reach())
    {
        return Ok(Strength::Reach(reach.clone()));
    }
    let mut answers = Vec::new();
    for run in entry.counted() {
        let marks = store.sheet(&run.id).await?.marks;
        answers.extend(
            marks
                .iter()
                .enumerate()
                .map(|(at, mark)| (format!("{} {at}", run.seed), mark.share())),
        );
    }
    Ok(Strength::Score(Record::of_answers(answers.into_iter())))
}
