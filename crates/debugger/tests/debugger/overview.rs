//! What the timeline and the map say of everyone, and a run that is kept as a test.

use sandtable_model::Scenario;
use sandtable_model::test::When;
use sandtable_sandbox::{Controls, Input};

use crate::*;

const CALL: &str = "file behaviors/events.ron Catalog(events: [(name: \"Alert\")])
    [Wait(1)] -> [Send(b, Alert); Roam()]
    behavior Roam\n[Wait(9)]
    behavior Other\n[] -> (On(Alert)) -> [Roam()]";

#[test]
fn an_agent_is_said_to_do_its_first_call_and_else_its_own_behavior() {
    let title = |ticks| after(ticks, CALL).state().headline(A).unwrap().title.to_string();
    assert_eq!([title(10), title(40)], ["Main", "Roam"]);
}

#[test]
fn an_event_is_noted_with_its_sender_and_its_receiver() {
    let run = after(60, CALL);
    let all: Vec<_> = run.log().deliveries.iter().map(|it| (it.from, it.to, &*it.name)).collect();
    assert_eq!(all, [(A, B, "Alert")]);
}

#[test]
fn a_run_that_was_played_by_hand_is_repeated_by_its_test() {
    let story = CALL.replace("(On(Alert))", "(Heard(Footsteps))");
    let mut run = after(45, &story);
    run.input(Input::TakeOver(A));
    let east = Controls {
        heading: [1.0, 0.0].into(),
        gait: sandtable_sandbox::Gait::Run,
        ..Controls::default()
    };
    run.input(Input::Hold(east));
    run.seek(300);
    let kept = run.keep_as_test(start(&story), "By hand").unwrap();
    let mut test = kept.test;
    assert_eq!((test.seeds(), test.seconds, test.inputs.len()), ((3, 1), Some(10.0), 2));
    test.expect = kept.suggestions.into_iter().map(|it| it.expectation).collect();
    let said: Vec<_> = test.expect.iter().map(|it| format!("{} {}", it.who, it.that)).collect();
    assert_eq!(
        said,
        [
            "a not IsCaught(Me())",
            r#"a Starts("Roam") > 0"#,
            "a Sends(Alert) > 0",
            r#"b Starts("Roam") > 0"#
        ]
    );
    assert!(test.expect[1..].iter().all(|it| matches!(it.when, When::By(_))));

    let mut project = project(&story);
    let mut scenario = project.get::<Scenario>("assets/test.ron").unwrap().clone();
    scenario.tests.push(test);
    project.set("assets/test.ron", scenario);
    let compiled = Arc::new(compile(&project));
    assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
    let setup = Setup { test: Some(0), ..run.setup().clone() };
    let mut again = Debugger::start(WORLD_FACTORY, &project, compiled, setup).unwrap();
    again.seek(300);
    let place = |run: &Run| watch(run, "MyPosition()");
    assert_eq!(place(&again), place(&run));
    assert_ne!(place(&again), place(&after(300, &story)));
}

#[test]
fn an_account_says_what_an_agent_is_doing_since_when_and_why() {
    let run = after(200, CALL);
    assert_eq!(
        [A, B].map(|agent| run.account(agent).unwrap().to_string()),
        [
            "a has been in Roam since 1.03 s: Main went from `Wait(1)` to `Send(b, Alert); Roam()`.",
            "b has been in Roam since 1.07 s: Other went from `(empty)` to `Roam()`, as `On(Alert)` held, as one had arrived."
        ]
    );
}

#[test]
fn a_behavior_that_is_called_again_at_once_has_gone_on() {
    let mut project = project("x[Roam()] -> y[] -> x\nbehavior Roam\n[Wait(0.5)] -> end");
    let (path, roam) = project.behavior("Roam").unwrap();
    let (path, roam) =
        (path.to_owned(), sandtable_model::Behavior { colour: "green".into(), ..roam.clone() });
    project.set(&path, roam);
    let mut run = start_in(&project);
    for tick in 1..90 {
        run.seek(tick);
        assert_eq!(&*run.log().headline(A, tick).unwrap().name, "Roam", "in tick {tick}");
    }
    assert_eq!(run.log().headline(A, 89).unwrap().first, 1);
}
