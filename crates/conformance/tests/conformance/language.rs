//! The corpus proves little unless it uses the whole language.

use std::collections::BTreeSet;
use std::fs;

use sandtable_runtime::code::{
    Arithmetic, Code, Comparison, Core, Expr, Op, Operator, Over, Pure, Step,
};
use sandtable_runtime::probe::{FrameRef, RuntimeView, Signal};
use sandtable_runtime::{AgentId, Event, Program, Trace, Tracer};

use crate::corpus::{CORPUS, traces_in};

/// Notes what is really carried out, and not merely there in a library.
#[derive(Default)]
struct Seen(BTreeSet<String>);

fn first_word(of: impl std::fmt::Debug) -> String {
    format!("{of:?}").split(|it: char| !it.is_alphanumeric()).next().unwrap().to_owned()
}

impl Seen {
    fn note(&mut self, holds: bool, feature: &str) {
        if holds && !self.0.contains(feature) {
            self.0.insert(feature.to_owned());
        }
    }

    fn instruction(&mut self, expr: &Expr) {
        let name = match &expr.op {
            Op::Arithmetic(it, _) => format!("number {it:?}"),
            Op::Compare(it, _) => format!("number {it:?}"),
            Op::Dynamic(Operator::Arithmetic(it), _) => format!("any {it:?}"),
            Op::Dynamic(Operator::Compare(it), _) => format!("any {it:?}"),
            Op::Dynamic(it, _) => format!("any {it:?}"),
            Op::Pure(it, _) => format!("{it:?}()"),
            Op::Core(it, _) => format!("{it:?}()"),
            Op::Over(it, _) => format!("{it:?}()"),
            Op::Item => "it".into(),
            Op::Variable(slot) => if slot.is_global { "global" } else { "local" }.into(),
            Op::Descriptor(_) => "descriptor".into(),
            Op::IsUnder(..) => "is under".into(),
            Op::Not(_) => "not".into(),
            Op::And(_) => "and".into(),
            Op::Or(_) => "or".into(),
            Op::Choice(_) => "choice".into(),
            Op::Sequence(_) => "sequence".into(),
            Op::List(_) => "list".into(),
            Op::Convert(_) => format!("convert to {}", first_word(expr.ty)),
            Op::Host(..) => "host".into(),
            // These tell nobody of their values.
            Op::Number(_) | Op::Constant(_) | Op::Broken(_) | Op::Watch(..) => return,
        };
        self.note(true, &name);
        self.note(expr.operands().iter().any(|it| it.as_constant().is_some()), "constant");
    }

    fn node(&mut self, code: &Code, node: u32) {
        let variant = code.variant_of(node);
        let (behavior, steps) = (code.behavior_of(variant), &code.node(node).steps);
        self.note(true, &format!("{:?} node", code.node(node).kind));
        self.note(true, &format!("{:?}", behavior.mode));
        self.note(!behavior.interruptible, "non-interruptible");
        self.note(variant.catch == Some(node), "catch");
        self.note(variant.always == Some(node), "always");
        self.note(
            variant.when.iter().any(|it| !code.categories[it.0 as usize].rules.is_empty()),
            "variant by rule",
        );
        self.note(
            variant.when.iter().any(|it| code.categories[it.0 as usize].rules.is_empty()),
            "variant by binding",
        );
        self.note(
            steps.iter().any(|it| matches!(it, Step::Call(call) if !call.outputs.is_empty())),
            "out parameter",
        );
        self.note(!behavior.origin.is_authored(), "cases");
        if let Some((_, each)) = code.node(node).each() {
            self.note(each.forever, "for ever");
            self.note(each.shuffle, "shuffle");
            self.note(each.resume, "carry on");
        }
    }
}

impl Tracer for Seen {
    const SEES_OPERANDS: bool = false;
    const IS_PROBE: bool = true;

    fn event(&mut self, _: AgentId, event: Event) {
        match event {
            Event::Popped(_, departure) => self.note(true, &format!("{departure:?} frame")),
            Event::Ended(_, progress) => self.note(true, &format!("{progress:?} action")),
            Event::Concluded(_, outcome) => self.note(true, &format!("outcome {outcome}")),
            Event::Sent(_, _, to) => self.note(true, &format!("sent to {}", first_word(to))),
            Event::Took(_, event) => self.note(
                true,
                if event.sender.is_some() { "taken from an agent" } else { "taken from the game" },
            ),
            Event::Lapsed(..) => self.note(true, "lapsed"),
            Event::Cancelled(_) => self.note(true, "Cancelled action"),
            Event::Raised(fault) | Event::Stopped(fault) => {
                FAULTS.iter().for_each(|it| self.note(fault.message().contains(it), it))
            }
            _ => {}
        }
    }

    fn signal(&mut self, agent: AgentId, signal: Signal, run: RuntimeView, frame: FrameRef) {
        match signal {
            Signal::Operand(expr, _) => self.instruction(expr),
            Signal::Event(Event::Restored(..)) => self.note(
                true,
                if run.code.rules.backtracking {
                    "undo, backtracking"
                } else {
                    "undo, no backtracking"
                },
            ),
            Signal::Testing(condition) => {
                let by = run.code.conditions[condition as usize].choice;
                by.into_iter().for_each(|by| self.note(true, &format!("by {by:?}")))
            }
            Signal::Event(Event::Followed(_, connector)) => {
                self.note(run.code.connectors[connector.0 as usize].on.is_some(), "on an outcome")
            }
            Signal::Event(Event::Ran(..)) => {
                let frames: Vec<_> = run.standings(agent, frame.lane).collect();
                let Some(top) = frames.last() else { return };
                self.node(run.code, top.node);
                self.note(matches!(run.code.node(top.node).steps[..], [.., Step::Wait(_)]), "Wait");
                self.note(frame.lane > 0, "parallel");
                self.note(top.is_aside, "interrupt to a node");
                self.note(top.interrupts.is_some() && !top.is_aside, "interrupt to a call");
                self.note(
                    frames.iter().filter(|it| it.interrupts.is_some()).count() > 1,
                    "nested interrupts",
                );
            }
            _ => {}
        }
    }

    fn probes_operands(&self, _: AgentId) -> bool {
        true
    }
}

/// The four budgets, a part that did not compile, an empty list, and the two kinds of error of a host.
const FAULTS: &[&str] = &[
    "passes in one tick",
    "behaviors deep",
    "waiting unread",
    "tested over and over",
    "`nope`",
    "` is empty",
    "host could not",
    "host's answer",
];

#[test]
#[ignore = "records the whole corpus, which takes long"]
fn the_corpus_carries_out_every_instruction_kind_of_node_and_feature() {
    let mut seen = Seen::default();
    for folder in &CORPUS.folders {
        let program =
            Program::from_json(&fs::read_to_string(folder.join("library.json")).unwrap()).unwrap();
        for text in traces_in(folder).iter().map(|it| fs::read_to_string(it).unwrap()) {
            let trace = Trace::read(&text).unwrap();
            trace
                .replay_by(&program, |runtime, player| runtime.tick_traced(player, &mut seen))
                .unwrap();
            text.lines().skip(1).for_each(|it| seen.note(true, it.split('"').nth(1).unwrap()));
            text.lines()
                .filter(|it| it.starts_with("{\"Do\""))
                .for_each(|it| seen.note(true, it.split('"').nth(3).unwrap()));
            seen.note(text.contains("\"individual\":["), "population");
        }
    }
    let operators = Arithmetic::NAMES.iter().chain(Comparison::NAMES);
    let mut wanted: Vec<String> =
        operators.flat_map(|it| [format!("number {it}"), format!("any {it}")]).collect();
    wanted.extend(
        Pure::NAMES.iter().chain(Core::NAMES).chain(Over::NAMES).map(|it| format!("{it}()")),
    );
    wanted.extend(
        "Bool Int Float Agent Enum Text Vector List Handle Any"
            .split(' ')
            .map(|it| format!("convert to {it}")),
    );
    let features = "any Identical; constant; global; local; descriptor; is under; not; and; or; choice; sequence; list; host; it; Wait; \
        Action node; Lasting node; Call node; Compound node; Final node; catch; always; MultiTick; UntilBlocked; OneTick; \
        non-interruptible; variant by rule; variant by binding; out parameter; cases; population; parallel; \
        interrupt to a node; interrupt to a call; nested interrupts; undo, backtracking; undo, no backtracking; \
        Finished frame; Aborted frame; Failed frame; Done action; Failed action; Cancelled action; \
        Each node; for ever; shuffle; carry on; by Chance; by Score; outcome Lost; outcome Failed; on an outcome; \
        sent to Agent; sent to Text; taken from an agent; taken from the game; lapsed; \
        Spawn; Set; Send; Do; Reload; Despawn; SendMessage; SetShared; Post; SetBehavior; PushBehavior; StartParallel; \
        StopParallel; SetFrequency; SetPriority; TickAgent; Place; Halt; Tick; State; Call; Start; Poll; Cancel; Suspend; Resume; Created; Destroyed";
    wanted.extend(features.split("; ").chain(FAULTS.iter().copied()).map(str::to_owned));
    // The compiler always works `None()` out itself.
    wanted.retain(|it| !seen.0.contains(it) && it != "None()");
    assert_eq!(wanted, [""; 0], "these were never carried out");
}
