//! Charts in words: slots on the canvas and in the inspector, titles, and the switch to formulas.

use egui::{Key, Modifiers, PointerButton};

use super::{Window, three_waits};

impl Window {
    /// Picks from the open slot menu what a query finds first.
    fn fill_slot(&mut self, query: &str) {
        self.enter(query);
    }
}

#[test]
fn a_node_and_a_condition_are_built_without_typing_a_bracket() {
    let mut window = Window::on(three_waits());
    window.click_on("Action Wait(2)");
    window.click("Change: wait");
    window.fill_slot("go to");
    window.fill_slot("its post");
    window.click("Change: go to");
    window.fill_slot("pace run");
    assert!(window.shows("Action MoveTo(OrderedPlace(), Run)"));

    window.click_on("Action Wait(3)");
    window.key(Key::A);
    window.fill_slot("IsNight");
    window.click("Change: it is night");
    window.fill_slot("… and …");
    window.fill_slot("its health");
    window.fill_slot("30");
    assert!(window.shows("Condition IsNight() && Health() > 30"));
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_new_element_asks_for_each_of_its_slots_in_turn() {
    let mut window = Window::on(three_waits());
    window.click_on("Action Wait(3)");
    for (key, answers, label) in [
        (Key::N, &["go to", "7, -3"][..], "Action MoveTo(Vector(7, -3))"),
        (Key::C, &["For", "2", "it is night"], "Condition For(2, IsNight())"),
        (
            Key::R,
            &["corners", "its position", "go to"],
            "CornersOfRoom(MyPosition()): MoveTo(item)",
        ),
        (Key::A, &["its health", "0"], "Condition Health() > 0"),
        (Key::N, &["say", "Hi"], r#"Action Say("Hi")"#),
        (Key::N, &["wait 9"], "Action Wait(9)"),
        (Key::A, &["after 12 s"], "Condition After(12)"),
        (Key::N, &["go to its post"], "Action MoveTo(OrderedPlace())"),
        (Key::A, &["say hello"], r#"Action Say("hello")"#),
        (Key::N, &["Say('Halt')"], "Action Say('Halt')"),
    ] {
        window.key(key);
        answers.iter().for_each(|answer| window.fill_slot(answer));
        assert!(
            window.shows(label) && !window.shows("or type a value"),
            "{label}: {:#?}",
            window.labels()
        );
    }
    let count = window.patrol().elements.len();
    window.key(Key::C);
    window.key(Key::Escape);
    assert_eq!(window.patrol().elements.len(), count);
}

#[test]
fn a_slot_of_the_selected_element_is_clicked_on_the_canvas() {
    let mut window = Window::on(three_waits());
    // The shape reads "wait 2 s", so its number stands a little right of its middle.
    let shape = window.rect("Action Wait(2)");
    let number = shape.center() + egui::vec2(0.1 * shape.width(), 0.0);
    window.click_with(number, PointerButton::Primary, Modifiers::NONE, 1);
    assert!(!window.shows("Search, or type a value"), "the first click only selects");
    window.click_with(number, PointerButton::Primary, Modifiers::NONE, 1);
    window.fill_slot("12");
    assert!(window.shows("Action Wait(12)"));
}

#[test]
fn formulas_are_one_key_away_and_move_nothing() {
    let mut window = Window::on(three_waits());
    window.click_on("Action Wait(2)");
    window.fill("Expression", "TurnTo(OrderedPlace())");
    window.fill("Title", "Look");
    assert!(window.patrol().elements.iter().any(|it| it.title == "Look"));
    window.click_on("Action Wait(1)");
    let label = "Action TurnTo(OrderedPlace())";
    let in_words = window.rect(label);
    window.key(Key::X);
    assert_ne!(window.rect(label).size(), in_words.size());
    assert!(window.rect(label).center().distance(in_words.center()) < 0.5);
    window.click("Words");
    assert_eq!(window.rect(label), in_words);
}

#[test]
fn a_variant_follows_its_base_and_a_change_is_reverted() {
    let variant = r#"(when: {"Mood": "Nervous"}, follows: {}, elements: [Node(id: "b", do: "Wait(20)")]), ])"#;
    let patrol = format!("{}, {variant}", super::PATROL.strip_suffix("])").unwrap());
    let moods = r#"Descriptors(categories: [(name: "Mood", descriptors: [(name: "Nervous"), (name: "Bold")])])"#;
    let project = super::with_file(three_waits(), "behaviors/descriptors.ron", moods);
    let mut window = Window::on(super::with_file(project, "behaviors/Patrol.ron", &patrol));
    window.click_on("Action Wait(3)");
    window.fill("Expression", "Wait(4)");
    window.click("Variant Nervous");
    assert!(window.shows("Action Wait(4)") && window.shows("Action Wait(20)"));
    window.click("Revert: Changed wait 2 s to wait 20 s");
    assert!(window.shows("Action Wait(2)") && !window.shows("Differs from Default"));
    window.click("+ variant");
    window.choose("Descriptor of Mood", "Bold");
    window.click("Add the variant");
    assert_eq!(window.behavior("Patrol").variants[2].follows, Some(1));
}

#[test]
fn a_title_stands_in_for_a_long_calculation_which_a_double_click_finds() {
    let formula = "Wait(laps * 2 + laps * laps / 3 + Max(laps, 4) * Min(laps, 5) - 1)";
    let titled =
        super::PATROL.replace(r#"do: "Wait(2)""#, &format!(r#"title: "Rest", do: "{formula}""#));
    let mut window =
        Window::on(super::with_file(super::three_waits(), "behaviors/Patrol.ron", &titled));
    let node = format!("Action {formula}");
    assert!(window.rect(&node).height() < 2.0 * window.rect("Action Wait(1)").height());
    window.double_click(window.at(&node));
    assert!(window.shows("Title"));
}
