//! What a game tells its agents between ticks. The conformance tests give every command in every language.

use sandtable_runtime::{AgentId, Runtime, Spawn, Trace, Value};

use crate::story::{Run, compiled};

const MAIN: AgentId = AgentId(1);

#[test]
fn setting_a_behavior_ends_the_old_ones_in_order_and_pushing_one_does_not() {
    let story =
        "[Work(50)] -> end\nalways: [Log('tidy')] -> end\nbehavior Say(n: int)\n[Log(n)] -> end";
    let mut run = Run::new(story);
    run.ticks(1);
    run.runtime.push_behavior(MAIN, "Say", &[1.into()], &mut run.stage).unwrap();
    assert_eq!(run.logs(4), ["1"]);
    run.runtime.set_behavior(MAIN, "Say", &[2.into()], &mut run.stage).unwrap();
    assert_eq!(run.logs(4), ["tidy", "2"]);
    assert!(run.stage.actions.is_empty());
}

#[test]
fn a_refused_command_changes_nothing_and_is_in_no_trace() {
    let mut run = Run::new("[Work(50)]\nbehavior Say(n: int)\n[Log(n)]");
    run.ticks(1);
    run.runtime.start_trace();
    let (before, Run { runtime, stage }) = (run.json(), &mut run);
    let refusals = [
        (runtime.set_behavior(MAIN, "Sai", &[], stage), "`Sai`"),
        (runtime.push_behavior(MAIN, "Say", &[2.5.into()], stage), "2.5"),
        (runtime.start_parallel(AgentId(9), "Main", &[], stage), "there is no agent"),
        (runtime.set_frequency(MAIN, 101), "100"),
        (runtime.set_frequency(MAIN, 50), "lets no agent be slowed"),
        (runtime.set_shared("nobody", "level", 1), "nobody"),
        (runtime.advance(f64::NAN, stage).map(drop), "from 0 to 3600"),
    ];
    for (outcome, words) in refusals {
        assert!(
            outcome.as_ref().is_err_and(|it| it.message().contains(words)),
            "{words}: {outcome:?}"
        );
    }
    assert_eq!((run.runtime.stop_trace().contains("{\"Do\""), run.json()), (false, before));
}

#[test]
fn uneven_frames_lose_no_time_even_across_a_save() {
    let mut run = Run::new("settings ticks_per_second: 20\na[None()] -> a");
    for frame in 0..600 {
        run.runtime.advance([1.0, 2.0, 0.0][frame % 3] / 60.0, &mut run.stage).unwrap();
        let (program, saved) = (run.runtime.program().clone(), run.runtime.snapshot());
        run.runtime = Runtime::restore(program, &saved, &mut run.stage).unwrap().0;
    }
    assert_eq!(run.runtime.ticks(), 200);
}

#[test]
fn a_frozen_agent_moves_only_when_it_is_ticked_alone_and_the_clock_stands_still() {
    let mut run = Run::new("[Log(1)] -> [Log(2)] -> [Log(3)]");
    run.runtime.set_frequency(MAIN, -1).unwrap();
    assert_eq!(run.ticks(3), "");
    (0..2).for_each(|_| run.runtime.tick_agent(MAIN, &mut run.stage).unwrap());
    assert_eq!((run.ticks(3), run.runtime.ticks()), ("3 1, 3 2".to_owned(), 6));
}

#[test]
fn a_reload_tells_what_it_restarted_and_a_trace_goes_through_it() {
    let mut run = Run::new("a[Work(50)] -> b[Log(1)]");
    let first = run.runtime.program().clone();
    run.runtime.start_trace();
    run.runtime.spawn(&Spawn::new("Main")).unwrap();
    run.ticks(2);
    assert_eq!(
        run.runtime.reload(compiled("a[Work(50)] -> b[Log(2)]").program, &mut run.stage),
        Ok(&[][..])
    );
    let losses = run.runtime.reload(compiled("c[Log(3)]").program, &mut run.stage).unwrap();
    assert_eq!(
        losses.iter().map(|it| it.restart.as_deref()).collect::<Vec<_>>(),
        [Some("Main"); 2]
    );
    assert_eq!(run.logs(1), ["3", "3"]);
    assert_eq!(Trace::read(&run.runtime.stop_trace()).unwrap().replay(&first), Ok(()));
    assert_eq!(run.runtime.read_board("none", "key"), None::<Value>);
}

#[test]
fn a_host_need_not_have_what_is_unused_or_a_parameters_name() {
    let program = compiled("[Work(1)]").program;
    let fits = |offered: &str| program.bind(&[offered]).is_ok();
    assert!(
        fits("Work(ticks: int, fails: bool) lasting")
            && fits("Work(count: int, fails: bool) lasting")
    );
    for misfit in [
        "Work(fails: int, ticks: bool) lasting",
        "Work(ticks: float, fails: bool) lasting",
        "Work(ticks: int, fails: bool)",
    ] {
        assert!(!fits(misfit), "{misfit}");
    }
}
