//! The first launch, the welcome and the tour.

use egui::Key;
use sandtable::{templates, worlds};
use sandtable_model::Project;

use super::{CTRL, Window, builder};

const WELCOME: &str = "Welcome to Sandtable";

fn first_launch() -> Window {
    Window::first_launch(builder().with_size([1280.0, 720.0]))
}

fn on_tour() -> Window {
    let mut window = first_launch();
    window.click("Take the tour");
    window
}

impl Window {
    fn next_step(&mut self, afterword: &str) {
        self.expect(afterword);
        self.click("Next step");
    }

    /// In the picker that is open.
    pub(super) fn choose_own_folder(&mut self) {
        let folder = self.folder.path().to_owned();
        self.go_to(&folder);
        self.click("Choose");
    }
}

#[test]
fn the_first_launch_is_one_click_from_running_the_museum() {
    let mut window = first_launch();
    window.expect(WELCOME);
    window.expect("Chart of Guard");
    window.click("Run");
    assert!(window.debugger().setup().scenario.ends_with("museum.ron"));
    assert!(window.debugger().moment().tick > 0);
    assert!(!window.shows(WELCOME));
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_welcome_leads_to_each_kind_of_project_and_lists_the_recent_ones() {
    let mut window = Window::on(templates::starter("Mine"));
    assert!(!window.shows(WELCOME), "it is for those who have no project yet");
    let own = window.folder.path().file_name().unwrap().to_str().unwrap().to_owned();
    for (offer, behavior) in [
        ("Open the shop sample", "KeepShop"),
        ("New project for your own game", "Main"),
        ("Open the office sample", "Defend"),
        ("New project", "Patrol"),
        (&own, "Patrol"),
    ] {
        window.command("Welcome");
        window.click(offer);
        window.behavior(behavior);
        assert!(!window.shows(WELCOME));
    }
    assert_eq!(window.session().folder(), Some(window.folder.path()));
    window.command("Welcome");
    window.key(Key::Escape);
    assert!(!window.shows(WELCOME));
}

#[test]
fn a_scenario_that_is_asked_for_too_early_says_what_comes_first() {
    let mut window = Window::on(templates::empty("Empty"));
    window.click("New scenario");
    window.expect("Open or add a behavior first");
}

#[test]
fn the_projects_inside_the_binary_have_no_problems() {
    let all: [Project; 3] = [templates::museum(), templates::shop(), templates::empty("Empty")];
    for project in all {
        assert_eq!(worlds::compile(&project).problems, []);
    }
}

#[test]
fn a_chart_that_is_too_large_to_read_whole_is_shown_in_part_until_it_is_fitted() {
    let mut window = first_launch();
    window.click("Open the office sample");
    window.command("FireBursts");
    let is_whole = |window: &Window| {
        let parts = window.labels().into_iter().filter(|it| it.starts_with("Call "));
        { parts }.all(|it| window.rect("Canvas").contains_rect(window.rect(&it)))
    };
    assert!(!is_whole(&window));
    window.key(Key::F);
    assert!(is_whole(&window));
}

#[test]
fn the_keys_are_listed_and_a_button_tells_its_own() {
    let mut window = Window::on(templates::starter("Mine"));
    window.harness.hover_at(window.at("Reset the run"));
    window.wait_for("Reset the run (Shift+F5)\nBack to the start");
    window.key(Key::F1);
    window.expect("Ctrl+Shift+N");
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_tour_is_taken_by_doing_what_it_says() {
    let mut window = on_tour();
    window.click("Run");
    window.next_step("The ringed box");
    window.click("Agent Ben");
    window.next_step("now follow Ben");
    window.double_click(window.at("Call Chase(intruder)"));
    window.next_step("This is all that Chase does");
    window.choose("Speed", "Max");
    window.wait_for("The Alert flew");
    window.click("Next step");
    window.command("Try it earlier");
    window.next_step("answers the call first");
    window.retype("Condition After(12)", "After(30)");
    window.next_step("An edit goes straight");
    window.key(Key::C);
    window.enter("enemy in sight");
    window.next_step("An oval lets");
    window.choose("Behavior", "Duplicate the variant…");
    window.choose("Descriptor of Calmness", "Nervous");
    window.click("Add the variant");
    window.next_step("Nervous guards now");
    window.choose("Debug", "Why, or why not?");
    window.next_step("The Why panel says");
    window.choose("Export", "Export a book for review (HTML)…");
    window.choose_own_folder();
    window.expect("That is the tour");
    assert!(window.folder.path().join("Museum-html/index.html").is_file());
    assert_eq!(window.session().compiled().problems, []);
    window.click("End the tour");
    assert!(!window.shows("Step 10"));
}

#[test]
fn the_tour_takes_no_stray_condition_for_the_one_that_it_asks_for() {
    let mut window = on_tour();
    for _ in 1..7 {
        window.click("Next step");
    }
    window.key(Key::Escape);
    window.key(Key::C);
    window.enter("VisibleEnemy() != null");
    window.expect("Condition VisibleEnemy() != null");
    assert!(!window.shows("An oval lets an agent"));
    window.click("Previous");
    window.expect("Step 6 of 10");
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_tour_can_take_each_step_itself_and_its_buttons_keep_still() {
    let mut window = on_tour();
    let places =
        |window: &Window| ["Do it for me", "Previous", "Next step"].map(|it| window.at(it));
    let first = places(&window);
    for afterword in [
        "The ringed box",
        "now follow Ben",
        "all that Chase does",
        "The Alert flew",
        "answers the call first",
        "An edit goes straight",
        "An oval lets an agent",
        "Nervous guards now",
        "The Why panel says",
    ] {
        window.click("Do it for me");
        window.wait_for(afterword);
        assert_eq!(places(&window), first, "or a double click would press another button");
        window.click("Next step");
    }
    window.click("Do it for me");
    window.choose_own_folder();
    window.expect("That is the tour");
    assert_eq!(places(&window), first);
    assert_eq!(window.behavior("Search").variants.len(), 2);
    window.keys(CTRL, Key::T);
    window.wait_for("5 passed, 0 failed");
    assert_eq!(window.session().compiled().problems, []);
}

#[test]
fn the_tour_bears_a_deleted_chart_and_can_be_skipped() {
    let mut window = on_tour();
    window.command("Delete the behavior");
    assert!(window.project().behavior("Guard").is_none());
    for _ in 1..9 {
        window.click("Next step");
    }
    window.click("Skip the tour");
    assert!(!window.shows("Step 9"));
    window.keys(CTRL, Key::Z);
    assert!(!window.session().is_dirty());
}
