//! Giving memory back after loading. glibc's allocator keeps what the loading threads have freed:
//! 200 MB and more after the built-in game has been generated.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Has memory go back to the system as it is freed. Otherwise that waits for some later
/// allocation, and a race makes next to none.
pub(crate) fn return_memory_at_once() {
    #[cfg(target_os = "linux")]
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
}
