use egui::Key;
use sandtable_model::{Catalog, Descriptors, Direction, Globals, Mode};

use super::{CTRL, Window, three_waits};

/// What is shown as edited must reach the disk.
fn saved_and_reopened(mut window: Window) -> Window {
    window.keys(CTRL, Key::S);
    window.restart();
    window
}

#[test]
fn a_behavior_gets_parameters_locals_a_mode_and_interruptibility() {
    let mut window = Window::on(three_waits());
    window.click("Add a parameter");
    window.fill("Name of new_parameter", "pace");
    window.choose("Type of pace", "Pace");
    window.choose("Direction of pace", "in-out");
    window.fill("Default of pace", "Run");
    window.click("Add a local");
    window.enter("timer");
    window.fill("Value of timer", "2.5");
    window.choose("More for laps", "Delete");
    window.choose("Mode", "One tick: to its end at once");
    window.click("Interruptible");

    let window = saved_and_reopened(window);
    let behavior = window.behavior("Patrol");
    let pace = &behavior.parameters[0];
    assert_eq!(
        (&*pace.name, &*pace.type_name, pace.direction, &*pace.default),
        ("pace", "Pace", Direction::InOut, "Run")
    );
    assert_eq!(
        window.patrol().locals.iter().map(|it| (&*it.name, &*it.value)).collect::<Vec<_>>(),
        [("timer", "2.5")]
    );
    assert_eq!((behavior.mode, behavior.non_interruptible), (Mode::OneTick, true));
}

#[test]
fn a_changed_signature_reaches_its_callers() {
    let mut window = Window::on(super::small_sample());
    window.click("ClearRoom");
    window.choose("More for outside", "Move down");
    let scenario = window.project().file("assets/scenarios/room.ron").unwrap().text().into_owned();
    assert!(
        scenario.contains("ClearRoom(inside: Vector(4, 0.8), outside: Vector(4, -0.8))"),
        "{scenario}"
    );
    window.click("EngageEnemy");
    window.click("Add a parameter");
    let flagged =
        window.session().compiled().problems.iter().filter(|problem| problem.rule == "wrong-count");
    assert_eq!(flagged.count(), 2);
    window.enter("urgency");
    window.choose("More for target", "Move down");
    assert!(
        window
            .project()
            .file("behaviors/DefendRoom.ron")
            .unwrap()
            .text()
            .contains("EngageEnemy(urgency: urgency, target: enemy)")
    );
    assert_eq!(
        window.session().compiled().error_count(),
        2,
        "the argument is still the author's to give"
    );
}

#[test]
fn globals_and_constants_are_declared_and_renamed() {
    let mut window = Window::on(three_waits());
    window.click("Globals and constants");
    window.click("Add a constant");
    window.write("ROUNDS");
    window.key(Key::Tab);
    window.key(Key::Tab);
    window.enter("3");
    window.click("Add a global");
    window.fill("Value of new_global", "ROUNDS * 2");
    window.fill("Name of ROUNDS", "LAPS");

    let window = saved_and_reopened(window);
    let (_, globals) = window.project().all::<Globals>().next().unwrap();
    assert_eq!(globals.constants[0].value, "3");
    assert_eq!((&*globals.constants[0].name, &*globals.variables[0].value), ("LAPS", "LAPS * 2"));
}

#[test]
fn a_tree_of_descriptors_is_built_with_its_rules() {
    let mut window = Window::on(three_waits());
    window.click("New category");
    window.enter("Mood");
    window.click("Add a descriptor");
    window.fill("Name of NewDescriptor", "Upset");
    window.fill("Rule of Upset", "calmness < 0.4");
    window.click("Add a descriptor under Upset");
    window.fill("Name of NewDescriptor", "Afraid");

    let window = saved_and_reopened(window);
    let (_, descriptors) = window.project().all::<Descriptors>().next().unwrap();
    let tree: Vec<_> = descriptors.categories[0]
        .walk()
        .into_iter()
        .map(|(depth, it)| (depth, &*it.name, &*it.rule))
        .collect();
    assert_eq!(tree, [(1, "Upset", "calmness < 0.4"), (2, "Afraid", "")]);
}

#[test]
fn renaming_a_descriptor_follows_into_variants_and_expressions() {
    let mut window = Window::on(super::small_sample());
    window.click("Calmness");
    window.fill("Name of Nervous", "Shaken");
    assert_eq!(window.behavior("EngageEnemy").variants[1].label(), "Shaken");
    assert!(window.session().compiled().problems.is_empty() && window.shows("Rule of Shaken"));
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_projects_own_catalog_is_declared_and_changed() {
    let mut window = Window::on(three_waits());
    window.click("Catalog");
    let declare = |window: &mut Window, kind: &str, name: &str| {
        window.choose("Declare something", &format!("New {kind}…"));
        window.enter(name);
    };
    declare(&mut window, "handle", "Item");
    declare(&mut window, "enum", "Coin");
    window.fill("Name of First", "Gold");
    window.click("Add a value");
    declare(&mut window, "predicate", "Cheapest");
    window.choose("Type that it gives", "Item");
    declare(&mut window, "attribute", "greed");
    window.fill("Default", "0,25");
    declare(&mut window, "action", "Sell");
    window.click("Lasting");
    window.click("Add a parameter");
    window.fill("Help", "Hands it over.");
    window.fill("Name of the action", "Trade");

    let window = saved_and_reopened(window);
    let (_, catalog) = window.project().all::<Catalog>().next().unwrap();
    let action = &catalog.actions[0];
    assert_eq!(
        (&*action.name, action.lasting, action.parameters.len(), &*action.help),
        ("Trade", true, 1, "Hands it over.")
    );
    assert_eq!((&*catalog.predicates[0].returns, &*catalog.handles[0].name), ("Item", "Item"));
    assert_eq!(
        (catalog.enums[0].values.join(" "), catalog.attributes[0].default),
        ("Gold NewValue".into(), 0.25)
    );
    assert!(window.session().compiled().problems.is_empty());
}

#[test]
fn the_catalog_shows_its_help() {
    let mut window = Window::on(three_waits());
    window.click("Catalog");
    window.click("Filter the catalog");
    window.write("spare maga");
    window.click("Reload");
    assert!(window.shows("Puts in a spare magazine.") && !window.shows("MoveTo"));
}
