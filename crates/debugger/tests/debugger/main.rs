//! The debugger, on small stories in the sandbox.

mod breakpoints;
mod cases;
mod changing;
mod overview;
mod recordings;
mod stand_ins;
mod stepping;
mod stock_parts;
mod time;
mod timers;
mod verdicts;
mod worker;

use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_debugger::{
    Debugger, Edited, FrameRef, Part, Setup, StepCommand, WorldFactory, shown,
};
use sandtable_model::Project;
use sandtable_runtime::AgentId;

type Run = Debugger;

const A: AgentId = AgentId(1);
const B: AgentId = AgentId(2);
const WORLD_FACTORY: WorldFactory = WorldFactory { compile, ..sandtable_worlds::FACTORY };

/// Two agents who walk, talk and call behaviors at random, for ever.
const BUSY: &str = "global n: int
    a[n = n + 1; Roam(Random(8))] -> b(n % 3 == 0) -> c[Say(n)] -> a
    a -> a
    behavior Roam(far: float)
    go[MoveTo(Vector(far, Random(4)), Run)] -> rest[Wait(Random(0.3))] -> end
    behavior Other
    a[Roam(Random(8))] -> a";

fn compile(project: &Project) -> Compiled {
    sandtable_compiler::compile(project, Some(sandtable_sandbox::rules()))
}

/// `a` runs `Main` and faces a hut, 20 m east. `b`, its enemy, runs `Other` behind the hut's door.
fn project_with(story: &str, door: &str, scenario: &str) -> Project {
    let other = if story.contains("behavior Other") { "" } else { "behavior Other\n[]" };
    sandtable_sketch::sketch(&format!(
        "file assets/field.ron Map(walls: [(from: (20, 0), to: (20, 4)), (from: (20, 0), to: (24, 0)), \
            (from: (24, 0), to: (24, 4)), (from: (24, 4), to: (20, 4))], \
            doors: [(name: \"front\", from: (20, 0.5), to: (20, 1.5), state: {door})])
        file assets/test.ron Scenario(map: \"field\", seconds: 4000, {scenario} agents: [\
            (name: \"a\", side: \"blue\", behavior: \"Main\", at: (0, 1)), \
            (name: \"b\", side: \"red\", behavior: \"Other\", at: (22, 1), grenades: {{Stun: 1}})])
        file behaviors/descriptors.ron Descriptors(categories: [(name: \"Mood\", descriptors: [\
            (name: \"Calm\", while: \"fear < 0.5\"), (name: \"Nervous\", while: \"fear >= 0.5\")])])
        global fear: float
        global b: agent = Agent(2)
        {story}
        {other}"
    ))
}

fn project(story: &str) -> Project {
    project_with(story, "Shut", "")
}

fn start_in(project: &Project) -> Run {
    let compiled = compile(project);
    assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
    let setup = Setup { scenario: "assets/test.ron".into(), seed: 3, ..Setup::default() };
    Debugger::start(WORLD_FACTORY, project, Arc::new(compiled), setup).unwrap()
}

fn start(story: &str) -> Run {
    start_in(&project(story))
}

fn after(ticks: u64, story: &str) -> Run {
    let mut run = start(story);
    run.seek(ticks);
    run
}

fn edit(run: &mut Run, story: &str) -> Edited {
    let project = project(story);
    run.edit(&project, &Arc::new(compile(&project)))
}

/// `id` in `Main`, or `Behavior:id`.
fn part(name: &str) -> Part {
    let (behavior, id) = name.split_once(':').unwrap_or(("Main", name));
    Part { behavior: behavior.into(), variant: 0, id: id.into() }
}

fn hash(run: &Run) -> u64 {
    run.rehearsal().state_hash()
}

fn watch(run: &Run, text: &str) -> String {
    let frame = run.halt().and_then(|it| it.frame).unwrap_or_default();
    run.state()
        .watch(A, frame, text)
        .map_or_else(|it| it, |it| shown(run.rehearsal().runtime.look(), &it))
}

/// Runs until it stops, or for ten seconds, and says where it is.
fn go_on(run: &mut Run) -> String {
    let _ = (0..300).all(|_| run.advance());
    let name = |agent| run.rehearsal().runtime.agent(agent).unwrap().name();
    let halt = run.halt().map_or_else(String::new, |it| format!(" {} {}", name(it.agent), it.text));
    format!("{}{halt}", run.moment().tick)
}

fn step(run: &mut Run, step: StepCommand) -> String {
    run.aim(step, A, run.halt().and_then(|it| it.frame).unwrap_or_default());
    go_on(run)
}

/// The ids of `a`'s nodes, from the base of its stack.
fn stack(run: &Run) -> Vec<&str> {
    run.rehearsal().runtime.agent(A).unwrap().stacks().flatten().map(|it| it.site().id).collect()
}
