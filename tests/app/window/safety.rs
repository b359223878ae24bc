//! Files that change under the window, and work that a crash has left.

use std::fs;
use std::path::Path;

use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use sandtable::worlds;
use sandtable_project::Session;

use super::{CTRL, PATROL, Window, three_waits};

const PATH: &str = "behaviors/Patrol.ron";

impl Window {
    fn write_on_disk(&self, text: &str) {
        fs::write(self.folder.path().join(PATH), text).unwrap();
    }

    fn restart_with_recovery(&mut self, shelf: &Path) {
        let session = Session::open(self.folder.path(), worlds::rules).unwrap();
        self.harness = super::builder()
            .build_eframe(|context| super::app(context, Some(session)).with_recovery(shelf));
        self.settle();
    }

    /// Changes a node's text, and does not enter it.
    fn begin_typing(&mut self) {
        self.double_click(self.at("Action Wait(3)"));
        self.keys(CTRL, Key::A);
        self.write("Wait(30)");
        assert!(!self.session().is_dirty());
    }

    /// What eframe does in place of a frame while the window is minimised. Gives the commands for the window.
    fn hidden_frame(&mut self, events: Vec<ViewportEvent>) -> Vec<ViewportCommand> {
        let mut input = egui::RawInput::default();
        let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
        (viewport.minimized, viewport.events) = (Some(true), events);
        let mut output = self.harness.ctx.clone().run_logic(&input, |ctx| {
            eframe::App::logic(self.harness.state_mut(), ctx, &mut eframe::Frame::_new_kittest());
        });
        output.viewport_commands.remove(&ViewportId::ROOT).unwrap_or_default()
    }
}

fn is_kept(shelf: &Path, text: &str) -> bool {
    let copies = fs::read_dir(shelf).unwrap().map(|entry| entry.unwrap().path());
    let mut copies = copies.filter(|path| path.extension().is_some_and(|it| it == "json"));
    copies.any(|path| fs::read_to_string(path).unwrap().contains(text))
}

#[test]
fn closing_a_hidden_window_brings_it_back_to_ask_about_what_is_being_typed() {
    let mut window = Window::on(three_waits());
    window.begin_typing();
    let commands = window.hidden_frame(vec![ViewportEvent::Close]);
    assert!(commands.contains(&ViewportCommand::CancelClose));
    assert!(commands.contains(&ViewportCommand::Minimized(false)));
    window.wait_for("Save your changes?");
    window.click("Save");
    assert!(window.files_on_disk()[PATH].contains("Wait(30)"));

    window.restart();
    assert!(
        !window.hidden_frame(vec![ViewportEvent::Close]).contains(&ViewportCommand::CancelClose)
    );
}

#[test]
fn hiding_the_window_or_ending_it_with_no_question_keeps_what_is_being_typed() {
    let (mut window, shelf) = (Window::on(three_waits()), tempfile::tempdir().unwrap());
    window.restart_with_recovery(shelf.path());
    window.begin_typing();
    window.write(" ; Say(1)");
    window.hidden_frame(Vec::new());
    assert!(is_kept(shelf.path(), "Say(1)"));
    window.write(" ; Say(2)");
    assert!(!is_kept(shelf.path(), "Say(2)"));
    eframe::App::on_exit(window.harness.state_mut(), None);
    assert!(is_kept(shelf.path(), "Say(2)"));
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_file_that_a_text_editor_saves_is_reloaded_into_the_run_and_a_broken_one_is_reported() {
    let mut window = Window::on(three_waits());
    window.click("Run");
    window.write_on_disk(&PATROL.replace("Wait(3)", "Wait(300)"));
    window.wait_for("Action Wait(300)");
    let running = window.harness.state().debugger().unwrap().project();
    assert!(running.file(PATH).unwrap().text().contains("Wait(300)") && !window.shows("unsaved"));
    window.write_on_disk(&PATROL.replace("    initial", "<<<<<<< ours\n    initial"));
    window.wait_for("has changed on disk, and cannot be read");
    window.write_on_disk(PATROL);
    window.wait_for("Action Wait(3)");
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_clash_asks_and_asks_again_before_a_save_overwrites_anything() {
    let mut window = Window::on(three_waits());
    window.delete_the_third();
    let theirs = PATROL.replace("Wait(3)", "Wait(300)");
    window.write_on_disk(&theirs);
    window.wait_for("Whose changes should stay?");
    assert!(window.shows("cannot be joined"));
    window.click("Cancel");
    window.keys(CTRL, Key::S);
    assert_eq!(window.files_on_disk()[PATH], theirs);
    window.click("Keep mine");
    assert!(!window.files_on_disk()[PATH].contains("Wait(3") && !window.shows("unsaved"));
}

#[test]
#[ignore = "walks a long way through the window"]
fn changes_to_different_lines_of_one_file_are_joined_on_request() {
    let mut window = Window::on(three_waits());
    window.delete_the_third();
    window.write_on_disk(&PATROL.replace("laps", "rounds"));
    window.wait_for("Whose changes should stay?");
    window.click("Keep both");
    assert_eq!((window.patrol().elements.len(), &*window.patrol().locals[0].name), (2, "rounds"));
}

#[test]
fn work_that_a_crash_has_left_is_offered_until_it_is_recovered_and_saved() {
    let (mut window, shelf) = (Window::on(three_waits()), tempfile::tempdir().unwrap());
    window.restart_with_recovery(shelf.path());
    window.delete_the_third();
    // What a crash would leave: the copy as it is now, with nobody to hold its lock.
    let crashed = tempfile::tempdir().unwrap();
    let restart = |window: &mut Window, from: &Path, to: &Path| {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
        window.restart_with_recovery(to);
    };
    restart(&mut window, shelf.path(), crashed.path());
    assert!(window.shows("Recover unsaved work?") && window.shows(PATH));
    window.click("Cancel");
    assert_eq!(window.patrol().elements.len(), 3);

    let again = tempfile::tempdir().unwrap();
    restart(&mut window, crashed.path(), again.path());
    window.click("Recover");
    assert!(window.patrol().elements.len() == 2 && window.shows("unsaved"));
    assert_eq!(window.files_on_disk()[PATH], PATROL);
    assert_ne!(fs::read_dir(again.path()).unwrap().count(), 0);
    window.keys(CTRL, Key::S);
    assert_eq!(fs::read_dir(again.path()).unwrap().count(), 0);

    window.click("Action Wait(2)");
    window.key(Key::Delete);
    (0..6).for_each(|_| window.settle());
    assert_ne!(fs::read_dir(again.path()).unwrap().count(), 0);
    window.keys(CTRL, Key::Q);
    window.click("Discard changes");
    assert_eq!(fs::read_dir(again.path()).unwrap().count(), 0);
}
