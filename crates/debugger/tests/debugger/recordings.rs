use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_debugger::{Forcing, Recording, Setting};
use sandtable_model::File;
use sandtable_planner::Position;
use sandtable_rehearsal::Topic;
use sandtable_sandbox::{Controls, Input, PlayerAction, Sandbox};

use crate::*;

/// With every kind of intervention.
fn eventful() -> Run {
    let mut run = after(20, BUSY);
    run.input(Input::TakeOver(B));
    run.input(Input::Hold(Controls { heading: [0.1, 1.0 / 3.0].into(), ..Controls::default() }));
    run.seek(30);
    run.input(Input::Do(PlayerAction::Throw { is_soft: true }));
    run.set(Setting { agent: A, frame: None, name: "n".into(), value: "41".into() }).unwrap();
    run.force(Forcing { agent: A, predicate: "IsNight".into(), answer: "true".into() }).unwrap();
    run.seek(60);
    edit(&mut run, &BUSY.replace("n % 3 == 0", "IsDone() && IsNight()"));
    run.seek(300);
    run
}

fn refusal(text: &str) -> String {
    Recording::read(text).err().unwrap_or_else(|| panic!("this was read: {text}"))
}

#[test]
fn a_recording_holds_all_that_decides_a_run_also_when_it_is_made_after_a_rewind() {
    let mut run = eventful();
    let end = hash(&run);
    run.seek(7);
    let recording = Recording::read(&run.record()).unwrap();
    let (mut opened, project) = recording.open(WORLD_FACTORY).unwrap();
    assert!(!recording.is_matched_by(&opened));
    opened.seek(recording.ticks());
    assert_eq!((opened.moment().tick, hash(&opened)), (300, end));
    assert!(recording.is_matched_by(&opened));
    assert!(project.file(project.behavior("Main").unwrap().0).unwrap().text().contains("IsNight"));
    assert_eq!(opened.record(), run.record());
}

#[test]
fn a_file_that_cannot_be_read_is_neither_among_its_files_nor_in_an_edit() {
    let [before, after] = ["[]", BUSY].map(|story| {
        let mut project = project(story);
        project.replace("assets/a.ron", Some(File::read("assets/a.ron", b"SECRET")));
        project
    });
    let setup = Setup { scenario: "assets/test.ron".into(), ..Setup::default() };
    let mut run =
        Debugger::start(WORLD_FACTORY, &before, Arc::new(compile(&before)), setup).unwrap();
    run.seek(3);
    run.edit(&after, &Arc::new(compile(&after)));
    run.seek(6);
    let text = run.record();
    assert!(text.contains("\"Edit\"") && !text.contains("SECRET") && !text.contains("a.ron"));
    let recording = Recording::read(&text).unwrap();
    let (mut opened, _) = recording.open(WORLD_FACTORY).unwrap();
    opened.seek(recording.ticks());
    assert!(recording.is_matched_by(&opened));
}

#[test]
fn it_outlives_being_laid_out_anew() {
    let json: serde_json::Value = serde_json::from_str(&eventful().record()).unwrap();
    assert_eq!(Recording::read(&format!("{json:#}").replace('\n', "\r\n")).unwrap().ticks(), 300);
}

#[test]
fn a_newer_one_is_refused_whatever_else_it_holds() {
    assert_eq!(
        refusal("{\"sandtable_recording\": 3, \"run\": [anything"),
        "is a recording of version 3, and this Sandtable reads up to version 2. Open it with a newer Sandtable."
    );
}

#[test]
fn a_damaged_one_is_refused() {
    let (text, mut random) = (eventful().record(), Pcg32::seed_from_u64(3));
    assert!(refusal("").starts_with("is not a recording."));
    assert!(refusal(&text[..text.len() / 2]).starts_with("is damaged: it is cut short."));
    assert!(
        refusal(&text.replace("\"seed\":3", "\"seed\":4"))
            .starts_with("is damaged: it has changed since it was written.")
    );
    for _ in 0..300 {
        let mut bytes = text.clone().into_bytes();
        bytes[random.random_range(0..text.len() - 1)] = b'@';
        refusal(&String::from_utf8(bytes).unwrap());
    }
}

#[test]
fn one_whose_files_would_lie_outside_a_project_is_refused() {
    for path in ["behaviors/../../x.ron", "/x.ron", "assets/..\\x.ron", ".git/x.ron"] {
        let mut project = project("[]");
        project.replace(path, Some(File::read(path, b"Globals()")));
        assert!(
            refusal(&start_in(&project).record()).contains("is no path within a project"),
            "{path}"
        );
    }
}

/// A Sandtable whose sandbox has other rules: here, `a` starts somewhere else.
const LATER_FACTORY: WorldFactory = WorldFactory {
    start: |source| {
        let mut rehearsal = (WORLD_FACTORY.start)(source)?;
        rehearsal.apply_input(&Input::Move(A, Position::new(-9.0, 3.0)).into());
        Ok(rehearsal)
    },
    ..WORLD_FACTORY
};

#[test]
fn a_keyframe_confirms_the_start_of_a_run_unless_its_world_differs() {
    let mut run = after(20, BUSY);
    run.seek(2_100);
    let recording = Recording::read(&run.record()).unwrap();
    for (factory, tick, expected) in [
        (WORLD_FACTORY, 100, (true, 2_048)),
        (LATER_FACTORY, 100, (false, 2_048)),
        (WORLD_FACTORY, 2_049, (false, 0)),
    ] {
        let (mut played, _) = recording.open(factory).unwrap();
        assert_eq!((recording.is_matched_past(tick, &mut played), played.moment().tick), expected);
    }
}

#[test]
fn a_later_version_with_other_rules_shows_the_same_run_from_its_history() {
    let mut run = eventful();
    run.input(Input::Door(0));
    run.seek(2_300);
    let text = run.record();
    let recording = Recording::read(&text).unwrap();
    let (mut played, _) = recording.open(LATER_FACTORY).unwrap();
    played.seek(recording.ticks());
    assert!(!recording.is_matched_by(&played));

    let mut shown = recording.open_as_recorded(LATER_FACTORY).unwrap();
    for tick in [1, 25, 31, 45, 61, 120, 301, 2_048, 2_049, 2_300, 700] {
        [&mut run, &mut shown].into_iter().for_each(|it| it.seek(tick));
        let [was, is] = [&run, &shown].map(|it| it.rehearsal());
        assert_eq!(is.runtime.snapshot().to_json(), was.runtime.snapshot().to_json(), "{tick}");
        assert_eq!(is.world.played_agent(), was.world.played_agent());
        let [was, is] = [was, is].map(|it| it.world.shown().downcast::<Sandbox>().unwrap());
        for (was, is) in was.bodies.iter().zip(&is.bodies) {
            assert!(
                (was.position.x - is.position.x).hypot(was.position.y - is.position.y) < 0.01,
                "{tick}"
            );
            assert!((was.facing - is.facing).abs() < 0.01 && was.condition() == is.condition());
        }
        let rest = |it: &Sandbox| {
            format!("{:?}", (it.site.terrain.door_states(), &it.grenades, &it.blasts, &it.noises))
        };
        assert_eq!(rest(is), rest(was), "{tick}");
    }
    let deeds = |run: &Run| {
        let lines = run.log().lines.iter().filter(|line| line.topic == Topic::Deed);
        lines.map(|line| format!("{} {line}", line.tick)).collect::<Vec<_>>()
    };
    assert!(deeds(&run).len() > 3);
    assert_eq!(deeds(&shown), deeds(&run));

    let setting = Setting { agent: A, frame: None, name: "n".into(), value: "1".into() };
    assert!(shown.set(setting).unwrap_err().contains("shown as it was recorded"));
    assert!(matches!(edit(&mut shown, "[]"), Edited::Refused(_)));
    shown.seek(u64::MAX);
    assert!(recording.is_matched_by(&shown) && shown.moment().tick == 2_300);
    assert_eq!(shown.record(), text);
}
