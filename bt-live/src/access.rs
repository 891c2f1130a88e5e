//! Which requests are for this server, and from its own page.
//!
//! Any site that the user visits can send requests to loopback, and can have a name of its own
//! resolve to it. The first shows in the headers that a browser adds, and the second in `Host`.
//! Beyond loopback anyone can send any header, so there a request must have the token.

use std::collections::HashMap;
use std::fmt::{self, Debug, Formatter};
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, io};

use axum::extract::{Query, Request};
use axum::http::header::{HOST, ORIGIN, REFERER, USER_AGENT};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};

const TOKEN_VARIABLE: &str = "PLEACH_TOKEN";

pub(crate) struct Access {
    /// `None` on loopback.
    pub(crate) token: Option<String>,
    names: Mutex<Vec<String>>,
}

impl Access {
    pub(crate) fn new(bound: IpAddr) -> io::Result<Self> {
        let token = (!bound.to_canonical().is_loopback()).then(token).transpose()?;
        Ok(Self { token, names: Mutex::new(["localhost".into()].into()) })
    }

    pub(crate) fn allow(&self, name: String) {
        self.names().push(name);
    }

    fn names(&self) -> MutexGuard<'_, Vec<String>> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says what is foreign about a request, if anything. Any port will do, as through a tunnel.
    pub(crate) fn check(&self, request: &Request) -> Result<(), (StatusCode, &'static str)> {
        let (uri, headers) = (request.uri(), request.headers());
        let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let host = host.filter(|host| self.is_own(host.host())).ok_or((
            StatusCode::FORBIDDEN,
            "This server does not answer to that host. Use its address, or `Server::allow_host`.",
        ))?;
        // Other sites may link to the page. Serving it changes nothing, and they cannot read it.
        let is_foreign = headers.get_all(ORIGIN).iter().any(|origin| !is_at(&host, origin))
            || uri.path() != "/" && self.token.is_none() && may_be_cross_site(&host, headers);
        if is_foreign {
            return Err((StatusCode::FORBIDDEN, "This server answers only its own page."));
        }
        if self.token.as_ref().is_some_and(|token| !has_token(uri, token)) {
            let advice = "Open the whole address that the program printed, with its token.";
            return Err((StatusCode::FORBIDDEN, advice));
        }
        Ok(())
    }

    fn is_own(&self, host: &str) -> bool {
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.to_canonical().is_loopback() || self.token.is_some())
            || self.names().iter().any(|name| name.eq_ignore_ascii_case(host))
    }
}

/// Leaves the token out, since this may be logged.
impl Debug for Access {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Access").field("names", &self.names).finish_non_exhaustive()
    }
}

fn token() -> io::Result<String> {
    let Some(chosen) = env::var_os(TOKEN_VARIABLE).filter(|it| !it.is_empty()) else {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        return Ok(format!("{:032x}", u128::from_le_bytes(bytes)));
    };
    let fits_an_address = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    chosen.into_string().ok().filter(|it| it.chars().all(fits_an_address)).ok_or_else(|| {
        let problem = format!("{TOKEN_VARIABLE} may have only letters, digits, `-` and `_`");
        io::Error::new(io::ErrorKind::InvalidInput, problem)
    })
}

fn has_token(uri: &Uri, token: &str) -> bool {
    let query = Query::<HashMap<String, String>>::try_from_uri(uri).unwrap_or_default();
    query.get("token").is_some_and(|given| {
        // It looks at every byte, so that the time taken does not say how many were right.
        let difference = given.bytes().zip(token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        given.len() == token.len() && difference == 0
    })
}

/// The request for an image or a script has no `Origin`, and its page can hide `Referer`. Browsers
/// add `Sec-Fetch-Site`, but not for a name given to `allow_host`, and not if they are old.
fn may_be_cross_site(host: &Authority, headers: &HeaderMap) -> bool {
    match (headers.get("sec-fetch-site"), headers.get(REFERER)) {
        (Some(site), _) => site != "same-origin" && site != "none",
        (None, Some(page)) => !is_at(host, page),
        (None, None) => {
            let is_browser = |agent: &HeaderValue| agent.as_bytes().starts_with(b"Mozilla/");
            headers.get(USER_AGENT).is_some_and(is_browser) && !headers.contains_key(ORIGIN)
        }
    }
}

fn is_at(host: &Authority, address: &HeaderValue) -> bool {
    Uri::try_from(address.as_bytes())
        .is_ok_and(|address| address.scheme().is_some() && address.authority() == Some(host))
}
