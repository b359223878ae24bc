//! A run that is kept as a test or as an animated picture.

use egui::Key;
use sandtable::templates;
use sandtable_model::Scenario;

use super::Window;

#[test]
#[ignore = "walks a long way through the window"]
fn a_run_that_was_played_by_hand_becomes_a_test_that_passes() {
    let mut window = Window::on(templates::museum());
    window.click("Agent Ben");
    window.click("Take over");
    window.key(Key::W);
    window.key(Key::Escape);
    window.choose("Speed", "Max");
    window.wait_for("ended at");
    window.command("Keep this run as a test");
    window.fill("Name of the new test", "By hand");
    let (_, scenario) = window.project().named::<Scenario>("museum").unwrap();
    let test = scenario.tests.last().unwrap();
    assert!(test.name == "By hand" && test.inputs.len() >= 2 && test.expect.len() >= 2, "{test:?}");
    assert_eq!(window.session().compiled().problems, []);
    window.command("Run the tests");
    window.wait_for("6 passed");
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_run_is_saved_as_a_picture_whose_frames_differ() {
    let mut window = Window::on(templates::museum());
    window.run_until(1);
    let file = window.folder.path().join("run.gif");
    window.command("Save as an animated picture");
    window.enter(file.with_extension("").to_str().unwrap());
    window.wait_for("Saved the picture");
    let mut decoder = gif::Decoder::new(std::fs::File::open(file).unwrap()).unwrap();
    let (mut frames, mut hundredths) = (Vec::new(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        frames.push(frame.buffer.to_vec());
        hundredths.push(frame.delay);
    }
    assert!(frames.len() >= 10 && frames[1] != frames[9], "{}", frames.len());
    assert!(
        hundredths[..10].iter().sum::<u16>().abs_diff(100) <= 20,
        "it plays in real time: {hundredths:?}"
    );
}
