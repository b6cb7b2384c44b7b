//! Which cluster an address names, which index in it, and who is asking.

use std::env;
use std::net::IpAddr;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use ureq::http::Uri;

use crate::index::{Error, Result};

const USER: &str = "CRIBCHECK_OPENSEARCH_USER";
const PASSWORD: &str = "CRIBCHECK_OPENSEARCH_PASSWORD";

/// Leaves room for a suffix within OpenSearch's 255 bytes.
const LONGEST_NAME: usize = 200;

/// It has no `Debug`, so that it cannot be printed by mistake.
pub(super) struct Endpoint {
    /// The address up to the index's name, without the slash.
    pub base: String,
    pub name: String,
    pub is_loopback: bool,
    login: Option<Login>,
}

struct Login {
    password: String,
    encoded: String,
}

impl Endpoint {
    /// An error never repeats the address, which may hold a secret.
    pub fn parse(address: &str) -> Result<Self, String> {
        if address.contains(['@', '?', '#']) {
            return Err(format!(
                "an index's address cannot hold credentials or a query; set {USER} and {PASSWORD}"
            ));
        }
        let malformed = || {
            "an OpenSearch index is given as http(s)://HOST:PORT/NAME, with a name of lower-case \
             letters, digits, - and _"
                .to_owned()
        };
        let (base, name) = address.trim_end_matches('/').rsplit_once('/').ok_or_else(malformed)?;
        let uri: Uri = base.parse().map_err(|_| malformed())?;
        let host = uri.scheme().and(uri.host()).ok_or_else(malformed)?;
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let is_name = name.starts_with(is_plain)
            && name.chars().all(|c| is_plain(c) || "-_".contains(c))
            && name.len() <= LONGEST_NAME;
        let has_bad_port = uri.port_u16().is_none() && uri.authority().is_some_and(|a| a != host);
        if !is_name || has_bad_port {
            return Err(malformed());
        }

        let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let is_loopback = ip.map_or(host.eq_ignore_ascii_case("localhost"), |ip| ip.is_loopback());
        let login = match (variable(USER), variable(PASSWORD)) {
            (None, None) => None,
            (Some(user), Some(password)) => {
                let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
                Some(Login { password, encoded })
            }
            _ => return Err(format!("set both {USER} and {PASSWORD}, or neither")),
        };
        if login.is_some() && !is_loopback && uri.scheme_str() != Some("https") {
            return Err("a password is sent to another machine only over https".into());
        }
        Ok(Self { base: base.into(), name: name.into(), is_loopback, login })
    }

    pub fn location(&self) -> String {
        format!("{}/{}", self.base, self.name)
    }

    pub fn authorization(&self) -> Option<String> {
        self.login.as_ref().map(|login| format!("Basic {}", login.encoded))
    }

    /// What to do about a refused login.
    pub fn login_advice(&self) -> String {
        format!("{} {USER} and {PASSWORD}", if self.login.is_some() { "check" } else { "set" })
    }

    /// A server's words, without any credentials that it has echoed.
    pub fn redact(&self, message: &str) -> String {
        let secrets = self.login.iter().flat_map(|login| [&login.encoded, &login.password]);
        secrets.fold(message.to_owned(), |message, secret| message.replace(secret, "***"))
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// The number in an environment variable, if it is set.
pub(super) fn number_in<T: FromStr>(name: &str) -> Result<Option<T>> {
    let refused = |_| Error::Refused(format!("{name} must be a whole number"));
    variable(name).map(|value| value.parse().map_err(refused)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_part_of_an_address_names_the_index() {
        for (address, base) in [
            ("https://search.example/theses", "https://search.example"),
            ("https://search.example:9200/theses/", "https://search.example:9200"),
            ("http://[::1]:9200/behind/proxy/theses", "http://[::1]:9200/behind/proxy"),
        ] {
            let endpoint = Endpoint::parse(address).unwrap();
            assert_eq!((&*endpoint.base, &*endpoint.name), (base, "theses"));
        }
    }

    #[test]
    fn a_name_cannot_stand_for_other_indexes() {
        for name in ["", "*", "a,b", "_all", "-a", "a.b", "..", "Theses", "a%2Cb"] {
            assert!(Endpoint::parse(&format!("https://localhost:9200/{name}")).is_err(), "{name}");
        }
        assert!(Endpoint::parse("https://localhost").is_err());
        assert!(Endpoint::parse("https://localhost:92000/theses").is_err());
    }
}
