//! Collects what the validation layer says.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;

/// One mistake repeats in every frame, so later messages are only logged.
const MOST_KEPT: usize = 100;

/// The validation layer's warnings and errors. Clones share one list, which outlives the renderer
/// and so also takes what is said while that shuts down.
#[derive(Clone, Debug, Default)]
pub struct ValidationLog(Arc<Mutex<Vec<String>>>);

impl ValidationLog {
    /// The messages so far, up to the first hundred.
    pub fn messages(&self) -> Vec<String> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Describes a messenger that writes here. The log must outlive it.
    pub(super) fn messenger_info(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
        };
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(receive))
            .user_data(Arc::as_ptr(&self.0).cast_mut().cast())
    }
}

unsafe extern "system" fn receive(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer's data is valid during the call, and `log` is the pointer from
    // `messenger_info`, whose list the instance keeps alive.
    let (text, log) = unsafe {
        (
            (*data).message_as_c_str(),
            &*log.cast::<Mutex<Vec<String>>>(),
        )
    };
    let text = text.map(CStr::to_string_lossy).unwrap_or_default();
    log::error!("Vulkan validation: {text}");
    let mut messages = log.lock().unwrap_or_else(PoisonError::into_inner);
    if messages.len() < MOST_KEPT {
        messages.push(text.into_owned());
    }
    vk::FALSE
}
