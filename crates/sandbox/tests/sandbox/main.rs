//! Stories on one small map, with the numbers of `docs/sandbox.md`.

mod actions;
mod runs;
mod senses;

use sandtable_model::{Project, Scenario};
use sandtable_rehearsal::Rehearsal;
use sandtable_sandbox::{Sandbox, rules};

/// A shut room from (20, 0) to (24, 4) with a door in its west wall, and a box from (-6, -1) to (-5, 1).
const MAP: &str = "file assets/field.ron Map(\
    walls: [(from: (20, 0), to: (24, 0)), (from: (24, 0), to: (24, 4)), (from: (24, 4), to: (20, 4)),\
        (from: (20, 4), to: (20, 3)), (from: (20, 1), to: (20, 0))],\
    doors: [(from: (20, 1), to: (20, 3))], cover: [(from: (-5, 1), to: (-6, -1))])";

/// `a` is blue and runs `Main`. `b` is red, runs `Other` and is the global `b`. Both face east.
fn project(a: &str, b: &str, story: &str) -> Project {
    let other = if story.contains("behavior Other") { "" } else { "behavior Other\n[]" };
    sandtable_sketch::sketch(&format!(
        "{MAP}
        file assets/test.ron Scenario(map: \"field\", seconds: 10, agents: [\
            (name: \"a\", side: \"blue\", behavior: \"Main\", at: {a}),\
            (name: \"b\", side: \"red\", behavior: \"Other\", at: {b})])
        global b: agent = Agent(2)
        {story}
        {other}"
    ))
}

fn start(project: &Project, seed: u64) -> Rehearsal<Sandbox> {
    let compiled = sandtable_compiler::compile(project, Some(rules()));
    assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
    let (path, scenario) = project.named::<Scenario>("test").unwrap();
    sandtable_sandbox::start(project, &compiled, path, scenario, seed).unwrap()
}

/// The story of ten seconds, each line after the number of ticks before it.
fn play(a: &str, b: &str, story: &str) -> String {
    let (mut rehearsal, mut told) = (start(&project(a, b, story), 1), Vec::new());
    while !rehearsal.is_over() {
        let tick = rehearsal.runtime.ticks();
        let lines = rehearsal.tick().into_iter().filter(|line| !line.text.starts_with("starts"));
        told.extend(
            lines.map(|line| format!("{tick} {} {}", line.agent, line.text.replace('"', ""))),
        );
    }
    told.join("; ")
}

#[track_caller]
fn check(a: &str, b: &str, story: &str, expected: &str) {
    assert_eq!(play(a, b, story), expected, "a at {a}, b at {b}: {story}");
}
