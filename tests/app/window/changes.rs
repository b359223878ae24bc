//! The Changes panel: review, revert, runs of both versions, and conflicts.

use egui::Key;
use sandtable_model::merging::Versions;

use super::{CTRL, PATROL, Window, three_waits, with_file};

const PATH: &str = "behaviors/Patrol.ron";
const REMOVAL: &str = "Patrol: removes node “wait 2 s”";

fn without_the_second_node() -> Window {
    let mut window = Window::on(three_waits());
    window.click("Action Wait(2)");
    window.key(Key::Delete);
    window.command("Changes");
    window.wait_for(REMOVAL);
    window
}

#[test]
fn a_removed_node_comes_back_with_its_connectors_and_its_place() {
    let mut window = without_the_second_node();
    window.click(&format!("Revert {REMOVAL}"));
    assert_eq!(Some(window.behavior("Patrol")), three_waits().behavior("Patrol").map(|it| it.1));
    window.wait_for("0 changes");
}

#[test]
fn a_run_that_differs_opens_with_the_old_version_as_its_ghost() {
    let mut window = without_the_second_node();
    window.click("Play both versions");
    window.wait_for("room: 10 of 10 runs differ");
    let first = window.labels().into_iter().find(|it| it.starts_with("Seed 1 parts")).unwrap();
    window.click(&first);
    window.wait_for("They part in tick");
    assert!(first.contains(&format!(
        "(tick {})",
        window.debugger().ghost().unwrap().parting.as_ref().unwrap().tick
    )));
}

#[test]
fn a_conflict_is_settled_and_saved() {
    let [ours, theirs] = ["Wait(7)", "Wait(8)"].map(|it| PATROL.replace("Wait(2)", it));
    let marked = Versions::new(PATH, PATROL, &ours, &theirs).unwrap().marked_text();
    let mut window = Window::on(with_file(three_waits(), PATH, &marked));
    window.command("Problems");
    window.click("Settle it");
    assert!(window.shows("Base: “wait 2 s”") && window.shows("Ours: “wait 7 s”"));
    window.click("Theirs: “wait 8 s”");
    window.click("Finish the merge of Patrol");
    window.keys(CTRL, Key::S);
    let saved = &window.files_on_disk()[PATH];
    assert!(saved.contains("Wait(8)") && !saved.contains("<<<"), "{saved}");
    assert_eq!(window.session().compiled().error_count(), 0);
}

#[test]
fn an_order_of_parameters_is_reverted_with_the_calls() {
    let rest = r#"Behavior(name: "Rest", parameters: [(name: "a", type: "int"), (name: "b", type: "int")],
        variants: [(initial: "x", elements: [Node(id: "x", do: "Wait(a - b)")])])"#;
    let project = with_file(three_waits(), "behaviors/Rest.ron", rest);
    let mut window = Window::on(with_file(project, PATH, &PATROL.replace("Wait(2)", "Rest(9, 1)")));
    window.click("Rest");
    window.choose("More for a", "Move down");
    window.command("Changes");
    let change = "Rest: order of parameters is now b, then a, was a, then b";
    window.wait_for(change);
    window.click(&format!("Revert {change}"));
    window.wait_for("0 changes");
}
