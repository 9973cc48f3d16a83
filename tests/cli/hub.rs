//! Downloads from a mock of the Hugging Face hub, and the cache that they leave.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::completion::write_repository;
use crate::{Scratch, scratch, texts};

const WITH_MODEL: &str = "run retrieve --data repo --retriever jaccard --tokenizer org/name";
const WITH_DATASET: &str = "run retrieve --data hf://org/name --retriever random --json";
const MODEL_CACHE: &str = "hf/hub/models--org--name";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const TOKEN: &str = "hf_test7c1e5b3d8062aa90";
const TOKENIZER: &str = r#"{
    "pre_tokenizer": { "type": "Whitespace" },
    "model": { "type": "WordLevel", "vocab": { "?": 0, "value": 1 }, "unk_token": "?" }
}"#;

#[derive(Clone)]
struct Request {
    method: String,
    path: String,
    /// In lower case.
    headers: String,
    /// How many GETs came before it.
    earlier_gets: usize,
}

impl Request {
    fn range_start(&self) -> Option<usize> {
        let (_, range) = self.headers.split_once("range: bytes=")?;
        range.split_once('-')?.0.parse().ok()
    }
}

#[derive(Default)]
struct Reply {
    status: u16,
    headers: String,
    body: String,
    /// The connection closes after so many bytes of the body.
    cut_at: Option<usize>,
    /// Between the headers and the body.
    pause: Duration,
}

impl Reply {
    fn new(status: u16, body: &str) -> Self {
        Self {
            status,
            body: body.to_owned(),
            ..Self::default()
        }
    }

    /// The part of `content` that the request asks for.
    fn part(request: &Request, content: &str) -> Self {
        match request.range_start() {
            Some(start) => Self::new(206, &content[start..]),
            None => Self::new(200, content),
        }
    }

    fn file(request: &Request, content: &str) -> Self {
        Self::part(request, content).describing(content)
    }

    fn describing(self, content: &str) -> Self {
        self.with("x-repo-commit", COMMIT)
            .with("etag", &format!("\"{}\"", etag(content)))
    }

    fn with(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    fn cut_at(mut self, bytes: usize) -> Self {
        self.cut_at = Some(bytes);
        self
    }

    fn send(&self, request: &Request, mut stream: &TcpStream) -> io::Result<()> {
        let length = self.body.len();
        write!(stream, "HTTP/1.1 {} X\r\n{}", self.status, self.headers)?;
        write!(
            stream,
            "content-length: {length}\r\nconnection: close\r\n\r\n"
        )?;
        if request.method == "HEAD" {
            return Ok(());
        }
        std::thread::sleep(self.pause);
        stream.write_all(&self.body.as_bytes()[..self.cut_at.unwrap_or(length).min(length)])
    }
}

struct Server {
    url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Where `script` gives no reply, the connection is dropped.
    fn start<R: Into<Option<Reply>>>(script: impl Fn(&Request) -> R + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if let Some(request) = receive(&stream, &log)
                    && let Some(reply) = script(&request).into()
                {
                    let _ = reply.send(&request, &stream);
                }
            }
        });
        Self { url, requests }
    }

    fn with_tokenizer() -> Self {
        Self::start(|request| Reply::file(request, TOKENIZER))
    }

    /// Lists one file a page, and serves `rows` under any name.
    fn with_dataset(files: &'static [&str], rows: String) -> Self {
        Self::start(move |request| match request.path.strip_prefix("/api/") {
            Some(_) => listing_page(request, files),
            None => Reply::file(request, &rows),
        })
    }

    fn unreachable() -> Self {
        Self::start(|_| None)
    }

    fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    fn gets(&self) -> Vec<Request> {
        let requests = self.requests().into_iter();
        requests.filter(|request| request.method == "GET").collect()
    }

    fn range_starts(&self) -> Vec<Option<usize>> {
        self.gets().iter().map(Request::range_start).collect()
    }
}

fn receive(stream: &TcpStream, log: &Mutex<Vec<Request>>) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while reader.read_line(&mut head).ok()? > "\r\n".len() {}
    let (method, rest) = head.split_once(' ')?;
    let (path, headers) = rest.split_once(' ')?;
    let mut log = log.lock().unwrap();
    let request = Request {
        method: method.to_owned(),
        path: path.to_owned(),
        headers: headers.to_lowercase(),
        earlier_gets: log.iter().filter(|past| past.method == "GET").count(),
    };
    log.push(request.clone());
    Some(request)
}

fn listing_page(request: &Request, files: &[&str]) -> Reply {
    let cursor = request.path.split_once("cursor=");
    let page: usize = cursor.map_or(0, |(_, page)| page.parse().unwrap());
    let entries = json!([
        { "type": "directory", "path": "folder.jsonl" },
        { "type": "file", "path": files[page] },
    ]);
    let reply = Reply::new(200, &entries.to_string());
    if page + 1 == files.len() {
        return reply;
    }
    reply.with("link", &format!("<?cursor={}>; rel=\"next\"", page + 1))
}

fn etag(content: &str) -> String {
    hex::encode(Sha256::digest(content))
}

fn project() -> Scratch {
    let dir = scratch();
    write_repository(&dir);
    dir
}

/// A command that knows only this hub, and no cache or token outside the scratch folder.
fn command(dir: &Scratch, hub: &Server, line: &str) -> Command {
    let mut command = dir.command(line);
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("HF_") || text.starts_with("HUGGINGFACE_") {
            command.env_remove(&name);
        }
    }
    command.env("HF_ENDPOINT", &hub.url);
    command.env("HF_HOME", dir.path("hf"));
    command
}

fn offline(mut command: Command) -> Command {
    command.env("HF_HUB_OFFLINE", "1");
    command
}

/// Gives standard output and standard error.
fn succeeds(mut command: Command) -> (String, String) {
    texts(command.output().unwrap(), 0)
}

#[track_caller]
fn fails(mut command: Command, saying: &str) {
    let (_, stderr) = texts(command.output().unwrap(), 1);
    assert!(stderr.contains(saying), "{stderr}");
}

fn task_count(command: Command) -> u64 {
    let summary: Value = serde_json::from_str(&succeeds(command).0).unwrap();
    summary["tasks"].as_u64().unwrap()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build();
    let paths = walk.flatten().map(ignore::DirEntry::into_path);
    paths.filter(|path| !path.is_dir()).collect()
}

fn cached_tokenizer(dir: &Scratch) -> String {
    dir.read(&format!("{MODEL_CACHE}/snapshots/{COMMIT}/tokenizer.json"))
}

#[test]
fn a_download_has_the_hubs_layout_and_is_not_repeated() {
    let dir = project();
    let hub = Server::with_tokenizer();
    succeeds(command(&dir, &hub, WITH_MODEL));
    assert_eq!(hub.gets()[0].path, "/org/name/resolve/main/tokenizer.json");
    let blob = format!("blobs/{}", etag(TOKENIZER));
    assert_eq!(dir.read(&format!("{MODEL_CACHE}/{blob}")), TOKENIZER);
    assert_eq!(dir.read(&format!("{MODEL_CACHE}/refs/main")), COMMIT);
    assert_eq!(cached_tokenizer(&dir), TOKENIZER);
    assert_eq!(files_below(&dir.path(MODEL_CACHE)).len(), 3);
    if cfg!(unix) {
        let link = dir.path(&format!("{MODEL_CACHE}/snapshots/{COMMIT}/tokenizer.json"));
        assert_eq!(fs::read_link(link).unwrap(), Path::new("../..").join(blob));
    }

    let asked = hub.requests().len();
    succeeds(command(&dir, &hub, WITH_MODEL));
    assert_eq!(hub.requests().len(), asked);
}

#[test]
fn hf_hub_cache_moves_the_cache_and_the_token_stays_in_hf_home() {
    let dir = project();
    dir.write("hf/token", format!("{TOKEN}\n"));
    let hub = Server::with_tokenizer();
    let mut run = command(&dir, &hub, WITH_MODEL);
    run.env("HF_HUB_CACHE", dir.path("elsewhere"));
    succeeds(run);
    assert_eq!(dir.read("elsewhere/models--org--name/refs/main"), COMMIT);
    assert!(!dir.path("hf/hub").exists());
    assert!(hub.gets()[0].headers.contains(TOKEN));
}

#[test]
fn the_token_goes_to_the_hub_alone_and_is_written_nowhere() {
    let dir = project();
    let storage = Server::start(|request| Reply::part(request, TOKENIZER));
    let location = format!("{}/blob", storage.url);
    let hub = Server::start(move |_| {
        Reply::new(302, "Found")
            .with("location", &location)
            .with("x-repo-commit", COMMIT)
            .with("x-linked-etag", &etag(TOKENIZER))
            .with("x-linked-size", &TOKENIZER.len().to_string())
    });
    let mut run = command(&dir, &hub, WITH_MODEL);
    run.env("HF_TOKEN", TOKEN);
    let (stdout, stderr) = succeeds(run);
    for request in hub.requests() {
        assert!(request.headers.contains(&format!("bearer {TOKEN}")));
    }
    assert_eq!(storage.requests().len(), 1);
    assert!(!storage.requests()[0].headers.contains("authorization"));
    assert!(!(stdout + &stderr).contains(TOKEN));
    for file in files_below(&dir.path(".")) {
        let bytes = fs::read(&file).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(TOKEN), "{file:?}");
    }
}

#[test]
fn a_cut_download_goes_on_for_as_long_as_it_gets_further() {
    let dir = project();
    // As the hub does for a small file, it redirects to itself and gives the size only there.
    let hub = Server::start(|request| match request.path.as_str() {
        "/api/resolve-cache" => Reply::file(request, TOKENIZER).cut_at(25),
        _ => Reply::new(307, "Moved")
            .with("location", "/api/resolve-cache")
            .with("x-repo-commit", COMMIT)
            .with("x-linked-etag", &etag(TOKENIZER)),
    });
    succeeds(command(&dir, &hub, WITH_MODEL));
    assert_eq!(cached_tokenizer(&dir), TOKENIZER);
    let mut starts = hub.range_starts();
    starts.dedup();
    assert_eq!(starts[..4], [None, Some(25), Some(50), Some(75)]);
}

#[test]
fn the_next_run_goes_on_with_a_download_that_broke_off() {
    let dir = project();
    let failing = Server::start(|request| match request.earlier_gets {
        0 => Reply::file(request, TOKENIZER).cut_at(40),
        _ => Reply::file(request, TOKENIZER).cut_at(0),
    });
    fails(command(&dir, &failing, WITH_MODEL), "broke off");
    let hub = Server::with_tokenizer();
    succeeds(command(&dir, &hub, WITH_MODEL));
    assert_eq!(hub.range_starts(), [Some(40)]);
    assert_eq!(cached_tokenizer(&dir), TOKENIZER);
}

#[test]
fn a_download_starts_over_if_its_start_is_wrong_or_the_server_ignores_ranges() {
    let without_ranges = Server::start(|_| Reply::new(200, TOKENIZER).describing(TOKENIZER));
    for hub in [Server::with_tokenizer(), without_ranges] {
        let dir = project();
        let partial = format!("{MODEL_CACHE}/blobs/{}.incomplete", etag(TOKENIZER));
        dir.write(&partial, "junk");
        succeeds(command(&dir, &hub, WITH_MODEL));
        assert_eq!(cached_tokenizer(&dir), TOKENIZER);
    }
}

#[test]
fn a_corrupt_download_is_not_kept() {
    let altered = TOKENIZER.replace("value", "wrong");
    for body in [altered, "<html>Log in</html>".into(), TOKENIZER.repeat(2)] {
        let dir = project();
        let hub = Server::start(move |request| match request.method.as_str() {
            "HEAD" => Reply::file(request, TOKENIZER),
            _ => Reply::new(200, &body),
        });
        fails(command(&dir, &hub, WITH_MODEL), "size or hash");
        assert_eq!(files_below(&dir.path(MODEL_CACHE)), Vec::<PathBuf>::new());
    }
}

#[test]
fn a_large_download_prints_plain_lines_where_there_is_no_terminal() {
    let dir = project();
    let content = TOKENIZER.to_owned() + &" ".repeat(10 << 20);
    let hub = Server::start(move |request| Reply {
        pause: Duration::from_secs(5),
        ..Reply::file(request, &content)
    });
    let (_, stderr) = succeeds(command(&dir, &hub, WITH_MODEL));
    let subject = "downloading tokenizer.json of org/name";
    let mut lines = stderr.lines().filter_map(|line| line.strip_prefix(subject));
    assert_eq!(lines.next(), Some(" (10.00 MiB)"));
    assert!(lines.next().unwrap().ends_with('%'), "{stderr}");
}

#[test]
fn a_busy_hub_and_a_dropped_connection_are_tried_again() {
    let hub = Server::start(|request| match request.earlier_gets {
        _ if request.method == "HEAD" => Some(Reply::file(request, TOKENIZER)),
        0 => Some(Reply::new(429, "")),
        1 => None,
        _ => Some(Reply::file(request, TOKENIZER)),
    });
    succeeds(command(&project(), &hub, WITH_MODEL));
}

#[test]
fn a_cached_model_needs_no_hub_and_a_missing_one_says_why() {
    let dir = project();
    let down = Server::unreachable();
    let missing = "is not in the hub's cache, and HF_HUB_OFFLINE is set";
    fails(offline(command(&dir, &down, WITH_MODEL)), missing);
    fails(offline(command(&dir, &down, WITH_DATASET)), missing);
    assert_eq!(down.requests().len(), 0);
    let unreachable = format!("cannot reach {}", down.url);
    fails(command(&dir, &down, WITH_MODEL), &unreachable);

    succeeds(command(&dir, &Server::with_tokenizer(), WITH_MODEL));
    succeeds(offline(command(&dir, &down, WITH_MODEL)));
    succeeds(command(&dir, &down, WITH_MODEL));
}

#[test]
fn refusals_say_what_to_check() {
    let dir = project();
    let locked = Server::start(|_| Reply::new(401, ""));
    let needs_token = "HTTP 401: there is no such repository, or it needs a token in HF_TOKEN";
    fails(command(&dir, &locked, WITH_MODEL), needs_token);
    fails(command(&dir, &locked, WITH_DATASET), needs_token);
    dir.write("hf/token", TOKEN);
    fails(command(&dir, &locked, WITH_MODEL), "gives no access");

    let empty = Server::start(|_| Reply::new(404, "").with("x-repo-commit", COMMIT));
    let no_file = "org/name has no tokenizer.json. Check the name, or give a folder";
    fails(command(&dir, &empty, WITH_MODEL), no_file);
    let no_dataset = "cannot list hf://org/name. Check the name";
    fails(command(&dir, &empty, WITH_DATASET), no_dataset);
}

#[test]
fn a_file_that_was_absent_is_found_once_the_hub_has_it() {
    let dir = project();
    dir.write(&format!("{MODEL_CACHE}/refs/main"), "old");
    dir.write(&format!("{MODEL_CACHE}/.no_exist/old/tokenizer.json"), "");
    succeeds(command(&dir, &Server::with_tokenizer(), WITH_MODEL));
    assert_eq!(dir.read(&format!("{MODEL_CACHE}/refs/main")), COMMIT);
}

#[test]
fn a_data_set_is_listed_page_by_page_and_read_from_the_cache_only_on_request() {
    let dir = project();
    let rows = dir.ok("mine repo --per-file all");
    dir.write("rows.jsonl", &rows);
    let local = "run retrieve --data rows.jsonl --retriever random --json";
    let tasks_per_file = task_count(dir.command(local));
    let hub = Server::with_dataset(&["a.jsonl", "README.md", "data/b.jsonl"], rows);
    let tasks = task_count(command(&dir, &hub, WITH_DATASET));
    assert_eq!(tasks, 2 * tasks_per_file);
    let first_page = "/api/datasets/org/name/tree/main?recursive=true";
    assert_eq!(hub.gets()[0].path, first_page);

    // The two files share one blob.
    succeeds(command(&dir, &hub, WITH_DATASET));
    let paths = hub.gets().into_iter().map(|request| request.path);
    let downloads: Vec<String> = paths.filter(|path| !path.starts_with("/api/")).collect();
    assert_eq!(downloads, ["/datasets/org/name/resolve/main/a.jsonl"]);

    let down = Server::unreachable();
    fails(command(&dir, &down, WITH_DATASET), "Set HF_HUB_OFFLINE=1");
    let cached_tasks = task_count(offline(command(&dir, &down, WITH_DATASET)));
    assert_eq!(cached_tasks, tasks);
}

#[test]
fn no_name_from_the_hub_climbs_out_of_the_cache() {
    let dir = project();
    let before = files_below(&dir.path("."));
    let climbing = Server::with_dataset(&["../../../../../out.jsonl"], "{}".into());
    fails(command(&dir, &climbing, WITH_DATASET), "is not a name");
    for header in ["x-repo-commit", "etag"] {
        let hub = Server::start(move |_| {
            let reply = Reply::new(200, TOKENIZER).with(header, "../../../../out");
            reply.describing(TOKENIZER)
        });
        fails(command(&dir, &hub, WITH_MODEL), "as a commit or ETag");
    }
    assert_eq!(files_below(&dir.path(".")), before);
}
