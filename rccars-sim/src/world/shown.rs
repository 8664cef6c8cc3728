//! Turning a copy of a predicted world into the one that is shown.

use super::characters::Character;
use super::{Figure, SoundRequest, World, WorldEvent};

impl World {
    /// Forgets the latest tick's events, and the sounds that were asked for in that tick alone.
    pub(crate) fn clear_signals(&mut self) {
        self.events.clear();
        for figure in self.figures_mut() {
            figure.sound = SoundRequest::None;
        }
    }

    pub(crate) fn emit(&mut self, event: WorldEvent) {
        self.events.emit(event);
    }

    /// `figure` is an index into [`figures`](Self::figures).
    pub(crate) fn request_sound(&mut self, figure: usize, sound: SoundRequest) {
        if let Some(figure) = self.figures_mut().nth(figure) {
            figure.sound = sound;
        }
    }

    /// Has each object go on from where `earlier` showed it. If the world `is_still`, it has made no
    /// tick since.
    pub(crate) fn smooth_from(&mut self, earlier: &Self, is_still: bool) {
        for (figure, before) in self.figures_mut().zip(earlier.figures()) {
            if figure.is_visible() {
                figure.smooth_from(before, is_still);
            }
        }
    }

    fn figures_mut(&mut self) -> impl Iterator<Item = &mut Figure> {
        let props = self.props.iter_mut().map(|prop| &mut prop.figure);
        let vehicles = self.traffic.vehicles.iter_mut();
        props
            .chain(self.characters.iter_mut().map(Character::figure_mut))
            .chain(vehicles.map(|vehicle| &mut vehicle.figure))
    }
}
