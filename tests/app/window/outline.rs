use super::*;

/// The starter, whose `Patrol` calls `Rounds`, which calls `Rest`. Nothing calls `Spare`.
fn calling() -> Window {
    let mut project = templates::starter("Test");
    for (name, text) in
        [("Patrol", "Rounds()"), ("Rounds", "Rest()"), ("Rest", "Wait(99)"), ("Spare", "")]
    {
        let variant = format!(r#"(initial: "a", elements: [Node(id: "a", do: "{text}")])"#);
        let file = format!(
            r#"Behavior(name: "{name}", help: "All about {name}.", variants: [{variant}])"#
        );
        project = with_file(project, &format!("behaviors/{name}.ron"), &file);
    }
    let mut window = Window::on(project);
    window.click("Outline");
    window
}

fn help_of(window: &Window, label: &str) -> String {
    window
        .harness
        .get_by_role_and_label(egui::accesskit::Role::Button, label)
        .accesskit_node()
        .description()
        .unwrap()
}

#[test]
fn a_click_opens_a_behavior_with_its_callers_and_a_run_shows_who_is_where() {
    let mut window = calling();
    let top = |label| window.harness.get_by_label(label).rect().top();
    assert!(top("Rest") < top("NO SCENARIO REACHES") && top("NO SCENARIO REACHES") < top("Spare"));
    assert_eq!(help_of(&window, "Rest"), "All about Rest.");
    window.click("Rest");
    assert!(["Open: Rest", "Back to Patrol", "Back to Rounds"].iter().all(|it| window.shows(it)));

    window.key(Key::F5);
    let name = window
        .harness
        .state()
        .rehearsal()
        .unwrap()
        .runtime
        .agents()
        .next()
        .unwrap()
        .name()
        .to_string();
    assert_eq!(help_of(&window, "Rest"), format!("All about Rest.\nHere now: {name}"));
    window.click_with(
        window.rect("Rounds").left_center() + Vec2::X * 20.0,
        PointerButton::Primary,
        Modifiers::NONE,
        1,
    );
    assert_eq!(help_of(&window, "Rounds"), format!("All about Rounds.\nHere now: {name}"));
}

#[test]
fn the_keys_move_through_the_tree_and_fold_it() {
    let mut window = calling();
    window.command("Show Outline");
    [Key::Tab, Key::Tab, Key::Tab, Key::ArrowDown, Key::ArrowLeft]
        .into_iter()
        .for_each(|key| window.key(key));
    assert!(window.harness.query_by_label("Rest").is_none());
    [Key::ArrowRight, Key::ArrowRight, Key::Enter].into_iter().for_each(|key| window.key(key));
    assert!(window.shows("Back to Rounds"));
    [Key::End, Key::Enter].into_iter().for_each(|key| window.key(key));
    assert!(window.shows("Open: Spare") && !window.shows("Back to"));
}

#[test]
fn the_graph_opens_a_behavior_too() {
    let mut window = calling();
    window.click("Graph");
    window.wait_for("Spare");
    assert!(window.at("Rounds").y < window.at("Rest").y);
    window.click("Spare");
    assert!(window.shows("Open: Spare"));
}
