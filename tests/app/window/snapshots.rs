//! The window must look as its pictures do, which are also the manual's. `docs/remake-pictures` draws them anew.

mod painter;

use egui::Key;
use egui_kittest::SnapshotOptions;

use super::{Window, builder};

fn launch(size: [f32; 2]) -> Window {
    let builder = builder().with_size(size).with_os(egui::os::OperatingSystem::Nix);
    Window::first_launch(builder.renderer(painter::Painter::default()))
}

impl Window {
    fn compare(&mut self, name: &str) {
        self.harness.remove_cursor();
        self.settle();
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/pictures");
        self.harness.snapshot_options(name, &SnapshotOptions::new().output_path(folder));
    }

    /// A frame's share of ticks depends on the clock, so each picture is of a moment that is sought afterwards.
    fn run_to_the_end(&mut self) {
        self.choose("Speed", "Max");
        self.key(Key::F5);
        self.wait_for("ended at");
        self.choose("Speed", "1×");
    }
}

#[test]
fn the_first_launch() {
    launch([1440.0, 900.0]).compare("welcome");
}

#[test]
fn the_tour_in_a_small_light_window() {
    let mut window = launch([1280.0, 720.0]);
    window.click("Take the tour");
    window.command("Light theme");
    for _ in 0..2 {
        window.click("Next step");
    }
    window.compare("tour");
}

#[test]
fn the_answer_to_why() {
    let mut window = launch([1600.0, 960.0]);
    window.click("Open the office sample");
    window.run_to_the_end();
    window.click("Row of poor-shot");
    window.click("Depths of poor-shot");
    window.click_on("misses a grenade");
    window.click_on("to React to grenade");
    window.harness.hover_at(window.at("Agent poor-shot"));
    window.event(egui::Event::Zoom(3.0));
    window.compare("why");
}

#[test]
fn the_shop() {
    let mut window = launch([1440.0, 900.0]);
    window.click("Open the shop sample");
    window.run_to_the_end();
    window.click_with(
        window.slider("Time").center(),
        egui::PointerButton::Primary,
        egui::Modifiers::NONE,
        1,
    );
    window.compare("shop");
}

/// At 25 s of the first seed, one guard has caught the thief and the other searches.
fn museum(size: [f32; 2]) -> Window {
    let mut window = launch(size);
    window.key(Key::Escape);
    window.run_to_the_end();
    let ruler = window.slider("Time");
    window.click_with(
        ruler.lerp_inside([0.72, 0.5]),
        egui::PointerButton::Primary,
        egui::Modifiers::NONE,
        1,
    );
    window
}

#[test]
fn the_museum_in_rehearse_and_in_draw() {
    let mut window = museum([1600.0, 960.0]);
    window.compare("museum");
    window.click("Draw");
    window.compare("draw");
}
