//! A run as one file: its project, its scenario, its seed, all that the author did to it, and what happened.

mod history;
mod recorded_world;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use history::HistoryRecorder;
use history::{History, digest_of};
use recorded_world::RecordedWorld;
use sandtable_model::{File, OutputKind, Project, is_inside_a_project, opens_with_key};
use sandtable_rehearsal::Rehearsal;
use serde::{Deserialize, Serialize};

use crate::intervention::Intervention;
use crate::timeline::apply_due;
use crate::version::Version;
use crate::{Debugger, Forcing, RunState, Setting, Setup, WorldFactory};

pub const EXTENSION: &str = "sandrun";
const VERSION: u64 = 2;
const VERSION_FIELD: &str = "sandtable_recording";

/// A recording that has been read and found whole.
pub struct Recording(Run);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope {
    sandtable_recording: u64,
    /// The checksum of `run`, written compactly with its keys sorted.
    checksum: String,
    run: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    setup: Setup,
    ticks: u64,
    /// The state's hash after the last tick.
    state_hash: String,
    files: BTreeMap<String, String>,
    inputs: Vec<(u64, Input)>,
    /// Version 1 has none, and a game's trace is its own history.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    history: Option<Arc<History>>,
}

#[derive(Serialize, Deserialize)]
enum Input {
    World(serde_json::Value),
    Set(Setting),
    Force(Forcing),
    /// The files that differ from before. A deleted one has no text.
    Edit(BTreeMap<String, Option<String>>),
}

fn checksum(run: &serde_json::Value) -> String {
    let mut sorted = run.clone();
    sorted.sort_all_objects();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(sorted.to_string().as_bytes()))
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("is damaged: {cause}. Copy it again, or record the run anew.")
}

fn differences(before: &Project, after: &Project) -> BTreeMap<String, Option<String>> {
    let gone = before.files().filter(|(path, _)| after.file(path).is_none());
    let changed = after
        .files()
        .filter(|(path, file)| before.file(path).is_none_or(|it| !it.means_the_same(file)));
    let changed = changed.map(|(path, file)| (path.to_owned(), Some(file.text().into_owned())));
    gone.map(|(path, _)| (path.to_owned(), None)).chain(changed).collect()
}

/// What a recording may hold of a project, since it is made to be passed on.
fn shared(project: &Project, setup: &Setup) -> Project {
    project.shareable(|path| path == setup.scenario)
}

impl Recording {
    pub const KIND: OutputKind = OutputKind {
        name: "a recording",
        recognises: |bytes| opens_with_key(bytes, VERSION_FIELD),
    };

    /// Reads a recording's text. A refusal is worded to follow the file's name.
    pub fn read(text: &str) -> Result<Self, String> {
        let Some((_, after)) = text.split_once(&format!("\"{VERSION_FIELD}\"")) else {
            return Err("is not a recording. `sandtable run --record FILE` makes one.".to_owned());
        };
        // A newer one may hold anything, so its version is found on its own.
        let digits = after
            .trim_start()
            .trim_start_matches(':')
            .trim_start()
            .split(|it: char| !it.is_ascii_digit())
            .next();
        if let Some(version) =
            digits.and_then(|it| it.parse::<u64>().ok()).filter(|it| *it > VERSION)
        {
            return Err(format!(
                "is a recording of version {version}, and this Sandtable reads up to version {VERSION}. Open it with a newer Sandtable."
            ));
        }
        let envelope: Envelope =
            serde_json::from_str(text).map_err(|error| match error.is_eof() {
                true => damaged("it is cut short"),
                false => damaged(error),
            })?;
        if envelope.sandtable_recording == 0 || envelope.checksum != checksum(&envelope.run) {
            return Err(damaged("it has changed since it was written"));
        }
        let run: Run = serde_json::from_value(envelope.run).map_err(damaged)?;
        let edited = run
            .inputs
            .iter()
            .filter_map(|it| if let Input::Edit(files) = &it.1 { Some(files) } else { None });
        let mut paths = run.files.keys().chain(edited.flat_map(BTreeMap::keys));
        // Its files may be saved as a project.
        if let Some(path) = paths.find(|it| !is_inside_a_project(it)) {
            return Err(damaged(format!("`{path}` is no path within a project")));
        }
        if !run.inputs.is_sorted_by_key(|it| it.0) {
            return Err(damaged("its inputs are out of order"));
        }
        Ok(Self(run))
    }

    /// The text of a recording of a run in which nobody intervened.
    pub fn text_of(
        project: &Project,
        setup: &Setup,
        recorder: HistoryRecorder,
        end: &mut Rehearsal,
    ) -> String {
        Run { history: Some(recorder.finish(end).into()), ..Run::new(project, setup, end) }.text()
    }

    /// The recording's length.
    pub fn ticks(&self) -> u64 {
        self.0.ticks
    }

    /// Whether a run that has been played to the recording's end is as the recorded one was.
    pub fn is_matched_by(&self, debugger: &Debugger) -> bool {
        let end = debugger.rehearsal();
        end.state_hash_text() == self.0.state_hash
            || self.0.history.as_ref().is_some_and(|history| history.digest == digest_of(end))
    }

    /// Plays a run that has just been opened to the first keyframe from a tick on, and says whether it is
    /// as recorded there. It is false if no keyframe follows.
    pub fn is_matched_past(&self, tick: u64, debugger: &mut Debugger) -> bool {
        let start = debugger.rehearsal().world.clone();
        let found = self.0.history.as_ref().and_then(|it| it.digest_from(tick, start));
        found.is_some_and(|(tick, digest)| {
            debugger.seek(tick);
            digest == digest_of(debugger.rehearsal())
        })
    }

    /// The run before its first tick, to be played by the world's present rules, and the project as it stood last.
    pub fn open(&self, factory: WorldFactory) -> Result<(Debugger, Project), String> {
        self.open_in(factory, None)
    }

    /// The run before its first tick, to be shown from its history, if it has one. Nobody can intervene in it.
    pub fn open_as_recorded(&self, factory: WorldFactory) -> Option<Debugger> {
        let (mut debugger, _) = self.open_in(factory, Some(self.0.history.as_ref()?)).ok()?;
        debugger.shown_recording = Some(self.0.text().into());
        Some(debugger)
    }

    fn open_in(
        &self,
        factory: WorldFactory,
        history: Option<&Arc<History>>,
    ) -> Result<(Debugger, Project), String> {
        let Run { setup, files, inputs, .. } = &self.0;
        let setup = &Setup { is_recorded: true, ..setup.clone() };
        let version = |project: &Project| {
            Version::new(&factory, project, Arc::new((factory.compile)(project)), setup).map_err(
                |problems| {
                    format!(
                        "cannot be played: {} (in {}).",
                        problems[0].cause, problems[0].place.file
                    )
                },
            )
        };
        let mut project =
            Project::from_files(files.iter().map(|(path, text)| (path.as_str(), text.as_bytes())));
        let mut first = version(&project)?;
        let (mut interventions, mut trial) = (Vec::new(), first.start.clone());
        if let (Some(history), Some(Version { start, .. })) = (history, Arc::get_mut(&mut first)) {
            start.world = Box::new(RecordedWorld::new(start.world.clone(), history.clone()));
        }
        for (tick, input) in inputs {
            let intervention = match input {
                Input::World(input) => {
                    let read = sandtable_rehearsal::Input::new(input);
                    if !trial.apply_input(&read) {
                        return Err(damaged(format!("its world has no input {input}")));
                    }
                    Intervention::Input(read)
                }
                Input::Set(setting) => Intervention::Set(setting.clone()),
                Input::Force(forcing) => Intervention::Force(forcing.clone()),
                Input::Edit(files) => {
                    for (path, text) in files {
                        project
                            .replace(path, text.as_ref().map(|it| File::read(path, it.as_bytes())));
                    }
                    Intervention::Edit(version(&project)?)
                }
            };
            interventions.push((*tick, intervention));
        }
        Ok((Debugger::with_interventions(factory, setup.clone(), first, interventions), project))
    }
}

impl Debugger {
    /// The text of a recording of all that has been run, also past the present moment.
    pub fn record(&self) -> String {
        if let Some(text) = &self.shown_recording {
            return text.to_string();
        }
        let (mut project, mut inputs) = (shared(&self.first.project, &self.setup), Vec::new());
        for (tick, intervention) in &self.timeline.interventions {
            let input = match intervention {
                Intervention::Input(input) => Input::World(input.read().expect("an input is JSON")),
                Intervention::Set(setting) => Input::Set(setting.clone()),
                Intervention::Force(forcing) => Input::Force(forcing.clone()),
                Intervention::Edit(version) => {
                    let before =
                        std::mem::replace(&mut project, shared(&version.project, &self.setup));
                    Input::Edit(differences(&before, &project))
                }
            };
            inputs.push((*tick, input));
        }
        let (history, end) = match self.setup.is_a_games() {
            true => {
                let mut timeline = self.timeline.clone();
                timeline.wind_to(self.log().last_tick());
                (None, timeline.now.rehearsal)
            }
            false => self.play_again_recording(),
        };
        Run { inputs, history, ..Run::new(&self.first.project, &self.setup, &end) }.text()
    }

    /// The history of all that has been run, and the run's end.
    fn play_again_recording(&self) -> (Option<Arc<History>>, Rehearsal) {
        let (mut state, all) = (RunState::first(self.first.clone()), &self.timeline.interventions);
        let changes = all.iter().filter(|(_, it)| !matches!(it, Intervention::Input(_)));
        let keyframes: BTreeSet<u64> = changes.map(|(tick, _)| *tick).collect();
        let mut recorder = HistoryRecorder::default();
        apply_due(&mut state, all);
        while state.tick() < self.log().last_tick() && !state.rehearsal.is_over() {
            recorder.tick(&mut state.rehearsal);
            if keyframes.contains(&state.tick()) {
                recorder.end_segment(&mut state.rehearsal);
            }
            apply_due(&mut state, all);
        }
        (Some(recorder.finish(&mut state.rehearsal).into()), state.rehearsal)
    }
}

impl Run {
    fn new(project: &Project, setup: &Setup, end: &Rehearsal) -> Self {
        Self {
            setup: Setup {
                trace: setup.stream.as_ref().map(|it| it.text().into()).or(setup.trace.clone()),
                ..setup.clone()
            },
            ticks: end.runtime.ticks(),
            state_hash: end.state_hash_text(),
            files: shared(project, setup)
                .files()
                .map(|(path, file)| (path.to_owned(), file.text().into_owned()))
                .collect(),
            inputs: Vec::new(),
            history: None,
        }
    }

    fn text(&self) -> String {
        let run = serde_json::to_value(self).expect("a run is plain data");
        let envelope = Envelope { sandtable_recording: VERSION, checksum: checksum(&run), run };
        serde_json::to_string(&envelope).expect("a run is plain data") + "\n"
    }
}
