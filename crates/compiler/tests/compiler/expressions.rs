//! Unknown names, wrong types and wrong counts, which are errors.

use crate::{check, check_says};

#[test]
fn what_is_right_has_no_problems() {
    check(
        "local f: float
        [f = ammo / LIMIT @ Say('n' + f)] -> (CanSee() && Is(Nervous) || Mood == Calm) -> \
        {ammo = f; Go(); Go(Run); Go('Walk'); Mood = Panicked} -> end",
        &[],
    );
}

#[test]
fn an_unknown_name_comes_with_the_one_that_was_probably_meant() {
    for (story, name, meant) in [
        ("[] -> (CanSea()) -> end", "CanSea", "CanSee"),
        ("[] -> (1 + amo > 0) -> end", "amo", "ammo"),
        ("[] -> (CanSee) -> end", "CanSee", "CanSee()"),
        ("[] -> <Ammo = 1> -> end", "Ammo", "ammo"),
        ("[Go(Pace.Wakl)]", "Wakl", "Walk"),
        ("[Mood = 'Clam']", "'Clam'", "Calm"),
        ("[Is(Nervos)]", "Nervos", "Nervous"),
        ("[StartParallel('Mian')]", "'Mian'", "Main"),
        ("[SetAgentGlobal(Me(), 'amo', 1)]", "'amo'", "ammo"),
        ("local n: flaot\n[]", "\"flaot\"", "float"),
        ("first[] -> frist", "\"frist\"", "first"),
        ("[]\nvariant Mood=Clam\n[]", "\"Clam\"", "Calm"),
    ] {
        check_says(
            story,
            &format!("Error unknown-name: {name}"),
            &format!("Did you mean `{meant}`?"),
        );
    }
    check_says("[Teleport()]", "Error unknown-name: Teleport", "declare it in the catalog");
}

#[test]
fn a_wrong_type_is_underlined_where_it_stands() {
    for (story, text, words) in [
        ("[Say(ammo)]", "ammo", "needs text, but this is int"),
        ("[] -> (ammo) -> end", "ammo", "Compare it with a number"),
        ("[ammo = 'x']", "'x'", "needs int"),
        ("[1 + (true * 2)]", "true * 2", "does not work on bool and int"),
        ("[ammo == null]", "ammo == null", "can be null"),
        ("[LIMIT = 4]", "LIMIT", "is a constant"),
        ("[] -> (Go()) -> end", "Go", "takes time"),
        ("[Go(); Say('x')]", "Go", "Put it last"),
        ("[Go(Calm)]", "Calm", "Use one of Walk, Run"),
        ("[Sub(1)]\nbehavior Sub(out n: int)\nend", "1", "needs a variable"),
        ("[Sub(ammo)]\nbehavior Sub(out t: text)\nend", "ammo", "hands back text"),
    ] {
        check_says(story, &format!("Error wrong-type: {text}"), words);
    }
}

#[test]
fn a_wrong_count_shows_the_signature() {
    check_says("[Say()]", "Error wrong-count: Say()", "Say(words: text)");
    check_says("[Go(Run, 2)]", "Error wrong-count: Go(Run, 2)", "takes 0 to 1 arguments");
}

#[test]
fn a_slip_of_syntax_gets_a_remedy() {
    check_says("[] -> (ammo = 1) -> end", "Error syntax: =", "write `==`");
    check_says("[] -> (true AND false) -> end", "Error syntax: AND", "`and`");
    check_says("[Say(“hi”)]", "Error syntax: “", "straight quotation marks");
}

#[test]
fn each_mistake_is_reported_once_and_hides_no_other() {
    check(
        r#"[Say("é\n" + one) + Nope(two) * 2]"#,
        &["Error unknown-name: one", "Error unknown-name: Nope", "Error unknown-name: two"],
    );
}

#[test]
fn common_slips_get_their_remedy() {
    check_says("[] -> (True) -> end", "Error unknown-name: True", "Did you mean `true`?");
    check_says("[] -> (cansee) -> end", "Error unknown-name: cansee", "Did you mean `CanSee()`?");
    check_says("[ammo = 2 ** 3]", "Error syntax: *", "Pow(");
    check_says("global mood: int\n[ammo = moo]", "Error unknown-name: moo", "Did you mean `mood`?");
    check_says("[ammo = 010]", "Error syntax: 010", "octal");
    check_says(
        "[StartParallel('Main', [1])]",
        "Error wrong-count: StartParallel('Main', [1])",
        "takes 0 arguments",
    );
}

#[test]
fn a_timer_belongs_in_a_condition() {
    check(
        "[Wait(1)] -> (After(1) and For(1, Me()) or Becomes(CanSee()) and Cooldown(2)) -> end",
        &[],
    );
    for (story, text, words) in [
        ("[After(1)]", "After(1)", "belongs in a condition"),
        (
            "local b: bool\n[] -> (b = Cooldown(1) @ b) -> end",
            "Cooldown(1)",
            "belongs in a condition",
        ),
        ("global b: bool = After(1)\n[]", "After(1)", "fixed before the run"),
        ("[] -> (Some([1], For(1, it))) -> end", "For(1, it)", "Put it round the whole"),
        ("[] -> (Wait(1)) -> end", "Wait", "takes time"),
    ] {
        check_says(story, &format!("Error wrong-type: {text}"), words);
    }
    check_says("[] -> (After(-1)) -> end", "Warning out-of-range: -1", "at least 0");
    let project = sandtable_sketch::sketch("[] ~> (After(1)) -> [None()]");
    let compiled = sandtable_compiler::compile(&project, None);
    assert_eq!(compiled.problems.iter().map(|it| it.rule).collect::<Vec<_>>(), ["busy-loop"]);
    let mistakes = sandtable_compiler::Scope::global(&compiled.symbols).expectation("After(1)");
    assert!(mistakes.unwrap_err()[0].cause.contains("a test only looks on"));
}

#[test]
fn it_is_only_a_lists_item_and_an_agent_only_a_condition() {
    check_says("[] -> (Some(it, true)) -> end", "Error unknown-name: it", "after the list");
    check_says("[] -> (Some([1], it, 2)) -> end", "Error wrong-count: Some([1], it, 2)", "takes 2");
    check_says("[ammo = Sum([1], it > 0)]", "Error wrong-type: it > 0", "needs float");
    check_says("local it: int\n[ammo = Sum([1], it)]", "Warning hidden-name: it", "list's item");
    check_says("local b: bool\n[b = Me()]", "Error wrong-type: Me()", "Compare it with null");
}

#[test]
fn a_name_that_was_free_in_version_1_draws_no_warning() {
    for name in ["Wait", "After", "For", "Becomes", "Cooldown", "Exists", "Best", "All", "not"] {
        check(&format!("[{name}()] -> end\nbehavior {name}\nend"), &[]);
    }
    check("[Rate()] -> end\nbehavior Rate\nend", &["Warning hidden-name: \"Rate\""]);
}

#[test]
fn the_items_of_a_list_may_have_a_type() {
    const SPOTS: &str =
        "global spots: list<vector>\nlocal paces: list<Pace> = ['Run']\nlocal loose: list";
    check(&format!("{SPOTS}\n[spots = loose; loose = spots + [1]; Go(paces[0])]"), &[]);
    for (node, text, words) in [
        ("spots = [Vector(1, 2), 3]", "3", "an item of `spots` needs vector"),
        (
            "spots = Where(paces, true)",
            "Where(paces, true)",
            "needs items of type vector, and not Pace",
        ),
        ("spots = Append(spots, 1)", "1", "needs items of type vector, and not int"),
        ("ammo = OneOf(spots)", "OneOf(spots)", "needs int, but this is vector"),
        ("ammo = Sum(Remove(spots, 1), it)", "it", "needs float, but this is vector"),
        ("Say(spots[0])", "spots[0]", "needs text, but this is vector"),
        ("Sub(paces)]\nbehavior Sub(l: list<int>)\n[", "paces", "needs items of type int"),
        ("Sub(paces)]\nbehavior Sub(out l: list<int>)\n[", "paces", "needs items of type Pace"),
    ] {
        check_says(&format!("{SPOTS}\n[{node}]"), &format!("Error wrong-type: {text}"), words);
    }
    check_says("global l: list<int> = [true]\n[]", "Error wrong-type: true", "needs int");
    check_says("local l: list<vectr>\n[]", "Error unknown-name: vectr", "Did you mean `vector`?");
}
