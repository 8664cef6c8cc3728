#![no_main]

rccars_fuzz::fuzz_format!(CompiledSliders);
