//! The player's language, and the sentences for what the libraries report as values.

use rccars_formats::Install;
use rccars_fx::camera::CameraMode;
use rccars_fx::ui::{Catalogue, Phrase};
use rccars_fx::{phrase, tr};
use rccars_net::{Failure, Notice};
use rccars_sim::career::Refusal;
use rccars_sim::replay::Fidelity;
use rccars_sim::{FileError, GhostError};

use crate::content::Content;

/// The first of the system's languages that there are words for.
pub(crate) fn system_language(install: &Install) -> Option<String> {
    // Tests read the menus in English, whatever machine they run on.
    let locales = sys_locale::get_locales().filter(|_| !cfg!(test));
    Catalogue::best_language(install, locales)
}

/// Replaces backticks, which messages for the terminal put around names, by quotes for the screen.
pub(crate) fn with_plain_quotes(message: &str) -> String {
    message.replace('`', "\"")
}

/// The message for any error. The details of a damaged file or of a system error stay in English.
pub(crate) fn of_error(error: &anyhow::Error) -> Phrase {
    match (error.downcast_ref(), error.downcast_ref::<Phrase>()) {
        (Some(failure), _) => of_failure(failure),
        (_, Some(phrase)) => phrase.clone(),
        (None, None) => format!("{error:#}").into(),
    }
}

/// The message for a network failure. A failure without values is translated by its English text,
/// so only those with values are listed here.
pub(crate) fn of_failure(failure: &Failure) -> Phrase {
    match failure {
        Failure::Refused(rccars_net::Refusal::Version { host }) => phrase!(
            "The host runs rccars {host}, which cannot race with your version, {own}. Both need the same one.",
            host = host,
            own = env!("CARGO_PKG_VERSION")
        ),
        Failure::OtherData(cause) => of_other_data(cause),
        Failure::NoAnswerAt(address) => phrase!(
            "Nobody answers at {address}. The room must be open, on the same network as this machine, and let through by the host's firewall.",
            address = address
        ),
        Failure::RelayUnreachable(relays) => phrase!(
            "No relay answers ({relays}). Check this machine's internet connection.",
            relays = relays
        ),
        Failure::BadRelay(text) => phrase!(
            "\"{text}\" is not the address of a relay. One looks like https://relay.example.org.",
            text = text
        ),
        Failure::BadAuthority(file) => phrase!(
            "The relay's certificates cannot be read from {file}.",
            file = file
        ),
        Failure::PortInUse(port) => phrase!(
            "Another program is using UDP port {port}. Close it, or choose another port.",
            port = port
        ),
        Failure::NotOurs(address) => phrase!(
            "{address} is not an address of this machine.",
            address = address
        ),
        Failure::NoSocket(cause) => phrase!(
            "This machine does not let the game use the network: {cause}.",
            cause = cause
        ),
        Failure::CannotBrowse(cause) => phrase!(
            "This machine does not let the game look for games on the LAN: {cause}.",
            cause = cause
        ),
        plain => plain.to_string().into(),
    }
}

/// The message for a host whose game data differs. `cause` names the difference.
pub(crate) fn of_other_data(cause: &str) -> Phrase {
    phrase!("You cannot race with this host. {cause}", cause = cause)
}

pub(crate) fn of_notice(notice: &Notice) -> Phrase {
    match notice {
        Notice::Joined(name) => phrase!("{name} joined", name = name),
        Notice::Left(name) => phrase!("{name} left", name = name),
        Notice::Returned(name) => phrase!("{name} is back", name = name),
        Notice::Removed(name) => phrase!("{name} was removed from the room", name = name),
        Notice::VotedAgainst(name, votes, needed) => phrase!(
            "{votes} of {needed} votes to kick {name}",
            votes = votes,
            needed = needed,
            name = name
        ),
        Notice::OutOfStep(name) => phrase!(
            "{name} is out of this race: their game no longer matches the host's",
            name = name
        ),
        Notice::LoadFailed => phrase!("The host could not load this race"),
        Notice::TooMuchChat => phrase!("Not sent: wait a moment between messages"),
        other => other.to_string().into(),
    }
}

pub(crate) fn of_refusal(refusal: Refusal) -> Phrase {
    match refusal {
        Refusal::TooPoor { missing, .. } => {
            phrase!("You need {sum} more", sum = crate::menu::Money(missing))
        }
        Refusal::ScoreTooLow { needed, .. } => phrase!("Needs a score of {score}", score = needed),
        plain => plain.to_string().into(),
    }
}

pub(crate) fn camera_name(catalogue: &Catalogue, mode: CameraMode) -> &str {
    match mode {
        CameraMode::Chase => tr!(catalogue, "camera" => "Chase"),
        CameraMode::Far => tr!(catalogue, "camera" => "Far"),
        CameraMode::Bumper => tr!(catalogue, "camera" => "Bumper"),
        CameraMode::Tv => tr!(catalogue, "camera" => "TV"),
        CameraMode::Orbit => tr!(catalogue, "camera" => "Orbit"),
    }
}

/// Why a ghost or a replay cannot be raced.
pub(crate) fn of_ghost_error(error: &GhostError, content: &Content) -> Phrase {
    match error {
        GhostError::WrongKind => phrase!("This file is neither a ghost nor a replay."),
        GhostError::File(error) => of_file_error(error),
        GhostError::NotInstalled(track) => phrase!(
            "This was driven on the track {track}, which you do not have. Add the mod that has it.",
            track = content.track_title(track)
        ),
        GhostError::OtherCourse(track) => phrase!(
            "This was driven on another version of the track {track}. Use the game and the mods that it was made with.",
            track = content.track_title(track)
        ),
        GhostError::UnknownTrack => phrase!(
            "This ghost fits none of your tracks. Use the game and the mods that it was made with."
        ),
        GhostError::NoLap => {
            phrase!("No player completes a lap in this replay, so it has no ghost to race.")
        }
        other => other.to_string().into(),
    }
}

fn of_file_error(error: &FileError) -> Phrase {
    match error {
        FileError::Newer { .. } => {
            phrase!("This file is from a newer version of the game. Update yours to use it.")
        }
        FileError::WrongKind { .. } => phrase!("This file is not what its name says."),
        other => phrase!(
            "This file is damaged: {cause}. Ask for a new copy.",
            cause = other
        ),
    }
}

/// Why a replay cannot be read. The player has just chosen the file, so the message has no path.
pub(crate) fn of_unread_replay(error: &anyhow::Error) -> Phrase {
    error
        .downcast_ref()
        .map_or_else(|| of_error(error), of_file_error)
}

/// The notice for a replay that cannot be simulated as it was recorded.
pub(crate) fn of_fidelity(fidelity: Fidelity) -> Option<Phrase> {
    Some(match fidelity {
        Fidelity::OtherRules => phrase!(
            "This replay was recorded with other physics. The cars follow their recorded paths."
        ),
        Fidelity::OtherOpponents => phrase!(
            "This replay was recorded with other opponents. The cars follow their recorded paths."
        ),
        Fidelity::MissingCar => phrase!(
            "This replay was recorded with an added car that is missing. The cars follow their recorded paths."
        ),
        Fidelity::Diverged { .. } => phrase!(
            "This replay was recorded with other settings. The cars follow their recorded paths."
        ),
        other => other.notice()?.to_owned().into(),
    })
}
