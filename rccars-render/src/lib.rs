//! The Vulkan renderer of the rccars engine.
