//! Snapshots from before a rename, restored after it.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::{File, Globals, MANIFEST_PATH, Project, Variable};
use sandtable_project::{ChartRef, Edit, Session, Symbol};
use sandtable_rehearsal::BareHost;
use sandtable_runtime::{Program, Runtime, Snapshot, Spawn, Value};

use crate::support::*;

/// Once `Outer` has called `Inner`, every value differs from its first one, and `Inner` says them all for ever.
const FILES: [(&str, &str); 6] = [
    (MANIFEST_PATH, r#"Project(format: 1, name: "Saved", world: Sandbox)"#),
    (
        "behaviors/catalog.ron",
        r#"Catalog(enums: [(name: "Pace", values: ["Walk", "Jog", "Run"])], handles: [(name: "Gate")],
            attributes: [(name: "nerve")], actions: [(name: "Rest", lasting: true)])"#,
    ),
    (
        "behaviors/descriptors.ron",
        r#"Descriptors(categories: [(name: "Mood", descriptors: [(name: "Calm"), (name: "Tense")]),
            (name: "Rank", variable: "rank", descriptors: [(name: "Private"), (name: "Major")])])"#,
    ),
    (
        "behaviors/globals.ron",
        r#"Globals(variables: [(name: "score", type: "int"), (name: "debt", type: "int"),
            (name: "pace", type: "Pace"), (name: "bag", type: "list")])"#,
    ),
    (
        "behaviors/Outer.ron",
        r#"Behavior(name: "Outer", variants: [(initial: "a", elements: [Compound(id: "a", steps: [
            "score = 99", "debt = 5", "nerve = 0.5", "pace = Run", "bag = [Jog]", "Mood = Tense", "rank = Major",
            "CreateBoard('b')", "PostToBoard('b', 'k', Jog)", "SendMessage(Me(), Run)"]),
            Node(id: "b", do: "Inner(7, 8)")], connectors: [(from: "a", to: "b")])])"#,
    ),
    (
        "behaviors/Inner.ron",
        r#"Behavior(name: "Inner", parameters: [(name: "post", type: "int"), (name: "spot", type: "int")], variants: [
            (locals: [(name: "count", type: "int")], initial: "say", elements: [Node(id: "say", do: "Log(-count)")]),
            (when: {"Mood": "Tense"}, locals: [(name: "count", type: "int"), (name: "twice", type: "int")], initial: "say",
            elements: [Node(id: "rest", do: "Rest()"), Node(id: "say", bindings: ["count += 1", "twice += 2"], do:
                "Log([post, spot, count, twice, score, debt, nerve, pace == Run, bag[0] === Any(Jog), Is(Tense), rank == Major, ReadBoard('b', 'k') === Any(Jog), MessageType() === Any(Run)])")],
            connectors: [(from: "say", to: "rest"), (from: "rest", to: "say")])])"#,
    ),
];

fn session() -> Session {
    Session::new(Project::from_files(FILES.map(|(path, text)| (path, text.as_bytes()))), rules)
}

/// As a game gets it.
fn library(session: &Session) -> Program {
    assert_eq!(session.compiled().error_count(), 0, "{:#?}", session.compiled().problems);
    Program::from_json(&session.compiled().program.to_json()).unwrap()
}

/// What the agent says in so many ticks.
fn play(runtime: &mut Runtime, ticks: u32) -> Vec<String> {
    let (program, mut said) = (runtime.program().clone(), Vec::new());
    let mut host = BareHost::new(&program, &[], |_, _: &str, arguments: &[Value]| {
        said.extend(arguments.iter().map(|argument| program.print(argument)));
    });
    (0..ticks).for_each(|_| runtime.tick(&mut host));
    said
}

fn started(session: &Session) -> Runtime {
    let mut runtime = Runtime::new(library(session), 1);
    runtime.spawn(&Spawn::new("Outer")).unwrap();
    let said = play(&mut runtime, 5);
    assert_eq!(
        said.last().unwrap(),
        "[7, 8, 2, 4, 99, 5, 0.5, true, true, true, true, true, true]"
    );
    runtime
}

fn restored(session: &Session, snapshot: &str) -> Runtime {
    let program = library(session);
    let mut host = BareHost::new(&program, &[], |_, _: &str, _: &[Value]| {});
    Runtime::restore(program.clone(), &Snapshot::from_json(snapshot).unwrap(), &mut host).unwrap().0
}

/// Each thing that a snapshot can name, under its present name.
fn symbols(session: &Session) -> Vec<Symbol> {
    let code = session.compiled().program.code();
    let mut symbols = Vec::new();
    for variant in &code.variants {
        let behavior = code.behavior_of(variant);
        symbols.push(Symbol::Callable(behavior.name.clone()));
        for (name, _) in &variant.variables.variables {
            let (of, name) = (behavior.name.clone(), name.clone());
            symbols.push(match behavior.parameters.find(&name) {
                Some(_) => Symbol::Parameter { of, name },
                None => {
                    Symbol::Local { of: ChartRef { behavior: of, variant: variant.position }, name }
                }
            });
        }
    }
    symbols.push(Symbol::Callable(code.functions[0].name.clone()));
    symbols.extend(code.globals.variables.iter().map(|(name, _)| Symbol::Global(name.clone())));
    for declared in &code.enums {
        symbols.push(Symbol::Type(declared.name.clone()));
        let choice =
            |name: &String| Symbol::Choice { of: declared.name.clone(), name: name.clone() };
        symbols.extend(declared.values.iter().map(choice));
    }
    symbols
}

#[test]
fn a_snapshot_goes_on_whole_after_any_one_rename() {
    let mut unbroken = started(&session());
    let snapshot = unbroken.snapshot().to_json();
    let expected = play(&mut unbroken, 6);
    for symbol in symbols(&session()) {
        let mut session = session();
        session.apply(Edit::Rename { symbol: symbol.clone(), to: "Other".into() }).unwrap();
        assert_eq!(session.project().manifest().unwrap().format, 2);
        let mut runtime = restored(&session, &snapshot);
        assert_eq!(runtime.losses(), [], "{symbol:?}");
        assert_eq!(play(&mut runtime, 6), expected, "{symbol:?}");
    }
}

/// With so few names to choose from, they are swapped, taken back and used again.
#[test]
fn a_snapshot_from_any_point_goes_on_whole_after_any_series_of_renames() {
    for seed in 0..12 {
        let (mut random, mut session) = (Pcg32::seed_from_u64(seed), session());
        let mut runtime = started(&session);
        let expected = play(&mut runtime.clone(), 6);
        let mut snapshots = vec![runtime.snapshot().to_json()];
        // A few symbols of one kind, so that they compete for the names.
        let first = random.random_range(0..symbols(&session).len() - 3);
        let mut names: Vec<String> =
            symbols(&session)[first..first + 4].iter().map(|it| it.name().into()).collect();
        names.push("Spare".into());
        for _ in 0..40 {
            let mut all = symbols(&session);
            all.retain(|symbol| names.iter().any(|name| name == symbol.name()));
            let (symbol, to) = (
                all.choose(&mut random).unwrap().clone(),
                names.choose(&mut random).unwrap().clone(),
            );
            if session.apply(Edit::Rename { symbol, to }).is_ok() {
                runtime = restored(&session, &runtime.snapshot().to_json());
                snapshots.push(runtime.snapshot().to_json());
            }
        }
        assert!(snapshots.len() > 8);
        for (nth, snapshot) in snapshots.iter().enumerate() {
            let mut runtime = restored(&session, snapshot);
            assert_eq!(runtime.losses(), [], "seed {seed}, snapshot {nth}");
            assert_eq!(play(&mut runtime, 6), expected, "seed {seed}, snapshot {nth}");
        }
    }
}

fn add_global(session: &mut Session, name: &str) {
    let path = "behaviors/globals.ron";
    let mut globals = session.project().get::<Globals>(path).unwrap().clone();
    globals.variables.push(Variable::new(name, "int"));
    session.apply(Edit::SetGlobals { path: path.into(), globals }).unwrap();
}

#[test]
fn a_new_global_that_takes_a_former_name_starts_at_its_first_value() {
    let mut session = session();
    let snapshot = started(&session).snapshot().to_json();
    session
        .apply(Edit::Rename { symbol: Symbol::Global("score".into()), to: "points".into() })
        .unwrap();
    add_global(&mut session, "score");
    let mut runtime = restored(&session, &snapshot);
    let both = |runtime: &Runtime| {
        ["points", "score"].map(|name| runtime.agents().next().unwrap().global(name).unwrap())
    };
    assert_eq!(both(&runtime), [99.into(), 0.into()]);
    runtime.set_global(sandtable_runtime::AgentId(1), "score", 3).unwrap();
    assert_eq!(both(&restored(&session, &runtime.snapshot().to_json())), [99.into(), 3.into()]);
}

#[test]
fn the_name_of_what_has_just_been_added_is_not_kept_nor_that_of_a_copys_original() {
    let mut session = session();
    add_global(&mut session, "variable");
    session
        .apply(Edit::Rename { symbol: Symbol::Global("variable".into()), to: "gold".into() })
        .unwrap();
    assert!(!text(&session, "behaviors/globals.ron").contains("formerly"));
    session
        .apply(Edit::Rename { symbol: Symbol::Callable("Outer".into()), to: "Top".into() })
        .unwrap();
    session.apply(Edit::DuplicateBehavior { behavior: "Top".into() }).unwrap();
    assert_eq!(session.project().behavior("TopCopy").unwrap().1.formerly, [""; 0]);
}

#[test]
fn an_import_of_format_1_keeps_simbionics_rule_when_a_rename_upgrades_it() {
    let mut project = session().project().clone();
    let manifest =
        br#"Project(format: 1, name: "Old", world: Sandbox, settings: (backtracking: false))"#;
    project.replace(MANIFEST_PATH, Some(File::read(MANIFEST_PATH, manifest)));
    let mut session = Session::new(project, rules);
    assert!(!library(&session).code().rules.removed_agents_finish);
    session
        .apply(Edit::Rename { symbol: Symbol::Global("score".into()), to: "points".into() })
        .unwrap();
    assert!(!library(&session).code().rules.removed_agents_finish);
}
