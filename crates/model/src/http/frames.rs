//! Splits a response into its events: server-sent ones, lines of JSON, or one JSON document.
//! Servers mix these when they fail, and a strict reader of events would drop the error.

use serde_json::Value;

use crate::errors::evidence::shortened;
use crate::surrogates;

/// The events whose data need not be JSON.
const PINGS: [&str; 4] = ["ping", "keepalive", "keep-alive", "heartbeat"];

#[derive(Debug, PartialEq)]
pub enum Frame {
    Event(Value),
    /// `[DONE]`.
    Done,
    /// What the framing itself calls an error.
    Error(String),
    /// Some of the reply may be lost in it.
    Unreadable(String),
}

#[derive(Default)]
pub struct Framer {
    line: Vec<u8>,
    follows_carriage_return: bool,
    /// Of the current event.
    name: String,
    /// JSON that is not yet whole.
    pending: String,
    frames: Vec<Frame>,
}

impl Framer {
    pub fn push(&mut self, chunk: &[u8]) -> Vec<Frame> {
        for piece in chunk.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            match piece {
                b"\n" if self.follows_carriage_return => {}
                [text @ .., b'\n' | b'\r'] => {
                    self.line.extend_from_slice(text);
                    self.end_line();
                }
                _ => self.line.extend_from_slice(piece),
            }
            self.follows_carriage_return = piece.ends_with(b"\r");
        }
        std::mem::take(&mut self.frames)
    }

    pub fn finish(&mut self) -> Vec<Frame> {
        self.end_line();
        self.end_event();
        std::mem::take(&mut self.frames)
    }

    fn end_line(&mut self) {
        match String::from_utf8(std::mem::take(&mut self.line)) {
            Ok(line) => self.read(line.trim_start_matches('\u{feff}')),
            Err(_) => self.note_unreadable("bytes that are not UTF-8"),
        }
    }

    fn read(&mut self, line: &str) {
        match line.split_once(':') {
            _ if line.trim().is_empty() => self.end_event(),
            Some(("" | "id" | "retry", _)) => {}
            Some(("event", name)) => self.name = name.trim().to_owned(),
            Some(("data", data)) => self.add_data(data.trim()),
            Some(("error", error)) => self.frames.push(Frame::Error(error.trim().to_owned())),
            _ => self.add_bare(line),
        }
    }

    fn add_data(&mut self, data: &str) {
        if data == "[DONE]" {
            self.end_event();
            self.frames.push(Frame::Done);
        } else {
            self.pending.push_str(data);
            self.take_if_whole();
        }
    }

    fn add_bare(&mut self, line: &str) {
        let is_first = self.pending.is_empty();
        if is_first && !line.trim_start().starts_with(['{', '[']) {
            return self.note_unreadable(line);
        }
        self.pending.push_str(line);
        // An indented line does not close a document, and trying each would take quadratic time.
        if is_first || !line.starts_with([' ', '\t']) {
            self.take_if_whole();
        }
    }

    fn take_if_whole(&mut self) {
        if self.name != "error"
            && let Ok(event) = surrogates::parse(&self.pending)
        {
            self.pending.clear();
            self.frames.push(Frame::Event(event));
        }
    }

    fn end_event(&mut self) {
        if !self.pending.is_empty() {
            self.take_if_whole();
        }
        let rest = std::mem::take(&mut self.pending);
        let name = std::mem::take(&mut self.name);
        if name == "error" {
            self.frames.push(Frame::Error(rest));
        } else if !rest.is_empty() && !PINGS.contains(&name.as_str()) {
            self.note_unreadable(&rest);
        }
    }

    fn note_unreadable(&mut self, text: &str) {
        let frame = Frame::Unreadable(shortened(text).to_owned());
        self.frames.push(frame);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Byte by byte, for a chunk may end anywhere.
    fn frames(body: &str) -> Vec<Frame> {
        let mut framer = Framer::default();
        let mut frames: Vec<Frame> = body.bytes().flat_map(|byte| framer.push(&[byte])).collect();
        frames.extend(framer.finish());
        frames
    }

    #[test]
    fn every_framing_gives_the_same_event() {
        let bodies = [
            "data: {\"a\":\"é\"}\n\n",
            "\u{feff}: ping\r\n\r\nid: 1\r\nevent: x\r\ndata:{\"a\":\r\ndata: \"é\"}\r\n\r\n",
            "event: ping\rdata: alive\r\rdata: {\"a\":\"é\"}",
            "{\"a\":\"é\"}\n",
            "\n  \n{\n  \"a\": \"é\"\n}",
        ];
        for body in bodies {
            assert_eq!(frames(body), [Frame::Event(json!({ "a": "é" }))], "{body}");
        }
    }

    #[test]
    fn no_error_and_no_damage_is_passed_over() {
        let error = |text: &str| [Frame::Error(text.into())];
        let unreadable = |text: &str| [Frame::Unreadable(text.into())];
        assert_eq!(frames("event: error\ndata: {}\n\n"), error("{}"));
        assert_eq!(frames("error: crashed\n\n"), error("crashed"));
        assert_eq!(frames("data: {\"a\n\n"), unreadable("{\"a"));
        assert_eq!(frames("<h1>502</h1>"), unreadable("<h1>502</h1>"));
    }
}
