//! Following an invite to its room.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use iroh::endpoint::{ConnectError, ConnectingError, Connection, ConnectionError};
use iroh::endpoint::{RecvStream, SendStream, TransportErrorCode};
use iroh::{Endpoint, EndpointAddr, TransportAddr, Watcher};
use tokio::time::timeout;

use super::connection::{self, Outgoing, Sender};
use super::endpoint::{self, ALPN, IDLE_TIMEOUT};
use super::invite::room_secret;
use super::worker::Worker;
use super::{Identity, Invite};
use crate::link::{Inbox, Link};
use crate::protocol::{MAX_BYTES_TO_GUEST, Packet};
use crate::{Client, Credentials, Entry, Failure, Library};

/// How long leaving waits for the last packets to be sent, in case the program is about to end.
const LEAVE_WAIT: Duration = Duration::from_millis(100);

impl Client {
    /// Joins the room of `invite`, and contacts nothing that the invite does not name. It never
    /// blocks: a failure comes as [`Event::Left`](crate::Event::Left), within 15 s.
    pub fn join(invite: &Invite, identity: &Identity, entry: Entry, library: Library) -> Self {
        let credentials = Credentials {
            room: room_secret(invite.secret),
            player: identity.for_host(&invite.key),
        };
        Self::new(credentials, entry, library, |inbox| {
            let (sender, outgoing) = connection::queues();
            Box::new(HostLink {
                sender: Some(sender),
                worker: Worker::spawn(run_connection(invite.clone(), outgoing, inbox)),
            })
        })
    }
}

#[derive(Debug)]
struct HostLink {
    /// `None` only while this is being dropped.
    sender: Option<Sender>,
    worker: Worker,
}

impl Link for HostLink {
    fn send(&mut self, packet: Packet) {
        if let Some(sender) = &mut self.sender {
            sender.send(packet);
        }
    }
}

impl Drop for HostLink {
    fn drop(&mut self) {
        self.sender = None;
        self.worker.wait(LEAVE_WAIT);
    }
}

async fn run_connection(invite: Invite, mut outgoing: Outgoing, inbox: Inbox) {
    let endpoint = match open_endpoint(&invite).await {
        Ok(endpoint) => endpoint,
        Err(failure) => return inbox.close(failure),
    };
    let connected = tokio::select! {
        connected = connect(&endpoint, &invite) => connected,
        _ = &mut outgoing.ended => Err(Failure::Lost),
    };
    match connected {
        Ok((connection, streams)) => {
            connection::exchange_packets(connection, streams, outgoing, inbox, MAX_BYTES_TO_GUEST)
                .await;
        }
        Err(failure) => inbox.close(failure),
    }
    endpoint::close(endpoint).await;
}

/// The endpoint has a fresh key, so no relay or host can follow a player by it.
pub(super) async fn open_endpoint(invite: &Invite) -> Result<Endpoint, Failure> {
    let builder = endpoint::builder(invite.relay.as_slice(), 0)?;
    let is_ipv6 = invite.addresses.iter().any(SocketAddr::is_ipv6);
    let ip: Option<IpAddr> = match (invite.is_loopback(), is_ipv6) {
        (true, false) => Some(Ipv4Addr::LOCALHOST.into()),
        (true, true) => Some(Ipv6Addr::LOCALHOST.into()),
        (false, _) if invite.relay.is_some() => None,
        (false, false) => Some(Ipv4Addr::UNSPECIFIED.into()),
        (false, true) => Some(Ipv6Addr::UNSPECIFIED.into()),
    };
    endpoint::bind(builder, ip.map(|ip| SocketAddr::new(ip, 0))).await
}

pub(super) async fn connect(
    endpoint: &Endpoint,
    invite: &Invite,
) -> Result<(Connection, (SendStream, RecvStream)), Failure> {
    let direct = invite.addresses.iter().copied().map(TransportAddr::Ip);
    let routes = direct.chain(invite.relay.clone().map(TransportAddr::Relay));
    let host = EndpointAddr::from_parts(invite.key, routes);
    let attempt = async {
        let connection = endpoint.connect(host, ALPN).await?;
        let streams = connection.open_bi().await?;
        Ok((connection, streams))
    };
    match timeout(IDLE_TIMEOUT, attempt).await {
        Ok(Ok(connected)) => Ok(connected),
        Ok(Err(error)) => {
            Err(failure_of_error(&error).unwrap_or_else(|| failure_of_timeout(endpoint, invite)))
        }
        Err(_) => Err(failure_of_timeout(endpoint, invite)),
    }
}

/// The failure that a connection error stands for. It is `None` if nobody has answered at all.
fn failure_of_error(error: &ConnectError) -> Option<Failure> {
    let (ConnectError::Connection { source, .. }
    | ConnectError::Connecting {
        source: ConnectingError::ConnectionError { source, .. },
        ..
    }) = error
    else {
        return Some(Failure::NoSocket(error.to_string()));
    };
    match source {
        ConnectionError::TimedOut => None,
        ConnectionError::ConnectionClosed(close)
            if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
        {
            Some(Failure::Busy)
        }
        ConnectionError::ConnectionClosed(close)
            if close.error_code == TransportErrorCode::APPLICATION_ERROR =>
        {
            Some(Failure::Lost)
        }
        ConnectionError::VersionMismatch
        | ConnectionError::TransportError(_)
        | ConnectionError::ConnectionClosed(_) => Some(Failure::OtherHost),
        ConnectionError::ApplicationClosed(_)
        | ConnectionError::Reset
        | ConnectionError::LocallyClosed
        | ConnectionError::CidsExhausted => Some(Failure::Lost),
    }
}

/// The failure to report when nobody has answered: it names the address, the host or the relay.
fn failure_of_timeout(endpoint: &Endpoint, invite: &Invite) -> Failure {
    let relays = endpoint.home_relay_status().get();
    match invite.relay() {
        None => Failure::NoAnswerAt(invite.addresses[0]),
        Some(_) if relays.iter().any(|relay| relay.is_connected()) => Failure::HostOffline,
        Some(name) => Failure::RelayUnreachable(name),
    }
}
