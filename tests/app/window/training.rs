//! Tasks, scoring, objectives and lessons in the window.

use egui::Key;
use sandtable_model::{Project, Scenario};

use super::{Window, three_waits, with_file};

const SCENARIO: &str = "assets/scenarios/room.ron";

fn scored() -> Project {
    let text = r#"Scenario(map: "room", seconds: 2, agents: [(name: "guard", side: "blue", at: (1, 3), behavior: "Patrol")],
        scoring: (who: "guard", briefing: "Get low.", rules: [(name: "Crouching", counts: EachTime, that: "MyPosture() == Crouching", points: 7)]),
        tests: [(name: "He lives", seeds: 1, share: 1, expect: [(who: "guard", when: Always, that: "Health() > 0")])])"#;
    with_file(three_waits(), SCENARIO, text)
}

#[test]
fn a_lesson_opens_without_the_editor_and_ends_in_its_review() {
    let mut window = Window::on(scored());
    let (folder, path) = (window.folder.path(), window.folder.path().join("a.sandlesson"));
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sandtable"));
    assert!(
        command
            .arg("lesson")
            .arg(folder)
            .args(["room", "--out"])
            .arg(&path)
            .output()
            .unwrap()
            .status
            .success()
    );
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(super::files::Dropped(path)));
    window.wait_for("Get low.");
    assert!(!window.shows("Library") && !window.shows("Take over"));
    window.click("Start");
    window.key(Key::C);
    window.wait_for("Guard scores 7 in room");
    let moment =
        window.labels().into_iter().find(|it| it.ends_with("Crouching (once, +7)")).unwrap();
    window.click(&moment);
    window.wait_for("What was there");
    window.click("Try again");
    window.click("Discard this run");
    window.wait_for("Start");
}

#[test]
fn a_task_a_scoring_rule_and_an_objective_are_added_without_typing_a_formula() {
    let mut window = Window::on(scored());
    window.command("Objectives");
    window.click("Add an objective");
    window.enter("Stay alive");
    window.wait_for("It has no test.");
    window.click("Link a test");
    window.click("room: He lives");
    window.click("Run their 1 test");
    window.wait_for("Its 1 test passed.");
    window.click("room: He lives");
    window.fill("Name of the test", "He is unhurt");
    assert_eq!(window.project().manifest().unwrap().objectives[0].tests[0].test, "He is unhurt");

    window.click("Back to the scenario");
    window.fill("Task of guard", "move");
    window.click("Add a task for guard");
    window.click("Add a scoring rule");
    window.click("Time spent exposed");
    let scenario = window.project().get::<Scenario>(SCENARIO).unwrap();
    assert_eq!(
        (&*scenario.agents[0].orders.then[0].task, scenario.scoring.rules.len()),
        ("hold", 2)
    );
}
