//! Times Sandtable beside its peers, and prints `figure NAME VALUE` lines. `docs/performance.md` has the methods.
//!
//! `cargo bench --bench peers -- planner` runs one group alone.

mod editor;
mod planner;
mod runtime;
mod sandbox;
mod timing;
mod village;

const GROUPS: [(&str, fn()); 5] = [
    ("village", village::measure),
    ("runtime", runtime::measure),
    ("planner", planner::measure),
    ("sandbox", sandbox::measure),
    ("editor", editor::measure),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for (name, measure) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|it| name.contains(it)) {
            measure();
        }
    }
}
