//! Reads a provider's response to its end marker, and no longer than its deadlines allow.

use std::time::Duration;

use reqwest::Response;
use tokio::time::{Instant, timeout, timeout_at};

use super::frames::{Frame, Framer};
use crate::apis::adapter::Adapter;
use crate::apis::partial::Partial;
use crate::errors::diagnosis::{Diagnosis, classify_event};
use crate::fault::Fault;
use crate::settings::Settings;

/// Far beyond any real reply with its framing; a server that sends more is broken.
const MOST_RESPONSE_BYTES: usize = 256 << 20;
/// How long the usage may take to follow a finish reason or an error.
const LINGER: Duration = Duration::from_secs(5);

pub struct Reader<'a> {
    adapter: Adapter,
    settings: &'a Settings,
    partial: &'a mut Partial,
    /// The first. Reading goes on, for the usage may follow.
    error: Option<Diagnosis>,
    received: usize,
    /// When the reply last grew, or ended.
    last_progress: Instant,
}

impl<'a> Reader<'a> {
    pub fn new(adapter: Adapter, settings: &'a Settings, partial: &'a mut Partial) -> Self {
        Self {
            adapter,
            settings,
            partial,
            error: None,
            received: 0,
            last_progress: Instant::now(),
        }
    }

    pub async fn read(mut self, mut response: Response) -> Result<(), Diagnosis> {
        let outcome = self.read_frames(&mut response).await;
        if self.partial.is_closed {
            tokio::spawn(timeout(LINGER, free_for_reuse(response)));
        }
        match (self.error, outcome) {
            (Some(error), _) => Err(error),
            // The usage may be lost, but the answer is whole.
            _ if self.partial.has_ended() => Ok(()),
            (None, Err(fault)) => Err(fault.into()),
            (None, Ok(())) => self.adapter.explain_end(self.partial),
        }
    }

    async fn read_frames(&mut self, response: &mut Response) -> Result<(), Fault> {
        let mut framer = Framer::default();
        while !self.partial.is_closed {
            match self.next_chunk(response).await? {
                Some(chunk) => self.absorb(framer.push(chunk.as_ref())),
                None => {
                    self.absorb(framer.finish());
                    break;
                }
            }
        }
        Ok(())
    }

    async fn next_chunk(
        &mut self,
        response: &mut Response,
    ) -> Result<Option<impl AsRef<[u8]> + use<>>, Fault> {
        let deadline = self.deadline();
        // A stream that is always ready would never time out.
        if Instant::now() > deadline {
            return Err(self.stalled());
        }
        let chunk = timeout_at(deadline, response.chunk()).await;
        let chunk = chunk.map_err(|_| self.stalled())?;
        let chunk = chunk.map_err(|error| Fault::broken_response(&error))?;
        self.received += chunk.as_ref().map_or(0, |chunk| chunk.len());
        if self.received > MOST_RESPONSE_BYTES {
            return Err(Fault::passing("the response has no end"));
        }
        Ok(chunk)
    }

    fn is_over(&self) -> bool {
        self.error.is_some() || self.partial.has_ended()
    }

    fn deadline(&self) -> Instant {
        let silence = if self.partial.text.is_empty() {
            self.settings.first_text_timeout()
        } else {
            self.settings.stall_timeout()
        };
        let without_progress = if self.is_over() {
            LINGER
        } else {
            self.settings.ping_timeout()
        };
        (Instant::now() + silence).min(self.last_progress + without_progress)
    }

    fn stalled(&self) -> Fault {
        Fault::passing(format!(
            "the response stalled: no text came for {:.1?}. --timeout allows more",
            self.last_progress.elapsed()
        ))
    }

    fn absorb(&mut self, frames: Vec<Frame>) {
        let before = (self.partial.bytes(), self.is_over());
        for frame in frames {
            // Asking again after such an end would give the model a second try.
            let had_failed = self.partial.has_failed();
            if !self.partial.is_closed
                && let Err(error) = self.absorb_frame(frame)
                && !had_failed
            {
                self.error.get_or_insert(error);
            }
        }
        if (self.partial.bytes(), self.is_over()) != before {
            self.last_progress = Instant::now();
        }
    }

    fn absorb_frame(&mut self, frame: Frame) -> Result<(), Diagnosis> {
        match frame {
            Frame::Event(event) => self.adapter.absorb(&event, self.partial),
            Frame::Done => {
                self.partial.is_closed = true;
                Ok(())
            }
            Frame::Error(error) => {
                let event = serde_json::from_str(&error).unwrap_or_default();
                self.adapter.absorb_usage(&event, self.partial);
                Err(classify_event(&error))
            }
            Frame::Unreadable(_) if self.partial.has_ended() => Ok(()),
            Frame::Unreadable(text) => {
                Err(Fault::passing(format!("the response is not JSON: {text}")).into())
            }
        }
    }
}

/// A connection goes back to the pool only once its response is read to the end.
async fn free_for_reuse(mut response: Response) {
    while let Ok(Some(_)) = response.chunk().await {}
}
