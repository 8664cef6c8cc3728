//! The connection to Vulkan.

use std::ffi::{CStr, c_char};
use std::sync::Arc;

use ash::{ext, khr, vk};
use raw_window_handle::RawDisplayHandle;

use super::ValidationLog;
use crate::error::{Error, Result, VulkanContext};

/// All that the renderer asks of a GPU: it needs no optional feature.
pub(super) const API_VERSION: u32 = vk::API_VERSION_1_1;
const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub(crate) struct Instance {
    pub(super) raw: ash::Instance,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    validation: Option<ValidationLog>,
    /// Keeps the loader's library open.
    pub(super) entry: ash::Entry,
}

impl Instance {
    /// An instance that can also make surfaces on `display`, if one is given.
    pub(crate) fn new(display: Option<RawDisplayHandle>, validate: bool) -> Result<Arc<Self>> {
        // SAFETY: the system's Vulkan loader is trusted to be one.
        let entry =
            unsafe { ash::Entry::load() }.map_err(|error| Error::NoDriver(error.to_string()))?;
        // SAFETY: a query with no arguments.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }
            .during("list its extensions")?;

        let mut extensions: Vec<*const c_char> = Vec::new();
        if let Some(display) = display {
            let needed = ash_window::enumerate_required_extensions(display);
            extensions.extend(needed.during("support this kind of window")?);
        }
        let mut flags = vk::InstanceCreateFlags::empty();
        // Without this the loader hides drivers that translate Vulkan, such as MoltenVK.
        if has_extension(&offered, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }

        let application = vk::ApplicationInfo::default()
            .engine_name(c"rccars")
            .api_version(API_VERSION);
        let mut info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .flags(flags);
        let validation = (validate && has_validation_layer(&entry)).then(ValidationLog::default);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features =
            vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        if validation.is_some() {
            extensions
                .extend([ext::debug_utils::NAME, ext::validation_features::NAME].map(CStr::as_ptr));
            info = info.enabled_layer_names(&layers).push_next(&mut features);
        }
        // SAFETY: all that `info` points to lives until the call returns.
        let raw = match unsafe {
            entry.create_instance(&info.enabled_extension_names(&extensions), None)
        } {
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
                return Err(Error::NoDriver(
                    "none is installed that offers Vulkan 1.1".into(),
                ));
            }
            Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) => {
                return Err(Error::NoDriver(
                    "none is installed that can draw to this desktop".into(),
                ));
            }
            created => created.during("start")?,
        };

        let mut instance = Self {
            raw,
            messenger: None,
            validation,
            entry,
        };
        if let Some(log) = &instance.validation {
            let utils = ext::debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the extension is enabled, and the log is dropped after the messenger.
            let messenger =
                unsafe { utils.create_debug_utils_messenger(&log.messenger_info(), None) };
            instance.messenger = Some((utils, messenger.during("report validation messages")?));
        }
        Ok(Arc::new(instance))
    }

    /// `None` unless the validation layer is running.
    pub(crate) fn validation_log(&self) -> Option<&ValidationLog> {
        self.validation.as_ref()
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every device and surface holds the instance, so none is left.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(super) fn has_extension(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered
        .iter()
        .any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn has_validation_layer(entry: &ash::Entry) -> bool {
    // SAFETY: a query with no arguments.
    let layers = unsafe { entry.enumerate_instance_layer_properties() }.unwrap_or_default();
    let found = layers
        .iter()
        .any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER));
    if !found {
        log::warn!(
            "running without validation: install vulkan-validationlayers or the Vulkan SDK to get \
             {VALIDATION_LAYER:?}"
        );
    }
    found
}
