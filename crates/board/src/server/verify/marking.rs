//! Grades one reply with the code of a local run.

use std::collections::HashMap;
use std::sync::Arc;

use repobench_report::Earning;
use repobench_run::{Graded, Mode, Setup, Task};

use crate::server::records::{Mark, Origin, StoredReply};
use crate::upload::{UploadedReply, task_digest};

pub const ONLY_COMPLETE: &str = "only complete standard runs are ranked";

pub struct Marked {
    pub reply: StoredReply,
    pub mark: Mark,
    pub earning: Earning,
}

/// The replies to exactly these tasks, in their order.
pub fn replies_to<'a>(
    replies: &'a [UploadedReply],
    ids: &[String],
) -> Result<Vec<&'a UploadedReply>, String> {
    let by_id: HashMap<_, _> = replies.iter().map(|reply| (&reply.id, reply)).collect();
    if let Some(id) = ids.iter().find(|id| !by_id.contains_key(id)) {
        return Err(format!("{ONLY_COMPLETE}, and {id} has no reply"));
    }
    if replies.len() != ids.len() {
        let sent = replies.len();
        return Err(format!(
            "{ONLY_COMPLETE}, and this one has {sent} replies for {} tasks",
            ids.len()
        ));
    }
    Ok(ids.iter().map(|id| by_id[id]).collect())
}

pub fn check_digest(task: &Task, reply: &UploadedReply) -> Result<(), String> {
    let id = task.id();
    match task {
        _ if task_digest(task) == reply.task => Ok(()),
        // Older clients send none for a row.
        Task::Line(_) => Ok(()),
        Task::Rank { .. } if reply.task.is_empty() => Ok(()),
        Task::Rank { .. } => Err(format!(
            "the row {id} has other candidates than the registered one"
        )),
        _ => Err(format!(
            "the task {id} differs from the one that its seed gives, so it was edited"
        )),
    }
}

pub fn mark(
    task: Task,
    mode: Mode,
    reply: &UploadedReply,
    origin: Origin,
) -> Result<Marked, String> {
    let task = Arc::new(task);
    let setup = Setup {
        mode,
        system_prompt: None,
    };
    let Some(Graded { verdict, .. }) = Graded::of_replay(task.clone(), &setup, reply.answers())
    else {
        return Err(format!(
            "the conversation of {} does not end with its last turn. Run `repobench regrade` with this server's version",
            reply.id
        ));
    };
    let sent = UploadedReply {
        id: task.id().to_owned(),
        task: String::new(),
        ..reply.clone()
    };
    Ok(Marked {
        mark: Mark::of(&verdict, origin),
        earning: Earning::of(&task, &verdict),
        reply: StoredReply {
            sent,
            verdict: Some(verdict),
        },
    })
}
