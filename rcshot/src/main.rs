//! `rcshot`: renders a moment on an RC Cars track to a PNG, with no window.

mod actors;
mod args;
mod bench;
mod film;
mod output;
mod script;
mod session;
mod setup;
mod sheet;
mod style;
mod values;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use rccars_build::Mod;
use rccars_demo::Generation;
use rccars_formats::{Install, Printable, Warnings};
use rccars_fx::draw::Frame;
use rccars_render::{Options, Renderer, Setup};

use crate::args::{Args, Graphics};
use crate::film::Film;
use crate::session::Session;
use crate::values::CameraPose;

const BAD_USAGE: u8 = 1;
const FAILURE: u8 = 2;

/// Prints a line of the report. A reader that has gone away is no reason to lose the picture.
macro_rules! report {
    ($($text:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", rccars_formats::Printable(format_args!($($text)*))));
    }};
}
pub(crate) use report;

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn"))
        .format(|out, record| {
            writeln!(
                out,
                "{}: {}",
                record.level().as_str().to_lowercase(),
                Printable(record.args())
            )
        })
        .init();
    let args = match Args::try_parse().and_then(Args::checked) {
        Ok(args) => args,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { BAD_USAGE } else { 0 });
        }
    };
    match run(&args) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", Printable(format_args!("{error:#}")));
            ExitCode::from(FAILURE)
        }
    }
}

fn run(args: &Args) -> anyhow::Result<()> {
    let film = Film::plan(args)?;
    if film.is_none() {
        output::check(&args.out, args.force)?;
    }
    let install = open_install(args)?;
    let mut renderer = start_renderer(args.size(), &args.graphics)?;
    let mut warnings = Warnings::new();
    for error in install.listing_errors() {
        warnings.warn(error);
    }
    // A damaged picture quietly gives way to the game's own, which would puzzle the mod's maker.
    for path in &args.mods {
        for error in Mod::open(path)?.damaged_pictures() {
            warnings.warn(format_args!("{error}; the game's own picture is drawn"));
        }
    }
    let session = Session::load(&install, args, &mut warnings);
    print_warnings(&warnings);
    let mut session = session?;

    let camera = script::play(&mut session, args)?;
    let mut frame = Frame::default();
    let views = sheet::views(&session, args)?;
    if let Some(film) = &film {
        film.shoot(&mut session, &mut renderer, &mut frame)?;
    } else if let Some(frames) = args.bench {
        bench::run(&mut session, &mut renderer, &mut frame, frames)?;
    } else if views.is_empty() {
        session.draw(&mut frame, renderer.size());
        renderer.draw(&frame)?;
        report!("camera: {}", CameraPose(camera));
    } else {
        sheet::draw(&mut session, &mut renderer, &mut frame, &views)?;
    }

    print_warnings(&session.take_warnings());
    if film.is_none() {
        output::save(&args.out, renderer.read_back()?.to_png())?;
        let [width, height] = renderer.size();
        report!(
            "wrote {} ({width} x {height}, {})",
            args.out.display(),
            renderer.gpu_name()
        );
    }

    let log = renderer.validation_log();
    drop(renderer);
    anyhow::ensure!(
        log.is_none_or(|log| log.messages().is_empty()),
        "the validation layer found fault"
    );
    Ok(())
}

fn open_install(args: &Args) -> rccars_formats::Result<Install> {
    let install = rccars_demo::open_game(&args.game, &args.mods, &Generation::cached_for_user())?;
    match args.track_file() {
        Some(file) => install.with_scene_file(file),
        None => Ok(install),
    }
}

fn print_warnings(warnings: &Warnings) {
    for warning in warnings.iter() {
        eprintln!("warning: {warning}");
    }
}

fn start_renderer(size: [u32; 2], graphics: &Graphics) -> anyhow::Result<Renderer> {
    let mut setup = Setup::default();
    setup.gpu = graphics.gpu.clone();
    setup.validation = graphics.validation;
    let mut renderer = Renderer::offscreen(size, &setup)?;
    let mut options = Options::default();
    options.msaa = graphics.msaa;
    options.anisotropy = graphics.anisotropy;
    options.render_scale = graphics.render_scale;
    renderer.set_options(options)?;
    Ok(renderer)
}
