//! Times frames, so that anyone can report figures for their GPU.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rccars_fx::draw::Frame;
use rccars_render::{Renderer, Section, SectionCost};

use crate::report;
use crate::session::Session;

/// What the frames of a run cost.
#[derive(Default)]
struct Costs {
    /// The sums over all frames.
    sections: BTreeMap<Section, SectionCost>,
    race: Duration,
    effects: Duration,
    draw_data: Duration,
    /// The CPU's time for each frame: its effects, its draw data and its commands.
    frames: Vec<Duration>,
    most_draws: u32,
}

/// Draws `frames` ticks of the race and prints what they cost.
pub(crate) fn run(
    session: &mut Session,
    renderer: &mut Renderer,
    frame: &mut Frame,
    frames: u32,
) -> anyhow::Result<()> {
    // Uploads and building pipelines belong to loading, so the first frame is not counted.
    session.draw(frame, renderer.size());
    renderer.profile(frame)?;

    let mut costs = Costs::default();
    for _ in 0..frames {
        costs.measure_frame(session, renderer, frame)?;
    }

    let [width, height] = renderer.size();
    let options = renderer.options();
    report!(
        "means of {frames} frames at {width} x {height}, MSAA {}, anisotropy {}, render scale {}",
        options.msaa,
        options.anisotropy,
        options.render_scale
    );
    costs.print();
    Ok(())
}

impl Costs {
    fn measure_frame(
        &mut self,
        session: &mut Session,
        renderer: &mut Renderer,
        frame: &mut Frame,
    ) -> anyhow::Result<()> {
        let start = Instant::now();
        let has_stepped = session.step_race_unattended();
        let stepped = Instant::now();
        if has_stepped {
            session.tick_effects();
        }
        let ticked = Instant::now();
        session.draw(frame, renderer.size());
        let filled = Instant::now();

        let mut total = SectionCost::default();
        for (section, cost) in renderer.profile(frame)? {
            add(self.sections.entry(section).or_default(), &cost);
            add(&mut total, &cost);
        }
        self.race += stepped - start;
        self.effects += ticked - stepped;
        self.draw_data += filled - ticked;
        self.frames.push(filled - stepped + total.cpu);
        self.most_draws = self.most_draws.max(total.draw_calls);
        Ok(())
    }

    fn print(mut self) {
        let count = self.frames.len() as u32;
        let mean = |time: Duration| milliseconds(time / count);
        let row = |name: &str, cost: &SectionCost| {
            let draws = f64::from(cost.draw_calls) / f64::from(count);
            let triangles = cost.triangles / u64::from(count);
            report!(
                "{name:<12}{draws:>8.1}{triangles:>11}{:>9}{:>9}",
                mean(cost.cpu),
                cost.gpu.map_or("-".into(), mean)
            );
        };
        report!(
            "{:<12}{:>8}{:>11}{:>9}{:>9}",
            "pass",
            "draws",
            "triangles",
            "CPU ms",
            "GPU ms"
        );
        let mut total = SectionCost::default();
        for (section, cost) in &self.sections {
            row(&section.to_string(), cost);
            add(&mut total, cost);
        }
        row("total", &total);
        report!("most draws in a frame: {}", self.most_draws);
        report!(
            "before the renderer, CPU ms: {} for the race, {} for its effects, {} for the draw data",
            mean(self.race),
            mean(self.effects),
            mean(self.draw_data)
        );
        self.frames.sort_unstable();
        report!(
            "a frame's effects, draw data and commands, CPU ms: median {}, slowest {}",
            milliseconds(self.frames[self.frames.len() / 2]),
            milliseconds(self.frames[self.frames.len() - 1])
        );
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64() * 1000.0)
}

fn add(sum: &mut SectionCost, cost: &SectionCost) {
    sum.draw_calls += cost.draw_calls;
    sum.triangles += cost.triangles;
    sum.cpu += cost.cpu;
    if let Some(gpu) = cost.gpu {
        *sum.gpu.get_or_insert_default() += gpu;
    }
}
