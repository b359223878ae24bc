//! Projects that use their own catalog, at ten ticks a second.

use sandtable_compiler::Compiled;
use sandtable_model::{File, Project, Scenario};
use sandtable_rehearsal::{ManualInput, Rehearsal};
use sandtable_runtime::{ActionId, AgentId, Spawn};
use sandtable_sandbox::{Sandbox, rules};
use sandtable_worlds::compile;

use super::{assert_tells, run};

/// `Wait` and `Pace` are also the sandbox's names.
const CATALOG: &str = r#"Catalog(
    enums: [(name: "Pace", values: ["Slow", "Quick"])], handles: [(name: "Item")],
    actions: [(name: "Job", parameters: [(name: "size", type: "float", default: "1")], lasting: true),
        (name: "Wait", parameters: [(name: "pace", type: "Pace")], lasting: true),
        (name: "Use", parameters: [(name: "item", type: "Item")]),
        (name: "Log", parameters: [(name: "what", type: "any")])],
    predicates: [(name: "Level", parameters: [(name: "plus", type: "int", default: "0")], returns: "float"),
        (name: "Next", returns: "Item"), (name: "Anything", returns: "any")])"#;
const ONE: &str = r#"agents: [(name: "a", behavior: "Main")]"#;
const TWO: &str = r#"agents: [(name: "a", count: 2, behavior: "Main")]"#;
const ON_A_MAP: &str = r#"map: "yard", agents: [(name: "a", behavior: "Main")]"#;
const STOCK: &str = r#"world_values: [(name: "stock", type: "int", value: "2")],"#;

fn project(stand_ins: &str, scenario: &str, story: &str) -> Project {
    let files = [
        format!("behaviors/catalog.ron {CATALOG}"),
        format!("assets/stand-ins.ron StandIns({stand_ins})"),
        format!("assets/test.ron Scenario(seconds: 5, {scenario})"),
        r#"assets/yard.ron Map(walls: [(from: (1, -2), to: (1, 2))], doors: [(from: (1, -0.5), to: (1, 0.5))])"#.to_owned(),
    ];
    let files = files.map(|it| format!("file {}\n", it.replace('\n', " "))).concat();
    sandtable_sketch::sketch(&format!("settings ticks_per_second: 10\n{files}{story}"))
}

fn begin(project: &Project, compiled: &Compiled, seed: u64) -> Rehearsal {
    let (path, scenario) = project.named::<Scenario>("test").unwrap();
    sandtable_worlds::FACTORY.start_scenario(project, compiled, path, scenario, seed).unwrap()
}

fn start(stand_ins: &str, scenario: &str, story: &str) -> Rehearsal {
    let project = project(stand_ins, scenario, story);
    let compiled = compile(&project);
    assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
    begin(&project, &compiled, 1)
}

/// What is logged in the rest of a run, each after its tick.
fn logged(rehearsal: &mut Rehearsal) -> String {
    let story = run(rehearsal, u64::MAX);
    let entry = |line: &str| {
        let (tick, what) = (line.split(' ').next()?, line.split_once(" does Log(")?.1);
        Some(format!("{tick}:{}", what.strip_suffix(')')?))
    };
    story.split("; ").filter_map(entry).collect::<Vec<_>>().join(" ")
}

fn log(stand_ins: &str, story: &str) -> String {
    logged(&mut start(stand_ins, ONE, story))
}

#[test]
fn without_a_stand_in_answers_are_zero_and_actions_are_done_on_the_next_tick() {
    assert_eq!(
        log("", "[Wait(Quick)] -> [Log([Level(), Next(), Failed()])]"),
        "1:[0, null, false]"
    );
}

#[test]
fn a_scripted_action_takes_its_time_and_then_changes_the_world_or_fails() {
    let stand_ins = format!(
        r#"{STOCK} actions: [(name: "Job", seconds: "size / 2", fails_if: "stock == 0", then: "stock -= 1")],
        predicates: [(name: "Level", answer: "stock + plus")]"#
    );
    let story = "[Job(2)] -> [Log(Level(10))] -> [Job()] -> [Job()] -> [Log([Level(), Failed()])]";
    assert_eq!(log(&stand_ins, story), "10:11 21:[0, true]");
    let told = run(&mut start(&stand_ins, ONE, story), u64::MAX);
    assert_tells(&told, "9 a finishes Job(2): stock is now 1");
    assert_tells(&told, "20 a fails at Job(1): its stand-in fails if stock == 0");
}

#[test]
fn an_interrupt_holds_an_action_up_and_a_cancelled_one_has_no_effect() {
    let stand_ins = format!(
        r#"{STOCK} actions: [(name: "Job", seconds: "size", then: "stock -= 1")], predicates: [(name: "Level", answer: "stock")]"#
    );
    let interrupted = "global once: bool\na[Job(1)] ~> (Time() > 0.35 && !once) -> [once = true @ Aside()]\na -> [Log(Level())]
        behavior Aside\n[Job(2)] -> end";
    assert_eq!(log(&stand_ins, interrupted), "30:0");
    assert_eq!(
        log(&stand_ins, "[Job(1)] -> (Time() > 0.5) -> [] -> (Time() > 2) -> [Log(Level())]"),
        "22:2"
    );
}

#[test]
fn an_answer_sees_the_time_and_the_agents_globals_and_descriptors() {
    let stand_ins =
        r#"predicates: [(name: "Anything", answer: "[Time(), mood * TWICE, Is(Glad), MyName()]")]"#;
    let story = r#"file behaviors/d.ron Descriptors(categories: [(name: "Mood", descriptors: [(name: "Glad", while: "mood > 1")])])
        global mood: int = 1
        const TWICE: int = 2
        [Log(Anything())] -> [mood = 3] -> [Log(Anything())]"#;
    assert_eq!(log(stand_ins, story), "0:[0, 2, false, a] 2:[0.2, 6, true, a]");
}

#[test]
fn a_handle_is_a_number_to_its_stand_ins() {
    let stand_ins = format!(
        r#"{STOCK} actions: [(name: "Use", do: "stock -= item")], predicates: [(name: "Next", answer: "stock > 0 ? stock : null")]"#
    );
    let story = "[Log(Text(Next()))] -> [Use(Next())] -> [Log(Next() == null)]";
    assert_eq!(log(&stand_ins, story), "0:Item#2 2:true");
    let wrong = r#"predicates: [(name: "Next", answer: "-1.5")]"#;
    assert_tells(
        &run(&mut start(wrong, ONE, story), 1),
        "a handle is a whole number from 0 up, or null",
    );
}

#[test]
fn each_agent_has_its_own_values_and_events_change_both_kinds() {
    let stand_ins = format!(
        r#"{STOCK} agent_values: [(name: "purse", type: "int")], predicates: [(name: "Anything", answer: "[stock, purse]")]"#
    );
    let scenario = r#"agents: [(name: "a", behavior: "Main", set: {"purse": "7", "stock": "3"}), (name: "b", team: "late", behavior: "Main")],
        events: [(when: Time(seconds: 1), do: Set(name: "stock", value: "stock + 2")),
            (when: Holds(that: "stock == 5"), do: Arrive(who: "late")),
            (when: Time(seconds: 2), do: Set(who: "b", name: "purse", value: "purse + stock"))]"#;
    let story = "[Log(Anything())] -> (Time() >= 3) -> [Log(Anything())]";
    let mut rehearsal = start(&stand_ins, scenario, story);
    assert_eq!(logged(&mut rehearsal), "0:[3, 7] 10:[5, 0] 31:[5, 7] 31:[5, 5]");
    assert!(rehearsal.world.downcast::<Sandbox>().is_none());
    assert_eq!(rehearsal.called("late").count(), 1);
}

#[test]
fn rolls_follow_the_seed_and_differ_between_agents() {
    let project = project(
        r#"actions: [(name: "Job", seconds: "Random(0.5, 4)")]"#,
        TWO,
        "[Job()] -> [Log(1)]",
    );
    let compiled = compile(&project);
    let [first, again, other] = [1, 1, 2].map(|seed| logged(&mut begin(&project, &compiled, seed)));
    assert!(first == again && first != other, "{first}; {other}");
    let (a, b) = first.split_once(' ').unwrap();
    assert_ne!(a, b);
}

#[test]
fn the_hand_answers_for_one_or_for_all_and_ends_actions() {
    let stand_ins = r#"actions: [(name: "Job", by_hand: true)], predicates: [(name: "Level", answer: "1", by_hand: true)]"#;
    let mut rehearsal = start(stand_ins, TWO, "[Job()] -> [Log([Level(), Failed()])]");
    run(&mut rehearsal, 20);
    let actions: Vec<ActionId> =
        rehearsal.stand_in_host().unwrap().tasks().map(|it| it.0).collect();
    assert_eq!(
        rehearsal.world.explain_action(actions[0]).unwrap(),
        "it waits for you to end it by hand"
    );
    let answer = |agent, answer: &str| ManualInput::Answer {
        predicate: "Level".into(),
        agent,
        answer: answer.into(),
    };
    let hands = [
        answer(None, "5"),
        answer(Some(AgentId(2)), "6"),
        answer(None, "nonsense"),
        ManualInput::End { action: actions[0], has_failed: false },
        ManualInput::End { action: actions[1], has_failed: true },
    ];
    hands.into_iter().for_each(|it| assert!(rehearsal.apply_input(&it.into())));
    let mut let_go = rehearsal.clone();
    assert_tells(
        &run(&mut rehearsal.clone(), 1),
        "Level cannot be set: there is no variable `nonsense`",
    );
    assert_eq!(logged(&mut rehearsal), "21:[5, false] 21:[6, true]");
    let_go.apply_input(&answer(None, "").into());
    assert_eq!(logged(&mut let_go), "21:[1, false] 21:[1, true]");
}

#[test]
fn a_mapping_moves_a_body_and_passes_on_failure_and_handles() {
    let stand_ins = r#"actions: [(name: "Job", do: "MoveTo(Vector(-size, 0), Run)"), (name: "Wait", do: "Wait(pace == Quick ? 0.5 : 2)"),
            (name: "Use", do: "Say(Text(IsOpen(item)))")],
        predicates: [(name: "Level", answer: "Round(MyPosition().x)"), (name: "Next", answer: "NearestDoor()"), (name: "Anything", answer: "[MyPosture()]")]"#;
    let story = "[Wait(Quick)] -> [Log(Anything())] -> [Use(Next())] -> [Job(3)] -> [Log(Level())] -> [Job(5000)] -> [Log(Failed())]";
    let told = run(&mut start(stand_ins, ON_A_MAP, story), u64::MAX);
    for part in [
        "5 a does Log([Standing])",
        "a says false",
        "a does Log(-3)",
        "fails at Job(5000): it finds no route",
        "Log(true)",
    ] {
        assert_tells(&told, part);
    }
}

#[test]
fn a_project_that_uses_the_sandbox_has_stand_ins_for_its_own_entries() {
    let stand_ins = r#"actions: [(name: "Job", do: "MoveTo(Vector(-size, 0))")]"#;
    let mut project =
        project(stand_ins, ON_A_MAP, "[Job(1)] -> [Say(Round(MyPosition().x))] -> [Log(1)]");
    // In such a project, a `Pace` of its own would hide the one that `MoveTo` takes.
    let (path, catalog) = ("behaviors/catalog.ron", CATALOG.replace("Pace", "Haste"));
    project.replace(path, Some(File::read(path, catalog.as_bytes())));
    let told = run(
        &mut begin(&project, &sandtable_compiler::compile(&project, Some(rules())), 1),
        u64::MAX,
    );
    assert_tells(&told, "a says -1");
    assert_tells(&told, "the sandbox cannot carry out `Log`; give it a stand-in");
}

#[test]
fn stand_ins_never_change_the_program() {
    let story = "global n: int\n[Job(Level())] -> [n = 1]";
    let stand_ins = format!(
        r#"{STOCK} actions: [(name: "Job", do: "MoveTo(Vector(stock, n))", then: "broken(")]"#
    );
    let bare = sandtable_compiler::compile(&project("", ONE, story), None);
    assert_eq!(compile(&project(&stand_ins, ONE, story)).program.code(), bare.program.code());
}

#[test]
fn a_broken_stand_in_stops_only_those_who_reach_it() {
    let project =
        project(r#"actions: [(name: "Job", seconds: "soon")]"#, ONE, "[Log(1)] -> [Job()]");
    let told = run(&mut begin(&project, &compile(&project), 1), u64::MAX);
    assert_tells(
        &told,
        "0 a does Log(1); 1 a is stopped by an error: the stand-in for `Job` has an error",
    );
}

#[test]
fn mistakes_have_a_place_a_cause_and_a_remedy() {
    let action = |fields: &str| format!(r#"{STOCK} actions: [({fields})]"#);
    let answer = |text: &str| format!(r#"predicates: [(name: "Level", answer: "{text}")]"#);
    let event = |text: &str| format!("{ONE}, events: [({text})]");
    let stand_ins = [
        (action(r#"name: "Jobs""#), "name", "has no action `Jobs`. Did you mean `Job`?"),
        (action(r#"name: "Job", then: "stok -= 1""#), "then", "Did you mean `stock`?"),
        (action(r#"name: "Job", then: "n = 1""#), "then", "changes only its own values"),
        (action(r#"name: "Job", then: "Wait(1)""#), "then", "Do this at the start."),
        (action(r#"name: "Job", do: "Log(1)""#), "do", "cannot use `Log`"),
        (action(r#"name: "Job", do: "NextMessage()""#), "do", "cannot use `NextMessage`"),
        (
            action(r#"name: "Job", do: "Levitate()""#),
            "do",
            "the sandbox has no action or predicate",
        ),
        (action(r#"name: "Job", fails_if: "size""#), "fails_if", "needs bool, but this is float"),
        (action(r#"name: "Log", seconds: "1""#), "seconds", "takes no time"),
        (action(r#"name: "Log", do: "Wait(1)""#), "do", "Make the action lasting"),
        (action(r#"name: "Job"), (name: "Job""#), "name", "already taken"),
        (answer("(Say('a'), 1)"), "answer", "it cannot act"),
        (r#"predicates: [(name: "Level", range: (1, 1))]"#.into(), "range", "is empty"),
        (r#"world_values: [(name: "n", type: "int")]"#.into(), "name", "already taken"),
        (r#"world_values: [(name: "m", type: "Posture")]"#.into(), "type", "no type `Posture`"),
    ];
    let scenarios = [
        (event(r#"when: Hurt(who: "a"), do: End(outcome: "")"#), "when", "needs a map"),
        (event("when: Time(seconds: 1), do: Light(night: true)"), "do", "needs a map"),
        (
            event(r#"when: Holds(that: "n > 0"), do: End(outcome: "")"#),
            "that",
            "what is one agent's",
        ),
        (
            event(r#"when: Time(seconds: 1), do: Set(name: "stock", value: "Health()")"#),
            "value",
            "cannot use the sandbox's",
        ),
        (
            event(r#"when: Time(seconds: 1), do: Set(who: "a", name: "stok", value: "1")"#),
            "name",
            "Did you mean `stock`?",
        ),
    ];
    let of_stand_ins =
        stand_ins.map(|(text, field, words)| (text, ON_A_MAP.to_owned(), field, words));
    let of_scenarios = scenarios.map(|(text, field, words)| (STOCK.to_owned(), text, field, words));
    let needs_a_map = (
        answer("Health()"),
        ONE.to_owned(),
        "map",
        "uses the sandbox's `Health`, which needs a map",
    );
    for (stand_ins, scenario, field, words) in
        of_stand_ins.into_iter().chain(of_scenarios).chain([needs_a_map])
    {
        let problems =
            compile(&project(&stand_ins, &scenario, "global n: int\n[Log(1)] -> end")).problems;
        let [problem] = &problems[..] else { panic!("{stand_ins} {scenario}: {problems:#?}") };
        assert_tells(&format!("{}. {}", problem.cause, problem.remedy), words);
        assert_eq!(
            problem.place.pointer.last(),
            Some(&sandtable_model::Key::Field(field)),
            "{words}"
        );
    }
}

#[test]
fn an_empty_world_takes_agents_that_it_knows_nothing_about() {
    let mut rehearsal =
        start(r#"actions: [(name: "Job", seconds: "1")]"#, "", "[Job()] -> [Log(Level())]");
    assert!(rehearsal.runtime.agents().next().is_none());
    let agent = rehearsal.runtime.spawn(&Spawn::new("Main")).unwrap();
    assert_eq!((logged(&mut rehearsal).as_str(), rehearsal.runtime.ticks()), ("10:0", 50));
    assert!(rehearsal.world.body_view(agent).is_none());
}

#[test]
fn a_first_value_follows_what_the_scenario_sets() {
    let values = r#"world_values: [(name: "stock", type: "int", value: "2"), (name: "room", type: "int", value: "10 - stock")],
        agent_values: [(name: "load", type: "int", value: "bags * 3 + room")]"#;
    let agents = r#"agents: [(name: "a", behavior: "Main", set: {"stock": "4"}), (name: "b", behavior: "Main", set: {"bags": "5"}),
        (name: "c", behavior: "Main", set: {"load": "0"})]"#;
    let story = "global bags: int = 1\n[]";
    let stand_in_host = start(values, agents, story).stand_in_host().unwrap().clone();
    let loads =
        [1, 2, 3].map(|agent| stand_in_host.value("load", Some(AgentId(agent))).unwrap().clone());
    assert_eq!(loads, [9.into(), 21.into(), 0.into()]);

    let shared = values.replace("10 - stock", "10 - bags");
    assert_eq!(compile(&project(&shared, agents, story)).problems[0].rule, "first-value");
}

#[test]
fn the_state_hash_of_a_run_without_a_map_is_pinned() {
    let files = [
        ("sandtable.ron", r#"Project(format: 1, name: "Kiosk")"#),
        ("behaviors/catalog.ron", r#"Catalog(actions: [(name: "Serve", lasting: true)])"#),
        (
            "behaviors/Main.ron",
            r#"Behavior(name: "Main", variants: [(initial: "a", elements: [Node(id: "a", do: "Serve()")], connectors: [(from: "a", to: "a")])])"#,
        ),
        (
            "assets/stand-ins.ron",
            r#"StandIns(world_values: [(name: "stock", type: "int", value: "9")], actions: [(name: "Serve", do: "Wait(0.7)", then: "stock -= 1")])"#,
        ),
        (
            "assets/test.ron",
            r#"Scenario(seconds: 2, night: true,
            agents: [(name: "clerk", behavior: "Main"), (name: "relief", behavior: "Main")],
            events: [(when: Time(seconds: 0.5), do: Arrive(who: "relief")),
                (when: Holds(that: "stock < 8"), do: Set(name: "stock", value: "20")),
                (when: Time(seconds: 1.9), delay: 5, do: End(outcome: "Shut."))])"#,
        ),
    ];
    let project = Project::from_files(files.map(|(path, text)| (path, text.as_bytes())));
    let mut rehearsal = begin(&project, &compile(&project), 1);
    run(&mut rehearsal, u64::MAX);
    assert_eq!(rehearsal.state_hash_text(), "e2af52c41eb9352c");
}
