//! The debugger, on a project that uses its own catalog alone.

use std::sync::Arc;

use sandtable_debugger::{Debugger, Edited, Setup};
use sandtable_model::Project;
use sandtable_rehearsal::ManualInput;
use sandtable_worlds::{FACTORY, compile};

use super::{Run, hash, stack, watch};

const SHOP: &str = r#"settings ticks_per_second: 10
    file behaviors/catalog.ron Catalog(enums: [(name: "Spot", values: ["In", "Out"])], actions: [(name: "Sell", lasting: true)], predicates: [(name: "Stock", returns: "int"), (name: "Where", returns: "Spot"), (name: "Luck", returns: "float"), (name: "IsShut", returns: "bool")])
    file assets/stand-ins.ron StandIns(world_values: [(name: "stock", type: "int", value: "50"), (name: "spot", type: "Spot")], actions: [(name: "Sell", seconds: "1", then: "stock -= EACH; spot = Out")], predicates: [(name: "Stock", answer: "stock"), (name: "Where", answer: "spot"), (name: "Luck", answer: "Random()"), (name: "IsShut", by_hand: true)])
    file assets/test.ron Scenario(seconds: 100, agents: [(name: "a", behavior: "Main")])
    const EACH: int = 1
    sell[Sell()] -> (IsShut()) -> home[]
    sell -> sell"#;

fn after(ticks: u64) -> Run {
    let project = sandtable_sketch::sketch(SHOP);
    let setup = Setup { scenario: "assets/test.ron".into(), ..Setup::default() };
    let compiled = Arc::new(compile(&project));
    let mut run = Debugger::start(FACTORY, &project, compiled, setup).unwrap();
    run.seek(ticks);
    run
}

fn edited(old: &str, new: &str) -> Project {
    assert!(SHOP.contains(old));
    sandtable_sketch::sketch(&SHOP.replace(old, new))
}

fn edit(run: &mut Run, old: &str, new: &str) -> Edited {
    let project = edited(old, new);
    run.edit(&project, &Arc::new(compile(&project)))
}

#[test]
fn what_is_done_by_hand_is_rewound_and_played_again() {
    let mut run = after(25);
    run.input(ManualInput::Set { name: "stock".into(), agent: None, value: "9".into() });
    run.seek(35);
    run.input(ManualInput::Answer {
        predicate: "IsShut".into(),
        agent: None,
        answer: "true".into(),
    });
    run.seek(60);
    let end = hash(&run);
    assert_eq!((watch(&run, "Stock()").as_str(), stack(&run)), ("8", vec!["home"]));
    run.seek(20);
    assert_eq!(
        (watch(&run, "[Stock(), IsShut()]").as_str(), stack(&run)),
        ("[48, false]", vec!["sell"])
    );
    run.seek(60);
    assert_eq!(hash(&run), end);
    assert_ne!(hash(&after(60)), end);
}

#[test]
fn watching_an_answer_that_rolls_changes_nothing() {
    let run = after(5);
    let (before, luck) = (hash(&run), watch(&run, "Luck()"));
    assert!(luck.starts_with("0.") && watch(&run, "Luck()") == luck, "{luck}");
    assert_eq!(hash(&run), before);
}

#[test]
fn an_edit_of_a_stand_in_or_of_its_constant_reaches_the_run_and_keeps_the_values() {
    for (old, new) in [("stock -= EACH", "stock -= 10"), ("EACH: int = 1", "EACH: int = 10")] {
        let mut run = after(25);
        assert!(matches!(edit(&mut run, old, new), Edited::Applied(_)), "{new}");
        run.seek(35);
        assert_eq!(watch(&run, "Stock()"), "38");
    }
    assert!(matches!(edit(&mut after(25), "stock -= EACH", "stok -= 1"), Edited::Refused(_)));
}

#[test]
fn a_value_keeps_its_meaning_when_its_enum_is_renumbered() {
    let mut run = after(25);
    edit(
        &mut run,
        r#"(name: "Spot", values: ["In", "Out"])"#,
        r#"(name: "Other", values: ["X"]), (name: "Spot", values: ["Out", "Far", "In"])"#,
    );
    assert_eq!(watch(&run, "Where()"), "Out");
}

#[test]
fn another_first_value_needs_a_new_run() {
    let run = after(5);
    assert!(run.began_otherwise(&edited(r#"value: "50""#, r#"value: "5""#)));
    assert!(!run.began_otherwise(&edited("stock -= EACH", "stock -= 2")));
}
