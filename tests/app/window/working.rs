//! Windows that wait for no tick, so that every tick is to them what a long plan is to any other.

use std::time::Duration;

use egui::{Event, Key, Modifiers};
use sandtable::worlds;
use sandtable_project::Session;

use super::debugging::{TIRED, laps};
use super::{SHIFT, Window, app, builder};

impl Window {
    fn impatient() -> Self {
        let mut window = Self::on(laps());
        let session = Session::open(window.folder.path(), worlds::rules).unwrap();
        window.harness =
            builder().build_eframe(|it| app(it, Some(session)).with_patience(Duration::ZERO));
        window.settle();
        window
    }

    fn press_in_one_frame(&mut self, keys: &[(Modifiers, Key)]) {
        for &(modifiers, key) in keys {
            let event =
                |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
            self.harness.input_mut().events.extend([true, false].map(event));
        }
        self.harness.step();
    }

    fn catch_up(&mut self) {
        self.settle();
        while self.harness.state().is_working() {
            self.settle();
        }
    }

    fn state(&self) -> impl PartialEq + std::fmt::Debug + use<> {
        (self.ticks(), self.debugger().rehearsal().state_hash())
    }
}

const TICK: (Modifiers, Key) = (Modifiers::NONE, Key::F6);
const BACK: (Modifiers, Key) = (SHIFT, Key::F6);

#[test]
fn a_frame_ends_without_its_tick_and_a_later_one_shows_it() {
    let mut window = Window::impatient();
    window.press_in_one_frame(&[TICK]);
    assert_eq!((window.ticks(), window.harness.state().is_working()), (0, true));
    window.catch_up();
    assert_eq!(window.ticks(), 1);
}

#[test]
#[ignore = "walks a long way through the window"]
fn controls_and_edits_wait_their_turn_and_give_the_same_run() {
    let [patient, impatient] = [Window::on(laps()), Window::impatient()].map(|mut window| {
        window.press_in_one_frame(&[TICK]);
        window.catch_up();
        for key in [TICK, TICK, TICK, BACK, BACK, TICK] {
            window.press_in_one_frame(&[key]);
        }
        window.click("Patrol");
        window.retype(TIRED, "IsDone()");
        window.catch_up();
        assert_eq!(window.ticks(), 3);
        window.click_on("Action Wait(99)");
        window.key(Key::F4);
        window.wait_for("is about to run “Wait(99)”");
        assert!(window.ticks() < 40, "the edit has let it sleep after one lap");
        window.state()
    });
    assert_eq!(patient, impatient);
}

#[test]
fn a_watch_follows_a_tick_and_a_change_within_one_moment() {
    let mut window = Window::impatient();
    window.click("Variables");
    window.fill("New watch", "laps + 7000");
    window.key(Key::F6);
    window.wait_for("7001");
    window.click_on("laps = ");
    window.fill("New value of laps", "5");
    window.wait_for("7005");
}

#[test]
fn a_pause_waits_for_no_tick_and_running_on_gives_the_same_run() {
    let mut window = Window::impatient();
    window.key(Key::F5);
    while window.ticks() < 10 {
        window.harness.step();
    }
    window.press_in_one_frame(&[(Modifiers::NONE, Key::F5)]);
    assert!(!window.harness.state().is_working());
    let paused = window.ticks();
    window.settle();
    assert_eq!(window.ticks(), paused);

    window.key(Key::F6);
    window.catch_up();
    let mut unbroken = Window::on(laps()).debugger().clone();
    unbroken.seek(paused + 1);
    assert_eq!(window.debugger().rehearsal().state_hash(), unbroken.rehearsal().state_hash());
}
