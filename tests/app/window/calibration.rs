use egui::Key;
use sandtable::templates;
use sandtable_model::Population;

use super::{CTRL, Window, with_file};

const TIMID: &str = r#"Behavior(name: "Patrol", variants: [(
    initial: "start",
    elements: [Node(id: "start", do: "None()"), Condition(id: "fears", if: "calmness < 0.5"), Node(id: "quit", do: "RaiseHands()"), Node(id: "stay", do: "Wait(9)")],
    connectors: [(from: "start", to: "fears"), (from: "fears", to: "quit"), (from: "start", to: "stay")],
)])"#;
const FOLK: &str = r#"Population(attributes: [(name: "calmness", mean: 0.5, deviation: 0.15)])"#;
const ROOM: &str = r#"Scenario(seconds: 0.2, map: "room", agents: [(name: "guard", count: 4, population: "folk", side: "red", at: (2, 2), behavior: "Patrol")])"#;

#[test]
fn a_target_is_typed_and_one_button_finds_a_population_which_is_applied_as_one_edit() {
    let files = [
        ("behaviors/Patrol.ron", TIMID),
        ("populations/folk.ron", FOLK),
        ("assets/scenarios/room.ron", ROOM),
        ("assets/scenarios/yard.ron", r#"Scenario(map: "room")"#),
        ("assets/another.ron", r#"Experiment(scenario: "yard", runs: 1)"#),
    ];
    let project = files
        .iter()
        .fold(templates::starter("Test"), |project, (path, text)| with_file(project, path, text));
    let mean = |window: &Window| {
        window.project().named::<Population>("folk").unwrap().1.attributes[0].mean
    };
    let mut window = Window::on(project);
    window.click("Tune");
    window.click("Calibration");
    window.click("New target");
    window.write("30% surrender");
    window.click("Calibrate");
    window.wait_for("These values meet the target on fresh seeds.");
    window.keys(CTRL, Key::S);
    window.restart();
    window.click("Tune");
    window.click("Calibration");
    window.click("Apply 1 value");
    window.expect("These values are in the project now");
    // Three tenths of a normal distribution lie more than 0.52 deviations below its mean.
    assert!((mean(&window) - 0.579).abs() < 0.02, "{}", mean(&window));
    window.keys(CTRL, Key::Z);
    assert_eq!(mean(&window), 0.5);
    window.expect("Apply 1 value");
}
