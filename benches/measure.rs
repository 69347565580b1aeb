//! What the benchmarks measure with.

use std::time::Instant;

/// In milliseconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1000.0, result)
}

pub fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures: Vec<_> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// In MiB. Only Linux tells.
pub fn peak_memory(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kib = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next());
    kib.map_or(f64::NAN, |kib| kib.parse::<f64>().unwrap() / 1024.0)
}
