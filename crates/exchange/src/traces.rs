//! Records the traces that an export carries as its proof.
//!
//! Each scenario has a trace of its opening. [`search`] finds where the scenarios and their tests first
//! reach each other node and connector, and [`excerpts`] records a few ticks from there. The openings
//! are then shortened to make room for the excerpts that add the most.

mod coverage;
mod excerpts;
mod parts;
mod random_host;
mod search;

use std::collections::{BTreeMap, BTreeSet};

use sandtable_compiler::Compiled;
use sandtable_lab::Batch;
use sandtable_model::{Project, limits};
use sandtable_rehearsal::{Rehearsal, WorldFactory};

pub use coverage::Coverage;
use excerpts::Excerpt;
use parts::{Part, Parts};
pub use random_host::improvised;
use search::{Search, Setting};

pub const EXTENSION: &str = "sandtrace";

/// Traces of this size leave an export small enough to keep under version control.
pub const USUAL_BYTES: usize = 500_000;
const TICKS_BETWEEN_DIGESTS: u64 = 10;
/// The seed that a run has unless another is asked for.
const FIRST_SEED: u64 = 1;

pub struct Recorded {
    /// The traces and the list of what they cover, by their paths in an export.
    pub files: BTreeMap<String, String>,
    pub coverage: Coverage,
}

/// The start of a scenario's run, in pieces that each end with a digest.
struct Opening {
    name: String,
    pieces: Vec<String>,
    /// How many of them stay, whatever room the excerpts need.
    kept: usize,
    bytes: usize,
}

impl Opening {
    /// Records a run until it is over, or until soon after so many bytes.
    fn record(name: &str, mut run: Rehearsal, most_bytes: usize) -> Self {
        let name = format!("scenario-{name}");
        let mut opening = Self { name, pieces: Vec::new(), kept: 0, bytes: 0 };
        run.runtime.start_trace();
        loop {
            for _ in 0..TICKS_BETWEEN_DIGESTS {
                if !run.is_over() {
                    run.tick();
                }
            }
            let piece = run.runtime.take_trace();
            if opening.bytes + piece.len() > limits::FILE_BYTES {
                return opening;
            }
            opening.bytes += piece.len();
            opening.kept += usize::from(opening.kept == 0 || opening.bytes <= most_bytes / 4);
            opening.pieces.push(piece);
            if run.is_over() || opening.bytes >= most_bytes {
                return opening;
            }
        }
    }
}

/// The scenarios' traces take about `most_bytes` each, or less.
pub fn record(
    project: &Project,
    compiled: &Compiled,
    factory: WorldFactory,
    most_bytes: usize,
) -> Recorded {
    let (parts, settings) = (Parts::of(&compiled.program), Setting::all(project));
    let start = |setting: &Setting, seed| {
        factory.start_scenario(project, compiled, setting.path, &setting.scenario, seed).ok()
    };
    let scenarios: Vec<&Setting> = settings.iter().filter(|it| !it.is_test).collect();
    let openings = on_all_cores(&scenarios, |setting| {
        let opening = Opening::record(&setting.name, start(setting, FIRST_SEED)?, most_bytes);
        let held = parts.held_by(&opening.pieces[..opening.kept].concat());
        Some((opening, held))
    });
    let (mut openings, held): (Vec<Opening>, Vec<_>) = openings.into_iter().flatten().unzip();
    let mut held: BTreeSet<Part> = held.into_iter().flatten().collect();
    let room = openings.iter().map(|it| it.bytes).sum::<usize>().max(most_bytes);

    let search = Search::run(&parts, &held, &settings, &start);
    let excerpts = excerpts::record(&parts, &search, &start, room / 2);
    let chosen = choose(excerpts, &mut held, most_bytes.saturating_mul(openings.len()) / 4 * 3);
    shorten(&mut openings, room.saturating_sub(chosen.iter().map(|it| it.trace.len()).sum()));

    let mut traces: Vec<(String, String)> =
        chosen.into_iter().map(|it| (it.name, it.trace)).collect();
    let unplayable = scenarios.len() - openings.len();
    for Opening { name, pieces, .. } in openings.into_iter().filter(|it| it.bytes > 0) {
        let trace = pieces.concat();
        if search.reached().any(|part| !held.contains(&part)) {
            held.extend(parts.held_by(&trace));
        }
        traces.push((name, trace));
    }
    traces.push(("improvised".to_owned(), improvised(&compiled.program, FIRST_SEED)));
    let coverage = Coverage::of(&parts, &held, &search, unplayable);
    let traces =
        traces.into_iter().map(|(name, trace)| (format!("traces/{name}.{EXTENSION}"), trace));
    let files = traces.chain([(coverage::PATH.to_owned(), coverage.listing())]).collect();
    Recorded { files, coverage }
}

/// The results are in the order of the items.
fn on_all_cores<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    Batch::new(None)
        .map(items.len() as u64, |index| work(&items[index as usize]))
        .unwrap_or_default()
}

/// Takes the excerpt that adds the most for its size, again and again, while one fits and adds anything.
fn choose(mut excerpts: Vec<Excerpt>, held: &mut BTreeSet<Part>, mut room: usize) -> Vec<Excerpt> {
    let mut chosen = Vec::new();
    loop {
        excerpts.retain_mut(|excerpt| {
            excerpt.adds.retain(|part| !held.contains(part));
            !excerpt.adds.is_empty() && excerpt.trace.len() <= room.min(limits::FILE_BYTES)
        });
        let cost = |index: &usize| excerpts[*index].trace.len() / excerpts[*index].adds.len();
        let Some(best) = (0..excerpts.len()).min_by_key(cost) else { return chosen };
        let best = excerpts.remove(best);
        room -= best.trace.len();
        held.extend(&best.adds);
        chosen.push(best);
    }
}

/// Takes pieces off the longest until all fit in so many bytes, or none can spare one.
fn shorten(openings: &mut [Opening], room: usize) {
    while openings.iter().map(|it| it.bytes).sum::<usize>() > room {
        let sparing = openings.iter_mut().filter(|it| it.pieces.len() > it.kept);
        let Some(longest) = sparing.max_by_key(|it| it.bytes) else { return };
        longest.bytes -= longest.pieces.pop().map_or(0, |piece| piece.len());
    }
}
