//! Online play: packets, invites and a server's settings.

use std::sync::LazyLock;

use rccars_net::simulated::Fuzzer;
use rccars_net::{Invite, check_relay};

use crate::GAME;
use crate::args::Hosting;
use crate::config::Config;

/// A script of packets for a host and a guest, as [`Fuzzer::run`] takes it.
pub fn packets(script: &[u8]) -> bool {
    static FUZZER: LazyLock<Fuzzer> = LazyLock::new(|| Fuzzer::new(GAME.clone()));
    !FUZZER.run(script).is_empty()
}

/// A text with an invite in it, a relay's URL, or a server's settings. They are only parsed.
pub fn invite(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let invite = text.parse::<Invite>();
    if let Ok(invite) = &invite {
        assert_eq!(invite.to_string().parse().as_ref(), Ok(invite));
    }
    // An invite's checksum rejects nearly every change to the URL in it, so that is fuzzed alone.
    let is_relay = check_relay(&text).is_ok();
    let plan =
        Config::parse(bytes).and_then(|config| config.plan(&Hosting::default(), &GAME.tracks()));
    invite.is_ok() || is_relay || plan.is_ok()
}
