//! A model's name into a folder that holds its files, downloading them if need be.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io};

use tempfile::NamedTempFile;
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::{CONFIG, Error, TOKENIZER, WEIGHTS};

const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

/// A mirror may fetch a whole file before it answers.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(300);

/// Enough for 470 MB at 1 Mbit/s, twice over.
const FILE_TIMEOUT: Duration = Duration::from_secs(8_000);

/// `name` if it is a folder; or else the model's place in Hugging Face's cache, or in ours.
pub(super) fn folder(name: &str, progress: &mut dyn FnMut(u64, u64)) -> Result<PathBuf, Error> {
    if Path::new(name).is_dir() {
        return Ok(name.into());
    }
    if !is_model_name(name) {
        return Err(Error::Name(name.into()));
    }
    let failed = |cause: String| Error::Download { name: name.into(), cause };
    let entry = format!("models--{}", name.replace('/', "--"));
    if let Some(folder) = hugging_face_snapshot(&entry) {
        return Ok(folder);
    }
    let cache = user_cache().ok_or_else(|| failed("there is no home folder to keep it".into()))?;
    let folder = cache.join("cribcheck").join(entry);
    for file in FILES.into_iter().filter(|file| !folder.join(file).is_file()) {
        if variable("HF_HUB_OFFLINE").is_some_and(|value| value != "0") {
            return Err(failed("HF_HUB_OFFLINE is set".into()));
        }
        let hub = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let address = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        download(&address, &folder, file, progress)
            .map_err(|cause| failed(format!("{address}: {cause}")))?;
    }
    Ok(folder)
}

fn is_model_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model))
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn user_cache() -> Option<PathBuf> {
    let chosen = variable("XDG_CACHE_HOME").map(PathBuf::from);
    chosen.or_else(|| Some(env::home_dir()?.join(".cache")))
}

/// A complete copy that Hugging Face's own tools have fetched.
fn hugging_face_snapshot(entry: &str) -> Option<PathBuf> {
    let cache = (variable("HF_HUB_CACHE").map(PathBuf::from))
        .or_else(|| Some(Path::new(&variable("HF_HOME")?).join("hub")))
        .or_else(|| Some(user_cache()?.join("huggingface/hub")))?;
    let commit = fs::read_to_string(cache.join(entry).join("refs/main")).ok()?;
    let folder = cache.join(entry).join("snapshots").join(commit.trim());
    FILES.iter().all(|file| folder.join(file).is_file()).then_some(folder)
}

/// The file gets its name only when it is whole, so a broken download is simply done again.
fn download(
    address: &str,
    folder: &Path,
    file: &str,
    progress: &mut dyn FnMut(u64, u64),
) -> io::Result<()> {
    #[allow(deprecated, reason = "the files are public, so they need no post-quantum secrecy")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_recv_response(Some(ANSWER_TIMEOUT))
        .timeout_recv_body(Some(FILE_TIMEOUT));
    let response = config.build().new_agent().get(address).call().map_err(ureq::Error::into_io)?;
    let total = response.body().content_length().unwrap_or(0);
    let mut body = response.into_body().into_reader();

    fs::create_dir_all(folder)?;
    let mut partial = NamedTempFile::new_in(folder)?;
    let (mut buffer, mut done) = (vec![0; 1 << 16], 0);
    while let count @ 1.. = body.read(&mut buffer)? {
        partial.write_all(&buffer[..count])?;
        done += count as u64;
        progress(done, total.max(done));
    }
    partial.as_file().sync_all()?;
    partial.persist(folder.join(file))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_an_owner_and_a_model_and_never_a_path() {
        assert!(is_model_name(crate::semantic::DEFAULT_MODEL));
        for name in ["", "model", "../model", "a/..", "a/b/c", "/a", "a/b?c"] {
            assert!(!is_model_name(name), "{name}");
        }
    }
}
