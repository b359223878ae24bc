//! The functions that go through a list, and the words and agents that conditions may have.

use crate::story::{check, check_stop, check_values};

#[test]
fn each_function_gives_what_the_manual_says() {
    check_values(&[
        ("Where([1, 5, 2, 7], it > 2)", "[5, 7]"),
        ("[Some([1, 5], it > 4), Some([1, 5], it > 5), Some([], true)]", "[true, false, false]"),
        ("[All([1, 5], it > 0), All([1, 5], it > 1), All([], false)]", "[true, false, true]"),
        ("[Sum([1, 5], it * 2), Sum([], 1)]", "[12, 0]"),
        ("Best(['a', 'bb', 'cc'], Length(it))", "bb"),
        ("[Best([0 / 0, -5], it), Best(['a', 'b'], 0 / 0)]", "[-5, a]"),
        ("Sum([[1, 2], [3]], Sum(it, it) * Length(it))", "9"),
        ("Where([Me(), null, 0, Vector(1, 0)], it)", "[1, (1, 0, 0)]"),
        ("Some([1, 'a'], it == 1 or Fail())", "true"),
        ("Sum(['a'], it)", "error: `a` is not a value of type float"),
    ]);
}

#[test]
fn one_of_draws_as_random_int_does() {
    let logs = |formula: &str| crate::story::Run::new(&format!("a[Log({formula})] -> a")).ticks(40);
    let drawn = logs("OneOf(['x', 'y', 'z'])");
    assert_eq!(drawn, logs("Item(['x', 'y', 'z'], RandomInt(0, 2))"));
    assert!(["x", "y", "z"].iter().all(|item| drawn.contains(item)));
}

#[test]
fn an_empty_list_makes_a_condition_false_and_undoes_its_bindings() {
    for condition in ["not OneOf(spots)", "n = 1 @ n = Best(spots, it) @ true", "Log(OneOf(spots))"]
    {
        let story =
            format!("local spots: list\nlocal n: int\na[] -> ({condition}) -> end\na -> [Log(n)]");
        check(&story, "2 0");
    }
    check("local spot: any\n[] -> (spot = Best([Me()], 1) @ OneOf([spot])) -> [Log(spot)]", "2 1");
}

#[test]
fn an_empty_list_is_an_error_anywhere_else() {
    check_stop("local spots: list\n[Log(OneOf(spots))]", "", "`spots` is empty");
    check_stop(
        "local n: int\n[] -> <n = Best(Where([1], it > 1), it)> -> end",
        "",
        "`Where([1], it > 1)` is empty",
    );
    check(
        "[Log(OneOf([]))]\ncatch: [Log(ErrorMessage())] -> (Tick() == 2 and Fail()) -> end",
        "2 `[]` is empty, 3 it broke",
    );
}

#[test]
fn lists_within_lists_cannot_hang_a_tick() {
    let story = format!(
        "local l: list = [{}]\n[] -> (Some(l, Some(l, Some(l, Some(l, false))))) -> end\ncatch: []",
        ["0"; 200].join(", ")
    );
    check_stop(&story, "", "this went through more than 1000000 items of lists in one tick");
}

#[test]
fn words_are_operators_and_an_agent_is_a_condition() {
    check_values(&[
        ("true or true and false", "true"),
        ("[not true and false, not (true and false), not not true]", "[false, true, true]"),
        (
            "[Me() and true, not Me(), Agent(zero) or false, Me() ? 1 : 2]",
            "[true, false, false, 1]",
        ),
    ]);
    check("local who: agent\na[] -> (who) -> [Log(who)]\na -> [who = Me()] -> a", "4 1");
}

#[test]
fn variables_may_still_be_called_and_or_and_not() {
    let locals = "local and: int = 1\nlocal or: int = 2\nlocal not: int = 3";
    check(
        &format!("{locals}\n[and += or; Log([and, not - or, not > or and and > 0])]"),
        "1 [3, 1, true]",
    );
    check("[not(4)]\nbehavior not(n: int)\n[Log(n)]", "1 4");
}

#[test]
fn an_agent_exists_until_it_is_removed() {
    check(
        "local who: agent
        [who = CreateAgent('b', 'Idle')] -> [] -> [Log([Exists(who), Exists(null)]); DestroyAgent(who); Log(Exists(who))]
        behavior Idle\nend",
        "3 [true, false], 3 false",
    );
}

#[test]
fn an_item_is_brought_to_its_lists_type_when_it_is_read() {
    let story =
        "local l: list<int>\nlocal loose: list = [2.5, 'a']\n[l = loose; Log(l[0]); Log(l[1])]";
    check_stop(story, "1 2", "`a` is not a value of type int");
    check("local l: list<agent>\n[l = [null, Me()]] -> (Best(l, it ? 1 : 0)) -> [Log(1)]", "2 1");
}
