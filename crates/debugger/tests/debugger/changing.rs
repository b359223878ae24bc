//! Edits, settings and forced predicates in a run under way, and the ghost of an earlier course.

use sandtable_debugger::{Divergence, Forcing, Setting};
use sandtable_planner::Position;
use sandtable_sandbox::{Input, Sandbox};

use crate::*;

const WAITING: &str =
    "local n: int\nx[n = 4] -> y[Sub()] -> z[]\nbehavior Sub\np[Wait(1)] -> q[Wait(9)] -> end";

fn restarts(edited: Edited) -> Vec<String> {
    let Edited::Applied(lines) = edited else { panic!("{edited:?}") };
    lines.iter().map(ToString::to_string).collect()
}

fn setting(frame: Option<FrameRef>, name: &str, value: &str) -> Setting {
    Setting { agent: A, frame, name: name.into(), value: value.into() }
}

#[test]
fn agents_stay_where_their_node_still_exists_and_the_edit_takes_effect() {
    let mut run = after(50, WAITING);
    assert!(restarts(edit(&mut run, &format!("{WAITING}\nq -> (Time() > 2) -> end"))).is_empty());
    assert_eq!((stack(&run), watch(&run, "n")), (vec!["y", "q"], "4".to_owned()));
    run.seek(70);
    assert_eq!(stack(&run), ["z"]);
    assert!(run.ghost().is_none());
}

#[test]
fn a_frame_whose_node_is_gone_restarts_and_undoing_that_at_once_puts_it_back() {
    let mut run = after(50, WAITING);
    let before = hash(&run);
    assert_eq!(
        restarts(edit(&mut run, &WAITING.replace("q[Wait(9)] -> ", ""))),
        ["a restarts Sub"]
    );
    assert_eq!(stack(&run), ["y", "p"]);
    assert!(restarts(edit(&mut run, WAITING)).is_empty());
    assert_eq!(hash(&run), before);
}

#[test]
fn a_broken_edit_leaves_the_last_good_program_running() {
    let mut run = after(9, WAITING);
    let Edited::Refused(reason) = edit(&mut run, &WAITING.replace("Wait(9)", "Wiat(9)")) else {
        panic!()
    };
    assert!(reason.contains("`Wiat`"), "{reason}");
    assert!(matches!(
        edit(&mut run, &format!("settings ticks_per_second: 10\n{WAITING}")),
        Edited::Refused(_)
    ));
    run.seek(90);
    assert_eq!(hash(&run), hash(&after(90, WAITING)));
}

#[test]
fn an_edit_that_changes_nothing_that_runs_keeps_the_future() {
    let mut run = after(90, WAITING);
    run.seek(9);
    assert!(matches!(edit(&mut run, WAITING), Edited::Same));
    assert_eq!(run.log().last_tick(), 90);
    assert!(!run.began_otherwise(&project(WAITING)));
    assert!(run.began_otherwise(&project_with(WAITING, "Open", "")));
}

#[test]
fn the_sandboxs_numbers_and_a_new_function_take_effect_too() {
    let story = "[] -> (CanSee(b)) -> z[]";
    let mut run = start_in(&project_with(story, "Open", ""));
    let dim = format!(
        "file assets/numbers.ron Numbers(set: {{\"sight_m\": 5}})\nfile behaviors/catalog.ron Catalog(actions: [(name: \"Aaa\")])\n{story}"
    );
    assert!(restarts(edit(&mut run, &dim)).is_empty());
    run.input(Input::Move(B, Position::new(10.0, 1.0)));
    run.seek(30);
    assert_eq!(watch(&run, "CanSee(b)"), "false");
    assert!(restarts(edit(&mut run, story)).is_empty());
    run.seek(60);
    assert_eq!(watch(&run, "CanSee(b)"), "true");
}

#[test]
fn a_local_a_global_and_a_descriptor_can_be_set_and_a_wrong_value_is_refused() {
    let mut run = after(9, WAITING);
    run.set(setting(Some(FrameRef::default()), "n", "n * 2")).unwrap();
    run.set(setting(None, "fear", "0.9")).unwrap();
    assert_eq!(watch(&run, "[n, fear, Mood]"), "[8, 0.9, Nervous]");
    assert_eq!(
        run.state().last_writer(A, Some(FrameRef::default()), "n").to_string(),
        "`n` was last set at 0.30 s by you."
    );
    let before = hash(&run);
    for wrong in [
        setting(None, "fear", "\"high\""),
        setting(None, "nothing", "1"),
        setting(Some(FrameRef { lane: 3, depth: 0 }), "n", "1"),
    ] {
        assert!(run.set(wrong).is_err());
    }
    run.seek(0);
    run.seek(9);
    assert_eq!(hash(&run), before);
}

#[test]
fn a_forced_predicate_holds_for_one_agent_through_an_edit_until_it_is_released() {
    let story = "x[] -> (IsNight()) -> z[] -> (!IsNight()) -> x";
    let mut run = after(5, story);
    let force = |run: &mut Run, answer: &str| {
        run.force(Forcing { agent: A, predicate: "IsNight".into(), answer: answer.into() })
    };
    assert!(force(&mut run, "\"dark\"").is_err());
    force(&mut run, "true").unwrap();
    restarts(edit(
        &mut run,
        &format!("file behaviors/catalog.ron Catalog(actions: [(name: \"Aaa\")])\n{story}"),
    ));
    run.seek(9);
    assert_eq!(
        (stack(&run), watch(&run, "[IsNight(), Of(\"b\", IsNight())]")),
        (vec!["z"], "[true, false]".to_owned())
    );
    force(&mut run, "").unwrap();
    run.seek(12);
    assert_eq!(stack(&run), ["x"]);
}

#[test]
fn after_a_rewind_and_an_edit_the_earlier_run_is_a_ghost_and_the_first_tick_apart_is_known() {
    let story = "[] -> (Time() >= 3) -> [MoveTo(Vector(9, 1))]";
    let mut run = after(150, story);
    let earlier = hash(&run);
    run.seek(10);
    edit(&mut run, &story.replace(">= 3", ">= 2"));
    assert_eq!(run.log().last_tick(), 10);
    run.seek(60);
    assert_eq!(run.ghost().unwrap().parting, None);
    run.seek(150);
    let ghost = run.ghost().unwrap();
    assert_eq!(
        (ghost.from, &ghost.parting),
        (10, &Some(Divergence { tick: 61, agent: Some("a".into()) }))
    );
    assert_eq!(ghost.rehearsal().state_hash(), earlier);
    assert_eq!(hash(&run), hash(&after(150, &story.replace(">= 3", ">= 2"))));
}

#[test]
fn later_inputs_outlive_an_edit_but_not_a_new_input() {
    let mut run = after(20, WAITING);
    run.input(Input::Door(0));
    run.seek(5);
    edit(&mut run, &WAITING.replace("Wait(9)", "Wait(8)"));
    assert!(run.is_replaying());
    run.seek(25);
    assert!(run.rehearsal().world.downcast::<Sandbox>().unwrap().site.is_open(0));
    run.seek(10);
    run.input(Input::HandBack);
    run.seek(25);
    assert!(!run.rehearsal().world.downcast::<Sandbox>().unwrap().site.is_open(0));
    assert_eq!(run.ghost().unwrap().parting, Some(Divergence { tick: 20, agent: None }));
}

#[test]
fn the_ghost_parts_when_any_other_value_than_the_one_that_was_set_differs_and_outlives_a_second_try()
 {
    let mut run = after(90, "global twice: float\nx[] -> (Time() > 1) -> y[twice = 2 * fear] -> y");
    let first = hash(&run);
    for (tick, fear) in [(10, "0.1"), (5, "0.2")] {
        run.seek(tick);
        run.set(Setting { agent: A, frame: None, name: "fear".into(), value: fear.into() })
            .unwrap();
        run.seek(90);
        let ghost = run.ghost().unwrap();
        assert_eq!(
            (ghost.parting.as_ref().map(|it| it.tick), ghost.rehearsal().state_hash()),
            (Some(33), first)
        );
    }
}
