//! What can be worked out about each node before any tick, in small flat tables.
//!
//! A tick that nobody traces takes these in place of the graph where it can, and does exactly the same.

mod taking;

use std::ops::Range;

pub(crate) use taking::{Handover, Runner, Stop, Way};

use crate::Value;
use crate::code::{
    Arithmetic, Code, Comparison, Core, Expr, Node, NodeKind, Op, Step, Target, Type,
};

/// Conditions may be shared, or lead in a circle, so writing every path out could take for ever.
pub(crate) const MOST_TESTS: u32 = 64;

#[derive(Debug)]
pub(crate) struct Shortcuts {
    nodes: Vec<Shortcut>,
    hops: Vec<Hop>,
}

#[derive(Debug)]
struct Shortcut {
    /// Its steps, if all are of these plain kinds.
    steps: Option<Box<[PlainStep]>>,
    first: Next,
}

#[derive(Debug)]
enum PlainStep {
    /// An action of the host's, with constants for its arguments.
    Act { function: u32, arguments: Box<[Value]> },
    /// Adds to a local number.
    Count { local: u32, by: f64, is_int: bool },
}

/// One test in the search from a node. Backing up is written out, as where to go if a test fails.
#[derive(Clone, Copy, Debug)]
struct Hop {
    subject: Subject,
    /// The function, or the variable's place among the numbers.
    index: u32,
    /// Every comparison with a constant is whether a number lies within two bounds, or its opposite.
    low: f64,
    high: f64,
    within: Next,
    otherwise: Next,
    condition: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Subject {
    /// These three are predicates that take no arguments, by what they give.
    Int,
    Float,
    Bool,
    Local,
    Global,
    IsDone,
    /// The same for a direct connector, which counts as no test.
    HasEnded,
}

/// A hop's position, or with its highest bit set, an end of the search. Then one comparison ends the loop over hops.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Next(u32);

impl Next {
    const NODE: u32 = 1 << 31;
    const INTERRUPT: u32 = 1 << 30;
    const STAY: Self = Self(u32::MAX);
    /// There are bindings, other kinds of condition or too many paths, so the graph must be searched.
    const UNKNOWN: Self = Self(u32::MAX - 1);

    fn to(Way { node, is_interrupt }: Way) -> Self {
        Self(Self::NODE | if is_interrupt { Self::INTERRUPT } else { 0 } | node)
    }

    #[inline]
    fn way(self) -> Way {
        Way { node: self.0 & (Self::INTERRUPT - 1), is_interrupt: self.0 & Self::INTERRUPT != 0 }
    }
}

impl Shortcuts {
    /// A program's shortcuts. There are none with so few passes that a budget could run out where only the graph would notice.
    pub fn of(code: &Code) -> Option<Self> {
        let mut hops = Vec::new();
        let shortcut = |node: &Node| {
            let before = hops.len();
            let mut paths = Paths { code, hops: &mut hops, tests_left: MOST_TESTS };
            let first = paths.along(&node.exits, node.waits(), false, Next::STAY);
            if first.is_none() {
                hops.truncate(before);
            }
            let steps: Option<_> = node.steps.iter().map(|it| plain_step(code, it)).collect();
            let steps = steps.filter(|_| node.kind == NodeKind::Action);
            Shortcut { steps, first: first.unwrap_or(Next::UNKNOWN) }
        };
        let nodes = (code.rules.passes_per_tick > MOST_TESTS)
            .then(|| code.nodes.iter().map(shortcut).collect())?;
        Some(Self { nodes, hops })
    }
}

fn plain_step(code: &Code, step: &Step) -> Option<PlainStep> {
    match step {
        Step::Do(formula) => {
            let &Op::Host(function, ref arguments) = &formula.expr.op else { return None };
            let arguments = arguments.iter().map(Expr::as_constant).collect::<Option<_>>()?;
            code.functions[function as usize]
                .returns
                .is_none()
                .then_some(PlainStep::Act { function, arguments })
        }
        Step::Bind(it) if it.slot.ty.is_number() && !it.slot.is_global => {
            let (sum, is_int) = match &it.value.expr.op {
                Op::Convert(inner) if it.value.expr.ty == Type::Int => (&**inner, true),
                _ => (&it.value.expr, false),
            };
            let Op::Arithmetic(Arithmetic::Add, pair) = &sum.op else { return None };
            let (Op::Variable(slot), Op::Number(by)) = (&pair[0].op, &pair[1].op) else {
                return None;
            };
            (*slot == it.slot).then_some(PlainStep::Count { local: slot.index, by: *by, is_int })
        }
        _ => None,
    }
}

struct Paths<'a> {
    code: &'a Code,
    hops: &'a mut Vec<Hop>,
    tests_left: u32,
}

impl Paths<'_> {
    fn add(&mut self, hop: Hop) -> Next {
        self.hops.push(hop);
        Next(self.hops.len() as u32 - 1)
    }

    /// What tries these connectors in order, and then goes `otherwise`.
    fn along(
        &mut self,
        exits: &Range<u32>,
        waits: bool,
        is_interrupt: bool,
        otherwise: Next,
    ) -> Option<Next> {
        if exits.len() > MOST_TESTS as usize {
            return None;
        }
        exits.clone().try_rfold(otherwise, |otherwise, index| {
            let connector = &self.code.connectors[index as usize];
            let is_interrupt = is_interrupt || connector.interrupt;
            (connector.bindings.is_empty() && connector.on.is_none()).then_some(())?;
            match connector.target {
                // Only the machine starts a frame's timers.
                Target::Node(node) if self.code.is_timed(node) => None,
                Target::Node(node) => {
                    let within = Next::to(Way::new(self.code, node, is_interrupt));
                    Some(if waits {
                        self.add(Hop::if_done(Subject::HasEnded, 0, within, otherwise))
                    } else {
                        within
                    })
                }
                Target::Condition(index) => {
                    let condition = &self.code.conditions[index as usize];
                    (condition.bindings.is_empty() && condition.choice.is_none()).then_some(())?;
                    self.tests_left = self.tests_left.checked_sub(1)?;
                    let at_a_dead_end =
                        if self.code.rules.backtracking { otherwise } else { Next::STAY };
                    let then = self.along(&condition.exits, false, is_interrupt, at_a_dead_end)?;
                    Some(self.add(Hop::testing(&condition.test.expr, index, then, otherwise)?))
                }
            }
        })
    }
}

impl Hop {
    fn if_done(subject: Subject, condition: u32, within: Next, otherwise: Next) -> Self {
        Self { subject, index: 0, low: 1.0, high: 1.0, within, otherwise, condition }
    }

    fn testing(test: &Expr, condition: u32, then: Next, otherwise: Next) -> Option<Self> {
        let (tested, comparison, constant) = match &test.op {
            Op::Not(inner) => return Self::testing(inner, condition, otherwise, then),
            Op::Core(Core::IsDone, _) => {
                return Some(Self::if_done(Subject::IsDone, condition, then, otherwise));
            }
            Op::Compare(comparison, pair) => match pair[1].op {
                Op::Number(constant) if constant.is_finite() => (&pair[0], *comparison, constant),
                _ => return None,
            },
            _ => (test, Comparison::NotEqual, 0.0),
        };
        let (subject, index) = match (&tested.op, tested.ty) {
            (Op::Host(_, arguments), _) if !arguments.is_empty() => return None,
            (Op::Host(function, _), Type::Int) => (Subject::Int, *function),
            (Op::Host(function, _), Type::Float) => (Subject::Float, *function),
            (Op::Host(function, _), Type::Bool) => (Subject::Bool, *function),
            (Op::Variable(slot), _) if slot.ty.is_number() => {
                (if slot.is_global { Subject::Global } else { Subject::Local }, slot.index)
            }
            _ => return None,
        };
        let (low, high) = match comparison {
            Comparison::Equal | Comparison::NotEqual => (constant, constant),
            Comparison::Less => (f64::NEG_INFINITY, constant.next_down()),
            Comparison::LessOrEqual => (f64::NEG_INFINITY, constant),
            Comparison::Greater => (constant.next_up(), f64::INFINITY),
            Comparison::GreaterOrEqual => (constant, f64::INFINITY),
        };
        let (within, otherwise) =
            if comparison == Comparison::NotEqual { (otherwise, then) } else { (then, otherwise) };
        Some(Self { subject, index, low, high, within, otherwise, condition })
    }
}
