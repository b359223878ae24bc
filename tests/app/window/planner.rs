use egui::{Key, vec2};
use sandtable_model::Map;

use super::{CTRL, Window};

fn on_the_alley() -> Window {
    let mut window = Window::on(super::small_sample());
    window.click("Planner");
    window.choose("Map to show", "alley");
    window.wait_for("48 m in 36 s");
    window
}

#[test]
fn dragging_a_threat_the_start_or_a_slider_changes_the_route() {
    let mut window = on_the_alley();
    assert!(window.shows("Walk, go through door") && window.shows("Exposure"));
    let (threat, start) = (window.at("Threat 1"), window.at("Start"));
    window.drag(threat, threat - vec2(0.0, 80.0));
    window.wait_for("44 m in 31 s");
    window.drag(window.at("Threat 1"), threat);
    window.wait_for("48 m in 36 s");

    let slider = window.slider("Weight of exposure");
    window.drag(slider.center(), slider.left_center() - vec2(30.0, 0.0));
    window.wait_for("43 m in 17 s");
    window.drag(start, threat - vec2(0.0, 80.0));
    window.wait_for("The start is sealed off");
}

#[test]
fn threats_come_and_go_and_the_question_is_copied_or_kept() {
    let mut window = on_the_alley();
    window.click("Add a threat");
    window.right_click("Threat 1");
    window.click("Remove this threat");
    window.click("Goal");
    window.key(Key::ArrowRight);
    window.click("More for the planner");
    let copy = window.at("Copy it as a command");
    window.drag(copy, copy);
    assert_eq!(window.clipboard, "sandtable plan . alley --from 12,26 --to 53,26 --threat 32,38");
    assert!(!window.session().is_dirty());
    window.choose("More for the planner", "Keep this question with the map");
    let goal = |window: &Window| {
        window.project().named::<Map>("alley").unwrap().1.example.clone().unwrap().to.at
    };
    assert_eq!(goal(&window), (53.0, 26.0));
    window.keys(CTRL, Key::Z);
    assert_eq!(goal(&window), (52.0, 26.0));
}

#[test]
fn another_map_brings_its_own_question_and_floors() {
    let mut window = on_the_alley();
    window.click("Map tower");
    window.wait_for("Walk, take stairs");
    window.click("Floor 1");
    window.choose("Map to show", "hill");
    window.wait_for("Contours are 0.5 m apart");
}
