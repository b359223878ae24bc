//! Variants that follow another.

use sandtable_model::{
    Behavior, Change, Difference, Element, ElementKind, File, Locator, MANIFEST_PATH, Project,
    Variant,
};
use sandtable_project::{ChartEdit, ChartRef, Edit, Selection, Session, Symbol};

use crate::support::rules;

const PATH: &str = "behaviors/Guard.ron";
const BASE: &str = r#"(locals: [(name: "n", type: "int")], initial: "a",
    elements: [Node(id: "a", do: "Log(1)"), Node(id: "b", do: "Log(n)"), Node(id: "c", do: "Log(3)")],
    connectors: [(from: "a", to: "b"), (from: "a", to: "c"), (from: "b", to: "c")],
    positions: {"a": (0, 0), "b": (0, 100), "c": (200, 100)})"#;
const FOLLOWER: &str =
    r#"(when: {"Mood": "Nervous"}, follows: {}, elements: [Node(id: "c", do: "Log(n + 30)")])"#;

fn behavior_file(variants: &[&str]) -> File {
    File::read(
        PATH,
        format!(r#"Behavior(name: "Guard", variants: [{}])"#, variants.join(",\n")).as_bytes(),
    )
}

fn session(variants: &[&str]) -> Session {
    let moods = r#"Descriptors(categories: [(name: "Mood", descriptors: [(name: "Nervous"), (name: "Bold")])])"#;
    let files = [
        (MANIFEST_PATH, r#"Project(format: 1, name: "P", world: Sandbox)"#),
        ("behaviors/descriptors.ron", moods),
    ];
    let mut project = Project::from_files(files.map(|(path, text)| (path, text.as_bytes())));
    project.replace(PATH, Some(behavior_file(variants)));
    Session::new(project, rules).with_id_seed(1)
}

fn chart(variant: usize) -> ChartRef {
    ChartRef { behavior: "Guard".into(), variant }
}

fn guard(session: &Session) -> &Behavior {
    session.project().get(PATH).unwrap()
}

/// Applies an edit, after which the file must read back as what is in memory.
#[track_caller]
fn apply(session: &mut Session, edit: Edit) {
    session.apply(edit).unwrap();
    let file = session.project().file(PATH).unwrap();
    assert_eq!(
        File::read(PATH, file.text().as_bytes()).document(),
        file.document(),
        "{}",
        file.text()
    );
}

fn retype(variant: usize, id: &str, text: &str) -> Edit {
    Edit::Chart(
        chart(variant),
        ChartEdit::SetElement(Element::new(id, ElementKind::Node(text.into()))),
    )
}

fn labels(session: &Session, variant: usize) -> Vec<String> {
    guard(session).variants[variant].elements.iter().map(Element::label).collect()
}

fn differences(session: &Session, variant: usize) -> Vec<(Difference, Change)> {
    let guard = guard(session);
    guard
        .overrides_of(variant)
        .unwrap()
        .differences(guard.base_of(variant).unwrap())
        .into_iter()
        .collect()
}

#[test]
fn a_new_variant_stores_only_what_differs_and_a_fix_to_its_base_reaches_it_and_its_followers() {
    let mut session = session(&[BASE]);
    for (base, mood) in ["Nervous", "Bold"].into_iter().enumerate() {
        let when = [("Mood".into(), mood.into())].into();
        apply(
            &mut session,
            Edit::AddVariant { behavior: "Guard".into(), when, copy_of: Some(base) },
        );
    }
    apply(&mut session, retype(1, "c", "Log(30)"));
    apply(&mut session, retype(0, "a", "Log(10)"));
    apply(&mut session, retype(0, "c", "Log(4)"));
    assert_eq!([labels(&session, 1), labels(&session, 2)], [["Log(10)", "Log(n)", "Log(30)"]; 2]);
    let text = session.project().file(PATH).unwrap().text();
    assert_eq!(
        ["Log(10)", "Log(n)", "Log(30)", "from:"].map(|it| text.matches(it).count()),
        [1, 1, 1, 3]
    );
    assert_eq!(session.project().manifest().unwrap().format, sandtable_model::FORMAT_VERSION);
    session.undo();
    session.undo();
    assert_eq!(labels(&session, 2), ["Log(1)", "Log(n)", "Log(30)"]);
}

#[test]
fn each_difference_is_listed_and_can_be_reverted() {
    let mut session = session(&[BASE, FOLLOWER]);
    let draw = |edit| Edit::Chart(chart(1), edit);
    apply(
        &mut session,
        draw(ChartEdit::Delete(Selection {
            elements: ["b".into()].into(),
            ..Selection::default()
        })),
    );
    apply(&mut session, draw(ChartEdit::Connect { from: "a".into(), to: "a".into() }));
    apply(&mut session, draw(ChartEdit::SetPriority { connector: "a>a".into(), priority: 1 }));
    apply(&mut session, draw(ChartEdit::Move([("c".into(), (300, 300).into())].into())));
    let expected = [
        (Difference::Element("b".into()), Change::Removed),
        (Difference::Element("c".into()), Change::Changed),
        (Difference::Connector("a>a".into()), Change::Added),
        (Difference::Order("a".into()), Change::Changed),
        (Difference::Layout, Change::Changed),
    ];
    assert_eq!(differences(&session, 1), expected);
    // A way into the removed element must not come with the base's change.
    apply(
        &mut session,
        Edit::Chart(chart(0), ChartEdit::Connect { from: "c".into(), to: "b".into() }),
    );
    let ids: Vec<&str> =
        guard(&session).variants[1].connectors.iter().map(|it| it.id.as_str()).collect();
    assert_eq!(ids, ["a>a", "a>c"]);
    while let Some((difference, _)) = differences(&session, 1).into_iter().next() {
        apply(&mut session, Edit::Revert(chart(1), difference));
    }
    let [base, follower] = &guard(&session).variants[..] else { panic!() };
    assert_eq!(*base, Variant { when: base.when.clone(), follows: None, ..follower.clone() });
}

#[test]
fn a_full_copy_can_follow_and_back_and_outlives_its_base() {
    let mut session = session(&[BASE, FOLLOWER]);
    let before = labels(&session, 1);
    apply(&mut session, Edit::Follow { chart: chart(1), base: None });
    apply(&mut session, retype(0, "a", "Log(10)"));
    assert_eq!(labels(&session, 1), before);
    apply(&mut session, Edit::Follow { chart: chart(1), base: Some(0) });
    assert_eq!((labels(&session, 1), differences(&session, 1).len()), (before.clone(), 2));
    assert!(session.apply(Edit::Follow { chart: chart(0), base: Some(1) }).is_err());
    apply(&mut session, Edit::DeleteVariant(chart(0)));
    assert_eq!((labels(&session, 0), guard(&session).variants[0].follows), (before, None));
}

#[test]
fn a_local_and_a_descriptor_are_renamed_in_base_and_follower_alike() {
    let bold = r#"(when: {"Mood": "Bold"}, follows: {"Mood": "Nervous"})"#;
    for renamed_in in 0..3 {
        let mut session = session(&[BASE, FOLLOWER, bold]);
        let symbol = Symbol::Local { of: chart(renamed_in), name: "n".into() };
        apply(&mut session, Edit::Rename { symbol, to: "laps".into() });
        let symbol = Symbol::Choice { of: "Mood".into(), name: "Nervous".into() };
        apply(&mut session, Edit::Rename { symbol, to: "Jumpy".into() });
        assert_eq!(labels(&session, 2), ["Log(1)", "Log(laps)", "Log(laps + 30)"]);
        assert_eq!([1, 2].map(|it| differences(&session, it).len()), [1, 0]);
        assert_eq!(session.compiled().error_count(), 0);
    }
}

#[test]
fn a_problem_is_told_once_at_its_line_in_the_file() {
    let session =
        session(&[&BASE.replace("Log(1)", "Log(wrong)"), &FOLLOWER.replace("n + 30", "amiss")]);
    let file = session.project().file(PATH).unwrap();
    let text = file.text();
    let errors = session.compiled().problems.iter().filter(|it| it.is_error());
    let underlined: Vec<&str> =
        errors.map(|it| &text[Locator::new(&text).find(&file.stored_place(&it.place))]).collect();
    assert_eq!(underlined, ["wrong", "amiss"]);
}

#[test]
fn a_missing_base_and_a_circle_are_refused_with_the_reason() {
    let circle = [r#"(follows: {"Mood": "Nervous"})"#, FOLLOWER];
    let stray = [r#"(removed: (elements: ["a"]))"#];
    for (variants, cause) in [
        (&[FOLLOWER][..], "follows one that is not there"),
        (&circle, "follows itself"),
        (&stray, "no `follows`"),
    ] {
        let file = behavior_file(variants);
        assert!(file.problem().unwrap().cause.contains(cause), "{:?}", file.problem());
    }
}
