//! Split views, flat quads, insets, and the options that change how they are sampled.

use rccars_fx::draw::{Blend, Frame, Pass, Quad, Rect, Vertex};

use crate::studio::{
    SIZE, Studio, ahead, assert_near, plain, quad, quartered, solid, square, wall,
};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn fill(frame: &mut Frame, area: Rect, [r, g, b]: [u8; 3]) {
    frame.canvas.fill(Quad::new(area).tinted([r, g, b, 255]));
}

#[test]
fn each_view_keeps_to_its_viewport_with_its_own_background_and_depth() {
    let picture = Studio::new(SIZE).shoot_frame(|frame| {
        wall(
            frame.add_view(ahead(), Rect::new(0.0, 0.0, 64.0, 20.0)),
            1.0,
            plain(RED),
        );
        let lower = frame.add_view(ahead(), Rect::new(0.0, 10.0, 64.0, 30.0));
        lower.fog.colour = [0.0, 0.0, 1.0];
        quad(lower, Pass::Track, square(1.0, 2.0), plain(GREEN));
        for nowhere in [
            Rect::default(),
            Rect::new(70.0, 0.0, 9.0, 9.0),
            Rect::new(f32::NAN, 0.0, 9.0, 9.0),
            Rect::new(0.0, 0.0, 1e9, 1e9),
        ] {
            wall(frame.add_view(ahead(), nowhere), 1.0, plain(RED));
        }
    });
    assert_eq!(
        [(32, 9), (32, 15), (2, 15), (32, 39), (32, 40)].map(|(x, y)| picture.pixel(x, y)),
        [RED, GREEN, BLUE, BLUE, [0; 3]]
    );
}

#[test]
fn quads_land_on_exact_pixels_and_are_blended_and_clipped() {
    let picture = Studio::new(SIZE).shoot_frame(|frame| {
        let texture = quartered([
            [255, 0, 0, 255],
            [0, 255, 0, 255],
            [0, 0, 255, 255],
            [255, 255, 255, 51],
        ]);
        frame
            .canvas
            .draw(&texture, Quad::new(Rect::new(3.0, 5.0, 2.0, 2.0)));
        frame
            .canvas
            .set_clip(Some(Rect::new(10.0, -5.0, 4.0, 100.0)));
        fill(frame, frame.area(), RED);
        let glow = Quad::new(frame.area()).tinted([0, 200, 0, 128]);
        frame.canvas.draw_blended(None, Blend::Add, glow);
    });
    assert_eq!(
        [(3, 5), (4, 5), (3, 6), (4, 6)].map(|(x, y)| picture.pixel(x, y)),
        [RED, GREEN, BLUE, [51; 3]]
    );
    assert_eq!([9, 14].map(|x| picture.pixel(x, 20)), [[0; 3]; 2]);
    assert_near(picture.pixel(10, 20), [255, 100, 0]);
}

#[test]
fn an_inset_lies_between_the_quads_before_and_after_it_whatever_the_worlds_depth() {
    let picture = Studio::new(SIZE).shoot_frame(|frame| {
        wall(frame.add_view(ahead(), frame.area()), 1.0, plain([9; 3]));
        fill(frame, frame.area(), RED);
        quad(
            frame.add_inset(ahead(), Rect::new(16.0, 8.0, 32.0, 32.0)),
            Pass::Cars,
            square(3.0, 9.0),
            plain(GREEN),
        );
        fill(frame, Rect::new(32.0, 0.0, 32.0, 48.0), BLUE);
    });
    assert_eq!(
        [17, 30, 33].map(|x| picture.pixel(x, 24)),
        [RED, GREEN, BLUE]
    );
}

#[test]
fn anti_aliasing_and_supersampling_soften_edges_but_the_canvas_stays_sharp() {
    let mut studio = Studio::new(SIZE);
    for (msaa, scale, is_soft) in [
        (1, 1.0, false),
        (4, 1.0, true),
        (1, 2.0, true),
        (4, 0.5, true),
        (1, 1.0, false),
    ] {
        studio.set(|options| {
            (options.msaa, options.render_scale, options.anisotropy) = (msaa, scale, msaa)
        });
        let picture = studio.shoot_frame(|frame| {
            let corners = [[2.0, 1.0, 2.0], [2.0, -2.0, 2.0], [-2.0, -1.3, 2.0]]
                .map(|at| Vertex::new(at, [0.0; 2]));
            frame
                .add_view(ahead(), frame.area())
                .batch(Pass::Track, &plain(RED).shared())
                .triangle(corners);
            fill(frame, Rect::new(61.0, 1.0, 1.0, 1.0), GREEN);
        });
        let has_shades = picture
            .pixels()
            .iter()
            .any(|pixel| (1..255).contains(&pixel[0]));
        assert_eq!(has_shades, is_soft, "MSAA {msaa} at scale {scale}");
        assert_eq!(
            [(3, 40), (60, 1), (61, 1)].map(|(x, y)| picture.pixel(x, y)),
            [RED, [0; 3], GREEN]
        );
    }
}

#[test]
fn quads_of_one_texture_share_a_call_unless_another_lies_between_them() {
    let mut studio = Studio::new(SIZE);
    let [red, green] = [RED, GREEN].map(solid);
    let mut stripes = |pitch: f32| {
        let picture = studio.shoot_frame(|frame| {
            for (index, texture) in (0_u8..).zip([&red, &green, &red, &green]) {
                frame.canvas.draw(
                    texture,
                    Quad::new(Rect::new(pitch * f32::from(index), 0.0, 10.0, 10.0)),
                );
            }
        });
        let colours = [0.0, 1.0, 2.0, 3.0].map(|index| picture.pixel((pitch * index) as u32, 5));
        assert_eq!(colours, [RED, GREEN, RED, GREEN]);
        studio.renderer.draw(&studio.frame).unwrap().draw_calls
    };
    assert_eq!(stripes(10.0), 2);
    assert_eq!(stripes(9.0), 4);
}
