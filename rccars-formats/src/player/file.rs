//! The chunks of a player file.

use super::{OwnedCar, Player, Record, TrackHistory};
use crate::catalog::CarModel;
use crate::csi::Csi;
use crate::tree::{Node, Original, Schema};
use crate::{Error, Result};

const ROOT: u16 = 0x5020;
const NAME: u16 = 0x4021;
const PORTRAIT_HEADER: u16 = 0x1422;
const PORTRAIT_PIXELS: u16 = 0x1423;
const TIME_PLAYED: u16 = 0x5024;
const CASH: u16 = 0x3025;
const SCORE: u16 = 0x3026;
const DISTANCE: u16 = 0x5027;
const LAST_CHOICE: [u16; 4] = [0x3050, 0x3051, 0x3052, 0x3053];
const FIRST_NAME: u16 = 0x4060;
const UNKNOWN_ZERO: u16 = 0x3061;

const CAR: u16 = 0x3230;
const OWNED: u16 = 0x0031;
const CAR_LEVELS: [u16; 3] = [0x3032, 0x3033, 0x3034];
const PAINT: u16 = 0x3035;

const TRACK: u16 = 0x3240;
const BEST_LAP: u16 = 0x0270;
const BEST_RACE: u16 = 0x3271;
/// Older files have bare times in place of the [`BEST_RACE`] records.
const OLD_BEST_RACES: u16 = 0x5443;
const BEST_PRIZE: u16 = 0x0279;
const TIME_RACED: u16 = 0x5044;
const RACES_FINISHED: u16 = 0x3045;
const BEST_PLACE: u16 = 0x3046;
const TRACK_DISTANCE: u16 = 0x5047;

const VALUE: u16 = 0x5072;
const RECORD_CAR: u16 = 0x3073;
const RECORD_LEVELS: [u16; 3] = [0x3074, 0x3075, 0x3076];
const DATE: u16 = 0x2477;
const TIME_OF_DAY: u16 = 0x2478;

const VERSION: f32 = 1.0;
const MAX_NAME_LEN: usize = 15;
const NO_PLACE: i32 = i32::MAX;
/// Written for an empty record.
const NO_VALUE: f32 = 2_000_000.0;
/// Any value from here up reads as empty.
const VALUE_LIMIT: f32 = 10_000.0;

const SCHEMA: Schema = Schema {
    root: ROOT,
    lead_size: |parent, tag| match (parent, tag) {
        (None, ROOT) | (Some(ROOT), CAR | TRACK) | (Some(TRACK), BEST_RACE) => Some(4),
        (Some(TRACK), BEST_LAP | BEST_PRIZE) => Some(0),
        _ => None,
    },
    identity: |node| matches!(node.tag, CAR | TRACK | BEST_RACE).then_some(&node.data),
};

/// The player, and what is wrong with a portrait that had to be left out.
pub(super) fn parse(bytes: &[u8]) -> Result<(Player, Option<Error>)> {
    let root = SCHEMA.read(bytes)?;
    let string = |tag| root.child(tag).map(|name| name.string().to_vec());
    let mut player = Player::new(&string(NAME).unwrap_or_default());
    player.original = Original::of(bytes);
    player.first_name = string(FIRST_NAME).unwrap_or(player.first_name);
    let mut damage = None;
    if let (Some(header), Some(pixels)) = (root.child(PORTRAIT_HEADER), root.child(PORTRAIT_PIXELS))
    {
        match Csi::parse(&[&header.data[..], &pixels.data].concat()) {
            Ok(portrait) => player.portrait = Some(portrait),
            Err(error) => damage = Some(header.error(error.message())),
        }
    }
    player.time_played = float(&root, TIME_PLAYED)?;
    player.distance = float(&root, DISTANCE)?;
    [player.cash, player.score] = ints(&root, [CASH, SCORE])?;
    let choice = [
        &mut player.last_track,
        &mut player.last_car,
        &mut player.last_laps,
        &mut player.last_skill,
    ];
    for (field, tag) in choice.into_iter().zip(LAST_CHOICE) {
        *field = root.i32(tag)?.unwrap_or(*field);
    }
    read_indexed(&root, CAR, &mut player.cars, read_car)?;
    read_indexed(&root, TRACK, &mut player.tracks, read_track)?;
    Ok((player, damage))
}

/// Fills each slot from the first child that has `tag` and the slot's index as its lead.
fn read_indexed<T>(
    parent: &Node,
    tag: u16,
    slots: &mut [T],
    read: fn(&Node) -> Result<T>,
) -> Result<()> {
    for (index, slot) in (0_u32..).zip(slots) {
        if let Some(node) = parent
            .children_tagged(tag)
            .find(|node| *node.data == index.to_le_bytes())
        {
            *slot = read(node)?;
        }
    }
    Ok(())
}

fn read_car(node: &Node) -> Result<Option<OwnedCar>> {
    let car = OwnedCar {
        upgrades: ints(node, CAR_LEVELS)?,
        paint: node.i32(PAINT)?.unwrap_or(0),
    };
    Ok(node.child(OWNED).map(|_| car))
}

fn read_track(node: &Node) -> Result<TrackHistory> {
    let record = |tag| node.child(tag).map_or(Ok(None), read_record);
    let mut track = TrackHistory {
        best_lap: record(BEST_LAP)?,
        best_races: Default::default(),
        best_prize: record(BEST_PRIZE)?,
        best_place: node.i32(BEST_PLACE)?.filter(|&place| place != NO_PLACE),
        races_finished: node.i32(RACES_FINISHED)?.unwrap_or(0),
        time_raced: float(node, TIME_RACED)?,
        distance: float(node, TRACK_DISTANCE)?,
    };
    if let Some(times) = node.child(OLD_BEST_RACES) {
        for (slot, &time) in track.best_races.iter_mut().zip(times.data.as_chunks().0) {
            let value = f32::from_le_bytes(time);
            *slot = is_set(value).then(|| Record {
                value,
                ..Record::default()
            });
        }
    }
    read_indexed(node, BEST_RACE, &mut track.best_races, read_record)?;
    Ok(track)
}

fn read_record(node: &Node) -> Result<Option<Record>> {
    let Some(value) = node.f32(VALUE)?.filter(|&value| is_set(value)) else {
        return Ok(None);
    };
    let words = |tag| -> Result<[u16; 4]> {
        let bytes = node.field::<8>(tag)?.unwrap_or_default();
        Ok(std::array::from_fn(|i| {
            u16::from_le_bytes(bytes.as_chunks().0[i])
        }))
    };
    let [date @ .., _] = words(DATE)?;
    let car = node
        .i32(RECORD_CAR)?
        .and_then(|index| CarModel::from_index(index.try_into().ok()?));
    Ok(Some(Record {
        value,
        car: car.unwrap_or_default(),
        upgrades: ints(node, RECORD_LEVELS)?,
        date,
        time_of_day: words(TIME_OF_DAY)?,
    }))
}

fn is_set(value: f32) -> bool {
    (0.0..VALUE_LIMIT).contains(&value)
}

fn float(node: &Node, tag: u16) -> Result<f32> {
    Ok(node
        .f32(tag)?
        .filter(|value| value.is_finite())
        .unwrap_or(0.0))
}

fn ints<const N: usize>(node: &Node, tags: [u16; N]) -> Result<[i32; N]> {
    let mut values = [0; N];
    for (value, tag) in values.iter_mut().zip(tags) {
        *value = node.i32(tag)?.unwrap_or(0);
    }
    Ok(values)
}

pub(super) fn write(player: &Player) -> Result<Vec<u8>> {
    let before = player
        .original
        .bytes()
        .map(Player::parse)
        .transpose()?
        .unwrap_or_default();
    for (name, old) in [
        (&player.name, &before.name),
        (&player.first_name, &before.first_name),
    ] {
        if name != old && (name.len() > MAX_NAME_LEN || name.contains(&0)) {
            return Err(Error::invalid(format!(
                "a player's name is at most {MAX_NAME_LEN} bytes, without a NUL"
            )));
        }
    }
    SCHEMA.write(tree(player), &player.original, |bytes| {
        Ok(tree(&Player::parse(bytes)?))
    })
}

fn tree(player: &Player) -> Node<'static> {
    let mut nodes = vec![Node::new_string(NAME, &player.name)];
    if let Some(portrait) = &player.portrait {
        let bytes = portrait.to_bytes();
        let (header, pixels) = bytes.split_at(Csi::HEADER_SIZE);
        nodes.push(Node::new(PORTRAIT_HEADER, header).with_count(header.len()));
        nodes.push(Node::new(PORTRAIT_PIXELS, pixels).with_count(pixels.len()));
    }
    nodes.push(float_node(TIME_PLAYED, player.time_played));
    nodes.extend(int_nodes([CASH, SCORE], [player.cash, player.score]));
    nodes.push(float_node(DISTANCE, player.distance));
    nodes.extend(indexed_nodes(CAR, &player.cars, car_nodes));
    nodes.extend(indexed_nodes(TRACK, &player.tracks, track_nodes));
    nodes.extend(int_nodes(
        LAST_CHOICE,
        [
            player.last_track,
            player.last_car,
            player.last_laps,
            player.last_skill,
        ],
    ));
    nodes.push(Node::new_string(FIRST_NAME, &player.first_name));
    nodes.extend(int_nodes([UNKNOWN_ZERO], [0]));
    Node::new(ROOT, VERSION.to_le_bytes()).with_children(nodes)
}

fn indexed_nodes<T>(
    tag: u16,
    items: &[T],
    children: fn(&T) -> Vec<Node<'static>>,
) -> impl Iterator<Item = Node<'static>> {
    (0_u32..)
        .zip(items)
        .map(move |(index, item)| Node::new(tag, index.to_le_bytes()).with_children(children(item)))
}

fn car_nodes(car: &Option<OwnedCar>) -> Vec<Node<'static>> {
    let Some(car) = car else { return Vec::new() };
    let mut nodes = vec![Node::new(OWNED, [])];
    nodes.extend(int_nodes(CAR_LEVELS, car.upgrades).chain(int_nodes([PAINT], [car.paint])));
    nodes
}

fn track_nodes(track: &TrackHistory) -> Vec<Node<'static>> {
    let mut nodes = vec![Node::new(BEST_LAP, []).with_children(record_nodes(&track.best_lap))];
    nodes.extend(indexed_nodes(BEST_RACE, &track.best_races, record_nodes));
    nodes.push(Node::new(BEST_PRIZE, []).with_children(record_nodes(&track.best_prize)));
    nodes.push(float_node(TIME_RACED, track.time_raced));
    nodes.extend(int_nodes(
        [RACES_FINISHED, BEST_PLACE],
        [track.races_finished, track.best_place.unwrap_or(NO_PLACE)],
    ));
    nodes.push(float_node(TRACK_DISTANCE, track.distance));
    nodes
}

fn record_nodes(record: &Option<Record>) -> Vec<Node<'static>> {
    let record = record.unwrap_or(Record {
        value: NO_VALUE,
        ..Record::default()
    });
    let words = |tag, words: [u16; 4]| {
        Node::new(tag, words.map(u16::to_le_bytes).concat()).with_count(words.len())
    };
    let [day, month, year] = record.date;
    let mut nodes = vec![float_node(VALUE, record.value)];
    nodes.extend(int_nodes([RECORD_CAR], [record.car.index() as i32]));
    nodes.extend(int_nodes(RECORD_LEVELS, record.upgrades));
    nodes.extend([
        words(DATE, [day, month, year, 0]),
        words(TIME_OF_DAY, record.time_of_day),
    ]);
    nodes
}

fn float_node(tag: u16, value: f32) -> Node<'static> {
    Node::new(tag, value.to_le_bytes())
}

fn int_nodes<const N: usize>(
    tags: [u16; N],
    values: [i32; N],
) -> impl Iterator<Item = Node<'static>> {
    tags.into_iter()
        .zip(values)
        .map(|(tag, value)| Node::new(tag, value.to_le_bytes()))
}
