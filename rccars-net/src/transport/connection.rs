//! Carrying packets over one QUIC connection.
//!
//! Reliable packets share one stream, each after four bytes that give its length. Whoever leaves
//! ends the stream, and the other side closes the connection on reading that end. So nothing is lost.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use iroh::endpoint::{Connection, RecvStream, SendStream};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};

use super::endpoint::IDLE_TIMEOUT;
use crate::Failure;
use crate::link::{Inbox, Link};
use crate::protocol::{Channel, Packet};

/// How long the last reliable packets have to arrive.
pub(super) const LINGER: Duration = Duration::from_secs(4);
/// A peer that falls this many reliable bytes behind is dropped. One who joins late gets all of a
/// race's inputs at once, and two hours of those fit.
pub(super) const MAX_UNSENT_BYTES: usize = 16 << 20;
/// The most datagrams that wait for the socket's thread.
const MAX_DATAGRAMS: usize = 64;

/// The program's end of the queues to a connection.
#[derive(Debug)]
pub(super) struct Sender {
    messages: mpsc::UnboundedSender<Vec<u8>>,
    datagrams: mpsc::Sender<Vec<u8>>,
    unsent: Arc<AtomicUsize>,
    /// A message on this channel ends the connection at once. Dropping it ends the connection after
    /// [`LINGER`].
    cut_off: Option<oneshot::Sender<()>>,
}

/// The connection's end of those queues.
#[derive(Debug)]
pub(super) struct Outgoing {
    messages: mpsc::UnboundedReceiver<Vec<u8>>,
    datagrams: mpsc::Receiver<Vec<u8>>,
    unsent: Arc<AtomicUsize>,
    /// Resolves when the program has finished with the connection.
    pub(super) ended: oneshot::Receiver<()>,
}

pub(super) fn queues() -> (Sender, Outgoing) {
    let (messages, message_queue) = mpsc::unbounded_channel();
    let (datagrams, datagram_queue) = mpsc::channel(MAX_DATAGRAMS);
    let (cut_off, ended) = oneshot::channel();
    let sender = Sender {
        messages,
        datagrams,
        unsent: Arc::default(),
        cut_off: Some(cut_off),
    };
    let outgoing = Outgoing {
        messages: message_queue,
        datagrams: datagram_queue,
        unsent: Arc::clone(&sender.unsent),
        ended,
    };
    (sender, outgoing)
}

impl Link for Sender {
    // A send fails only when the connection has ended, and the inbox reports that.
    fn send(&mut self, packet: Packet) {
        match packet.channel {
            Channel::Datagram => _ = self.datagrams.try_send(packet.bytes),
            Channel::Reliable => {
                let length = (packet.bytes.len() as u32).to_le_bytes();
                let message = [&length[..], &packet.bytes].concat();
                if self.unsent.fetch_add(message.len(), Relaxed) > MAX_UNSENT_BYTES {
                    if let Some(cut_off) = self.cut_off.take() {
                        let _ = cut_off.send(());
                    }
                } else if self.cut_off.is_some() {
                    let _ = self.messages.send(message);
                }
            }
        }
    }
}

/// Moves packets both ways until either side is done. A message of over `longest` bytes ends it.
pub(super) async fn exchange_packets(
    connection: Connection,
    (mut output, mut input): (SendStream, RecvStream),
    mut outgoing: Outgoing,
    inbox: Inbox,
    longest: usize,
) {
    let receiving = async {
        let end = tokio::select! {
            biased;
            end = read_messages(&mut input, &inbox, longest) => end,
            end = read_datagrams(&connection, &inbox) => end,
        };
        match end {
            ReadEnd::Finished => {}
            ReadEnd::TooLong => inbox.close(Failure::Garbled),
            ReadEnd::Unwanted => {
                // The reader has gone, but what it sent last may still be on its way.
                drop(inbox);
                connection.closed().await;
            }
        }
    };
    let sending_datagrams = async {
        while let Some(bytes) = outgoing.datagrams.recv().await {
            let _ = connection.send_datagram(bytes.into());
        }
        pending().await
    };
    let lingering = async {
        if (&mut outgoing.ended).await.is_err() {
            sleep(LINGER).await;
        }
    };
    tokio::select! {
        biased;
        () = write_messages(&mut output, &mut outgoing.messages, &outgoing.unsent) => {}
        () = sending_datagrams => {}
        () = lingering => {}
        () = receiving => {}
    }
    connection.close(0_u8.into(), b"");
}

/// Why reading has stopped.
enum ReadEnd {
    /// The peer has left, or is lost.
    Finished,
    /// The peer has announced a message over the limit.
    TooLong,
    /// The inbox takes no more packets.
    Unwanted,
}

async fn read_messages(input: &mut RecvStream, inbox: &Inbox, longest: usize) -> ReadEnd {
    let mut length = [0; 4];
    while input.read_exact(&mut length).await.is_ok() {
        let length = u32::from_le_bytes(length) as usize;
        if length > longest {
            return ReadEnd::TooLong;
        }
        let mut bytes = vec![0; length];
        if input.read_exact(&mut bytes).await.is_err() {
            break;
        }
        let channel = Channel::Reliable;
        if !inbox.deliver(Packet { channel, bytes }) {
            return ReadEnd::Unwanted;
        }
        // A flood from one peer must not keep the thread from the others.
        tokio::task::consume_budget().await;
    }
    ReadEnd::Finished
}

async fn read_datagrams(connection: &Connection, inbox: &Inbox) -> ReadEnd {
    while let Ok(bytes) = connection.read_datagram().await {
        let packet = Packet {
            channel: Channel::Datagram,
            bytes: bytes.to_vec(),
        };
        if !inbox.deliver(packet) {
            return ReadEnd::Unwanted;
        }
        tokio::task::consume_budget().await;
    }
    // The stream ends too, once all that has come over it is read.
    pending().await
}

/// Returns only if the peer has stopped reading.
async fn write_messages(
    output: &mut SendStream,
    messages: &mut mpsc::UnboundedReceiver<Vec<u8>>,
    unsent: &AtomicUsize,
) {
    while let Some(message) = messages.recv().await {
        let mut rest = &message[..];
        while !rest.is_empty() {
            match timeout(IDLE_TIMEOUT, output.write(rest)).await {
                Ok(Ok(written)) => rest = &rest[written..],
                // The peer has stopped reading, but its own last messages may still be unread here.
                Ok(Err(_)) => return sleep(LINGER).await,
                Err(_) => return,
            }
        }
        unsent.fetch_sub(message.len(), Relaxed);
    }
    let _ = output.finish();
    pending().await
}
