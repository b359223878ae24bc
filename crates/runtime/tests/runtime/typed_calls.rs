//! Typed calls of the host, and the comparisons that a call makes itself.

use sandtable_runtime::{
    AgentId, Answered, Choice, Fault, FlightRecording, Handle, Host, HostCall, Program, Runtime,
    Spawn, Trace, TypedCall, Value,
};

const CATALOG: &str = r#"file behaviors/catalog.ron Catalog(
    enums: [(name: "Good", values: ["Bread", "Milk"])], handles: [(name: "Box")],
    actions: [
        (name: "Note", parameters: [(name: "words", type: "text")]),
        (name: "Take", parameters: [(name: "flag", type: "bool"), (name: "count", type: "int"), (name: "place", type: "vector"),
            (name: "box", type: "Box"), (name: "good", type: "Good"), (name: "who", type: "agent"), (name: "share", type: "float")]),
    ],
    predicates: [(name: "Share", returns: "float"), (name: "Count", returns: "int"), (name: "Flag", returns: "bool"),
        (name: "Place", returns: "vector"), (name: "Found", returns: "Box"), (name: "Wanted", returns: "Good"),
        (name: "Friend", returns: "agent")])"#;

fn program(chart: &str) -> Program {
    let catalog = CATALOG.replace('\n', " ");
    let compiled = sandtable_compiler::compile(
        &sandtable_sketch::sketch(&format!("{catalog}\nbehavior Main\n{chart}")),
        None,
    );
    assert_eq!(compiled.error_count(), 0, "{:?}", compiled.problems);
    compiled.program
}

/// Answers every predicate with the same value, in one way or the other, and writes down what it is told.
struct Game {
    is_typed: bool,
    answer: Value,
    heard: Vec<String>,
}

const NOTE: usize = 0;
const TAKE: usize = 1;

impl Host for Game {
    fn call_typed(
        &mut self,
        _: AgentId,
        function: usize,
        call: TypedCall,
    ) -> Result<Answered, Fault> {
        assert_ne!(function, NOTE, "a text has no fixed size");
        Ok(match self.answer {
            _ if !self.is_typed => call.pass(),
            _ if function == TAKE => {
                let given: (bool, i32, [f64; 3], Option<Handle>, Choice, Option<AgentId>, f64) =
                    call.arguments();
                self.heard.push(format!("{given:?}"));
                call.answer(())
            }
            Value::Float(it) => call.answer(it),
            Value::Int(it) => call.answer(it),
            Value::Bool(it) => call.answer(it),
            Value::Vector(it) => call.answer(it),
            Value::Choice(it) => call.answer(it),
            Value::Handle(it) => call.answer(Some(it)),
            Value::Agent(it) => call.answer(Some(it)),
            Value::Null => call.answer(None::<Handle>),
            _ => return Err(Fault::new("no answer")),
        })
    }

    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        match call.function {
            NOTE => self.heard.extend(call.arguments[0].as_text().map(str::to_owned)),
            TAKE => {}
            _ if self.answer.as_text().is_some() => return Err(Fault::new("no answer")),
            _ => return Ok(self.answer.clone()),
        }
        Ok(Value::Null)
    }
}

/// What the game heard in some ticks, and the run.
fn play(program: &Program, is_typed: bool, answer: Value) -> (Vec<String>, Runtime) {
    let (mut runtime, mut game) =
        (Runtime::new(program.clone(), 1), Game { is_typed, answer, heard: Vec::new() });
    runtime.start_trace();
    runtime.start_flight_recorder(9.0, "");
    let agent = runtime.spawn(&Spawn::new("Main")).unwrap();
    (0..2).for_each(|_| runtime.tick(&mut game));
    game.heard.extend(runtime.agent(agent).unwrap().fault().map(|it| it.message().to_owned()));
    (game.heard, runtime)
}

#[test]
fn arguments_of_every_type_arrive_as_they_were_given() {
    let program = program(
        "local n: int\n[n = -7 @ Take(n < 0, n, Vector(1, n, 3), Found(), Milk, Me(), n / 2)] -> [Take(false, 2000000000, Vector(0, 1), null, Bread, null, 0.25)]",
    );
    let (heard, mut runtime) = play(&program, true, Handle::new(u64::MAX).into());
    let first = (
        true,
        -7,
        [1.0, -7.0, 3.0],
        Some(Handle::new(u64::MAX)),
        Choice::new(1),
        Some(AgentId(1)),
        -3.5,
    );
    let second = (
        false,
        2_000_000_000,
        [0.0, 1.0, 0.0],
        None::<Handle>,
        Choice::new(0),
        None::<AgentId>,
        0.25,
    );
    assert_eq!(heard, [format!("{first:?}"), format!("{second:?}")]);
    assert_eq!(
        runtime.stop_trace(),
        play(&program, false, Handle::new(u64::MAX).into()).1.stop_trace()
    );
}

#[test]
fn a_typed_answer_is_taken_refused_and_recorded_as_its_value_is() {
    let answers: [Value; 11] = [
        2.5.into(),
        (-3).into(),
        true.into(),
        false.into(),
        [1.0, 2.0, 3.0].into(),
        Choice::new(1).into(),
        Choice::new(2).into(),
        Handle::new(9).into(),
        AgentId(1).into(),
        Value::Null,
        "an error".into(),
    ];
    for predicate in ["Share", "Count", "Flag", "Place", "Found", "Wanted", "Friend"] {
        let program = program(&format!("[Note(Text({predicate}()))]"));
        for answer in &answers {
            let [(heard, mut typed), (expected, mut plain)] =
                [true, false].map(|it| play(&program, it, answer.clone()));
            assert_eq!((heard.len(), &heard), (1, &expected), "{predicate}, {answer:?}");
            assert_eq!(
                typed.flight_recording(),
                plain.flight_recording(),
                "{predicate}, {answer:?}"
            );
            assert!(
                FlightRecording::read(&typed.flight_recording().unwrap(), usize::MAX)
                    .unwrap()
                    .is_whole
            );
            let trace = typed.stop_trace();
            assert_eq!(trace, plain.stop_trace(), "{predicate}, {answer:?}");
            assert_eq!(Trace::read(&trace).unwrap().replay(&program), Ok(()));
        }
    }
}

#[test]
fn an_answer_compares_with_a_constant_as_any_number_does() {
    type Comparison = fn(&f64, &f64) -> bool;
    let comparisons: [(&str, Comparison); 6] = [
        ("<", f64::lt),
        ("<=", f64::le),
        (">", f64::gt),
        (">=", f64::ge),
        ("==", f64::eq),
        ("!=", f64::ne),
    ];
    let floats = [
        f64::NEG_INFINITY,
        -2.5,
        -0.0,
        0.0,
        5e-324,
        2.0,
        2.5_f64.next_down(),
        2.5,
        2.5_f64.next_up(),
        f64::NAN,
    ];
    let ints = [-3, -2, 0, 1, 2, 3].map(|it| ("Count", Value::Int(it)));
    let answers: Vec<_> =
        floats.map(|it| ("Share", Value::Float(it))).into_iter().chain(ints).collect();
    for ((symbol, holds), limit) in
        comparisons.iter().flat_map(|it| [-2.5, 0.0, 2.0, 2.5].map(|limit| (it, limit)))
    {
        for (predicate, is_first) in
            [("Share", true), ("Share", false), ("Count", true), ("Count", false)]
        {
            let test = if is_first {
                format!("{predicate}() {symbol} {limit}")
            } else {
                format!("{limit} {symbol} {predicate}()")
            };
            let program = program(&format!(r#"a[] -> ({test}) -> [Note("holds")]"#));
            for (_, answer) in answers.iter().filter(|it| it.0 == predicate) {
                let number = answer.as_float().unwrap();
                let expected =
                    if is_first { holds(&number, &limit) } else { holds(&limit, &number) };
                assert_eq!(
                    play(&program, true, answer.clone()).0 == ["holds"],
                    expected,
                    "{test}, given {number}"
                );
            }
        }
    }
}
