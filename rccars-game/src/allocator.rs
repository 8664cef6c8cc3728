//! An allocator that gives freed memory back. glibc's keeps what the loading threads have freed:
//! 200 MB and more after the built-in game has been generated.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// By default the memory goes back during some later allocation, and a race makes next to none.
pub(crate) fn return_memory_at_once() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
}
