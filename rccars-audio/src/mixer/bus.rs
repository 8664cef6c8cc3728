//! The block of samples that voices are added into.

use crate::Frame;

/// The frames that are mixed at a time: 1.5 ms.
pub(super) const BLOCK: usize = 64;

/// The share of a declicker's offset that is left after each frame. It is gone in about 5 ms.
const DECLICK_DECAY: f32 = 0.98;
/// A smaller offset is set to zero, before it becomes a denormal, which is slow.
const NEGLIGIBLE: f32 = 1e-6;

/// Takes the click out of a step in a signal, by adding the opposite step and letting it die away.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Declicker(pub(super) Frame);

impl Declicker {
    /// What to add to the next frame.
    pub(super) fn next(&mut self) -> Frame {
        let now = self.0;
        self.0 = now.map(|rest| {
            if rest.abs() > NEGLIGIBLE {
                rest * DECLICK_DECAY
            } else {
                0.0
            }
        });
        now
    }
}

#[derive(Debug)]
pub(super) struct Bus {
    pub(super) left: [f32; BLOCK],
    pub(super) right: [f32; BLOCK],
    /// The declickers' offsets that are left for the next block.
    carried: Frame,
}

impl Bus {
    pub(super) const SILENT: Self = Self {
        left: [0.0; BLOCK],
        right: [0.0; BLOCK],
        carried: [0.0; 2],
    };

    /// Begins the next block.
    pub(super) fn clear(&mut self) {
        let carried = std::mem::replace(self, Self::SILENT).carried;
        self.declick(0, carried);
    }

    pub(super) fn add(&mut self, at: usize, [left, right]: Frame) {
        self.left[at] += left;
        self.right[at] += right;
    }

    /// Declicks a signal that falls by `drop` just before the frame `at`, which may be `BLOCK`.
    pub(super) fn declick(&mut self, at: usize, drop: Frame) {
        if drop != [0.0; 2] {
            let mut declicker = Declicker(drop);
            for at in at..BLOCK {
                self.add(at, declicker.next());
            }
            self.carried = [0, 1].map(|side| self.carried[side] + declicker.0[side]);
        }
    }
}
