//! The player's settings.

use std::path::PathBuf;

use rccars_formats::TextureQuality;
use rccars_fx::draw::{Level, Quality};
use serde::{Deserialize, Serialize};

use super::document::Stored;
use super::{Cameras, Enhanced, Hints, OnlineOptions, StyleChoice, Toggle};
use crate::input::Bindings;

/// A whole number from 0 to `MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Bounded<const MAX: u32>(pub(crate) u32);

impl<const MAX: u32> TryFrom<i64> for Bounded<MAX> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        let within = u32::try_from(value).ok().filter(|&value| value <= MAX);
        within
            .map(Self)
            .ok_or_else(|| format!("expected a number from 0 to {MAX}"))
    }
}

impl Bounded<100> {
    pub(crate) fn share(self) -> f32 {
        self.0 as f32 / 100.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Detail {
    Low,
    Medium,
    #[default]
    High,
}

impl Detail {
    pub(crate) const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MusicStyle {
    #[default]
    Both,
    Rock,
    Techno,
}

/// The keys are explained in `options_text.rs`, whose words go into the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    pub(crate) game_folder: PathBuf,
    pub(crate) built_in_game: bool,
    pub(crate) language: String,
    pub(crate) original_options_imported: bool,
    pub(crate) mirror: bool,
    pub(crate) display: Display,
    pub(crate) picture: Picture,
    pub(crate) enhanced: Enhanced,
    pub(crate) cameras: Cameras,
    pub(crate) sound: Sound,
    pub(crate) cockpit: Cockpit,
    pub(crate) hints: Hints,
    pub(crate) online: OnlineOptions,
    pub(crate) controls: Bindings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Display {
    pub(crate) fullscreen: bool,
    pub(crate) maximized: bool,
    pub(crate) width: Bounded<16_384>,
    pub(crate) height: Bounded<16_384>,
    pub(crate) vsync: bool,
    pub(crate) frame_limit: Bounded<1000>,
    pub(crate) gpu: String,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            fullscreen: false,
            maximized: false,
            width: Bounded(1280),
            height: Bounded(720),
            vsync: true,
            frame_limit: Bounded(0),
            gpu: String::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Picture {
    pub(crate) style: StyleChoice,
    pub(crate) menu_race: Toggle,
    pub(crate) antialiasing: Bounded<8>,
    pub(crate) anisotropy: Bounded<16>,
    pub(crate) render_scale: Bounded<200>,
    pub(crate) scenery: Detail,
    pub(crate) effects: Detail,
    pub(crate) textures: Detail,
}

impl Picture {
    /// Turns supersampling off, or if that is off already, anti-aliasing. Returns false if both
    /// were off.
    pub(crate) fn reduce_memory_use(&mut self) -> bool {
        if self.render_scale > Bounded(100) {
            self.render_scale = Bounded(100);
        } else if self.antialiasing != Bounded(1) {
            self.antialiasing = Bounded(1);
        } else {
            return false;
        }
        true
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sound {
    pub(crate) effects: Bounded<100>,
    pub(crate) music: Bounded<100>,
    pub(crate) music_style: MusicStyle,
}

impl Default for Sound {
    fn default() -> Self {
        Self {
            effects: Bounded(70),
            music: Bounded(100),
            music_style: MusicStyle::Both,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Cockpit {
    pub(crate) arrow: bool,
    pub(crate) map: bool,
    pub(crate) news: bool,
    pub(crate) times: bool,
}

impl Default for Cockpit {
    fn default() -> Self {
        Self {
            arrow: true,
            map: true,
            news: true,
            times: true,
        }
    }
}

impl Stored for Options {
    /// Each version has only added keys, so an older file loads with their defaults.
    const VERSION: i64 = 5;

    fn annotate(text: String) -> String {
        super::options_text::annotate(&text)
    }
}

impl Options {
    pub(crate) fn language(&self) -> Option<&str> {
        Some(self.language.as_str()).filter(|name| !name.is_empty())
    }

    pub(crate) fn quality(&self) -> Quality {
        let level = |detail| match detail {
            Detail::Low => Level::Low,
            Detail::Medium => Level::Medium,
            Detail::High => Level::High,
        };
        let mut quality = Quality::default();
        quality.scene = level(self.picture.scenery);
        quality.effects = level(self.picture.effects);
        quality
    }

    pub(crate) fn texture_quality(&self) -> TextureQuality {
        match self.picture.textures {
            Detail::Low => TextureQuality::Low,
            Detail::Medium => TextureQuality::Medium,
            Detail::High => TextureQuality::High,
        }
    }

    /// The renderer's options: the player's choices, and the `recommended` values where those are
    /// automatic.
    pub(crate) fn rendering(
        &self,
        mut recommended: rccars_render::Options,
    ) -> rccars_render::Options {
        let chosen = |number: u32| (number > 0).then_some(number);
        let Picture {
            antialiasing,
            anisotropy,
            render_scale,
            ..
        } = self.picture;
        recommended.msaa = chosen(antialiasing.0).unwrap_or(recommended.msaa);
        recommended.anisotropy = chosen(anisotropy.0).unwrap_or(recommended.anisotropy);
        recommended.render_scale = chosen(render_scale.0)
            .map_or(recommended.render_scale, |percent| percent as f32 / 100.0);
        recommended.vsync = self.display.vsync;
        recommended.frame_limit = chosen(self.display.frame_limit.0);
        recommended
    }

    /// Takes over, once, what the player had set in the original game.
    pub(crate) fn import(&mut self, original: &rccars_formats::options::Options) {
        if self.original_options_imported || original.sections.is_empty() {
            return;
        }
        self.original_options_imported = true;
        let is_off = |section, key| original.int(section, key) == Some(0);
        for (volume, switch, key) in [
            (&mut self.sound.effects, "Use_Sound", "SoundVolume"),
            (&mut self.sound.music, "Use_BkSound", "SoundBkVolume"),
        ] {
            let level = if is_off("Sound", switch) {
                Some(0)
            } else {
                original.int("Sound", key)
            };
            *volume = level.map_or(*volume, |level| Bounded(level.clamp(0, 100) as u32));
        }
        self.sound.music_style = match original.int("Sound", "Snd_Style") {
            Some(0) => MusicStyle::Rock,
            Some(1) => MusicStyle::Techno,
            _ => self.sound.music_style,
        };
        self.cockpit.arrow &= !is_off("Cockpit", "DirectArrow");
        self.cockpit.map &= !is_off("Cockpit", "ShowMap");

        let level = |key: &str| {
            original
                .int("Video", &format!("VIDEO_{key}"))
                .or(original.int("Video", key))
                .map(|level| level.clamp(0, 2) as usize)
        };
        let picture = &mut self.picture;
        picture.scenery = level("RenderQual").map_or(picture.scenery, |level| Detail::ALL[level]);
        picture.effects = level("SFXQual").map_or(picture.effects, |level| Detail::ALL[level]);
        // The original counts the texture quality down from the best.
        picture.textures =
            level("TexQual").map_or(picture.textures, |level| Detail::ALL[2 - level]);
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::options::{Record, Value};
    use winit::keyboard::KeyCode;

    use super::*;
    use crate::input::Control;
    use crate::notices::Notices;
    use crate::store::Document;

    fn opened_without_a_notice(file: &str) -> Options {
        let folder = tempfile::tempdir().unwrap();
        let mut notices = Notices::default();
        std::fs::write(folder.path().join("o"), file).unwrap();
        let document = Document::<Options>::open(folder.path().join("o"), &mut notices);
        assert_eq!(notices.all(), "");
        document.value().cloned().unwrap()
    }

    #[test]
    fn every_key_and_button_of_version_1_is_still_known() {
        let file = include_str!("../../tests/samples/options-1-names.toml");
        let controls = opened_without_a_notice(file).controls;
        assert_eq!(controls.keyboard[&Control::Jump].len(), 194);
        assert_eq!(controls.gamepad[&Control::Jump].len(), 20);
    }

    #[test]
    fn a_version_1_file_loads_whole() {
        let options = opened_without_a_notice(include_str!("../../tests/samples/options-1.toml"));
        assert_eq!(options.language(), Some("polish"));
        assert_eq!(
            (
                options.display.frame_limit.0,
                options.picture.effects,
                options.sound.music.0
            ),
            (144, Detail::Low, 35)
        );
        assert_eq!(options.controls.keyboard[&Control::Boost], [KeyCode::KeyQ]);
    }

    #[test]
    fn a_version_2_file_loads_whole() {
        let options = opened_without_a_notice(include_str!("../../tests/samples/options-2.toml"));
        assert!(options.built_in_game);
        assert!(options.display.maximized);
        assert!(!options.controls.gamepads);
        assert_eq!(
            options.controls.gamepad_axes[&Control::Throttle].label(&Default::default()),
            "Axis 2-"
        );
    }

    #[test]
    fn a_version_3_file_loads_whole() {
        let online =
            opened_without_a_notice(include_str!("../../tests/samples/options-3.toml")).online;
        assert_eq!(online.relays, ["https://relay.example.org"]);
        assert_eq!(online.reach, crate::store::Reach::Listed);
        let entry = online.entry("Ann");
        assert_eq!(
            (entry.car, entry.upgrades.resonator, entry.paint),
            (rccars_formats::catalog::CarModel::Buggy.into(), 2, 3)
        );
        let settings = online.settings("Room", &crate::testing::content());
        assert_eq!((online.track.as_str(), settings.laps), ("country_2", 5));
        assert_eq!(settings.opponents, Some(rccars_sim::Difficulty::Hard));
        assert_eq!(
            (settings.limits.retail, settings.limits.added),
            ([Some(0), Some(2), None], Some(1))
        );
        assert_eq!(
            (settings.max_players, settings.series, settings.finish_wait),
            (6, 4, 20)
        );
    }

    #[test]
    fn a_version_4_file_loads_whole() {
        use crate::store::Hint::{Gamepad, Keyboard, Stuck, WrongWay};
        let hints =
            opened_without_a_notice(include_str!("../../tests/samples/options-4.toml")).hints;
        let due = [Keyboard, Gamepad, Stuck, WrongWay].map(|hint| hints.is_due(hint));
        assert_eq!(due, [false, true, true, false]);
        let options = opened_without_a_notice(include_str!("../../tests/samples/options-4.toml"));
        assert_eq!(options.picture.style, StyleChoice::Enhanced);
        assert_eq!(options.cameras.views[1], crate::store::View::Bumper);
        assert_eq!(options.cameras.field_of_view.0, 80);
        let effects = options.enhanced.effects(rccars_fx::draw::Preset::Low);
        assert_eq!([effects.reflections, effects.bloom], [true, false]);
        assert_eq!(
            options.controls.keyboard[&crate::input::Control::LookBack],
            [KeyCode::KeyE]
        );
    }

    #[test]
    fn only_a_version_5_file_has_the_mirror() {
        let [old, new] = [
            include_str!("../../tests/samples/options-4.toml"),
            include_str!("../../tests/samples/options-5.toml"),
        ]
        .map(opened_without_a_notice);
        assert!(!old.mirror);
        assert_eq!(
            new,
            Options {
                mirror: true,
                ..old
            }
        );
    }

    #[test]
    fn the_options_of_the_original_are_taken_once() {
        let section = |name: &str, values: &[(&str, i32)]| {
            let records = values
                .iter()
                .map(|&(name, value)| Record::new(name, Value::Int(value)));
            Record::new(name, Value::Section(records.collect()))
        };
        let mut original = rccars_formats::options::Options::default();
        original.sections = vec![
            section("Sound", &[("SoundVolume", 40), ("Use_BkSound", 0)]),
            section("Video", &[("VIDEO_TexQual", 2)]),
        ];
        let mut options = Options::default();
        options.import(&original);
        assert_eq!(
            (
                options.sound.effects.0,
                options.sound.music.0,
                options.picture.textures
            ),
            (40, 0, Detail::Low)
        );
        options.sound.music = Bounded(9);
        options.import(&original);
        assert_eq!(options.sound.music.0, 9);
    }
}
