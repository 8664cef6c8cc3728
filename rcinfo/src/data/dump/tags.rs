//! What the chunks of each format are called, and which of them have children.

use rccars_formats::document::Format;

pub(super) const NODE: u16 = 0x9200;

pub(super) struct Tags {
    /// A tag, and the size of the value that comes before its children.
    pub(super) containers: &'static [(u16, usize)],
    pub(super) names: &'static [(u16, &'static str)],
}

/// `None` for a format that is not made of chunks.
pub(super) fn of(format: Format) -> Option<&'static Tags> {
    Some(match format {
        Format::Scene | Format::Polyline => &SCENE,
        Format::CompiledSliders => &SLIDERS,
        Format::Drive => &DRIVE,
        Format::SoundTable => &SOUND_TABLE,
        Format::Player => &PLAYER,
        _ => return None,
    })
}

#[rustfmt::skip]
pub(super) const PACK: Tags = Tags {
    containers: &[(0x5210, 4), (0x0613, 0), (0x0220, 0), (0x0630, 0)],
    names: &[
        (0x5210, "directory"), (0x4011, "signature"), (0x4014, "cipher key"), (0x3012, "name pool size"),
        (0x0613, "entries"), (0x0220, "entry"), (0x4021, "path"), (0x3022, "size"), (0x3023, "offset"),
        (0x3024, "flags"), (0x0630, "files"), (0x1431, "file"),
    ],
};

#[rustfmt::skip]
const SCENE: Tags = Tags {
    containers: &[
        (NODE, 0), (0x9A00, 0), (0x0604, 0), (0x0A05, 0), (0x0205, 0), (0x0617, 0), (0x8218, 4), (0x063A, 0), (0x023B, 0),
        (0x062A, 0), (0x322B, 4), (0x865D, 0),
    ],
    names: &[
        (0x3801, "version"), (0x4802, "signature"), (0x9A00, "type"), (0x4803, "name"), (NODE, "node"),
        (0x4003, "name"), (0x3408, "id, flags"), (0x540B, "position, scale, rotation"),
        (0x0604, "properties"), (0x0A05, "property"), (0x4806, "key"), (0x4807, "value"),
        (0x0205, "property"), (0x4006, "key"), (0x4007, "value"),
        (0x5438, "bind position, rotation, scale"), (0x7411, "positions"), (0x34F0, "vertex colours"), (0x7413, "texture coordinates"),
        (0x7414, "box"), (0x8215, "culling prism"), (0x8216, "radius, centre"), (0x0617, "faces"),
        (0x8218, "face"), (0x3419, "corners"), (0x741A, "normals"), (0x3020, "colour"), (0x3025, "material"),
        (0x7027, "normal"), (0x063A, "layers"), (0x023B, "layer"), (0x303C, "texture id"), (0x303D, "role"),
        (0x343F, "coordinate indices"), (0x062A, "skin"), (0x322B, "vertex"), (0x342C, "bones"),
        (0x542D, "weights"), (0x4034, "source path"), (0x8232, "embedded picture"),
        (0x3498, "cells"), (0x7099, "min"), (0x709A, "max"), (0x309E, "entries"), (0x809D, "entries by cell"),
        (0x809B, "entries by cell"), (0x809C, "mesh ids"), (0x349F, "face counts"), (0x1500, "face masks"),
        (0x3490, "cells"), (0x7091, "min"), (0x7092, "max"), (0x3093, "meshes"), (0x8094, "visible from cell"),
        (0x30D0, "shape"), (0x80D4, "heights, corners"), (0x4072, "model"), (0x4074, "scene"), (0x807E, "text"),
        (0x3050, "frames per second"), (0x3051, "frames"), (0x5410, "rest position, rotation, scale"),
        (0x3057, "channel"), (0x305D, "number of keys"), (0x865D, "keys"), (0x805B, "key"),
        (0x50E0, "far"), (0x50E1, "near"), (0x30E7, "fade-in"), (0x30E6, "tail"),
    ],
};

#[rustfmt::skip]
const SLIDERS: Tags = Tags {
    containers: &[(0x5210, 4), (0x0220, 0)],
    names: &[
        (0x5210, "group"), (0x0220, "slider"), (0x4021, "masked name"), (0x3023, "min"), (0x3024, "max"),
        (0x3025, "raw"),
    ],
};

#[rustfmt::skip]
const DRIVE: Tags = Tags {
    containers: &[(0x2250, 2), (0x0260, 0)],
    names: &[
        (0x2250, "recording"), (0x0260, "information"), (0x2061, "cycle start"), (0x2069, "car"),
        (0x4074, "full time"), (0x4075, "cycle time"), (0x4076, "full distance"), (0x4077, "cycle distance"),
        (0x4078, "note"), (0x2070, "booster"), (0x2071, "resonator"), (0x2072, "tyres"),
        (0x2066, "recorder size"), (0x2067, "frame size"), (0x2068, "event size"), (0x0263, "recorder"),
        (0x0264, "frames"), (0x0265, "events"),
    ],
};

const SOUND_TABLE: Tags = Tags {
    containers: &[(0x5250, 4), (0x0260, 0)],
    names: &[
        (0x5250, "table"),
        (0x0260, "sound"),
        (0x4061, "name"),
        (0x3063, "volume"),
    ],
};

#[rustfmt::skip]
const PLAYER: Tags = Tags {
    containers: &[(0x5020, 4), (0x3230, 4), (0x3240, 4), (0x0270, 0), (0x3271, 4), (0x0279, 0)],
    names: &[
        (0x5020, "player"), (0x4021, "name"), (0x1422, "portrait header"), (0x1423, "portrait pixels"),
        (0x5024, "time played"), (0x3025, "cash"), (0x3026, "score"), (0x5027, "distance"), (0x3230, "car"),
        (0x0031, "owned"), (0x3032, "booster"), (0x3033, "resonator"), (0x3034, "tyres"), (0x3035, "paint"),
        (0x3240, "track"), (0x0270, "best lap"), (0x3271, "best race"), (0x0279, "best prize"),
        (0x5443, "best times"), (0x5044, "time raced"), (0x3045, "races finished"), (0x3046, "best place"),
        (0x5047, "distance"), (0x3050, "last track"), (0x3051, "last car"), (0x3052, "last laps"),
        (0x3053, "last skill"), (0x4060, "first name"), (0x5072, "time"), (0x3073, "car"), (0x3074, "booster"),
        (0x3075, "resonator"), (0x3076, "tyres"), (0x2477, "date"), (0x2478, "time of day"),
    ],
};
