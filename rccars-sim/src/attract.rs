//! The attract demo: a race of opponents alone, which goes from track to track while nobody plays.

use rccars_formats::catalog::{TrackId, TrackSlot};
use rccars_formats::command::{Command, Commands};
use rccars_formats::scene::Script;
use rccars_formats::{Install, Warnings};

use crate::{Phase, Race, Scenes};

const SCRIPT: &str = "DemoEntry";
/// The car and the seconds for a track without a script. They are those of the retail game's first
/// track.
const FOLLOWED: usize = 2;
const SECONDS: f32 = 100.0;

/// What the attract demo does on one track, from the `DemoEntry` script in its scene.
///
/// Load a [`RaceSetup::attract`](crate::RaceSetup::attract) on the [first track](Self::first_track),
/// and step it with no input until it [is over](Self::is_over). Then go on to the [`next`](Self::next).
/// A track without `Demo` recordings shows its hardest line-up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attract {
    /// The car that is followed, as an index into [`Race::cars`]. The others' pace is tied to it.
    pub followed: usize,
    /// How long the track is shown, s.
    pub seconds: f32,
    /// The track after it, which is always installed: the script's, or else the next retail slot.
    pub next: TrackId,
}

impl Attract {
    /// The demo starts after this many seconds in the main menu without a button pressed.
    pub const IDLE_SECONDS: f32 = 180.0;
    /// The id of the game's text that tells which keys end the demo.
    pub const HINT_TEXT: u32 = 41_903;

    /// The track that the demo begins on, unless the install has none.
    pub fn first_track(install: &Install) -> Option<TrackId> {
        install.tracks().into_iter().min()
    }

    /// Whether the hint shows this many `seconds` into a track: it blinks five times.
    pub fn shows_hint(seconds: f32) -> bool {
        (0.0..10.0).contains(&seconds) && seconds % 2.0 >= 1.0
    }

    /// Whether `race` has been shown for long enough.
    pub fn is_over(&self, race: &Race) -> bool {
        race.time() >= self.seconds || race.phase() == Phase::Results
    }

    /// Reads the script for a race with this many `cars`.
    pub(crate) fn read(
        install: &Install,
        scenes: &Scenes,
        cars: usize,
        warnings: &mut Warnings,
    ) -> Self {
        let script = scenes.track.named::<Script>(SCRIPT).and_then(|script| {
            let script = Commands::parse(script.text.as_bytes());
            warnings.or_warn(
                script.map_err(|error| error.in_file(&scenes.path)),
                "the demo goes without its script",
            )
        });
        let script = script.unwrap_or_default();
        let find = |name: &str| {
            script
                .timed()
                .find(|(_, command)| command.name.eq_ignore_ascii_case(name))
        };
        let car = |(_, command): (f32, &Command)| command.arguments.last()?.parse().ok();
        let followed = ["CameraFollow", "SetFocus", "SetActive"]
            .into_iter()
            .find_map(|name| car(find(name)?));
        let load = find("LoadMap");
        let named = load.and_then(|(_, command)| Some(command.arguments.first()?.as_str()));
        let installed = install.tracks();
        let scripted = [named, script.variable("NextDemoRace")]
            .into_iter()
            .flatten()
            .filter_map(TrackId::new);
        let slots = TrackSlot::ALL.map(TrackId::from);
        let later = slots.iter().filter(|&slot| *slot > scenes.id);
        let next = scripted
            .chain(later.chain(&slots).cloned())
            .find(|track| installed.contains(track));
        Self {
            followed: followed.unwrap_or(FOLLOWED).min(cars.saturating_sub(1)),
            seconds: load
                .map(|(time, _)| time)
                .filter(|&time| time >= 1.0)
                .unwrap_or(SECONDS),
            next: next.unwrap_or_else(|| scenes.id.clone()),
        }
    }
}
