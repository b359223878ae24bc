//! The merge of one document by identity.

use sandtable_model::merging::{Conflict, Side, Versions};
use sandtable_model::{Behavior, File, Project};

const PATH: &str = "behaviors/Guard.ron";
const GUARD: &str = r#"Behavior(name: "Guard", parameters: [(name: "post", type: "int")], variants: [
    (locals: [(name: "n", type: "int")], initial: "a",
    elements: [Node(id: "a", do: "Wait(1)"), Condition(id: "b", if: "After(8)"), Node(id: "c", do: "Wait(3)")],
    connectors: [(from: "a", to: "b"), (from: "b", to: "c")], positions: {"a": (0, 0), "c": (0, 9)}),
    (when: {"Mood": "Nervous"}, follows: {})])"#;
const MAP: &str = r#"Map(walls: [(from: (0, 0), to: (1, 0)), (from: (5, 5), to: (6, 5))], markers: [(name: "desk", at: (1, 1))])"#;
const ROSTER: &str = "name,nerve\nAnn,0.1\nBen,0.2\n";

type Edits = &'static [(&'static str, &'static str)];

const ADD_D: Edits = &[
    (r#""Wait(3)")"#, r#""Wait(3)"), Final(id: "d")"#),
    (r#"to: "c")"#, r#"to: "c"), (from: "a", to: "d")"#),
];
const ADD_E: Edits = &[
    (r#"Node(id: "a""#, r#"Final(id: "e"), Node(id: "a""#),
    (r#"to: "b")"#, r#"to: "b"), (from: "a", to: "e")"#),
];
const LEAD_ON_FROM_C: Edits = &[(r#"to: "b")"#, r#"to: "b"), (from: "c", to: "a")"#)];
const DELETE_C: Edits = &[
    (r#", Node(id: "c", do: "Wait(3)")"#, ""),
    (r#", (from: "b", to: "c")"#, ""),
    (r#", "c": (0, 9)"#, ""),
];
const OVERRIDE_C: Edits =
    &[("follows: {}", r#"follows: {}, elements: [Node(id: "c", do: "Wait(4)")]"#)];

fn edited(text: &str, edits: Edits) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

fn path_of(base: &str) -> &'static str {
    if base == ROSTER { "populations/people.csv" } else { PATH }
}

fn merged(base: &str, ours: Edits, theirs: Edits) -> File {
    let versions =
        Versions::new(path_of(base), base, &edited(base, ours), &edited(base, theirs)).unwrap();
    File::read(path_of(base), versions.marked_text().as_bytes())
}

fn conflicts(file: &File) -> Vec<Conflict> {
    file.unmerged().map_or(Vec::new(), |it| it.conflicts(&Conflict::fuller_side))
}

#[test]
fn disjoint_edits_merge_in_either_order_as_if_made_one_after_the_other() {
    let cases: [(&str, Edits, Edits); 12] = [
        (GUARD, &[("(0, 0)", "(5, 5)")], ADD_D),
        (GUARD, &[("(0, 9)", "(5, 5)"), ("(5, 5)", "(0, 9)")], DELETE_C),
        (GUARD, ADD_D, LEAD_ON_FROM_C),
        (
            GUARD,
            ADD_D,
            &[(r#"[(from: "a", to: "b")"#, r#"[(from: "a", to: "c"), (from: "a", to: "b")"#)],
        ),
        (GUARD, &[("After(8)", "After(12)")], &[(r#"id: "b","#, r#"id: "b", title: "Give up","#)]),
        (
            GUARD,
            &[(r#"name: "n""#, r#"formerly: ["n"], name: "m""#)],
            &[(r#""int")], initial"#, r#""float")], initial"#)],
        ),
        (GUARD, &[("Wait(1)", "Wait(2)")], OVERRIDE_C),
        (
            "Globals()",
            &[("()", r#"(variables: [(name: "a", type: "int")])"#)],
            &[("Globals(", r#"Globals(constants: [(name: "B", type: "int")], "#)],
        ),
        (
            MAP,
            &[("(1, 0)", "(2, 0)")],
            &[("(6, 5))", "(6, 5), height: 1.0), (from: (9, 9), to: (8, 9))")],
        ),
        (MAP, &[("desk", "table")], &[("(1, 1)", "(2, 2)")]),
        (ROSTER, &[("0.1", "0.5")], &[("0.2\n", "0.3\nCy,0.4\n")]),
        (ROSTER, &[("Ann,0.1\n", "")], &[("Ben", "Bo")]),
    ];
    for (base, ours, theirs) in cases {
        let expected = File::read(path_of(base), edited(&edited(base, ours), theirs).as_bytes());
        for file in [merged(base, ours, theirs), merged(base, theirs, ours)] {
            assert_eq!(file.problem(), None, "{ours:?}\n{}", file.text());
            let difference =
                Versions::between(path_of(base), &expected.text(), &file.text()).unwrap();
            assert_eq!(difference.conflicts(&|_| Side::Ours), [], "{ours:?}");
        }
    }
}

#[test]
fn a_true_conflict_stays_one_in_the_file_and_either_side_can_be_kept() {
    let cases: [(&str, Edits, Edits); 14] = [
        (GUARD, &[("After(8)", "After(12)")], &[("After(8)", "After(5)")]),
        (GUARD, DELETE_C, &[("Wait(3)", "Wait(4)")]),
        (GUARD, DELETE_C, LEAD_ON_FROM_C),
        (GUARD, DELETE_C, &[(r#"initial: "a""#, r#"initial: "c""#)]),
        (GUARD, DELETE_C, OVERRIDE_C),
        (GUARD, &[("follows: {}", r#"follows: {}, removed: (elements: ["c"])"#)], OVERRIDE_C),
        (GUARD, ADD_D, ADD_E),
        (
            GUARD,
            &[(r#"name: "n""#, r#"name: "m""#)],
            &[(r#"name: "n""#, r#"value: "3", name: "n""#)],
        ),
        (
            GUARD,
            &[(r#""int")]"#, r#""int"), (name: "x", type: "int")]"#)],
            &[(r#""int")]"#, r#""int"), (name: "y", type: "int")]"#)],
        ),
        (
            GUARD,
            &[("locals: [", r#"locals: [(name: "alarm", type: "int"), "#)],
            &[("Wait(3)", "Wait(alarm)")],
        ),
        (MAP, &[("(1, 0)", "(2, 0)")], &[("(1, 0)", "(3, 0)")]),
        (MAP, &[("(from: (0, 0), to: (1, 0)), ", "")], &[("(1, 0)", "(3, 0)")]),
        (ROSTER, &[("0.1", "0.5")], &[("0.1", "0.6")]),
        (ROSTER, &[("nerve", "calm")], &[("0.2\n", "0.2\nCy,0.4\n")]),
    ];
    for (base, ours, theirs) in cases {
        for file in [merged(base, ours, theirs), merged(base, theirs, ours)] {
            assert_eq!(conflicts(&file).len(), 1, "{ours:?}\n{}", file.text());
            assert!(
                file.document().is_some() && file.problem().unwrap().cause.contains("conflict")
            );
            let [ours, theirs] = [Side::Ours, Side::Theirs]
                .map(|side| file.unmerged().unwrap().text(&|_| side).unwrap());
            assert_ne!(ours, theirs);
            [ours, theirs].iter().for_each(|text| {
                assert_eq!(File::read(path_of(base), text.as_bytes()).problem(), None)
            });
        }
    }
}

#[test]
fn an_element_that_is_kept_against_its_deletion_keeps_its_connectors_and_its_place() {
    let text = merged(GUARD, DELETE_C, LEAD_ON_FROM_C)
        .unmerged()
        .unwrap()
        .text(&|_| Side::Theirs)
        .unwrap();
    assert_eq!(text, File::read(PATH, edited(GUARD, LEAD_ON_FROM_C).as_bytes()).canonical_text());
}

#[test]
fn layout_never_conflicts() {
    for theirs in [&[("(0, 9)", "(7, 7)")][..], DELETE_C] {
        assert_eq!(merged(GUARD, &[("(0, 9)", "(5, 5)")], theirs).problem(), None);
    }
}

#[test]
fn a_change_to_a_base_reaches_an_override_from_the_other_side() {
    let text = merged(GUARD, &[(r#"id: "c","#, r#"id: "c", bindings: ["n = 1"],"#)], OVERRIDE_C)
        .text()
        .into_owned();
    assert!(text.contains(r#"Node(id: "c", bindings: ["n = 1"], do: "Wait(4)")"#), "{text}");
}

#[test]
fn the_comments_of_both_sides_stay_but_for_those_that_one_has_deleted() {
    let base = File::read(PATH, format!("// Old.\n// Kept.\n{GUARD}").as_bytes())
        .canonical_text()
        .into_owned();
    let text = merged(
        &base,
        &[("// Old.\n", ""), (r#""Wait(1)"),"#, r#""Wait(1)"), // Ours."#)],
        &[(r#""Wait(3)"),"#, r#""Wait(4)"), // Theirs."#)],
    )
    .text()
    .into_owned();
    assert!(
        text.starts_with("// Kept.\nBehavior")
            && text.contains("1)\"), // Ours.")
            && text.contains("4)\"), // Theirs."),
        "{text}"
    );
}

#[test]
fn the_rest_of_a_behavior_can_be_edited_while_its_conflict_stays() {
    let mut project = Project::default();
    project.replace(PATH, Some(merged(GUARD, DELETE_C, LEAD_ON_FROM_C)));
    let behavior =
        Behavior { help: "Watches.".into(), ..project.behavior("Guard").unwrap().1.clone() };
    project.set(PATH, behavior.clone());
    let file = project.file(PATH).unwrap();
    assert_eq!((project.behavior("Guard").unwrap().1, conflicts(file).len()), (&behavior, 1));
    assert!(file.unmerged().unwrap().text(&|_| Side::Ours).unwrap().contains("Watches."));
}

#[test]
fn markers_without_a_base_ask_about_each_difference() {
    let text = "Globals(variables: [\r\n<<<<<<< HEAD\r\n(name: \"a\", type: \"int\"),\r\n=======\r\n(name: \"b\", type: \"int\"),\r\n>>>>>>> b\r\n])";
    let file = File::read(PATH, text.as_bytes());
    let both = file.unmerged().unwrap().text(&Conflict::fuller_side).unwrap();
    assert!(
        conflicts(&file).len() == 2 && both.contains("\"a\"") && both.contains("\"b\""),
        "{both}"
    );
}

#[test]
fn a_connector_that_was_moved_as_text_or_a_followers_ways_out_and_locals_are_never_settled_silently()
 {
    const TO_A: Edits = &[(r#"(from: "b", to: "c")"#, r#"(from: "b", to: "a")"#)];
    const WITHOUT_C: Edits = &[("follows: {}", r#"follows: {}, removed: (elements: ["c"])"#)];
    let cases: [(Edits, Edits); 7] = [
        (
            &[("follows: {}", r#"follows: {}, locals: [(name: "k", type: "int", value: "1")]"#)],
            &[
                ("locals: [", r#"locals: [(name: "k", type: "int", value: "9"), "#),
                ("Wait(3)", "Wait(k)"),
            ],
        ),
        (&[(r#"initial: "a""#, r#"initial: "a", catch: "c""#)], WITHOUT_C),
        (&[(r#"to: "b")"#, r#"to: "b"), (from: "a", to: "c")"#)], WITHOUT_C),
        (TO_A, &[(r#", (from: "b", to: "c")"#, "")]),
        (TO_A, &[(r#"(from: "b", to: "c")"#, r#"(from: "a", to: "c")"#)]),
        (ADD_D, &[("follows: {}", r#"follows: {}, connectors: [(from: "a", to: "c")]"#)]),
        (TO_A, &[("follows: {}", r#"follows: {}, removed: (connectors: ["b>c"])"#)]),
    ];
    for (one, other) in cases {
        for file in [merged(GUARD, one, other), merged(GUARD, other, one)] {
            assert!(!conflicts(&file).is_empty(), "{}", file.text());
        }
    }
}

#[test]
fn an_edit_follows_a_renamed_local_and_not_the_new_one_that_has_its_name() {
    let reuse: Edits = &[(
        r#"(name: "n", type: "int")"#,
        r#"(name: "m", type: "int", formerly: ["n"]), (name: "n", type: "int")"#,
    )];
    let file = merged(
        GUARD,
        reuse,
        &[(r#"name: "n", type: "int""#, r#"name: "n", type: "int", value: "30""#)],
    );
    let behavior =
        <Behavior as sandtable_model::DocumentKind>::of(file.document().unwrap()).unwrap();
    let locals: Vec<_> =
        behavior.variants[0].locals.iter().map(|it| (&*it.name, &*it.value)).collect();
    assert_eq!((locals, conflicts(&file).len()), (vec![("m", "30"), ("n", "")], 0));
}

#[test]
fn parameters_that_both_sides_add_in_one_place_need_labels() {
    let with = |name| {
        GUARD.replace(
            r#""post", type: "int")"#,
            &format!(r#""post", type: "int"), (name: "{name}", type: "int")"#),
        )
    };
    let versions = Versions::new(PATH, GUARD, &with("volume"), &with("radius")).unwrap();
    assert_eq!(versions.text(&|_| Side::Ours).unwrap().matches("moved_from: 0").count(), 2);
}

#[test]
fn a_new_parameter_that_a_merge_moves_into_a_deleted_ones_place_needs_its_label() {
    let post = r#"(name: "post", type: "int")"#;
    let with = |more: &str| GUARD.replace(post, &format!("{post}{more}"));
    let (shout, volume) =
        (r#", (name: "shout", type: "int")"#, r#", (name: "volume", type: "int")"#);
    let (base, longer) = (with(shout), with(&format!("{shout}{volume}")));
    for (ours, theirs) in [(GUARD, &*longer), (&*longer, GUARD)] {
        let text = Versions::new(PATH, &base, ours, theirs).unwrap().text(&|_| Side::Ours).unwrap();
        assert!(text.contains("moved_from: 0") && !text.contains("shout"), "{text}");
    }
}

#[test]
fn settling_a_followers_ways_out_keeps_what_else_each_side_did_in_it() {
    let ours: Edits = &[
        (r#""Wait(3)")"#, r#""Wait(3)"), Final(id: "d")"#),
        (r#"to: "c")"#, r#"to: "c"), (from: "a", to: "d")"#),
        ("follows: {}", r#"follows: {}, elements: [Node(id: "a", do: "Wait(71)")]"#),
    ];
    let theirs: Edits = &[(
        "follows: {}",
        r#"follows: {}, elements: [Node(id: "c", do: "Wait(72)")], connectors: [(from: "a", to: "c"), (from: "c", to: "a")]"#,
    )];
    let versions =
        Versions::new(PATH, GUARD, &edited(GUARD, ours), &edited(GUARD, theirs)).unwrap();
    assert_eq!(conflicts(&merged(GUARD, ours, theirs)).len(), 1);
    let marked = versions.marked_text();
    let unmarked: String =
        marked.split("<<<<<<<").map(|it| it.split_once(">>>>>>>").map_or(it, |it| it.1)).collect();
    for shared in ["Wait(71)", "Wait(72)", r#"from: "c", to: "a""#] {
        assert!(unmarked.contains(shared), "{shared} in {marked}");
    }
    for side in [Side::Ours, Side::Theirs] {
        let text = versions.text(&|_| side).unwrap();
        for kept in ["Wait(71)", "Wait(72)", r#"from: "c", to: "a""#, r#"from: "a", to: "d""#] {
            assert!(text.contains(kept), "{kept} in {text}");
        }
        assert_eq!(text.contains(r#"from: "a", to: "c""#), side == Side::Theirs, "{text}");
    }
}

#[test]
fn a_new_follower_with_a_way_out_of_its_own_conflicts_with_a_new_one_in_its_base() {
    let alone = GUARD.replace(r#"(when: {"Mood": "Nervous"}, follows: {})"#, "");
    let follower =
        GUARD.replace("follows: {}", r#"follows: {}, connectors: [(from: "a", to: "c")]"#);
    let count = |theirs| {
        Versions::new(PATH, &alone, &edited(&alone, ADD_D), theirs)
            .unwrap()
            .conflicts(&Conflict::fuller_side)
            .len()
    };
    assert_eq!([count(GUARD), count(&follower)], [0, 1]);
}
