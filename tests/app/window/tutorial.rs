//! `docs/tutorial.md`, step by step.

use egui::Key;
use sandtable::templates;
use sandtable_lab::Results;

use super::{CTRL, Window};

impl Window {
    fn add(&mut self, key: Key, text: &str) {
        self.key(key);
        self.enter(text);
    }

    fn new_behavior(&mut self, name: &str) {
        self.keys(CTRL, Key::N);
        self.enter(name);
    }
}

#[test]
#[ignore = "follows the whole tutorial, which takes long"]
fn the_tutorial_leads_from_an_empty_project_to_an_export() {
    let mut window = Window::on(templates::empty("sentry"));

    window.command("Reset the panels");
    window.click("Library");
    window.click("New map");
    window.enter("hut");
    window.stroke("Room", (4.0, 4.0), (12.0, 10.0));
    window.dab("Door", &[(4.0, 7.0)]);
    window.dab("Marker", &[(6.0, 7.0)]);

    window.new_behavior("Approach");
    window.double_click(window.at("Action (empty)"));
    window.enter("go to");
    window.enter("its post");
    window.key(Key::E);
    window.new_behavior("Sentry");
    window.add(Key::C, "enemy in sight");
    window.add(Key::N, "say");
    window.enter("Halt!");
    window.add(Key::N, "fire");
    window.key(Key::E);

    window.click("Library");
    window.click("New category");
    window.enter("Calmness");
    window.click("Add a descriptor");
    window.enter("Nervous");
    window.fill("Rule of Nervous", "calmness < 0.4");
    window.choose("Behavior", "Duplicate the variant…");
    window.choose("Descriptor of Calmness", "Nervous");
    window.click("Add the variant");
    window.click_on("Action FireShot()");
    window.click("Change: fire");
    window.enter("raise its hands");

    window.click("Tune");
    window.click("New population");
    window.enter("militia");
    window.choose("Add an attribute's spread", "calmness");
    window.fill("Mean of calmness", "0.5");
    window.fill("Deviation of calmness", "0.2");
    window.expect("Nervous 3");

    window.click("Draw");
    window.click("Map");
    window.dab("Agent", &[(10.0, 7.0)]);
    window.fill("Name of agent2", "sentry");
    window.fill("Side of sentry", "red");
    window.choose("Population of sentry", "militia");
    window.click("Body of sentry");
    window.fill("Facing of sentry", "180");
    window.click("Equipment of sentry");
    window.choose("Weapons of sentry", "Rifle");
    window.key(Key::Escape);

    window.stroke("Select", (2.0, 2.0), (0.0, 7.0));
    window.fill("Name of agent", "trainee");

    window.fill("Behavior of trainee", "Approach");
    window.choose("Ordered marker of trainee", "marker");
    assert_eq!(window.session().compiled().problems, []);

    window.click("hut");
    window.fill("Seconds", "10");
    window.click("Add a test");
    window.enter("Some give up");
    window.fill("Seeds of the test", "200");
    window.fill("Least share of the test", "0.2");
    window.fill("Greatest share of the test", "0.4");
    window.choose("When of expectation 1", "At the end");
    window.choose("Who of expectation 1", "sentry");
    window.fill("Condition of expectation 1", "HasGivenUp(Me())");
    window.keys(CTRL, Key::T);
    window.wait_for("1 passed, 0 failed");

    window.keys(CTRL, Key::S);
    window.click("Tune");
    window.click("New experiment");
    window.enter("nerve");
    window.fill("Runs of the experiment", "200");
    window.fill("Name of health", "gave up");
    window.choose("Agents of gave up", "sentry");
    window.fill("Value of gave up", "HasGivenUp(Me())");
    window.choose("Add a factor", "A population's mean");
    window.click("Start");
    window.wait_for("Export results");
    let stored = window.folder.path().join(".sandtable/nerve.sandlab");
    let results = Results::read(&std::fs::read_to_string(stored).unwrap()).unwrap();
    let shares = [0, 1, 2].map(|level| results.estimate(0, level).unwrap().mean);
    assert!(shares[0] > 0.65 && (0.15..0.45).contains(&shares[1]) && shares[2] < 0.1, "{shares:?}");

    window.choose("Export", "Export for .NET (C#)…");
    window.choose_own_folder();
    window.wait_for("Exported");
    assert!(window.folder.path().join("sentry-csharp/traces/scenario-hut.sandtrace").is_file());
}
