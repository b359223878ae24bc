use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_project::{ChartEdit, Edit, Session};

use crate::support::*;

fn extract(behavior: &str, elements: &[&str], name: &str) -> Edit {
    Edit::Chart(chart(behavior), ChartEdit::Extract { elements: ids(elements), name: name.into() })
}

fn signature(session: &Session, name: &str) -> String {
    let symbols = &session.compiled().symbols;
    symbols.signature(symbols.callable(name).unwrap())
}

#[test]
fn several_exits_and_a_name_with_spaces_keep_the_same_actions() {
    let mut session = guards();
    let before = trace(&session, "Main");
    let applied = session.apply(extract("Main", &["greet", "rest", "note"], "Say hello")).unwrap();
    assert_eq!(label(&session, "Main", &created(applied)), "`Say hello`(count)");
    assert_eq!(signature(&session, "Say hello"), "Say hello(count: int)");
    assert_eq!(session.compiled().symbols.outcomes_of("Say hello"), ["Way 1", "Way 2"]);
    let inner = variant(&session, "Say hello");
    assert_eq!(inner.locals[0].name, "pace");
    assert!(
        inner.element("note").is_some()
            && inner.element("greet").unwrap().comment.starts_with("Grüße")
    );
    assert_sound(&session);
    assert_eq!(trace(&session, "Main"), before);
}

#[test]
fn each_variable_passes_the_way_that_it_is_used() {
    let mut session = guards_with(
        r#"locals: [(name: "read", type: "int"), (name: "set", type: "int"), (name: "both", type: "int"),
                    (name: "own", type: "int"), (name: "tally", type: "int")],
        initial: "a",
        elements: [
            Node(id: "a", bindings: ["read += 2"], do: "Log(set + both)"),
            Compound(id: "b", steps: ["own = read", "set = own", "both += 1", "tally++", "Log(tally)"]),
        ],
        connectors: [(from: "a", to: "b"), (from: "b", to: "a")]"#,
    );
    let before = trace(&session, "Test");
    session.apply(extract("Test", &["b"], "Part")).unwrap();
    let expected = "Part(read: int, out set: int, in-out both: int, in-out tally: int)";
    assert_eq!(signature(&session, "Part"), expected);
    assert_eq!(trace(&session, "Test"), before);
}

#[test]
fn what_cannot_keep_its_meaning_is_refused() {
    let refused = |variant: &str, elements: &[&str], because| {
        assert_refused(&mut guards_with(variant), extract("Test", elements, "Part"), because);
    };
    let two = r#"locals: [(name: "n", type: "int")], initial: "a",
        elements: [Node(id: "a", do: "n = 1; Go(1)"), Node(id: "b", do: "Log(Failed() ? n : 0)"), Final(id: "c")]"#;
    refused(two, &["c"], "no node");
    refused(
        &format!(r#"{two}, connectors: [(from: "a", to: "b", interrupt: true)]"#),
        &["a"],
        "interrupts",
    );
    refused(&format!(r#"{two}, connectors: [(from: "a", to: "b")]"#), &["a"], "`Failed()`");
    refused(&format!(r#"{two}, catch: "b""#), &["b"], "catch node");
    refused(&format!(r#"{two}, always: "b""#), &["a"], "changes `n`");
    let retrying =
        r#"initial: "a", catch: "b", elements: [Node(id: "a"), Node(id: "b", do: "Retry()")]"#;
    refused(retrying, &["a"], "`Retry()`");
    assert_refused(&mut guards(), extract("Main", &["start"], "Greet"), "already the name");
}

/// Nodes `0` to `5` and conditions `6` to `9`, of which each leads only to later ones.
fn random_chart(random: &mut Pcg32) -> String {
    let (mut elements, mut connectors) = (String::new(), String::new());
    for id in 0..10 {
        let [x, y] = [(); 2].map(|()| ["a", "b", "c"][random.random_range(0..3)]);
        let bindings = [
            String::new(),
            format!("{x} += 1"),
            format!("{x} = {id}"),
            format!("{x} = ({y} + 1) % 7"),
        ];
        let binding =
            |random: &mut Pcg32| format!("bindings: [{:?}]", bindings[random.random_range(0..4)]);
        let action = [format!("Log([{id}, {y}])"), format!("Go({id})"), format!("Greet({y})")];
        elements += &match id {
            0..6 => format!(
                r#"Node(id: "{id}", {}, do: "{}"),"#,
                binding(random),
                action[random.random_range(0..3)]
            ),
            _ => format!(
                r#"Condition(id: "{id}", {}, if: "{y} % 3 != {}"),"#,
                binding(random),
                id % 3
            ),
        };
        for _ in 0..random.random_range(1..4) {
            let to = Some(random.random_range(0..11)).filter(|to| *to < 6 || *to > id).unwrap_or(0);
            connectors += &format!(r#"(from: "{id}", to: "{to}", {}),"#, binding(random));
        }
    }
    format!(
        r#"locals: [(name: "a", type: "int"), (name: "b", type: "int", value: "4"), (name: "c", type: "int")],
        initial: "0", elements: [{elements} Final(id: "10")], connectors: [{connectors}]"#
    )
}

#[test]
#[ignore = "tries many generated cases"]
fn any_selection_of_a_random_chart_keeps_the_same_actions() {
    for seed in 0..150 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut session = guards_with(&random_chart(&mut random));
        let before = trace(&session, "Test");
        let mut elements = ids(&[&random.random_range(0..6).to_string()]);
        elements
            .extend((0..11).filter(|_| random.random_bool(0.35)).map(|id| id.to_string().into()));
        draw(&mut session, "Test", ChartEdit::Extract { elements, name: "Part".into() });
        assert_eq!(session.compiled().error_count(), 0, "seed {seed}");
        assert_eq!(trace(&session, "Test"), before, "seed {seed}");
    }
}
