//! Takes an upload: its grading and its receipts.

use axum::Json;
use axum::extract::State;
use repobench_run::Benchmark;

use super::context::Server;
use super::dataset::Dataset;
use super::failure::Failure;
use super::intake::Sent;
use super::records::GradedRun;
use super::store::{Reception, Store};
use super::verify;
use crate::upload::{Receipt, Receipts, Upload};

pub async fn receive(
    State(server): State<Server>,
    sent: Sent<Upload>,
) -> Result<Json<Receipts>, Failure> {
    let Sent {
        sender,
        content: upload,
    } = sent;
    verify::check(&upload).map_err(Failure::unrankable)?;
    let dataset = dataset_of(&server.store, &upload).await?;
    let model = upload.model.clone();
    let grading = move || verify::grade(&upload, dataset.as_ref()).map_err(Failure::unrankable);
    let runs = server.grade(grading).await?;
    let receptions = server.store.add_runs(&model, &sender, &runs).await?;
    let receipts = runs.into_iter().zip(receptions).map(receipt);
    Ok(Json(Receipts {
        runs: receipts.collect(),
    }))
}

async fn dataset_of(store: &Store, upload: &Upload) -> Result<Option<Dataset>, Failure> {
    if matches!(upload.benchmark, Benchmark::Edit | Benchmark::Reach) {
        return Ok(None);
    }
    let unknown = "the run's rows are not exactly those of a data set that the operator has registered. \
        The site's page /submit lists them";
    let dataset = store.dataset_for(upload.benchmark, &upload.data).await?;
    dataset
        .ok_or_else(|| Failure::unrankable(unknown))
        .map(Some)
}

fn receipt((run, reception): (GradedRun, Reception)) -> Receipt {
    let Reception {
        is_new,
        is_hidden,
        counts,
    } = reception;
    let is_repeat = run.score.is_some() && !counts;
    let note = match run.score {
        _ if is_hidden => "not ranked: it was received before, and the operator has hidden it",
        None => "kept but not ranked: this server grades another edition",
        Some(_) if is_repeat && run.seed.is_empty() => {
            "kept but not ranked: a data set counts once for an entry, and this one came before"
        }
        Some(_) if is_repeat => {
            "kept but not ranked: a seed counts once for an entry, and this one came before"
        }
        Some(_) if is_new => "ranked",
        Some(_) => "received before, and a run counts once",
    };
    Receipt {
        id: run.id,
        board: run.board,
        score: run.score,
        ranked: counts,
        duplicate: !is_new || is_repeat,
        note: note.to_owned(),
    }
}
