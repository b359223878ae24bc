//! Finds where each node can lead, and which behaviors can run on top of which.

use std::collections::BTreeSet;

use sandtable_runtime::code::{
    Call, Code, Core, Expr, Node, NodeKind, Op, Slot, Step, Target, Variant,
};

use super::refusal::Part;

pub(super) struct Survey<'a> {
    pub code: &'a Code,
    /// The search out of each node.
    pub searches: Vec<Search>,
    /// The nodes that a frame can rest on.
    pub visited: BTreeSet<u32>,
    /// The nodes that an interrupt can lead to.
    pub handlers: BTreeSet<u32>,
    pub links: Vec<Link>,
}

/// All that the search out of one node can reach.
#[derive(Default)]
pub(super) struct Search {
    pub ways: BTreeSet<Way>,
    pub conditions: BTreeSet<u32>,
    pub connectors: BTreeSet<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Way {
    pub to: u32,
    pub is_interrupt: bool,
    /// Whether it passes only once the callee has ended.
    pub waits: bool,
}

/// One behavior putting another on its stack.
pub(super) struct Link {
    pub from: u32,
    pub to: u32,
    /// Where the frame rests meanwhile.
    pub node: u32,
    pub manner: Manner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Call,
    CompoundStep,
    Interrupt,
    Push,
}

pub(super) fn expressions(step: &Step) -> Vec<&Expr> {
    match step {
        Step::Bind(binding) => vec![&binding.value.expr],
        Step::Do(formula) | Step::Wait(formula) => vec![&formula.expr],
        Step::Each(each) => vec![&each.list.expr],
        Step::Start { arguments, .. } | Step::Call(Call { arguments, .. }) => {
            arguments.iter().map(|it| &it.expr).collect()
        }
    }
}

/// An expression and all within it.
pub(super) fn parts(expr: &Expr) -> Vec<&Expr> {
    [expr].into_iter().chain(expr.operands().iter().flat_map(parts)).collect()
}

pub(super) fn parts_of_steps(steps: &[Step]) -> impl Iterator<Item = &Expr> {
    steps.iter().flat_map(expressions).flat_map(parts)
}

pub(super) fn is_core(expr: &Expr, function: Core) -> bool {
    matches!(expr.op, Op::Core(other, _) if other == function)
}

pub(super) fn calls(node: &Node) -> impl Iterator<Item = &Call> {
    node.steps.iter().filter_map(|step| if let Step::Call(call) = step { Some(call) } else { None })
}

/// The behavior that an argument names, if it is written out.
pub(super) fn named_behavior(code: &Code, name: &Expr) -> Option<u32> {
    code.find_behavior(name.as_constant()?.as_text()?).ok()
}

fn needs_done(test: &Expr) -> bool {
    match &test.op {
        Op::And(pair) => pair.iter().any(needs_done),
        _ => is_core(test, Core::IsDone),
    }
}

impl Search {
    fn from(code: &Code, node: &Node) -> Self {
        let (mut search, mut seen) = (Self::default(), BTreeSet::new());
        let mut waiting: Vec<_> = node.exits.clone().map(|it| (it, false, None)).collect();
        while let Some(state @ (index, was_interrupt, waits)) = waiting.pop() {
            if !seen.insert(state) {
                continue;
            }
            search.connectors.insert(index);
            let connector = &code.connectors[index as usize];
            let is_interrupt = was_interrupt || connector.interrupt;
            match connector.target {
                Target::Node(to) => {
                    let is_interrupt = is_interrupt && code.node(to).kind != NodeKind::Final;
                    search.ways.insert(Way { to, is_interrupt, waits: waits.unwrap_or(true) });
                }
                Target::Condition(index) => {
                    search.conditions.insert(index);
                    let condition = &code.conditions[index as usize];
                    let waits = Some(waits == Some(true) || needs_done(&condition.test.expr));
                    waiting.extend(condition.exits.clone().map(|it| (it, is_interrupt, waits)));
                }
            }
        }
        search
    }
}

impl<'a> Survey<'a> {
    pub fn of(code: &'a Code) -> Self {
        let search = |node: &Node| match node.kind {
            NodeKind::Final => Search::default(),
            _ => Search::from(code, node),
        };
        let searches: Vec<Search> = code.nodes.iter().map(search).collect();
        let (mut visited, mut handlers) = (BTreeSet::new(), BTreeSet::new());
        let entries = code.variants.iter().flat_map(|it| [it.initial, it.catch, it.always]);
        let mut waiting: Vec<u32> = entries.flatten().collect();
        while let Some(node) = waiting.pop() {
            for way in searches[node as usize].ways.iter().filter(|_| !visited.contains(&node)) {
                match way.is_interrupt {
                    true => drop(handlers.insert(way.to)),
                    false => waiting.push(way.to),
                }
            }
            visited.insert(node);
        }
        let mut survey = Self { code, searches, visited, handlers, links: Vec::new() };
        survey.links = survey.visited.iter().flat_map(|node| survey.links_at(*node)).collect();
        survey
    }

    fn links_at(&self, node: u32) -> Vec<Link> {
        let (code, own) = (self.code, self.code.node(node));
        let link = |to, manner| Link { from: self.behavior_at(node), to, node, manner };
        let manner = if own.kind == NodeKind::Call { Manner::Call } else { Manner::CompoundStep };
        let handled = self.interrupts(node).flat_map(|handler| calls(code.node(handler)));
        let pushed = parts_of_steps(&own.steps).filter(|it| is_core(it, Core::PushBehavior));
        let pushed = pushed.filter_map(|it| named_behavior(code, &it.operands()[1]));
        (calls(own).map(|call| link(call.behavior, manner)))
            .chain(handled.map(|call| link(call.behavior, Manner::Interrupt)))
            .chain(pushed.map(|to| link(to, Manner::Push)))
            .collect()
    }

    pub fn behavior_at(&self, node: u32) -> u32 {
        self.code.variant_of(node).behavior
    }

    /// The nodes that interrupts out of this one lead to.
    pub fn interrupts(&self, node: u32) -> impl Iterator<Item = u32> {
        self.searches[node as usize].ways.iter().filter(|it| it.is_interrupt).map(|it| it.to)
    }

    /// The nodes that can run, as part of a chart or for an interrupt.
    pub fn live_nodes(&self) -> impl Iterator<Item = u32> {
        self.visited.union(&self.handlers).copied()
    }

    /// The expressions that the search out of a node can evaluate.
    pub fn tested(&self, node: u32) -> Vec<(Part, &'a Expr)> {
        let (code, search) = (self.code, &self.searches[node as usize]);
        let mut found = Vec::new();
        for &index in &search.conditions {
            let condition = &code.conditions[index as usize];
            let all = parts_of_steps(&condition.bindings).chain(parts(&condition.test.expr));
            found.extend(all.map(|it| (Part::Condition(index), it)));
        }
        for &index in &search.connectors {
            let all = parts_of_steps(&code.connectors[index as usize].bindings);
            found.extend(all.map(|it| (Part::Connector(index), it)));
        }
        found
    }

    /// The expressions of a node and of the search out of it.
    pub fn evaluated(&self, node: u32) -> Vec<(Part, &'a Expr)> {
        let own = parts_of_steps(&self.code.node(node).steps).map(|it| (Part::Node(node), it));
        own.chain(self.tested(node)).collect()
    }

    pub fn uses(&self, node: u32, function: Core) -> bool {
        self.evaluated(node).iter().any(|(_, it)| is_core(it, function))
    }

    /// These behaviors, and those that can come above them over the links that pass a test.
    pub fn above(
        &self,
        first: impl IntoIterator<Item = u32>,
        passes: impl Fn(&Link) -> bool,
    ) -> BTreeSet<u32> {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(first));
        while let Some(behavior) = waiting.pop() {
            if found.insert(behavior) {
                let onward = self.links.iter().filter(|it| it.from == behavior && passes(it));
                waiting.extend(onward.map(|it| it.to));
            }
        }
        found
    }

    /// What can be above a frame that is being scanned, once it has started one behavior.
    pub fn exposed(&self, first: u32) -> BTreeSet<u32> {
        let is_open = |it: u32| self.code.behaviors[it as usize].interruptible;
        let passes = |link: &Link| link.manner != Manner::CompoundStep && is_open(link.to);
        self.above(is_open(first).then_some(first), passes)
    }

    /// The behaviors that can come on top of frames which did not call them.
    pub fn intruders(&self) -> BTreeSet<u32> {
        self.above(self.started(Manner::Interrupt).chain(self.started(Manner::Push)), |_| true)
    }

    /// The behaviors whose errors can reach a catch node.
    pub fn under_catch(&self) -> BTreeSet<u32> {
        let catching = self.code.variants.iter().filter(|it| it.catch.is_some());
        let mut first: Vec<u32> = catching.map(|it| it.behavior).collect();
        if !first.is_empty() {
            first.extend(self.started(Manner::Push));
        }
        self.above(first, |_| true)
    }

    /// These nodes and those that they lead to, without going on from the `last`.
    pub fn reached(
        &self,
        first: impl IntoIterator<Item = u32>,
        last: Option<u32>,
    ) -> BTreeSet<u32> {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(first));
        while let Some(node) = waiting.pop() {
            if found.insert(node) && last != Some(node) {
                waiting.extend(self.searches[node as usize].ways.iter().map(|it| it.to));
            }
        }
        found
    }

    /// The most specific first.
    pub fn variants(&self, behavior: u32) -> impl DoubleEndedIterator<Item = (u32, &'a Variant)> {
        let code = self.code;
        code.behaviors[behavior as usize]
            .variants
            .iter()
            .map(|it| (*it, &code.variants[*it as usize]))
    }

    /// The behaviors that are started in this manner.
    pub fn started(&self, manner: Manner) -> impl Iterator<Item = u32> {
        self.links.iter().filter(move |it| it.manner == manner).map(|it| it.to)
    }
}

/// Every step that a node leads to or holds, with its variant.
pub(super) fn all_steps(code: &Code) -> Vec<(u32, &Step)> {
    let mut found = Vec::new();
    for (variant, nodes) in code.variants.iter().map(|it| it.nodes.clone()).enumerate() {
        let (mut lists, mut whole) = (Vec::new(), Search::default());
        for node in nodes.map(|it| code.node(it)) {
            let search = Search::from(code, node);
            whole.conditions.extend(search.conditions);
            whole.connectors.extend(search.connectors);
            lists.push(&node.steps);
        }
        lists.extend(whole.conditions.iter().map(|it| &code.conditions[*it as usize].bindings));
        lists.extend(whole.connectors.iter().map(|it| &code.connectors[*it as usize].bindings));
        found.extend(lists.into_iter().flatten().map(|step| (variant as u32, step)));
    }
    found
}

/// The variables that a step binds.
pub(super) fn bound(step: &Step) -> Vec<Slot> {
    match step {
        Step::Bind(binding) => vec![binding.slot],
        Step::Call(call) => call.outputs.iter().map(|it| it.slot).collect(),
        _ => Vec::new(),
    }
}
