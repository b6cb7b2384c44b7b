//! `cribcheck serve`.

use std::env;
use std::net::TcpListener;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::value_parser;
use cribcheck::index::Patience;
use cribcheck::serve::{Limits, Server, Tokens};

use super::index_options::IndexOptions;
use super::method_options::MethodOptions;
use super::read_options::ReadOptions;
use super::{Outcome, terminal};

const MEGABYTE: usize = 1_000_000;

#[derive(clap::Args)]
#[command(mut_arg("id", |id| id.hide(true)))]
#[command(
    after_help = "Every call needs a bearer token: $CRIBCHECK_TOKEN, or one that is made at \
    the start and printed as a link. $CRIBCHECK_QUERY_TOKEN adds a token that may only check documents."
)]
pub struct Args {
    #[command(flatten)]
    index: IndexOptions,

    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8750")]
    listen: String,

    /// Refuse a larger request
    #[arg(long, value_name = "MB", value_parser = value_parser!(u16).range(1..))]
    #[arg(default_value_t = (Limits::default().body_bytes / MEGABYTE) as u16)]
    max_body: u16,

    /// Give up on a slower request
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = Limits::default().time.as_secs() as u32)]
    timeout: u32,

    /// Refuse a request when this many are in hand
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    #[arg(default_value_t = Limits::default().queue as u16)]
    queue: u16,

    /// Log the route, status and duration of every request, not only of faults
    #[arg(long)]
    log_requests: bool,

    #[command(flatten)]
    read: ReadOptions,

    #[command(flatten, next_help_heading = "Method")]
    method: MethodOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (given, query_only) = (token("CRIBCHECK_TOKEN")?, token("CRIBCHECK_QUERY_TOKEN")?);
    ensure!(given.is_none() || given != query_only, "the two tokens must differ");
    let full = given.clone().map_or_else(new_token, Ok)?;
    let settings = args.method.settings()?;
    let listener = TcpListener::bind(&args.listen).with_context(|| {
        format!("cannot listen on {}; give --listen another ADDRESS:PORT", args.listen)
    })?;
    let address = listener.local_addr()?;

    let limits = Limits {
        body_bytes: usize::from(args.max_body) * MEGABYTE,
        time: Duration::from_secs(args.timeout.into()),
        queue: args.queue.into(),
    };
    // A write gives up in time to say who holds the index.
    let patience = Patience { limit: Some(limits.time / 2), notify: None };
    let engine = args.index.open_or_create()?.with_patience(patience);
    if let Some(model) = &settings.semantic {
        engine.adopt_model(model.identity())?;
    }
    engine.snapshot()?.lexicon()?;
    let server = Server {
        engine,
        tokens: Tokens::new(&full, query_only.as_deref()),
        limits,
        settings,
        reading: args.read.options(),
        log: |line| terminal::note(line),
        log_requests: args.log_requests,
    };
    server.run(listener, || {
        let link = if given.is_some() { String::new() } else { format!("#token={full}") };
        terminal::note(format_args!("Listening on http://{address}/{link}"));
        if !address.ip().is_loopback() {
            terminal::note(
                "warning: tokens and documents travel unencrypted; put a proxy with TLS in front",
            );
        }
    })?;
    Ok(Outcome::Done)
}

/// Tokens come from the environment, since any user of the machine can see a command's arguments.
fn token(variable: &str) -> anyhow::Result<Option<String>> {
    let Some(token) = env::var_os(variable) else { return Ok(None) };
    let token = token.to_string_lossy().trim().to_owned();
    let is_usable = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(is_usable, "{variable} must be ASCII without spaces, and not empty");
    Ok(Some(token))
}

fn new_token() -> anyhow::Result<String> {
    let mut secret = [0; 24];
    getrandom::fill(&mut secret)
        .map_err(|cause| anyhow::anyhow!("cannot make a token: {cause}"))?;
    Ok(hex::encode(secret))
}
