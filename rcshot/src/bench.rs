//! Times frames, so that anyone can report figures for their GPU.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rccars_fx::draw::Frame;
use rccars_render::{Renderer, Section, SectionCost};

use crate::report;
use crate::session::Session;

/// Draws `frames` ticks of the race and prints the means.
pub(crate) fn run(
    session: &mut Session,
    renderer: &mut Renderer,
    frame: &mut Frame,
    frames: u32,
) -> anyhow::Result<()> {
    // Uploads and building pipelines belong to loading.
    session.draw(frame, renderer.size());
    renderer.profile(frame)?;

    let mut sections: BTreeMap<Section, SectionCost> = BTreeMap::new();
    let mut total = SectionCost::default();
    let mut stepping = Duration::ZERO;
    let mut filling = Duration::ZERO;
    let mut most_draws = 0;
    for _ in 0..frames {
        let start = Instant::now();
        session.step_unattended();
        let stepped = Instant::now();
        session.draw(frame, renderer.size());
        stepping = stepping + (stepped - start);
        filling = filling + stepped.elapsed();

        let costs = renderer.profile(frame)?;
        most_draws = most_draws.max(costs.values().map(|cost| cost.draw_calls).sum());
        for (section, cost) in &costs {
            add(sections.entry(*section).or_default(), cost);
            add(&mut total, cost);
        }
    }

    let [width, height] = renderer.size();
    let options = renderer.options();
    report!(
        "means of {frames} frames at {width} x {height}, MSAA {}, anisotropy {}, render scale {}",
        options.msaa,
        options.anisotropy,
        options.render_scale
    );
    let mean = |time: Duration| format!("{:.3}", time.as_secs_f64() * 1000.0 / f64::from(frames));
    let row = |name: &str, cost: &SectionCost| {
        let draws = f64::from(cost.draw_calls) / f64::from(frames);
        let triangles = cost.triangles / u64::from(frames);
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
    for (section, cost) in sections.iter() {
        row(&section.to_string(), cost);
    }
    row("total", &total);
    report!("most draws in a frame: {most_draws}");
    report!(
        "before the renderer, CPU ms: {} for the race and its effects, {} for the draw data",
        mean(stepping),
        mean(filling)
    );
    Ok(())
}

fn add(sum: &mut SectionCost, cost: &SectionCost) {
    sum.draw_calls += cost.draw_calls;
    sum.triangles += cost.triangles;
    sum.cpu += cost.cpu;
    if let Some(gpu) = cost.gpu {
        *sum.gpu.get_or_insert_default() += gpu;
    }
}
