//! The block of samples that voices are added into.

use crate::Frame;

/// The frames that are mixed at a time: 1.5 ms.
pub(super) const BLOCK: usize = 64;

/// What is left of a bridged step after each frame. It is gone in about 5 ms.
const BRIDGE_DECAY: f32 = 0.98;
/// Less than this is nothing, and ends before it becomes a slow denormal.
const NEGLIGIBLE: f32 = 1e-6;

/// Takes the click out of a step in a signal, by adding the opposite step and letting it die away.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bridge(pub(super) Frame);

impl Bridge {
    /// What to add to the next frame.
    pub(super) fn next(&mut self) -> Frame {
        let now = self.0;
        self.0 = now.map(|rest| {
            if rest.abs() > NEGLIGIBLE {
                rest * BRIDGE_DECAY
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
    /// What bridges leave for the next block.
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
        self.bridge(0, carried);
    }

    pub(super) fn add(&mut self, at: usize, [left, right]: Frame) {
        self.left[at] += left;
        self.right[at] += right;
    }

    /// Smooths over a signal that falls by `drop` just before the frame `at`, which may be `BLOCK`.
    pub(super) fn bridge(&mut self, at: usize, drop: Frame) {
        if drop != [0.0; 2] {
            let mut bridge = Bridge(drop);
            (at..BLOCK).for_each(|at| self.add(at, bridge.next()));
            self.carried = [0, 1].map(|side| self.carried[side] + bridge.0[side]);
        }
    }
}
