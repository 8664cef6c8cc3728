//! `coll`: a track's collision grid.

mod probe;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use nalgebra::Vector3;
use rccars_formats::Install;
use rccars_formats::scene::{CollisionMesh, Role, Scene, Surface, Vec3};
use serde::Serialize;

use self::probe::{Mismatch, Probe};
use super::obj::ObjWriter;
use crate::context::Context;
use crate::output::{Output, Written, named_as};
use crate::report::{Report, Status, Xyz};
use crate::scenes::{EVERY_TRACK, SceneArg, SceneFile};

/// The least Y of the unit normal of ground that counts as level.
const LEVEL_NORMAL_Y: f32 = 0.82;
/// Metres above a marker from which its ground is sought, since a marker may be slightly buried.
const MARKER_HEADROOM: f32 = 1.0;
const SHOWN_MISMATCHES: usize = 10;

/// Describe a scene's collision grid and test it against its triangles
///
/// Rays go down from 2000 points in the grid's box, through its cells and through all solid
/// triangles. Exits with 3 if one hits where the other misses, or they differ by over 1 mm.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo coll\n  rcinfo demo coll beach_1 collision.obj")]
pub(crate) struct Args {
    /// A scene's name or path
    #[arg(default_value = EVERY_TRACK)]
    scene: SceneArg,
    /// Also export the colliding faces
    #[arg(value_name = "OUT.obj", value_parser = named_as(&["obj"]))]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Debug, Serialize)]
pub(super) struct Collision {
    /// `None` if the scene has no grid.
    grid: Option<Grid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exported: Option<Written>,
}

#[derive(Debug, Serialize)]
struct Grid {
    cells: [u32; 3],
    cell_size: Vec3,
    bounds: [Vec3; 2],
    used_cells: usize,
    most_triangles_in_a_cell: usize,
    faces: usize,
    untextured_faces: usize,
    triangles: usize,
    /// Square metres by surface.
    level_area: BTreeMap<&'static str, f32>,
    /// The height of the ground under those of `Player` and `cp_1` that the scene has.
    ground_under: BTreeMap<&'static str, Option<f32>>,
    rays: usize,
    hits: usize,
    mismatches: Vec<Mismatch>,
}

impl Args {
    pub(super) fn report(&self, context: &Context) -> anyhow::Result<Status> {
        let out = self.out.as_deref();
        context.write_each(
            &self.scene,
            self.output,
            out.as_slice(),
            |file, output, _| self.run(&context.install, file, output),
        )
    }

    fn run(
        &self,
        install: &Install,
        file: &SceneFile,
        output: Output,
    ) -> anyhow::Result<Collision> {
        let scene = file.parse(install)?;
        let Some(collision) = scene.collision_mesh()? else {
            return Ok(Collision {
                grid: None,
                exported: None,
            });
        };
        let exported = self
            .out
            .as_ref()
            .map(|out| export(output, &file.output(out), &collision));
        Ok(Collision {
            exported: exported.transpose()?,
            grid: Some(Grid::of(&scene, &collision)),
        })
    }
}

/// Why the grid fails the test with rays, if it does.
pub(super) fn fault(collision: &CollisionMesh<'_>) -> Option<String> {
    let (_, mismatches) = Probe::new(collision).compare();
    let first = mismatches.first()?;
    Some(format!(
        "its collision grid lists the wrong faces: {} of {} rays find other ground by its cells than by its triangles, the first from {}",
        mismatches.len(),
        probe::RAYS,
        Xyz(first.from)
    ))
}

fn export(output: Output, path: &Path, collision: &CollisionMesh<'_>) -> anyhow::Result<Written> {
    let meshes = &collision.model.meshes;
    let mut faces: Vec<_> = collision
        .faces()
        .map(|(mesh, face)| (mesh, &meshes[mesh].mesh.faces[face]))
        .collect();
    faces.retain(|(mesh, face)| meshes[*mesh].mesh.is_sound(face));
    output.save_text(path, format!("{} faces", faces.len()), |out| {
        let mut writer = ObjWriter::new(out);
        faces
            .chunk_by(|a, b| a.0 == b.0)
            .try_for_each(|run| writer.object(&meshes[run[0].0], run.iter().map(|&(_, face)| face)))
    })
}

impl Grid {
    fn of(scene: &Scene, collision: &CollisionMesh<'_>) -> Self {
        let grid = collision.grid;
        let probe = Probe::new(collision);
        let is_untextured = |&(mesh, face): &(usize, usize)| {
            collision.model.meshes[mesh].mesh.faces[face]
                .layer(Role::BASE)
                .is_none()
        };
        let places = [
            ("Player", scene.player().map(|player| player.node)),
            ("cp_1", scene.marker("cp_1")),
        ];
        let ground_under = places.into_iter().filter_map(|(name, node)| {
            let [x, y, z] = node?.transform.position;
            Some((name, probe.ground_by_search([x, y + MARKER_HEADROOM, z])))
        });
        let (hits, mismatches) = probe.compare();
        Self {
            cells: grid.cells,
            cell_size: grid.cell_size(),
            bounds: [grid.bounds.min, grid.bounds.max],
            used_cells: grid.cell_counts.iter().filter(|&&count| count > 0).count(),
            most_triangles_in_a_cell: probe.most_triangles_in_a_cell(),
            faces: collision.faces().count(),
            untextured_faces: collision.faces().filter(is_untextured).count(),
            triangles: collision.triangles().count(),
            level_area: level_area(collision),
            ground_under: ground_under.collect(),
            rays: probe::RAYS,
            hits,
            mismatches,
        }
    }
}

fn level_area(collision: &CollisionMesh<'_>) -> BTreeMap<&'static str, f32> {
    let mut areas = BTreeMap::new();
    for (mesh, triangle) in collision.triangles() {
        if triangle.flat_normal()[1].abs() > LEVEL_NORMAL_Y {
            let surface = if mesh.is_water(triangle.face) {
                "water"
            } else {
                mesh.surface(triangle.face).map_or("default", Surface::name)
            };
            let [a, b, c] = triangle.positions.map(Vector3::from);
            *areas.entry(surface).or_default() += (b - a).cross(&(c - a)).norm() / 2.0;
        }
    }
    areas
}

impl Display for Collision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.grid {
            Some(grid) => write!(f, "{grid}")?,
            None => writeln!(f, "The scene has no collision grid (COLL)")?,
        }
        if let Some(written) = &self.exported {
            writeln!(f, "{written}")?;
        }
        Ok(())
    }
}

impl Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let height = |found: Option<f32>| found.map_or("none".to_owned(), |y| format!("{y:.3} m"));
        let [nx, ny, nz] = self.cells;
        let [min, max] = self.bounds.map(Xyz);
        writeln!(
            f,
            "Grid:  {nx} x {ny} x {nz} cells of {} m, from {min} to {max}",
            Xyz(self.cell_size)
        )?;
        writeln!(
            f,
            "Cells: {} used, with at most {} triangles",
            self.used_cells, self.most_triangles_in_a_cell
        )?;
        writeln!(
            f,
            "Faces: {}, {} untextured; {} triangles",
            self.faces, self.untextured_faces, self.triangles
        )?;
        writeln!(f, "Level ground:")?;
        for (surface, area) in &self.level_area {
            writeln!(f, "  {surface:<10}{area:>11.1} m²")?;
        }
        for (name, &ground) in &self.ground_under {
            writeln!(f, "Ground under {name}: {}", height(ground))?;
        }
        writeln!(
            f,
            "Rays:  {} cast, {} hit, {} mismatches",
            self.rays,
            self.hits,
            self.mismatches.len()
        )?;
        for Mismatch {
            from,
            by_grid,
            by_search,
        } in self.mismatches.iter().take(SHOWN_MISMATCHES)
        {
            writeln!(
                f,
                "  from {}: {} by the grid, {} by search",
                Xyz(*from),
                height(*by_grid),
                height(*by_search)
            )?;
        }
        Ok(())
    }
}

impl Report for Collision {
    fn status(&self) -> Status {
        match &self.grid {
            Some(grid) if !grid.mismatches.is_empty() => Status::CheckFailed,
            _ => Status::Success,
        }
    }
}
