//! Each nodes, choices, outcomes, events and groups, drawn by keys and menus.

use egui::{Key, Modifiers, PointerButton};
use sandtable_model::{Catalog, ChoiceBy, Each, ElementKind};

use super::{Window, three_waits, with_file};

impl Window {
    fn add_after(&mut self, label: &str, query: &str) {
        self.click_on(label);
        self.key(Key::A);
        self.enter(query);
    }

    fn newest(&self) -> &ElementKind {
        &self.patrol().elements.last().unwrap().kind
    }
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_palette_finds_the_stock_parts_by_a_designers_words() {
    for (query, expected) in [
        ("timer", "after 0 s"),
        ("cooldown", "at most once"),
        ("weighted", "Choice by chance"),
        ("for each", "For each"),
        ("best", "the best of"),
        ("nearest", "the nearest enemy in sight"),
        ("VisibleEnemy", "the nearest enemy in sight"),
        ("walk to", "go to"),
    ] {
        let mut window = Window::on(three_waits());
        window.click_on("Action Wait(3)");
        window.key(Key::A);
        window.write(query);
        assert!(
            window.labels().iter().any(|it| it.starts_with(expected)),
            "{query}: {:?}",
            window.labels()
        );
    }
}

#[test]
fn an_each_node_asks_for_its_list_and_then_for_what_to_do() {
    let mut window = Window::on(three_waits());
    window.click_on("Action Wait(3)");
    window.key(Key::R);
    window.enter("its route");
    window.enter("go to");
    window.fill("Name of the item", "point");
    window.click("For ever");
    let each = Each {
        item: "point".into(),
        of: "OrderedPatrol()".into(),
        body: "MoveTo(point)".into(),
        forever: true,
        ..Each::default()
    };
    assert_eq!(*window.newest(), ElementKind::Each(each));
}

#[test]
fn a_choice_gives_its_connectors_weights_that_are_changed_on_the_canvas() {
    let mut window = Window::on(three_waits());
    window.add_after("Action Wait(3)", "weighted");
    assert_eq!(*window.newest(), ElementKind::Choice(ChoiceBy::Chance));
    window.key(Key::E);
    window.click("Connector 1 from by chance to Done");
    window.fill("Weight", "7");
    window.click("Change: 7");
    window.enter("its health");
    assert_eq!(window.patrol().connectors.last().unwrap().weight, "Health()");
    window.click_with(window.at("Choice by chance"), PointerButton::Primary, Modifiers::NONE, 1);
    window.choose("Picks", "by score");
    assert!(window.shows("Choice by score"));
}

#[test]
fn an_outcome_is_picked_from_the_callees_and_follows_a_new_name() {
    let chase = r#"Behavior(name: "Chase", variants: [(initial: "a", elements: [Node(id: "a", do: "Wait(9)"), Final(id: "z", outcome: "Lost")], connectors: [(from: "a", to: "z")])])"#;
    let mut window = Window::on(with_file(three_waits(), "behaviors/Chase.ron", chase));
    window.click("Patrol");
    window.click_on("Action Wait(1)");
    window.fill("Expression", "Chase()");
    window.click("Connector 1 from Chase() to Wait(2)");
    window.choose("Outcome", "Lost");
    window.double_click(window.at("Call Chase()"));
    window.click_on("Final Lost");
    window.fill("Outcome", "Escaped");
    assert_eq!(window.patrol().connectors[0].on, "Escaped");
}

#[test]
fn an_event_and_a_group_are_declared_and_then_offered_in_words() {
    let mut window = Window::on(three_waits());
    window.click("Catalog");
    for (kind, name) in [("New group…", "radio"), ("New event…", "Alert")] {
        window.click("Declare something");
        window.click(kind);
        window.enter(name);
    }
    window.fill("Seconds of the event", "5");
    let (_, catalog) = window.project().all::<Catalog>().next().unwrap();
    assert_eq!((&*catalog.groups[0].name, catalog.events[0].keeps), ("radio", Some(5.0)));
    window.add_after("Action Wait(3)", "send alert");
    window.key(Key::Escape);
    assert_eq!(*window.newest(), ElementKind::Node("Send(radio, Alert)".into()));
    window.add_after("Action Wait(1)", "on alert");
    assert_eq!(*window.newest(), ElementKind::Condition("On(Alert)".into()));
}

#[test]
fn a_first_event_and_a_group_are_declared_by_typing_their_names_in_their_slots() {
    let mut window = Window::on(three_waits());
    window.click("Action Wait(3)");
    window.key(Key::N);
    window.enter("send event");
    for name in ["Alarm", "radio"] {
        window.enter(name);
    }
    window.element("Send(radio, Alarm)");
    assert_eq!(window.session().compiled().error_count(), 0);
}

#[test]
fn a_place_is_found_by_its_name_alone() {
    let mut window = Window::on(sandtable::templates::museum());
    window.command("Patrol");
    for (typed, formula) in [
        ("go to exit", r#"MoveTo(Marker("exit"))"#),
        ("go to the jewel", r#"MoveTo(ItemPosition("jewel"))"#),
    ] {
        window.click("Action Join(radio)");
        window.key(Key::N);
        window.enter(typed);
        window.element(formula);
    }
}
