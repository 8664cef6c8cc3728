//! The GPU's copies of textures and meshes. Each is uploaded when it is first used, and freed once
//! its original has been dropped. Meshes that were preloaded together are freed together.

use std::slice;
use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Weak};
use std::thread;

use ash::vk;
use foldhash::{HashMap, HashSet};
use rccars_formats::csi;
use rccars_fx::draw::{Layer, Material, Mesh, Texture, Vertex, WHITE};

use crate::error::Result;
use crate::material::MaterialInputs;
use crate::vulkan::{
    Bindings, Buffer, DescriptorSet, Device, FrameSlot, Image, Sampling, TEXTURE_SLOTS, Uploader,
};

/// Looking for dropped originals touches every one of them, so a frame that uploads nothing does it
/// only this often.
const FRAMES_PER_SWEEP: u32 = 16;

/// A texture as one of a draw's slots reads it.
#[derive(Clone, Copy)]
pub(crate) struct TextureSlot<'a> {
    texture: &'a Arc<Texture>,
    clamp: [bool; 2],
    anisotropic: bool,
}

impl<'a> TextureSlot<'a> {
    /// For a picture that faces the screen or is read at its first level.
    pub(crate) fn flat(texture: &'a Arc<Texture>) -> Option<Self> {
        Some(Self {
            texture,
            clamp: [true; 2],
            anisotropic: false,
        })
    }

    pub(crate) fn repeating(texture: &'a Arc<Texture>) -> Option<Self> {
        Some(Self {
            texture,
            clamp: [false; 2],
            anisotropic: true,
        })
    }

    pub(crate) fn layer(layer: &'a Layer) -> Option<Self> {
        Some(Self {
            texture: &layer.texture,
            clamp: layer.clamp,
            anisotropic: true,
        })
    }

    fn sampling(self) -> Sampling {
        // Without mips there is nothing for anisotropic filtering to choose between.
        Sampling {
            clamp: self.clamp,
            anisotropic: self.anisotropic && self.texture.has_mips(),
        }
    }
}

/// The textures of one draw. An empty slot reads white.
pub(crate) type TextureSlots<'a> = [Option<TextureSlot<'a>>; TEXTURE_SLOTS];

/// The address of a shared original. It cannot be reused while the copy's weak reference keeps the
/// allocation alive.
type Identity = usize;

fn identity<T>(original: &Arc<T>) -> Identity {
    Arc::as_ptr(original).addr()
}

struct Resident<Original, Copy> {
    original: Weak<Original>,
    copy: Copy,
}

/// A mesh's place in a buffer of vertices and indices, which it may share with others.
pub(crate) struct MeshCopy {
    pub(crate) buffer: Arc<Buffer>,
    /// Where its indices start, counted in indices from the start of the buffer.
    pub(crate) first_index: u32,
}

/// A material with its textures looked up, so that a draw of it needs no more than one lookup.
#[derive(Clone, Copy, Default)]
pub(crate) struct BoundMaterial {
    pub(crate) inputs: MaterialInputs,
    /// It stays valid while the material lives, since the material holds the textures.
    pub(crate) textures: vk::DescriptorSet,
}

pub(crate) struct Assets {
    device: Arc<Device>,
    white: Arc<Texture>,
    sets: HashMap<([Identity; TEXTURE_SLOTS], [Sampling; TEXTURE_SLOTS]), DescriptorSet>,
    textures: HashMap<Identity, Resident<Texture, Image>>,
    meshes: HashMap<Identity, Resident<Mesh, MeshCopy>>,
    materials: HashMap<Identity, Resident<Material, BoundMaterial>>,
    uploader: Uploader,
    /// The frames since the last search for copies whose originals are gone.
    frames_since_sweep: u32,
}

impl Assets {
    pub(crate) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            device: Arc::clone(device),
            white: Texture::solid(WHITE),
            sets: HashMap::default(),
            textures: HashMap::default(),
            meshes: HashMap::default(),
            materials: HashMap::default(),
            uploader: Uploader::new(device)?,
            frames_since_sweep: 0,
        })
    }

    /// How many textures and meshes have a copy.
    pub(crate) fn count(&self) -> usize {
        self.textures.len() + self.meshes.len()
    }

    /// The copy of a mesh, which must not be empty. `None` if the mesh's data was dropped before
    /// this renderer first saw it.
    pub(crate) fn mesh(&mut self, mesh: &Arc<Mesh>) -> Result<Option<&MeshCopy>> {
        if !self.meshes.contains_key(&identity(mesh)) {
            self.preload_meshes(slice::from_ref(mesh))?;
        }
        let resident = self.meshes.get(&identity(mesh));
        Ok(resident.map(|resident| &resident.copy))
    }

    /// Uploads the `meshes` that are new into one buffer, so that a frame binds it once for them all.
    /// It lasts as long as any of them does.
    #[cold]
    pub(crate) fn preload_meshes(&mut self, meshes: &[Arc<Mesh>]) -> Result<()> {
        let mut seen = HashSet::default();
        let new: Vec<_> = meshes
            .iter()
            .filter(|mesh| {
                !self.meshes.contains_key(&identity(mesh)) && seen.insert(identity(mesh))
            })
            .filter_map(|mesh| Some((mesh, mesh.data()?)))
            .collect();
        let Some((first, _)) = new.first() else {
            return Ok(());
        };

        let mut parts: Vec<&[u8]> = Vec::new();
        let mut indices = Vec::new();
        let mut vertex_count = 0;
        for (_, data) in &new {
            parts.push(bytemuck::cast_slice(&data.vertices));
            indices.extend(data.indices.iter().map(|index| vertex_count + index));
            vertex_count += data.vertices.len() as u32;
        }
        parts.push(bytemuck::cast_slice(&indices));
        let buffer = Arc::new(self.uploader.geometry(first.name(), &parts)?);

        let mut first_index = vertex_count * (size_of::<Vertex>() / size_of::<u32>()) as u32;
        for (mesh, data) in new {
            let original = Arc::downgrade(mesh);
            let copy = MeshCopy {
                buffer: Arc::clone(&buffer),
                first_index,
            };
            self.meshes
                .insert(identity(mesh), Resident { original, copy });
            first_index += data.indices.len() as u32;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn material(
        &mut self,
        bindings: &mut Bindings,
        material: &Arc<Material>,
    ) -> Result<BoundMaterial> {
        match self.materials.get(&identity(material)) {
            Some(resident) => Ok(resident.copy),
            None => self.add_material(bindings, material),
        }
    }

    #[cold]
    fn add_material(
        &mut self,
        bindings: &mut Bindings,
        material: &Arc<Material>,
    ) -> Result<BoundMaterial> {
        let (inputs, slots) = MaterialInputs::of(material);
        let copy = BoundMaterial {
            inputs,
            textures: self.texture_set(bindings, &slots)?,
        };
        let original = Arc::downgrade(material);
        self.materials
            .insert(identity(material), Resident { original, copy });
        Ok(copy)
    }

    pub(crate) fn texture_set(
        &mut self,
        bindings: &mut Bindings,
        slots: &TextureSlots<'_>,
    ) -> Result<vk::DescriptorSet> {
        let identities = slots.map(|slot| identity(slot.map_or(&self.white, |slot| slot.texture)));
        let samplings = slots.map(|slot| slot.map(TextureSlot::sampling).unwrap_or_default());
        if let Some(set) = self.sets.get(&(identities, samplings)) {
            return Ok(set.raw());
        }
        let white = Arc::clone(&self.white);
        let mut views = samplings.map(|sampling| (vk::ImageView::null(), sampling));
        for (slot, (view, _)) in slots.iter().zip(&mut views) {
            *view = self.texture(slot.map_or(&white, |slot| slot.texture))?;
        }
        let set = bindings.texture_set(views)?;
        Ok(self
            .sets
            .entry((identities, samplings))
            .or_insert(set)
            .raw())
    }

    /// One white texel, which lasts as long as the renderer.
    pub(crate) fn blank(&mut self) -> Result<vk::ImageView> {
        self.texture(&Arc::clone(&self.white))
    }

    fn texture(&mut self, texture: &Arc<Texture>) -> Result<vk::ImageView> {
        match self.textures.get(&identity(texture)) {
            Some(resident) => Ok(resident.copy.view()),
            None => self.add_texture(texture, &levels_or_white(texture)),
        }
    }

    /// Uploads the textures that are new, while a second thread decodes the next.
    pub(crate) fn preload<'a>(
        &mut self,
        slots: impl Iterator<Item = TextureSlot<'a>>,
    ) -> Result<()> {
        let mut seen: HashSet<_> = self.textures.keys().copied().collect();
        let new: Vec<_> = slots
            .map(|slot| slot.texture)
            .filter(|texture| seen.insert(identity(texture)))
            .collect();
        thread::scope(|scope| {
            let (decoder, decoded) = sync_channel(1);
            let decode = move |texture| decoder.send((texture, levels_or_white(texture)));
            // Without a thread, each is decoded when it is first used.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, move || new.into_iter().try_for_each(decode));
            decoded
                .into_iter()
                .try_for_each(|(texture, levels)| self.add_texture(texture, &levels).map(drop))
        })
    }

    fn add_texture(
        &mut self,
        texture: &Arc<Texture>,
        levels: &[csi::Image],
    ) -> Result<vk::ImageView> {
        let most = self.device.adapter.longest_side();
        let copy = upload(&mut self.uploader, texture, levels, most)?;
        let view = copy.view();
        let original = Arc::downgrade(texture);
        self.textures
            .insert(identity(texture), Resident { original, copy });
        Ok(view)
    }

    /// Submits the uploads that the planned frame needs. A frame that needs none frees the staging buffer.
    pub(crate) fn send_uploads(&mut self) -> Result<()> {
        if self.uploader.has_pending() {
            self.uploader.send()
        } else {
            self.uploader.flush()
        }
    }

    /// Submits the uploads, waits for them, and frees the staging buffer.
    pub(crate) fn flush_uploads(&mut self) -> Result<()> {
        self.uploader.flush()
    }

    /// Hands the copies whose originals are gone to a frame that has been recorded, which frees them when
    /// it is done. Unless the frame `has_uploaded`, they may wait for a later one.
    pub(crate) fn retire_into(&mut self, frame: &mut FrameSlot, has_uploaded: bool) {
        self.frames_since_sweep += 1;
        if has_uploaded || self.frames_since_sweep >= FRAMES_PER_SWEEP {
            self.remove_orphans(|copy| frame.retire(copy));
        }
    }

    /// Waits for the GPU and frees the copies whose originals are gone.
    pub(crate) fn free_orphans(&mut self) -> Result<()> {
        self.uploader.flush()?;
        self.device.wait_idle()?;
        self.remove_orphans(drop);
        Ok(())
    }

    fn remove_orphans(&mut self, mut dispose: impl FnMut(Box<dyn Send>)) {
        self.frames_since_sweep = 0;
        self.materials
            .retain(|_, material| material.original.strong_count() > 0);
        for (_, mesh) in self
            .meshes
            .extract_if(|_, mesh| mesh.original.strong_count() == 0)
        {
            dispose(Box::new(mesh.copy));
        }
        let before = self.textures.len();
        for (_, texture) in self
            .textures
            .extract_if(|_, texture| texture.original.strong_count() == 0)
        {
            dispose(Box::new(texture.copy));
        }
        if self.textures.len() < before {
            let is_gone = |identity| !self.textures.contains_key(&identity);
            for (_, set) in self
                .sets
                .extract_if(|(identities, _), _| identities.iter().copied().any(is_gone))
            {
                dispose(Box::new(set));
            }
        }
    }

    /// Drops all descriptor sets, as is needed when the samplers change. No frame may be in flight.
    pub(crate) fn forget_sets(&mut self) {
        self.materials.clear();
        self.sets.clear();
    }
}

fn levels_or_white(texture: &Arc<Texture>) -> Vec<csi::Image> {
    texture.levels().unwrap_or_else(|error| {
        log::warn!("{error}; drawing white");
        vec![white_picture()]
    })
}

fn white_picture() -> csi::Image {
    csi::Image::filled(1, 1, WHITE)
}

/// Uploads the levels with no side over `most` pixels, or white if there are none.
fn upload(
    uploader: &mut Uploader,
    texture: &Texture,
    levels: &[csi::Image],
    most: u32,
) -> Result<Image> {
    let name = texture.name();
    let format = texture.stored_format();
    let fits = |level: &csi::Image| level.width().max(level.height()) <= most;
    match levels.iter().position(fits) {
        Some(first) => uploader.texture(name, &levels[first..], format),
        None => {
            log::warn!("texture {name} has a side over this GPU's {most} pixels; drawing white");
            uploader.texture(name, &[white_picture()], format)
        }
    }
}
