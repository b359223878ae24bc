use egui::{Key, Modifiers, vec2};
use sandtable_model::Project;

use super::{CTRL, SHIFT, Window, three_waits, wiring};

fn engaging() -> Window {
    let mut window = Window::on(super::small_sample());
    window.click("EngageEnemy");
    window
}

#[test]
fn a_double_click_enters_a_call_and_crumbs_and_history_lead_back() {
    let mut window = engaging();
    window.double_click(window.at("Call ClipEmpty(target)"));
    window.double_click(window.at("Call Surrender()"));
    assert!(window.shows("Action DropWeapon()"));
    window.click("Back to EngageEnemy");
    assert!(window.shows("Open: EngageEnemy") && !window.shows("Back to"));
    window.keys(Modifiers::ALT, Key::ArrowLeft);
    assert!(window.shows("Action DropWeapon()") && window.shows("Back to ClipEmpty"));
    window.click("Forward");
    assert!(window.shows("Action Aim(target)"));
    assert!(!window.session().is_dirty());
}

#[test]
fn uses_and_search_results_lead_to_their_element() {
    let mut window = engaging();
    window.right_click("Surrender");
    window.click("Find uses");
    assert!(window.shows("2 uses"));
    window.keys(CTRL, Key::F);
    window.write("sprayfire");
    window.click("SprayFire(2.0, 40)");
    assert!(window.shows("Action SprayFire(2.0, 40)") && window.shows("Argument arc"));
}

#[test]
fn a_selection_is_extracted_into_a_new_behavior() {
    let mut window = Window::on(three_waits());
    window.click("Action Wait(2)");
    window.shift_click("Action Wait(3)");
    window.keys(CTRL, Key::E);
    window.enter("Rest");
    assert_eq!(wiring(window.patrol()), ["Wait(1) > Rest()"]);
    assert!(wiring(&window.behavior("Rest").variants[0]).contains(&"Wait(2) > Wait(3)".to_owned()));
}

#[test]
fn behaviors_go_into_folders_by_command_and_by_dragging() {
    let mut window = engaging();
    window.command("Move to a folder");
    window.enter("Combat");
    window.drag(window.at("Surrender"), window.at("Combat"));
    let path = |name| window.project().behavior(name).unwrap().0;
    assert_eq!(
        [path("EngageEnemy"), path("Surrender")],
        ["behaviors/Combat/EngageEnemy.ron", "behaviors/Combat/Surrender.ron"]
    );
    window.click("Combat");
    assert!(!window.labels().contains(&"Surrender".to_owned()));
}

#[test]
fn a_behavior_is_dragged_from_the_library_to_call_it() {
    let mut window = engaging();
    window.drag(window.at("Surrender"), window.at("Final Done") + vec2(0.0, 150.0));
    assert!(
        window.behavior("EngageEnemy").variants[0]
            .elements
            .iter()
            .any(|element| element.label() == "Surrender()")
    );
}

#[test]
fn renaming_changes_every_use_as_one_step_and_a_taken_name_is_refused() {
    let mut window = engaging();
    let calls = |project: &Project, name: &str| {
        project.files().filter(|(_, file)| file.text().contains(&format!("{name}(enemy)"))).count()
    };
    window.command("Rename the behavior");
    window.enter("Surrender");
    assert_eq!(window.session().undo_name(), None);
    window.enter("Fight");
    assert_eq!((calls(window.project(), "Fight"), calls(window.project(), "EngageEnemy")), (2, 0));
    assert!(window.shows("Open: Fight") && window.session().compiled().problems.is_empty());
    window.keys(CTRL, Key::Z);
    assert!(!window.session().is_dirty() && window.shows("Open: EngageEnemy"));
}

#[test]
fn behaviors_are_duplicated_and_deleted() {
    let mut window = Window::on(three_waits());
    let count = |window: &Window| window.project().all::<sandtable_model::Behavior>().count();
    window.command("Duplicate the behavior");
    assert_eq!(count(&window), 2);
    window.command("Delete the behavior");
    assert_eq!((count(&window), window.patrol().elements.len()), (1, 3));
}

#[test]
fn variants_are_added_duplicated_and_deleted_from_their_tabs() {
    let mut window = engaging();
    let tabs = |window: &Window| {
        window
            .behavior("EngageEnemy")
            .variants
            .iter()
            .map(|it| (it.label(), it.elements.len()))
            .collect::<Vec<_>>()
    };
    let size = tabs(&window)[1].1;
    window.command("Add a variant");
    assert!(!window.shows("There is a variant for these agents already"));
    window.choose("Descriptor of Calmness", "Calm");
    assert!(
        window.shows("There is a variant for these agents already")
            && !window.shows("Add the variant")
    );
    window.choose("Descriptor of Calmness", "Any");
    window.choose("Descriptor of Boldness", "Timid");
    window.click("Add the variant");
    window.right_click("Variant Nervous");
    window.click("Duplicate the variant…");
    window.click("Add the variant");
    window.right_click("Variant Calm");
    window.click("Delete the variant");
    assert_eq!(
        tabs(&window),
        [("Nervous".into(), size), ("Timid".into(), 1), ("Default".into(), size)]
    );
}

#[test]
fn two_variants_stand_side_by_side_and_either_can_be_edited() {
    let mut window = engaging();
    window.keys(SHIFT, Key::V);
    assert!(window.at("Action Aim(target)").x < window.at("Action SprayFire(2.0, 40)").x);
    let sizes = |window: &Window| {
        window
            .behavior("EngageEnemy")
            .variants
            .iter()
            .map(|it| it.elements.len())
            .collect::<Vec<_>>()
    };
    let before = sizes(&window);
    window.click("Action SprayFire(2.0, 40)");
    window.key(Key::Delete);
    assert_eq!(sizes(&window), [before[0], before[1] - 1]);
    assert!(window.shows("Action Aim(target)"));
}

#[test]
fn the_table_of_variants_marks_a_gap_and_fills_it() {
    let mut window = engaging();
    window.command("Delete the variant");
    window.click("Variants");
    assert!(window.shows("None: a call fails"));
    window.click("Add one for Calm");
    assert_eq!(window.behavior("EngageEnemy").variants[1].label(), "Calm");
    assert!(!window.shows("None: a call fails"));
}
