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
    check_says("[] -> (true and false) -> end", "Error syntax: and", "`&&`");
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
