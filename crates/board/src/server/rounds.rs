//! Sealed rounds. What is handed in lies ungraded, apart from the runs, until the deadline, so no
//! page of runs or boards has anything to give away.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use rayon::prelude::*;
use repobench_run::round::{AttemptRequest, Notice, Prompts, SealedTask, sealed_id};
use serde::Serialize;

use super::context::Server;
use super::failure::Failure;
use super::intake::Sent;
use super::store::{Attempt, HandedIn, Round};
use super::verify;
use crate::names::Board;
use crate::upload::{HandIn, Receipt};

const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_secs(5);
const MOST_ATTEMPT_BYTES: usize = 200;

/// All that anyone may know of a round by now.
#[derive(Serialize)]
pub struct PublicRound {
    #[serde(flatten)]
    pub notice: Notice,
    pub board: String,
    pub attempts: Vec<Attempt>,
    /// The ids of its runs, from the deadline on.
    pub runs: Vec<String>,
}

async fn round_named(server: &Server, name: &str) -> Result<Round, Failure> {
    server
        .store
        .round(name)
        .await?
        .ok_or_else(|| Failure::not_found("round"))
}

pub async fn public_round(server: &Server, name: &str) -> Result<PublicRound, Failure> {
    let round = round_named(server, name).await?;
    let notice = round.public_notice();
    if notice.revealed.is_some() {
        grade_attempts(server, &round).await?;
    }
    let board = Board::sealed(name).to_string();
    Ok(PublicRound {
        notice,
        attempts: server.store.attempts(name).await?,
        runs: server.store.run_ids(&board).await?,
        board,
    })
}

fn closed(round: &Round) -> Failure {
    Failure::new(
        StatusCode::GONE,
        format!("the round closed at {}", round.notice.deadline),
    )
}

pub async fn begin(
    State(server): State<Server>,
    Path(name): Path<String>,
    sent: Sent<AttemptRequest>,
) -> Result<Json<Prompts>, Failure> {
    let Sent {
        sender,
        content: request,
    } = sent;
    verify::check_model(&request.model).map_err(Failure::unrankable)?;
    if !(1..=MOST_ATTEMPT_BYTES).contains(&request.attempt.len()) {
        return Err(Failure::unrankable(format!(
            "`attempt` must be 1 to {MOST_ATTEMPT_BYTES} bytes"
        )));
    }
    let round = round_named(&server, &name).await?;
    if round.is_over() {
        return Err(closed(&round));
    }
    let slots = round.slots()?;
    if !server.store.begin_attempt(&name, &sender, &request).await? {
        let why = format!(
            "this token has had its one attempt for {}. An interrupted one goes on with `repobench resume`",
            request.model
        );
        return Err(Failure::new(StatusCode::CONFLICT, why));
    }
    let tasks = server.grade(move || {
        let of_seeds = slots.par_iter().enumerate();
        let tasks =
            of_seeds.flat_map(|(place, slots)| slots.par_iter().map(move |slot| (place, slot)));
        Ok(tasks
            .map(|(place, slot)| SealedTask::of(&round.notice, place, slot))
            .collect())
    });
    Ok(Json(Prompts {
        tasks: tasks.await?,
    }))
}

pub async fn hand_in(
    State(server): State<Server>,
    Path(name): Path<String>,
    sent: Sent<HandIn>,
) -> Result<Json<Receipt>, Failure> {
    let Sent {
        sender,
        content: hand_in,
    } = sent;
    verify::check_model(&hand_in.of.model).map_err(Failure::unrankable)?;
    let round = round_named(&server, &name).await?;
    check_answers_all(&round, &hand_in)?;
    let conflict = |why: &str| Err(Failure::new(StatusCode::CONFLICT, why));
    let duplicate = match server.store.hand_in(&round, &sender, hand_in).await? {
        HandedIn::Now => false,
        HandedIn::Before => true,
        HandedIn::OtherReplies => {
            return conflict("this attempt has handed in other replies, and those stand");
        }
        HandedIn::NoAttempt => return conflict("this token has begun no such attempt"),
        HandedIn::TooLate => return Err(closed(&round)),
    };
    Ok(Json(Receipt {
        board: Board::sealed(&name).to_string(),
        id: name,
        score: None,
        ranked: false,
        duplicate,
        note: format!(
            "handed in; its scores show on the round's page from {} on",
            round.notice.deadline
        ),
    }))
}

/// Nothing here depends on what a reply says, which would tell of the answers.
fn check_answers_all(round: &Round, hand_in: &HandIn) -> Result<(), Failure> {
    let mut ids = Vec::new();
    for (place, slots) in round.slots()?.iter().enumerate() {
        ids.extend(
            slots
                .iter()
                .map(|slot| sealed_id(&round.notice, place, slot)),
        );
    }
    let replies = verify::replies_to(&hand_in.replies, &ids).map_err(Failure::unrankable)?;
    if replies.iter().any(|reply| !reply.earlier.is_empty()) {
        return Err(Failure::unrankable("a round takes one reply for each task"));
    }
    Ok(())
}

/// It may be done twice, or by two servers: a run is stored once.
async fn grade_attempts(server: &Server, round: &Round) -> Result<(), Failure> {
    let store = &server.store;
    while let Some((attempt, replies)) = store.ungraded_attempt(&round.notice.name).await? {
        let (notice, slots, entry) = (round.notice.clone(), round.slots()?, attempt.entry());
        let grading = move || {
            verify::grade_sealed(&notice, &slots, &entry, &replies).map_err(Failure::unrankable)
        };
        let runs = server.grade(grading).await?;
        store
            .add_runs(&attempt.entry(), &attempt.sender, &runs)
            .await?;
        store.set_graded(&round.notice.name, &attempt).await?;
    }
    Ok(())
}

/// Fills each round's board after its deadline, whether anyone asks or not.
pub async fn watch_deadlines(server: Server) {
    loop {
        // A failure is in the log, and the next look tries again.
        let rounds = server
            .store
            .rounds()
            .await
            .map_err(Failure::from)
            .unwrap_or_default();
        for round in rounds.iter().filter(|round| round.is_over()) {
            let _ = grade_attempts(&server, round).await;
        }
        tokio::time::sleep(PAUSE_BETWEEN_LOOKS).await;
    }
}
