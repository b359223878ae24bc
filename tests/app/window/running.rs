use egui::{Key, vec2};

use super::{CTRL, SHIFT, Window, wiring};

impl Window {
    pub(super) fn ticks(&self) -> u64 {
        self.harness.state().rehearsal().unwrap().runtime.ticks()
    }

    pub(super) fn run_until(&mut self, seconds: u64) {
        self.key(Key::F5);
        while self.ticks() < 30 * seconds {
            let before = self.ticks();
            self.harness.step();
            assert!(self.ticks() > before, "the run is not moving");
        }
        self.click("Pause");
    }
}

#[test]
fn a_new_behavior_is_drawn_saved_reopened_and_acted_on() {
    let mut window = Window::on(super::small_sample());
    window.click("New behavior");
    window.enter("Retreat");
    window.double_click(window.at("Action (empty)"));
    window.enter("MoveTo(Vector(4, 5), Run)");
    window.drag(
        window.handle("Action MoveTo(Vector(4, 5), Run)"),
        window.at("Action MoveTo(Vector(4, 5), Run)") + vec2(0.0, 120.0),
    );
    window.enter("RaiseHands");
    window.click("Agent calm-defender");
    window.click("Retreat");
    window.choose("Behavior", "Give this behavior to the selected agent");
    window.keys(CTRL, Key::S);

    window.restart();
    assert_eq!(
        wiring(&window.behavior("Retreat").variants[0]),
        ["MoveTo(Vector(4, 5), Run) > RaiseHands()"]
    );
    let body = |window: &Window| window.world().bodies[1].clone();
    assert_eq!((body(&window).position.point(), body(&window).has_given_up), ([2.2, 4.4], false));
    window.click("Agent calm-defender");
    window.run_until(2);
    assert_eq!((body(&window).position.point(), body(&window).has_given_up), ([4.0, 5.0], true));
    assert!(window.shows("Action RaiseHands(), current"));
    window.click("Log");
    assert!(window.shows("calm-defender surrenders"));
}

#[test]
fn run_pause_tick_and_reset() {
    let mut window = Window::on(super::small_sample());
    window.click("Run one tick");
    window.key(Key::F6);
    assert_eq!(window.ticks(), 2);
    window.run_until(1);
    let paused = window.ticks();
    window.settle();
    assert_eq!(window.ticks(), paused);
    window.keys(SHIFT, Key::F5);
    assert_eq!(window.ticks(), 0);
}

#[test]
fn the_chart_follows_the_selected_agent_into_its_variant_and_no_file_changes() {
    let mut window = Window::on(super::small_sample());
    let before = window.files_on_disk();
    window.run_until(4);
    assert!(window.shows("0.1, 0.1), 1, 2)), current"));
    window.click("Back to EngageEnemy");
    assert!(
        window.shows("Action SprayFire(2.0, 40)")
            && window.shows("Call AcquisitionDelay(target), current")
    );
    window.click("Agent calm-defender");
    window.click("Back to EngageEnemy");
    assert!(window.shows("Action Aim(target)"));
    window.click("Variables");
    window.click("DefendRoom");
    assert!(window.shows("Call EngageEnemy(enemy), current"));
    window.keys(CTRL, Key::S);
    assert_eq!(window.files_on_disk(), before);
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_scenario_is_made_and_its_agents_are_set_up_without_a_file() {
    let mut project = super::small_sample();
    let assets = project.files().map(|it| it.0.to_owned()).filter(|it| it.starts_with("assets/"));
    assets.collect::<Vec<_>>().iter().for_each(|path| drop(project.replace(path, None)));
    let mut window = Window::on(project);
    window.click("DefendRoom");
    window.click("New scenario");
    window.enter("draft");
    window.fill("Name of the scenario", "duel");
    window.choose("Set an attribute or descriptor of agent", "calmness");
    window.enter("0.1");
    window.click("Add an agent");
    window.enter("rival");
    window.fill("Side of rival", "red");
    window.click("Body of rival");
    window.click("Equipment of rival");
    window.fill("East of rival", "6,5");
    for typed in ["4", "four", "-1"] {
        window.fill("Spare magazines of rival", typed);
        let (_, duel) = window.project().named::<sandtable_model::Scenario>("duel").unwrap();
        assert_eq!(duel.agents[1].spare_magazines, 4, "after {typed}");
    }
    window.keys(CTRL, Key::S);

    window.restart();
    window.click("Agent agent");
    window.run_until(1);
    window.click("Back to EngageEnemy");
    assert!(
        window.shows("Call AcquisitionDelay(target), current")
            && window.shows("Action SprayFire(2.0, 40)")
    );
    assert_eq!(window.world().bodies[1].position.x, 6.5);
    window.click("duel");
    window.click("Delete this scenario");
    assert!(window.project().file("assets/scenarios/duel.ron").is_none());
}
