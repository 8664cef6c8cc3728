//! Laying everyday things along the route.

use rccars_physics::UP;

use super::{Decorator, patch};
use crate::kit::math::{length, mix, ramp, smoothstep, yaw_of};
use crate::kit::noise::smooth;
use crate::kit::shapes::sheet;
use crate::kit::{Color, Mesh, Vec3, vec3};
use crate::textures::{PLAIN, SLEEPERS, Trace};
use crate::things::Thing;
use crate::track::{Lighting, Station};

/// Things are larger than life, since they are seen for an instant and from metres away.
const STANDING_SCALE: f32 = 1.4;
/// What is no higher than this many metres passes under a car.
const FLAT: f32 = 0.05;
/// Anything higher keeps out of the route, but for this many metres at its edges.
const FRINGE: f32 = 0.3;

/// `thing` up to twice its size. A flat one stays flat, and a low one stays under a car's roof.
fn enlarged(thing: Mesh) -> Mesh {
    const LOW: f32 = 0.19;
    let (least, most) = thing.bounds();
    let scale = mix(2.0, 1.45, ramp(0.3, 0.8, (most - least).max()));
    if 1.45 * most.y <= FLAT {
        thing.stretched(scale, scale.min(0.99 * FLAT / most.y), scale)
    } else {
        thing.scaled(scale.min(LOW / most.y).max(1.45))
    }
}

impl Decorator<'_> {
    /// Lays one of `things` about `every` so many metres of `stretch`, in turn. Flat ones lie
    /// anywhere on the route. Others lie at its edges, but not where cars cut a bend.
    pub(crate) fn strew(&mut self, stretch: &[Station], every: f32, things: &[Thing]) {
        let mut laid = 0;
        let mut next = None;
        self.along(stretch, every, &mut |this, station| {
            let thing: &Mesh =
                next.get_or_insert_with(|| enlarged(things[laid % things.len()](&mut this.random)));
            let (least, most) = thing.bounds();
            let radius = 0.45 * (most - least).xz().norm();
            let is_flat = most.y <= FLAT;
            let band = if is_flat {
                [f32::MIN, -0.22 * station.half_width]
            } else {
                [radius - FRINGE, radius - FRINGE + 0.25]
            };
            let point = this.aside(station, band);
            let is_in_the_way =
                this.site.clearance(point) < radius - FRINGE || this.is_inside_bend(station, point);
            if (is_in_the_way && !is_flat) || !this.is_free(point, radius) {
                return false;
            }
            // Tall ones turn their fronts to the cars.
            let spread = if most.y > 0.3 { 30.0 } else { 180.0 };
            let yaw = station.yaw() + 180.0 + this.random.spread(spread);
            let thing = next.take().unwrap_or_default();
            // A sheet hides its own shadow, and a tall, slight thing has none to speak of.
            if (0.04..0.3).contains(&most.y) && radius < 0.4 {
                this.shade_under(&thing, point, yaw);
            }
            let thing = this.draped(thing, point, yaw);
            this.site.model.batch("things").add(thing, Lighting::Own);
            this.taken.push((point, radius));
            laid += 1;
            true
        });
    }

    pub(super) fn is_inside_bend(&self, station: &Station, point: [f32; 2]) -> bool {
        /// Metres by which the route must swing aside, 6 m before and after, to be a bend.
        const SWING: f32 = 2.0;
        let swing =
            |ahead: f32| station.left_of(self.site.route.path.at(station.along + ahead).plan());
        (swing(6.0) + swing(-6.0)) * station.left_of(point).signum() > SWING
    }

    fn shade_under(&mut self, thing: &Mesh, [x, z]: [f32; 2], yaw: f32) {
        let (least, most) = thing.bounds();
        let size = (most - least).xz() * 1.3;
        let away = self.towards_sun * (-0.4 * most.y);
        let middle = (least + most) / 2.0;
        let shadow =
            patch([size.x, size.y].map(|side| side + 0.6 * most.y)).at(middle.x, 0.0, middle.z);
        self.stamp(Trace::Shadow.on(shadow), [x + away.x, z + away.z], yaw);
    }

    /// Stands a thing about `every` so many metres of `stretch` against whatever is solid and
    /// nearest the route: one of `bulky` against a wall or a rock, and one of `slim` against a post.
    pub(crate) fn stand(
        &mut self,
        stretch: &[Station],
        every: f32,
        bulky: &[Thing],
        slim: &[Thing],
    ) {
        let mut counts = [0, 0];
        self.along(stretch, every, &mut |this, station| {
            let side = this.random.pick(&[1.0, -1.0]);
            let touch = [0.0, 1.0, 2.0, 3.0, 4.0].into_iter().find_map(|out| {
                let point = station.aside(side * (station.half_width + out)).xz().into();
                let from = this.site.ground.at(point) + UP * 0.2;
                let touch = this.obstacles.nearest(from, 0.9)?;
                // A low deck is nothing to lean on.
                let is_upright = this.obstacles.triangles()[touch.triangle.index()]
                    .normal()
                    .y
                    .abs()
                    < 0.7;
                is_upright.then_some((touch.point, from - touch.point))
            });
            let Some((wall, out)) = touch else {
                return false;
            };
            let Some(out) = vec3(out.x, 0.0, out.z).try_normalize(0.05) else {
                return false;
            };
            let along = UP.cross(&out) * 0.3;
            let is_broad = [wall + along, wall - along]
                .iter()
                .all(|&end| this.obstacles.overlaps(end, 0.17));
            if !is_broad && !this.obstacles.overlaps(wall + UP * 0.6, 0.15) {
                return false;
            }
            let (things, count) = if is_broad {
                (bulky, &mut counts[0])
            } else {
                (slim, &mut counts[1])
            };
            let thing = things[*count % things.len()](&mut this.random);
            let thing = if is_broad {
                thing.scaled(STANDING_SCALE)
            } else {
                thing.pitched(-14.0)
            };
            let (least, most) = thing.bounds();
            let foot = wall + out * if is_broad { 0.03 - least.z } else { 0.2 };
            let point @ [x, z] = foot.xz().into();
            let radius = (most.x - least.x) / 2.0;
            let is_apart = |&(centre, taken): &([f32; 2], f32)| {
                length(x - centre[0], z - centre[1]) > radius + taken
            };
            let ends = [foot + along, foot - along, foot + out * most.z];
            let heights = ends.map(|end| this.site.ground.height(end.xz().into()));
            let y = heights
                .into_iter()
                .fold(this.site.ground.height(point), f32::min);
            if this.site.clearance(point) < 0.2 + most.z
                || heights.iter().any(|height| height - y > 0.17)
                || y < 0.14
                || (y - station.position.y).abs() > 1.5
                || !this.taken.iter().all(is_apart)
            {
                return false;
            }
            let yaw = yaw_of(out.x, out.z);
            if is_broad {
                this.shade_under(&thing, point, yaw);
            }
            let batch = this.site.model.batch("standing").casting_shadows();
            batch.add(thing.turned(yaw).at(x, y, z), Lighting::Own);
            this.taken.push((point, radius + 0.1));
            *count += 1;
            true
        });
    }

    /// Lays a hose, a rope or a cable along `stretch`, in lengths of the two `colors`. It winds
    /// from one share of the way to the left edge to another; -1 is the right edge.
    pub(crate) fn hose(&mut self, stretch: &[Station], [from, to]: [f32; 2], colors: [u32; 2]) {
        let seed = self.random.seed() % 1000;
        let middle = |(index, station): (usize, &Station)| {
            let share = mix(from, to, index as f32 / stretch.len() as f32);
            // Both ends trail off into the verge.
            let from_end = index.min(stretch.len() - 1 - index) as f32;
            let share = mix(1.1 * share.signum(), share, smoothstep(0.0, 12.0, from_end));
            station.aside(share * station.half_width + 0.5 * smooth(station.along / 3.1, 0.4, seed))
        };
        let line: Vec<_> = stretch.iter().enumerate().map(middle).collect();
        self.ridge(&line, colors);
        self.taken
            .extend(line.iter().map(|point| ([point.x, point.z], 0.0)));
    }

    /// Lays a tramway, sunk almost to its rails' heads, down the middle of `stretch`.
    pub(crate) fn tramway(&mut self, stretch: &[Station]) {
        const HALF_GAUGE: f32 = 0.36;
        self.lay_band(stretch, 1.3, SLEEPERS);
        for side in [HALF_GAUGE, -HALF_GAUGE] {
            let line: Vec<_> = stretch
                .iter()
                .step_by(4)
                .map(|station| station.aside(side))
                .collect();
            self.ridge(&line, [0x8890A0; 2]);
        }
    }

    /// Half a pipe on the ground under `line`, whose colour changes at each point and whose ends
    /// are buried.
    fn ridge(&mut self, line: &[Vec3], colors: [u32; 2]) {
        /// Metres to the left and up.
        const SECTION: [[f32; 2]; 4] = [[0.028, 0.0], [0.018, 0.04], [-0.018, 0.04], [-0.028, 0.0]];
        let row = |index: usize| -> Vec<Vec3> {
            let ahead = line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)];
            let left = UP.cross(&ahead).normalize();
            let is_end = index == 0 || index + 1 == line.len();
            let ground =
                self.site.ground.at(line[index].xz().into()) - UP * if is_end { 0.04 } else { 0.0 };
            SECTION
                .iter()
                .map(|&[out, up]| ground + left * out + UP * up)
                .collect()
        };
        let piece = |index: usize| {
            sheet(&[row(index - 1), row(index)]).tinted(Color::hex(colors[index % 2]))
        };
        let ridge: Mesh = (1..line.len()).map(piece).collect();
        let batch = self.site.model.batch("things");
        batch.add(ridge.smoothed(80.0).wrapped(PLAIN), Lighting::Own);
    }
}
