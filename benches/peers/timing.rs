//! How work is timed, and how a figure is printed.

use cpu_time::ProcessTime;

/// The processor seconds that some work takes on all threads, and what it gives.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = ProcessTime::now();
    let outcome = std::hint::black_box(work());
    (began.elapsed().as_secs_f64(), outcome)
}

/// The least that each contender gives. They take turns, so that a busy spell of the machine meets them alike.
pub fn best_of<const N: usize>(
    rounds: usize,
    mut contenders: [&mut dyn FnMut() -> f64; N],
) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            *best = best.min(contender());
        }
    }
    best
}

pub fn figure(name: &str, value: f64) {
    println!("figure {name} {value:.2}");
}
