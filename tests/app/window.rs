//! The window, driven by mouse and keys. Things are found by their accessible names.

mod attaching;
mod beginning;
mod calibration;
mod canvas;
mod cases;
mod changes;
mod debugging;
mod declarations;
mod experiments;
mod expressions;
mod files;
mod finish;
mod hierarchy;
mod keeping;
mod maps;
mod monkey;
mod numbers;
mod outline;
mod own_game;
mod planner;
mod populations;
mod running;
mod safety;
#[cfg(feature = "snapshots")]
mod snapshots;
mod stock_parts;
mod tests;
mod training;
mod tutorial;
mod words;
mod working;
mod workspaces;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use sandtable::ui::App;
use sandtable::{templates, worlds};
use sandtable_model::{Behavior, Connector, Element, File, Point, Project, Variant};
use sandtable_project::Session;
use tempfile::TempDir;

const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;

const PATROL: &str = r#"Behavior(name: "Patrol", variants: [(
    locals: [(name: "laps", type: "int")],
    initial: "a",
    elements: [
        Node(id: "a", do: "Wait(1)"),
        Node(id: "b", do: "Wait(2)"),
        Node(id: "c", do: "Wait(3)"),
    ],
    connectors: [(from: "a", to: "b"), (from: "b", to: "c")],
    positions: {"a": (0, 0), "b": (0, 160), "c": (200, 260)},
)])"#;

/// The starter with a chart of three nodes in a row: `Wait(1)`, `Wait(2)` and `Wait(3)`.
fn three_waits() -> Project {
    with_file(templates::starter("Test"), "behaviors/Patrol.ron", PATROL)
}

/// Eight behaviors and one room, so that the window's tests do not change with the sample. It has the planner's maps.
fn small_sample() -> Project {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut project = Project::read(&root.join("tests/app/room")).unwrap();
    for path in ["alley", "crossing", "hill", "tower"].map(|it| format!("assets/maps/{it}.ron")) {
        project = with_file(project, &path, &std::fs::read_to_string(root.join(&path)).unwrap());
    }
    project
}

fn with_file(mut project: Project, path: &str, text: &str) -> Project {
    project.replace(path, Some(File::read(path, text.as_bytes())));
    project
}

struct Window {
    harness: Harness<'static, App>,
    folder: TempDir,
    clipboard: String,
}

fn builder() -> egui_kittest::HarnessBuilder<App> {
    Harness::builder().with_size([1600.0, 1200.0]).with_step_dt(0.1)
}

/// Its frames wait for their ticks, so that no test depends on the machine's speed. A project is opened in a layout
/// that has every panel, so that only the tests of the workspaces depend on where a panel is at first.
fn app(context: &mut eframe::CreationContext, session: Option<Session>) -> App {
    if session.is_some() {
        context.storage = Some(files::stored(include_str!("window/every_panel.ron")));
    }
    App::new(context, session)
        .without_system_dialogs()
        .with_patience(Duration::MAX)
        .with_address_file(std::env::temp_dir().join("sandtable-tests-address"))
}

fn launch(folder: &Path) -> Harness<'static, App> {
    let session = Session::open(folder, worlds::rules).unwrap();
    builder().build_eframe(|context| app(context, Some(session)))
}

impl Window {
    fn on(project: Project) -> Self {
        let folder = tempfile::tempdir().unwrap();
        project.write_new(folder.path()).unwrap();
        let mut window = Self { harness: launch(folder.path()), folder, clipboard: String::new() };
        window.settle();
        window
    }

    /// As with no argument and nothing remembered. Its folder is empty.
    fn first_launch(builder: egui_kittest::HarnessBuilder<App>) -> Self {
        let harness = builder.build_eframe(|it| app(it, None));
        let folder = tempfile::tempdir().unwrap();
        let mut window = Self { harness, folder, clipboard: String::new() };
        window.settle();
        window
    }

    fn restart(&mut self) {
        self.harness = launch(self.folder.path());
        self.settle();
    }

    /// Long enough that the next click is not taken for the second of a pair.
    fn settle(&mut self) {
        for seconds in [0.1, 0.1, 0.2, 0.3] {
            self.harness.input_mut().time = Some(self.harness.ctx.time() + seconds);
            self.harness.step();
            self.harness.input_mut().time = None;
            for command in &self.harness.output().platform_output.commands {
                if let egui::OutputCommand::CopyText(text) = command {
                    self.clipboard.clone_from(text);
                }
            }
        }
    }

    fn labels(&self) -> Vec<String> {
        let text = |node: Node| node.accesskit_node().label().or_else(|| node.value());
        self.harness.query_all_by(|_| true).filter_map(text).collect()
    }

    fn shows(&self, text: &str) -> bool {
        self.labels().iter().any(|label| label.contains(text))
    }

    /// For what another thread works out.
    fn wait_for(&mut self, text: &str) {
        for _ in 0..1_000 {
            if self.shows(text) {
                // In its first frame, a dialog is not yet in its place.
                return self.harness.run_steps(2);
            }
            std::thread::sleep(Duration::from_millis(20));
            self.settle();
        }
        panic!("no {text:?} among {:#?}", self.labels());
    }

    /// The last control of this name, which is the topmost. Menu items end with their keys.
    fn rect(&self, label: &str) -> Rect {
        let with_keys = |name: &str| {
            name.strip_prefix(label)
                .is_some_and(|rest| rest.starts_with(' ') && !rest.trim().contains(' '))
        };
        let controls = |fits: &dyn Fn(&str) -> bool| {
            let all = self.harness.query_all_by(|node| node.role() != egui::accesskit::Role::Label);
            all.filter(|node| node.accesskit_node().label().is_some_and(|name| fits(&name)))
                .last()
                .map(|node| node.rect())
        };
        let found = controls(&|name| name.trim() == label).or_else(|| controls(&with_keys));
        found.unwrap_or_else(|| panic!("nothing is called {label:?} among {:#?}", self.labels()))
    }

    /// Its number has the same name.
    fn slider(&self, label: &str) -> Rect {
        self.harness.get_by_role_and_label(egui::accesskit::Role::Slider, label).rect()
    }

    fn at(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool, modifiers: Modifiers) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
    }

    fn click_with(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers, times: usize) {
        self.harness.hover_at(pos);
        self.harness.event(Event::ModifiersChanged(modifiers));
        (0..2 * times).for_each(|turn| self.button(pos, button, turn % 2 == 0, modifiers));
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }

    fn scroll_to(&mut self, label: &str) {
        if !self.harness.ctx.content_rect().contains_rect(self.rect(label)) {
            self.harness.query_all_by_label(label).last().unwrap().scroll_to_me();
            self.settle();
        }
    }

    fn click(&mut self, label: &str) {
        self.scroll_to(label);
        self.click_with(self.at(label), PointerButton::Primary, Modifiers::NONE, 1);
    }

    fn shift_click(&mut self, label: &str) {
        self.click_with(self.at(label), PointerButton::Primary, SHIFT, 1);
    }

    fn right_click(&mut self, label: &str) {
        self.click_with(self.at(label), PointerButton::Secondary, Modifiers::NONE, 1);
    }

    fn double_click(&mut self, pos: Pos2) {
        self.click_with(pos, PointerButton::Primary, Modifiers::NONE, 2);
    }

    /// Presses and moves, and does not let go.
    fn hold(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, button, true, Modifiers::NONE);
        [0.5, 0.9, 1.0].into_iter().for_each(|share| self.harness.hover_at(from.lerp(to, share)));
        self.harness.step();
    }

    fn let_go(&mut self, button: PointerButton, at: Pos2) {
        self.button(at, button, false, Modifiers::NONE);
        self.settle();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hold(PointerButton::Primary, from, to);
        self.let_go(PointerButton::Primary, to);
    }

    /// The dot to the right of an element, from which a connector is drawn.
    fn handle(&self, label: &str) -> Pos2 {
        self.rect(label).right_center() + Vec2::new(10.0, 0.0)
    }

    fn keys(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn key(&mut self, key: Key) {
        self.keys(Modifiers::NONE, key);
    }

    fn event(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }

    fn write(&mut self, text: &str) {
        self.event(Event::Text(text.to_owned()));
    }

    fn enter(&mut self, text: &str) {
        self.write(text);
        self.key(Key::Enter);
    }

    /// Replaces what a field holds.
    fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.keys(CTRL, Key::A);
        self.enter(text);
    }

    fn choose(&mut self, list: &str, option: &str) {
        self.click(list);
        if let Some(option) = self.harness.query_all_by_label(option).last() {
            option.scroll_to_me();
            self.settle();
        }
        self.click(option);
    }

    fn command(&mut self, name: &str) {
        self.keys(CTRL, Key::K);
        self.enter(name);
    }

    fn session(&self) -> &Session {
        self.harness.state().session()
    }

    fn project(&self) -> &Project {
        self.session().project()
    }

    fn behavior(&self, name: &str) -> &Behavior {
        self.project().behavior(name).unwrap_or_else(|| panic!("there is no behavior {name}")).1
    }

    fn patrol(&self) -> &Variant {
        &self.behavior("Patrol").variants[0]
    }

    fn element(&self, label: &str) -> &Element {
        let found = self.patrol().elements.iter().find(|element| element.label() == label);
        found.unwrap_or_else(|| panic!("there is no {label} in {:#?}", self.patrol()))
    }

    fn position(&self, label: &str) -> (i32, i32) {
        let Point { x, y } = self.patrol().positions[&self.element(label).id];
        (x, y)
    }

    fn files_on_disk(&self) -> BTreeMap<String, String> {
        let project = Project::read(self.folder.path()).unwrap();
        project.files().map(|(path, file)| (path.to_owned(), file.text().into_owned())).collect()
    }
}

/// Each connector as `from > to`, by the labels of its ends.
fn wiring(variant: &Variant) -> Vec<String> {
    let label = |id: &str| variant.element(id).unwrap().label();
    variant
        .connectors
        .iter()
        .map(|Connector { from, to, .. }| format!("{} > {}", label(from), label(to)))
        .collect()
}
