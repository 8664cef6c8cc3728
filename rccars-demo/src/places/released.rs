//! The tracks that players have replays and ghosts of, which must outlast every change.

use rccars_formats::Warnings;
use rccars_sim::Assets;

use crate::Generation;

/// A built-in track as players have had it.
struct Released {
    track: &'static str,
    /// The fingerprint of its present course.
    course: u64,
    /// The hashes of its scene's file, and the fingerprints of earlier courses, oldest first. The
    /// last is the present file's. Add to these, and never take one away.
    history: &'static [u64],
}

const RELEASED: [Released; 4] = [
    Released {
        track: "beach_1",
        course: 0x2c3f_ad9f_e89f_49ca,
        history: &[
            0x579d_913c_0fbd_db32,
            0xb9ce_bc18_db67_d126,
            0x4e51_aa0b_2e33_def4,
            0x3fa4_2acd_8044_c873,
            0x1be6_a4c5_f9f9_d4a3,
        ],
    },
    Released {
        track: "country_2",
        course: 0x0caa_42ce_6c26_dd93,
        history: &[
            0x3fe7_fea1_1cc1_f5be,
            0x7412_c9a1_1faa_2f17,
            0x6e75_acc2_ee18_ef10,
            0x4eaa_0db5_fc9e_f486,
            0x9579_e09f_fde7_d5f5,
        ],
    },
    Released {
        track: "beach_2",
        course: 0xf651_3c32_6e7e_938e,
        history: &[
            0x7fe3_d01c_08c0_70e9,
            0x4bf2_8437_eb32_f00b,
            0x527c_c901_a4c8_e55c,
            0x72ae_0aa5_dd2b_6ee0,
            0x89ea_8bbe_2e60_13f6,
        ],
    },
    Released {
        track: "beach_4",
        course: 0x38ca_e41a_7971_5308,
        history: &[
            0x29d6_9e95_9876_8bf3,
            0xc169_5fd4_4122_a151,
            0xf7f4_3db6_8271_e512,
            0x5294_20b0_3a04_5c27,
            0x3d45_c825_75f4_3f73,
        ],
    },
];

const ADVICE: &str = "a scene has changed. Keep its course as it was, add the last file hash to \
                      its design's `earlier_fingerprints`, and add the new one here";

#[test]
fn the_built_in_tracks_accept_the_replays_of_every_release() {
    let install = crate::install_with(&Generation::cached_beside_program());
    assert_eq!(install.tracks().len(), RELEASED.len());
    let mut changed = Vec::new();
    for released in RELEASED {
        let track = released.track;
        let warnings = &mut Warnings::new();
        let assets = Assets::load(&install, track, warnings).unwrap();
        let course = assets.lineage().fingerprint();
        assert!(
            course == released.course,
            "the course of {track} has changed, to {course:#018x}"
        );
        let mut accepted: Vec<_> = assets.lineage().accepted().skip(1).collect();
        accepted.rotate_left(1);
        if accepted != released.history {
            changed.push(format!("{track} has {accepted:#018x?}"));
        }
    }
    assert!(changed.is_empty(), "{ADVICE}:\n{}", changed.join("\n"));
}
