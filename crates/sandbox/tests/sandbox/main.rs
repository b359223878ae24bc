//! Stories on small maps, with the usual numbers. Each rule is tried on both of its sides.

mod arguments;
mod attention;
mod climbing;
mod crowds;
mod custody;
mod doors;
mod formations;
mod grenades;
mod hearing;
mod items;
mod moving;
mod places;
mod playing;
mod problems;
mod reference;
mod repeating;
mod rooms;
mod runs;
mod scenarios;
mod sight;
mod stand_ins;
mod street;
mod tasks;
mod weapons;

use sandtable_model::{Project, Scenario};
use sandtable_rehearsal::Rehearsal;
use sandtable_sandbox::{Sandbox, rules};

/// A room from (20, 0) to (24, 4), of which the door and the material of the west wall are left open.
fn hut(material: &str, door: &str) -> String {
    format!(
        "walls: [(from: (20, 0), to: (20, 4), material: {material}), (from: (20, 0), to: (24, 0)),
            (from: (24, 0), to: (24, 4)), (from: (24, 4), to: (20, 4))],
        doors: [(name: \"front\", from: (20, 0.5), to: (20, 1.5), state: {door})]"
    )
}

/// `a` is blue and runs `Main`. `b` is red, runs `Other` and is the global `b`. Both face east.
#[derive(Clone)]
struct Stage {
    map: String,
    a: String,
    b: String,
    more_agents: String,
    more: String,
    seconds: u32,
    seed: u64,
}

/// Each of `a` and `b` is a place, and then any other fields.
fn stage(a: &str, b: &str) -> Stage {
    let [map, more_agents, more] = [const { String::new() }; 3];
    Stage { map, a: a.into(), b: b.into(), more_agents, more, seconds: 10, seed: 1 }
}

fn alone(a: &str) -> Stage {
    stage(a, "(-90, -90), facing: 180")
}

impl Stage {
    fn on(self, map: &str) -> Self {
        Self { map: map.into(), ..self }
    }

    /// Further fields of the scenario.
    fn with(self, more: &str) -> Self {
        Self { more: more.into(), ..self }
    }

    fn and(self, more_agents: &str) -> Self {
        Self { more_agents: more_agents.into(), ..self }
    }

    fn lasting(self, seconds: u32) -> Self {
        Self { seconds, ..self }
    }

    fn seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    fn project(&self, story: &str) -> Project {
        let Self { map, a, b, more_agents, more, seconds, .. } = self;
        let map = format!("file assets/field.ron Map({map})");
        let scenario = format!(
            "file assets/test.ron Scenario(map: \"field\", seconds: {seconds}, agents: [
                (name: \"a\", side: \"blue\", behavior: \"Main\", at: {a}),
                (name: \"b\", side: \"red\", behavior: \"Other\", at: {b}), {more_agents}], {more})"
        );
        let [map, scenario] = [map, scenario].map(|it| it.replace('\n', " "));
        let other = if story.contains("behavior Other") { "" } else { "behavior Other\n[]" };
        sandtable_sketch::sketch(&format!(
            "{map}\n{scenario}\nglobal b: agent = Agent(2)\n{story}\n{other}"
        ))
    }

    fn start(&self, story: &str) -> Rehearsal {
        let project = self.project(story);
        let compiled = sandtable_compiler::compile(&project, Some(rules()));
        assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
        let (path, scenario) = project.named::<Scenario>("test").unwrap();
        sandtable_worlds::FACTORY
            .start_scenario(&project, &compiled, path, scenario, self.seed)
            .unwrap()
    }

    fn play(&self, story: &str) -> String {
        run(&mut self.start(story), u64::MAX)
    }

    /// The world at the end.
    fn after(&self, story: &str) -> Sandbox {
        let mut rehearsal = self.start(story);
        run(&mut rehearsal, u64::MAX);
        rehearsal.sandbox().clone()
    }

    #[track_caller]
    fn check(&self, story: &str, expected: &str) {
        assert_eq!(self.play(story), expected, "a at {}, b at {}: {story}", self.a, self.b);
    }

    /// All that `a` says.
    fn says(&self, story: &str) -> String {
        let story = self.play(story);
        story
            .split("; ")
            .filter_map(|line| Some(line.split_once(" a says ")?.1))
            .collect::<Vec<_>>()
            .join("; ")
    }

    /// The value of an expression for `a`, some seconds after `b` has begun a deed.
    fn senses(&self, deed: &str, seconds: f64, expression: &str) -> String {
        self.says(&format!("[Wait({seconds})] -> [Say({expression})]\nbehavior Other\n[{deed}]"))
    }

    /// After how many ticks a lasting action of `a` ends, and whether it failed.
    #[track_caller]
    fn ends(&self, action: &str) -> (u32, bool) {
        let story = self.play(&format!("[{action}] -> [Say(Failed())]"));
        let end = story.split("; ").find_map(|line| line.split_once(" a says "));
        end.map(|(tick, failed)| (tick.parse().unwrap(), failed == "true"))
            .unwrap_or_else(|| panic!("{story}"))
    }
}

trait InSandbox {
    fn sandbox(&self) -> &Sandbox;
}

impl InSandbox for Rehearsal {
    fn sandbox(&self) -> &Sandbox {
        self.world.downcast().unwrap()
    }
}

/// The story of some ticks, each line after the number of ticks before it.
fn run(rehearsal: &mut Rehearsal, ticks: u64) -> String {
    let mut told = Vec::new();
    for _ in 0..ticks {
        if rehearsal.is_over() {
            break;
        }
        let tick = rehearsal.runtime.ticks();
        let lines = rehearsal.tick().into_iter().filter(|line| !line.text.starts_with("starts"));
        told.extend(lines.map(|line| format!("{tick} {line}").replace('"', "")));
    }
    told.join("; ")
}

#[track_caller]
fn assert_tells(story: &str, part: &str) {
    assert!(story.contains(part), "no `{part}` in: {story}");
}
