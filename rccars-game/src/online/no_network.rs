//! What stands in for the network in a build without the feature `online`.

use anyhow::{Result, bail};
use rccars_fx::msgid;
use rccars_net::{Client, Entry, Server};

use super::LanGame;
use crate::state::State;
use crate::store::Reach;

const NOT_BUILT: &str = msgid!("This build of the game has no online play.");

/// Why online play is unavailable.
pub(crate) const UNAVAILABLE_REASON: Option<&str> = Some(NOT_BUILT);

#[derive(Debug)]
pub(crate) enum Listener {}

impl Listener {
    pub(crate) fn open(_: &State, _: Reach) -> Result<Self> {
        bail!(NOT_BUILT)
    }

    pub(crate) fn server(&self) -> &Server {
        match *self {}
    }

    pub(crate) fn invite(&self) -> Option<Result<String>> {
        match *self {}
    }
}

#[derive(Debug)]
pub(crate) enum Browser {}

impl Browser {
    pub(crate) fn start(_: &State) -> Result<Self> {
        bail!(NOT_BUILT)
    }

    pub(crate) fn games(&self) -> Vec<LanGame> {
        match *self {}
    }
}

pub(crate) fn check_invite(_: &str) -> Result<Option<String>> {
    bail!(NOT_BUILT)
}

pub(crate) fn join(_: &State, _: &str, _: Entry) -> Result<Client> {
    bail!(NOT_BUILT)
}

pub(crate) fn default_relays() -> Vec<String> {
    Vec::new()
}
