//! From a program's charts to instructions: the steps of each node, and the search out of it.
//!
//! Each node and each condition has a block that tries its exits in order. A condition's bindings and test are written out
//! in the block of each connector that leads to it, so one that is false costs no more than its expression.

use std::ops::Range;
use std::sync::OnceLock;

use super::lower::{Label, Lowering};
use super::{
    Address, Boxed, END, Instruction, NEXT_FRAME, NodeCode, Op, Place, Registers, SCAN, Word, ZERO,
};
use crate::code::{
    self, Binding, Code, Comparison, Connector, Core, Expr, Formula, NodeKind, Slot, Step, Target,
};
use crate::typed_call::MOST_WORDS;

/// How much a tracer is told.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Detail {
    /// What agents do.
    Deeds,
    /// Also each condition's result, and each binding.
    Tests,
    /// Also each try of a connector.
    Tries,
    /// Also the value of each part of an expression.
    Operands,
}

#[derive(Debug)]
pub(crate) struct ChartCode {
    pub code: Vec<Instruction>,
    /// The registers as a run begins with them.
    pub registers: Registers,
    pub nodes: Vec<NodeCode>,
    pub steps: Vec<StepCode>,
    pub connectors: Vec<ConnectorCode>,
    /// The variables that are bound, each with its name.
    pub variables: Vec<(String, Slot)>,
    /// The most connectors out of any node.
    pub most_exits: usize,
    /// The words that hold a constant number.
    pub(super) constants: Vec<Word>,
    /// What generated source knows this code by.
    pub(super) fingerprint: OnceLock<String>,
    parts: Vec<Part>,
    /// What each instruction is part of. The last stands for all that follow.
    spots: Vec<Spot>,
}

#[derive(Clone, Debug)]
pub(crate) struct StepCode {
    pub start: Address,
    /// Where it leaves the arguments, the seconds or the list that the machine needs.
    pub results: Range<Boxed>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ConnectorCode {
    pub start: Address,
    /// Where the search goes on once it has backed up over this connector.
    pub after: Address,
    /// The key of the `Cooldown` in its condition.
    pub cooldown: Option<u32>,
}

/// What an instruction is part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    /// A step of the node that is running.
    Step(u16),
    /// The bindings or the weight of the connector with this number.
    Connector(u32),
    /// The bindings or the test of the condition with this number.
    Condition(u32),
}

/// A part of an expression that a tracer is told of, by the way to it.
#[derive(Clone, Copy, Debug)]
enum Part {
    Formula(Owner, usize),
    Operand { of: u32, position: usize },
}

/// What has formulas. They are counted as [`Owner::formulas`] gives them.
#[derive(Clone, Copy, Debug)]
enum Owner {
    Step { node: u32, step: usize },
    Connector(u32),
    Condition(u32),
}

impl Owner {
    fn formulas(self, code: &Code) -> impl Iterator<Item = &Formula> {
        let (steps, last) = match self {
            Self::Step { node, step } => (&code.node(node).steps[step..=step], None),
            Self::Connector(index) => {
                let connector = &code.connectors[index as usize];
                (&connector.bindings[..], connector.weight.as_deref())
            }
            Self::Condition(index) => {
                let condition = &code.conditions[index as usize];
                (&condition.bindings[..], Some(&condition.test))
            }
        };
        steps.iter().flat_map(Step::formulas).chain(last)
    }

    fn calls(self, code: &Code, functions: &[Core]) -> bool {
        let is_one = |op: &code::Op| matches!(op, code::Op::Core(it, _) if functions.contains(it));
        self.formulas(code).any(|formula| formula.expr.any(&is_one))
    }
}

impl ChartCode {
    pub fn new(code: &Code, detail: Detail) -> Self {
        let mut lowering = Lowering::new(Some(code));
        let blocks = code.conditions.iter().map(|_| lowering.label()).collect();
        let [end, next_frame, scan] =
            [END, NEXT_FRAME, SCAN].map(|address| lowering.label_of(address));
        let connectors = vec![ConnectorCode::default(); code.connectors.len()];
        let searchers = (0..code.conditions.len() as u32).map(Owner::Condition);
        let mut searchers =
            searchers.chain((0..code.connectors.len() as u32).map(Owner::Connector));
        let searches_send =
            searchers.any(|it| it.calls(code, &[Core::SendMessage, Core::SendToGroup]));
        let lowered = Self {
            code: Vec::new(),
            registers: Registers::default(),
            nodes: Vec::new(),
            steps: Vec::new(),
            connectors,
            variables: Vec::new(),
            most_exits: code.nodes.iter().map(|it| it.exits.len()).max().unwrap_or(0),
            constants: Vec::new(),
            fingerprint: OnceLock::new(),
            parts: Vec::new(),
            spots: Vec::new(),
        };
        let mut charts = Charts {
            code,
            detail,
            lowering,
            lowered,
            blocks,
            end,
            next_frame,
            scan,
            searches_send,
            unstored: Vec::new(),
        };
        (0..code.nodes.len() as u32).for_each(|node| charts.node(node));
        (0..code.conditions.len()).for_each(|condition| charts.condition(condition));
        let Charts { mut lowering, lowered, .. } = charts;
        lowering.resolve_labels();
        // A typed call is lent so many words, whatever its arguments take.
        lowering.registers.words.extend([0.0; MOST_WORDS]);
        let constants = lowering.constants.into_values().collect();
        Self { code: lowering.code, registers: lowering.registers, constants, ..lowered }
    }

    pub fn spot(&self, address: Address) -> Spot {
        self.spots[(address as usize).min(self.spots.len() - 1)]
    }

    /// An observed part, with the text of its formula.
    pub fn part<'a>(&self, code: &'a Code, part: u32) -> (&'a Expr, &'a str) {
        match self.parts[part as usize] {
            Part::Formula(owner, nth) => {
                let formula = owner.formulas(code).nth(nth).expect("it was lowered from there");
                (&formula.expr, &formula.text)
            }
            Part::Operand { of, position } => {
                let (whole, text) = self.part(code, of);
                (&whole.operands()[position], text)
            }
        }
    }
}

/// What keeps a connector from reaching a node.
#[derive(Clone, Copy)]
enum Guard {
    None,
    /// It leaves a node that waits for what it has started.
    UntilDone,
    /// It leaves a choice, so that depends on the path.
    WhileWaiting,
}

struct Charts<'a> {
    code: &'a Code,
    detail: Detail,
    lowering: Lowering<'a>,
    lowered: ChartCode,
    /// The block of each condition.
    blocks: Vec<Label>,
    end: Label,
    next_frame: Label,
    scan: Label,
    /// Whether a search may send a message. A look at an empty queue may then matter later in that search.
    searches_send: bool,
    /// The names of what [`Lowering::bound`] has.
    unstored: Vec<&'a str>,
}

impl<'a> Charts<'a> {
    fn here(&self) -> Address {
        self.lowering.code.len() as Address
    }

    fn emit(&mut self, op: Op) {
        self.lowering.emit(op);
    }

    fn tell(&mut self, op: Op) {
        if self.detail
            >= if matches!(op, Op::Tested { .. }) { Detail::Tests } else { Detail::Tries }
        {
            self.emit(op);
        }
    }

    /// Begins the code of an owner's formulas.
    fn open(&mut self, owner: Owner) {
        let spot = match owner {
            Owner::Step { step, .. } => Spot::Step(step as u16),
            Owner::Connector(index) => Spot::Connector(index),
            Owner::Condition(index) => Spot::Condition(index),
        };
        let (here, spots) = (self.here() as usize, &mut self.lowered.spots);
        spots.resize(here, spots.last().copied().unwrap_or(spot));
        spots.push(spot);
        if self.detail == Detail::Operands {
            self.lowering.observed.clear();
            for (nth, formula) in owner.formulas(self.code).enumerate() {
                self.observe(&formula.expr, Part::Formula(owner, nth));
            }
        }
    }

    fn observe(&mut self, expr: &Expr, part: Part) {
        if matches!(expr.op, code::Op::Number(_) | code::Op::Constant(_)) {
            return;
        }
        let of = self.lowered.parts.len() as u32;
        self.lowered.parts.push(part);
        self.lowering.observed.insert(expr, of);
        for (position, operand) in expr.operands().iter().enumerate() {
            self.observe(operand, Part::Operand { of, position });
        }
    }

    fn node(&mut self, index: u32) {
        let (node, first_step) = (self.code.node(index), self.lowered.steps.len() as u32);
        let first = self.here();
        for (position, step) in node.steps.iter().enumerate() {
            self.open(Owner::Step { node: index, step: position });
            let (start, results) = (self.here(), self.step(step));
            let start = if start == self.here() { END } else { start };
            if start != END {
                self.lowering.jump(self.end);
            }
            self.lowered.steps.push(StepCode { start, results });
        }
        let needs_the_run =
            |it: &Instruction| matches!(it.op, Op::Core { .. } | Op::CoreNumber { .. });
        let is_plain = !self.lowering.code[first as usize..].iter().any(needs_the_run);
        let plain_pass = match self.detail {
            Detail::Deeds if is_plain && node.kind == NodeKind::Action => self.plain_pass(index),
            _ => END,
        };
        let is_bare = |exit: &u32| match &self.code.connectors[*exit as usize] {
            Connector { on: None, bindings, target: Target::Node(_), .. } => bindings.is_empty(),
            _ => false,
        };
        let mut exits = node.exits.clone();
        let last = exits
            .clone()
            .next_back()
            .filter(|it| self.detail == Detail::Deeds && node.waits() && is_bare(it));
        exits.end -= u32::from(last.is_some());
        let search = if exits.is_empty() { NEXT_FRAME } else { self.here() };
        let is_a_test = |exit: &u32| {
            matches!(
                self.code.connectors[*exit as usize],
                Connector { on: None, target: Target::Condition(_), .. }
            )
        };
        let tests = exits.clone().filter(is_a_test).count() as u32;
        for connector in exits {
            self.connector(connector, if node.waits() { Guard::UntilDone } else { Guard::None });
            self.lowered.connectors[connector as usize].after = self.here();
        }
        self.lowering.jump(self.next_frame);
        let when_done = last.map_or(END, |_| self.here());
        last.into_iter().for_each(|connector| self.connector(connector, Guard::None));
        let quiet_ticks =
            if self.detail == Detail::Deeds { self.code.quiet_ticks(index) } else { 0 };
        self.lowered.nodes.push(NodeCode {
            search,
            when_done,
            tests,
            plain_pass,
            first_step,
            steps: node.steps.len() as u16,
            quiet_ticks,
        });
    }

    fn plain_pass(&mut self, node: u32) -> Address {
        let start = self.here();
        for (position, step) in self.code.node(node).steps.iter().enumerate() {
            self.open(Owner::Step { node, step: position });
            self.perform(step, false);
        }
        self.lowering.jump(self.scan);
        start
    }

    fn step(&mut self, step: &'a Step) -> Range<Boxed> {
        if let Step::Bind(_) | Step::Do(_) = step {
            self.perform(step, false);
            return 0..0;
        }
        let exprs = step.formulas().iter().map(|formula| &formula.expr);
        let results = self.lowering.reserve(exprs.clone());
        exprs.zip(results.clone()).for_each(|(expr, register)| self.lowering.fill(expr, register));
        results
    }

    /// A step that takes no time.
    fn perform(&mut self, step: &'a Step, is_on_trial: bool) {
        match step {
            Step::Bind(Binding { name, slot, value }) => {
                let (place, is_unseen) =
                    (self.lowering.place(&value.expr), self.detail == Detail::Deeds);
                match slot.ty.width() {
                    // Nothing but the chart's own expressions can see a local.
                    width if is_unseen && is_on_trial && !slot.is_global => {
                        let place = match width {
                            0 => place,
                            _ => Place::Words(self.lowering.words_of(place, slot.ty), slot.ty),
                        };
                        self.lowering.bound.push((*slot, place));
                        self.unstored.push(name);
                    }
                    width @ 1.. if is_unseen && !is_on_trial => {
                        let first = self.lowering.words_of(place, slot.ty);
                        for (from, index) in (first..).zip(slot.index..).take(width) {
                            self.emit(match slot.is_global {
                                true => Op::StoreGlobal { from, index },
                                false => Op::StoreLocal { from, index },
                            });
                        }
                    }
                    _ => self.bind(name, *slot, place, is_on_trial),
                }
            }
            Step::Do(formula) => _ = self.lowering.place(&formula.expr),
            Step::Start { .. } | Step::Wait(_) | Step::Call(_) | Step::Each(_) => {}
        }
    }

    fn bind(&mut self, name: &str, slot: Slot, place: Place, is_on_trial: bool) {
        let (from, variable) = (self.lowering.value_of(place), self.lowered.variables.len() as u32);
        self.lowered.variables.push((name.to_owned(), slot));
        self.emit(Op::Bind { variable, from, is_on_trial });
    }

    fn store_what_is_bound(&mut self) {
        let bound = std::mem::take(&mut self.lowering.bound);
        for ((slot, place), name) in bound.into_iter().zip(std::mem::take(&mut self.unstored)) {
            self.bind(name, slot, place, true);
        }
    }

    fn condition(&mut self, index: usize) {
        let condition = &self.code.conditions[index];
        self.lowering.set(self.blocks[index]);
        if condition.choice.is_some() {
            return self.choice(condition.exits.clone());
        }
        for connector in condition.exits.clone() {
            self.connector(connector, Guard::None);
            self.lowered.connectors[connector as usize].after = self.here();
        }
        self.emit(Op::BackUp);
    }

    fn choice(&mut self, exits: Range<u32>) {
        for connector in exits.clone() {
            if let Some(formula) = &self.code.connectors[connector as usize].weight {
                self.open(Owner::Connector(connector));
                let weight = self.lowering.number(&formula.expr);
                self.emit(Op::Weigh { connector, weight });
            }
        }
        self.emit(Op::Rank);
        let next = self.lowering.label();
        self.lowering.set(next);
        self.emit(Op::TryRanked);
        self.emit(Op::BackUp);
        for connector in exits {
            self.connector(connector, Guard::WhileWaiting);
            self.lowering.jump(next);
            self.lowered.connectors[connector as usize].after = self.lowering.address(next);
        }
    }

    /// One try of a connector, which goes on after its code if it fails.
    fn connector(&mut self, index: u32, guard: Guard) {
        let (code, connector) = (self.code, &self.code.connectors[index as usize]);
        let (rejected, passed_over) = (self.lowering.label(), self.lowering.label());
        self.lowered.connectors[index as usize].start = self.here();
        self.open(Owner::Connector(index));
        self.tell(Op::Trying { connector: index });
        if connector.on.is_some() {
            self.emit(Op::JumpUnlessOutcome { connector: index, target: rejected });
        }
        let first = self.lowering.code.len();
        connector.bindings.iter().for_each(|step| self.perform(step, true));
        let mut owners = vec![Owner::Connector(index)];
        let has_stored;
        match connector.target {
            Target::Node(node) => {
                match guard {
                    Guard::None => {}
                    Guard::UntilDone => {
                        let is_done = self.lowering.giving(1, |to| Op::IsDone { to });
                        self.lowering.test([is_done, ZERO], Comparison::Equal, true, rejected);
                    }
                    Guard::WhileWaiting => self.emit(Op::JumpIfWaiting { target: rejected }),
                }
                has_stored = self.has_stored_since(first);
                self.store_what_is_bound();
                self.take(None, index, node);
            }
            Target::Condition(target) => {
                let (condition, is_false) =
                    (&code.conditions[target as usize], self.lowering.label());
                owners.push(Owner::Condition(target));
                self.lowered.connectors[index as usize].cooldown = condition.cooldown_key();
                self.tell(Op::Testing { condition: target });
                self.open(Owner::Condition(target));
                (self.lowering.begins_a_test, self.lowering.if_empty) = (true, Some(is_false));
                let is_bare = connector.bindings.is_empty() && condition.bindings.is_empty();
                if self.detail == Detail::Deeds
                    && !self.searches_send
                    && is_bare
                    && condition.test.expr.needs_news()
                {
                    self.emit(Op::JumpIfNoNews { target: passed_over });
                }
                condition.bindings.iter().for_each(|step| self.perform(step, true));
                self.lowering.jump_if(&condition.test.expr, false, is_false);
                (self.lowering.if_empty, has_stored) = (None, self.has_stored_since(first));
                self.tell(Op::Tested { condition: target, holds: true });
                self.store_what_is_bound();
                self.enter(index, target);
                self.lowering.set(is_false);
                self.tell(Op::Tested { condition: target, holds: false });
            }
        }
        self.lowering.set(rejected);
        let calls = |functions| owners.iter().any(|owner| owner.calls(code, functions));
        let (listens, looks) = (calls(&[Core::On]), calls(&[Core::HasMessage]));
        if has_stored || listens || looks {
            self.emit(Op::Reject { connector: index, may_try_again: listens && owners.len() > 1 });
        }
        self.lowering.set(passed_over);
    }

    /// Where the condition's first exit leads straight to a node, the path is known here.
    fn enter(&mut self, connector: u32, condition: u32) {
        let (target, condition) =
            (self.blocks[condition as usize], &self.code.conditions[condition as usize]);
        let first = condition
            .exits
            .clone()
            .next()
            .filter(|_| condition.choice.is_none() && self.detail == Detail::Deeds);
        match first.map(|exit| (exit, &self.code.connectors[exit as usize])) {
            Some((exit, Connector { on: None, bindings, target: Target::Node(node), .. }))
                if bindings.is_empty() =>
            {
                self.take(Some(connector), exit, *node)
            }
            _ => self.emit(Op::Enter { connector, target }),
        }
    }

    fn take(&mut self, entering: Option<u32>, connector: u32, node: u32) {
        let is_plain = !self.code.is_timed(node)
            && entering.into_iter().chain([connector]).map(|it| it as usize).all(|it| {
                !self.code.connectors[it].interrupt
                    && self.lowered.connectors[it].cooldown.is_none()
            });
        self.emit(Op::Take { entering, connector, node, is_plain });
    }

    fn has_stored_since(&self, first: usize) -> bool {
        self.lowering.code[first..].iter().any(|it| matches!(it.op, Op::Bind { .. }))
    }
}
