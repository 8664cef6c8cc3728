//! Scenes, poses and the cars' measurements.

use anyhow::{Context as _, Result};
use rccars_formats::catalog::CarModel;
use rccars_formats::csi::Csi;
use rccars_formats::scene::{
    Bounds, Instance, Model, Node, PlacedMesh, Role, Scene, Skeleton, Sound, Vec3, Volume,
};
use rccars_formats::{Install, Warnings};
use rccars_physics::CarParams;
use rccars_physics::car::Shape;
use serde_json::{Map, Value, json};

use crate::files::picture;
use crate::{members, number, text};

fn corners(bounds: Option<Bounds>) -> Value {
    json!(bounds.map(|bounds| [bounds.min, bounds.max]))
}

fn geometry(meshes: &[PlacedMesh<'_>]) -> Value {
    json!({
        "meshes": meshes.len(),
        "meshes_with_faces": meshes.iter().filter(|mesh| !mesh.mesh.faces.is_empty()).count(),
        "positions": meshes.iter().map(|mesh| mesh.mesh.positions.len()).sum::<usize>(),
        "triangles": meshes.iter().map(|mesh| mesh.triangles().count()).sum::<usize>(),
        "bounds": corners(meshes.iter().filter_map(PlacedMesh::bounds).reduce(Bounds::union)),
    })
}

fn add_places(owner: &Node, to: &mut Value) {
    to["markers"] = owner
        .markers()
        .map(|marker| (&marker.name, json!(marker.transform.position)))
        .collect();
    to["volumes"] = owner
        .all::<Volume>()
        .map(|volume| (volume.name(), json!(volume.values)))
        .collect();
}

pub(crate) fn scene(install: &Install, path: &str, _: &Value) -> Result<Value> {
    let scene = install.parse(path, Scene::parse)?;
    let mut found = geometry(&scene.meshes());
    add_places(&scene.root, &mut found);
    found["models"] = scene
        .models()
        .iter()
        .map(|model| (model.name(), geometry(&model.meshes)))
        .collect();
    let embedded = scene
        .textures()
        .filter_map(|texture| Some((texture.name(), texture.data.embedded.as_ref()?)));
    found["embedded"] = embedded
        .map(|(name, bytes)| Ok((name, picture(&Csi::parse(bytes)?))))
        .collect::<Result<_>>()?;
    let instances = scene.instances().map(|instance| {
        let place = instance.node.transform;
        let mut found = json!({
            "name": instance.name(),
            "model": instance.model,
            "position": place.position,
            "rotation": place.rotation,
            "scale": place.scale,
        });
        add_places(instance.node, &mut found);
        found
    });
    found["instances"] = instances.collect();
    let channels = scene.sound_channels().map(|channel| {
        let sounds = channel.node.all::<Sound>().map(|sound| json!([sound.name(), sound.node.flags(), sound.fade_in_ms, sound.tail_ms]));
        json!({ "name": channel.name(), "far": channel.far, "near": channel.near, "sounds": sounds.collect::<Value>() })
    });
    found["channels"] = channels.collect();
    Ok(found)
}

pub(crate) fn pose(install: &Install, _: &str, expected: &Value) -> Result<Value> {
    let name = text(&expected["model"])?;
    let sequence = text(&expected["sequence"])?;
    let time = number(&expected["time"])?;
    let scenes = Instance::MODEL_SCENES
        .iter()
        .map(|scene| install.parse(&format!("RCCarsDB/{scene}.sb"), Scene::parse))
        .collect::<Vec<_>>();
    let model = scenes
        .iter()
        .flatten()
        .find_map(|scene| scene.model(name))
        .context("no such model")?;
    let skeleton = Skeleton::new(&model);
    let mut pose = Vec::new();
    let clip = skeleton.clip(sequence).context("no such sequence")?;
    skeleton.pose(Some(clip), time, &mut pose);
    let posed = model.meshes.iter().enumerate().map(|(bone, placed)| {
        match skeleton.skin(bone, placed.mesh) {
            Some(skin) => skin.deform(&placed.mesh.positions, &pose),
            None => placed
                .mesh
                .positions
                .iter()
                .map(|&position| pose[bone].point(position))
                .collect(),
        }
    });
    let posed: Vec<Vec<Vec3>> = posed.collect();

    let vertices = members(&expected["vertices"])
        .into_iter()
        .map(|(_, vertex)| {
            let mesh = text(&vertex["mesh"])?;
            let index = number(&vertex["index"])? as usize;
            let position = model
                .mesh_index(mesh)
                .and_then(|mesh| posed[mesh].get(index));
            Ok(json!({ "mesh": mesh, "index": index, "position": position }))
        });
    let leaves = (0..model.meshes.len()).filter(|&bone| model.subtree(bone).len() == 1);
    Ok(json!({
        "model": model.name(),
        "sequence": skeleton.clips()[clip].name,
        "duration": skeleton.clips()[clip].duration(),
        "time": time,
        "vertices": vertices.collect::<Result<Value>>()?,
        "bones": leaves.map(|bone| (model.meshes[bone].name(), json!(pose[bone].position()))).collect::<Value>(),
        "bounds": corners(Bounds::around(posed.concat())),
    }))
}

pub(crate) fn car(install: &Install, name: &str, _: &Value) -> Result<Value> {
    let scene = install.parse(CarParams::SCENE, Scene::parse)?;
    let (car, model) = CarModel::from_name(name)
        .zip(scene.model(name))
        .context("no such car")?;
    let params = CarParams::load(install, &scene, car, &mut Warnings::new())?;
    let wheels = Shape::WHEEL_NODES.iter().zip(&params.wheels);
    let hubs: Map<_, _> = wheels
        .map(|(node, wheel)| (node.to_string(), json!(wheel.hub.as_slice())))
        .collect();
    let radii = Shape::WHEEL_NODES[..params.wheels.len()]
        .iter()
        .step_by(2)
        .map(|node| {
            let wheel = model.subtree(model.mesh_index(node)?);
            Some(drawn_box(&model, wheel)?.size()[1] / 2.0)
        });
    let mouths = (1..=4).map(|level| {
        model
            .mesh(&format!("booster_{level}_end"))
            .map(|mouth| mouth.world.position())
    });
    // The physics keeps only the size of this box, which is compared through its upper corner.
    let lower = drawn_box(&model, 0..model.meshes.len())
        .context("nothing is drawn")?
        .min;
    let upper = rccars_physics::Vec3::from(lower) + params.shape.size;
    Ok(json!({
        "hubs": hubs,
        "wheel_radii": radii.collect::<Vec<_>>(),
        "body_box": [params.shape.shell.min.as_slice(), params.shape.shell.max.as_slice()],
        "model_box": [lower, upper.as_slice()],
        "exhausts": mouths.collect::<Vec<_>>(),
    }))
}

/// The box around the textured faces of those meshes, without upgrades and coarser copies.
fn drawn_box(model: &Model<'_>, meshes: std::ops::Range<usize>) -> Option<Bounds> {
    let is_upgrade = |index| {
        let mut lineage =
            std::iter::successors(Some(index), |&mesh: &usize| model.meshes[mesh].parent);
        lineage.any(|mesh| {
            model.meshes[mesh]
                .name()
                .to_ascii_uppercase()
                .starts_with("UPGRADES")
        })
    };
    let meshes = meshes
        .filter(|&index| !is_upgrade(index))
        .map(|index| &model.meshes[index]);
    let triangles = meshes
        .filter(|mesh| mesh.level_of_detail().is_none())
        .flat_map(PlacedMesh::triangles);
    Bounds::around(
        triangles
            .filter(|triangle| triangle.face.layer(Role::BASE).is_some())
            .flat_map(|triangle| triangle.positions),
    )
}
