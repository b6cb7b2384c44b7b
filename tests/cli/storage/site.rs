//! A fresh index of each kind.

use std::path::Path;

use cribcheck::engine::{Engine, IngestOptions};
use cribcheck::read::{self, Failure, Input};
use serde_json::Value;
use ureq::Agent;
use ureq::http::Request;

use crate::support::Desk;

const SERVER: &str = "CRIBCHECK_TEST_OPENSEARCH";

/// A working folder, and a place for an index.
pub struct Site {
    pub desk: Desk,
    pub index: String,
}

pub fn sites() -> impl Iterator<Item = Site> {
    let desk = Desk::new();
    let embedded = Site { index: desk.path("index").to_str().unwrap().into(), desk };
    let sites = [embedded].into_iter().chain(std::env::var_os(SERVER).map(|_| Site::in_cluster()));
    sites.inspect(|site| println!("with the index at {}", site.index))
}

impl Site {
    pub fn in_cluster() -> Self {
        let server = std::env::var(SERVER).expect("the address of an OpenSearch server");
        let index = format!("{server}/test-{:016x}", getrandom::u64().unwrap());
        Self { desk: Desk::new(), index }
    }

    pub fn engine(&self) -> Engine {
        Engine::at(&self.index)
    }

    pub fn run(&self, args: &[&str]) -> String {
        self.desk.run(&[args, &["--index", &self.index]].concat())
    }

    pub fn fail(&self, args: &[&str]) -> String {
        self.desk.fail(&[args, &["--index", &self.index]].concat())
    }

    pub fn listed(&self) -> Vec<String> {
        self.run(&["list"]).lines().map(file_name).collect()
    }

    /// The file names of the documents that `text` is traced to.
    pub fn sources_of(&self, text: &str) -> Vec<String> {
        self.desk.write("asked.txt", text);
        let report: Value = self.run(&["query", "asked.txt", "--format", "json"]).parse().unwrap();
        let passages = report["passages"].as_array().unwrap().iter();
        let mut names: Vec<_> =
            passages.map(|it| file_name(it["source"].as_str().unwrap())).collect();
        names.sort();
        names
    }

    /// A request straight to OpenSearch, for the index's address with `suffix` added.
    pub fn request(&self, method: &str, suffix: &str, body: Value) -> Result<Value, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("{}{suffix}", self.index));
        let agent = Agent::config_builder().proxy(None).build().new_agent();
        let mut response = match body {
            Value::Null => agent.run(request.body(())?)?,
            _ => agent
                .run(request.header("content-type", "application/json").body(body.to_string())?)?,
        };
        Ok(response.body_mut().read_to_string()?.parse().unwrap())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if self.index.starts_with("http") {
            let _ = self.request("DELETE", "*", Value::Null);
        }
    }
}

fn file_name(id: &str) -> String {
    Path::new(id).file_name().unwrap().to_string_lossy().into()
}

/// From ids and texts.
pub fn inputs(
    documents: impl IntoIterator<Item = (String, String)>,
) -> Vec<Result<Input, Failure>> {
    let options = read::Options::default();
    documents.into_iter().map(|(id, text)| Ok(Input::from_text(id, text, &options))).collect()
}

pub fn ingest(engine: &Engine, documents: impl IntoIterator<Item = (String, String)>) {
    engine.create().unwrap();
    let summary = engine.ingest(inputs(documents), &IngestOptions::default(), |_| {}).unwrap();
    assert_eq!(summary.failed, 0);
}
