//! Where things land, which side shows, and what hides what.

use nalgebra::{Matrix4, Point3, Vector3};
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_fx::draw::{
    Blend, Camera, Fog, FogMode, Layer, Material, Mesh, Pass, Quad, Sprite, Texture, Vertex, View,
};
use rccars_render::Picture;

use crate::studio::{
    SIZE, Studio, assert_near, middle, plain, quad, quartered, solid, square, wall,
};

const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// Left, top, right and bottom of what is not black; the last two are exclusive.
fn covered(picture: &Picture) -> [u32; 4] {
    let [width, height] = picture.size();
    let lit = (0..height)
        .flat_map(|y| (0..width).map(move |x| (x, y)))
        .filter(|&(x, y)| picture.pixel(x, y) != BLACK);
    lit.fold([width, height, 0, 0], |[l, t, r, b], (x, y)| {
        [l.min(x), t.min(y), r.max(x + 1), b.max(y + 1)]
    })
}

/// The depth at which a metre is ten pixels.
fn ten_pixel_depth() -> f32 {
    SIZE[0] as f32 / 20.0 / 40_f32.to_radians().tan()
}

#[test]
fn only_the_counter_clockwise_side_shows_even_in_a_mirrored_draw() {
    let mut studio = Studio::new(SIZE);
    let mut seen_from = |height: f32, mirror: f32| {
        studio.colour(|view| {
            view.camera = Camera::new(
                Point3::new(0.25 * mirror, height, 0.25),
                Vector3::y() * -height,
            );
            let mut batch = view.batch(Pass::Track, &plain(RED).shared());
            batch.triangle(
                [[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].map(|at| Vertex::new(at, [0.0; 2])),
            );
            batch.draw().transform =
                Matrix4::new_nonuniform_scaling(&Vector3::new(mirror, 1.0, 1.0));
        })
    };
    assert_eq!([seen_from(1.0, 1.0), seen_from(-1.0, 1.0)], [RED, BLACK]);
    assert_eq!([seen_from(1.0, -1.0), seen_from(-1.0, -1.0)], [RED, BLACK]);
}

#[test]
fn looking_along_z_has_x_on_the_left_y_up_and_eighty_degrees_across() {
    let picture = Studio::new(SIZE).shoot(|view| {
        quad(
            view,
            Pass::Track,
            square(0.5, ten_pixel_depth()),
            plain(RED),
        )
        .transform = Matrix4::new_translation(&Vector3::new(2.0, 1.0, 0.0));
    });
    assert_eq!(covered(&picture), [7, 9, 17, 19]);
}

#[test]
fn a_texture_stands_upright_and_repeats_unless_an_axis_is_clamped() {
    let texture = quartered([
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
        [255; 4],
    ]);
    let mut studio = Studio::new(SIZE);
    let picture = studio.shoot(|view| {
        _ = quad(
            view,
            Pass::Track,
            square(2.0, ten_pixel_depth()),
            Material::new(Layer::clamped(texture.clone())),
        )
    });
    assert_eq!(
        [(14, 6), (49, 6), (14, 41)].map(|(x, y)| picture.pixel(x, y)),
        [RED, GREEN, BLUE]
    );

    let mut beyond = |clamp| {
        let corners = square(2.0, 2.0).map(|mut corner| {
            corner.uv = [0.25; 2];
            corner
        });
        let mut layer = Layer::from(texture.clone());
        layer.clamp = clamp;
        let material = Material::new(layer);
        studio.colour(|view| quad(view, Pass::Track, corners, material).uv_offset = [1.0; 2])
    };
    assert_eq!(
        [[false; 2], [true, false], [false, true]].map(&mut beyond),
        [RED, GREEN, BLUE]
    );
}

#[test]
fn a_small_picture_of_a_texture_uses_its_stored_mip_level() {
    let red = Image::filled(2, 2, [255, 0, 0, 255]);
    let mut file = Csi::encode(&red, PixelFormat::RGB888, Mips::Full).to_bytes();
    *file.last_chunk_mut().unwrap() = GREEN;
    let corners = square(2.0, 2.0).map(|mut corner| {
        corner.uv = corner.uv.map(|t| t * 500.0);
        corner
    });
    let material = Material::new(Texture::from_file("two levels", Csi::parse(&file).unwrap()));
    assert_eq!(
        Studio::new(SIZE).colour(|view| _ = quad(view, Pass::Track, corners, material)),
        GREEN
    );
}

#[test]
fn sixteen_bit_textures_keep_their_colours_at_odd_sizes_and_take_half_the_memory() {
    let texture = |format, side, colour| {
        let file = Csi::encode(&Image::filled(side, side, colour), format, Mips::Full);
        Texture::from_file("packed", file)
    };
    let mut studio = Studio::new(SIZE);
    for (format, colour, shown) in [
        (PixelFormat::RGB565, [255, 65, 16, 255], [255, 65, 16]),
        (PixelFormat::ARGB4444, [255, 153, 51, 85], [85, 51, 17]),
    ] {
        let picture = studio.shoot_frame(|frame| {
            let quad = Quad::new(frame.area());
            frame.canvas.draw(&texture(format, 7, colour), quad)
        });
        assert_near(middle(&picture), shown);
    }

    let [wide, packed] = [PixelFormat::RGB888, PixelFormat::RGB565].map(|format| {
        studio.settle();
        let before = studio.renderer.memory_use().bytes;
        let texture = texture(format, 512, [255; 4]);
        // The second frame frees the staging buffer.
        for _ in 0..2 {
            studio.shoot_frame(|frame| frame.canvas.draw(&texture, Quad::new(frame.area())));
        }
        studio.renderer.memory_use().bytes - before
    });
    assert!(packed < wide * 6 / 10, "{packed} and {wide} bytes");
}

#[test]
fn depth_hides_within_the_planes_and_blended_draws_go_by_pass_then_far_to_near() {
    let mut studio = Studio::new(SIZE);
    let mut front = |depths: [f32; 2]| {
        studio.colour(|view| {
            wall(view, depths[0], plain(RED));
            wall(view, depths[1], plain(GREEN));
        })
    };
    assert_eq!(
        [[0.06, 1.0], [0.04, 599.0], [500.0, 500.1], [0.04, 601.0]].map(&mut front),
        [RED, GREEN, RED, BLACK]
    );

    let mut top = |layers: [(Pass, f32); 2]| {
        studio.colour(|view| {
            for ((pass, distance), colour) in layers.into_iter().zip([RED, GREEN]) {
                quad(
                    view,
                    pass,
                    square(distance, distance),
                    Material::blended(solid(colour), Blend::Alpha),
                )
                .distance = distance;
            }
        })
    };
    assert_eq!(
        top([(Pass::Translucent, 1.0), (Pass::Translucent, 2.0)]),
        RED
    );
    assert_eq!(top([(Pass::Wakes, 2.0), (Pass::Water, 1.0)]), RED);
    assert_eq!(top([(Pass::Water, 1.0), (Pass::Water, 1.0)]), GREEN);
}

#[test]
fn a_decal_wins_over_all_of_the_ground_it_lies_in() {
    let floor = |half: f32| {
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]]
            .map(|[x, z]| Vertex::new([x * half, -0.36, z * half], [0.0; 2]))
    };
    let mut paint = Material::blended(solid(GREEN), Blend::Alpha);
    paint.decal = true;
    let mut studio = Studio::new(SIZE);
    for forward in [Vector3::new(0.3, -0.1, 1.0), Vector3::new(0.0, -1.0, 0.01)] {
        let picture = studio.shoot(|view| {
            view.camera = Camera::new(Point3::new(3.3, 0.0, -7.1), forward);
            quad(view, Pass::Track, floor(100.0), plain(RED));
            quad(view, Pass::Paint, floor(137.0), paint.clone());
        });
        assert!(picture.pixels().contains(&GREEN));
        assert!(!picture.pixels().contains(&RED));
    }
}

#[test]
fn vertices_follow_the_weighted_bones_of_their_own_pose() {
    let shift = |x| Matrix4::new_translation(&Vector3::new(x, 0.0, 0.0));
    // The last index is beyond the pose, and stands for its last bone.
    let corners = square(0.5, ten_pixel_depth()).map(|mut corner| {
        corner.bones = [0, 1, 0, 999];
        corner.weights = [127, 64, 0, 64];
        corner
    });
    let picture = Studio::new(SIZE).shoot(|view| {
        view.add_bones([shift(50.0); 3]);
        let pose = view.add_bones([shift(1.0), shift(-3.0)]);
        quad(view, Pass::Cars, corners, plain(RED)).bones = Some(pose);
    });
    assert_eq!(covered(&picture), [37, 19, 47, 29]);
}

fn sprite(view: &mut View, sprite: Sprite) {
    view.draw_sprites(
        Pass::Particles,
        [&solid(RED), &solid(GREEN)],
        FogMode::Normal,
        [sprite],
    );
}

#[test]
fn a_sprite_is_sized_in_metres_or_pixels_and_turns_on_the_screen() {
    let mut studio = Studio::new(SIZE);
    let wide = Sprite::new([0.0, 0.0, ten_pixel_depth()], [1.0, 0.2]);
    let mut extent = |shown| covered(&studio.shoot(|view| sprite(view, shown)));
    assert_eq!(extent(wide), [22, 22, 42, 26]);
    assert_eq!(
        extent(changed(wide, |sprite| {
            sprite.angle = std::f32::consts::FRAC_PI_2;
        })),
        [30, 14, 34, 34]
    );
    assert_eq!(
        extent(changed(
            Sprite::new([0.0, 0.0, 300.0], [0.0; 2]),
            |sprite| {
                sprite.half_pixels = [5.0, 3.0];
            }
        )),
        [27, 21, 37, 27]
    );
    let slanted = studio.shoot(|view| {
        sprite(
            view,
            changed(wide, |sprite| {
                sprite.angle = std::f32::consts::FRAC_PI_4;
            }),
        )
    });
    assert_eq!([slanted.pixel(36, 19), slanted.pixel(36, 28)], [RED, BLACK]);
}

#[test]
fn a_sprite_is_tested_at_its_pulled_depth_and_fogged_at_its_own() {
    let mut studio = Studio::new(SIZE);
    let mut behind_a_wall = |depth_pull| {
        studio.colour(|view| {
            view.fog = Fog::new([0.0; 3], 0.006);
            wall(view, 90.0, plain(BLACK));
            sprite(
                view,
                changed(Sprite::new([0.0, 0.0, 100.0], [20.0; 2]), |sprite| {
                    sprite.depth_pull = depth_pull;
                    sprite.texture = 1;
                }),
            );
        })
    };
    assert_eq!(behind_a_wall(9.0), BLACK);
    assert_near(behind_a_wall(11.0), [0, 140, 0]);
    assert_near(behind_a_wall(500.0), [0, 140, 0]);
}

#[test]
fn senseless_draws_are_harmless() {
    let picture = Studio::new(SIZE).shoot(|view| {
        wall(view, 5.0, plain(BLUE));
        let empty = Mesh::new("empty", Vec::new(), Vec::new());
        view.draw_mesh(Pass::Track, &empty, 0..300, &plain(RED).shared());
        wall(view, 9.0, plain(RED)).bones = Some(
            View::new(
                Camera::new(Point3::origin(), Vector3::z()),
                Default::default(),
            )
            .add_bones([Matrix4::identity(); 9]),
        );
        wall(view, f32::NAN, plain(RED)).distance = f32::NAN;
        sprite(view, Sprite::new([f32::NAN; 3], [f32::INFINITY; 2]));
    });
    assert_eq!(middle(&picture), BLUE);
}

fn changed(mut sprite: Sprite, change: impl FnOnce(&mut Sprite)) -> Sprite {
    change(&mut sprite);
    sprite
}

#[test]
fn a_sticker_stays_on_its_part_when_an_earlier_object_has_its_texture() {
    let mut sticker = plain(GREEN);
    sticker.alpha_cutoff = Material::CUT_HALF;
    let colour = Studio::new(SIZE).colour(|view| {
        quad(view, Pass::Objects, square(1.0, 9.0), sticker.clone());
        quad(view, Pass::Objects, square(1.0, 5.0), plain(RED));
        quad(view, Pass::Objects, square(1.0, 5.0), sticker.clone());
    });
    assert_eq!(colour, GREEN);
}

#[test]
fn objects_that_share_textures_are_drawn_together() {
    let mut studio = Studio::new(SIZE);
    let [red, green] = [RED, GREEN].map(|colour| plain(colour).shared());
    let mesh = Mesh::new(
        "two halves",
        square(1.0, 5.0).to_vec(),
        vec![0, 1, 2, 0, 2, 3],
    );
    for (pass, calls) in [(Pass::Objects, 2), (Pass::Track, 3)] {
        let picture = studio.shoot(|view| {
            view.draw_mesh(pass, &mesh, 0..3, &red);
            view.draw_mesh(pass, &mesh, 0..6, &green).transform =
                Matrix4::new_translation(&Vector3::z());
            view.draw_mesh(pass, &mesh, 3..6, &red);
        });
        assert_eq!(middle(&picture), RED);
        // Once the halves are neighbours, they merge into one call.
        let stats = studio.renderer.draw(&studio.frame).unwrap();
        assert_eq!(stats.draw_calls, calls, "{pass:?}");
    }
}
