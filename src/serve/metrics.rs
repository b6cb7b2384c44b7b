//! Counts and logs requests. Only the route's pattern is kept, since an address can hold an id.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use super::Shared;
use super::error::Fault;

/// The upper bounds of the duration histogram, in seconds.
const BUCKETS: [f64; 10] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, 30.0, 120.0, f64::INFINITY];

#[derive(Default)]
pub(super) struct Metrics(Mutex<BTreeMap<String, Route>>);

#[derive(Default)]
struct Route {
    statuses: BTreeMap<u16, u64>,
    within: [u64; BUCKETS.len()],
    seconds: f64,
}

pub(super) async fn observe(State(app): State<Shared>, request: Request, next: Next) -> Response {
    let route = request.extensions().get().map_or("other", MatchedPath::as_str).to_owned();
    let known = ["GET", "POST", "DELETE"].into_iter().find(|&known| request.method() == known);
    let (method, start) = (known.unwrap_or("other"), Instant::now());
    let response = next.run(request).await;
    let (status, seconds) = (response.status().as_u16(), start.elapsed().as_secs_f64());

    let fault = response.extensions().get().map(|Fault(cause)| format!(": {cause}"));
    if app.server.log_requests || fault.is_some() {
        let (now, fault) = (jiff::Timestamp::now(), fault.unwrap_or_default());
        (app.server.log)(&format!("{now:.0} {method} {route} {status} {seconds:.3}s{fault}"));
    }
    let mut routes = app.metrics.0.lock().unwrap_or_else(PoisonError::into_inner);
    let counts = routes.entry(format!("method=\"{method}\",route=\"{route}\"")).or_default();
    *counts.statuses.entry(status).or_default() += 1;
    counts.seconds += seconds;
    for (count, bound) in counts.within.iter_mut().zip(BUCKETS) {
        *count += u64::from(seconds <= bound);
    }
    response
}

impl Metrics {
    pub(super) fn render(&self, documents: u64, queued: usize) -> String {
        let routes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut requests, mut durations) = (Vec::new(), Vec::new());
        for (labels, Route { statuses, within, seconds }) in routes.iter() {
            requests.extend(
                statuses.iter().map(|(s, count)| format!("{{{labels},status=\"{s}\"}} {count}")),
            );
            for (count, bound) in within.iter().zip(BUCKETS) {
                let bound = if bound.is_finite() { bound.to_string() } else { "+Inf".into() };
                durations.push(format!("_bucket{{{labels},le=\"{bound}\"}} {count}"));
            }
            durations.push(format!("_sum{{{labels}}} {seconds}"));
            durations.push(format!("_count{{{labels}}} {}", within[BUCKETS.len() - 1]));
        }
        let families = [
            ("documents", "gauge", "Documents in the index.", vec![format!(" {documents}")]),
            (
                "requests_in_queue",
                "gauge",
                "Requests waiting or running.",
                vec![format!(" {queued}")],
            ),
            ("requests_total", "counter", "Requests answered.", requests),
            ("request_duration_seconds", "histogram", "Time to answer.", durations),
        ];
        let mut text = String::new();
        for (name, kind, help, samples) in families {
            text += &format!("# HELP cribcheck_{name} {help}\n# TYPE cribcheck_{name} {kind}\n");
            text.extend(samples.iter().map(|sample| format!("cribcheck_{name}{sample}\n")));
        }
        text
    }
}
