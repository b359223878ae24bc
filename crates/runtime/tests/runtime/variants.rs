//! Descriptors, and the variants that they choose.

use sandtable_runtime::{AgentId, Spawn};

use sandtable_sketch::MOODS;

use crate::story::{Run, check, check_stop, compiled};

const ACT: &str = "behavior Act
    [Log('default')] -> end
    variant Rank=Officer
    [Log('officer')] -> end
    variant Mood=Nervous
    [Log('nervous')] -> end
    variant Mood=Nervous Rank=Recruit
    [Log('nervous recruit')] -> end";

#[test]
fn the_first_category_decides_and_the_next_breaks_ties() {
    check(
        &format!(
            "{MOODS}{{Act(); Rank = Officer; Act(); Mood = Panicked; Act(); Rank = Recruit; Act()}}
            {ACT}"
        ),
        "1 default, 1 officer, 1 nervous, 1 nervous recruit",
    );
}

#[test]
fn a_rule_outranks_what_was_bound_only_while_it_holds() {
    check(
        &format!(
            "{MOODS}{{Mood = Calm; calmness = 0.39; Log(Mood); calmness = 0; Log([Mood, Is(Nervous)]); \
            calmness = 0.4; Log([Mood, Is(Nervous)])}}"
        ),
        "1 Nervous, 1 [Panicked, true], 1 [Calm, false]",
    );
}

#[test]
fn the_variant_is_chosen_at_the_call() {
    check(
        &format!(
            "{MOODS}[Act()] -> [Act()]
            behavior Act
            [calmness = 0] -> [Log('still default')] -> end
            variant Mood=Nervous
            [Log('nervous')]"
        ),
        "2 still default, 3 nervous",
    );
}

#[test]
fn the_host_sets_descriptors_and_attributes() {
    let mut run = Run::empty(compiled(&format!("{MOODS}a[Act()] -> a\n{ACT}")).program, 1);
    run.runtime.spawn(&Spawn::new("Main").global("Rank", "Officer")).unwrap();
    assert_eq!(run.ticks(1), "1 officer");
    run.runtime.set_global(AgentId(1), "calmness", 0.2).unwrap();
    assert_eq!(run.ticks(1), "2 nervous");
    assert_eq!(run.runtime.program().print(&run.main().global("Mood").unwrap()), "Nervous");
    assert!(run.runtime.set_global(AgentId(1), "Rank", "King").is_err());
    assert!(run.runtime.spawn(&Spawn::new("Main").global("nope", 1)).is_err());
}

#[test]
fn b8_a_gap_faults_only_the_call_that_meets_it() {
    check_stop(
        &format!(
            "{MOODS}[Mood = Calm @ Act()] -> [Mood = Nervous @ Act()]
            behavior Act
            variant Mood=Calm
            [Log('calm')] -> end"
        ),
        "1 calm",
        "`Act` has no variant for this agent, whose Mood is Nervous",
    );
}
