//! Turning a copy of a predicted online world into the world that is displayed.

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

    /// Hides corrections by having each object continue from where `earlier` displayed it.
    /// `is_still` means that the race has not ticked since.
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
