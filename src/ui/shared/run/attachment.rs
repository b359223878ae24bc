//! Listening for a game, and keeping the run up with the one that has attached.

use std::path::PathBuf;

use sandtable_attach::{Connection, Listener};
use sandtable_debugger::{Command, Heard, LiveGame, Playback, Streamed};
use sandtable_project::Session;
use sandtable_runtime::LinkEvent;

use super::{Run, RunEvent};
use crate::worlds;

/// So that a game which floods the editor cannot keep a frame from ending.
const MOST_MESSAGES_IN_A_FRAME: usize = 500;

pub struct Attachment {
    pub listener: Listener,
    game: Option<Game>,
}

struct Game {
    connection: Connection,
    live: LiveGame,
    /// The project's revision that was last offered to it.
    offered: Option<u64>,
}

impl Run {
    /// Listens for a game, and leaves the address in a file for it to find.
    pub fn listen(&mut self, address_file: Option<PathBuf>) -> std::io::Result<()> {
        self.attachment = Some(Attachment { listener: Listener::start(address_file)?, game: None });
        Ok(())
    }

    pub fn stop_listening(&mut self) {
        self.drop_game();
        self.attachment = None;
    }

    /// The game that has greeted the editor, if one has.
    pub fn game(&self) -> Option<&LiveGame> {
        Some(&self.attachment.as_ref()?.game.as_ref()?.live).filter(|live| live.has_greeted())
    }

    pub fn is_live(&self) -> bool {
        self.game().is_some_and(LiveGame::has_begun)
    }

    /// What has streamed stays, as a trace. A game that is still running attaches anew.
    pub(super) fn drop_game(&mut self) {
        if self.is_live() {
            self.worker.send(Command::Streamed(Streamed { last_tick: None, edits: Vec::new() }));
        }
        self.attachment.iter_mut().for_each(|attachment| attachment.game = None);
    }

    /// Takes what the game has sent, and sends it the edits and whether to hold.
    pub fn serve_game(&mut self, session: &Session) -> Option<RunEvent> {
        let Attachment { listener, game } = self.attachment.as_mut()?;
        // One game at a time. Another is turned away, and keeps trying.
        if let Some(connection) =
            listener.arrival().filter(|_| !game.as_ref().is_some_and(|it| it.live.has_greeted()))
        {
            *game = Some(Game { connection, live: LiveGame::default(), offered: None });
        }
        let (streamed, ending) = game.as_mut()?.hear();
        streamed.into_iter().for_each(|streamed| self.worker.send(Command::Streamed(streamed)));
        if let Some(event) = ending {
            self.drop_game();
            return event;
        }
        let goes_on = self.worker.view().is_some_and(Playback::keeps_up_with_a_game);
        let Game { connection, live, offered } = self.attachment.as_mut()?.game.as_mut()?;
        let (project, compiled, obstacle) =
            (session.project(), session.compiled(), live.obstacle.clone());
        if live.has_greeted() && offered.replace(session.revision()) != Some(session.revision()) {
            live.push(project, compiled, || sandtable_exchange::charts::text(project));
        }
        live.hold(!goes_on);
        live.outbox.drain(..).for_each(|message| connection.send(message));
        let Some(debugger) = live.begin(worlds::FACTORY, project, compiled) else {
            let new =
                live.obstacle.as_ref().filter(|_| live.obstacle != obstacle && !live.has_begun());
            return new
                .map(|obstacle| RunEvent::Error(format!("A game has connected, but {obstacle}.")));
        };
        let mut playback = Playback::new(debugger);
        playback.is_playing = true;
        self.show(Ok(playback));
        Some(RunEvent::Attached)
    }
}

impl Game {
    /// How far it has come, and if its connection is over, what to tell the author.
    fn hear(&mut self) -> (Option<Streamed>, Option<Option<RunEvent>>) {
        let mut all: Option<Streamed> = None;
        for event in std::iter::from_fn(|| self.connection.receive()).take(MOST_MESSAGES_IN_A_FRAME)
        {
            let LinkEvent::Message(message) = event else {
                let notice = RunEvent::Notice(
                    "The game has gone. What it streamed is still here.".to_owned(),
                );
                return (all, Some(self.live.has_begun().then_some(notice)));
            };
            match self.live.hear(&message) {
                Ok(Heard::Nothing) => {}
                Ok(Heard::Streamed(Streamed { last_tick, edits })) => {
                    let earlier = all.take().map(|it| it.edits).unwrap_or_default();
                    all = Some(Streamed { last_tick, edits: [earlier, edits].concat() });
                }
                Ok(Heard::Again) => return (all, Some(None)),
                Err(reason) => {
                    return (
                        all,
                        Some(Some(RunEvent::Error(format!(
                            "A game was turned away, as {reason}."
                        )))),
                    );
                }
            }
        }
        (all, None)
    }
}
