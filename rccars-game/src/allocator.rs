//! Giving memory back after loading. glibc's allocator keeps what the loading threads have freed:
//! 200 MB and more after the built-in game has been generated.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// From now on, gives memory back as it is freed. Otherwise that waits for some later allocation,
/// and a race makes next to none. It slows loading a little, so the start goes without it.
pub(crate) fn return_freed_memory() {
    #[cfg(target_os = "linux")]
    {
        mimalloc::collect(true);
        mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    }
}
