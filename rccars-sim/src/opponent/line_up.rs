//! Who starts on a track: its line-up script and the files that it names.

use std::sync::Arc;

use rccars_formats::catalog::{CarModel, TrackInfo};
use rccars_formats::curve::Curve;
use rccars_formats::recording::Drive;
use rccars_formats::script::{Script, Section};
use rccars_formats::{Error, Install, Result, Warnings};
use rccars_physics::{Placement, Upgrades, Vec3};

use super::Variant;
use crate::recorded::{check_frames, position};
use crate::setup::MAX_OPPONENTS;
use crate::{Difficulty, Driver, Mode, PAINTS};

/// The most recordings for one driver. Retail drivers have three.
const MAX_VARIANTS: usize = 16;
/// A driver's name is the game's text with this id plus the driver's number.
const NAME_TEXTS: u32 = 40_499;
const NAMED_DRIVERS: std::ops::RangeInclusive<i32> = 1..=7;

/// The opponents of one race.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct LineUp {
    /// The opponents who start, in the order of their slots.
    pub entrants: Vec<Arc<Entrant>>,
    /// The first player's place on the grid, if the line-up gives one.
    pub player_start: Option<Placement>,
}

/// One opponent.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Entrant {
    /// Its number in the track's line-up, from 1.
    pub slot: usize,
    /// Who drives.
    #[serde(skip)]
    pub(crate) driver: Driver,
    /// The car.
    pub model: CarModel,
    /// The parts that it is drawn with. They do not change how it drives.
    #[serde(skip)]
    pub(crate) upgrades: Upgrades,
    /// 0 to 3.
    #[serde(skip)]
    pub(crate) paint: u8,
    pub(crate) variants: Vec<Variant>,
    pub(crate) pace: f32,
    pub(crate) rubber_band: Option<Curve>,
}

impl Entrant {
    /// Its recordings, of which there is at least one. They play in turn, a lap each.
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The playback rate of its recordings when it is `lead` metres ahead of the leading player.
    /// With `None` the rubber band does not apply.
    pub fn rate(&self, lead: Option<f32>) -> f32 {
        let (Some(curve), Some(lead)) = (&self.rubber_band, lead) else {
            return self.pace;
        };
        let factor = curve.sample(lead);
        if !factor.is_finite() {
            return self.pace;
        }
        // Retail curves stay within 0.6 to 1.2. The limits keep a mod's curve from stopping or rewinding a car.
        self.pace * factor.clamp(0.1, 4.0)
    }
}

impl LineUp {
    /// The opponents on `track`, whose laps end at the finish `line`. An opponent that cannot be
    /// loaded is left out with a warning.
    pub(crate) fn load(
        install: &Install,
        track: &TrackInfo,
        line: Vec3,
        difficulty: Difficulty,
        mode: Mode,
        warnings: &mut Warnings,
    ) -> Self {
        let file = &format!("Scripts/{}.ini", track.line_up_script);
        let script = Script::load(install, &track.line_up_script, warnings);
        let Some(script) = warnings.or_warn(script, "racing without opponents") else {
            return Self::default();
        };
        let name = &track.line_up_section;
        let Some(race) = script.section(name) else {
            warnings.warn(format_args!(
                "{file} has no section {name}; racing without opponents"
            ));
            return Self::default();
        };

        let level = if mode == Mode::Quick {
            difficulty_factor(install, difficulty, warnings)
        } else {
            1.0
        };
        let stated = race.float("CoeffCommonOpponents").unwrap_or(1.0) * level;
        let pace = if stated.is_nan() {
            1.0
        } else {
            stated.clamp(0.5, 2.0)
        };
        if pace != stated {
            warnings.warn(format_args!(
                "{file} and aiCommonCoeffs.ini give {name} a pace of {stated}; using {pace}"
            ));
        }
        let reader = LineUpReader {
            install,
            file,
            script: &script,
            race,
            line,
            mode,
            pace,
        };
        let starts = |slot: &usize| {
            race.int(&format!("AI{slot}Races")).unwrap_or(0) & (1 << difficulty as u8) != 0
        };
        let slots = (1..=MAX_OPPONENTS).filter(starts);
        let entrants: Vec<_> = slots
            .filter_map(|slot| reader.entrant(Roster::Race, slot, warnings))
            .map(Arc::new)
            .collect();
        if entrants.is_empty() {
            warnings.warn(format_args!(
                "{file}: {name} fields nobody; racing without opponents"
            ));
            return Self::default();
        }
        let player_start =
            warnings.or_warn(reader.player_start(), "starting from the scene's Player");
        Self {
            entrants,
            player_start,
        }
    }

    /// The cars of the attract demo. Most tracks have none, so that gives no warning.
    pub(crate) fn load_demo(
        install: &Install,
        track: &TrackInfo,
        line: Vec3,
        warnings: &mut Warnings,
    ) -> Self {
        // Without demo cars the ordinary line-up is loaded from this file, which warns of its
        // faults.
        let script = Script::load_or_empty(install, &track.line_up_script, &mut Warnings::new());
        let Some(race) = script.section(&track.line_up_section) else {
            return Self::default();
        };
        let reader = LineUpReader {
            install,
            file: &format!("Scripts/{}.ini", track.line_up_script),
            script: &script,
            race,
            line,
            mode: Mode::Training,
            pace: 1.0,
        };
        let entrants =
            (1..=MAX_OPPONENTS).filter_map(|slot| reader.entrant(Roster::Demo, slot, warnings));
        Self {
            entrants: entrants.map(Arc::new).collect(),
            player_start: None,
        }
    }
}

fn difficulty_factor(install: &Install, difficulty: Difficulty, warnings: &mut Warnings) -> f32 {
    let script = Script::load_or_empty(install, "aiCommonCoeffs", warnings);
    let key = difficulty.name();
    let factor = script.float("CommonCoeffs", key);
    if factor.is_none() && !script.sections.is_empty() {
        warnings.warn(format_args!(
            "Scripts/aiCommonCoeffs.ini: key `{key}` is missing; using 1"
        ));
    }
    factor.unwrap_or(1.0)
}

/// The two sets of cars in a track's section.
#[derive(Clone, Copy)]
enum Roster {
    Race,
    Demo,
}

/// Reads the opponents from one track's section of a line-up script.
struct LineUpReader<'a> {
    install: &'a Install,
    file: &'a str,
    script: &'a Script,
    race: &'a Section,
    line: Vec3,
    mode: Mode,
    pace: f32,
}

impl LineUpReader<'_> {
    fn entrant(&self, roster: Roster, slot: usize, warnings: &mut Warnings) -> Option<Entrant> {
        let (prefix, most_variants) = match roster {
            Roster::Race => ("AI", MAX_VARIANTS),
            Roster::Demo => ("Demo", 1),
        };
        let int = |key| self.race.int(&format!("{prefix}{slot}{key}"));
        let path = self.race.text(&format!("{prefix}{slot}Path"))?;
        let variants = self.variants(path, most_variants, warnings);
        let recorded_model = variants.first()?.drive().car;

        let number = int("Ref").unwrap_or(0);
        let profile = format!("AIPlayer{number}");
        let face = self.script.text(&profile, "Face");
        let stem = face.map(|face| face.rsplit_once('.').map_or(face, |(stem, _)| stem));
        let driver = Driver {
            name: stem.map_or_else(|| format!("Opponent {slot}"), str::to_owned),
            name_text_id: NAMED_DRIVERS
                .contains(&number)
                .then(|| NAME_TEXTS + number as u32),
            face: face.map(str::to_owned),
        };

        let level = |key| int(key).unwrap_or(0).clamp(0, 3) as u8;
        let suffix = if self.mode == Mode::Championship {
            ""
        } else {
            "_A"
        };
        let rubber_band = Curve::load(
            self.install,
            &format!("FuncWaitAccel{slot}{suffix}"),
            warnings,
        );
        let car = match roster {
            Roster::Race => int("Car"),
            Roster::Demo => self.script.int(&profile, "Car"),
        };
        Some(Entrant {
            slot,
            driver,
            model: car
                .and_then(|car| CarModel::from_index(car.try_into().ok()?))
                .unwrap_or(recorded_model),
            upgrades: Upgrades {
                booster: level("Boost"),
                resonator: level("Reson"),
                tyres: level("Tires"),
            },
            paint: self
                .script
                .int(&profile, "Skin")
                .unwrap_or(0)
                .clamp(0, i32::from(PAINTS) - 1) as u8,
            variants,
            pace: self.pace,
            rubber_band: warnings
                .or_warn(rubber_band, "the opponent keeps an even pace")
                .filter(|curve| curve.x_range().is_some()),
        })
    }

    /// Loads up to `most` recordings: `name`, `name_2` and so on. Returns none if the first cannot
    /// be read.
    fn variants(&self, name: &str, most: usize, warnings: &mut Warnings) -> Vec<Variant> {
        let mut load = |path: String, fallback| {
            let drive = self.install.parse(&path, Drive::parse);
            let variant = drive.and_then(|drive| Variant::new(path, drive, self.line, warnings));
            warnings.or_warn(variant, fallback)
        };
        let Some(first) = load(recording_path(name), "the opponent does not start") else {
            return Vec::new();
        };
        let mut variants = vec![first];
        for number in 2..=most {
            let path = recording_path(&format!("{name}_{number}"));
            if !self.install.contains(&path) {
                break;
            }
            variants.extend(load(path, "the variant is left out"));
        }
        variants
    }

    fn player_start(&self) -> Result<Placement> {
        let name = self.race.text("PlayerPath").ok_or_else(|| {
            Error::invalid(format_args!("{} has no PlayerPath", self.race.name)).in_file(self.file)
        })?;
        self.install.parse(&recording_path(name), |bytes| {
            let mut drive = Drive::parse(bytes)?;
            drive.frames.truncate(1);
            check_frames(&drive)?;
            let frame = &drive.frames[0];
            Ok(Placement::facing(position(frame), frame.forward().into()))
        })
    }
}

fn recording_path(name: &str) -> String {
    format!("CarProfiles/{}.dat", name.replace('\\', "/"))
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;
    use rccars_formats::catalog::{TrackId, TrackSlot};
    use rccars_formats::curve::Polyline;

    use super::*;
    use crate::fixture::circle_drive;

    /// The retail layout of the first track, with a circle for every recording.
    fn surf() -> Install {
        let mut text = String::from(
            "Section Keys \"AIPlayer3\"\nSkin(int) = 3\nFace(string) = \"Doc.tga\"\nEnd\n\
             Section Keys \"AIRace1\"\nCoeffCommonOpponents(float) = 0.85\nPlayerPath(string) = \"Surf\\1\"\n",
        );
        let mut files = MemorySource::new();
        let drive = circle_drive(5.0, 5.0).to_bytes().unwrap();
        for (slot, mask) in (1..).zip([4, 7, 6, 7, 7]) {
            text += &format!(
                "AI{slot}Races(int) = {mask}\nAI{slot}Ref(int) = {}\n",
                slot + 2
            );
            text += &format!("AI{slot}Path(string) = \"Surf\\{slot}\"\nAI{slot}Reson(int) = 1\n");
            files
                .insert(&format!("CarProfiles/surf/{slot}.dat"), drive.clone())
                .unwrap();
        }
        for name in ["2_2", "2_4"] {
            files
                .insert(&format!("CarProfiles/surf/{name}.dat"), drive.clone())
                .unwrap();
        }
        let bands = [
            (
                "2_A",
                [[-39.61, 1.0571], [-5.0, 1.0], [10.0, 0.9], [35.5, 0.648]],
            ),
            (
                "5_A",
                [[-50.0, 1.2], [-24.65, 1.0562], [8.52, 0.8698], [20.0, 0.6]],
            ),
            (
                "5",
                [[-50.0, 1.2], [-19.72, 1.0477], [10.0, 0.9], [30.0, 0.6]],
            ),
        ];
        for (name, points) in bands {
            let curve = Polyline::new(points).to_bytes().unwrap();
            files
                .insert(&format!("Splines/FuncWaitAccel{name}.bspl"), curve)
                .unwrap();
        }
        files.insert("Scripts/ailayouts.ini", text).unwrap();
        files
            .insert(
                "Scripts/aiCommonCoeffs.ini",
                "Section Keys \"CommonCoeffs\"\nhard(float) = 1.07",
            )
            .unwrap();
        Install::from_source(files)
    }

    fn field(install: &Install, difficulty: Difficulty, mode: Mode) -> Vec<Arc<Entrant>> {
        LineUp::load(
            install,
            &TrackSlot::FIRST.into(),
            Vec3::zeros(),
            difficulty,
            mode,
            &mut Warnings::new(),
        )
        .entrants
    }

    fn slots(install: &Install, difficulty: Difficulty) -> Vec<usize> {
        field(install, difficulty, Mode::Quick)
            .iter()
            .map(|entrant| entrant.slot)
            .collect()
    }

    #[test]
    fn harder_levels_add_slots() {
        assert_eq!(
            [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard]
                .map(|level| slots(&surf(), level)),
            [vec![2, 4, 5], vec![2, 3, 4, 5], vec![1, 2, 3, 4, 5]]
        );
    }

    #[test]
    fn an_entrant_has_its_drivers_name_and_paint_and_its_variants_up_to_a_gap() {
        let hard = field(&surf(), Difficulty::Hard, Mode::Quick);
        let doc = &hard[0];
        assert_eq!(
            (doc.driver.name.as_str(), doc.driver.name_text_id, doc.paint),
            ("Doc", Some(40_502), 3)
        );
        assert_eq!((doc.upgrades.resonator, hard[1].variants().len()), (1, 2));
    }

    #[test]
    fn the_rate_is_the_product_of_track_level_and_rubber_band() {
        let normal = field(&surf(), Difficulty::Normal, Mode::Quick);
        let hard = field(&surf(), Difficulty::Hard, Mode::Quick);
        let championship = field(&surf(), Difficulty::Hard, Mode::Championship);
        for (rate, expected) in [
            (normal[3].rate(Some(-60.0)), 1.02),
            (normal[3].rate(Some(30.0)), 0.51),
            (normal[3].rate(None), 0.85),
            (hard[1].rate(Some(2.5)), 0.864),
            (championship[4].rate(Some(10.0)), 0.765),
        ] {
            assert!((rate - expected).abs() < 1e-3, "{rate} is not {expected}");
        }
    }

    #[test]
    fn an_added_track_has_the_opponents_of_its_own_script() {
        let attic = TrackInfo::new(&TrackId::new("attic").unwrap());
        let load = |install: &Install| {
            let mut warnings = Warnings::new();
            let line_up = LineUp::load(
                install,
                &attic,
                Vec3::zeros(),
                Difficulty::Easy,
                Mode::Quick,
                &mut warnings,
            );
            (
                line_up.entrants,
                Vec::from_iter(warnings.iter().map(str::to_owned)),
            )
        };
        let (entrants, warnings) = load(&surf());
        assert!(entrants.is_empty());
        assert!(
            matches!(&warnings[..], [only] if only.contains("attic_ai.ini")),
            "{warnings:?}"
        );

        let script = "Section Keys \"AIRace1\"\nAI3Races(int) = 1\nAI3Path(string) = \"surf/1\"\nAI3Car(int) = 2";
        let files = MemorySource::new()
            .with("Scripts/attic_ai.ini", script)
            .unwrap();
        let (entrants, _) = load(&surf().with_source(files));
        let field: Vec<_> = entrants
            .iter()
            .map(|entrant| (entrant.slot, entrant.model))
            .collect();
        assert_eq!(field, [(3, CarModel::Hummer)]);
    }

    #[test]
    fn a_slot_without_its_recording_stays_empty() {
        assert_eq!(
            slots(&surf().without("CarProfiles/surf/4.dat"), Difficulty::Easy),
            [2, 5]
        );
    }
}
