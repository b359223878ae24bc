//! One small game, which `games/` has in every language. It first talks to an agent, and then attaches to the editor.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use sandtable_attach::{Connection, Listener};
use sandtable_debugger::LiveGame;
use sandtable_exchange::{Format, charts, game_catalog};
use sandtable_model::Project;
use sandtable_runtime::{FlightRecording, LinkEvent, Program, Trace};

use crate::exports::{self, run, scratch};

/// No test is timed. This only ends one that would hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// `Main` reports this number on every tick. With 3, an unused action comes before those that the game has.
pub fn project(number: i32) -> Project {
    let unused = if number == 3 { r#"(name: "Bow"), "# } else { "" };
    sandtable_sketch::sketch(&format!(
        r#"file behaviors/catalog.ron Catalog(actions: [{unused}(name: "Report", parameters: [(name: "n", type: "int")]), (name: "Work", lasting: true)], groups: [(name: "all", shared: [(name: "level", type: "int")])], events: [(name: "Hit", parameters: [(name: "force", type: "int")])])
        settings ticks_per_second: 10, longest_update_period: 4
        behavior Main
        a[Report({number})] -> a
        behavior Listen
        [Join(all)] -> work[Work()] -> (On(Hit)) -> [Report(Hit.force)] -> work
        work -> (HasMessage()) -> {{Report(MessageData()); NextMessage()}} -> work
        behavior Say(n: int)
        [Report(n)] -> end"#
    ))
}

pub fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("games").join(name)
}

/// An export with the game's source in it.
pub fn export(format: Format, name: &str, within: &str) -> PathBuf {
    let folder = scratch(&format!("live {name}"));
    exports::export(&project(1), format, &folder);
    fs::copy(source(name), folder.join(within)).unwrap();
    folder
}

/// The game gives every command once, and writes a trace and a flight recording of that.
pub fn assert_talks(game: &mut Command) {
    let printed = run(game.arg("talk"));
    let expected = "report 7\nreport 8\nshared 3, board 4\nstack Listen Say\nreport 5\nreport 6\n\
        longest poll 400 ms\nreport 9\nagent 1 is ann, after 34 ticks\nlosses 0\n";
    assert!(printed.ends_with(expected), "{printed}");
    let read = |name| fs::read(game.get_current_dir().unwrap().join(name)).unwrap();
    let flight = FlightRecording::read(&read("talk.sandflight"), usize::MAX).unwrap();
    let library = Program::from_json(&String::from_utf8(read("library.json")).unwrap()).unwrap();
    assert!(
        flight.is_whole && charts::project(&flight.charts).unwrap().behavior("Listen").is_some()
    );
    for command in "SendMessage SetShared Post PushBehavior StartParallel StopParallel SetPriority SetFrequency SetBehavior TickAgent Place".split(' ') {
        assert!(flight.trace.contains(command), "{command} is not in {}", flight.trace);
    }
    let trace = Trace::read(&flight.trace).unwrap();
    assert_eq!((trace.ticks(), trace.replay(&library)), (34, Ok(())));
}

/// A game's process, and the editor's end of its connection.
pub struct Attached {
    process: Child,
    lines: Receiver<String>,
    listener: Option<Listener>,
    connection: Option<Connection>,
    game: LiveGame,
}

impl Attached {
    /// The game finds the editor by the file in its home folder.
    pub fn start(game: &mut Command) -> Self {
        let home = game.get_current_dir().unwrap().to_owned();
        let listener = Listener::start(Some(home.join(".sandtable-attach"))).ok();
        let mut process = game
            .env("HOME", home)
            .env_remove("SANDTABLE_ATTACH")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (out, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines, listener, connection: None, game: LiveGame::default() }
    }

    /// Serves the game until something holds.
    #[track_caller]
    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < PATIENCE, "{what} never came");
            if let Some(connection) = self.listener.as_ref().and_then(Listener::arrival) {
                (self.connection, self.game) = (Some(connection), LiveGame::default());
            }
            if let Some(connection) = &mut self.connection {
                self.game.outbox.drain(..).for_each(|message| connection.send(message));
                match connection.receive() {
                    Some(LinkEvent::Message(message)) => _ = self.game.hear(&message).unwrap(),
                    Some(_) => self.connection = None,
                    None => std::thread::sleep(Duration::from_millis(1)),
                }
            } else {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }

    /// Waits until the game has printed a line so many times from now on.
    #[track_caller]
    pub fn hears(&mut self, line: &str, mut times: usize) {
        self.lines.try_iter().for_each(drop);
        self.until(line, |it| {
            times = times.saturating_sub(it.lines.try_iter().filter(|it| it == line).count());
            times == 0
        });
    }

    /// Waits until the debugger can play the game's stream in a project.
    pub fn begin(&mut self, project: &Project) {
        let compiled = Arc::new(sandtable_worlds::compile(project));
        self.until("a stream", |it| {
            it.game.push(project, &compiled, || charts::text(project));
            it.game.begin(sandtable_worlds::FACTORY, project, &compiled).is_some()
        });
    }

    pub fn push(&mut self, project: &Project) {
        self.game
            .push(project, &Arc::new(sandtable_worlds::compile(project)), || charts::text(project));
        assert_eq!(self.game.obstacle, None);
    }
}

impl Drop for Attached {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

/// The game ticks `Main` for ever, and prints "held" in place of a tick that the editor holds.
pub fn assert_attaches(game: &mut Command) {
    let mut it = Attached::start(game.arg("attach"));
    it.begin(&project(1));
    it.game.hold(true);
    it.hears("held", 5);
    it.push(&project(2));
    it.game.hold(false);
    it.hears("report 2", 5);

    let nonsense = ["", "{", "[[[[", r#"{"Hold":3}"#, r#"{"Reload":{"library":"{}","charts":""}}"#];
    it.game.outbox.extend(nonsense.map(String::from).into_iter().chain(["[".repeat(100_000)]));
    it.push(&project(3));
    it.hears("report 3", 5);

    let mut bowing = project(3);
    let (path, _) = bowing.behavior("Main").unwrap();
    let (path, text) =
        (path.to_owned(), bowing.file(path).unwrap().text().replace("Report(3)", "Bow()"));
    bowing.replace(&path, Some(sandtable_model::File::read(&path, text.as_bytes())));
    it.game.push(&bowing, &Arc::new(sandtable_worlds::compile(&bowing)), String::new);
    assert!(it.game.obstacle.as_ref().unwrap().contains("the game lacks `Bow()`"));

    // A connection that ends lets a held game go on, and the game comes again.
    it.game.hold(true);
    it.hears("held", 5);
    (it.connection, it.game) = Default::default();
    it.begin(&project(3));
    it.game.hold(true);
    it.hears("held", 5);

    // The editor goes, and then something that never answers takes its port.
    let address = it.listener.take().unwrap().address().to_owned();
    it.connection = None;
    it.hears("report 3", 100);
    fs::write(game.get_current_dir().unwrap().join(".sandtable-attach"), &address).unwrap();
    let mut silent = None;
    it.until("the port", |_| {
        silent = TcpListener::bind(address.split('/').nth(2).unwrap()).ok();
        silent.is_some()
    });
    let _unanswered = silent.unwrap().accept().unwrap();
    it.hears("report 3", 100);

    let mut it = Attached::start(game);
    it.begin(&project(1));
    it.process.kill().unwrap();
    it.until("the end of a killed game", |it| it.connection.is_none());
}

/// The game has written its catalog from its own code, with one thing that the project has and some that it has not.
pub fn assert_wrote_its_catalog(folder: &Path) {
    let (project, text) =
        (project(1), fs::read_to_string(folder.join("game.sandcatalog")).unwrap());
    let intake = game_catalog::intake(
        &project,
        &sandtable_worlds::compile(&project).symbols,
        "behaviors/catalog.ron",
        &text,
    )
    .unwrap();
    let changes = [
        "Adds the enum Gait, with Walk, RunFast.",
        "Adds the lasting action WalkTo(place: vector, gait: Gait).",
        "Adds the agent sense NearestFoe(within_metres: float).",
    ];
    assert_eq!(
        (intake.changes, intake.lacking),
        (changes.map(String::from).into(), vec!["Work".to_owned()])
    );
    assert_eq!(intake.catalogs[0].1.actions[2].help, "Goes somewhere.");
}
