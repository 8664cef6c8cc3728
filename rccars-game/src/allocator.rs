//! Returns memory to the system after loading. glibc's allocator would keep what the loading
//! threads have freed, which is 200 MB or more once the built-in game has been generated.

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Makes the allocator return memory as soon as it is freed. By default it waits for a later
/// allocation, and a race makes almost none.
pub(crate) fn return_memory_at_once() {
    set_purge_delay(0);
}

/// Returns the pages that loading has left behind, which nothing else would look at.
pub(crate) fn collect() {
    #[cfg(target_os = "linux")]
    {
        mimalloc::collect(true);
        // Each thread keeps pages of its own.
        rayon::spawn_broadcast(|_| mimalloc::collect(true));
    }
    // The graphics driver compiles its shaders on glibc's heap.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: it has no preconditions.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// While it lives, freed memory is kept for a moment. Generating the built-in game frees and takes so
/// much that it would otherwise spend a quarter of its time on getting fresh pages.
pub(crate) struct PageReuse(());

impl PageReuse {
    const DELAY_MS: i32 = 200;

    pub(crate) fn start() -> Self {
        set_purge_delay(Self::DELAY_MS);
        Self(())
    }
}

impl Drop for PageReuse {
    fn drop(&mut self) {
        collect();
        return_memory_at_once();
    }
}

#[cfg(target_os = "linux")]
fn set_purge_delay(milliseconds: i32) {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, milliseconds.into());
}

#[cfg(not(target_os = "linux"))]
fn set_purge_delay(_milliseconds: i32) {}
