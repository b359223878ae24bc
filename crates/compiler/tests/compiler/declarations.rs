//! Globals, settings, variants and initial nodes.

use sandtable_model::Behavior;

use crate::{check, check_says};

#[test]
fn a_missing_initial_node_is_an_error_and_the_only_one() {
    let mut project = sandtable_sketch::sketch("[] -> end");
    let mut main = project.get::<Behavior>("behaviors/Main.ron").unwrap().clone();
    main.variants[0].initial = None;
    project.set("behaviors/Main.ron", main);
    let problems = sandtable_compiler::compile(&project, None).problems;
    let found: Vec<_> =
        problems.iter().map(|it| (it.rule, it.is_error(), it.place.index_in("variants"))).collect();
    assert_eq!(found, [("no-initial-node", true, Some(0))]);
    check_says("c(true) -> end", "Error wrong-type: \"c\"", "where execution cannot rest");
}

#[test]
fn a_gap_among_variants_is_a_warning_that_names_it() {
    check_says(
        "variant Mood=Calm\n[]\nvariant Mood=Panicked\n[]",
        "Warning missing-variant: \"Main\"",
        "for an agent that is Nervous.",
    );
    check("variant Mood=Calm\n[]\nvariant Mood=Nervous\n[]", &[]);
    check("[]\nvariant Mood=Panicked\n[]", &[]);
}

#[test]
fn a_second_variant_for_the_same_descriptors_is_a_warning() {
    check_says(
        "[]\nvariant Mood=Mood\n[]",
        r#"Warning duplicate-variant: {"Mood": "Mood"}"#,
        "never chosen",
    );
}

#[test]
fn first_values_may_build_on_one_another_but_not_in_a_circle() {
    check("global a: int = b + 1\nconst b: int = LIMIT * 2", &[]);
    check_says("global a: int = a", "Error unknown-name: \"a\"", "circle");
    check_says("global a: float = Random()", "Error wrong-type: Random()", "fixed before the run");
}

#[test]
fn a_repeated_name_is_a_warning_and_a_setting_out_of_range_an_error() {
    check("global ammo: float", &["Warning duplicate-name: \"ammo\""]);
    check("a[]\na[Say('twice')]", &["Warning duplicate-name: \"a\""]);
    check_says("settings stack_depth: 0", "Error setting: 0", "from 1 to 10,000");
}
