//! Track queries, the car model and prop bodies of the rccars engine.
