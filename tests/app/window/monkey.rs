//! Clicks, drags and keys at random. `SANDTABLE_SEEDS` sets how many runs there are.

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

use super::{CTRL, SHIFT, Window};

const STEPS: usize = 120;
const TEXTS: [&str; 8] = ["Wait(", "n = 1", "Name", "", "巡逻 é", "\"", "-1e999", "Is(Calm) && "];
const PLAIN_KEYS: [Key; 24] = [
    Key::A,
    Key::C,
    Key::E,
    Key::F,
    Key::I,
    Key::L,
    Key::M,
    Key::N,
    Key::T,
    Key::V,
    Key::Enter,
    Key::Enter,
    Key::Escape,
    Key::Delete,
    Key::Tab,
    Key::ArrowDown,
    Key::F6,
    Key::F7,
    Key::W,
    Key::F6,
    Key::F9,
    Key::F11,
    Key::F11,
    Key::F12,
];
const CHORDS: [(Modifiers, Key); 11] = [
    (CTRL, Key::A),
    (CTRL, Key::D),
    (CTRL, Key::E),
    (CTRL, Key::L),
    (CTRL, Key::N),
    (CTRL, Key::Y),
    (CTRL, Key::Z),
    (CTRL, Key::Enter),
    (SHIFT, Key::V),
    (SHIFT, Key::F6),
    (CTRL, Key::F11),
];

/// The middle of some control, but never of the File menu, which leads out of the project.
fn somewhere(window: &Window, random: &mut Pcg32) -> Pos2 {
    let controls = window
        .harness
        .query_all_by(|node| node.label().is_some_and(|label| !label.starts_with("Find or run")));
    let places: Vec<Pos2> = controls
        .filter(|node| node.accesskit_node().bounding_box().is_some())
        .map(|node| node.rect().center())
        .collect();
    let places: Vec<Pos2> =
        places.into_iter().filter(|place| place.y > 40.0 || place.x > 100.0).collect();
    *places.choose(random).unwrap()
}

fn fumble(window: &mut Window, random: &mut Pcg32) {
    let (from, to) = (somewhere(window, random), somewhere(window, random));
    match random.random_range(0..10) {
        0..4 => {
            let button = if random.random_bool(0.15) {
                PointerButton::Secondary
            } else {
                PointerButton::Primary
            };
            [true, false]
                .into_iter()
                .for_each(|pressed| window.button(from, button, pressed, Modifiers::NONE));
        }
        4 => {
            window.hold(PointerButton::Primary, from, to);
            window.button(to, PointerButton::Primary, false, Modifiers::NONE);
        }
        5 => window.harness.event(Event::Text((*TEXTS.choose(random).unwrap()).to_owned())),
        6 => {
            let (modifiers, key) = *CHORDS.choose(random).unwrap();
            window.harness.key_press_modifiers(modifiers, key);
        }
        _ => window.harness.key_press(*PLAIN_KEYS.choose(random).unwrap()),
    }
    window.harness.run_steps(2);
}

/// Mostly a tool, and strokes with it on the map.
fn scribble(window: &mut Window, random: &mut Pcg32) {
    let Some(canvas) = window.harness.query_by_label("Map canvas").map(|it| it.rect()) else {
        return window.command("Show Map");
    };
    let [from, to] =
        [(); 2].map(|()| canvas.lerp_inside(egui::vec2(random.random(), random.random())));
    let tools: Vec<Pos2> =
        window.harness.query_all_by_label_contains(" tool").map(|it| it.rect().center()).collect();
    let click = |at| {
        [true, false]
            .into_iter()
            .for_each(|pressed| window.button(at, PointerButton::Primary, pressed, Modifiers::NONE))
    };
    match random.random_range(0..10) {
        0..2 => click(*tools.choose(random).unwrap_or(&from)),
        2..5 => click(from),
        5..8 => {
            window.hold(PointerButton::Primary, from, to);
            window.button(to, PointerButton::Primary, false, Modifiers::NONE);
        }
        _ => fumble(window, random),
    }
    window.harness.run_steps(2);
}

#[test]
#[ignore = "makes many random gestures"]
fn random_use_never_panics_and_what_it_leaves_is_what_gets_saved() {
    check(fumble);
}

#[test]
#[ignore = "makes many random gestures"]
fn nor_does_random_drawing_on_a_map() {
    check(scribble);
}

fn check(act: fn(&mut Window, &mut Pcg32)) {
    let seeds = std::env::var("SANDTABLE_SEEDS").map_or(1, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (mut window, mut random) = (Window::on(super::small_sample()), Pcg32::new(seed, 0));
        (0..STEPS).for_each(|_| act(&mut window, &mut random));
        (0..3).for_each(|_| window.key(Key::Escape));
        window.keys(CTRL, Key::S);
        let in_memory = window
            .project()
            .files()
            .map(|(path, file)| (path.to_owned(), file.text().into_owned()));
        assert_eq!(window.files_on_disk(), in_memory.collect(), "seed {seed}");
    }
}
