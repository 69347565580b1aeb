//! How much memory threads and the heap take.

/// The stack of every thread that analyses: nesting limits are set to fit in it. A limit on
/// address space counts each stack whole, however little of it is used.
pub const STACK_SIZE: usize = if cfg!(debug_assertions) { 256 << 20 } else { 48 << 20 };

/// Huge pages would double the memory that small files take.
pub fn start_with_small_pages() {
    allow_huge_pages(false);
}

/// Call before reading `bytes` of text. Huge pages spare a large file most of its page faults.
pub fn prepare_for(bytes: u64) {
    if bytes >= 8 << 20 {
        allow_huge_pages(true);
    }
}

#[cfg(target_os = "linux")]
fn allow_huge_pages(is_allowed: bool) {
    // It only changes speed, so a kernel that refuses is no failure.
    let _ = rustix::thread::disable_transparent_huge_pages(!is_allowed);
}

#[cfg(not(target_os = "linux"))]
fn allow_huge_pages(_: bool) {}
