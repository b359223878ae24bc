//! An export's traces hold every node and connector that the scenarios and their tests reach.

use sandtable_exchange::traces::{self, Recorded};
use sandtable_model::{Behavior, Project};
use sandtable_runtime::{Program, Trace};
use sandtable_sketch::sketch;
use sandtable_worlds::compile;

const CATALOG: &str = r#"file behaviors/catalog.ron Catalog(actions: [(name: "Log", parameters: [(name: "value", type: "any")]), (name: "Rest", lasting: true)], predicates: [(name: "Noise", returns: "bool")])"#;

/// The crowd fills a trace within a second. The rest comes late, by a message, in a few seeds or only in a test.
const CHARTS: &str = r#"global brave: bool
    behavior Crowd
    a[Log(1)] -> (Noise() || Time() > 4) -> [Log(2)] -> [Rest()] -> b[Log(3)] -> (Time() > 9) -> [Log(4)] -> [Late()] -> [Log(5)]
    behavior Late
    [Log(6)] -> (brave) -> [Log(7)] -> end
    behavior Caller
    [Log(8)] -> (Time() > 6) -> [Log(9); SendToGroup("g", 1)] -> c[Log(10)] -> (Chance(0.1)) -> [Log(11)]
    behavior Listener
    [Log(12); JoinGroup("g")] -> (HasMessage()) -> [Log(13)] -> [Log(14)]
    behavior Understudy
    [Log(15)] -> (Time() > 11) -> [Log(16)]
    behavior Unused
    [Log(17)] -> [Log(18)]"#;

const SCENARIO: &str = r#"file assets/day.ron Scenario(seconds: 10, agents: [
    (name: "crowd", count: 20, behavior: "Crowd"), (name: "caller", behavior: "Caller"), (name: "listener", behavior: "Listener")],
    tests: [(name: "Luck", seeds: 40, share: 1.0, seconds: 7),
        (name: "Change", seeds: 1, share: 1.0, seconds: 12, changes: [(who: "crowd", set: {"brave": "true"}), (who: "caller", behavior: "Understudy")])])"#;

fn project(charts: &str, scenario: &str) -> Project {
    sketch(&format!("{CATALOG}\n{}\n{charts}", scenario.replace('\n', " ")))
}

fn record(project: &Project, most_bytes: usize) -> Recorded {
    traces::record(project, &compile(project), sandtable_worlds::FACTORY, most_bytes)
}

/// Without the improvised one, which holds some parts by luck.
fn rehearsed(recorded: &Recorded) -> Vec<&String> {
    let is_rehearsed = |path: &str| path.starts_with("traces/") && !path.contains("improvised");
    recorded.files.iter().filter(|it| is_rehearsed(it.0)).map(|it| it.1).collect()
}

#[test]
fn a_change_to_any_reached_node_or_connector_fails_a_trace() {
    const BYTES: usize = 100_000;
    let original = project(CHARTS, SCENARIO);
    let recorded = record(&original, BYTES);
    let texts = rehearsed(&recorded);
    assert!(texts.iter().map(|it| it.len()).sum::<usize>() <= BYTES);
    let traces: Vec<Trace> = texts.iter().map(|it| Trace::read(it).unwrap()).collect();
    let all_match = |program: &Program| traces.iter().all(|it| it.replay(program).is_ok());
    assert!(all_match(&compile(&original).program));

    for number in 1..=18 {
        let changed = project(&CHARTS.replace(&format!("Log({number})"), "Log(0)"), SCENARIO);
        assert_eq!(all_match(&compile(&changed).program), number > 16, "Log({number})");
    }
    let mut connectors = 0;
    for (path, behavior) in original.all::<Behavior>().filter(|it| it.1.name != "Unused") {
        for index in 0..behavior.variants[0].connectors.len() {
            let (mut changed, mut behavior) = (original.clone(), behavior.clone());
            let removed = behavior.variants[0].connectors.remove(index);
            changed.set(path, behavior);
            assert!(!all_match(&compile(&changed).program), "{path}: {removed:?}");
            connectors += 1;
        }
    }
    assert_eq!(
        recorded.coverage.summary(),
        format!(
            "The traces hold all that the scenarios and their tests reach: 19 nodes and {connectors} connectors.
No scenario or test reaches 2 nodes and 1 connector:
  Unused > Log(17)
  Unused > Log(18)
  Unused > Log(17) → Log(18)"
        )
    );
}

#[test]
fn an_excerpt_has_one_agent_unless_that_needs_the_others() {
    let recorded = record(&project(CHARTS, SCENARIO), 100_000);
    let excerpts = recorded.files.iter().filter(|it| it.0.starts_with("traces/excerpt-"));
    let (alone, together): (Vec<_>, Vec<_>) = excerpts.partition(|it| it.0.contains("-agent"));
    let agents_in = |trace: &str| trace.matches("\"stacks\"").count();
    assert!(alone.len() > 3 && alone.iter().all(|it| agents_in(it.1) == 1));
    // The listener's connector is followed on the tick on which the caller sends.
    let [(_, trace)] = together[..] else { panic!("{} have several", together.len()) };
    assert!(agents_in(trace) == 22 && trace.contains(r#""Log",[{"Int":13}]"#));
}

#[test]
fn what_there_is_no_room_for_is_named() {
    let recorded = record(&project(CHARTS, SCENARIO), 0);
    assert_eq!(rehearsed(&recorded).len(), 1);
    let (summary, listing) = (recorded.coverage.summary(), &recorded.files["coverage.txt"]);
    assert!(summary.contains("--trace-mb") && summary.contains("coverage.txt lists"), "{summary}");
    let missed = listing.split("No scenario or test reaches").next().unwrap();
    assert!(missed.contains("Understudy > Log(16)") && !missed.contains("Crowd > Log(1)\n"));
}

#[test]
fn the_search_leaves_a_run_that_has_no_end_and_says_so() {
    let endless = r#"file assets/day.ron Scenario(seconds: 1e9, agents: [(name: "a", count: 50, behavior: "Main")])"#;
    let summary =
        record(&project("[Log(1)] -> (Time() < 0) -> end", endless), 1).coverage.summary();
    assert!(summary.contains("In 1 run, only the agents' first 2,000,000 turns"), "{summary}");
}
