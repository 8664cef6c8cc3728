//! The host's outputs: packets to send, jobs to run and events to report.

use std::collections::VecDeque;

use rccars_sim::RaceSetup;

use crate::protocol::{Channel, Packet, ToGuest};
use crate::{HostEvent, Settings};

/// One connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PeerId(pub(crate) u64);

#[derive(Debug)]
pub(crate) enum Output {
    Send(PeerId, Packet),
    /// Close a connection once its reliable packets have been sent.
    Close(PeerId),
    /// Run this on another thread. A later job makes an earlier one obsolete.
    Job(Job),
    Event(HostEvent),
}

#[derive(Debug)]
pub(crate) enum Job {
    /// Make the inventory for these settings, and answer with this serial number.
    Inventory(u32, Settings),
    /// Load the race of this number.
    Load(u32, RaceSetup),
}

#[derive(Debug, Default)]
pub(super) struct Outbox(pub(super) VecDeque<Output>);

impl Outbox {
    pub(super) fn send(&mut self, peer: PeerId, message: &ToGuest) {
        self.push(Output::Send(peer, Packet::new(Channel::Reliable, message)));
    }

    pub(super) fn send_datagram(&mut self, peer: PeerId, message: &ToGuest) {
        self.push(Output::Send(peer, Packet::new(Channel::Datagram, message)));
    }

    pub(super) fn emit(&mut self, event: HostEvent) {
        self.push(Output::Event(event));
    }

    pub(super) fn push(&mut self, output: Output) {
        self.0.push_back(output);
    }
}
