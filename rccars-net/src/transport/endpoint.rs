//! Opening and closing an iroh endpoint that contacts only the relays and peers that it is given.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use iroh::dns::DnsResolver;
use iroh::endpoint::{
    AckFrequencyConfig, BindError, BindOpts, Builder, QuicTransportConfig, presets,
};
use iroh::tls::CaTlsConfig;
use iroh::{Endpoint, NetReportConfig, RelayMode, RelayUrl};

use super::congestion::Congestion;
use super::relay;
use crate::Failure;

/// Names the protocol in the handshake. It never changes, so that the host can tell a guest of
/// another version why it is refused.
pub(super) const ALPN: &[u8] = b"rccars";
/// A connection that hears nothing for this long is lost.
pub(super) const IDLE_TIMEOUT: Duration = Duration::from_secs(12);
const KEEP_ALIVE: Duration = Duration::from_secs(2);
/// This many packets may wait up to [`ACK_DELAY`] for their acknowledgement. By default QUIC
/// acknowledges every second packet at once, which adds half to the packets of a race.
const UNACKNOWLEDGED: u8 = 7;
const ACK_DELAY: Duration = Duration::from_millis(50);
/// How long closing an endpoint waits for its last packets to be sent.
pub(super) const CLOSE_WAIT: Duration = Duration::from_secs(1);
/// The most reliable bytes that are under way in each direction.
const WINDOW: u32 = 512 << 10;
/// The most bytes of datagrams that wait to be sent, and to be read. The oldest are dropped.
const UNSENT_DATAGRAMS: usize = 4 << 10;
const UNREAD_DATAGRAMS: usize = 64 << 10;

/// The settings of a connection on which the peer may open `streams` streams.
fn transport(streams: u8) -> QuicTransportConfig {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(UNACKNOWLEDGED.into())
        .max_ack_delay(Some(ACK_DELAY));
    QuicTransportConfig::builder()
        .ack_frequency_config(Some(acks))
        // In a batch, no packet may be larger than the first. After a tiny first one, noq 1.6 can
        // write acknowledgements past the end of the next, and panics.
        .enable_segmentation_offload(false)
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0_u8.into())
        .max_idle_timeout(IDLE_TIMEOUT.try_into().ok())
        .keep_alive_interval(KEEP_ALIVE)
        .congestion_controller_factory(Arc::new(Congestion::START))
        .stream_receive_window(WINDOW.into())
        .receive_window(WINDOW.into())
        .send_window(WINDOW.into())
        .datagram_send_buffer_size(UNSENT_DATAGRAMS)
        .datagram_receive_buffer_size(Some(UNREAD_DATAGRAMS))
        .build()
}

/// An endpoint that uses exactly `relays`, and lets a peer open `streams` streams. It has no
/// address lookup and never talks to the router.
pub(super) fn builder(relays: &[RelayUrl], streams: u8) -> Result<Builder, Failure> {
    // By default, iroh turns to public name servers when the system's do not answer.
    let mut resolver = DnsResolver::builder().disable_fallback();
    let mut relay_mode = RelayMode::Disabled;
    let mut trust = CaTlsConfig::default();
    if !relays.is_empty() {
        trust = trust.with_extra_roots(relay::own_authorities()?);
        resolver = resolver.with_system_defaults();
        relay_mode = RelayMode::Custom(relays.iter().cloned().collect());
    }
    let mut probes = NetReportConfig::default();
    probes.captive_portal_check = false;
    Ok(Endpoint::builder(presets::Minimal)
        .ca_tls_config(trust)
        .relay_mode(relay_mode)
        .dns_resolver(resolver.build())
        .net_report_config(probes)
        .transport_config(transport(streams)))
}

/// Opens a socket on `address`, or else one for each IP version on any port.
pub(super) async fn bind(
    mut builder: Builder,
    address: Option<SocketAddr>,
) -> Result<Endpoint, Failure> {
    if let Some(address) = address {
        // With a prefix, iroh drops whatever is bound for outside it, such as its own probes of
        // the addresses that a peer announces.
        let prefix = match address.ip() {
            IpAddr::V4(ip) if ip.is_loopback() => 8,
            IpAddr::V6(ip) if ip.is_loopback() => 128,
            IpAddr::V4(_) | IpAddr::V6(_) => 0,
        };
        builder = builder
            .clear_ip_transports()
            .bind_addr_with_opts(address, BindOpts::default().set_prefix_len(prefix))
            .map_err(|error| Failure::NoSocket(error.to_string()))?;
    }
    builder.bind().await.map_err(|error| {
        let BindError::Sockets { source, .. } = &error else {
            return Failure::NoSocket(error.to_string());
        };
        match (source.kind(), address) {
            (io::ErrorKind::AddrInUse, Some(address)) => Failure::PortInUse(address.port()),
            (io::ErrorKind::AddrNotAvailable, Some(address)) => Failure::NotOurs(address.ip()),
            _ => Failure::NoSocket(source.to_string()),
        }
    })
}

pub(super) async fn close(endpoint: Endpoint) {
    let _ = tokio::time::timeout(CLOSE_WAIT, endpoint.close()).await;
}

#[cfg(test)]
mod tests {
    /// The panic that batches cause is too rare to provoke, and the setting has no getter.
    #[test]
    fn packets_are_not_sent_in_batches() {
        let settings = format!("{:?}", super::transport(1));
        assert!(
            settings.contains("enable_segmentation_offload: false"),
            "{settings}"
        );
    }
}
