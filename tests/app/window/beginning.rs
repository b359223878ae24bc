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
fn the_first_launch_is_one_click_from_running_the_office() {
    let mut window = first_launch();
    window.expect(WELCOME);
    window.expect("Chart of TourOffice");
    window.click("Run");
    assert!(window.debugger().setup().scenario.ends_with("office.ron"));
    assert!(window.debugger().moment().tick > 0);
    assert!(!window.shows(WELCOME));
}

#[test]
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
fn the_tour_is_taken_by_doing_what_it_says() {
    let mut window = on_tour();
    window.click("Run");
    window.next_step("The glowing box");
    window.key(Key::F7);
    window.expect("Click the recruit");
    window.key(Key::F7);
    window.next_step("now follow the recruit");
    window.retype("Action Wait(6)", "Wait(1)");
    window.next_step("Their next rest is short");
    window.key(Key::C);
    window.enter("enemy in sight");
    window.next_step("An oval lets");
    window.choose("Behavior", "Duplicate the variant…");
    window.choose("Descriptor of Calmness", "Nervous");
    window.click("Add the variant");
    window.wait_for("From his next round");
    let variant = |window: &Window| {
        let recruit = window.debugger().rehearsal().called("recruit").next().unwrap();
        recruit.stacks().next().unwrap().last().unwrap().site().variant
    };
    for _ in 0..200 {
        if variant(&window) == 1 {
            break;
        }
        window.settle();
    }
    assert_eq!(variant(&window), 1);
    window.click("Next step");
    window.choose("Debug", "Why, or why not?");
    window.next_step("The run has paused");
    window.choose("Export", "Export a book for review (HTML)…");
    window.choose_own_folder();
    window.expect("That is the tour");
    assert!(window.folder.path().join("Tour-html/index.html").is_file());
    assert_eq!(window.session().compiled().problems, []);
    window.click("End the tour");
    assert!(!window.shows("Step 7"));
}

#[test]
fn the_tour_takes_no_stray_condition_for_the_one_that_it_asks_for() {
    let mut window = on_tour();
    let place = window.at("Next step");
    for _ in 1..4 {
        window.click("Do it for me");
        assert_eq!(window.at("Next step"), place, "or a double click would press another button");
        window.click("Next step");
    }
    window.key(Key::Escape);
    window.key(Key::C);
    window.enter("VisibleEnemy() != null");
    window.expect("Condition VisibleEnemy() != null");
    assert!(!window.shows("An oval lets"));
    window.click("Previous");
    window.expect("Step 3 of 7");
}

#[test]
fn a_chart_that_is_too_large_to_read_whole_is_shown_in_part_until_it_is_fitted() {
    let mut window = first_launch();
    window.key(Key::Escape);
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
fn the_tour_can_take_each_step_itself() {
    let mut window = on_tour();
    for _ in 1..7 {
        window.click("Do it for me");
        assert!(!window.shows("Do it for me"), "{:?}", window.labels());
        window.click("Next step");
    }
    window.click("Do it for me");
    window.choose_own_folder();
    window.expect("That is the tour");
    assert_eq!(window.behavior("MakeRound").variants.len(), 2);
    assert_eq!(window.session().compiled().problems, []);
}

#[test]
fn the_tour_bears_a_deleted_chart_and_can_be_skipped() {
    let mut window = on_tour();
    window.command("Delete the behavior");
    assert!(window.project().behavior("MakeRound").is_none());
    for _ in 1..6 {
        window.click("Next step");
    }
    window.click("Skip the tour");
    assert!(!window.shows("Step 6"));
    window.keys(CTRL, Key::Z);
    assert!(!window.session().is_dirty());
}

#[test]
fn the_keys_are_listed_and_a_button_tells_its_own() {
    let mut window = Window::on(templates::starter("Mine"));
    window.harness.hover_at(window.at("Reset the run"));
    window.wait_for("Reset the run (Shift+F5)\nBack to the start");
    window.key(Key::F1);
    window.expect("Ctrl+Shift+N");
}
