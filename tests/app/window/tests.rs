use egui::Key;
use sandtable_model::Scenario;
use sandtable_model::test::{Expectation, Test, When};

use super::{CTRL, Window, small_sample};

#[test]
#[ignore = "walks a long way through the window"]
fn a_test_is_written_and_run_and_its_failing_seed_opens_with_its_changes() {
    let mut window = Window::on(small_sample());
    window.click("room");
    window.click("Add a test");
    window.enter("Keeps calm");
    window.fill("Seeds of the test", "3");
    window.choose("When of expectation 1", "Never");
    window.choose("Who of expectation 1", "calm-defender");
    window.fill("Condition of expectation 1", "Is(Nervous)");
    window.click("Run the test");
    window.wait_for("3 of 3 runs");

    window.choose("Change some agents", "red");
    window.choose("Set an attribute or descriptor of change 1", "calmness");
    window.enter("0.1");
    assert!(window.shows("before the last edit"));
    window.keys(CTRL, Key::T);
    window.wait_for("0 passed, 1 failed");
    window.click("Open seed 2 of Keeps calm");
    let run = window.harness.state().rehearsal().unwrap();
    assert_eq!(
        run.called("calm-defender").next().unwrap().global("calmness").unwrap().as_float(),
        Some(0.1)
    );
    assert!(window.shows("Press Run to watch it"));

    window.keys(CTRL, Key::S);
    window.restart();
    let test = &window.project().named::<Scenario>("room").unwrap().1.tests[0];
    assert_eq!(
        (&*test.name, &test.expect[0].when, &*test.changes[0].who),
        ("Keeps calm", &When::Never, "red")
    );
}

#[test]
fn two_tests_of_one_name_keep_their_own_verdicts() {
    let mut project = small_sample();
    let (path, scenario) = project.named::<Scenario>("room").unwrap();
    let twin = |that: &str| Test {
        seeds: 1,
        seconds: Some(0.1),
        expect: vec![Expectation { who: "red".into(), when: When::Always, that: that.into() }],
        ..Test::new("Twin")
    };
    let scenario = Scenario { tests: vec![twin("false"), twin("true")], ..scenario.clone() };
    let path = path.to_owned();
    project.set(&path, scenario);
    let mut window = Window::on(project);
    window.keys(CTRL, Key::T);
    window.wait_for("1 passed, 1 failed");
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_delay_is_written_in_the_form_and_its_miss_says_how_late_it_was() {
    let mut window = Window::on(small_sample());
    window.click("room");
    window.click("Add a test");
    window.enter("Follows");
    window.fill("Seeds of the test", "1");
    window.fill("Seconds of the test", "2");
    window.choose("When of expectation 1", "Within");
    window.enter("Time() >= 1");
    window.fill("Seconds of expectation 1", "0.2");
    window.fill("Condition of expectation 1", "Time() >= 1.5");
    window.click("Run the test");
    window.wait_for("0 of 1 runs");
    window.click("Open seed 1 of Follows");
    assert!(window.shows("0.30 s too late"), "{:#?}", window.labels());

    window.keys(CTRL, Key::S);
    window.restart();
    let test = &window.project().named::<Scenario>("room").unwrap().1.tests[0];
    assert_eq!(test.expect[0].when, When::Within { seconds: 0.2, after: "Time() >= 1".into() });
}

#[test]
fn a_delay_after_another_agents_deed_is_chosen_from_menus() {
    let mut window = Window::on(small_sample());
    let scenario = |window: &Window| window.project().named::<Scenario>("room").unwrap().1.clone();
    let other = scenario(&window).agents[1].name.clone();
    window.click("room");
    window.click("Add a test");
    window.enter("Follows");
    window.choose("When of expectation 1", "Within");
    window.click("Change: choose what must hold");
    window.enter(&format!("for “{other}”"));
    window.enter("is stunned");
    let When::Within { after, .. } = &scenario(&window).tests[0].expect[0].when else { panic!() };
    assert_eq!(*after, format!(r#"Of("{other}", IsStunned())"#));
}
