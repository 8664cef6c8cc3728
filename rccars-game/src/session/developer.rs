//! What `-dev` adds: flight, a free camera, overlays and ways to move the car.

use rccars_sim::camera::FreeCamera;
use rccars_sim::{Command, FlightKeys, Pedals, RaceCar};
use winit::keyboard::KeyCode::{
    ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Comma, End, F9, KeyA, KeyC, KeyD, KeyE, KeyG, KeyK,
    KeyN, KeyQ, KeyS, KeyT, KeyV, KeyW, KeyZ, Period, Space,
};

use super::Session;
use crate::input::{Held, Input};

#[derive(Debug, Default)]
pub(super) struct Developer {
    pub(super) camera: Option<FreeCamera>,
    pub(super) shows_collision: bool,
    pub(super) shows_spheres: bool,
    pointer: [f32; 2],
    is_dragging: bool,
}

impl Developer {
    /// The pedals that reach `car`. While the driving keys move the free camera or fly the car,
    /// they do not drive it.
    pub(super) fn filter(&self, car: &RaceCar, pedals: Pedals) -> Pedals {
        if self.camera.is_some() {
            return Pedals::PARKED;
        }
        if !car.is_flying() {
            return pedals;
        }
        let mut only_reset = Pedals::NONE;
        only_reset.reset = pedals.reset;
        only_reset
    }

    pub(super) fn move_camera(&mut self, held: &Held, seconds: f32) {
        let Some(camera) = &mut self.camera else {
            return;
        };
        let travel = [
            held.axis(&[KeyW], &[KeyS]),
            held.axis(&[KeyD], &[KeyA]),
            held.axis(&[KeyE, Space], &[KeyQ, KeyC]),
        ];
        camera.travel(travel.map(f32::from), held.shift(), seconds);
        camera.turn(
            [
                held.axis(&[ArrowRight], &[ArrowLeft]),
                held.axis(&[ArrowUp], &[ArrowDown]),
            ]
            .map(f32::from),
            seconds,
        );
    }
}

impl Session {
    /// This tick's command for the car of the first seat, while that is flying.
    pub(super) fn flight_command(&self, held: &Held) -> Option<Command> {
        let &player = self
            .seats
            .first()
            .filter(|&&car| self.race().cars()[car].is_flying())?;
        let ahead = held.axis(&[ArrowUp, KeyW], &[ArrowDown, KeyS]);
        let leftwards = held.axis(&[ArrowLeft], &[ArrowRight]);
        let mut keys = FlightKeys::default();
        keys.left = held.axis(&[Comma], &[Period]);
        if held.alt() {
            keys.up = ahead;
            keys.left = (keys.left + leftwards).signum();
        } else {
            keys.forward = ahead;
            keys.turn = leftwards;
        }
        keys.pitch = held.axis(&[KeyA], &[KeyZ]);
        keys.level = held.any(&[End]);
        keys.fast = held.shift();
        Some(Command::Fly { player, keys })
    }

    /// Handles the developer's keys and the free camera's mouse. Returns whether it used `input`.
    pub(crate) fn handle_developer_input(&mut self, input: &Input, held: &Held) -> bool {
        let Some(&player) = self.seats.first() else {
            return false;
        };
        let tools = &mut self.developer;
        match *input {
            Input::KeyDown {
                key,
                is_repeat: false,
                ..
            } => match key {
                F9 if !held.shift() => self.latch.push(Command::ToggleFlight { player }),
                KeyN => self.latch.push(Command::SkipToCheckpoint { player }),
                KeyT => self.latch.push(Command::StandUp { player }),
                KeyK => tools.shows_collision = !tools.shows_collision,
                KeyG => tools.shows_spheres = !tools.shows_spheres,
                KeyV => {
                    tools.camera = tools.camera.is_none().then(|| {
                        FreeCamera::new(self.source.race().camera(player, self.clock.blend()))
                    })
                }
                _ => return false,
            },
            Input::MouseDown | Input::MouseUp => tools.is_dragging = *input == Input::MouseDown,
            Input::PointerMoved(pointer) => {
                if let Some(camera) = &mut tools.camera
                    && tools.is_dragging
                {
                    camera.drag([pointer[0] - tools.pointer[0], pointer[1] - tools.pointer[1]]);
                }
                tools.pointer = pointer;
            }
            Input::Wheel(notches) => {
                if let Some(camera) = &mut tools.camera {
                    camera.scroll(notches);
                }
            }
            _ => return false,
        }
        true
    }
}
