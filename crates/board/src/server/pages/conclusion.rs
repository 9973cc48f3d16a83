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
    let version: String = entries
        .iter()
        .map(|entry| format!("{} {} ", entry.version, entry.rank))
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
    let conclusion = conclude(&server.store, board, &entries).await?;
    let mut known = server.conclusions.lock().expect("no holder panics");
    known.extend(
        conclusion
            .clone()
            .map(|conclusion| (board.to_owned(), (version, conclusion))),
    );
    Ok(conclusion)
}

/// `entries` are in the order of their means.
async fn conclude(
    store: &Store,
    board: &str,
    entries: &[BoardEntry],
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
    if entries
        .iter()
        .any(|entry| entry.kept < entry.runs || entry.score != entry.mean)
    {
        conclusion.reasons.push(
            "This goes by the means, which count every run, and not by the scores below."
                .to_owned(),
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
