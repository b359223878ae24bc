//! The village, a realistic project, in our runtime, in hand-written Rust and in `bonsai-bt`.

#[path = "village/bonsai.rs"]
mod bonsai;
#[path = "village/by_hand.rs"]
mod by_hand;
#[path = "village/exports.rs"]
mod exports;
#[path = "village/host.rs"]
mod host;
#[path = "village/peer.rs"]
mod peer;
#[path = "village/world.rs"]
mod world;

use std::path::{Path, PathBuf};

use sandtable_model::Project;
use sandtable_runtime::Program;
use world::Village;

use super::timing::{best_of, figure, timed};

struct Workload {
    agents: usize,
    ticks: usize,
    checksum: u64,
}

const SMALL: Workload = Workload { agents: 1_000, ticks: 1_000, checksum: 0x6091_0c03_c37b_cf61 };
const LARGE: Workload = Workload { agents: 100_000, ticks: 200, checksum: 0x0486_a6ea_ecb0_1921 };

impl Workload {
    /// Nanoseconds for a tick of one agent, with the game's own work.
    fn time<T>(
        &self,
        village: &mut Village,
        minds: &mut T,
        tick: impl Fn(&mut T, &mut Village),
    ) -> f64 {
        let (seconds, ()) = timed(|| {
            for _ in 0..self.ticks {
                village.update();
                tick(minds, village);
            }
        });
        assert_eq!(village.checksum(), self.checksum);
        seconds * 1e9 / (self.agents * self.ticks) as f64
    }

    fn time_anew<T>(&self, mut minds: T, tick: impl Fn(&mut T, &mut Village)) -> f64 {
        self.time(&mut Village::new(self.agents), &mut minds, tick)
    }

    fn time_typed(&self, program: &Program) -> f64 {
        self.time_anew(host::Minds::new(program, self.agents), host::Minds::tick)
    }

    fn time_bonsai(&self) -> f64 {
        self.time_anew(peer::Minds::new(self.agents, bonsai::Villager::new), peer::Minds::tick)
    }

    /// Ours with typed calls and with values, the hand-written, and bonsai's.
    fn contest(&self, program: &Program, rounds: usize) -> [f64; 4] {
        let count = self.agents;
        let times @ [ours, with_values, by_hand, bonsai] = best_of(
            rounds,
            [
                &mut || self.time_typed(program),
                &mut || {
                    self.time_anew(host::Minds::new(program, count), host::Minds::tick_with_values)
                },
                &mut || {
                    self.time_anew(
                        peer::Minds::new(count, by_hand::Villager::default),
                        peer::Minds::tick,
                    )
                },
                &mut || self.time_bonsai(),
            ],
        );
        println!(
            "{count} villagers, ns for a tick of one: Sandtable {ours:.1}, with values {with_values:.1}, by hand {by_hand:.1}, bonsai-bt {bonsai:.1}"
        );
        times
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/village")
}

fn program() -> Program {
    let compiled =
        sandtable_compiler::compile(&Project::read(&folder().join("project")).unwrap(), None);
    assert_eq!(compiled.error_count(), 0, "{:?}", compiled.problems);
    compiled.program
}

pub use exports::measure as measure_exports;

pub fn measure() {
    let program = &program();
    // First, while the allocator has no freed memory to hand out again.
    figure("village_bytes_per_agent", bytes_per_agent(program));
    let [ours, with_values, by_hand, bonsai] = SMALL.contest(program, 15);
    figure("village_vs_match", ours / by_hand);
    figure("village_values_vs_match", with_values / by_hand);
    figure("bonsai_vs_village", bonsai / ours);
    let [ours, _, _, bonsai] = LARGE.contest(program, 2);
    figure("bonsai_vs_village_100k", bonsai / ours);
    flight_recorder(program);
}

/// The growth of resident memory by the end of the run.
fn bytes_per_agent(program: &Program) -> f64 {
    let in_use = || memory_stats::memory_stats().expect("the system tells").physical_mem;
    let mut village = Village::new(LARGE.agents);
    let before = in_use();
    let mut minds = host::Minds::new(program, LARGE.agents);
    LARGE.time(&mut village, &mut minds, host::Minds::tick);
    in_use().saturating_sub(before) as f64 / LARGE.agents as f64
}

/// As many ticks of 250 agents as a minute has at 20 a second.
fn flight_recorder(program: &Program) {
    let minute = |is_recording: bool| {
        let (mut village, mut minds) = (Village::new(250), host::Minds::new(program, 250));
        if is_recording {
            minds.0.start_flight_recorder(240.0, "");
        }
        let (seconds, ()) = timed(|| {
            for _ in 0..1_200 {
                village.update();
                minds.tick(&mut village);
            }
        });
        (seconds, minds.0.flight_recording().map_or(0, |file| file.len()))
    };
    let [plain, recorded] = best_of(15, [&mut || minute(false).0, &mut || minute(true).0]);
    figure("village_flight_overhead", recorded / plain);
    figure("village_flight_mb_a_minute", minute(true).1 as f64 / 1e6);
}
