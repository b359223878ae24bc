use sandtable_debugger::{Breakpoint, FrameRef, Part, StepCommand, Trigger};
use sandtable_model::File;
use sandtable_project::{Edit, Session, Symbol};

use super::super::Marks;
use super::*;
use crate::{templates, worlds};

const PATROL: &str = r#"Behavior(name: "Patrol", variants: [(initial: "a", elements: [Node(id: "a", do: "Wait(99)")])])"#;
const TICK: Control = Control::Step(StepCommand::Tick, FrameRef { lane: 0, depth: 0 });

/// Asks for things while no work can begin, as in a long plan, and then lets it all be done.
fn held_up(ask: impl FnOnce(&mut Run, &mut Session)) -> Run {
    let mut project = templates::starter("Test");
    let path = "behaviors/Patrol.ron";
    project.replace(path, Some(File::read(path, PATROL.as_bytes())));
    let mut session = Session::new(project, worlds::rules);
    let mut run = Run::new(&session, Marks::default());
    let turn = run.turn.clone();
    let held = turn.lock();
    run.patience = Duration::ZERO;
    ask(&mut run, &mut session);
    drop(held);
    while run.is_working() {
        run.collect_within(Duration::MAX);
        while let Some(control) = run.next_due() {
            run.control(control, &session);
        }
    }
    run
}

fn after(controls: &[Control]) -> Run {
    held_up(|run, session| controls.iter().for_each(|it| run.control(it.clone(), session)))
}

fn tick(run: &Run) -> u64 {
    run.debugger.as_ref().unwrap().moment().tick
}

#[test]
fn pauses_that_wait_behind_a_step_still_pause() {
    let run = after(&[TICK, TICK, Control::Pause, Control::Pause]);
    assert_eq!((tick(&run), run.is_playing), (2, false));
}

#[test]
fn a_reset_drops_what_waits_and_a_replay_keeps_what_follows_it() {
    assert_eq!(tick(&after(&[TICK, TICK, Control::Reset])), 0);
    assert_eq!(tick(&after(&[TICK, Control::Replay, TICK, TICK])), 2);
}

#[test]
fn a_breakpoint_holds_for_ticks_that_have_not_been_shown() {
    let part = Part { behavior: "Patrol".into(), variant: 0, id: "a".into() };
    let breakpoints = vec![Breakpoint::new(Trigger::Part(part))];
    let run = after(&[TICK, Control::Marks(Marks { breakpoints, watches: Vec::new() })]);
    assert_eq!(run.debugger.unwrap().halt().and_then(|it| it.breakpoint), Some(0));
}

#[test]
fn a_waiting_step_is_for_the_agent_that_was_selected() {
    let run = held_up(|run, session| {
        let selected = run.selected;
        [TICK, TICK, Control::Select(AgentId(7))]
            .into_iter()
            .for_each(|it| run.control(it, session));
        assert_eq!(run.selected, selected);
    });
    assert_eq!(run.selected, Some(AgentId(7)));
}

#[test]
fn an_edit_is_taken_up_between_the_controls_before_and_after_it() {
    let run = held_up(|run, session| {
        [Control::Seek(9), Control::Seek(4)].into_iter().for_each(|it| run.control(it, session));
        let symbol = Symbol::Callable("Patrol".into());
        session.apply(Edit::Rename { symbol, to: "Guard".into() }).unwrap();
        run.keep_up(session);
        run.control(TICK, session);
    });
    let mut debugger = run.debugger.unwrap();
    let mut is_edited_at = |tick| {
        debugger.seek(tick);
        debugger.project().behavior("Guard").is_some()
    };
    assert_eq!([3, 4, 5].map(&mut is_edited_at), [false, true, true]);
}
