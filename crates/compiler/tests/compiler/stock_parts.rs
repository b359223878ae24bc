//! The rules for choices, Each nodes, outcomes, events and groups.

use crate::problems;

const EVENTS: &str = concat!(
    r#"file behaviors/events.ron Catalog(groups: [(name: "radio", shared: [(name: "tally", type: "int")])],"#,
    r#"events: [(name: "Alert", parameters: [(name: "place", type: "vector")])])"#,
    "\n"
);
const CHASE: &str = "behavior Chase\nc[Go()] -> (CanSee()) -> end:Caught\nc -> end:Lost";
const HEAR: &str = "behavior Hear\n[Join(radio)] -> (On(Alert)) -> end";

/// There must be one problem of this severity with these words, or with no words, none.
#[track_caller]
fn check(story: &str, expected: &str) {
    let found = problems(&format!("{EVENTS}{story}\n{CHASE}\n{HEAR}"));
    let found: Vec<String> = found
        .iter()
        .map(|(_, it)| format!("{:?}: {}. {}", it.severity, it.cause, it.remedy))
        .collect();
    let fits = |text: &String| expected.split(" … ").all(|words| text.contains(words));
    assert!(
        found.len() == usize::from(!expected.is_empty()) && found.iter().all(fits),
        "{story}\n{found:#?}"
    );
}

#[test]
fn outcomes_that_never_come_or_that_nothing_takes_are_found() {
    check("a[Chase()] -> <on Lost> -> end\na -> <on Caught> -> end", "");
    check(
        "a[Chase()] -> <on Lsot> -> end\na -> end",
        "Error: `Chase` never ends with the outcome `Lsot` … Lost",
    );
    check(
        "a[Chase()] -> <on Lost> -> end",
        "Warning: `Chase` can end as `Caught`, and no connector takes that",
    );
    check("a[Say('hi')] -> <on Lost> -> end", "Error … leaves no call or lasting action");
    check("[Try()] -> end\nbehavior Try\n[Go()] -> end:Failed", "Warning … as if all were well");
    check(
        "a[Try()] -> <on Failed> -> end\na -> end\nbehavior Try\nt[Go()] -> <on Failed> -> end:Failed\nt -> end",
        "",
    );
}

#[test]
fn a_misspelt_group_event_or_part_is_an_error_with_the_near_name() {
    check("[Send(radio, Alert(Vector(1, 2)))] -> end", "");
    check("[Join(Radio)] -> end", "Error: there is no group `Radio` … `radio`");
    check("[Join('radio')] -> end", "Error … without quotation marks");
    check("[] -> (On(Alret)) -> end", "Error: there is no event `Alret` … `Alert`");
    check(
        "[] -> (On(Alert)) -> [Say(Text(Alert.plaec))] -> end",
        "Error … no part `plaec` … `place`",
    );
    check("[Send(radio, Alert(3))] -> end", "Error … vector");
}

#[test]
fn waiting_and_sharing_are_kept_to_their_places() {
    check("[Say(Text(On(Alert)))] -> end", "Error … belongs in a condition");
    check("[] -> (tally = 1 @ CanSee()) -> end", "Error: `tally` is shared");
    check("[tally = 'many'] -> end", "Error … int");
}

#[test]
fn an_event_that_nobody_waits_for_is_a_warning() {
    let found =
        problems(&format!("{EVENTS}[Join(radio); Send(radio, Alert(Vector(1, 2)))] -> end"));
    assert_eq!(
        found.iter().map(|it| &*it.1.cause).collect::<Vec<_>>(),
        ["`Alert` is sent, but no behavior waits for it"]
    );
}

#[test]
fn an_item_has_the_type_of_its_list() {
    check("local paces: list<Pace> = [Walk]\n[each pace of paces: Go(pace)] -> end", "");
    check(
        "local spots: list<vector> = [Vector(1, 2)]\n[each spot of spots: Go(spot)] -> end",
        "Error … Pace … vector",
    );
    check("[each x of 3: Go()] -> end", "Error … list");
    check("[each forever x of [1]: Say('hi')]", "Error … for ever");
}

#[test]
fn a_condition_that_picks_an_item_needs_no_test_and_hides_no_later_connector() {
    check(
        "local paces: list<Pace>\nlocal pace: Pace\na[] -> (pace = OneOf(paces) @ ) -> [Go(pace)] -> end\na -> end",
        "",
    );
    check("local pace: Pace\n[] -> (pace = Run @ ) -> [Go(pace)] -> end", "Error … empty");
}

#[test]
fn weights_that_shut_a_choice_are_found() {
    check("[] -> k(chance) -> <weight 7> -> end\nk -> <weight ammo> -> [Go()] -> end", "");
    check("[] -> k(chance) -> <weight 0> -> end", "Warning: every weight of this choice is 0");
    check("[] -> k(chance) -> <weight -1> -> end", "Warning: a weight below 0");
    check("[] -> k(score) -> <weight Vector(1, 2)> -> end", "Error … vector");
}
