//! The catalog, scenarios, and the promise that a run repeats.

use sandtable_model::Parameter;
use sandtable_rehearsal::Rehearsal;
use sandtable_sandbox::{Sandbox, rules};

use crate::{play, project, start};

#[test]
fn every_entry_of_the_catalog_is_implemented_and_in_the_manual() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/sandbox.md"));
    let argument = |parameter: &Parameter| match parameter.type_name.as_str() {
        "vector" => "Vector(1, 1)",
        "agent" => "b",
        "Door" => "NearestDoor()",
        "Pace" => "Run",
        "Posture" => "Crouching",
        _ => "1",
    };
    let catalog = rules().catalog;
    let actions = catalog.actions.iter().map(|it| (&it.name, &it.parameters));
    for (name, parameters) in
        actions.chain(catalog.predicates.iter().map(|it| (&it.name, &it.parameters)))
    {
        let arguments: Vec<&str> = parameters.iter().map(argument).collect();
        let story =
            play("(0, 0)", "(3, 0)", &format!("[{name}({})] -> [Say('on')]", arguments.join(", ")));
        assert!(story.ends_with("a says on"), "{name}: {story}");
        assert!(
            manual.as_ref().unwrap().contains(&format!("| `{name}(")),
            "docs/sandbox.md lacks {name}"
        );
    }
}

fn finish(mut rehearsal: Rehearsal<Sandbox>) -> u64 {
    while !rehearsal.is_over() {
        rehearsal.tick();
    }
    rehearsal.state_hash()
}

#[test]
fn the_same_seed_gives_the_same_run_and_a_clone_goes_on_the_same() {
    let duel = project(
        "(0, 0)",
        "(9, 2)",
        "a[TurnToTarget(b, 9)] -> [SprayFire(0.5)] -> [Wait(Random())] -> a
        behavior Other
        a[MoveTo(Vector(Random(5, 9), Random(-3, 3)))] -> a",
    );
    let (whole, mut broken) = (finish(start(&duel, 5)), start(&duel, 5));
    for _ in 0..10 {
        (0..23).for_each(|_| drop(broken.tick()));
        assert_eq!(finish(broken.clone()), whole);
    }
    assert_ne!(finish(start(&duel, 6)), whole);
}

#[test]
fn the_last_path_is_the_connectors_of_the_latest_transition() {
    let mut rehearsal = start(&project("(0, 0)", "(3, 0)", "x[] -> y[] -> c(true) -> z[]"), 1);
    (0..3).for_each(|_| drop(rehearsal.tick()));
    assert_eq!(rehearsal.last_path(rehearsal.world.bodies[0].agent, "Main", 0), ["y>c", "c>z"]);
}

#[test]
fn a_scenarios_mistakes_are_found_before_it_runs() {
    let project = project("(20, 2)", r#"(0, 0), set: {"calmnes": "1"}"#, "behavior Mian\n[]");
    let problems = sandtable_compiler::compile(&project, Some(rules())).problems;
    let found: Vec<_> = problems.iter().map(|it| (it.is_error(), it.remedy.as_str())).collect();
    assert_eq!(
        found,
        [
            (false, "Move it clear."),
            (true, "Did you mean `Mian`?"),
            (true, "Did you mean `calmness`?")
        ]
    );
}
