use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Event, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use sandtable_model::Project;

use super::{CTRL, SHIFT, Window, three_waits};

#[derive(Debug)]
pub(super) struct Dropped(pub PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    pub(super) fn restart_with_what_is_remembered(&mut self) {
        let stored = Box::leak(Box::<Stored>::default());
        eframe::App::save(self.harness.state_mut(), stored);
        self.restart_with(stored);
    }

    fn restart_with(&mut self, stored: &'static Stored) {
        self.harness = super::builder().build_eframe(|context| {
            context.storage = Some(stored);
            super::app(context, None)
        });
        self.settle();
    }

    pub(super) fn drop_file(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    pub(super) fn delete_the_third(&mut self) {
        self.click("Action Wait(3)");
        self.key(Key::Delete);
    }

    /// Types a folder into the path bar of the picker inside the window.
    pub fn go_to(&mut self, folder: &Path) {
        let path = folder.to_str().unwrap();
        let slash = Event::Key {
            key: Key::Slash,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.harness.input_mut().events.extend([slash, Event::Text("/".into())]);
        self.settle();
        if !path.starts_with('/') {
            self.keys(CTRL, Key::A);
        }
        self.enter(path.trim_start_matches('/'));
        // The picker lists a folder on a thread of its own.
        for _ in 0..10 {
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.harness.step();
        }
    }
}

fn sample_on_disk() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    super::small_sample().write_new(folder.path()).unwrap();
    folder
}

#[test]
fn unsaved_work_is_marked_until_it_is_saved_or_undone() {
    let mut window = Window::on(three_waits());
    window.delete_the_third();
    assert!(window.shows("Test • unsaved"));
    window.click("Edit");
    assert!(window.shows("Undo delete"));
    window.key(Key::Escape);
    window.keys(CTRL, Key::Z);
    assert!(!window.shows("unsaved"));
    window.keys(CTRL, Key::Y);
    window.keys(CTRL, Key::S);
    assert!(
        !window.shows("unsaved")
            && !window.files_on_disk()["behaviors/Patrol.ron"].contains("Wait(3)")
    );
}

#[test]
fn leaving_unsaved_work_asks_first() {
    let mut window = Window::on(three_waits());
    window.delete_the_third();
    window.choose("File", "Open the office sample");
    window.click("Cancel");
    assert_eq!(window.patrol().elements.len(), 2);
    window.choose("File", "Open the office sample");
    window.click("Save");
    assert!(window.project().behavior("EngageEnemy").is_some());
    assert!(!window.files_on_disk()["behaviors/Patrol.ron"].contains("Wait(3)"));

    window.choose("File", "Recent ⏵");
    window.click(&window.folder.path().display().to_string());
    window.click("Action Wait(2)");
    window.key(Key::Delete);
    window.keys(CTRL | SHIFT, Key::N);
    window.click("Discard changes");
    assert_eq!(window.project().manifest().unwrap().name, "Untitled");
    assert!(window.files_on_disk()["behaviors/Patrol.ron"].contains("Wait(2)"));
}

#[test]
fn closing_the_window_with_unsaved_work_is_held_back() {
    let mut window = Window::on(three_waits());
    window.delete_the_third();
    window
        .harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    window.harness.step();
    let commands = &window.harness.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(
        commands.contains(&ViewportCommand::CancelClose)
            && !commands.contains(&ViewportCommand::Close)
    );
    window.settle();
    assert!(window.shows("Save your changes?"));
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_without_a_question() {
    let mut window = Window::on(three_waits());
    let theirs = super::PATROL.replace("Wait(1)", "Wait(100)");
    window.delete_the_third();
    fs::write(window.folder.path().join("behaviors/Patrol.ron"), &theirs).unwrap();
    window.keys(CTRL, Key::S);
    assert_eq!(window.files_on_disk()["behaviors/Patrol.ron"], theirs);
    window.click("Keep mine");
    window.keys(CTRL, Key::S);
    assert!(!window.files_on_disk()["behaviors/Patrol.ron"].contains("Wait(3)"));
}

#[test]
fn a_save_that_fails_says_why_and_leaves_the_work_unsaved() {
    let mut window = Window::on(three_waits());
    fs::write(window.folder.path().join("behaviors/Taken"), "a file where a folder is needed")
        .unwrap();
    window.command("Move to a folder");
    window.enter("Taken");
    window.keys(CTRL, Key::S);
    assert!(window.shows("cannot be") && window.shows("unsaved"));
    assert_eq!(window.files_on_disk()["behaviors/Patrol.ron"], super::PATROL);
}

#[test]
fn a_dropped_file_opens_its_project_or_is_imported() {
    let (mut window, sample) = (Window::on(three_waits()), sample_on_disk());
    window.drop_file(&sample.path().join("behaviors/Surrender.ron"));
    assert_eq!(window.session().folder(), Some(sample.path()));

    let xml = sample.path().join("Tiny.xml");
    let behavior = "<behavior><name>Main</name><polys><poly><nodes><initial>0</initial><actionNodes>\
        <actionNode><id>0</id><expr>Greet()</expr></actionNode></actionNodes></nodes></poly></polys></behavior>";
    fs::write(
        &xml,
        format!("<project><version>1</version><behaviors>{behavior}</behaviors></project>"),
    )
    .unwrap();
    window.drop_file(&xml);
    assert!(
        window.shows("Action Greet()")
            && window.shows("Imported 1 behavior")
            && window.shows("Tiny • unsaved")
    );

    window.drop_file(Path::new("no such folder"));
    window.click("Discard changes");
    assert!(window.shows("does not exist") && window.shows("Action Greet()"));
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_export_menu_writes_what_is_in_the_window_to_a_folder_of_its_own() {
    let (mut window, elsewhere) = (Window::on(three_waits()), tempfile::tempdir().unwrap());
    window.click("Action Wait(3)");
    window.key(Key::Delete);
    window.choose("Export", "Export the charts as pictures (SVG)…");
    window.go_to(elsewhere.path());
    window.click("Choose");
    window.expect("Exported 1 file");
    let folder = fs::read_dir(elsewhere.path()).unwrap().next().unwrap().unwrap().path();
    let picture = fs::read_to_string(folder.join("Patrol.svg")).unwrap();
    assert!(picture.contains("Wait(2)") && !picture.contains("Wait(3)"));

    fs::write(folder.join("Patrol.svg"), "retouched").unwrap();
    for (answer, expected) in [("Cancel", "retouched"), ("Replace", &picture)] {
        window.choose("Export", "Export the charts as pictures (SVG)…");
        window.go_to(elsewhere.path());
        window.click("Choose");
        window.expect("Patrol.svg has been changed since it was exported");
        window.click(answer);
        assert_eq!(fs::read_to_string(folder.join("Patrol.svg")).unwrap(), expected);
    }
}

#[test]
#[ignore = "walks a long way through the window"]
fn the_picker_inside_the_window_opens_brings_in_and_saves_as() {
    let (mut window, sample, elsewhere) =
        (Window::on(three_waits()), sample_on_disk(), tempfile::tempdir().unwrap());
    window.command("Bring in");
    window.go_to(sample.path());
    window.click("Choose");
    window.enter("ClipEmpty");
    assert!(
        window.project().behavior("Surrender").is_some()
            && window.project().behavior("EngageEnemy").is_none()
    );
    assert!(window.session().compiled().problems.is_empty());

    window.keys(CTRL | SHIFT, Key::S);
    window.enter(elsewhere.path().join("Test").to_str().unwrap());
    let saved = Project::read(&elsewhere.path().join("Test")).unwrap();
    assert!(
        saved.behavior("ClipEmpty").is_some()
            && !window.files_on_disk().contains_key("behaviors/ClipEmpty.ron")
    );

    window.keys(CTRL, Key::O);
    window.go_to(sample.path());
    window.click("Choose");
    assert!(window.project().behavior("EngageEnemy").is_some());
}

#[test]
#[ignore = "reads SimBionic's samples from ../shared, which are not ours to copy"]
fn borrowed_simbionics_six_samples_open_on_the_canvas() {
    let mut window = Window::on(three_waits());
    for (sample, behavior, elements) in [
        ("Constants", "Arithmetic", 4),
        ("DynamicScripting", "EpisodicLearning", 9),
        ("HelloWorld", "Main", 6),
        ("JavaTestEngine", "Bindings", 24),
        ("LoopTest", "ActionLoop", 6),
        ("ParameterPassing", "ClassEvaluationSB", 5),
    ] {
        window.drop_file(
            &Path::new(env!("CARGO_MANIFEST_DIR"))
                .join(format!("../shared/simbionic/samples/{sample}.sbj")),
        );
        if window.shows("Save your changes?") {
            window.click("Discard changes");
        }
        window.command(behavior);
        let (chart, labels) = (&window.behavior(behavior).variants[0], window.labels());
        assert_eq!(chart.elements.len(), elements, "{sample}");
        for element in &chart.elements {
            assert!(
                labels.iter().any(|label| label.ends_with(&format!(" {}", element.label()))),
                "{sample}: {element:?}"
            );
        }
        assert_eq!(
            labels
                .iter()
                .filter(|label| label.starts_with("Connector ") && label.contains(" from "))
                .count(),
            chart.connectors.len()
        );
    }
}

#[derive(Default)]
pub(super) struct Stored(BTreeMap<String, String>);

pub(super) fn stored(text: &str) -> &'static Stored {
    Box::leak(Box::new(Stored([(eframe::APP_KEY.to_owned(), text.to_owned())].into())))
}

impl eframe::Storage for Stored {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

#[test]
fn the_last_project_and_the_layout_are_remembered() {
    let mut window = Window::on(three_waits());
    window.drag(window.at("Sandbox"), window.at("Catalog") + egui::vec2(60.0, 0.0));
    let moved_to = window.at("Sandbox");
    assert!(moved_to.x < window.at("Chart").x);
    window.restart_with_what_is_remembered();
    assert_eq!(
        (window.session().folder(), window.at("Sandbox")),
        (Some(window.folder.path()), moved_to)
    );
}

#[test]
fn a_layout_that_the_release_stored_is_kept() {
    let mut window = Window::on(three_waits());
    // In it, the Search panel is in front of the Problems panel.
    window.restart_with(stored(include_str!("../released/window.ron")));
    let mut saved = Stored::default();
    eframe::App::save(window.harness.state_mut(), &mut saved);
    let saved = &saved.0[eframe::APP_KEY];
    assert!(saved.contains("(11):Pane(Search)") && saved.contains("active:Some((11))"), "{saved}");
    assert!(saved.contains("children:[(1),(2),(3)],active:Some((1))"), "{saved}");
}

#[test]
fn the_theme_and_the_scale_can_be_changed() {
    let mut window = Window::on(three_waits());
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Dark);
    window.choose("View", "Light theme");
    window.keys(CTRL, Key::Plus);
    assert_eq!(
        (window.harness.ctx.theme(), window.harness.ctx.zoom_factor()),
        (egui::Theme::Light, 1.1)
    );
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let mut window = Window::on(super::small_sample());
    window.click("Action None()");
    window.harness.remove_cursor();
    window.settle();
    let output = &window.harness.output().viewport_output[&ViewportId::ROOT];
    assert_eq!(output.repaint_delay, std::time::Duration::MAX);
}

#[test]
fn every_control_has_an_accessible_name() {
    use egui::accesskit::Role;
    use egui_kittest::kittest::{NodeT, Queryable};
    let mut window = Window::on(super::small_sample());
    for step in [
        "EngageEnemy",
        "Action Aim(target)",
        "Calmness",
        "Globals and constants",
        "room",
        "Search",
        "Catalog",
    ] {
        window.click(step);
        let roles = [
            Role::Button,
            Role::TextInput,
            Role::MultilineTextInput,
            Role::ComboBox,
            Role::CheckBox,
            Role::SpinButton,
        ];
        for control in window.harness.query_all_by(|node| roles.contains(&node.role())) {
            let name = control.accesskit_node().label().unwrap_or_default();
            assert!(name.contains(char::is_alphanumeric), "after {step}: {control:?}");
        }
    }
}

#[test]
fn an_export_for_godot_goes_straight_into_a_games_folder() {
    let (mut window, game) = (Window::on(three_waits()), tempfile::tempdir().unwrap());
    fs::write(game.path().join("project.godot"), "; mine").unwrap();
    window.command("Export Godot");
    window.go_to(game.path());
    window.click("Choose");
    window.wait_for("Exported");
    assert!(game.path().join("addons/sandtable/agent.gd").is_file());
    assert_eq!(fs::read_to_string(game.path().join("project.godot")).unwrap(), "; mine");
}
