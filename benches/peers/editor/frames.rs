//! Whole frames of the window, up to the triangles that it would hand to the graphics card.

use eframe::App as _;
use egui::accesskit::TreeUpdate;
use egui::epaint::Primitive;
use egui::{Context, Event, Key, Modifiers, Pos2, RawInput, Rect, pos2, vec2};
use sandtable::ui::App;
use sandtable::{templates, worlds};
use sandtable_model::{Behavior, Element, ElementKind, Point, Variable, Variant};
use sandtable_project::Session;

use crate::timing::{best_of, figure, timed};
use egui::PointerButton;
use sandtable_model::MANIFEST_PATH;
use sandtable_model::Manifest;
use sandtable_model::Project;
use std::time::Instant;

const FRAMES: u32 = 20;

pub fn measure() {
    let (mut small, mut large) = (Window::on(200), Window::on(2_000));

    assert_eq!(large.elements_in_view(), 2_000);
    let [whole_s] = best_of(10, [&mut || large.frame_s()]);
    let triangles = large.triangles;
    assert!(triangles > 4 * 2_000, "the chart is painted");
    large.ctx.enable_accesskit();
    let [read_aloud_s] = best_of(1, [&mut || large.frame_s()]);
    large.ctx.disable_accesskit();
    println!(
        "frame with 2,000 nodes in view: {:.2} ms for {triangles} triangles, {:.2} ms with a screen reader",
        whole_s * 1e3,
        read_aloud_s * 1e3
    );
    figure("frame_ms", whole_s * 1e3);

    let in_view = [&mut small, &mut large].map(|window| {
        window.press(Key::Num0);
        window.elements_in_view()
    });
    assert!(in_view.iter().all(|it| (15..50).contains(it)), "{in_view:?} are in view at 100%");
    let [small_s, large_s] = best_of(20, [&mut || small.frame_s(), &mut || large.frame_s()]);
    println!(
        "frame at 100%: {:.3} ms with {} of 200 nodes in view, {:.3} ms with {} of 2,000",
        small_s * 1e3,
        in_view[0],
        large_s * 1e3,
        in_view[1]
    );
    figure("frame_growth", large_s / small_s);
    street();
}

/// The first minute of `street` at 60 frames a second, as Rehearse first shows it, and with the whole map in view.
fn street() {
    let mut project = templates::sample();
    let manifest = project.get::<Manifest>(MANIFEST_PATH).expect("the sample has one").clone();
    project.set(MANIFEST_PATH, Manifest { first_scenario: "street".into(), ..manifest });
    let mut window = Window::of(project);
    window.press(Key::F5);
    let mut frames_s = Vec::new();
    for half in 0..2 {
        if half == 1 {
            window.click("View of the map");
            window.click("Whole map");
        }
        for _ in 0..1_800 {
            let start = Instant::now();
            window.frame(Vec::new());
            frames_s.push(start.elapsed().as_secs_f64());
        }
    }
    assert!(window.app.rehearsal().is_some_and(|run| run.seconds() > 55.0), "it has been playing");
    frames_s.sort_by(f64::total_cmp);
    let [median_ms, slow_ms, worst_ms] = [0.5, 0.99, 1.0]
        .map(|share| frames_s[((frames_s.len() - 1) as f64 * share) as usize] * 1e3);
    println!("street: the median frame takes {median_ms:.2} ms, and the slowest {worst_ms:.1} ms");
    figure("street_frame_ms", slow_ms);
}

/// Columns of ten, each a loop with two branches, and each leading on to the next.
fn chart(count: usize) -> Variant {
    const HEIGHT: usize = 10;
    let id = |index: usize| format!("n{index}");
    let locals = vec![Variable::new("laps", "int")];
    let mut variant = Variant { locals, initial: Some(id(0).into()), ..Variant::default() };
    let across = (count / HEIGHT * 4).isqrt().next_multiple_of(5);
    for index in 0..count {
        let (column, row) = (index / HEIGHT, index % HEIGHT);
        let kind = match row {
            2 | 6 => ElementKind::Condition(format!("laps > {index}")),
            4 => ElementKind::Compound(vec!["laps += 1".into(), format!("Say(\"At {index}\")")]),
            1 | 7 => ElementKind::Node(format!("MoveTo(Vector({}, 3))", column % 7)),
            _ => ElementKind::Node(format!("Wait({index})")),
        };
        variant.elements.push(Element::new(id(index), kind));
        let (x, y) = (column % across * 300, (column / across * HEIGHT + row) * 100);
        variant.positions.insert(id(index).into(), Point { x: x as i32, y: y as i32 });
    }
    for top in (0..count).step_by(HEIGHT) {
        for row in 1..HEIGHT {
            variant.connect(id(top + row - 1), id(top + row));
        }
        variant.connect(id(top + 1), id(top + 4)).bindings.push("laps = 0".into());
        let next = if top + HEIGHT < count { top + HEIGHT } else { top };
        variant.connect(id(top + 5), id(next)).bindings.push("laps += 2".into());
        variant.connect(id(top + 9), id(top + 5));
    }
    variant
}

struct Window {
    ctx: Context,
    app: App,
    frames: u32,
    triangles: usize,
}

impl Window {
    /// A new project, whose agent runs a chart of so many nodes. The whole chart is in view.
    fn on(count: usize) -> Self {
        let mut project = templates::starter("Large");
        let (name, variants) = ("Patrol".to_owned(), vec![chart(count)]);
        project.set("behaviors/Patrol.ron", Behavior { name, variants, ..Behavior::default() });
        let mut window = Self::of(project);
        window.click("Draw");
        let seconds = window.frame_s() * f64::from(FRAMES);
        println!("first {FRAMES} frames of {count} nodes, with routing: {:.0} ms", seconds * 1e3);
        window.press(Key::F);
        window
    }

    fn of(project: Project) -> Self {
        let session = Session::new(project, worlds::rules);
        assert_eq!(session.compiled().problems, []);
        let ctx = Context::default();
        let app = App::new(&eframe::CreationContext::_new_kittest(ctx.clone()), Some(session));
        let mut window = Self { ctx, app: app.without_system_dialogs(), frames: 0, triangles: 0 };
        window.frame(Vec::new());
        window
    }

    fn click(&mut self, label: &str) {
        self.ctx.enable_accesskit();
        self.frame(Vec::new());
        let tree = self.frame(Vec::new()).expect("a screen reader is listening");
        self.ctx.disable_accesskit();
        let control = tree.nodes.iter().find(|(_, it)| it.label() == Some(label));
        let bounds = control.and_then(|(_, it)| it.bounds()).expect("there is such a control");
        let pos = pos2(bounds.x0 as f32 + 8.0, bounds.y0 as f32 + 8.0);
        self.frame(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }

    fn frame(&mut self, events: Vec<Event>) -> Option<TreeUpdate> {
        self.frames += 1;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            time: Some(f64::from(self.frames) / 60.0),
            events,
            ..RawInput::default()
        };
        self.app.raw_input_hook(&self.ctx, &mut input);
        let mut frame = eframe::Frame::_new_kittest();
        let mut output = self.ctx.run_ui(input, |ui| self.app.ui(ui, &mut frame));
        output.textures_delta.clear();
        let primitives = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        let triangles = primitives.iter().map(|it| match &it.primitive {
            Primitive::Mesh(mesh) => mesh.indices.len() / 3,
            Primitive::Callback(_) => 0,
        });
        self.triangles = triangles.sum();
        output.platform_output.accesskit_update
    }

    /// The mean seconds of a frame, while the pointer moves over the canvas.
    fn frame_s(&mut self) -> f64 {
        let (seconds, ()) = timed(|| {
            for step in 0..FRAMES {
                let pointer = pos2(600.0, 300.0) + vec2(20.0, 10.0) * step as f32;
                self.frame(vec![Event::PointerMoved(pointer)]);
            }
        });
        seconds / f64::from(FRAMES)
    }

    fn press(&mut self, key: Key) {
        for pressed in [true, false] {
            let modifiers = Modifiers::NONE;
            self.frame(vec![Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }]);
        }
        self.frame_s();
    }

    /// As a screen reader is told of them.
    fn elements_in_view(&mut self) -> usize {
        self.ctx.enable_accesskit();
        let tree = self.frame(Vec::new()).expect("a screen reader is listening");
        self.ctx.disable_accesskit();
        let named = || tree.nodes.iter().filter_map(|(_, it)| Some((it.label()?, it.bounds()?)));
        let (_, canvas) = named().find(|it| it.0 == "Canvas").expect("the chart is open");
        let is_element = |name: &str| {
            ["Action ", "Condition ", "Compound "].iter().any(|it| name.starts_with(it))
        };
        named().filter(|(name, it)| is_element(name) && !canvas.intersect(*it).is_empty()).count()
    }
}
