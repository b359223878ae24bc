//! The guard workload in our runtime, in hand-written Rust and in `bonsai-bt`.

#[path = "runtime/bonsai.rs"]
mod bonsai;
#[path = "../../crates/runtime/tests/runtime/guards.rs"]
mod guards;

use guards::{Guard, Guards};
use sandtable_runtime::Program;

use super::timing::{best_of, figure, timed};

const FLEE: i32 = 1;
const RELOAD: i32 = 2;
const AIM: i32 = 3;
const FIRE: i32 = 4;
const WALK: i32 = 5;
const WAIT: i32 = 6;

struct Workload {
    agents: i32,
    ticks: i32,
    checksum: u64,
}

const SMALL: Workload = Workload { agents: 1_000, ticks: 1_000, checksum: 0x196a_7fb0_b5d7_b89e };
const LARGE: Workload = Workload { agents: 100_000, ticks: 100, checksum: 0x470c_d29b_b5e2_c770 };

impl Workload {
    /// Nanoseconds for a tick of one agent, from a fresh start.
    fn time<T>(&self, start: impl Fn(&Guards) -> T, tick: impl Fn(&mut T, &mut Guards)) -> f64 {
        let mut guards = Guards::new(self.agents);
        let mut minds = start(&guards);
        let (seconds, ()) = timed(|| (0..self.ticks).for_each(|_| tick(&mut minds, &mut guards)));
        assert_eq!(guards.checksum(), self.checksum);
        seconds * 1e9 / f64::from(self.agents * self.ticks)
    }

    /// Ours, the hand-written and bonsai's.
    fn contest(&self, program: &Program, rounds: usize) -> [f64; 3] {
        let times @ [ours, by_hand, bonsai] = best_of(
            rounds,
            [
                &mut || self.time(|it| it.runtime(program), |runtime, it| runtime.tick(it)),
                &mut || {
                    self.time(
                        |it| vec![Mind::Fleeing; it.0.len()],
                        |all, it| each(all, it, Mind::tick),
                    )
                },
                &mut || self.time(bonsai::trees, |all, it| each(all, it, bonsai::tick)),
            ],
        );
        println!(
            "{} agents, ns for a tick of one: Sandtable {ours:.1}, by hand {by_hand:.1}, bonsai-bt {bonsai:.1}",
            self.agents
        );
        times
    }
}

fn each<T>(minds: &mut [T], guards: &mut Guards, tick: impl Fn(&mut T, &mut Guard)) {
    minds.iter_mut().zip(&mut guards.0).for_each(|(mind, guard)| tick(mind, guard));
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Flee,
    Engage,
    Patrol,
}

fn wanted(guard: &Guard) -> Branch {
    match (guard.health, guard.dist) {
        (..25, _) => Branch::Flee,
        (_, ..40) => Branch::Engage,
        _ => Branch::Patrol,
    }
}

/// Each with the ticks that it has had.
#[derive(Clone, Copy)]
enum Mind {
    Fleeing,
    Reloading(u8),
    Attacking(u8),
    Patrolling(u8),
}

impl Mind {
    fn tick(&mut self, guard: &mut Guard) {
        let action;
        (*self, action) = match (wanted(guard), *self) {
            (Branch::Flee, _) => (Self::Fleeing, FLEE),
            (Branch::Engage, Self::Reloading(had @ ..4)) => (Self::Reloading(had + 1), RELOAD),
            (Branch::Engage, Self::Attacking(had @ ..3)) => (Self::Attacking(had + 1), AIM),
            (Branch::Engage, Self::Attacking(3)) => (Self::Attacking(4), FIRE),
            (Branch::Engage, _) if guard.ammo <= 0 => (Self::Reloading(1), RELOAD),
            (Branch::Engage, _) => (Self::Attacking(1), AIM),
            (Branch::Patrol, Self::Patrolling(had @ ..8)) => (Self::Patrolling(had + 1), WALK),
            (Branch::Patrol, Self::Patrolling(had @ ..12)) => (Self::Patrolling(had + 1), WAIT),
            (Branch::Patrol, _) => (Self::Patrolling(1), WALK),
        };
        guard.act(action);
    }
}

pub fn measure() {
    let compiled = sandtable_compiler::compile(&sandtable_sketch::sketch(guards::PROJECT), None);
    assert_eq!(compiled.problems, []);
    let program = &compiled.program;
    // First, while the allocator has no freed memory to hand out again.
    figure("bytes_per_agent", bytes_per_agent(program));
    let [ours, by_hand, bonsai] = SMALL.contest(program, 15);
    figure("tick_vs_match", ours / by_hand);
    figure("bonsai_vs_tick", bonsai / ours);
    flight_recorder(program);
    let [ours, _, bonsai] = LARGE.contest(program, 3);
    figure("bonsai_vs_tick_100k", bonsai / ours);
}

/// The growth of the memory in use. A counting allocator would slow every other measurement, and most of all the peers'.
fn bytes_per_agent(program: &Program) -> f64 {
    const AGENTS: i32 = 100_000;
    let in_use = || memory_stats::memory_stats().expect("the system tells").physical_mem;
    let mut guards = Guards::new(AGENTS);
    let before = in_use();
    let mut runtime = guards.runtime(program);
    (0..LARGE.ticks).for_each(|_| runtime.tick(&mut guards));
    assert_eq!(guards.checksum(), LARGE.checksum);
    in_use().saturating_sub(before) as f64 / f64::from(AGENTS)
}

/// A minute of 250 agents at 20 ticks a second.
fn flight_recorder(program: &Program) {
    let mut bytes = 0;
    let minute = |is_recording: bool| {
        let mut guards = Guards::new(250);
        let mut runtime = guards.runtime(program);
        if is_recording {
            runtime.start_flight_recorder(2_400.0 / f64::from(program.ticks_per_second()), "");
        }
        let (seconds, ()) = timed(|| (0..1_200).for_each(|_| runtime.tick(&mut guards)));
        (seconds, runtime.flight_recording().map_or(0, |file| file.len()))
    };
    let mut recording = || {
        let seconds;
        (seconds, bytes) = minute(true);
        seconds
    };
    let [plain, recorded] = best_of(15, [&mut || minute(false).0, &mut recording]);
    figure("flight_overhead", recorded / plain);
    figure("flight_mb_a_minute", bytes as f64 / 1e6);
}
