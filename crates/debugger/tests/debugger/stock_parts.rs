//! What the debugger says of choices, Each nodes, outcomes and events.

use crate::*;

const ALERT: &str = r#"file behaviors/events.ron Catalog(events: [(name: "Alert", keeps: 1)])"#;

#[track_caller]
fn assert_says(run: &Run, about: &str, words: &str) {
    let answer = run.inquire(A, 5.0).about(&part(about));
    let said =
        answer.details.iter().fold(answer.sentence.to_string(), |said, it| format!("{said} {it}"));
    assert!(said.contains(words), "{said}");
}

#[test]
fn a_choice_tells_its_scores_and_its_odds() {
    let story = |by| {
        format!(
            "a[] -> k({by})\nk -> <weight 0.4> -> y[]\nk -> <weight 0.7> -> z[]\nk -> <weight fear> -> n[]"
        )
    };
    assert_says(&after(1, &story("score")), "y", "it scored 0.4 against 0.7");
    let run = after(1, &story("chance"));
    assert_says(&run, "y", "a weight of 0.4 in 1.1");
    assert_says(&run, "n", "its weight was 0, which is never drawn");
}

#[test]
fn a_connector_for_another_outcome_names_both() {
    let story = "a[Chase()] -> <on Lost> -> y[]\na -> (Time() > 9) -> z[]\nbehavior Chase\nc[] -> (fear > 1) -> end:Lost\nc -> end:Caught";
    let run = after(9, story);
    assert_says(&run, "y", "Caught");
    assert_says(&run, "y", "Lost");
}

#[test]
fn an_each_node_shows_how_far_it_is_through_a_rewind_and_an_edit() {
    const STORY: &str = "e[each x of [1, 2, 3]: Core.Wait(1)] -> z[]";
    let progress = |run: &Run| {
        run.state()
            .running_timers(A, "Main", 0)
            .iter()
            .map(|it| it.text.clone())
            .collect::<String>()
    };
    let mut run = after(75, STORY);
    assert!(progress(&run).contains("3 of 3"), "{}", progress(&run));
    run.seek(45);
    edit(&mut run, &STORY.replace("z[]", "z[Say('over')]"));
    assert!(progress(&run).contains("2 of 3"), "{}", progress(&run));
}

#[test]
fn a_lapsed_event_is_told_with_its_time_and_its_cause() {
    let story = format!(
        "{ALERT}\na[Busy()] -> c(On(Alert)) -> z[]\nbehavior Busy non-interruptible\n[Core.Wait(9)] -> end
        behavior Other\n[Core.Wait(0.5)] -> [Send(Agent(1), Alert)]"
    );
    let run = after(60, &story);
    let remarks: Vec<String> =
        run.inquire(A, 5.0).remarks().iter().map(ToString::to_string).collect();
    let told = remarks.concat();
    assert_eq!(
        told,
        "Alert was sent at 0.53 s and lapsed, because a was in Busy, which cannot be interrupted."
    );
    assert_says(&run, "z", "lapsed");
    let lines: Vec<String> =
        run.log().lines.iter().map(ToString::to_string).filter(|it| it.contains("Alert")).collect();
    assert_eq!(lines.len(), 2, "one for the sending and one for the lapse: {lines:?}");
}

#[test]
fn an_event_for_a_group_that_the_agent_is_not_in_is_explained() {
    let catalog = ALERT.replace("Catalog(", r#"Catalog(groups: [(name: "radio")], "#);
    let story = format!("{catalog}\na[Send(radio, Alert)] -> (On(Alert)) -> y[]");
    assert_says(&after(3, &story), "y", "Alert is sent to radio, and a is not a member");
}

#[test]
fn a_way_that_waits_for_an_outcome_is_not_said_to_be_shut_out() {
    let story = "a[Chase()] -> <on Lost> -> y[]\nbehavior Chase non-interruptible\nc[] -> (fear > 1) -> end:Lost";
    assert_says(&after(9, story), "y", "had not returned");
}
