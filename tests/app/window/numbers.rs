//! What a number field does with a text that it cannot take.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::{Window, small_sample};

fn typed(window: &Window, label: &str) -> String {
    window.harness.get_by_role_and_label(egui::accesskit::Role::TextInput, label).value().unwrap()
}

#[test]
fn a_field_keeps_what_it_cannot_take_and_says_why() {
    let mut window = Window::on(small_sample());
    window.command("Project settings");
    let before = window.project().manifest().cloned();
    for (label, usual, wrong, reason) in [
        ("Ticks a second", "30", "fast", "from 1 to 1000"),
        ("Ticks a second", "30", "70000", "from 1 to 1000"),
        ("Behaviors on a stack", "1000", "2.5", "a whole number"),
        ("Seed", "1", "-3", "a whole number from 0"),
    ] {
        window.fill(label, wrong);
        assert!(window.shows(reason), "{wrong}");
        assert_eq!(typed(&window, label), wrong);
        assert_eq!(window.project().manifest().cloned(), before);
        window.click(label);
        window.key(Key::Escape);
        assert!(!window.shows(reason), "{wrong}");
        assert_eq!(typed(&window, label), usual);
    }
}

#[test]
fn a_text_is_kept_when_a_click_ends_the_typing_and_can_be_mended() {
    let mut window = Window::on(small_sample());
    window.command("Project settings");
    window.click("Ticks a second");
    window.keys(super::CTRL, Key::A);
    window.write("3O");
    window.click("Name of the project");
    assert_eq!(typed(&window, "Ticks a second"), "3O");
    assert!(window.shows("does not fit here"));
    window.fill("Ticks a second", "40");
    assert!(!window.shows("does not fit here"));
    assert_eq!(window.project().manifest().unwrap().settings.ticks_per_second, Some(40));
}

#[test]
fn a_seed_is_taken_to_its_last_digit() {
    let mut window = Window::on(small_sample());
    window.fill("Seed", "9007199254740993");
    assert_eq!(typed(&window, "Seed"), "9007199254740993");
}
