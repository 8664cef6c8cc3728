//! Original content for the rccars engine, generated in the formats of RC Cars.
