use std::path::Path;

use sandtable_model::{Behavior, Descriptors, Globals, Project, Variable};
use sandtable_project::{ChartRef, Edit, Session, Symbol};
use sandtable_runtime::code::Code;

use crate::support::*;

fn callable(name: &str) -> Symbol {
    Symbol::Callable(name.into())
}

fn global(name: &str) -> Symbol {
    Symbol::Global(name.into())
}

fn choice(of: &str, name: &str) -> Symbol {
    Symbol::Choice { of: of.into(), name: name.into() }
}

fn local(of: &str, name: &str) -> Symbol {
    Symbol::Local { of: chart(of), name: name.into() }
}

fn rename(symbol: &Symbol, to: &str) -> Edit {
    Edit::Rename { symbol: symbol.clone(), to: to.into() }
}

#[test]
fn every_kind_of_symbol_takes_any_name_and_the_run_stays_the_same() {
    let expected = [
        "Log(Greet)",
        "Log(3)",
        "Go(2)",
        "Log(false)",
        "Log(Greet)",
        "Log(4)",
        "Go(2)",
        "Log(false)",
        "Log(-9)",
    ];
    assert_eq!(trace(&guards(), "Main"), expected);
    let symbols = [
        callable("Greet"),
        callable("Gait"),
        Symbol::Parameter { of: "Greet".into(), name: "times".into() },
        Symbol::Parameter { of: "Go".into(), name: "speed".into() },
        local("Main", "count"),
        local("Greet", "alarm"),
        global("alarm"),
        global("LIMIT"),
        global("nerve"),
        global("rank"),
        Symbol::Type("Mood".into()),
        Symbol::Type("Pace".into()),
        Symbol::Type("Gate".into()),
        choice("Mood", "Nervous"),
        choice("Mood", "Calm"),
        choice("Pace", "Run"),
        choice("Pace", "Walk"),
    ];
    let original = guards();
    for symbol in &symbols {
        for to in ["Новое", "two words", "警戒", "true", "a`b\"(c)"] {
            let mut session = guards();
            let uses = session.uses(symbol).len();
            session.apply(rename(symbol, to)).unwrap();
            assert_sound(&session);
            assert_eq!(trace(&session, "Main"), expected, "{symbol:?} to {to}");
            assert_eq!(session.uses(&symbol.renamed(to)).len(), uses);
            session.apply(rename(&symbol.renamed(to), symbol.name())).unwrap();
            // Only the declaration differs now, by the former names that it records.
            let (before, after) = (texts(&guards_project()), texts(session.project()));
            let changed: Vec<_> =
                after.iter().filter(|(path, text)| before[*path] != **text).collect();
            assert!(
                changed.len() <= 1 && changed.iter().all(|(_, text)| text.contains("formerly")),
                "{symbol:?} to {to} and back"
            );
            let code = Code { renamed: Vec::new(), ..session.compiled().program.code().clone() };
            assert_eq!(&code, original.compiled().program.code(), "{symbol:?} to {to} and back");
        }
    }
}

#[test]
fn only_the_name_changes_and_comments_follow_the_file() {
    let mut session = guards();
    let (main, greet) =
        (text(&session, "behaviors/Main.ron"), text(&session, "behaviors/Greet.ron"));
    session.apply(rename(&callable("Greet"), "Hail")).unwrap();
    let expected = main.replace("Greet(", "Hail(").replace(r#""Greet", ["#, r#""Hail", ["#);
    assert_eq!(text(&session, "behaviors/Main.ron"), expected);
    let hail = greet
        .replace("Greet", "Hail")
        .replace("    variants:", "    formerly: [\"Greet\"],\n    variants:");
    assert_eq!(text(&session, "behaviors/Hail.ron"), hail);
    assert!(text(&session, "assets/yard.ron").contains("Hail(3, Run)"));
    assert_eq!(session.undo_name(), Some("rename Greet"));
}

#[test]
fn scenarios_follow() {
    let mut session = guards();
    session.apply(rename(&callable("Main"), "Lead on")).unwrap();
    session.apply(rename(&global("Mood"), "Temper")).unwrap();
    session.apply(rename(&choice("Temper", "Nervous"), "On edge")).unwrap();
    let yard = text(&session, "assets/yard.ron");
    assert!(yard.contains(r#"behavior: "Lead on""#) && yard.contains(r#""Temper": "`On edge`""#));
}

#[test]
fn a_shadowing_local_is_untouched_and_a_half_typed_text_is_not() {
    let mut session = guards_with(r#"elements: [Node(id: "a", do: "Log(alarm && ")]"#);
    session.apply(rename(&global("alarm"), "siren")).unwrap();
    assert_eq!(label(&session, "Greet", "wave"), "Log(times + alarm)");
    assert_eq!(label(&session, "Test", "a"), "Log(siren &&");
}

#[test]
fn the_same_name_does_nothing_and_a_bad_one_is_refused() {
    let mut session = guards();
    session.apply(rename(&callable("Greet"), "Greet")).unwrap();
    assert_eq!(session.undo_name(), None);
    let times = Symbol::Parameter { of: "Greet".into(), name: "times".into() };
    let refusals = [
        (callable("Greet"), " ", "empty"),
        (callable("Greet"), "Main", "a behavior"),
        (callable("Greet"), "Min", "a predicate"),
        (callable("Log"), "Note", "not declared"),
        (callable("Min"), "Least", "not declared"),
        (Symbol::Type("int".into()), "whole", "not declared"),
        (Symbol::Type("Pace".into()), "int", "a type"),
        (Symbol::Type("Mood".into()), "nerve", "a global"),
        (choice("Mood", "Calm"), "Frantic", "a value of"),
        (global("alarm"), "LIMIT", "a global"),
        (local("Main", "count"), "pace", "a local"),
        (local("Greet", "alarm"), "times", "a parameter"),
        (times.clone(), "alarm", "a local"),
        (times, "nerve", "two things"),
        (local("Main", "count"), "alarm", "two things"),
        (global("LIMIT"), "count", "two things"),
        (global("alarm"), "Run", "two things"),
        (choice("Pace", "Walk"), "alarm", "two things"),
        (choice("Rank", "Officer"), "Nervous", "two things"),
    ];
    for (symbol, to, because) in refusals {
        assert_refused(&mut session, rename(&symbol, to), because);
    }
}

#[test]
fn a_name_that_a_constant_holds_as_text_is_not_left_dangling() {
    let mut session = guards_with(r#"elements: [Node(id: "a", do: "StartParallel(NEXT)")]"#);
    let next = Variable { value: r#""Main""#.into(), ..Variable::new("NEXT", "text") };
    let globals = Globals { constants: vec![next], ..Globals::default() };
    session.apply(Edit::SetGlobals { path: "behaviors/more.ron".into(), globals }).unwrap();
    assert_refused(&mut session, rename(&callable("Main"), "Lead"), "would break Test");
}

#[test]
#[ignore = "compiles the sample hundreds of times"]
fn every_variable_in_the_sample_can_be_renamed() {
    rename_in_the_sample(is_variable);
}

#[test]
#[ignore = "compiles the sample hundreds of times"]
fn so_can_every_behavior_and_descriptor() {
    rename_in_the_sample(|symbol| !is_variable(symbol));
}

/// These may shadow one another, so they are renamed together.
fn is_variable(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Local { .. } | Symbol::Parameter { .. } | Symbol::Global(_))
}

fn rename_in_the_sample(is_chosen: fn(&Symbol) -> bool) {
    let sample = Project::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap();
    let mut symbols = Vec::new();
    for (_, behavior) in sample.all::<Behavior>() {
        let of = &behavior.name;
        for (variant, drawing) in behavior.variants.iter().enumerate() {
            let of = ChartRef { behavior: of.clone(), variant };
            // An inherited local is renamed with its base's.
            let base = behavior.base_of(variant);
            symbols.extend(
                drawing
                    .locals
                    .iter()
                    .filter(|it| base.is_none_or(|base| !base.has_local(&it.name)))
                    .map(|it| Symbol::Local { of: of.clone(), name: it.name.clone() }),
            );
        }
        symbols.extend(
            behavior
                .parameters
                .iter()
                .map(|it| Symbol::Parameter { of: of.clone(), name: it.name.clone() }),
        );
        symbols.push(callable(of));
    }
    symbols.extend(
        sample.all::<Globals>().flat_map(|(_, it)| &it.variables).map(|it| global(&it.name)),
    );
    for category in sample.all::<Descriptors>().flat_map(|(_, it)| &it.categories) {
        symbols.extend(category.walk().iter().map(|(_, it)| choice(&category.name, &it.name)));
        symbols.push(Symbol::Type(category.name.clone()));
    }
    symbols.retain(is_chosen);
    assert!(!symbols.is_empty());
    let mut session = Session::new(sample, |_| Some(sandtable_sandbox::rules()));
    for symbol in symbols {
        session.apply(rename(&symbol, &format!("{} é", symbol.name()))).unwrap();
    }
    assert_sound(&session);
}

#[test]
fn a_name_is_renamed_wherever_the_text_around_it_is_wrong() {
    for (symbol, text) in [
        (global("alarm"), "Log(Greet(alarm))"),
        (global("alarm"), "Log(alarm, alarm, alarm)"),
        (global("alarm"), "alarm.Ring(alarm)"),
        (global("alarm"), "IsDoing(alarm)"),
        (global("alarm"), "nothing = alarm"),
        (global("alarm"), r#"SetAgentGlobal(Me(), "alarm", !alarm)"#),
        (choice("Pace", "Run"), r#"Greet(1, If(alarm, "Run", Run), 3)"#),
        (choice("Pace", "Run"), r#"StartParallel("Greet", [1, alarm ? "Run" : Walk])"#),
        (choice("Pace", "Run"), "Log(Pace.Run, Run,"),
        (Symbol::Type("Pace".into()), "Log(Pace.Run =="),
        (callable("Greet"), "Greet(Core.Min(1,"),
    ] {
        let mut session = guards_with(&format!(r#"elements: [Node(id: "a", do: {text:?})]"#));
        session.apply(rename(&symbol, "Other")).unwrap();
        assert_eq!(label(&session, "Test", "a"), text.replace(symbol.name(), "Other"));
    }
}

#[test]
fn a_rename_reaches_into_timers_lists_and_their_types_but_not_to_the_item() {
    let project = |ty: &str, list: &str, variable: &str| {
        let files = [
            ("sandtable.ron", r#"Project(format: 2, name: "P")"#.to_owned()),
            ("behaviors/catalog.ron", format!(r#"Catalog(handles: [(name: "{ty}")])"#)),
            (
                "behaviors/Main.ron",
                format!(
                    r#"Behavior(name: "Main", variants: [(initial: "a",
                    locals: [(name: "{list}", type: "list<{ty}>"), (name: "{variable}", type: "float")],
                    elements: [Node(id: "a", do: ""), Final(id: "z"),
                        Condition(id: "c", if: "not (Some({list}, it)) and For({variable}, OneOf({list}))")],
                    connectors: [(from: "a", to: "c"), (from: "c", to: "z")])])"#
                ),
            ),
        ];
        Project::from_files(files.iter().map(|(path, text)| (*path, text.as_bytes())))
    };
    let mut session = Session::new(project("Gate", "gates", "it"), rules);
    for (symbol, to) in [
        (Symbol::Type("Gate".into()), "Door"),
        (local("Main", "gates"), "doors"),
        (local("Main", "it"), "delay"),
    ] {
        session.apply(rename(&symbol, to)).unwrap();
    }
    assert_eq!(session.compiled().problems, []);
    let expected = Session::new(project("Door", "doors", "delay"), rules);
    let [found, expected] = [&session, &expected].map(|it| variant(it, "Main"));
    assert_eq!(
        (&found.elements, &found.locals[0].type_name),
        (&expected.elements, &expected.locals[0].type_name)
    );
}

#[test]
fn the_condition_that_a_delay_follows_is_searched_and_renamed_and_needs_format_2() {
    use sandtable_model::test::When;
    use sandtable_model::{File, Manifest, Scenario};
    let text = r#"Scenario(seconds: 9, agents: [(name: "ann", behavior: "Main")], tests: [(name: "t", seeds: 1, share: 1,
        expect: [(who: "ann", when: Within(seconds: 2, after: "Of(\"ann\", nerve) > 0.7"), that: "true")])])"#;
    let (mut project, path) = (guards_project(), "assets/delay.ron");
    project.set("sandtable.ron", Manifest { format: 1, ..project.manifest().unwrap().clone() });
    let file = File::read(path, text.as_bytes());
    let Some(sandtable_model::Document::Scenario(mut scenario)) = file.document().cloned() else {
        panic!("{:?}", file.problem())
    };
    scenario.rename_agent(0, "bea");
    let mut session = Session::new(project, rules);
    session.apply(Edit::SetScenario { path: path.into(), scenario }).unwrap();
    assert_eq!(session.project().manifest().unwrap().format, 2);
    assert_eq!(session.search("> 0.7")[0].title, "scenario delay");
    session
        .apply(Edit::Rename { symbol: Symbol::Global("nerve".into()), to: "pluck".into() })
        .unwrap();
    assert_eq!(
        session.project().get::<Scenario>(path).unwrap().tests[0].expect[0].when,
        When::Within { seconds: 2.0, after: r#"Of("bea", pluck) > 0.7"#.into() }
    );
}
