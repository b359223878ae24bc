//! The benchmark's guards: their checksum, and what an agent costs.

use sandtable_runtime::{Program, Runtime};

use crate::guards::{Guards, PROJECT};

fn program() -> Program {
    let compiled = sandtable_compiler::compile(&sandtable_sketch::sketch(PROJECT), None);
    assert_eq!(compiled.problems, []);
    compiled.program
}

fn played(program: &Program, guards: &mut Guards, ticks: u32) -> Runtime {
    let mut runtime = guards.runtime(program);
    (0..ticks).for_each(|_| runtime.tick(guards));
    runtime
}

#[test]
fn it_gives_the_benchmarks_checksum() {
    let mut guards = Guards::new(10);
    played(&program(), &mut guards, 100);
    assert_eq!(guards.checksum(), 0x2973_672b_c95c_564a);
}

#[test]
fn an_agent_takes_at_most_256_bytes_and_a_steady_tick_allocates_nothing() {
    const AGENTS: i64 = 200;
    let (program, mut guards, mut runtime) = (program(), Guards::new(AGENTS as i32), None);
    // The first tick lowers the program, once for all its runs.
    played(&program, &mut Guards::new(1), 1);
    let held = allocation_counter::measure(|| runtime = Some(played(&program, &mut guards, 300)));
    // An allocator adds about 16 bytes to each block.
    let bytes = (held.bytes_current + 16 * held.count_current) / AGENTS;
    assert!(bytes <= 256, "{bytes} bytes an agent");
    let mut runtime = runtime.unwrap();
    let steady = allocation_counter::measure(|| (0..100).for_each(|_| runtime.tick(&mut guards)));
    assert_eq!(steady.count_total, 0);
}
