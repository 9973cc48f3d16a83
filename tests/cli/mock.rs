//! A model server on loopback that a test scripts, down to resets and stalls.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    /// The request line and headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub enum Reply {
    Events(Vec<Value>),
    Json(u16, String),
    /// A stream, byte for byte.
    Raw(Vec<u8>),
    /// The same, and then pings until the client hangs up.
    Pings(String),
    Reset,
    Stall,
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

pub fn chat(text: &str, finish: &str) -> Reply {
    let usage =
        json!({ "choices": [], "usage": { "prompt_tokens": 3_000, "completion_tokens": 100 } });
    Reply::Events(vec![
        delta(text),
        json!({ "choices": [{ "delta": {}, "finish_reason": finish }] }),
        usage,
    ])
}

pub fn delta(text: &str) -> Value {
    json!({ "choices": [{ "delta": { "content": text } }] })
}

pub fn rejection(status: u16, message: &str) -> Reply {
    Reply::Json(
        status,
        json!({ "error": { "message": message } }).to_string(),
    )
}

pub fn event_stream(events: &[Value]) -> String {
    let framed = |event| format!(": ping\n\ndata: {event}\n\n");
    events.iter().map(framed).collect()
}

impl Mock {
    /// `script` gets each request with its number, from 0.
    pub fn start(script: impl Fn(&Request, usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let (requests, script) = (mock.requests.clone(), Arc::new(script));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (requests, script) = (requests.clone(), script.clone());
                std::thread::spawn(move || {
                    let request = read(&stream)?;
                    let number = requests
                        .lock()
                        .map(|mut all| (all.len(), all.push(request.clone())).0)
                        .ok()?;
                    respond(stream, script(&request, number)).ok()
                });
            }
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }

    pub fn flags(&self) -> String {
        format!("--model openai-compatible/m --base-url {}/v1", self.url)
    }
}

fn read(stream: &TcpStream) -> Option<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let mut body = vec![
        0;
        head.lines()
            .find_map(|line| line.strip_prefix("content-length: "))?
            .parse()
            .ok()?
    ];
    reader.read_exact(&mut body).ok()?;
    Some(Request {
        head,
        body: serde_json::from_slice(&body).ok()?,
    })
}

fn respond(mut stream: TcpStream, reply: Reply) -> std::io::Result<()> {
    const EVENTS: &str = "text/event-stream";
    let mut send = |status: u16, kind: &str, body: &[u8]| {
        let head = format!(
            "HTTP/1.1 {status} X\r\ncontent-type: {kind}\r\nretry-after-ms: 5\r\n\
             connection: close\r\n\r\n"
        );
        stream.write_all(&[head.as_bytes(), body].concat())
    };
    match reply {
        Reply::Events(events) => send(200, EVENTS, event_stream(&events).as_bytes()),
        Reply::Json(status, body) => send(status, "application/json", body.as_bytes()),
        Reply::Raw(bytes) => send(200, EVENTS, &bytes),
        Reply::Pings(start) => {
            send(200, EVENTS, start.as_bytes())?;
            loop {
                stream.write_all(b": ping\n\n")?;
                std::thread::sleep(Duration::from_millis(5));
            }
        }
        Reply::Reset => Ok(()),
        Reply::Stall => {
            send(200, EVENTS, event_stream(&[delta("half")]).as_bytes())?;
            stream.read(&mut [0]).map(drop)
        }
    }
}
