//! What every panel owes its reader: advice while it is empty, and help on its controls.

use egui::accesskit::Role;
use sandtable_model::Manifest;

use super::*;

/// Below the toolbar.
const TOP_OF_THE_PANELS: f32 = 40.0;

fn check_advice(project: Project, advice: &[(&str, &str)]) {
    let mut window = Window::on(project);
    for (panel, text) in advice {
        window.command(&format!("Show {panel}"));
        assert!(window.shows(text), "{panel} does not say {text:?}: {:#?}", window.labels());
    }
}

#[track_caller]
fn check_help(window: &Window) {
    use Role::{CheckBox, ComboBox, MultilineTextInput, Slider, TextInput};
    let controls = window.harness.query_all_by(|it| {
        matches!(it.role(), CheckBox | ComboBox | MultilineTextInput | Slider | TextInput)
    });
    let lacking: Vec<_> = controls
        .filter(|it| {
            it.rect().top() > TOP_OF_THE_PANELS && it.accesskit_node().description().is_none()
        })
        .map(|it| it.accesskit_node().label())
        .collect();
    assert!(lacking.is_empty(), "these have no help: {lacking:?}");
}

#[test]
fn every_panel_of_an_empty_project_says_what_to_do() {
    check_advice(
        Project::new(Manifest::new("Empty")),
        &[
            ("Library", "Charts of what agents do. Add one with"),
            ("Outline", "calls which is shown here. Add a behavior"),
            ("Catalog", "groups and types. Add one with"),
            ("Agents", "agents of a run are listed here. Add a scenario"),
            ("Chart", "no behavior yet. Add one"),
            ("Map", "no map yet. Add one"),
            ("Planner", "no map yet. Add one"),
            ("Experiments", "Add one with + beside Experiments"),
            ("Problems", "click one to go there"),
            ("Search", "Type part of a name"),
            ("Variants", "Open a behavior in the library"),
            ("Tests", "Click a scenario in the library"),
            ("Timeline", "any moment. Add a scenario"),
            ("Log", "What the agents do is told here. Add a scenario"),
            ("Breakpoints", "select it and press F9"),
            ("Inbox", "has a cue for. Add a scenario"),
            ("Sandbox", "To run a behavior here, add a scenario"),
            ("Inspector", "Click something in the library"),
            ("Why", "not another is told here. Add a scenario"),
            ("Cases", "its cases is shown here. Add a scenario"),
            ("Variables", "values are listed here. Add a scenario"),
            ("Senses", "hears is listed here. Add a scenario"),
            ("Messages", "messages are listed here. Add a scenario"),
        ],
    );
}

#[test]
fn before_a_run_the_panels_say_how_to_fill_them() {
    check_advice(
        three_waits(),
        &[
            ("Timeline", "any moment. Press Run (F5)"),
            ("Log", "told here. Press Run (F5)"),
            ("Why", "Run and pause"),
            ("Cases", "give it a node Snap()"),
            ("Inbox", "Run a scenario whose agents use cases"),
            ("Variables", "to try what if. Add one with"),
            ("Messages", "SendMessage or SendToGroup sends one"),
            ("Variants", "click + variant"),
            ("Inspector", "each call passes in. Add one with"),
        ],
    );
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_fields_lists_and_switches_of_the_panels_have_help() {
    let mut window = Window::on(small_sample());
    for panel in ["Catalog", "Agents", "Map", "Planner", "Search", "Variables", "Breakpoints"] {
        window.command(&format!("Show {panel}"));
        check_help(&window);
    }
    window.click("+ On an error");
    for command in ["Project settings", "The sandbox's numbers", "Show Library"] {
        window.command(command);
        check_help(&window);
    }
    for row in ["EngageEnemy", "sneak", "Population veteran", "Map hill", "Globals and constants"] {
        window.click(row);
        check_help(&window);
    }
}

#[test]
fn the_forms_of_the_sample_have_help() {
    let mut window = Window::on(templates::sample());
    for row in [
        "Case CounterSniper",
        "Cue WeaponFire",
        "Goal Patrol",
        "Experiment marksmanship",
        "Roster office",
        "Calmness",
        "office",
        "Details of trainee",
    ] {
        window.click(row);
        check_help(&window);
    }
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_items_of_menus_have_help() {
    let mut window = Window::on(small_sample());
    let buttons = |window: &Window| -> Vec<_> {
        let all = window.harness.query_all_by_role(Role::Button).map(|it| it.accesskit_node());
        all.map(|it| (it.id(), it.label(), it.description())).collect()
    };
    let (left, right) = (PointerButton::Primary, PointerButton::Secondary);
    for (panel, opener, button) in [
        ("Library", "Edit", left),
        ("Library", "Scenario to run", left),
        ("Library", "Surrender", right),
        ("Library", "New case, cue, goal or set", left),
        ("Catalog", "Declare something", left),
        ("Planner", "More for the planner", left),
        ("Planner", "Planner's map", right),
    ] {
        window.command(&format!("Show {panel}"));
        window.scroll_to(opener);
        window.click_with(window.at(opener), button, Modifiers::NONE, 1);
        let mut items = buttons(&window);
        window.key(Key::Escape);
        let others = buttons(&window);
        items.retain(|item| others.iter().all(|it| it.0 != item.0));
        assert!(!items.is_empty() && items.iter().all(|it| it.2.is_some()), "{opener}: {items:#?}");
    }
}

#[test]
fn the_names_in_a_menu_have_help() {
    let mut window = Window::on(templates::sample());
    for label in ["office", "Details of trainee", "Choose a behavior for trainee"] {
        window.click(label);
    }
    let names = window.harness.query_all_by(|it| {
        it.description().as_deref() == Some("The agent starts with this behavior")
    });
    assert!(names.filter_map(|it| it.accesskit_node().label()).any(|it| it == "Surrender"));
}

#[test]
fn a_field_shows_the_help_of_its_line_in_a_tooltip() {
    let mut window = Window::on(three_waits());
    window.harness.hover_at(window.at("Name of the behavior"));
    (0..3).for_each(|_| window.settle());
    assert!(window.shows("Changing it here changes every use too"));
}

#[test]
fn the_filter_of_the_library_covers_every_section() {
    let mut window = Window::on(small_sample());
    window.fill("Filter the library", "VETER");
    assert!(window.shows("Population veteran"));
    assert!(!window.shows("Population conscript") && !window.shows("Map hill"));
    assert!(!window.shows("SCENARIOS") && !window.shows("Globals and constants"));

    window.fill("Filter the library", "hill");
    assert!(window.shows("Map hill") && !window.shows("Population veteran"));

    window.fill("Filter the library", "no such thing");
    assert!(window.shows("Nothing matches"));
}
