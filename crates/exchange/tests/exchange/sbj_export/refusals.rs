//! What SimBionic cannot do is refused at its place.

use sandtable_model::{Behavior, Manifest, Project};

use super::{MOODS, exported, project};

/// The element with the id `x` must be refused, and nothing else.
#[track_caller]
fn refused(text: &str, cause: &str) {
    let project = project(text);
    let Err(problems) = exported(&project) else { panic!("it was exported") };
    assert!(problems.iter().any(|it| it.cause.contains(cause)), "{problems:#?}");
    for problem in &problems {
        let (place, behavior) =
            (&problem.place, project.get::<Behavior>(&problem.place.file).unwrap());
        let element = &behavior.variants[place.index_in("variants").unwrap()].elements
            [place.index_in("elements").unwrap()];
        assert_eq!((element.id.as_str(), problem.rule), ("x", "export"), "{problem:#?}");
        assert!(problem.cause.starts_with(&format!("{} > {}: ", behavior.name, element.label())));
        assert!(problem.is_error() && problem.remedy.ends_with('.'));
    }
}

const SUB: &str = "behavior Sub\n[Log(1)] -> end";

#[test]
fn what_simbionic_lacks() {
    refused("x[Wait()] -> end", "no lasting actions");
    refused("x{Log(1); Wait()} -> end", "no lasting actions");
    refused(&format!("x[StartParallel(\"Sub\")]\n{SUB}"), "`StartParallel`");
    refused(&format!("x[StopParallel(\"Sub\")]\n{SUB}"), "`StopParallel`");
    refused("x[Core.Wait(1)] -> end", "no lasting actions");
    for test in [
        "After(1)",
        "For(1, true)",
        "Becomes(true)",
        "Cooldown(1)",
        "Exists(Me())",
        "Some([1], it)",
    ] {
        refused(&format!("[None()] -> x({test}) -> end"), test.split('(').next().unwrap());
    }
    refused("x[Log(OneOf([1]))]", "`OneOf`");
    refused("x[SendMessage(Me(), 1)]", "`SendMessage`");
    refused("settings longest_update_period: 9\n[None()] -> x(Rate(1)) -> end", "`Rate`");
    refused("[Fail()]\ncatch: x[Log(ErrorMessage())]", "`ErrorMessage`");
    refused("global door: Door\nx[Log(\"\" + door)]", "a handle would print");
    refused("x[Log(IsDone())]", "may answer for another behavior");
}

#[test]
fn names_that_only_the_run_knows() {
    refused("global s: text\nx[SetAgentGlobal(Me(), s, 1)]", "the global must be known");
    refused("global s: text\nx[SetBehavior(Me(), s)]", "the behavior must be known");
    let ruled = MOODS.replace(r#""Angry""#, r#""Angry", while: "n > 0""#);
    let text = format!(
        "{ruled}\nglobal n: int\nx[PushBehavior(Me(), \"Sub\")]\n{SUB}\nvariant Mood=Angry\nend"
    );
    refused(&text, "without the descriptors' rules");
}

#[test]
fn an_always_block_that_an_abort_would_skip() {
    let sub = "behavior Sub\n[Inner()] -> end\nbehavior Inner\n[Log(1)] -> end\nalways: [Log(2)] -> (true) -> end";
    let text = format!("global n: int\nx[Sub()] -> (n > 0) -> end\n{sub}");
    refused(&text, "more than a plain row of actions");
    let plain = text.replace("(true) -> ", "");
    refused(&plain.replace("[Log(1)]", "[Inner()]"), "due twice");
    refused(&format!("{plain}\ncatch: end"), "an error that is caught");
    refused(&plain.replace("[Log(1)] -> ", ""), "final initial node");
    refused("[Log(1)] -> x[Log(2)] -> end\nalways: x", "once the chart has led here");
    refused(&format!("x[SetBehavior(Me(), \"Sub\")]\n{sub}"), "`Inner` can be aborted");
    assert!(exported(&project(&text.replace("n > 0", "n > 0 && IsDone()"))).is_ok());
    assert!(
        exported(&project(&text.replace("behavior Sub", "behavior Sub non-interruptible"))).is_ok()
    );
}

#[test]
fn interrupts_that_would_go_wrong() {
    let nested = format!(
        "global n: int\nx[Sub()] ~> (n == 1) -> [Handle()]\n{SUB}\nbehavior Handle\n[n++] ~> (n == 2) -> [Sub()]"
    );
    refused(&nested, "wake what is suspended");
    assert!(
        exported(&project(&nested.replace("behavior Handle", "behavior Handle non-interruptible")))
            .is_ok()
    );
    refused(
        "global n: int\n[Sub()]\nbehavior Sub\n[None()] ~> (n == 0) -> x[n++]",
        "never returns",
    );
    refused(
        &format!("global n: int\nx{{Sub()}} ~> (n == 1) -> [Sub()]\n{SUB}"),
        "runs a compound again",
    );
}

#[test]
fn errors_that_would_miss_their_catch_node() {
    refused("global l: list\n[None()] -> x(l[0] == 1) -> end\ncatch: end", "an error here");
    refused("global n: int\nx[Fail(); n++]\ncatch: end", "an error here");
    refused("x{Log(1); Fail()}\ncatch: [Resume()]", "an error here");
    refused(&format!("x{{Sub()}}\ncatch: end\n{SUB}"), "from a compound's step");
    refused(
        &format!("global n: int\nx[None()] ~> (n > 0) -> [Sub()]\ncatch: end\n{SUB}"),
        "from an interrupt's handler",
    );
    refused("[Fail()]\ncatch: x{Sub()}\nbehavior Sub\nend", "catch or always mark");
    refused("[Fail()]\ncatch: x[Retry(); Log(1)]", "before what follows it");
    refused(
        &format!("[Fail()]\ncatch: [Sub()] -> x[Retry()]\n{SUB}\ncatch: end"),
        "one error only",
    );
    refused(
        &format!("[Sub()] -> [Fail()] -> (IsDone()) -> end\ncatch: x[Resume()]\n{SUB}"),
        "after `Resume`",
    );
}

#[test]
fn errors_of_built_in_functions_that_would_miss_their_catch_node() {
    let caught =
        |text: &str| refused(&format!("global n: int\nglobal a: any\n{text}"), "an error here");
    caught("[None()] -> x(MessageType() == 1) -> end\ncatch: end");
    caught("[None()] -> (HasMessage() || n > 0) -> x[a = MessageData()]\ncatch: end");
    caught("[None()] -> (HasMessage()) -> [NextMessage()] -> x[a = MessageSender()]\ncatch: end");
    caught(
        "[None()] -> (HasMessage()) -> [Drop()] -> x[a = MessageData()]\ncatch: end\nbehavior Drop\n[NextMessage()] -> end",
    );
    caught(&format!("x[a = CreateAgent(\"k\", \"Sub\", [], n)]\ncatch: end\n{SUB}"));
    caught("x[SetUpdateFrequency(n); n++]\ncatch: end");
    caught("x[SetAgentGlobal(Me(), \"n\", a); n++]\ncatch: end");
    caught(
        "local w: agent\nx[w = CreateAgent(\"k\", \"Go\", [a])]\ncatch: end\nbehavior Go(to: vector)\nend",
    );
}

#[test]
fn errors_that_simbionic_would_crash_on_or_raise_elsewhere() {
    for function in ["Retry", "Resume", "Rethrow"] {
        refused(&format!("[Log(1)] -> x[{function}()]\ncatch: [Log(2)]"), "before any error");
    }
    let calm = format!("behavior Sub\nvariant Mood=Calm\nend\n{MOODS}");
    for start in ["CreateAgent(\"k\"", "SetBehavior(Me()", "PushBehavior(Me()"] {
        refused(&format!("x[{start}, \"Sub\")]\n{calm}"), "may have no variant");
    }
    let born_calm = calm.replace("name: \"Mood\",", "name: \"Mood\", initial: Some(\"Calm\"),");
    exported(&project(&format!("[CreateAgent(\"k\", \"Sub\")]\n{born_calm}"))).unwrap();
}

#[test]
fn a_first_value_that_a_population_would_change() {
    let text = r#"file behaviors/traits.ron Catalog(attributes: [(name: "nerve", default: 0.5)])
        global base: float = 2
        global twice: float = base * 2
        global bold: float = nerve * 2
        global rash: bool = bold > 1
        [Log(twice + bold)]"#;
    super::check(text, "1 5");
    let population = r#"file populations/all.ron Population(attributes: [(name: "nerve", mean: 0.8, deviation: 0.1)])"#;
    let problems = exported(&project(&format!("{population}\n{text}"))).unwrap_err();
    let places: Vec<_> = problems.iter().map(|it| it.place.index_in("variables")).collect();
    assert_eq!(places, [Some(2), Some(3)], "{problems:#?}");
    assert!(problems[0].cause.contains("first value of `bold`"));
}

#[test]
fn a_priority_that_would_be_clamped() {
    refused("x[SetUpdatePriority(-30000)]", "no room for a priority");
    refused(
        &format!("x[CreateAgent(\"k\", \"Sub\", [], 0, 30000)]\n{SUB}"),
        "no room for a priority",
    );
}

#[test]
fn waiting_in_one_tick_mode() {
    let text = "global n: int\n{Sub()}\nbehavior Sub\nx[None()] -> (n > 0) -> end";
    refused(text, "would hang");
    assert!(exported(&project(&format!("{text}\nx -> (n <= 0) -> end"))).is_ok());
}

#[test]
fn out_parameters_that_could_be_lost() {
    let sub = "behavior Sub(out a: int)\n[a = 1] -> end";
    refused(&format!("global n: int\nx[Sub(n)]\n{sub}"), "straight to a global");
    refused(
        &format!("local n: int\n[None()] ~> (n == 0) -> x[Sub(n)]\n{sub}"),
        "runs in an interrupt",
    );
    refused(&format!("local n: int\nx[Sub(n)]\ncatch: [Resume()]\n{sub}"), "uses `Resume`");
    refused(
        "local n: int\nx[Sub(n)]\nbehavior Sub(out a: int)\nend",
        "initial or catch node is final",
    );
}

#[test]
fn counting_a_group_with_destroyed_members() {
    refused("[DestroyAgent(Me())] -> x[Log(GroupSize(\"g\"))]", "still counts");
}

#[test]
fn chains_that_cannot_be_unrolled() {
    refused("local i: int\na[None()] -> x(i++ @ i < 5) -> x\na -> end", "lead round");
    let rungs: String = (0..30)
        .map(|it| format!("c{it} -> c{0}(n > {0})\nc{it} -> <n++> -> c{0}\n", it + 1))
        .collect();
    let problems =
        exported(&project(&format!("global n: int\na[None()] -> c0(n > 0)\na -> end\n{rungs}")))
            .unwrap_err();
    assert!(problems.iter().all(|it| it.cause.contains("too many conditions")), "{problems:#?}");
}

#[test]
fn a_project_that_is_broken_or_empty() {
    assert_eq!(exported(&project("[Log(nobody)]")).unwrap_err()[0].rule, "unknown-name");
    assert!(
        exported(&Project::new(Manifest::new("Empty"))).unwrap_err()[0]
            .cause
            .contains("no behavior")
    );
    let spaced = format!("{}\nend", MOODS.replace("Calm", "Calm "));
    assert!(exported(&project(&spaced)).unwrap_err()[0].cause.contains("descriptor \"Calm \""));
}

#[test]
fn cases_are_refused_at_the_casebook() {
    let text = r#"[Snap()]
        file behaviors/book.ron Casebook(cues: [(name: "Noise", when: "true")], goals: [(name: "Rest", default: "Log(1)")])
        file behaviors/Duck.ron Case(name: "Duck", needs: ["Noise"], steps: [(do: "Log(2)")])"#;
    let problems = exported(&project(text)).unwrap_err();
    let observing = problems.iter().find(|it| it.cause.contains("cases observe"));
    assert_eq!(
        observing.map(|it| it.place.file.as_str()),
        Some("behaviors/book.ron"),
        "{problems:#?}"
    );
}

#[test]
fn every_refusal_comes_at_once() {
    assert_eq!(
        exported(&project("[Wait()] -> (ErrorMessage() == \"\") -> [Wait()]")).unwrap_err().len(),
        3
    );
}
