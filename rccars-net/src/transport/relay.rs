//! Relays, which introduce players to each other, and carry their packets where a NAT lets none through.

use std::net::IpAddr;

use iroh::RelayUrl;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;

use crate::{Failure, Text};

/// The most bytes in a relay's URL, which every invite has to carry.
const MAX_URL_BYTES: usize = 200;
/// Names a PEM file of authorities to trust besides the usual ones, for a relay on a private network.
const AUTHORITIES_VARIABLE: &str = "RCCARS_RELAY_CA";
const MAX_PEM_BYTES: u64 = 1 << 20;

/// The URLs of the public relays that iroh's makers run. This contacts nobody.
pub fn default_relays() -> Vec<String> {
    let urls: Vec<RelayUrl> = iroh::defaults::prod::default_relay_map().urls();
    urls.iter().map(ToString::to_string).collect()
}

/// Checks that `url` has the form of a relay's URL. This contacts nobody.
///
/// # Errors
/// [`Failure::BadRelay`] if it has not.
pub fn check_relay(url: &str) -> Result<(), Failure> {
    parse(url).map(drop)
}

pub(super) fn parse(text: &str) -> Result<RelayUrl, Failure> {
    // A name and a password in the URL would go to everyone who gets the invite.
    let is_usable = |url: &RelayUrl| {
        matches!(url.scheme(), "http" | "https")
            && url.as_str().len() <= MAX_URL_BYTES
            && !url.authority().contains('@')
    };
    let url = text.trim().parse().ok().filter(is_usable);
    url.ok_or_else(|| Failure::BadRelay(Text::new(text)))
}

/// Whether `url` is on this machine. A name does not count, since it would have to be looked up.
pub(super) fn is_loopback(url: &RelayUrl) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// The relays' hosts, for a message.
pub(super) fn names(urls: &[RelayUrl]) -> String {
    let names: Vec<_> = urls
        .iter()
        .map(|url| url.authority().trim_end_matches('.'))
        .collect();
    names.join(", ")
}

/// The certificates that [`AUTHORITIES_VARIABLE`] names.
pub(super) fn own_authorities() -> Result<Vec<CertificateDer<'static>>, Failure> {
    let Some(path) = std::env::var_os(AUTHORITIES_VARIABLE).filter(|path| !path.is_empty()) else {
        return Ok(Vec::new());
    };
    let pem = rccars_formats::read_at_most(path.as_ref(), MAX_PEM_BYTES).unwrap_or_default();
    match CertificateDer::pem_slice_iter(&pem).collect::<Result<Vec<_>, _>>() {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        Ok(_) | Err(_) => Err(Failure::BadAuthority(path.display().to_string())),
    }
}
