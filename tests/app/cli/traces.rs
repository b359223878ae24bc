//! `why` on the trace of a game that has nothing to do with Sandtable's worlds.

use sandtable_runtime::{Fault, Host, HostCall, Program, Runtime, Spawn, Value};

use super::{Desk, assert_says};

/// Its catalog's one predicate is `Hunger`.
struct Game(i32);

impl Host for Game {
    fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
        Ok(self.0.into())
    }
}

/// The trace begins after 1,000 ticks. On tick 1,020 the cat gets hungry, and on 1,025 a kitten comes.
fn traced() -> Desk {
    let desk = Desk::new();
    desk.expect(0, "new p --own-game");
    std::fs::remove_dir_all(desk.0.path().join("p/assets")).unwrap();
    let catalog = r#"Catalog(predicates: [(name: "Hunger", returns: "int")])"#;
    desk.write("p/behaviors/catalog.ron", catalog);
    let behavior = r#"Behavior(name: "Main", variants: [(initial: "nap",
        elements: [Node(id: "nap"), Condition(id: "hungry", if: "Hunger() > 5"), Node(id: "beg")],
        connectors: [(from: "nap", to: "hungry"), (from: "hungry", to: "beg")])])"#;
    desk.write("p/behaviors/Main.ron", behavior);
    desk.expect(0, "export p --to json --out library.json");
    let mut runtime = Runtime::new(Program::from_json(&desk.read("library.json")).unwrap(), 1);
    let (cat, mut trace) = (runtime.spawn(&Spawn::new("Main").name("cat")).unwrap(), String::new());
    for tick in 1..=1_040 {
        runtime.tick(&mut Game(if tick < 1_020 { 3 } else { 8 }));
        match tick {
            1_000 => runtime.start_trace(),
            1_025 => drop(runtime.spawn(&Spawn::new("Main").name("kitten"))),
            1_030 => runtime.despawn(cat, &mut Game(0)),
            _ => trace += &runtime.take_trace(),
        }
    }
    desk.write("game.sandtrace", &trace);
    desk
}

#[test]
fn why_answers_with_what_the_game_said() {
    let desk = traced();
    let why = |code, rest: &str| desk.expect(code, &format!("why game.sandtrace {rest}"));
    let asked = why(0, "--project p --agent cat --tick 1010");
    assert_says(&asked.out, &["Not taken: `Hunger()` was 3, needed over 5."]);
    assert_eq!(asked.err, "");
    assert_says(&why(0, "--project p --agent kitten --tick 1026").out, &["`Hunger()` was 8"]);
    assert_says(&why(1, "--project p --agent cat --tick 5").err, &["from 1001 to 1040"]);
    assert_says(&why(1, "--agent cat --tick 1010").err, &["--project"]);
}

#[test]
fn an_edited_project_is_followed_until_it_decides_otherwise() {
    let desk = traced();
    let main = desk.read("p/behaviors/Main.ron");
    desk.write("p/behaviors/Main.ron", &main.replace("> 5", "> 9"));
    let line = "why game.sandtrace --project p --agent cat --tick 1020";
    let asked = desk.expect(0, line);
    assert_says(
        &asked.err,
        &["in the game's tick 1021 nothing more happens in the tick, but here cat asks Hunger()."],
    );
    assert_says(&asked.out, &["`Hunger()` was 8, needed over 9."]);
    desk.write("p/behaviors/Main.ron", &main.replace("nap", "doze"));
    assert_says(&desk.expect(1, line).err, &["game.sandtrace cannot be played", "exported from"]);
}
