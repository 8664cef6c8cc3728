// What casts a shadow, as the sun sees it. Only depth is drawn.
//include mesh

struct Caster {
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

fn caster(vertex: Vertex, position: vec4<f32>) -> Caster {
    return Caster(project(camera_point(position * draw.to_world)), vertex.base_and_second_uv.xy + draw.uv_offset);
}

@vertex
fn vertex_still_caster(vertex: Vertex) -> Caster {
    return caster(vertex, vec4(vertex.position, 1.0));
}

@vertex
fn vertex_skinned_caster(vertex: Vertex) -> Caster {
    return caster(vertex, vec4((pose_of(vertex) * vec4(vertex.position, 1.0)).xyz, 1.0));
}

@fragment
fn fragment_main(in: Caster) {}

@fragment
fn fragment_cutoff(in: Caster) {
    if textureSample(texture0, sampler0, in.uv).a < draw.alpha_cutoff {
        discard;
    }
}
