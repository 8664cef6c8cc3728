//! A stretch of a race or a replay as numbered frames.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use rccars_fx::draw::Frame;
use rccars_render::Renderer;
use rccars_sim::{TICKS_PER_SECOND, ticks_in};

use crate::args::Args;
use crate::session::Session;
use crate::{output, report};

/// The most frames in a film, as their numbers have five digits.
const MOST_FRAMES: u64 = 99_999;

/// The frames to write.
pub(crate) struct Film<'a> {
    out: &'a Path,
    /// The ticks of the first frame, and of the end, which has none.
    start: u32,
    end: u32,
    fps: u32,
    count: u32,
}

impl<'a> Film<'a> {
    /// The film that `args` ask for, if any. Every frame's path is checked before work begins.
    pub(crate) fn plan(args: &'a Args) -> anyhow::Result<Option<Self>> {
        let Some(end) = args.film.until.map(ticks_in) else {
            return Ok(None);
        };
        let start = args.car.race.or(args.car.at).map_or(0, ticks_in);
        let fps = args.film.fps.unwrap_or(TICKS_PER_SECOND);
        let count = (u64::from(end - start) * u64::from(fps)).div_ceil(TICKS_PER_SECOND.into());
        ensure!(
            count <= MOST_FRAMES,
            "that makes {count} frames, and the most is {MOST_FRAMES}. Take a shorter stretch or a lower --fps"
        );
        let film = Self {
            out: &args.out,
            start,
            end,
            fps,
            count: count as u32,
        };
        for number in 1..=film.count {
            output::check(&film.path(number), args.force)?;
        }
        Ok(Some(film))
    }

    /// Writes every frame. `session` stands at the first.
    pub(crate) fn shoot(
        &self,
        session: &mut Session,
        renderer: &mut Renderer,
        frame: &mut Frame,
    ) -> anyhow::Result<()> {
        session.check_reaches(self.end)?;
        let mut ticks = self.start;
        for index in 0..self.count {
            // A moment between two ticks is drawn from the later one.
            let scaled = index * TICKS_PER_SECOND;
            let due = scaled.div_ceil(self.fps);
            let blend = 1.0 - (due * self.fps - scaled) as f32 / self.fps as f32;
            while ticks < self.start + due {
                session.step_unattended();
                ticks += 1;
            }
            session.draw_between(frame, renderer.size(), blend);
            renderer.draw(frame)?;
            output::save(&self.path(index + 1), renderer.read_back()?.to_png())?;
        }
        let [width, height] = renderer.size();
        report!(
            "wrote {} frames, {} to {} ({width} x {height}, {})",
            self.count,
            self.path(1).display(),
            self.path(self.count).display(),
            renderer.gpu_name()
        );
        let next = self.path(self.count + 1);
        if next.exists() {
            report!(
                "{} is left from a longer film, and a video encoder would go on into it",
                next.display()
            );
        }
        Ok(())
    }

    fn path(&self, number: u32) -> PathBuf {
        let mut name = self.out.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number:05}.png"));
        self.out.with_file_name(name)
    }
}
