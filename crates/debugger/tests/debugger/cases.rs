//! Deciding from cases. The cues read globals, which the tests set.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_debugger::cases::{CaseState, InboxReason, Observation, Outcome};
use sandtable_debugger::{Edited, Setting, StepCommand};

use super::{A, Run, compile, edit, hash, project, start, step, watch};

/// `bots` are lists of a name, a side, a sex and a weapon. A word that is no value is an unknown one.
const BOOK: &str = r#"[Snap()] -> [Say("over")]
    global bots: list
    global fire: text
    global vehicle: text
    global crowd: int
    global hit: bool
    global bomb: bool
    global resting: bool
    file behaviors/book.ron Casebook(cues: [
        (name: "Bot", about: (name: "bot", type: "list", each: true, value: "bots"), arguments: [
            (name: "side", values: [(name: "Militant", if: "bot[1] == 'militant'"), (name: "Soldier", if: "bot[1] == 'soldier'")]),
            (name: "sex", values: [(name: "Male", if: "bot[2] == 'm'"), (name: "Female", if: "bot[2] == 'f'")]),
            (name: "weapon", values: [(name: "SniperGun", if: "bot[3] == 'sniper'"), (name: "Rifle", if: "bot[3] == 'rifle'")])]),
        (name: "WeaponFire", when: "fire != ''", arguments: [
            (name: "weapon", values: [(name: "SniperGun", if: "fire == 'sniper'"), (name: "Rifle", if: "fire == 'rifle'")])]),
        (name: "Vehicle", when: "vehicle != ''", arguments: [(name: "side", values: [(name: "Militant", if: "vehicle == 'militant'"), (name: "Friendly")])]),
        (name: "BotGroup", about: (name: "size", type: "int", value: "crowd"), when: "size > 0", arguments: [(name: "side", values: [(name: "Civilian")])]),
        (name: "Hit", when: "hit"), (name: "Bomb", when: "bomb")],
      goals: [(name: "Rest", while: "resting", never: ["Bomb"], default: "Wait(2)"),
        (name: "Patrol", never: ["WeaponFire(All)", "Vehicle(Militant)", "Bot(Militant)", "Bomb"], default: "Wait(999)")],
      sets: [(name: "Plain", cases: ["Duck"])])
    file behaviors/Duck.ron Case(name: "Duck", needs: ["WeaponFire"], steps: [(do: "Wait(1)")])
    file behaviors/Attack.ron Case(name: "Attack", needs: ["WeaponFire(Rifle)"], hints: ["Bot(Militant, Rifle)"], steps: [(do: "Wait(1)")])
    file behaviors/Flee.ron Case(name: "Flee", urgency: 2, needs: ["Bomb"], steps: [(do: "Wait(1)")])
    file behaviors/CounterSniper.ron Case(name: "CounterSniper", needs: ["WeaponFire(SniperGun)"], hints: ["sniper = Bot(Militant, Male, SniperGun)"], steps: [
        (do: "Say('smoke at ' + sniper)"), (do: "Wait(1)", expect: ["!Hit"]), (do: "Wait(1)", expect: ["Bot(Militant)"]), (do: "Say('pincer')")])"#;
const SNIPER: &str = "[['A', 'militant', 'm', 'sniper']]";

/// A file of a sketch takes one line.
fn book(text: &str) -> String {
    text.replace("\n        ", " ").replace("\n      ", " ").replace("\n            ", " ")
}

fn set(run: &mut Run, values: &[(&str, &str)]) {
    for (name, value) in values {
        run.set(Setting { agent: A, frame: None, name: (*name).into(), value: (*value).into() })
            .unwrap();
    }
}

fn wait(run: &mut Run, ticks: u64) {
    run.seek(run.moment().tick + ticks);
}

fn meeting(values: &[(&str, &str)]) -> Run {
    let mut run = start(&book(BOOK));
    run.seek(10);
    set(&mut run, values);
    wait(&mut run, 12);
    run
}

fn mind(run: &Run) -> CaseState {
    run.state().mind(A).unwrap()
}

fn running(run: &Run) -> String {
    mind(run).running.map_or_else(String::new, |(case, step)| format!("{case} {step}"))
}

fn cues(all: &[Observation]) -> Vec<String> {
    all.iter().map(|it| it.cue.to_string()).collect()
}

fn said(run: &Run) -> Vec<&str> {
    run.log().lines.iter().filter_map(|it| it.text.strip_prefix("says ")).collect()
}

fn reason(run: &Run, case: &str) -> String {
    mind(run).judge(run.state().library()).into_iter().find(|it| it.case == case).unwrap().reason
}

fn inbox(run: &Run) -> Vec<String> {
    run.log()
        .inbox
        .entries
        .iter()
        .map(|it| format!("{} × {}", it.trouble, it.occasions.len()))
        .collect()
}

#[test]
fn the_papers_example_gives_its_two_evidence_cues_and_then_counter_sniper() {
    let mut run = meeting(&[
        ("bots", SNIPER),
        ("fire", "'sniper'"),
        ("vehicle", "'friendly'"),
        ("crowd", "50"),
    ]);
    let evidence = ["Bot(Militant, Male, SniperGun)", "WeaponFire(SniperGun)"];
    assert_eq!(
        cues(&mind(&run).observations),
        [evidence, ["Vehicle(Friendly)", "BotGroup(Civilian)"]].concat()
    );
    assert_eq!(cues(&mind(&run).evidence), evidence);
    assert_eq!(running(&run), "CounterSniper 2");
    set(&mut run, &[("fire", "''")]);
    wait(&mut run, 90);
    assert_eq!(said(&run), ["\"smoke at [A, militant, m, sniper]\"", "\"pincer\""]);
    assert_eq!(watch(&run, "[Finishes('CounterSniper'), IsDoing('Wait')]"), "[1, true]");
    assert_eq!(running(&run), "");
}

#[test]
fn the_most_specific_match_wins_also_on_partial_information_and_says_why() {
    let run = meeting(&[("fire", "'sniper'")]);
    assert_eq!(running(&run), "CounterSniper 2");
    assert_eq!(
        reason(&run, "Duck"),
        "It matches, but CounterSniper is more specific: it scores 2 against 1."
    );
    assert_eq!(
        reason(&run, "Attack"),
        "It needs `WeaponFire(Rifle)`, but what is observed is `WeaponFire(SniperGun)`."
    );
    assert_eq!(reason(&run, "Flee"), "It needs `Bomb`, and no `Bomb` is observed.");

    let run = meeting(&[("fire", "'unclear'")]);
    assert_eq!(running(&run), "Duck 1");
    assert_eq!(
        reason(&run, "Attack"),
        "It matches, but Duck scores as much, and asks for 4 points less."
    );
    let run = meeting(&[("fire", "'unclear'"), ("bots", "[['A', 'militant', '?', 'rifle']]")]);
    assert_eq!(
        reason(&run, "Attack"),
        "It matches best, with a score of 4: the evidence has `WeaponFire(Rifle)` as far as it can tell and `Bot(Militant, Rifle)`."
    );
}

#[test]
fn the_goal_decides_what_is_evidence_and_snap_ends_with_its_default_behavior() {
    let mut run = meeting(&[("resting", "true"), ("fire", "'rifle'")]);
    assert_eq!((mind(&run).goal.as_str(), running(&run).as_str()), ("Rest", ""));
    assert_eq!(
        reason(&run, "Duck"),
        "It needs `WeaponFire`, and `WeaponFire(Rifle)` is observed but breaks no constraint of Rest."
    );
    wait(&mut run, 70);
    assert_eq!(said(&run), ["\"over\""]);
    assert_eq!(run.rehearsal().runtime.agent(A).unwrap().stacks().count(), 1);
    assert!(run.state().mind(A).is_none());
}

#[test]
fn only_a_more_urgent_case_pre_empts() {
    let mut run = meeting(&[("fire", "'unclear'")]);
    set(&mut run, &[("fire", "'sniper'")]);
    wait(&mut run, 10);
    assert_eq!(running(&run), "Duck 1");
    assert!(
        reason(&run, "CounterSniper")
            .ends_with("It waits for Duck, which is running and no less urgent.")
    );
    set(&mut run, &[("bomb", "true")]);
    wait(&mut run, 10);
    assert_eq!(running(&run), "Flee 1");
    assert_eq!(watch(&run, "Finishes('Duck')"), "0");
    assert!(inbox(&run).is_empty());
}

#[test]
fn an_agent_uses_only_the_cases_of_its_set() {
    let run = meeting(&[("Cases", "Plain"), ("fire", "'sniper'")]);
    assert_eq!(running(&run), "Duck 1");
    assert_eq!(reason(&run, "CounterSniper"), "It would match, but is not in the set Plain.");
    let run = meeting(&[("Cases", "NoCases"), ("fire", "'sniper'")]);
    assert_eq!(
        (running(&run), inbox(&run)),
        (String::new(), vec!["no case for `WeaponFire(SniperGun)` × 1".to_owned()])
    );
}

#[test]
fn a_broken_post_condition_ends_the_case_which_is_set_aside_until_its_evidence_has_gone() {
    let mut run = meeting(&[("fire", "'sniper'")]);
    set(&mut run, &[("hit", "true")]);
    wait(&mut run, 12);
    assert_eq!(running(&run), "Duck 1");
    assert_eq!(mind(&run).judge(run.state().library())[1].outcome, Outcome::Shelved);
    set(&mut run, &[("hit", "false"), ("fire", "''")]);
    wait(&mut run, 40);
    set(&mut run, &[("fire", "'sniper'")]);
    wait(&mut run, 100);
    assert_eq!(
        inbox(&run),
        [
            "CounterSniper failed at step 2: `Hit` was observed × 1",
            "CounterSniper failed at step 3: `Bot(Militant)` was not observed × 1"
        ]
    );
    assert_eq!(watch(&run, "[Starts('CounterSniper'), Finishes('CounterSniper')]"), "[2, 0]");
    assert!(!said(&run).contains(&"\"pincer\""));
}

#[test]
fn a_case_fails_is_revised_and_retained_and_then_succeeds_on_the_same_seed() {
    let learning = |revised: &str| {
        book(&format!(
            "[Snap()]\nfile behaviors/book.ron Casebook(cues: [(name: \"Call\", when: \"Time() > 1 && Time() < 2\")], \
             goals: [(name: \"Guard\", never: [\"Call\"])])\n\
             file behaviors/Answer.ron Case(name: \"Answer\", needs: [\"Call\"], steps: [(do: \"{revised}\"), (do: \"Say('here')\")])"
        ))
    };
    let mut run = start(&learning("MoveTo(Vector(22, 2), Run, 0, false)"));
    run.seek(300);
    assert_eq!(inbox(&run), ["Answer failed at step 1: its action failed × 1"]);
    let entry = &run.log().inbox.entries[0];
    let occasion = entry.occasions[0];
    assert!(matches!(entry.trouble, InboxReason::Failed { .. }) && said(&run).is_empty());

    let revised = learning("MoveTo(Vector(22, 2), Run, 0, true)");
    run.seek(occasion.retry_from);
    assert!(matches!(edit(&mut run, &revised), Edited::Applied(restarts) if restarts.is_empty()));
    run.seek(600);
    assert_eq!((said(&run), inbox(&run)), (vec!["\"here\""], vec![]));

    let mut retained = start(&revised);
    retained.seek(600);
    assert_eq!(hash(&retained), hash(&run));
}

#[test]
fn the_explanation_names_the_case_that_the_compiled_rule_retrieves() {
    let (mut run, mut random, mut winners) =
        (start(&book(BOOK)), Pcg32::seed_from_u64(8), std::collections::BTreeSet::new());
    run.seek(10);
    for _ in 0..300 {
        let mut one = |options: &[&str]| options[random.random_range(0..options.len())].to_owned();
        let mut bot = || {
            format!(
                "['x', '{}', '{}', '{}']",
                one(&["militant", "soldier", "?"]),
                one(&["m", "f", "?"]),
                one(&["sniper", "rifle", "?"])
            )
        };
        let bots = format!("[{}, {}]", bot(), bot());
        let values = [
            one(&["''", "'sniper'", "'rifle'", "'?'"]),
            one(&["false", "false", "true"]),
            one(&["false", "false", "false", "true"]),
            one(&["'Cases'", "'Cases'", "Plain"]),
        ];
        set(
            &mut run,
            &[
                ("bots", &bots),
                ("fire", &values[0]),
                ("hit", &values[1]),
                ("bomb", &values[2]),
                ("Cases", &values[3]),
            ],
        );
        wait(&mut run, 14);
        let (mind, library) = (mind(&run), run.state().library());
        // A failure shelves its case between two looks.
        if mind.matched.as_ref().is_none_or(|it| !mind.shelved.contains(it)) {
            let best = mind.judge(library).into_iter().find(|it| it.outcome == Outcome::Best);
            assert_eq!(best.map(|it| it.case), mind.matched, "{mind:?}");
            winners.insert(mind.matched);
        }
    }
    assert_eq!(winners.len(), 5);
}

#[test]
fn steps_go_from_one_of_a_cases_steps_to_the_next_and_never_into_the_machinery() {
    let mut run = meeting(&[("fire", "'sniper'"), ("bots", SNIPER)]);
    assert!(step(&mut run, StepCommand::Into).ends_with("a is about to run `Wait(1)`"));
    assert!(step(&mut run, StepCommand::Into).ends_with("a is about to run `Say('pincer')`"));
}

#[test]
fn mistakes_are_reported_at_the_authors_own_text_and_a_sound_library_has_none() {
    let problems = |old: &str, new: &str| {
        assert!(BOOK.contains(old));
        let compiled = compile(&project(&book(&BOOK.replacen(old, new, 1))));
        let own = compiled
            .problems
            .iter()
            .filter(|it| !it.place.file.contains("Main") && !it.place.file.contains("Other"));
        own.map(|it| (it.place.file.clone(), it.place.span.clone(), it.cause.clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(problems("Duck", "Duck"), []);
    for (old, new, file, span, cause) in [
        ("value: \"bots\"", "value: \"botz\"", "book", Some(0..4), "`botz`"),
        ("size > 0", "size > nil", "book", Some(7..10), "`nil`"),
        ("type: \"int\"", "type: \"itn\"", "book", None, "no type `itn`"),
        ("Wait(999)", "Wiat(999)", "book", Some(0..4), "`Wiat`"),
        ("+ sniper", "+ snipper", "CounterSniper", Some(18..25), "`snipper`"),
        ("\"!Hit\"", "\"!Hot\"", "CounterSniper", None, "no cue `Hot`"),
        (
            "[\"WeaponFire(Rifle)",
            "[\"WeaponFire(Rifle, SniperGun)",
            "Attack",
            None,
            "cannot be both",
        ),
        ("[\"WeaponFire(Rifle)", "[\"Hit", "Attack", None, "never becomes evidence"),
        ("[\"WeaponFire(Rifle)", "[\"x = WeaponFire", "Attack", None, "not about anything"),
        ("cases: [\"Duck\"]", "cases: [\"Dock\"]", "book", None, "no case `Dock`"),
        ("name: \"Flee\"", "name: \"Other\"", "Flee", None, "already taken"),
    ] {
        let found = problems(old, new);
        assert!(
            matches!(&found[..], [(path, at, text)] if *path == format!("behaviors/{file}.ron") && *at == span && text.contains(cause)),
            "{new}: {found:?}"
        );
    }
}

#[test]
fn a_step_has_the_time_that_it_is_given_for_what_it_expects_to_come_true() {
    let hit_for = |within: &str, ticks: u64| {
        let mut run = start(&book(&BOOK.replace(r#"["!Hit"]"#, &format!(r#"["!Hit"]{within}"#))));
        run.seek(10);
        set(&mut run, &[("bots", SNIPER), ("fire", "'sniper'"), ("hit", "true")]);
        wait(&mut run, 12);
        set(&mut run, &[("fire", "''")]);
        wait(&mut run, ticks);
        set(&mut run, &[("hit", "false")]);
        wait(&mut run, 90);
        said(&run).contains(&"\"pincer\"")
    };
    assert_eq!(
        [hit_for("", 60), hit_for(", within: 4.0", 60), hit_for(", within: 4.0", 150)],
        [false, true, false]
    );
}
