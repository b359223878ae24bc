//! How a tick's cost grows with the number of agents at equal density: `cargo bench -p sandtable-sandbox`.
//!
//! Each agent has a block of 25 by 25 m with a house on it, and two sides alternate. They wander,
//! look and shout, so that sight, hearing, planning and avoidance all have work.

use std::fmt::Write;
use std::time::Instant;

use sandtable_model::Scenario;

const BLOCK_M: usize = 25;
const SECONDS: u32 = 3;

fn microseconds_to_a_tick([columns, rows]: [usize; 2]) -> Result<f64, std::fmt::Error> {
    let (mut walls, mut agents) = (String::new(), String::new());
    for nth in 0..columns * rows {
        let [x, y] = [nth % columns, nth / columns].map(|it| it * BLOCK_M);
        let corners = [(x + 8, y + 8), (x + 18, y + 8), (x + 18, y + 18), (x + 8, y + 18)];
        for side in 0..4 {
            write!(walls, "(from: {:?}, to: {:?}),", corners[side], corners[(side + 1) % 4])?;
        }
        write!(
            agents,
            r#"(name: "a{nth}", side: "s{}", at: ({x}, {y}), behavior: "Main"),"#,
            nth % 2
        )?;
    }
    let project = sandtable_sketch::sketch(&format!(
        "file assets/town.ron Map(walls: [{walls}])
        file assets/walk.ron Scenario(map: \"town\", seconds: {SECONDS}, agents: [{agents}])
        a[MoveTo(OrderedPlace() + Vector(Random(-6, 6), Random(-6, 6)), Walk, 0)] -> [Say(VisibleEnemy())] -> a"
    ));
    let compiled = sandtable_compiler::compile(&project, Some(sandtable_sandbox::rules()));
    let (path, scenario) = project.named::<Scenario>("walk").expect("it was just made");
    let time = |_| {
        let mut rehearsal = sandtable_sandbox::start(&project, &compiled, path, scenario, 1)
            .expect("it has no errors");
        let began = Instant::now();
        while !rehearsal.is_over() {
            rehearsal.tick();
        }
        assert!(rehearsal.stops.is_empty());
        began.elapsed().as_secs_f64() * 1e6 / rehearsal.length as f64
    };
    Ok((0..(20_000 / (columns * rows)).clamp(1, 20)).map(time).fold(f64::MAX, f64::min))
}

fn main() -> std::fmt::Result {
    let mut before = None;
    for blocks in [[10, 10], [40, 25], [100, 100]] {
        let microseconds = microseconds_to_a_tick(blocks)?;
        let growth = before
            .replace(microseconds)
            .map(|it| format!(", {:.1} times the last", microseconds / it));
        println!(
            "{:>6} agents: {microseconds:>8.0} µs a tick{}",
            blocks[0] * blocks[1],
            growth.unwrap_or_default()
        );
    }
    Ok(())
}
