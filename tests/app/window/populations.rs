use egui::Key;
use sandtable::templates;
use sandtable_model::{Population, Scenario};

use super::{CTRL, Window};

#[test]
fn a_population_is_made_shown_by_its_shares_used_in_a_scenario_and_renamed() {
    let mut window = Window::on(templates::sample());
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
    let mut window = Window::on(templates::sample());
    window.click("Opponent");
    window.fill("Name of the category", "Foe");
    assert_eq!(
        window.project().named::<Population>("veteran").unwrap().1.descriptors["Foe"],
        "Veteran"
    );
}
