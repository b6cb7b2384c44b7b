//! The ways in which a cluster fails, played by a small server on loopback.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, Method, StatusCode, Uri};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::support::{Desk, prose};

const PASSWORD: &str = "correct-horse";

#[derive(Clone)]
struct Call {
    path: String,
    body: String,
    authorization: String,
    time: Instant,
}

type Reply = (u16, Value);

/// Gives a reply in place of the usual one, knowing how often the path has been called before.
type Fault = Box<dyn Fn(&Call, usize) -> Option<Reply> + Send>;

/// A cluster that keeps the head record and the names of indexes, and finds nothing.
#[derive(Default)]
struct State {
    head: Option<Value>,
    indexes: BTreeMap<String, Value>,
    calls: Vec<Call>,
    fault: Option<Fault>,
}

impl State {
    fn answer(&mut self, method: &Method, call: Call) -> Reply {
        let earlier = self.calls.iter().filter(|earlier| earlier.path == call.path).count();
        self.calls.push(call.clone());
        if let Some(reply) = self.fault.as_ref().and_then(|fault| fault(&call, earlier)) {
            return reply;
        }
        let body = match (method.as_str(), call.path.rsplit('/').next().unwrap()) {
            (_, "head") => {
                self.head = call.body.parse().ok().or(self.head.take());
                json!({"found": self.head.is_some(), "_source": self.head, "_seq_no": 1, "_primary_term": 1})
            }
            ("PUT", index) => json!({"was": self.indexes.insert(index.into(), json!({}))}),
            (_, "_alias") if call.path.contains('*') => json!(self.indexes),
            (_, "_alias") => return (404, json!({})),
            (_, "_bulk") => bulk_reply(&call, |_| 201),
            _ => nothing_found(3),
        };
        (200, body)
    }
}

fn bulk_reply(call: &Call, status: impl Fn(usize) -> u16) -> Value {
    let error = json!({"type": "some_exception", "reason": "the item's own cause"});
    let item = |at| json!({"create": {"status": status(at), "error": error}});
    json!({"items": Vec::from_iter((0..call.body.lines().count() / 2).map(item))})
}

fn nothing_found(shards: u32) -> Value {
    json!({
        "_shards": {"total": 3, "successful": shards, "failed": 0},
        "hits": {"hits": [], "total": {"value": 2}},
        "aggregations": {"terms": {"buckets": []}},
    })
}

struct Mock {
    desk: Desk,
    index: String,
    state: Arc<Mutex<State>>,
    _server: Runtime,
}

impl Mock {
    fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let handle = move |method: Method, uri: Uri, headers: HeaderMap, body: String| async move {
            let authorization = headers.get("authorization").map_or("", |it| it.to_str().unwrap());
            let (path, authorization) = (uri.path().into(), authorization.into());
            let call = Call { path, body, authorization, time: Instant::now() };
            let (status, body) = shared.lock().unwrap().answer(&method, call);
            (StatusCode::from_u16(status).unwrap(), body.to_string())
        };
        let server = Runtime::new().unwrap();
        let listener = server.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let index = format!("http://{}/theses", listener.local_addr().unwrap());
        server.spawn(axum::serve(listener, axum::Router::new().fallback(handle)).into_future());
        let desk = Desk::new();
        desk.write("a.txt", prose(1, 5));
        Self { desk, index, state, _server: server }
    }

    fn fail(
        &self,
        ending: &'static str,
        fault: impl Fn(&Call, usize) -> Option<Reply> + Send + 'static,
    ) {
        let at_ending = move |call: &Call, earlier| {
            fault(call, earlier).filter(|_| call.path.ends_with(ending))
        };
        self.state.lock().unwrap().fault = Some(Box::new(at_ending));
    }

    /// The exit code, stdout and stderr of a command, which never hold the password.
    fn run(&self, args: &[&str], retry_seconds: &str) -> (i32, String, String) {
        let mut command = self.desk.process(args);
        command.env("CRIBCHECK_INDEX", &self.index);
        command.env("CRIBCHECK_OPENSEARCH_RETRY_SECONDS", retry_seconds);
        command.env("CRIBCHECK_OPENSEARCH_USER", "clerk");
        let output = command.env("CRIBCHECK_OPENSEARCH_PASSWORD", PASSWORD).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        for secret in [PASSWORD, &login()] {
            assert!(!out.contains(secret) && !err.contains(secret), "{out}{err}");
        }
        (output.status.code().unwrap(), out, err)
    }

    fn calls(&self, ending: &str) -> Vec<Call> {
        let calls = &self.state.lock().unwrap().calls;
        calls.iter().filter(|call| call.path.ends_with(ending)).cloned().collect()
    }

    fn head(&self) -> Value {
        self.state.lock().unwrap().head.clone().unwrap()
    }
}

fn login() -> String {
    BASE64_STANDARD.encode(format!("clerk:{PASSWORD}"))
}

#[test]
fn a_busy_cluster_gets_only_the_refused_items_again_and_ever_more_slowly() {
    let mock = Mock::start();
    mock.fail("_bulk", |call, earlier| match earlier {
        0 | 1 => Some((429, json!({}))),
        2 => Some((200, bulk_reply(call, |at| [201, 429][at]))),
        _ => None,
    });
    assert_eq!(mock.run(&["ingest", "a.txt"], "60").0, 0);
    let calls = mock.calls("_bulk");
    let sizes: Vec<_> = calls.iter().map(|call| call.body.lines().count() / 2).collect();
    assert_eq!(sizes, [2, 2, 2, 1]);
    assert!(calls[0].body.ends_with(&calls[3].body));
    for (pair, least) in calls.windows(2).zip([50, 100, 200]) {
        assert!(pair[1].time - pair[0].time >= Duration::from_millis(least));
    }
    assert_eq!(mock.head()["live"]["summary"]["documents"], 1);
}

#[test]
fn one_failed_item_or_shard_stops_the_commit_and_voids_its_stamp() {
    let mock = Mock::start();
    let refused = |cause: &str| {
        let (code, _, said) = mock.run(&["ingest", "a.txt"], "0");
        assert!(code == 2 && said.contains(cause), "{said}");
        assert_eq!(mock.head()["live"]["summary"]["documents"], 0);
    };
    mock.fail("_bulk", |call, _| {
        Some((200, bulk_reply(call, |at| if at == 0 { 400 } else { 201 })))
    });
    refused("the item's own cause");
    mock.fail("_bulk", |_, _| Some((200, json!({"items": []}))));
    refused("does not understand");
    mock.fail("_refresh", |_, _| Some((200, json!({"_shards": {"failed": 1}}))));
    refused("every shard");
    mock.fail("", |_, _| None);
    assert_eq!(mock.run(&["ingest", "a.txt"], "0").0, 0);
    assert_eq!(mock.head()["live"]["void"].as_array().unwrap().len(), 3);
}

#[test]
fn a_partial_search_is_an_error_and_never_a_clean_report() {
    let mock = Mock::start();
    mock.run(&["ingest", "a.txt"], "0");
    let query = ["query", "a.txt", "--format", "json"];
    let with = |field: &str| {
        let mut reply = nothing_found(3);
        reply[field] = true.into();
        reply
    };
    for reply in [nothing_found(2), with("timed_out"), with("terminated_early")] {
        mock.fail("_search", move |_, _| Some((200, reply.clone())));
        let (code, report, said) = mock.run(&query, "0");
        assert!(code == 2 && said.contains("incomplete"), "{said}");
        assert!(!report.contains("similarity"), "{report}");
    }

    let first = mock.calls("_search").len();
    mock.fail("_search", move |_, earlier| (earlier == first).then(|| (200, nothing_found(2))));
    assert_eq!(mock.run(&query, "60").0, 0);
}

#[test]
fn credentials_are_sent_and_never_printed() {
    let mut mock = Mock::start();
    for (status, cause) in [(401, "refused the login"), (403, "***"), (500, "***"), (302, "302")] {
        mock.fail("", move |call, _| {
            let reason = format!("{PASSWORD} in {}", call.authorization);
            Some((status, json!({"error": {"type": "security_exception", "reason": reason}})))
        });
        let (code, _, said) = mock.run(&["list"], "0");
        assert!(code == 2 && said.contains(cause), "{said}");
    }
    let calls = mock.calls("");
    assert!(calls.iter().all(|call| call.authorization == format!("Basic {}", login())));

    mock.index = mock.index.replace("//", &format!("//clerk:{PASSWORD}@"));
    for args in [&["list"][..], &["ingest", "a.txt"], &["query", "a.txt"]] {
        let (code, _, said) = mock.run(args, "0");
        assert!(code == 2 && said.contains("cannot hold credentials"), "{said}");
    }
    assert_eq!(mock.run(&["list", "--help"], "0").0, 0);
    assert_eq!(mock.calls("").len(), calls.len());
}
