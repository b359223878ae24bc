//! Draws random projects that use every feature, sensibly or not.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// What a network calls. It is one line of a sketch once its line ends are spaces.
pub const CATALOG: &str = r#"file behaviors/catalog.ron Catalog(
    enums: [(name: "Pace", values: ["Walk", "Run"])],
    attributes: [(name: "calmness", default: 0.5)],
    actions: [
        (name: "Log", parameters: [(name: "value", type: "any")]),
        (name: "Fail"),
        (name: "Work", lasting: true, parameters: [
            (name: "ticks", type: "int"), (name: "fails", type: "bool", default: "false")]),
    ],
    predicates: [(name: "Tick", returns: "int"), (name: "Liar", returns: "bool")],
)"#;

pub const MOODS: &str = concat!(
    r#"file behaviors/descriptors.ron Descriptors(categories: ["#,
    r#"(name: "Mood", descriptors: [(name: "Calm"), (name: "Nervous", while: "calmness < 0.4","#,
    r#"descriptors: [(name: "Panicked", while: "calmness < 0.1")])]),"#,
    r#"(name: "Rank", descriptors: [(name: "Recruit"), (name: "Officer")])])"#,
    "\n"
);

const CALLS: &[&str] = &["B$(n, g)", "B$(g + 1, n)", "B$(Tick(), a)"];
const WORK: &[&str] = &["Work(#)", "Work(# + 2)", "Work(#, true)", "Work(n - 1)"];
const STEPS: &[&str] = &[
    "",
    "Log(n)",
    "Log([g, a, x, y, Mood, Failed(), IsDone()])",
    "Log(Random())",
    "Log(Time())",
    "n += 1",
    "g = (g + #) % 5",
    "y = n",
    "a = [n, Me(), Mood]",
    "a = n / 3",
    "Log(ErrorMessage())",
    "calmness = Random()",
    "Rank = Officer",
    "Mood = Calm",
    "Fail()",
    "SetBehavior(Agent(#), 'B$')",
    "PushBehavior(Agent(#), 'B$', [n])",
    "PushBehavior(Me(), 'B$')",
    "StartParallel('B$')",
    "StartParallel('B$')",
    "StopParallel('B$')",
    "n +",
    "Chance(0.1) && DestroyAgent(Agent(#))",
    "Log(nope)",
    "Int(Me()) < 3 && Chance(0.2) && Any(CreateAgent('c', 'B$', [], 30, #))",
    "SetAgentGlobal(Agent(#), 'g', n)",
    "SetUpdateFrequency(# * 30 - 10, Agent(#))",
    "SetUpdatePriority(#)",
    "JoinGroup('g')",
    "SendToGroup('g', n, a)",
    "SendMessage(Agent(#), 1)",
    "HasMessage() && Log(MessageData())",
    "NextMessage()",
    "CreateBoard('b')",
    "PostToBoard('b', 'k', a)",
    "Log(ReadBoard('b', 'k'))",
];
const RECOVERIES: &[&str] = &["Retry()", "Resume()", "Resume()", "Rethrow()", "Log('caught')"];
const TESTS: &[&str] = &[
    "true",
    "false",
    "IsDone()",
    "Failed()",
    "Tick() % 4 == #",
    "Tick() % 3 == #",
    "Chance(0.5)",
    "Rate(10)",
    "n += 1 @ n % 2 == 0",
    "g > #",
    "Is(Nervous)",
    "HasMessage()",
    "IsFinished(Agent(#))",
    "Tick() % 7 == # && Fail()",
    "Tick() % 7 == # && Resume()",
    "Rate(3) && PushBehavior(Me(), 'B$')",
];

const EVENTS: &str = concat!(
    r#"file behaviors/events.ron Catalog(groups: [(name: "radio", shared: [(name: "tally", type: "int", value: "2")]),"#,
    r#"(name: "squad", per: "g % 2", shared: [(name: "plan", type: "any")])],"#,
    r#"events: [(name: "Ping", keeps: 0.1, parameters: [(name: "count", type: "int"), (name: "extra", type: "any", default: "7")]),"#,
    r#"(name: "Pong", keeps: 0.3)])"#,
    "\n"
);

/// The second field says whether it also draws choices, Each nodes and outcomes.
struct Artist(Pcg32, bool);

/// Its behaviors are `B0` to `B3`. Ids repeat between projects, so one can stand for an edit of another.
pub fn network(seed: u64) -> String {
    drawn(seed, false)
}

fn drawn(seed: u64, has_stock_parts: bool) -> String {
    let mut artist = Artist(Pcg32::seed_from_u64(seed), has_stock_parts);
    let mut text = format!(
        "{MOODS}settings backtracking: {}, passes_per_tick: {}, stack_depth: 12, queue_length: 4, \
        longest_update_period: 3, removed_agents_finish: {}\nglobal g: int\n\
        global built: any = [g + 1, calmness, Mood]\n",
        !seed.is_multiple_of(3),
        // Only with the larger does the runtime take its shortcuts.
        if seed.is_multiple_of(2) { 60 } else { 70 },
        !seed.is_multiple_of(5)
    );
    for index in 0..4 {
        let mode = artist.pick(&["", "", "", "", "one-tick", "until-blocked", "non-interruptible"]);
        text += &format!("behavior B{index}(x: int, in-out y: int) {mode}\n");
        text += &artist.variant(index);
        if artist.0.random_bool(0.4) {
            text += &artist.pick(&["variant Mood=Nervous\n", "variant Rank=Officer\n"]);
            text += &artist.variant(index);
        }
    }
    text
}

/// A [`network`] in which timers and the functions of lists have taken the place of some conditions and steps.
pub fn timed_network(seed: u64) -> String {
    let swaps = [
        ("(true)", "(After(0.1))"),
        ("(false)", "(n > 1 or Cooldown(0.2))"),
        ("Is(Nervous)", "Cooldown(0.15) and not After(0.1)"),
        ("Chance(0.5)", "For(0.06, Tick() % 5 > 0)"),
        ("Rate(10)", "Becomes(Tick() % 3 == 0) or For(n / 30, Agent(g))"),
        ("(HasMessage())", "(a = Best(Where([n, g, Tick() % 3], it > 1), -it) @ Exists(Agent(a)))"),
        ("(Failed())", "(Log(OneOf(Where([n, x], it > 0))) or not Exists(Agent(2)))"),
        ("Work(1)", "Wait(0.1)"),
        ("Work(2)", "Wait(0)"),
        ("Work(n - 1)", "Wait((n - 1) / 30)"),
        ("Log(Time())", "Log([Sum([n, g], it * 2), Some([n, a], it), All([n, g], it > 0)])"),
        ("Log(Random())", "Log(OneOf(Where([n, g, x], it > 0)))"),
        ("Mood = Calm", "Log(Best([[0 / 0], [n, g], [a], []], Sum(it, it) + Length(it)))"),
    ];
    swaps.iter().fold(network(seed), |text, (old, new)| text.replace(old, new))
}

/// A [`network`] with choices, Each nodes and outcomes, and with events and shared variables in the place of messages and blackboards.
pub fn stock_network(seed: u64) -> String {
    let swaps = [
        ("Log(n)", "Join(radio)"),
        ("JoinGroup('g')", "Join(squad)"),
        ("y = n", "Join(radio)"),
        ("NextMessage()", "Leave(radio)"),
        ("SendToGroup('g', n, a)", "Send(radio, Ping(n, a))"),
        ("SendMessage(Agent(1), 1)", "Send(Agent(1), Pong)"),
        ("SendMessage(Agent(2), 1)", "Send(squad, Pong)"),
        ("Log(Time())", "Send(Me(), Ping(Tick() % 3))"),
        ("Mood = Calm", "Send(radio, Ping(g))"),
        ("HasMessage() && Log(MessageData())", "Log([Ping.count, Ping.extra, Ping.sender])"),
        ("CreateBoard('b')", "tally += 1"),
        ("PostToBoard('b', 'k', a)", "plan = [a, tally]"),
        ("Log(ReadBoard('b', 'k'))", "Log([tally, plan])"),
        ("(HasMessage())", "(On(Pong))"),
        ("(true)", "(On(Ping))"),
        ("(false)", "(On(Ping) and Ping.count > 0)"),
        ("(Rate(10))", "(a = Ping.extra @ On(Ping) and On(Pong))"),
    ];
    swaps
        .iter()
        .fold(EVENTS.to_owned() + &drawn(seed, true), |text, (old, new)| text.replace(old, new))
}

impl Artist {
    /// An Each node, a choice and an event that is sent and awaited, with ways into and out of them.
    fn stock_parts(&mut self, level: u32) -> String {
        let options =
            self.pick(&["", "", "shuffle ", "resume ", "forever ", "forever shuffle resume "]);
        let list = self.pick(&["[1, 2, 3]", "[n, g]", "[]", "[#, 0 / 0, a]"]);
        let body = match self.0.random_range(0..3) {
            0 if !options.contains("forever") => {
                self.pick(&["Log(item)", "n += 1", "Log(1 / item); Fail()"])
            }
            1 if level < 3 => format!("B{}(n, g)", self.0.random_range(level + 1..4)),
            _ => self.pick(&["Work(1)", "Wait(0.05)", "Log(item); Work(#, item == 2)"]),
        };
        let mut text = format!(
            "e[each {options}item of {list}: {body}]\nk({})\ns[{}]\nl({})\n",
            self.pick(&["chance", "score"]),
            self.pick(&[
                "Join(radio); Send(radio, Ping(#))",
                "Send(Me(), Ping(#)); Send(Me(), Ping(n))",
                "Send(Agent(#), Pong)"
            ]),
            self.pick(&["On(Ping)", "On(Ping) and Ping.count > 1", "On(Pong) or On(Ping)"])
        );
        let chains = [
            &["n# -> <on Lost> -> n#", "n# -> <on Failed> -> e", "e -> <on Lost> -> n#"][..],
            &["n# -> k", "c# -> k", "n# ~> c# -> k"],
            &["n# -> e", "c# -> e", "n# ~> (Tick() % 5 == #) -> e"],
            &["k -> <weight #> -> n#", "k -> <weight n - 1> -> e"],
            &["k -> <weight g> -> c#", "k -> <weight n / g> -> n#"],
            &[
                "k -> <weight 1> -> end:Lost",
                "k -> <weight 2> -> end:Failed",
                "k -> <weight #> -> e",
            ],
            &["n# -> end:Lost", "c# -> end:Failed", "c# -> end:Lost"],
            &["e -> c#", "e ~> c#", "e -> k"],
            &["e -> n#", "e -> end:Lost"],
            &["n0 -> s", "n# -> s", "n# ~> (Tick() % 4 == #) -> s"],
            &["s -> l", "n# -> l", "n# ~> l"],
            &["s -> n#", "s -> e"],
            &["l -> n#", "l -> k", "l -> <a = Ping.count> -> n#"],
        ];
        for choices in chains {
            text += &format!("{}\n", self.pick(choices));
        }
        text
    }

    /// One of the choices, with a small number for each `#` and a behavior's for each `$`.
    fn pick(&mut self, choices: &[&str]) -> String {
        let choice = choices[self.0.random_range(0..choices.len())];
        let fill = |c| if "#$".contains(c) { self.0.random_range('0'..='3') } else { c };
        choice.chars().map(fill).collect()
    }

    fn step(&mut self, level: u32) -> String {
        match self.0.random_range(0..10) {
            // Mostly downward, or nearly every run would end at the budget of depth.
            0..=2 if level < 3 => {
                let callee = self.0.random_range(level + 1..4).to_string();
                let call = CALLS[self.0.random_range(0..CALLS.len())];
                call.replace('$', &callee)
            }
            3 if self.0.random_bool(0.1) => self.pick(CALLS),
            3 | 4 => self.pick(WORK),
            _ => self.pick(STEPS),
        }
    }

    fn variant(&mut self, level: u32) -> String {
        let mut text = "local n: int\nlocal a: any\n".to_owned();
        for node in 0..4 {
            text += &match self.0.random_range(0..6) {
                0 => format!("n{node}{{{}; {}}}\n", self.step(level), self.step(level)),
                1 => format!("n{node}[{}; {}]\n", self.pick(STEPS), self.step(level)),
                _ => format!("n{node}[{}]\n", self.step(level)),
            };
            text += &format!("c{node}({})\n", self.pick(TESTS));
        }
        if self.1 {
            text += &self.stock_parts(level);
        }
        for index in 0..4 {
            for _ in 0..self.0.random_range(0..3) {
                text += &format!(
                    "n{index} {}\n",
                    self.pick(&["-> c#", "-> c#", "~> c#", "-> <g += 1> -> c#"])
                );
            }
            text += &format!("n{index} -> {}\n", self.pick(&["n#", "n#", "end"]));
            text += &format!("c{index} -> {}\n", self.pick(&["n#", "n#", "n#", "n#", "end", "c#"]));
        }
        if self.0.random_bool(0.7) {
            text +=
                &format!("catch: [{}] -> {}\n", self.pick(RECOVERIES), self.pick(&["n#", "end"]));
        }
        if self.0.random_bool(0.4) {
            text += &format!(
                "always: [{}] -> {}\n",
                self.step(level),
                self.pick(&["n#", "end", "end"])
            );
        }
        text
    }
}
