//! A project for the author's own game: its stand-ins, and the board that takes the map's place.

use std::path::Path;

use egui::Key;
use sandtable::templates;
use sandtable_model::{Project, Scenario, StandIns};
use sandtable_runtime::AgentId;

use super::{CTRL, Window, with_file};

fn shop() -> Window {
    Window::on(Project::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/shop")).unwrap())
}

fn stand_ins(window: &Window) -> &StandIns {
    window.project().all::<StandIns>().next().unwrap().1
}

/// What the agent with this id makes of an expression now.
fn watch(window: &Window, agent: u32, text: &str) -> String {
    let state = window.harness.state().debugger().unwrap().state();
    let value = state.watch(AgentId(agent), Default::default(), text).unwrap();
    state.rehearsal.runtime.program().print(&value)
}

/// Plays until a condition holds for an agent, and pauses.
fn play_until(window: &mut Window, agent: u32, condition: &str) {
    window.harness.key_press(Key::F5);
    for _ in 0..300 {
        window.harness.step();
        if watch(window, agent, condition) == "true" {
            return window.key(Key::F5);
        }
    }
    panic!("{condition} never held");
}

#[test]
#[ignore = "walks a long way through the window"]
fn an_export_for_a_game_is_made_from_the_menu_and_its_trace_is_debugged() {
    let (mut window, elsewhere) = (shop(), tempfile::tempdir().unwrap());
    window.choose("Export", "Export for Python…");
    window.go_to(elsewhere.path());
    window.click("Choose");
    window.wait_for("Exported");
    window.expect("The traces hold all that the scenarios and their tests reach");
    let folder = std::fs::read_dir(elsewhere.path()).unwrap().next().unwrap().unwrap().path();
    window.command("Open a game's trace");
    window.go_to(&folder.join("traces"));
    window.click("🗋 scenario-day.sandtrace");
    window.click("Choose");
    window.wait_for("ended at");
    assert!(window.shows("Every answer is the one that the game gave."));
    let debugger = window.harness.state().debugger().unwrap();
    assert!(debugger.log().lines.iter().any(|it| it.text.starts_with("begins WalkTo(")));
    let last = debugger.moment().tick;
    window.click("Reset the run");
    window.harness.state().debugger().unwrap().setup().trace.as_ref().unwrap();
    play_until(&mut window, 1, "Time() > 1");
    assert!(window.harness.state().debugger().unwrap().moment().tick < last);
}

#[test]
fn what_simbionic_cannot_express_is_listed_before_a_file_is_asked_for_and_leads_to_its_node() {
    let mut window = Window::on(templates::own_starter("Test"));
    window.choose("Export", "Export to SimBionic…");
    let mut links = window.labels();
    links.retain(|it| it.contains("no lasting actions"));
    assert_eq!(links.len(), 2);
    window.click(&links[1]);
    assert!(!window.shows("cannot express") && window.shows("Rest(): SimBionic has no lasting"));
}

#[test]
fn a_project_for_ones_own_game_is_started_from_the_menu_and_driven_by_hand() {
    let mut window = Window::on(templates::starter("Test"));
    window.command("New project for your own game");
    assert_eq!(window.project().manifest().unwrap().world, None);
    assert!(window.shows("Agent worker") && !window.shows("Sandbox map"));
    play_until(&mut window, 1, "Energy() == 2");
    assert!(window.shows("Work()"));
    window.click("HasVisitor by hand");
    play_until(&mut window, 1, r#"Starts("Call") == 1"#);
    assert!(window.shows(r#"Call("Hello!")"#));
    window.click("Let go of HasVisitor");
    assert_eq!(watch(&window, 1, "HasVisitor()"), "false");
    assert_eq!(window.harness.state().debugger().unwrap().inputs().count(), 2);
    assert!(!window.session().is_dirty());
}

#[test]
fn sliders_fields_choosers_and_buttons_reach_the_run() {
    let mut window = shop();
    window.click("Enlarge the Sandbox panel");
    play_until(&mut window, 2, r#"IsDoing("Serve")"#);
    window.click("Fail: Serve of keeper");
    play_until(&mut window, 2, r#"Starts("Serve") == 2"#);
    assert_eq!(watch(&window, 2, "[sales, Stock()]"), "[0, 6]");
    window.click("Done: Serve of keeper");
    play_until(&mut window, 2, "sales == 1");

    window.fill("Present stock", "lots");
    assert!(window.shows("cannot be set") && watch(&window, 2, "Stock()") == "5");
    window.fill("Present stock", "40");
    assert_eq!(watch(&window, 1, "Stock()"), "40");
    window.choose("Present at", "Storeroom");
    let stand_in_host = window.debugger().rehearsal().stand_in_host().unwrap();
    let at = stand_in_host.value("at", Some(AgentId(2))).unwrap();
    assert_eq!(stand_in_host.stand_ins().symbols.literal(at), "Storeroom");

    let inputs = window.harness.state().debugger().unwrap().inputs().count();
    window.click("Only for keeper");
    let slider = window.slider("Hour by hand");
    window.drag(slider.center(), slider.left_center().lerp(slider.right_center(), 0.9));
    assert_eq!([1, 2].map(|it| watch(&window, it, "Hour() > 17")), ["false", "true"]);
    assert_eq!(window.harness.state().debugger().unwrap().inputs().count(), inputs + 1);
}

#[test]
fn a_stand_in_is_written_in_the_inspector_and_undone() {
    let mut project = templates::own_starter("Test");
    project.replace("assets/stand-ins.ron", None);
    let mut window = Window::on(project);
    window.click("Stand-ins");
    window.click("Add a world value");
    window.enter("jobs");
    window.click("Stand-in for Work");
    window.fill("Seconds for Work", "0.5");
    window.fill("On success for Work", "jobs += 1");
    window.click("The values that stand-ins keep…");
    window.click("Stand-in for Energy");
    window.fill("Answers for Energy", "5 - jobs");
    assert_eq!(window.session().compiled().problems, []);
    play_until(&mut window, 1, "Energy() == 4");

    window.click("By hand, while the run plays");
    assert_eq!(stand_ins(&window).predicate("Energy").unwrap().range, Some((0.0, 10.0)));
    assert!(window.shows("Energy by hand"), "the edit reaches the run");
    window.fill("Name of the predicate", "Vigor");
    assert_eq!(stand_ins(&window).predicate("Vigor").unwrap().answer, "5 - jobs");
    window.click("Delete this predicate");
    assert_eq!(stand_ins(&window).predicates, []);
    window.keys(CTRL, Key::Z);
    assert_eq!(stand_ins(&window).predicates.len(), 1);
    window.keys(CTRL, Key::S);
    assert!(
        window.files_on_disk()["assets/stand-ins.ron"]
            .contains(r#"(name: "Work", seconds: "0.5", then: "jobs += 1"),"#)
    );
}

#[test]
fn a_scenario_without_a_map_has_no_fields_for_one() {
    let mut window = Window::on(templates::own_starter("Test"));
    window.click("first");
    assert!(window.shows("Behavior of worker"));
    for absent in ["Weapons", "Side of", "East of", "Armor", "At night", "Orders"] {
        assert!(!window.shows(absent), "{absent}");
    }
    window.click("Add an event");
    window.click("Effect of event 1");
    assert!(!window.shows("A grenade goes off"));
    window.click("A value is set");
    window.fill("Value of event 1", "energy + 5");
    window.click("Add a test");
    assert_eq!(window.session().compiled().problems, []);
    let (path, _) = window.project().named::<Scenario>("first").unwrap();
    assert!(
        window
            .project()
            .file(path)
            .unwrap()
            .text()
            .contains(r#"Set(who: "worker", name: "energy", value: "energy + 5")"#)
    );
}

#[test]
fn on_a_map_the_board_stands_below_it() {
    let catalog = r#"Catalog(predicates: [(name: "IsAlarmed", returns: "bool")])"#;
    let project = with_file(templates::starter("Test"), "behaviors/catalog.ron", catalog);
    let stand_ins = r#"StandIns(predicates: [(name: "IsAlarmed", by_hand: true)])"#;
    let mut window = Window::on(with_file(project, "assets/stand-ins.ron", stand_ins));
    assert!(window.rect("Sandbox map").bottom() <= window.rect("IsAlarmed by hand").top());
    window.click("IsAlarmed by hand");
    assert_eq!(watch(&window, 1, "IsAlarmed()"), "true");
}

#[test]
fn every_panel_copes_with_an_agent_that_the_world_knows_nothing_about() {
    let main = r#"Behavior(name: "Host", variants: [(initial: "a", elements: [Node(id: "a", do: "CreateAgent('guest', 'Main')")])])"#;
    let scenario = r#"Scenario(seconds: 60, agents: [(name: "host", behavior: "Host")])"#;
    let project = with_file(templates::own_starter("Test"), "behaviors/Host.ron", main);
    let mut window = Window::on(with_file(project, "assets/scenarios/first.ron", scenario));
    play_until(&mut window, 1, "Time() > 0.5");
    window.click("Agent guest");
    for panel in ["Agents", "Timeline", "Log", "Why", "Cases", "Variables", "Messages", "Senses"] {
        window.click(panel);
    }
    assert!(window.shows("Agents see and hear only on a map") && window.shows("VALUES OF GUEST"));
}

#[test]
fn a_games_catalog_is_previewed_and_taken_in_as_one_step_that_keeps_the_designers_words() {
    let mut window = Window::on(sandtable::templates::shop());
    let catalog = |window: &Window| {
        window.project().get::<sandtable_model::Catalog>("behaviors/catalog.ron").unwrap().clone()
    };
    let before = catalog(&window);
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("crates/formats/version-1/game.sandcatalog");
    window.command("Take in a game's catalog");
    window.pick(&file);
    for words in [
        "Gives Place the values Door, Counter, Storeroom, Yard, where it had Door, Counter, Storeroom.\nAdds the handle Shelf.\n\
        Changes the lasting action Restock(loaves: int) to the lasting action Restock(shelf: Shelf, loaves: int).\n\
        Changes the help of Stock.\nAdds the bool sense IsDark().\n",
        "though the game does not have them: Sweep, Announce,",
        "new error",
    ] {
        assert!(window.shows(words), "{words} is not among {:#?}", window.labels());
    }
    assert_eq!(catalog(&window), before);
    window.click("Take it in");
    let after = catalog(&window);
    assert_eq!(
        (&*after.actions[0].phrase, &*after.predicates[4].name),
        ("walk to the {place}", "IsDark")
    );
    window.keys(super::CTRL, egui::Key::Z);
    assert_eq!(catalog(&window), before);
}
