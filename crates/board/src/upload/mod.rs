//! What `submit` sends: raw replies and a digest of each task, never a score.

mod gather;
mod record;
mod send;

pub use record::{
    FORMAT_VERSION, HandIn, ROUTE, Receipt, Receipts, Said, Upload, UploadedReply, UploadedRun,
    task_digest,
};
pub use send::{Submission, hand_in};
