//! The coast road's paint, tunnels and rails.

use rccars_formats::scene::{Node, Volume};

use crate::kit::Color;
use crate::scenery::YELLOW;
use crate::scenery::works::Fence;
use crate::textures::{GRANITE, MASONRY, ROAD_LINE};
use crate::track::{Path, Site};

pub(super) fn lay(site: &mut Site, road: &Path, tunnel: &Path) {
    let stations = road.stations(3.0);
    for side in [3.1, -3.1] {
        site.paint(site.ground.stripe(ROAD_LINE, &stations, 0.16, &|_| side));
    }
    for dash in stations.chunks_exact(2) {
        site.paint(
            site.ground
                .stripe(ROAD_LINE, dash, 0.16, &|_| 0.0)
                .tinted(Color::hex(YELLOW)),
        );
    }
    // Traffic comes and goes in the dark of the two outer tunnels.
    let end = road.length();
    let bores = [
        tunnel.stations(2.5),
        road.every(3.0, 0.0, 13.0),
        road.every(3.0, end - 15.0, end),
    ];
    for (n, bore) in (1..).zip(&bores) {
        site.tunnel(bore, 5.0, [MASONRY, GRANITE], n == 1);
        let first = &bore[0];
        let last = &bore[bore.len() - 1];
        let corners = [
            first.aside(7.0),
            first.aside(-7.0),
            last.aside(-7.0),
            last.aside(7.0),
        ]
        .map(|p| [p.x, p.z]);
        site.model.nodes.push(Node::volume(
            format!("roadcar_{n}"),
            Volume::prism(2.0, 9.0, &corners),
        ));
    }
    site.dead_end(&road.at(0.3), 5.0);
    site.dead_end(&road.at(end - 0.3), 5.0);
    for (from, to, side) in [(82.0, 132.0, 5.5), (84.0, 132.0, -5.5)] {
        let posts: Vec<[f32; 2]> = road
            .every(2.6, from, to)
            .iter()
            .map(|station| station.aside(side).xz().into())
            .collect();
        site.fence(Fence::Rails, &posts);
    }
}
