use egui::Key;
use sandtable::templates;
use sandtable_lab::Results;

use super::{CTRL, Window, with_file};

const COIN: &str = r#"Behavior(name: "Patrol", variants: [(
    initial: "start",
    elements: [
        Node(id: "start", do: "None()"), Condition(id: "dares", if: "Chance(ODDS)"),
        Node(id: "quit", do: "RaiseHands()"), Node(id: "stay", do: "Wait(9)"), Node(id: "late", do: "Say(1)"),
    ],
    connectors: [(from: "start", to: "dares"), (from: "dares", to: "quit"), (from: "start", to: "stay"), (from: "stay", to: "late")],
    positions: {"start": (0, 0), "dares": (0, 100), "quit": (0, 200), "stay": (200, 100), "late": (200, 200)},
)])"#;
const GLOBALS: &str = r#"Globals(constants: [(name: "ODDS", type: "float", value: "0.5")])"#;

impl Window {
    fn stored_results(&self) -> Results {
        Results::read(
            &std::fs::read_to_string(self.folder.path().join(".sandtable/quits.sandlab")).unwrap(),
        )
        .unwrap()
    }
}

fn with_an_experiment() -> Window {
    let project = with_file(templates::starter("Test"), "behaviors/Patrol.ron", COIN);
    let project =
        with_file(project, "behaviors/Spare.ron", &super::PATROL.replace("Patrol", "Spare"));
    let mut window = Window::on(with_file(project, "behaviors/globals.ron", GLOBALS));
    window.click("New experiment");
    window.enter("quits");
    window.fill("Seconds of the experiment", "1");
    window.fill("Runs of the experiment", "8");
    window.fill("Name of health", "gave up");
    window.fill("Value of gave up", "HasGivenUp(Me())");
    window.choose("Add a factor", "A constant");
    window.fill("Levels of constant", "0; 1");
    window.click("Start");
    window.wait_for("Export results");
    window
}

#[test]
#[ignore = "walks a long way through the window"]
fn an_experiment_is_made_run_read_and_exported_and_any_run_opens_with_its_levels() {
    let mut window = with_an_experiment();
    window.expect("Plot of runs by gave up");
    window.click("Summary");
    for text in ["16 runs", "0 (0 to 0.32)", "1 (0.68 to 1)"] {
        window.expect(text);
    }
    for (view, text) in [
        ("By factor", "Plot of gave up by constant"),
        ("Histogram", "Plot of runs by gave up"),
        ("Difference", "clearly more"),
    ] {
        window.click(view);
        window.expect(text);
    }
    let file = window.folder.path().join("report");
    window.choose("Export results", "Web page with tables and plots…");
    window.enter(file.to_str().unwrap());
    assert!(
        std::fs::read_to_string(file.with_extension("html")).unwrap().contains("<h2>gave up</h2>")
    );

    window.click("Runs");
    window.click("Open seed 3 of constant 1");
    window.key(Key::F5);
    window.wait_for("ended at");
    let hash = window.harness.state().rehearsal().unwrap().state_hash();
    assert_eq!(format!("{hash:016x}"), window.stored_results().row(1, 2).unwrap().state_hash);
    assert!(!window.shows("Reset to run that") && !window.shows("Before your edit"));
}

#[test]
#[ignore = "walks a long way through the window"]
fn fewer_runs_and_other_levels_drop_no_finished_run() {
    let mut window = with_an_experiment();
    let first = window.stored_results();
    let start = |window: &mut Window, field, text| {
        window.fill(field, text);
        window.click("Start");
        window.wait_for("Export results");
    };
    start(&mut window, "Runs of the experiment", "3");
    window.expect("6 runs");
    assert_eq!(window.stored_results(), first);
    start(&mut window, "Levels of constant", "0.5");
    assert_eq!(window.stored_results().rows.len(), 3);
    start(&mut window, "Levels of constant", "0; 1");
    assert_eq!(window.stored_results(), first);
}

#[test]
#[ignore = "walks a long way through the window"]
fn an_export_asks_before_it_replaces_the_users_file_or_one_that_the_picker_did_not_ask_about() {
    let mut window = with_an_experiment();
    let typed = window.folder.path().join("table");
    let file = typed.with_extension("csv");
    std::fs::write(&file, "mine").unwrap();
    for (answer, begins) in
        [("Cancel", "mine"), ("Replace", "constant,run"), ("Cancel", "constant,run")]
    {
        window.choose("Export results", "CSV with a row for each run…");
        window.enter(typed.to_str().unwrap());
        window.expect("table.csv exists already");
        window.click(answer);
        assert!(std::fs::read_to_string(&file).unwrap().starts_with(begins));
    }
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_results_of_a_project_with_no_folder_outlive_the_window_and_follow_it_into_one() {
    let (mut window, shelf) = (with_an_experiment(), tempfile::tempdir().unwrap());
    let project = window.project().clone();
    let restart = |window: &mut Window| {
        let session = sandtable_project::Session::new(project.clone(), sandtable::worlds::rules);
        window.harness = super::builder()
            .build_eframe(|context| super::app(context, Some(session)).with_recovery(shelf.path()));
        window.settle();
        window.click("Experiment quits");
    };
    restart(&mut window);
    window.click("Start");
    window.wait_for("Export results");
    restart(&mut window);
    window.expect("Export results");
    window.keys(CTRL, Key::S);
    window.enter(shelf.path().join("saved").to_str().unwrap());
    assert!(shelf.path().join("saved/.sandtable/quits.sandlab").exists());
}

#[test]
#[ignore = "walks a long way through the window"]
fn results_follow_a_rename_and_a_run_whose_level_has_gone_is_not_opened() {
    let mut window = with_an_experiment();
    window.fill("Name of the experiment", "yields");
    window.expect("16 runs");
    assert!(window.folder.path().join(".sandtable/yields.sandlab").exists());
    window.fill("Levels of constant", "1; 0.5");
    window.click("Runs");
    window.click("Open seed 1 of constant 0");
    window.expect("no longer has the scenario and levels of that run");
}

#[test]
#[ignore = "walks a long way through the window"]
fn results_outlive_a_restart_are_resumed_for_more_runs_and_turn_stale() {
    let mut window = with_an_experiment();
    window.keys(CTRL, Key::S);
    window.restart();
    window.click("Experiment quits");
    window.expect("16 runs");
    window.fill("Runs of the experiment", "10");
    window.click("Resume");
    window.wait_for("Export results");
    assert_eq!(window.stored_results().rows.len(), 20);

    window.click("Coverage");
    window.expect("Spare: never entered");
    window.click("Patrol: 1 of 4 connectors never fired");
    window.expect("Coverage in quits");
    window.click("Action Wait(9)");
    window.key(Key::ArrowRight);
    window.click("Experiments");
    assert!(!window.shows("Stale"));
    window.click("Chart");
    window.click("Action Say(1)");
    window.key(Key::Delete);
    window.click("Experiments");
    window.expect("Stale");
}
