//! A running game, attached to the window over loopback.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use egui::{Key, PointerButton};
use sandtable_attach::Editor;
use sandtable_rehearsal::BareHost;
use sandtable_runtime::{AgentId, Link, Runtime, Spawn, Value};

use super::{Window, three_waits, with_file};

const PATROL: &str = r#"Behavior(name: "Patrol", variants: [(initial: "a",
    elements: [Node(id: "a", do: "Say(1)")], connectors: [(from: "a", to: "a")], positions: {"a": (0, 0)})])"#;

struct Game {
    runtime: Runtime,
    said: Arc<Mutex<Value>>,
}

impl Game {
    /// Runs it and the window in turn until something holds.
    #[track_caller]
    fn until(&mut self, window: &mut Window, holds: impl Fn(&Self, &Window) -> bool) {
        for _ in 0..5_000 {
            let (program, said) = (self.runtime.program().clone(), self.said.clone());
            self.runtime.report_position(AgentId(1), 3.0, 4.0, 0.0);
            self.runtime.tick(&mut BareHost::new(&program, &[], |_, _: &str, given: &[Value]| {
                *said.lock().unwrap() = given[0].clone()
            }));
            window.harness.step();
            if holds(self, window) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("it never came, and the window shows {:#?}", window.labels());
    }
}

fn listening() -> (Window, Game) {
    let mut window = Window::on(with_file(three_waits(), "behaviors/Patrol.ron", PATROL));
    window.click("Game");
    window.click("Listen for a game");
    let copy = window.at("Copy the address");
    window.hold(PointerButton::Primary, copy, copy);
    window.let_go(PointerButton::Primary, copy);
    let mut runtime = Runtime::new(window.session().compiled().program.clone(), 1);
    runtime.spawn(&Spawn::new("Patrol").name("sentry")).unwrap();
    (window, Game { runtime, said: Arc::default() })
}

#[test]
fn a_game_is_shown_held_edited_and_let_go_on_and_its_history_outlives_it() {
    let (mut window, mut game) = listening();
    game.runtime.attach(Editor::at(&window.clipboard).unwrap());
    game.until(&mut window, |_, window| window.labels().iter().any(|it| it == "Agent sentry"));
    // A game that is held at once has no tick to go back to.
    let shown_at = game.runtime.ticks();
    game.until(&mut window, |_, window| {
        window.harness.state().debugger().is_some_and(|it| it.moment().tick > shown_at)
    });
    window.key(Key::F5);
    game.until(&mut window, |game, _| game.runtime.is_held());

    game.until(&mut window, |_, window| window.shows("held, at"));
    window.click("Go back one tick");
    window.key(Key::F5);
    game.until(&mut window, |game, _| !game.runtime.is_held());
    window.key(Key::F5);
    game.until(&mut window, |game, _| game.runtime.is_held());

    window.click("Action Say(1), current");
    window.key(Key::F2);
    window.keys(super::CTRL, Key::A);
    window.enter("Say(2)");
    window.key(Key::F5);
    game.until(&mut window, |game, _| *game.said.lock().unwrap() == 2.into());
    let edited_at = game.runtime.ticks();
    game.until(&mut window, |_, window| {
        window.harness.state().debugger().is_some_and(|it| it.moment().tick > edited_at)
    });

    game.runtime.detach();
    game.until(&mut window, |_, window| window.shows("The game has gone"));
    assert!(window.harness.state().debugger().unwrap().moment().tick > edited_at);
}

#[test]
fn a_peer_that_talks_nonsense_is_turned_away_and_a_game_can_still_attach() {
    let (mut window, mut game) = listening();
    let mut peer = Editor::at(&window.clipboard).unwrap();
    while peer.receive().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    peer.send("{\"sandtable_attach\":1,\"library\":\"[[\"}".into());
    game.until(&mut window, |_, window| window.shows("A game was turned away"));
    drop(peer);
    game.runtime.attach(Editor::at(&window.clipboard).unwrap());
    game.until(&mut window, |_, window| window.labels().iter().any(|it| it == "Agent sentry"));
}
