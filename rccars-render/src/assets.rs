//! The GPU's copies of textures and meshes: made at first sight, freed when the original goes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use ash::vk;
use rccars_fx::draw::{Layer, Mesh, Texture, WHITE};

use crate::error::Result;
use crate::vulkan::{
    Bindings, Buffer, DescriptorSet, Device, FrameSlot, Image, Sampling, TEXTURE_SLOTS, Uploader,
};

/// A texture as one of a draw's slots reads it.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    texture: &'a Arc<Texture>,
    clamp: [bool; 2],
    slanted: bool,
}

impl<'a> Slot<'a> {
    /// For a picture that faces the screen or is read at its first level.
    pub(crate) fn flat(texture: &'a Arc<Texture>) -> Option<Self> {
        Some(Self {
            texture,
            clamp: [true; 2],
            slanted: false,
        })
    }

    pub(crate) fn repeating(texture: &'a Arc<Texture>) -> Option<Self> {
        Some(Self {
            texture,
            clamp: [false; 2],
            slanted: true,
        })
    }

    pub(crate) fn layer(layer: &'a Layer) -> Option<Self> {
        Some(Self {
            texture: &layer.texture,
            clamp: layer.clamp,
            slanted: true,
        })
    }

    fn sampling(self) -> Sampling {
        // Without mips there is nothing for anisotropic filtering to choose between.
        Sampling {
            clamp: self.clamp,
            slanted: self.slanted && self.texture.has_mips(),
        }
    }
}

/// The textures of one draw. An empty slot reads white.
pub(crate) type Slots<'a> = [Option<Slot<'a>>; TEXTURE_SLOTS];

/// An original's address. It cannot be reused while the copy's weak reference lasts.
type Identity = usize;

fn identity<T>(original: &Arc<T>) -> Identity {
    Arc::as_ptr(original).addr()
}

struct Resident<Original, Copy> {
    original: Weak<Original>,
    copy: Copy,
}

pub(crate) struct Assets {
    device: Arc<Device>,
    white: Arc<Texture>,
    sets: HashMap<([Identity; TEXTURE_SLOTS], [Sampling; TEXTURE_SLOTS]), DescriptorSet>,
    textures: HashMap<Identity, Resident<Texture, Image>>,
    meshes: HashMap<Identity, Resident<Mesh, Buffer>>,
    uploader: Uploader,
}

impl Assets {
    pub(crate) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            device: Arc::clone(device),
            white: Texture::solid(WHITE),
            sets: HashMap::new(),
            textures: HashMap::new(),
            meshes: HashMap::new(),
            uploader: Uploader::new(device)?,
        })
    }

    /// The buffer with a mesh's vertices and then its indices. The mesh must not be empty.
    pub(crate) fn mesh(&mut self, mesh: &Arc<Mesh>) -> Result<vk::Buffer> {
        let resident = match self.meshes.entry(identity(mesh)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let parts = [
                    bytemuck::cast_slice(mesh.vertices()),
                    bytemuck::cast_slice(mesh.indices()),
                ];
                let copy = self.uploader.geometry(mesh.name(), &parts)?;
                entry.insert(Resident {
                    original: Arc::downgrade(mesh),
                    copy,
                })
            }
        };
        Ok(resident.copy.raw())
    }

    pub(crate) fn texture_set(
        &mut self,
        bindings: &mut Bindings,
        slots: &Slots<'_>,
    ) -> Result<vk::DescriptorSet> {
        let identities = slots.map(|slot| identity(slot.map_or(&self.white, |slot| slot.texture)));
        let samplings = slots.map(|slot| slot.map(Slot::sampling).unwrap_or_default());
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

    fn texture(&mut self, texture: &Arc<Texture>) -> Result<vk::ImageView> {
        let resident = match self.textures.entry(identity(texture)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let most = self.device.adapter.longest_side();
                let copy = upload(&mut self.uploader, texture, most)?;
                entry.insert(Resident {
                    original: Arc::downgrade(texture),
                    copy,
                })
            }
        };
        Ok(resident.copy.view())
    }

    /// Once a frame is planned: sends off the copies that it needs.
    pub(crate) fn finish_uploads(&mut self) -> Result<()> {
        self.uploader.finish()
    }

    /// Once a frame is recorded: hands it the copies whose originals are gone.
    pub(crate) fn retire_into(&mut self, frame: &mut FrameSlot) {
        for (_, mesh) in self
            .meshes
            .extract_if(|_, mesh| mesh.original.strong_count() == 0)
        {
            frame.retire(mesh.copy);
        }
        let before = self.textures.len();
        for (_, texture) in self
            .textures
            .extract_if(|_, texture| texture.original.strong_count() == 0)
        {
            frame.retire(texture.copy);
        }
        if self.textures.len() < before {
            let is_gone = |identity| !self.textures.contains_key(&identity);
            for (_, set) in self
                .sets
                .extract_if(|(identities, _), _| identities.iter().copied().any(is_gone))
            {
                frame.retire(set);
            }
        }
    }

    /// For when the samplers change. No frame may be in flight.
    pub(crate) fn forget_sets(&mut self) {
        self.sets.clear();
    }
}

/// Uploads the levels with no side over `most` pixels, or white if none can be had.
fn upload(uploader: &mut Uploader, texture: &Texture, most: u32) -> Result<Image> {
    let (name, levels) = (texture.name(), texture.levels());
    let fitting: Vec<_> = levels
        .iter()
        .flat_map(|levels| levels.iter())
        .map(|level| {
            (
                [level.width(), level.height()],
                level.pixels().as_flattened(),
            )
        })
        .filter(|([width, height], _)| *width.max(height) <= most)
        .collect();
    if !fitting.is_empty() {
        return uploader.texture(name, &fitting);
    }
    match &levels {
        Ok(_) => {
            log::warn!("texture {name} has a side over this GPU's {most} pixels; drawing white")
        }
        Err(error) => log::warn!("{error}; drawing white"),
    }
    uploader.texture(name, &[([1, 1], &WHITE)])
}
