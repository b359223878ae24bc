//! Edits of whole behaviors, variants, signatures and documents.

use std::collections::BTreeMap;

use sandtable_model::{
    Attribute, Catalog, Category, Descriptor, Descriptors, Globals, Manifest, Mode, Parameter,
    Project, Scenario,
};
use sandtable_project::{ChartEdit, ChartRef, Edit, Session};

use crate::support::*;

fn when(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|(category, descriptor)| ((*category).into(), (*descriptor).into())).collect()
}

fn parameter(name: &str, type_name: &str) -> Parameter {
    Parameter { name: name.into(), type_name: type_name.into(), ..Parameter::default() }
}

fn start_of_first_agent(session: &Session) -> &str {
    &session.project().named::<Scenario>("yard").unwrap().1.agents[0].behavior
}

#[test]
fn behaviors_are_made_copied_moved_and_deleted() {
    let mut session = guards();
    let made = session.apply(Edit::NewBehavior {
        name: " 巡逻 ".into(),
        folder: "a/../b".into(),
        parameters: Vec::new(),
    });
    assert_eq!(made.unwrap().chart, Some(chart("巡逻")));
    assert_eq!(session.project().behavior("巡逻").unwrap().0, "behaviors/a/__/b/巡逻.ron");
    for (name, because) in [("Log", "an action"), ("Main", "a behavior"), (" ", "empty")] {
        let edit =
            Edit::NewBehavior { name: name.into(), folder: String::new(), parameters: Vec::new() };
        assert_refused(&mut session, edit, because);
    }

    session.apply(Edit::DuplicateBehavior { behavior: "Main".into() }).unwrap();
    assert_eq!(trace(&session, "MainCopy"), trace(&session, "Main"));
    let first = text(&session, "behaviors/Greet.ron");
    session
        .apply(Edit::MoveBehavior { behavior: "Greet".into(), folder: "Manners".into() })
        .unwrap();
    assert_eq!(text(&session, "behaviors/Manners/Greet.ron"), first);
    assert_sound(&session);

    session.apply(Edit::DeleteBehavior { behavior: "Greet".into() }).unwrap();
    assert!(session.compiled().error_count() > 0);
    assert_eq!(session.undo().unwrap().chart, Some(chart("Greet")));
}

#[test]
fn properties_are_set() {
    let mut session = guards();
    let behavior = || "Main".to_owned();
    session.apply(Edit::SetMode { behavior: behavior(), mode: Mode::OneTick }).unwrap();
    session.apply(Edit::SetInterruptible { behavior: behavior(), interruptible: false }).unwrap();
    session
        .apply(Edit::AssignBehavior { scenario: "yard".into(), agent: 0, behavior: behavior() })
        .unwrap();
    session.apply(Edit::SetManifest(Manifest::new("Sentries"))).unwrap();
    let main = session.project().behavior("Main").unwrap().1;
    assert_eq!((main.mode, main.non_interruptible), (Mode::OneTick, true));
    assert_eq!(start_of_first_agent(&session), "Main");
    assert_eq!(session.project().manifest().unwrap().name, "Sentries");
}

#[test]
fn the_table_shows_which_variant_each_agent_gets() {
    let mut session = guards();
    let when_officer = when(&[("Rank", "Officer")]);
    let add = Edit::AddVariant { behavior: "Greet".into(), when: when_officer, copy_of: Some(1) };
    assert_eq!(session.apply(add).unwrap().chart, Some(ChartRef { variant: 2, ..chart("Greet") }));
    draw(&mut session, "Greet", ChartEdit::SetDescriptors(when(&[("Mood", "Frantic")])));
    let table = session.variant_table("Greet");
    let rows: Vec<_> =
        table.rows.iter().map(|row| (row.descriptors.join(" "), row.variant)).collect();
    let expected = [
        ("Calm Rank", None),
        ("Calm Officer", Some(2)),
        ("Nervous Rank", Some(1)),
        ("Nervous Officer", Some(1)),
        ("Frantic Rank", Some(0)),
        ("Frantic Officer", Some(0)),
    ];
    assert_eq!(rows, expected.map(|(row, variant)| (row.to_owned(), variant)));
    assert_eq!((table.categories, table.is_cut_short), (vec!["Mood".into(), "Rank".into()], false));

    let deleted = session.apply(Edit::DeleteVariant(ChartRef { variant: 2, ..chart("Greet") }));
    assert_eq!(deleted.unwrap().chart.unwrap().variant, 1);
    assert_eq!(session.variant_table("Greet").categories, ["Mood"]);
    assert_refused(&mut session, Edit::DeleteVariant(chart("Main")), "only variant");
}

#[test]
fn a_moved_parameter_moves_every_argument() {
    let mut session = guards();
    let before = trace(&session, "Main");
    session.apply(Edit::MoveParameter { of: "Greet".into(), index: 1, to: 0 }).unwrap();
    assert_eq!(label(&session, "Main", "greet"), "Greet(pace: pace, times: count)");
    assert!(label(&session, "Main", "panic").contains("Greet(pace: Walk, times: 9)"));
    assert_eq!(
        label(&session, "Main", "hand"),
        r#"PushBehavior(Me(), "Greet", [pace: Walk, times: 7])"#
    );
    assert_eq!(start_of_first_agent(&session), "Greet(pace: Run, times: 3)");
    assert_sound(&session);
    assert_eq!(trace(&session, "Main"), before);
}

#[test]
fn a_parameter_in_the_place_of_a_deleted_one_needs_a_label_and_a_reused_name_is_a_warning() {
    let (_folder, mut session) = guards_on_disk();
    session.apply(Edit::RemoveParameter { of: "Greet".into(), index: 1 }).unwrap();
    session.save().unwrap();
    let optional = |name| Parameter { default: "3".into(), ..parameter(name, "int") };
    for name in ["volume", "radius"] {
        session
            .apply(Edit::AddParameter { of: "Greet".into(), parameter: optional(name) })
            .unwrap();
    }
    let parameters = &session.project().behavior("Greet").unwrap().1.parameters;
    assert_eq!(
        parameters.iter().map(|it| it.moved_from).collect::<Vec<_>>(),
        [None, Some(0), None]
    );

    let symbol = sandtable_project::Symbol::Parameter { of: "Greet".into(), name: "times".into() };
    session.apply(Edit::Rename { symbol, to: "repeats".into() }).unwrap();
    session.apply(Edit::AddParameter { of: "Greet".into(), parameter: optional("times") }).unwrap();
    assert!(problems(&session).iter().any(|it| it.rule == "reused-name"));
}

#[test]
fn a_changed_signature_keeps_every_body_and_updates_or_flags_callers() {
    let mut session = guards();
    let bodies =
        |session: &Session| session.project().behavior("Greet").unwrap().1.variants.clone();
    let first = bodies(&session);
    let add = |name| Edit::AddParameter { of: "Greet".into(), parameter: parameter(name, "int") };
    for (name, because) in [("times", "a parameter"), ("alarm", "a local"), ("nerve", "would hide")]
    {
        assert_refused(&mut session, add(name), because);
    }
    session.apply(add("volume")).unwrap();
    let rules: Vec<_> = problems(&session).iter().map(|it| it.rule).collect();
    assert_eq!(rules, ["wrong-count"; 2]);
    let optional = Parameter { default: "3".into(), ..parameter("ignored", "float") };
    session
        .apply(Edit::SetParameter { of: "Greet".into(), index: 2, parameter: optional })
        .unwrap();
    assert_sound(&session);

    session.apply(Edit::RemoveParameter { of: "Greet".into(), index: 0 }).unwrap();
    let symbols = &session.compiled().symbols;
    let signature = symbols.signature(symbols.callable("Greet").unwrap());
    assert_eq!(signature, "Greet(pace: Pace = Walk, volume: float = 3)");
    assert_eq!(label(&session, "Main", "greet"), "Greet(pace: pace)");
    assert_eq!(bodies(&session), first);
}

#[test]
fn the_project_s_own_catalog_entries_change_too_even_in_nested_calls() {
    let mut session =
        guards_with(r#"elements: [Node(id: "a", do: "Open((Open(null, Walk)), Run)")]"#);
    session.apply(Edit::MoveParameter { of: "Open".into(), index: 0, to: 1 }).unwrap();
    assert_eq!(
        label(&session, "Test", "a"),
        "Open(pace: Run, gate: (Open(pace: Walk, gate: null)))"
    );
    assert_refused(
        &mut session,
        Edit::RemoveParameter { of: "Log".into(), index: 0 },
        "not declared",
    );
}

#[test]
fn a_behavior_is_brought_in_with_what_it_needs_and_no_more() {
    let mut session = Session::new(Project::new(Manifest::new("Empty")), rules);
    assert_eq!(session.home::<Descriptors>(), "behaviors/descriptors.ron");
    let mood = Category { name: "Mood".into(), ..Category::default() };
    let descriptors = Descriptors { categories: vec![mood] };
    session
        .apply(Edit::SetDescriptors { path: session.home::<Descriptors>(), descriptors })
        .unwrap();

    let bring = || Edit::BringIn { from: guards_project(), behavior: "Main".into() };
    session.apply(bring()).unwrap();
    assert_sound(&session);
    assert_eq!(trace(&session, "Main"), trace(&guards(), "Main"));
    assert!(text(&session, "behaviors/Greet.ron").starts_with("// Says hello."));
    assert!(session.compiled().symbols.callable("Open").is_none());
    assert_refused(&mut session, bring(), "already the name");
}

#[test]
fn what_could_not_be_read_back_is_refused() {
    let mut session = guards();
    let attributes = vec![Attribute { default: f64::NAN, ..Attribute::default() }];
    let catalog = Catalog { attributes, ..Catalog::default() };
    assert_refused(
        &mut session,
        Edit::SetCatalog { path: "behaviors/c.ron".into(), catalog },
        "number",
    );
    assert_refused(
        &mut session,
        Edit::SetManifest(Manifest { format: 99, ..Manifest::new("") }),
        "format",
    );
    for path in ["../globals.ron", "behaviors/../../g.ron", "behaviors/g.txt", "behaviors/main.ron"]
    {
        let edit = Edit::SetGlobals { path: path.into(), globals: Globals::default() };
        assert_refused(&mut session, edit, "Choose a");
    }

    let nested = |depth| {
        let wrap = |descriptors, level: i32| {
            vec![Descriptor { name: format!("D{level}"), descriptors, ..Descriptor::default() }]
        };
        let category =
            Category { descriptors: (0..depth).fold(vec![], wrap), ..Category::default() };
        let descriptors = Descriptors { categories: vec![category] };
        Edit::SetDescriptors { path: "behaviors/deep.ron".into(), descriptors }
    };
    assert_refused(&mut session, nested(21), "nest");
    session.apply(nested(20)).unwrap();
    let written = text(&session, "behaviors/deep.ron");
    let read = Project::from_files([("behaviors/deep.ron", written.as_bytes())]);
    assert_eq!(
        read.get::<Descriptors>("behaviors/deep.ron"),
        session.project().get("behaviors/deep.ron")
    );
}
