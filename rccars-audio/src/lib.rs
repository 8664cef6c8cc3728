//! The mixer, sound cues and music of the rccars engine.
