//! What an attached game and the editor say to each other.

use std::sync::{Arc, LazyLock};

use sandtable_compiler::Compiled;
use sandtable_debugger::{Heard, LiveGame};
use sandtable_runtime::{Greeting, Link, LinkEvent, Order, PROTOCOL, Runtime, Spawn};

use crate::authored::PROJECT;
use crate::stored::{PROGRAM, host, signed};

static COMPILED: LazyLock<Arc<Compiled>> =
    LazyLock::new(|| Arc::new(sandtable_worlds::compile(&PROJECT)));

/// The editor hears a greeting, and then the text in messages of a few lines. It plays what has streamed.
pub fn from_a_game(bytes: &[u8]) -> bool {
    let (text, mut game) = (String::from_utf8_lossy(bytes), LiveGame::default());
    drop(LiveGame::default().hear(&text));
    let greeting = Greeting { sandtable_attach: PROTOCOL, library: COMPILED.program.to_json() };
    assert!(game.hear(&serde_json::to_string(&greeting).unwrap()).is_ok());
    let (lines, mut debugger) = (text.split_inclusive('\n').collect::<Vec<_>>(), None);
    for message in lines.chunks(8) {
        match (game.hear(&message.concat()), &mut debugger) {
            (Err(_) | Ok(Heard::Again), _) => return false,
            (Ok(_), None) => debugger = game.begin(sandtable_worlds::FACTORY, &PROJECT, &COMPILED),
            (Ok(Heard::Streamed(streamed)), Some(debugger)) => debugger.hear(streamed),
            (Ok(Heard::Nothing), _) => {}
        }
    }
    debugger.map(|mut it| it.seek(20)).is_some()
}

struct Script(Vec<LinkEvent>);

impl Link for Script {
    fn receive(&mut self) -> Option<LinkEvent> {
        self.0.pop()
    }

    fn send(&mut self, _: String) {}
}

/// A running game hears the text as a message, and then as a library to reload. Says whether it took that.
pub fn from_the_editor(bytes: &[u8]) -> bool {
    let (text, mut runtime) =
        (String::from_utf8_lossy(bytes).into_owned(), Runtime::new(PROGRAM.clone(), 1));
    PROGRAM.behaviors().for_each(|it| drop(runtime.spawn(&Spawn::new(it))));
    (0..3).for_each(|_| runtime.tick(&mut host(&PROGRAM)));
    let reload =
        Order::Reload { library: signed(&text).unwrap_or_default(), charts: String::new() };
    let messages = [serde_json::to_string(&reload).unwrap(), text].map(LinkEvent::Message);
    runtime.attach(Script(messages.into_iter().chain([LinkEvent::Opened]).collect()));
    (0..3).for_each(|_| runtime.tick(&mut host(&PROGRAM)));
    !std::ptr::eq(runtime.program().code(), PROGRAM.code())
}
