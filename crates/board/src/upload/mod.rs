//! What `submit` sends: raw replies and a digest of each task, never a score.

mod gather;
mod record;
mod send;

pub use record::{
    FORMAT_VERSION, MAX_SENT_BYTES, NO_REACH_BOARD, ROUTE, Receipt, Upload, UploadedReply,
    UploadedRun, task_digest,
};
