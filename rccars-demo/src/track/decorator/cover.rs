//! Covering the ground with plants, scraps, stones and traces.

use rccars_formats::scene::Mesh as SceneMesh;

use super::{Decorator, patch};
use crate::kit::noise::smooth;
use crate::kit::shapes::{fan, panel};
use crate::kit::{Color, Material, Mesh, Random, vec3};
use crate::textures::{PEBBLE, Scrap, Trace, WIRE_COIL};
use crate::track::{Lighting, Station};

impl Decorator<'_> {
    /// Grows drifts of the cut-out `texture` on `grounds`, in so many cards to a metre of `stretch`.
    /// They are up to `height` metres tall, but short on the route and inside bends, where they would hide a car.
    pub(crate) fn sow(
        &mut self,
        stretch: &[Station],
        density: f32,
        grounds: &[Material],
        texture: &'static str,
        height: f32,
    ) {
        let seed = self.random.seed() % 1000;
        self.along(stretch, 1.0 / density, &mut |this, station| {
            let reach = this.random.pick(&[0.5, 1.3, 2.8]);
            let point @ [x, z] = this.aside(station, [-1.1, reach]);
            let vigour = smooth(x / 2.3, z / 2.3, seed);
            let ground = this.site.ground.material(point).texture;
            if vigour < this.random.range(-0.5, 0.3)
                || grounds.iter().all(|known| known.texture != ground)
                || !this.is_free(point, 0.3)
            {
                return false;
            }
            let share = (0.62 + 0.45 * this.site.clearance(point)).clamp(0.25, 1.0);
            let share = if this.is_inside_bend(station, point) {
                0.65 * share
            } else {
                share
            };
            let tall = height * share * (0.75 + 0.3 * vigour + this.random.spread(0.15));
            let card = panel(2.0 * tall, tall)
                .uv_region([0.0, 0.02], [1.0, 0.98])
                .pitched(this.random.spread(20.0))
                .at(0.0, -0.01, 0.0);
            let yaw = station.yaw() + this.random.pick(&[0.0, 180.0]) + this.random.spread(65.0);
            let card = this.draped(card.textured(texture), point, yaw);
            this.site.model.batch("grass").add(card, Lighting::Ground);
            true
        });
    }

    /// Grows a whole plant about `every` so many metres of `stretch`, on the verge.
    pub(crate) fn plant(
        &mut self,
        stretch: &[Station],
        every: f32,
        make: &dyn Fn(&mut Random) -> Mesh,
    ) {
        self.along(stretch, every, &mut |this, station| {
            let point = this.aside(station, [0.4, 2.2]);
            if this.site.clearance(point) < 0.4
                || this.is_inside_bend(station, point)
                || !this.is_free(point, 0.3)
            {
                return false;
            }
            let plant = make(&mut this.random);
            let yaw = this.random.spread(180.0);
            let plant = this.draped(plant, point, yaw);
            this.site.model.leaves(plant);
            this.taken.push((point, 0.15));
            true
        });
    }

    /// Uncoils barbed wire `left` metres from the left edge of `stretch`, or if negative from its right.
    pub(crate) fn barbed_wire(&mut self, stretch: &[Station], left: f32) {
        for (index, station) in stretch.iter().enumerate() {
            let point = station
                .aside(left + left.signum() * station.half_width)
                .xz()
                .into();
            if self.site.clearance(point) > 0.5 && self.is_free(point, 0.1) {
                let lean = if index.is_multiple_of(2) { 35.0 } else { -35.0 };
                let coil = panel(0.8, 0.8).at(0.0, -0.06, 0.0).textured(WIRE_COIL);
                let coil = self.draped(coil, point, station.yaw() + lean);
                self.site.model.batch("grass").add(coil, Lighting::Ground);
            }
        }
    }

    /// Calls `place` for the points of small heaps on the route, so many points to a metre of `stretch`.
    fn heaps(&mut self, stretch: &[Station], density: f32, place: &dyn Fn(&mut Self, [f32; 2])) {
        const HEAP: usize = 3;
        self.along(stretch, HEAP as f32 / density, &mut |this, station| {
            let centre = this.aside(station, [f32::MIN, -0.15 * station.half_width]);
            if !this.is_free(centre, 0.25) {
                return false;
            }
            for _ in 0..HEAP {
                let point = centre.map(|at| at + this.random.spread(0.4));
                place(this, point);
            }
            true
        });
    }

    /// Drops so many `scraps` on each metre of `stretch`.
    pub(crate) fn litter(&mut self, stretch: &[Station], density: f32, scraps: &[Scrap]) {
        self.heaps(stretch, density, &|this, point| {
            let scrap = this.random.pick(scraps);
            let side = scrap.size() * this.random.range(0.8, 1.25);
            // One that lay quite flat would be a sliver to a camera this low.
            let lift = (0.25 * side).min(0.04);
            let tilted =
                patch([side; 2]).warped(|p| vec3(p.x, 0.004 + lift * (0.5 + p.x / side), p.z));
            let yaw = this.random.spread(180.0);
            let mesh = this.draped(scrap.on(tilted), point, yaw);
            this.site.model.batch("scraps").add(mesh, Lighting::Ground);
        });
    }

    /// Drops so many small stones of those `colors` on each metre of `stretch`.
    pub(crate) fn gravel(&mut self, stretch: &[Station], density: f32, colors: &[u32]) {
        self.heaps(stretch, density, &|this, point| {
            let random = &mut this.random;
            let radius = random.mostly_small(0.028, 0.085);
            let crown = vec3(random.spread(0.3), 0.55, random.spread(0.3));
            let rim = [
                [0.0, 1.2],
                [0.8, 0.3],
                [0.5, -1.0],
                [-0.7, -0.8],
                [-0.8, 0.5],
            ]
            .map(|[x, z]| vec3(x, 0.0, z) * random.range(0.8, 1.2));
            let stone = fan(&[crown, rim[0], rim[1], rim[2], rim[3], rim[4], rim[0]])
                .scaled(radius)
                .tinted(Color::hex(random.pick(colors)));
            let yaw = random.spread(180.0);
            let stone = this.draped(stone, point, yaw).made_of(PEBBLE);
            this.site.model.batch("things").add(stone, Lighting::Own);
        });
    }

    /// Leaves one of `traces` on the route about `every` so many metres of `stretch`, in turn.
    pub(crate) fn leave_traces(&mut self, stretch: &[Station], every: f32, traces: &[Trace]) {
        let mut left = 0;
        self.along(stretch, every, &mut |this, station| {
            let trace = traces[left % traces.len()];
            let point = this.aside(station, [f32::MIN, -1.2]);
            if !this.is_free(point, 0.5 * trace.size()[0]) {
                return false;
            }
            let yaw = station.yaw() + this.random.spread(25.0);
            let decal = this.site.ground.decal("", point, yaw, trace.size());
            this.site.paint(trace.on(decal));
            left += 1;
            true
        });
    }

    /// The prints of someone who walked along `stretch`, from one share of the way to the left
    /// edge to another; -1 is the right edge.
    pub(crate) fn footprints(&mut self, stretch: &[Station], [from, to]: [f32; 2], print: Trace) {
        let [width, long] = print.size();
        let stride = if long > 0.3 { 2 } else { 1 };
        for (step, (index, station)) in stretch.iter().enumerate().step_by(stride).enumerate() {
            let foot = if step.is_multiple_of(2) { 1.0 } else { -1.0 };
            let share = from + (to - from) * index as f32 / stretch.len() as f32;
            let point = station
                .aside(share * station.half_width - 0.7 * width * foot)
                .xz()
                .into();
            if self.is_free(point, 0.1) {
                let patch = print.on(patch([width, long])).stretched(foot, 1.0, 1.0);
                self.stamp(patch, point, station.yaw() - 8.0 * foot);
            }
        }
    }

    /// The ruts of a real vehicle along `stretch`, `gauge` metres apart.
    pub(crate) fn ruts(&mut self, stretch: &[Station], gauge: f32, tread: Material) {
        let stations: Vec<_> = stretch.iter().step_by(5).copied().collect();
        for side in [0.5, -0.5] {
            let left = |along: f32| side * gauge + 0.9 * smooth(along / 19.0, 0.5, 7);
            let rut = self
                .site
                .ground
                .stripe(tread, &stations, tread.span / 2.0, &left);
            self.site
                .model
                .batch("marks")
                .flagged(SceneMesh::MULTIPLY)
                .add(rut, Lighting::Unlit);
        }
    }

    /// Lays a band of `material`, `width` metres wide, down the middle of `stretch`. Later things
    /// keep to its edges.
    pub(crate) fn lay_band(&mut self, stretch: &[Station], width: f32, material: Material) {
        let stations: Vec<_> = stretch.iter().step_by(4).copied().collect();
        let band = self
            .site
            .ground
            .stripe(material, &stations, width, &|_| 0.0);
        self.site.paint(band);
        self.taken
            .extend(stretch.iter().map(|station| (station.plan(), 0.3 * width)));
    }
}
