//! Requests to a cluster, tried again while it is busy or has lost a node.
//!
//! Every request that is sent through here must be safe to repeat.

use std::fmt::Display;
use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::Agent;
use ureq::http::{Method, Request, header};
use ureq::tls::{RootCerts, TlsConfig};

use super::endpoint::{Endpoint, number_in};
use crate::index::{Error, Result};

/// Seconds for which a failing request is repeated: longer than a replica takes to step in.
const RETRY_SECONDS: u64 = 60;

/// The pause between attempts doubles from the first of these to the second.
const PAUSES: (Duration, Duration) = (Duration::from_millis(50), Duration::from_secs(4));

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(600);
const LONGEST_REPLY: u64 = 1 << 30;

/// Characters of a server's complaint that are passed on.
const LONGEST_COMPLAINT: usize = 400;

pub(super) struct Client {
    pub endpoint: Endpoint,
    agent: Agent,
    retry_for: Duration,
    /// Until it has, a failure to connect is more likely a wrong address than a restart.
    has_answered: AtomicBool,
}

/// Why one attempt failed.
pub(super) enum Setback {
    /// Another may succeed.
    Passing(String),
    Final(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

pub(super) struct Reply {
    pub status: u16,
    pub body: Value,
}

impl Reply {
    pub fn is_error(&self, kind: &str) -> bool {
        self.body["error"]["type"] == kind
    }
}

/// Whether a request, or an item of one, that got this status is worth repeating.
pub(super) fn is_passing(status: u64) -> bool {
    matches!(status, 429 | 500 | 502..=504)
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Result<Self> {
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, but builds anywhere")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography);
        let mut config = Agent::config_builder()
            .tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(64)
            .max_idle_connections_per_host(64)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_recv_response(Some(REQUEST_TIMEOUT))
            .timeout_recv_body(Some(REQUEST_TIMEOUT))
            .timeout_send_body(Some(REQUEST_TIMEOUT));
        if endpoint.is_loopback {
            config = config.proxy(None);
        }
        let seconds = number_in("CRIBCHECK_OPENSEARCH_RETRY_SECONDS")?.unwrap_or(RETRY_SECONDS);
        Ok(Self {
            endpoint,
            agent: config.build().new_agent(),
            retry_for: Duration::from_secs(seconds),
            has_answered: AtomicBool::new(false),
        })
    }

    /// Repeats `attempt`, ever more slowly, until it succeeds or the time is up.
    pub fn persist<T>(&self, mut attempt: impl FnMut() -> Result<T, Setback>) -> Result<T> {
        let (mut pause, mut first_failure) = (PAUSES.0, None);
        loop {
            let cause = match attempt() {
                Ok(done) => return Ok(done),
                Err(Setback::Final(error)) => return Err(error),
                Err(Setback::Passing(cause)) => cause,
            };
            if first_failure.get_or_insert_with(Instant::now).elapsed() >= self.retry_for {
                return Err(self.error(cause));
            }
            // At random, so that clients that were refused together do not return together.
            thread::sleep(pause.mul_f32(1.0 + fastrand::f32() / 2.0));
            pause = (pause * 2).min(PAUSES.1);
        }
    }

    /// One attempt. A status that the caller may understand, such as 404 or 409, is a reply.
    pub fn send(&self, method: Method, path: &str, body: &[u8]) -> Result<Reply, Setback> {
        let (status, bytes) = self.exchange(method, path, body).map_err(|error| {
            let is_passing = match &error {
                // A certificate that is not trusted comes as invalid data.
                ureq::Error::Io(error) => error.kind() != ErrorKind::InvalidData,
                ureq::Error::Timeout(_) | ureq::Error::ConnectionFailed => true,
                _ => false,
            };
            let cause = format!("cannot be reached ({error})");
            match is_passing && self.has_answered.load(Ordering::Relaxed) {
                true => Setback::Passing(cause),
                false => self.error(cause).into(),
            }
        })?;
        self.has_answered.store(true, Ordering::Relaxed);
        let reply = Reply { status, body: serde_json::from_slice(&bytes).unwrap_or_default() };
        let cause = match status {
            401 => format!("refused the login; {}", self.endpoint.login_advice()),
            _ if is_passing(status.into()) => return Err(Setback::Passing(self.complaint(&reply))),
            _ if !reply.body.is_object() => format!("answered {status}, and not with JSON"),
            200..300 | 400 | 404 | 409 => return Ok(reply),
            _ => self.complaint(&reply),
        };
        Err(self.error(cause).into())
    }

    fn exchange(
        &self,
        method: Method,
        path: &str,
        body: &[u8],
    ) -> Result<(u16, Vec<u8>), ureq::Error> {
        let has_body = method == Method::POST || method == Method::PUT;
        let uri = format!("{}/{path}", self.endpoint.base);
        let mut request = Request::builder().method(method).uri(uri);
        if let Some(authorization) = self.endpoint.authorization() {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        let response = if has_body {
            self.agent.run(request.header(header::CONTENT_TYPE, "application/json").body(body)?)?
        } else {
            self.agent.run(request.body(())?)?
        };
        let status = response.status().as_u16();
        Ok((status, response.into_body().into_with_config().limit(LONGEST_REPLY).read_to_vec()?))
    }

    pub fn get(&self, path: &str) -> Result<Reply> {
        self.persist(|| self.send(Method::GET, path, &[]))
    }

    pub fn call(&self, method: Method, path: &str, body: &Value) -> Result<Reply> {
        let body = body.to_string();
        self.persist(|| self.send(method.clone(), path, body.as_bytes()))
    }

    /// Has every copy of every shard do something, such as `_refresh`.
    pub fn on_every_shard(&self, index: &str, action: &str) -> Result<()> {
        self.persist(|| {
            let done =
                self.success(self.send(Method::POST, &format!("{index}/{action}"), &[])?)?;
            match done["_shards"]["failed"].as_u64() {
                Some(0) => Ok(()),
                _ => Err(Setback::Passing(format!("could not {action} every shard"))),
            }
        })
    }

    /// The body of a reply that must be a success.
    pub fn success(&self, reply: Reply) -> Result<Value> {
        if reply.status < 300 { Ok(reply.body) } else { Err(self.error(self.complaint(&reply))) }
    }

    pub fn complaint(&self, Reply { status, body }: &Reply) -> String {
        let error = &body["error"];
        let cause = error["root_cause"].get(0).unwrap_or(error);
        let words = [&cause["type"], &cause["reason"], cause].into_iter().filter_map(Value::as_str);
        let words = self.endpoint.redact(&words.collect::<Vec<_>>().join(": "));
        let words: String = words.chars().take(LONGEST_COMPLAINT).collect();
        format!("answered {status} {words}").trim_end().to_owned()
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::Storage(format!("OpenSearch at {} {cause}", self.endpoint.base))
    }

    /// For a reply that lacks something.
    pub fn unexpected(&self) -> Error {
        self.error("gave a reply that cribcheck does not understand")
    }
}
