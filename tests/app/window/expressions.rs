use egui::{Event, ImeEvent, Key};

use super::{CTRL, Window, three_waits, wiring};

fn typing_in_the_third() -> Window {
    let mut window = Window::on(three_waits());
    window.double_click(window.at("Action Wait(3)"));
    window.keys(CTRL, Key::A);
    window
}

fn third(window: &Window) -> String {
    window.patrol().element("c").unwrap().label()
}

#[test]
fn completion_offers_the_catalog_and_the_variables_and_shows_the_signature() {
    let mut window = typing_in_the_third();
    window.write("spray");
    window.key(Key::Tab);
    assert!(window.shows("SprayFire(seconds: float, arc: float = 30)"));
    window.write("la");
    window.key(Key::Enter);
    window.enter(")");
    assert_eq!(third(&window), "SprayFire(laps)");
    assert_eq!(window.session().compiled().error_count(), 0);
}

#[test]
fn an_offer_can_be_taken_with_the_mouse() {
    let mut window = typing_in_the_third();
    window.write("Relo");
    window.click("Reload");
    window.key(Key::Enter);
    assert_eq!(third(&window), "Reload()");
}

#[test]
fn a_mistake_is_explained_and_listed_while_it_is_typed_and_escape_drops_it() {
    let mut window = typing_in_the_third();
    window.write("Wiat(3)");
    assert!(window.shows("Did you mean “Wait”?") && window.shows("Problems (1)"));
    window.key(Key::Escape);
    assert_eq!(third(&window), "Wait(3)");
    assert!(!window.shows("Problems (1)") && !window.session().is_dirty());
}

#[test]
fn typing_is_kept_by_a_click_elsewhere_and_by_saving() {
    let mut window = typing_in_the_third();
    window.write("Wait(30)");
    window.click("Action Wait(1)");
    assert_eq!(third(&window), "Wait(30)");

    window.click("Comment");
    window.write("Half a thought");
    window.keys(CTRL, Key::S);
    assert!(window.files_on_disk()["behaviors/Patrol.ron"].contains("Half a thought"));
}

#[test]
fn tab_from_one_field_to_the_next_keeps_both() {
    let mut window = Window::on(three_waits());
    window.click("Action Wait(3)");
    window.fill("Expression", "SprayFire(1, 2)");
    window.click("Argument seconds");
    window.write("0");
    window.key(Key::Tab);
    window.key(Key::Tab);
    window.enter("0");
    assert_eq!(third(&window), "SprayFire(10, 20)");
}

#[test]
fn a_form_fills_in_the_arguments() {
    let mut window = Window::on(three_waits());
    window.click("Action Wait(3)");
    window.fill("Expression", "MoveTo()");
    window.choose("Choose place", "NoisePosition()");
    window.choose("Choose pace", "Run");
    assert_eq!(third(&window), "MoveTo(NoisePosition(), Run)");
    window.fill("Expression", "Say()");
    window.fill("Argument words", "Who goes there?");
    assert_eq!(third(&window), r#"Say("Who goes there?")"#);
    for (typed, stored) in [
        ("Run", r#""Run""#),
        ("Stop (now), \"you\"", r#""Stop (now), \"you\"""#),
        ("Go to the door", r#""Go to the door""#),
        ("laps + 1", "laps + 1"),
    ] {
        window.fill("Argument words", typed);
        assert_eq!(third(&window), format!("Say({stored})"));
    }
}

#[test]
fn a_problem_leads_to_its_element_and_its_fix_mends_it() {
    let mut window = typing_in_the_third();
    window.enter("Wiat(3)");
    window.keys(CTRL, Key::N);
    window.enter("Elsewhere");
    window.click("There is no action, predicate or behavior “Wiat”");
    assert!(window.shows("Action node") && window.shows("Action Wiat(3)"));
    let fix = window.session().fixes(&window.session().compiled().problems[0]).remove(0).label;
    let fix =
        window.labels().into_iter().find(|label| label.replace(['“', '”'], "`") == fix).unwrap();
    window.click(&fix);
    assert_eq!(third(&window), "Wait(3)");
}

#[test]
fn names_in_any_script_survive_typing_saving_and_search() {
    let mut window = Window::on(three_waits());
    window.keys(CTRL, Key::N);
    window.event(Event::Ime(ImeEvent::Commit("巡逻".into())));
    window.enter("Дозорé");
    window.keys(CTRL, Key::S);
    window.restart();
    assert!(window.files_on_disk().contains_key("behaviors/巡逻Дозорé.ron"));
    window.keys(CTRL, Key::F);
    window.write("дозор");
    assert!(window.shows("1 result"));
}

#[test]
fn what_a_search_finds_is_replaced_one_at_a_time_or_all_in_one_step() {
    let mut window = Window::on(three_waits());
    window.keys(CTRL, Key::F);
    window.write("Wait(");
    window.fill("Replace with", "Wait(9 + ");
    window.click("Replace in Wait(2)");
    assert_eq!(wiring(window.patrol()), ["Wait(1) > Wait(9 + 2)", "Wait(9 + 2) > Wait(3)"]);
    window.click("Replace all");
    assert_eq!(wiring(window.patrol())[1], "Wait(9 + 9 + 2) > Wait(9 + 3)");
    window.keys(CTRL, Key::Z);
    assert_eq!(wiring(window.patrol())[1], "Wait(9 + 2) > Wait(3)");

    window.fill("Replace with", "Nap(");
    window.click("Replace all");
    assert!(window.shows("That would break Patrol"));
}

#[test]
fn a_name_that_is_misspelt_in_three_places_is_one_problem_with_one_fix() {
    let misspelt = super::PATROL.replace("Wait", "Wiat");
    let mut window = Window::on(super::with_file(three_waits(), "behaviors/Patrol.ron", &misspelt));
    let rows = |window: &Window| {
        window.labels().iter().filter(|it| it.contains("behavior “Wiat”")).count()
    };
    assert!(window.shows("Problems (1)") && rows(&window) == 1, "{:#?}", window.labels());
    window.click("3 places");
    assert_eq!(rows(&window), 3);
    window.click("3 places");
    window.click("Change to Wait");
    assert_eq!(wiring(window.patrol()), ["Wait(1) > Wait(2)", "Wait(2) > Wait(3)"]);
}
