use egui::Key;
use sandtable_model::{Population, Scenario};

use super::{CTRL, Window};

#[test]
#[ignore = "walks a long way through the window"]
fn a_population_is_made_shown_by_its_shares_used_in_a_scenario_and_renamed() {
    let mut window = Window::on(super::small_sample());
    window.click("New population");
    window.enter("militia");
    window.choose("Add an attribute's spread", "calmness");
    window.fill("Mean of calmness", "0.2");
    window.fill("Deviation of calmness", "0.01");
    window.choose("Opponent of its members", "Irregular");
    assert!(
        window.shows("Nervous 100%") && window.shows("Irregular 100%") && window.shows("Bold 100%")
    );
    window.fill("Mean of calmness", "2");
    assert!(window.shows("must be from 0 to 1"));
    window.keys(CTRL, Key::Z);

    window.click("room");
    window.click("Details of attacker");
    window.choose("Population of attacker", "militia");
    window.click("Leave calmness of attacker as usual");
    window.click("Population militia");
    window.fill("Name of the population", "levy");
    window.keys(CTRL, Key::S);

    window.restart();
    assert_eq!(window.project().named::<Scenario>("room").unwrap().1.agents[0].population, "levy");
    assert_eq!(window.project().named::<Population>("levy").unwrap().1.attributes[0].mean, 0.2);
    let attacker = window.harness.state().rehearsal().unwrap().runtime.agents().next().unwrap();
    assert!((attacker.global("calmness").unwrap().as_float().unwrap() - 0.2).abs() < 0.05);
}

#[test]
fn renaming_a_category_follows_into_the_populations() {
    let mut window = Window::on(super::small_sample());
    window.click("Opponent");
    window.fill("Name of the category", "Foe");
    assert_eq!(
        window.project().named::<Population>("veteran").unwrap().1.descriptors["Foe"],
        "Veteran"
    );
}

fn calmness_of_the_first(window: &Window) -> f64 {
    let first = window.harness.state().rehearsal().unwrap().runtime.agents().next().unwrap();
    first.global("calmness").unwrap().as_float().unwrap()
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_scenarios_agents_are_saved_as_a_roster_which_is_edited_and_renamed() {
    let mut window = Window::on(super::small_sample());
    window.click("room");
    window.click("Details of attacker");
    window.choose("Population of attacker", "veteran");
    window.click("Leave calmness of attacker as usual");
    let drawn = calmness_of_the_first(&window);
    window.click("Save these agents as a roster…");
    window.enter("lesson");
    window.click("Population veteran");
    window.fill("Mean of calmness", "0.3");
    assert_eq!(calmness_of_the_first(&window), drawn);

    window.click("Roster lesson");
    window.fill("calmness of row 1", "7");
    assert!(window.shows("is not from 0 to 1"));
    window.fill("calmness of row 1", "25%");
    window.click("Add an individual");
    window.enter("Zoë");
    window.fill("Name of the roster", "exam");
    window.keys(CTRL, Key::S);
    window.click("Delete row 4");
    window.keys(CTRL, Key::Z);
    window.restart();
    assert_eq!(calmness_of_the_first(&window), 0.25);
    let saved = std::fs::read_to_string(window.folder.path().join("populations/exam.csv")).unwrap();
    assert!(saved.starts_with("\u{feff}name,calmness") && saved.contains("\nZoë,,"), "{saved}");
}

#[test]
fn a_roster_is_drawn_from_a_population_and_follows_a_descriptors_new_name() {
    let mut window = Window::on(super::small_sample());
    window.click("Population conscript");
    window.click("Save as a roster…");
    window.enter("levy");
    window.click("Conscript");
    window.fill("Name of Conscript", "Draftee");
    let roster = window.project().named::<sandtable_model::Roster>("levy").unwrap().1;
    assert_eq!((roster.rows.len(), roster.rows[11].last().unwrap().as_str()), (12, "Draftee"));
}
