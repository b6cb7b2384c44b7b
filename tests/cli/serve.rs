//! `serve`, over real connections on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Stdio};

use serde_json::{Value, json};

use crate::support::{Desk, prose};

const FULL: &str = "full-token";
const QUERY_ONLY: &str = "query-token";

struct Server {
    process: Child,
    log: BufReader<ChildStderr>,
    address: String,
    /// What followed the address in the link.
    fragment: String,
}

impl Server {
    fn start(desk: &Desk, flags: &[&str]) -> Self {
        Self::with(desk, flags, &[("CRIBCHECK_TOKEN", FULL), ("CRIBCHECK_QUERY_TOKEN", QUERY_ONLY)])
    }

    fn with(desk: &Desk, flags: &[&str], tokens: &[(&str, &str)]) -> Self {
        let mut command = desk.process(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat());
        command.env_remove("CRIBCHECK_TOKEN").envs(tokens.iter().copied()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap());
        let link = log
            .by_ref()
            .lines()
            .find_map(|line| Some(line.ok()?.split_once("http://")?.1.to_owned()));
        let (address, fragment) = link.as_deref().unwrap().split_once('/').unwrap();
        Self { process, log, address: address.into(), fragment: fragment.into() }
    }

    /// Sends the head of a request.
    fn begin(&self, token: &str, call: &str, headers: &str, length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!(
            "{call} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n{headers}\
             Content-Length: {length}\r\nConnection: close\r\n\r\n"
        );
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }

    /// Begins a request, and returns once the server is waiting for its body.
    fn hold(&self, call: &str, length: usize) -> TcpStream {
        let mut stream = self.begin(FULL, call, "Expect: 100-continue\r\n", length);
        let mut interim = [0; 25];
        stream.read_exact(&mut interim).unwrap();
        assert_eq!(&interim, b"HTTP/1.1 100 Continue\r\n\r\n");
        stream
    }

    fn call(&self, token: &str, call: &str, body: &str) -> (u16, String) {
        answer(self.begin(token, call, "", body.len()), body)
    }

    fn json(&self, token: &str, call: &str, body: &str) -> Value {
        let (status, text) = self.call(token, call, body);
        assert_eq!(status, 200, "{call}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    fn form(&self, call: &str, files: &[(&str, &str, &str)]) -> (u16, String) {
        let part = |(field, name, text): &(&str, &str, &str)| {
            format!(
                "--cut\r\nContent-Disposition: form-data; name=\"{field}\"; filename=\"{name}\"\r\n\r\n{text}\r\n"
            )
        };
        let body = files.iter().map(part).collect::<String>() + "--cut--\r\n";
        let kind = "Content-Type: multipart/form-data; boundary=cut\r\n";
        answer(self.begin(FULL, call, kind, body.len()), &body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn answer(mut stream: TcpStream, body: &str) -> (u16, String) {
    stream.write_all(body.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    assert!(!head.to_lowercase().contains("access-control-allow"), "{head}");
    (head[9..12].parse().unwrap(), body.to_owned())
}

#[test]
fn the_api_answers_as_the_command_line_does_through_ingest_and_rebuild() {
    let desk = Desk::new();
    let server = Server::start(&desk, &[]);
    let essay = format!("{} {}", prose(1, 4), prose(2, 4));
    assert_eq!(server.call(FULL, "POST /v1/query", &essay).0, 409);

    let call = format!("POST /v1/query?id={}", desk.write("essay.txt", &essay).display());
    desk.write("source.txt", prose(1, 9));
    for command in [&["ingest", "source.txt"][..], &["rebuild"]] {
        desk.run(command);
        let result = server.json(FULL, &call, &essay);
        assert_eq!(result["similarity"], 0.5);
        assert_eq!(result, desk.json(&["query", "essay.txt"])[0]);
    }
    assert!(
        server.call(FULL, "POST /v1/query?format=html", &essay).1.starts_with("<!DOCTYPE html>")
    );
    assert_eq!(server.json(FULL, "GET /v1/stats", "")["documents"], 1);
    let metrics = server.call(FULL, "GET /metrics", "").1;
    assert!(
        metrics.contains("requests_total{method=\"POST\",route=\"/v1/query\",status=\"200\"} 3")
    );
}

#[test]
fn an_acknowledged_document_survives_a_kill_and_can_be_managed() {
    let desk = Desk::new();
    for seed in 1..=3 {
        // Dropping the server kills it, without warning.
        let call = format!("POST /v1/documents?id=class/{seed}.txt&meta=year%3D2024");
        assert_eq!(Server::start(&desk, &[]).json(FULL, &call, &prose(seed, 3))["added"], 1);
    }
    desk.run(&["verify"]);
    let server = Server::start(&desk, &[]);
    let first = server.json(FULL, "GET /v1/documents?limit=2", "");
    assert_eq!(
        json!([first["next"], first["documents"][0]["metadata"]]),
        json!(["class/2.txt", {"year": "2024"}])
    );
    let last = server.json(FULL, "GET /v1/documents?limit=2&after=class/2.txt", "");
    assert_eq!(json!([last["next"], last["documents"][0]["id"]]), json!([null, "class/3.txt"]));
    assert_eq!(server.json(FULL, "GET /v1/documents/class%2F3.txt", "")["text"], prose(3, 3));
    server.json(FULL, "DELETE /v1/documents/class/3.txt", "");
    assert_eq!(server.call(FULL, "GET /v1/documents/class/3.txt", "").0, 404);
}

#[test]
fn forms_compare_files_and_check_a_class() {
    let desk = Desk::new();
    let server = Server::start(&desk, &[]);
    let (a, b) = (format!("{} {}", prose(1, 4), prose(2, 4)), prose(1, 4));
    let (_, compared) =
        server.form("POST /v1/compare", &[("document", "a.txt", &a), ("source", "b.txt", &b)]);
    assert!(compared.contains("\"similarity\":0.5,"), "{compared}");

    let class = [
        ("document", "essay.txt", &*a),
        ("document", "essay.txt", &b),
        ("document", "empty.txt", ""),
    ];
    let (_, lines) = server.form("POST /v1/cohort", &class);
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        json!([lines[0]["document"], lines[0]["source"]]),
        json!(["2/essay.txt", "essay.txt"])
    );
    assert!(lines[1]["error"].as_str().unwrap().contains("empty"));
}

#[test]
fn a_copy_under_the_same_file_name_is_a_match_unless_it_claims_the_id() {
    let desk = Desk::new();
    let server = Server::start(&desk, &[]);
    let essay = [("document", "essay.txt", &*prose(1, 4))];
    server.form("POST /v1/documents", &essay);
    assert!(server.form("POST /v1/query", &essay).1.contains("\"similarity\":1.0,"));
    assert!(server.form("POST /v1/query?id=essay.txt", &essay).1.contains("\"passages\":[]"));
}

#[test]
fn every_call_needs_a_token_and_one_is_made_if_none_is_given() {
    let desk = Desk::new();
    let server = Server::with(&desk, &[], &[]);
    let calls = ["POST /v1/query", "POST /v1/compare", "POST /v1/cohort", "POST /v1/documents"];
    let more = [
        "GET /v1/documents",
        "GET /v1/documents/a",
        "DELETE /v1/documents/a",
        "GET /v1/stats",
        "GET /metrics",
    ];
    for call in calls.into_iter().chain(more) {
        assert_eq!(
            [server.call("", call, "").0, server.call(FULL, call, "").0],
            [401; 2],
            "{call}"
        );
    }
    server.json(server.fragment.strip_prefix("#token=").unwrap(), "GET /v1/stats", "");
}

#[test]
fn the_query_token_learns_nothing_of_a_restricted_source_and_nor_does_the_log() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, &["--log-requests"]);
    let add = "POST /v1/documents?id=secret.txt&author=Secret";
    server.json(FULL, &format!("{add}&restricted=true"), &prose(1, 5));
    server.json(FULL, add, &prose(2, 5).replacen(". ", " secret. ", 1));
    server.json(FULL, "POST /v1/documents?id=open.txt", &prose(3, 5));
    let essay = format!("{} {}", prose(2, 5), prose(3, 5));

    for format in ["json", "html", "text"] {
        let call = format!("POST /v1/query?format={format}");
        assert!(server.call(FULL, &call, &essay).1.contains("secret.txt"));
        let redacted = server.call(QUERY_ONLY, &call, &essay).1.to_lowercase();
        assert!(redacted.contains("open.txt") && !redacted.contains("secret"), "{redacted}");
    }
    let probe = "POST /v1/query?exclude_source=sec*&author=Secret";
    assert_eq!(
        server.json(QUERY_ONLY, probe, &essay),
        server.json(QUERY_ONLY, "POST /v1/query", &essay)
    );
    assert!(!server.call(QUERY_ONLY, "GET /v1/documents", "").1.contains("secret"));
    for call in
        ["POST /v1/documents", "GET /v1/documents/open.txt", "DELETE /v1/documents/secret.txt"]
    {
        assert_eq!(server.call(QUERY_ONLY, call, "").0, 403);
    }

    server.process.kill().unwrap();
    let log = std::io::read_to_string(&mut server.log).unwrap();
    assert!(log.contains("DELETE /v1/documents/{*id} 403"), "{log}");
    assert!(!log.contains("secret") && !log.contains("token"), "{log}");
}

#[test]
fn limits_and_mistakes_get_a_cause_in_json() {
    let desk = Desk::new();
    let server = Server::start(&desk, &["--max-body", "1", "--queue", "1", "--timeout", "2"]);
    let refusal = |(status, body): (u16, String)| {
        format!(
            "{status} {}",
            serde_json::from_str::<Value>(&body).unwrap()["error"].as_str().unwrap()
        )
    };
    let oversized = server.begin(FULL, "POST /v1/query", "", 1_000_001);
    assert_eq!(refusal(answer(oversized, "")), "413 the body is over the limit of 1 MB");
    assert!(refusal(server.call(FULL, "POST /v1/documents?restriced=true", "")).starts_with("400"));
    assert!(refusal(server.call(FULL, "PUT /v1/query", "")).starts_with("405"));

    let stalled = server.hold("POST /v1/query", 10);
    assert!(refusal(server.call(FULL, "POST /v1/query", "")).starts_with("503 the queue is full"));
    assert_eq!(server.call("", "GET /v1/health", "").0, 200);
    assert!(refusal(answer(stalled, "")).starts_with("503 the request took over"));
}

#[cfg(unix)]
#[test]
fn shutdown_finishes_the_request_in_flight() {
    use rustix::process::{Pid, Signal, kill_process};

    let desk = Desk::new();
    let mut server = Server::start(&desk, &[]);
    let request = server.hold("POST /v1/documents?id=last.txt", prose(1, 3).len());
    kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
    while TcpStream::connect(&server.address).is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert_eq!(answer(request, &prose(1, 3)).0, 200);
    assert!(server.process.wait().unwrap().success());
    assert!(desk.run(&["list"]).contains("last.txt"));
}
