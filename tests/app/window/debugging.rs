use egui::{Key, vec2};
use sandtable::templates;
use sandtable_debugger::Debugger;
use sandtable_model::Project;

use super::{CTRL, SHIFT, Window, with_file};

const MAIN: &str = r#"Behavior(name: "Patrol", variants: [(
    locals: [(name: "laps", type: "int")],
    initial: "count",
    elements: [
        Node(id: "count", do: "laps += 1"),
        Node(id: "rest", do: "Rest()"),
        Condition(id: "tired", if: "IsDone() && (laps > 5 || IsNight())"),
        Node(id: "sleep", do: "Wait(99)"),
    ],
    connectors: [(from: "count", to: "rest"), (from: "rest", to: "tired"), (from: "tired", to: "sleep"), (from: "rest", to: "count")],
    positions: {"count": (0, 0), "rest": (0, 100), "tired": (0, 200), "sleep": (0, 300)},
)])"#;
const REST: &str = r#"Behavior(name: "Rest", variants: [(
    initial: "wait",
    elements: [Node(id: "wait", do: "Wait(1)"), Final(id: "done")],
    connectors: [(from: "wait", to: "done")],
    positions: {"wait": (0, 0), "done": (0, 100)},
)])"#;
pub(super) const TIRED: &str = "Condition IsDone() && (laps > 5 || IsNight())";

/// One guard, who rests for a second in each of six laps, and then sleeps.
pub(super) fn laps() -> Project {
    let project = with_file(templates::starter("Test"), "behaviors/Patrol.ron", MAIN);
    with_file(project, "behaviors/Rest.ron", REST)
}

impl Window {
    pub(super) fn debugger(&self) -> &Debugger {
        self.harness.state().debugger().unwrap()
    }

    /// The control whose name begins so, whatever the run has added to it.
    fn starting(&self, start: &str) -> String {
        let labels = self.labels();
        let found = labels.iter().rfind(|it| it.starts_with(start));
        found.unwrap_or_else(|| panic!("no {start:?} among {labels:#?}")).clone()
    }

    pub(super) fn click_on(&mut self, start: &str) {
        self.click(&self.starting(start));
    }

    pub(super) fn expect(&self, text: &str) {
        assert!(self.shows(text), "no {text:?} among {:#?}", self.labels());
    }

    pub(super) fn run_to_a_halt(&mut self) {
        self.key(Key::F5);
        self.wait_for("Breakpoint in tick");
    }

    pub(super) fn retype(&mut self, start: &str, text: &str) {
        self.click_on(start);
        self.key(Key::F2);
        self.keys(CTRL, Key::A);
        self.enter(text);
    }
}

#[test]
fn steps_take_the_chart_into_a_call_and_out_again() {
    let mut window = Window::on(laps());
    window.key(Key::F11);
    window.expect("Step in tick 1: guard is about to run “laps += 1”");
    window.key(Key::F11);
    window.key(Key::F11);
    window.expect("Action Wait(1), current");
    window.keys(SHIFT, Key::F11);
    window.wait_for("is about to run “laps += 1”");
    window.expect(&format!("{TIRED}, last false"));
    window.key(Key::F12);
    window.key(Key::F12);
    window.wait_for("is about to run “laps += 1”");
    assert!(window.debugger().moment().tick > 60);
    window.click_on("Action Wait(99)");
    window.key(Key::F4);
    window.wait_for("is about to run “Wait(99)”");
    let tick = window.debugger().moment().tick;
    window.keys(SHIFT, Key::F6);
    assert_eq!(window.ticks(), tick - 1);
    assert!(!window.shows("Step in tick"));
}

#[test]
fn a_breakpoint_has_a_condition_and_outlives_a_restart_with_the_watches() {
    let mut window = Window::on(laps());
    window.click_on("Call Rest()");
    window.key(Key::F9);
    window.click("Breakpoints");
    window.fill("Condition of breakpoint 1", "laps == 3");
    window.click("Variables");
    window.fill("New watch", "laps * 10");
    window.restart_with_what_is_remembered();

    window.expect("Call Rest(), with a breakpoint");
    window.click("Variables");
    window.run_to_a_halt();
    assert!(window.labels().contains(&"30".to_owned()));
    window.expect("laps = 3");
    window.expect("1 hit");
    window.click("Remove breakpoint 1");
    assert!(!window.shows("with a breakpoint"));
    assert!(!window.session().is_dirty());
}

#[test]
fn a_variable_is_set_and_watched_for_changes_and_a_predicate_forced() {
    let mut window = Window::on(laps());
    window.run_until(1);
    window.click("Variables");
    window.click_on("laps = ");
    window.expect("by “add 1 to laps” in Patrol");
    window.fill("New value of laps", "\"many\"");
    assert!(!window.shows("by you"));
    window.fill("New value of laps", "-7");
    window.expect("by you");
    window.click("Stop when it changes");
    window.run_to_a_halt();
    window.expect("guard has “laps” changed to -6");

    window.click("Remove breakpoint 1");
    window.click("Force a predicate");
    window.enter("isni");
    window.enter("true");
    window.run_until(4);
    window.expect("Action Wait(99), current");
    window.click("Stop forcing IsNight");
    window.click("Log");
    window.expect("guard has IsNight no longer forced");
}

#[test]
fn the_timeline_scrubs_and_everything_follows() {
    let mut window = Window::on(laps());
    window.run_until(8);
    window.click("Variables");
    window.expect("Action Wait(99), current");
    let track = window.slider("Time");
    window.drag(track.center(), track.left_center() + vec2(track.width() * 0.25, 0.0));
    assert_eq!(window.ticks(), 75);
    window.expect("Call Rest(), current");
    window.expect("laps = 3");
    window.key(Key::ArrowLeft);
    window.key(Key::ArrowDown);
    assert_eq!(window.ticks(), 44);
}

#[test]
#[ignore = "walks a long way through the window"]
fn an_edit_runs_at_once_a_broken_one_is_held_back_and_a_rewind_leaves_a_ghost() {
    let mut window = Window::on(laps());
    window.run_until(8);
    window.retype(TIRED, "IsDone() && lapz > 2");
    window.expect("The last good program is still running, as");
    window.retype("Condition IsDone()", "IsDone() && laps > 2");
    assert!(!window.shows("The last good program"));
    window.expect("Action Wait(99), current");

    // The edit was made later than where the run goes on from.
    let track = window.slider("Time");
    window.drag(track.center(), track.left_center() + vec2(track.width() * 0.1, 0.0));
    window.key(Key::F6);
    window.expect("Before your edit.");
    assert!(window.debugger().log().last_tick() >= 240);
    window.run_until(5);
    window.expect("Action Wait(99), current");
    window.expect("Changed at 1.03 s");
    window.click_on("They part in tick");
    window.expect("as “that is done” was true and “laps” was 3");

    window.click_on("Action Wait(99)");
    window.key(Key::Delete);
    window.key(Key::F6);
    window.click("Log");
    window.expect("guard restarts Patrol");
}

#[test]
fn a_recording_is_saved_and_opened_with_its_project_and_what_was_done_to_it() {
    let mut window = Window::on(laps());
    window.run_until(1);
    window.retype("Call Rest()", "Wait(0.5)");
    window.run_until(5);
    let (hash, file) =
        (window.debugger().rehearsal().state_hash(), window.folder.path().join("one"));
    window.command("Save the recording");
    window.enter(file.to_str().unwrap());
    window.expect("one.sandrun");

    window.restart();
    window.drop_file(&file.with_extension("sandrun"));
    window.wait_for("paused at");
    assert_eq!(window.debugger().rehearsal().state_hash(), hash);
    assert_eq!(
        (window.session().folder(), window.element("Wait(0.5)").id.as_str()),
        (None, "rest")
    );

    // With another seed, the run goes otherwise than it did, as it would by other rules.
    let text = std::fs::read_to_string(file.with_extension("sandrun")).unwrap();
    let mut json: serde_json::Value = serde_json::from_str(&text).unwrap();
    json["run"]["setup"]["seed"] = 99.into();
    json.sort_all_objects();
    let checksum = xxhash_rust::xxh3::xxh3_64(json["run"].to_string().as_bytes());
    json["checksum"] = format!("{checksum:016x}").into();
    let other = window.folder.path().join("other.sandrun");
    std::fs::write(&other, json.to_string()).unwrap();
    let agents = window.debugger().rehearsal().runtime.snapshot().to_json();
    window.drop_file(&other);
    window.wait_for("shown as it was recorded");
    assert_eq!(window.debugger().rehearsal().runtime.snapshot().to_json(), agents);
    let hash = window.debugger().rehearsal().state_hash();

    let damaged = window.folder.path().join("damaged.sandrun");
    std::fs::write(&damaged, &std::fs::read(file.with_extension("sandrun")).unwrap()[..900])
        .unwrap();
    window.drop_file(&damaged);
    window.expect("is damaged: it is cut short");
    assert_eq!(window.debugger().rehearsal().state_hash(), hash);
}

/// As docs/debugging.md tells it.
#[test]
#[ignore = "walks a long way through the window"]
fn three_clicks_tell_why_a_defender_in_the_office_ignored_a_grenade() {
    let mut window = Window::on(templates::sample());
    window.choose("Speed", "16×");
    window.run_until(95);
    window.click("Agent poor-shot");
    window.click_on("misses a grenade");
    window.click("to React to grenade");
    window.expect("m away is not seen: behind wall");

    window.click("‹ The whole stack");
    window.click("“it is terrified”");
    window.retype("Condition Is(Terrified)", "Is(Terrified) || Heard(Blast)");
    window.choose("Speed", "4×");
    window.run_until(90);
    window.expect("Call Cower(), current");
    window.expect("They part in tick");
}

#[test]
fn a_running_timer_shows_how_far_it_has_come() {
    let main = MAIN.replace("IsDone() && (laps > 5 || IsNight())", "After(12)");
    let mut window =
        Window::on(with_file(laps(), "behaviors/Patrol.ron", &main.replace("Rest()", "Wait(20)")));
    window.key(Key::F6);
    while window.ticks() < 4 {
        window.key(Key::F6);
    }
    window.expect("Condition After(12), last false, 0.1 of 12 s");
}
