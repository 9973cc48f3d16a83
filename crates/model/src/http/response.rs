//! Reads a provider's response, streamed or not.

use std::io;
use std::pin::pin;

use futures_util::{StreamExt, TryStreamExt};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use sse_stream::SseByteStream;

use crate::apis::adapter::Adapter;
use crate::apis::partial::Partial;
use crate::diagnosis::Diagnosis;
use crate::fault::{Fault, root_cause};

/// Far beyond any real reply with its framing; a server that sends more is broken.
const MOST_RESPONSE_BYTES: usize = 256 << 20;

pub async fn read(
    response: Response,
    adapter: Adapter,
    partial: &mut Partial,
) -> Result<(), Diagnosis> {
    let kind = response.headers().get(CONTENT_TYPE);
    if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
        read_events(response, adapter, partial).await
    } else {
        read_json(response, adapter, partial).await
    }
}

async fn read_events(
    response: Response,
    adapter: Adapter,
    partial: &mut Partial,
) -> Result<(), Diagnosis> {
    let mut meter = Meter::default();
    let chunks = response.bytes_stream().map(move |chunk| meter.admit(chunk));
    let mut events = pin!(SseByteStream::new(chunks));
    loop {
        match events.try_next().await {
            Ok(Some(event)) => absorb_event(&event.data.unwrap_or_default(), adapter, partial)?,
            Ok(None) => return Ok(()),
            // The usage may be lost, but the answer is whole.
            Err(_) if partial.has_ended() => return Ok(()),
            Err(error) => return Err(Fault::broken_response(&error).into()),
        }
    }
}

fn absorb_event(data: &str, adapter: Adapter, partial: &mut Partial) -> Result<(), Diagnosis> {
    match data.trim() {
        "" => {}
        "[DONE]" => partial.stop_if_answered(),
        json => {
            let event = serde_json::from_str(json)
                .map_err(|error| Fault::passing(format!("an event is not JSON: {error}")))?;
            adapter.absorb(&event, partial)?;
        }
    }
    Ok(())
}

/// One JSON value, or Ollama's one a line.
async fn read_json(
    response: Response,
    adapter: Adapter,
    partial: &mut Partial,
) -> Result<(), Diagnosis> {
    let body = whole_body(response).await;
    let body = body.map_err(|error| Fault::broken_response(&error))?;
    for value in serde_json::Deserializer::from_slice(&body).into_iter() {
        let value =
            value.map_err(|error| Fault::passing(format!("the response is not JSON: {error}")))?;
        adapter.absorb(&value, partial)?;
    }
    Ok(())
}

async fn whole_body(response: Response) -> io::Result<Vec<u8>> {
    let mut meter = Meter::default();
    let mut chunks = response.bytes_stream();
    let mut body = Vec::new();
    while let Some(chunk) = chunks.next().await {
        body.extend_from_slice(&meter.admit(chunk)?);
    }
    Ok(body)
}

/// Counts a response's bytes, and ends it at the limit.
#[derive(Default)]
struct Meter {
    received: usize,
}

impl Meter {
    fn admit<T: AsRef<[u8]>>(&mut self, chunk: reqwest::Result<T>) -> io::Result<T> {
        let chunk = chunk.map_err(|error| io::Error::other(root_cause(&error)))?;
        self.received += chunk.as_ref().len();
        if self.received > MOST_RESPONSE_BYTES {
            return Err(io::Error::other("the response has no end"));
        }
        Ok(chunk)
    }
}
