//! Times Sandtable beside its peers, and prints `figure NAME VALUE` lines. `docs/performance.md` has the methods.
//!
//! `cargo bench --bench peers -- planner` runs one group alone.

mod editor;
mod planner;
mod runtime;
mod sandbox;
mod timing;
mod village;

const GROUPS: [(&str, fn()); 6] = [
    ("village", village::measure),
    ("exports", village::measure_exports),
    ("runtime", runtime::measure),
    ("planner", planner::measure),
    ("sandbox", sandbox::measure),
    ("editor", editor::measure),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for (name, measure) in GROUPS {
        if wanted == [name] {
            return measure();
        }
        // Each group gets a process of its own, or it would measure its memory in what another has freed.
        if wanted.is_empty() || wanted.iter().any(|it| name.contains(it)) {
            let own = std::env::current_exe().expect("the benchmark is a file");
            assert!(
                std::process::Command::new(own).arg(name).status().is_ok_and(|it| it.success())
            );
        }
    }
}
