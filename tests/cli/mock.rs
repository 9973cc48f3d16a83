//! A model server on loopback that a test scripts, down to resets and stalls.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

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
    let (status, kind, body) = match reply {
        Reply::Events(events) => (
            200,
            "text/event-stream",
            events
                .iter()
                .map(|event| format!(": ping\n\ndata: {event}\n\n"))
                .collect(),
        ),
        Reply::Json(status, body) => (status, "application/json", body),
        Reply::Reset => return Ok(()),
        Reply::Stall => {
            write!(
                stream,
                "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\ndata: {}\n\n",
                delta("half")
            )?;
            return stream.read(&mut [0]).map(drop);
        }
    };
    stream.write_all(
        format!("HTTP/1.1 {status} X\r\ncontent-type: {kind}\r\nretry-after-ms: 5\r\nconnection: close\r\n\r\n{body}")
            .as_bytes(),
    )
}
