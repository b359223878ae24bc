//! Rewrites chains of conditions for an engine that never backs up.
//!
//! A condition that could be a dead end gets, as its last connectors, those that the search would
//! have backed up to. They first undo what was bound on the way. So each condition is still tested
//! once and in the same order, and it is copied only where its paths differ in what comes after.

use std::ops::Range;

use sandtable_runtime::code::{NodeKind, Step, Target};

use super::chart::{Edge, End, Shape, ShapeKind};
use super::drawing::{Context, Drawing};
use super::refusal::{Part, refuse};
use super::scope::Binding;
use super::survey::bound;

const MOST_SHAPES: usize = 5_000;
const LONGEST_CHAIN: usize = 200;

impl Drawing<'_> {
    pub fn exits(&mut self, node: u32) -> Vec<Edge> {
        let source = self.scope.library.code.node(node);
        self.chains.aborting = self.scope.on_aborting(node);
        self.scope.is_scanning = true;
        let first = self.scope.on_leaving(node);
        let edges = self.edges(source.exits.clone(), false, Vec::new(), &first, source.waits());
        self.scope.is_scanning = false;
        let is_implied = self.scope.was_done.is_none();
        edges.into_iter().map(|it| if is_implied { it } else { self.waiting_openly(it) }).collect()
    }

    /// These connectors in order, and then the `rest`.
    fn edges(
        &mut self,
        connectors: Range<u32>,
        was_interrupt: bool,
        mut rest: Vec<Edge>,
        first: &[Binding],
        waits: bool,
    ) -> Vec<Edge> {
        let code = self.scope.library.code;
        for index in connectors.rev() {
            let connector = &code.connectors[index as usize];
            let is_interrupt = was_interrupt || connector.interrupt;
            let mut bindings = first.to_vec();
            let own = self.bindings(&connector.bindings, Part::Connector(index));
            let edge = match connector.target {
                Target::Node(node) => {
                    if !waits {
                        rest.clear();
                    }
                    let is_interrupt = is_interrupt && code.node(node).kind != NodeKind::Final;
                    bindings.extend(own);
                    if !is_interrupt && !waits {
                        bindings.extend_from_slice(&self.chains.aborting);
                    }
                    bindings.extend(self.on_arriving(node, is_interrupt));
                    let to = if is_interrupt { End::Handler(node) } else { End::Node(node) };
                    Edge { to, bindings, waits, source: Some(index) }
                }
                Target::Condition(condition) => {
                    let backed_up = self.backing_up(index, condition, &rest, &mut bindings);
                    bindings.extend(own);
                    let Some(shape) = self.condition((condition, is_interrupt, backed_up)) else {
                        continue;
                    };
                    Edge { to: End::Shape(shape), bindings, waits: false, source: Some(index) }
                }
            };
            rest.insert(0, edge);
        }
        rest
    }

    /// What is tried if a true condition leads nowhere. Adds bindings that save what must be undone by then.
    fn backing_up(
        &mut self,
        connector: u32,
        condition: u32,
        rest: &[Edge],
        saving: &mut Vec<Binding>,
    ) -> Vec<Edge> {
        let code = self.scope.library.code;
        let source = &code.conditions[condition as usize];
        let is_direct = |it: u32| matches!(code.connectors[it as usize].target, Target::Node(_));
        if !code.rules.backtracking || rest.is_empty() || source.exits.clone().any(is_direct) {
            return Vec::new();
        }
        let mut undoing = Vec::new();
        let steps = code.connectors[connector as usize].bindings.iter().chain(&source.bindings);
        for slot in steps.flat_map(bound) {
            let (name, storage) = self.scope.variable(slot);
            let purpose = "The value to go back to if a chain of conditions leads nowhere.";
            let saved =
                self.scope.add(&format!("{name}_before"), &connector.to_string(), storage, purpose);
            saving.push(Binding::new(&saved, &name));
            undoing.push(Binding::new(name, saved));
        }
        let undone = |edge: &Edge| Edge {
            bindings: [&undoing[..], &edge.bindings].concat(),
            ..edge.clone()
        };
        rest.iter().map(undone).collect()
    }

    fn condition(&mut self, context: Context) -> Option<usize> {
        let key = (context.clone(), self.chains.aborting.clone());
        if let Some(shape) = self.chains.drawn.get(&key) {
            return Some(*shape);
        }
        let (index, is_interrupt, rest) = context;
        let (part, path) = (Part::Condition(index), &self.chains.path);
        if path.contains(&(index, is_interrupt)) && !rest.is_empty() {
            let cause = "these conditions lead round, and SimBionic cannot back up out of them";
            let remedy =
                "Give each a last connector straight to a node, or put a node in the loop.";
            return self.note(part, refuse(cause, remedy));
        }
        if path.len() >= LONGEST_CHAIN || self.chart.shapes.len() >= MOST_SHAPES {
            let cause = "without backing up, these chains would take too many conditions";
            return self
                .note(part, refuse(cause, "Join some with `&&`, or put a node among them."));
        }
        let source = &self.scope.library.code.conditions[index as usize];
        let bindings = self.bindings(&source.bindings, part);
        let test = self.scope.value(&source.test.expr);
        let text = self.note(part, test).map(|it| it.to_string()).unwrap_or_default();
        let source_id = Some(source.id.clone());
        let shape =
            self.add(Shape { bindings, source_id, ..Shape::new(ShapeKind::Condition, text) });
        self.chains.drawn.insert(key, shape);
        self.chains.path.push((index, is_interrupt));
        let edges = self.edges(source.exits.clone(), is_interrupt, rest, &[], false);
        self.chains.path.pop();
        self.chart.shapes[shape].exits =
            edges.into_iter().map(|it| self.waiting_openly(it)).collect();
        Some(shape)
    }

    /// Only a connector straight out of a call waits for its end by itself, and only on SimBionic's own flag.
    fn waiting_openly(&mut self, edge: Edge) -> Edge {
        if !edge.waits {
            return edge;
        }
        let onward = Edge { to: edge.to, bindings: Vec::new(), waits: false, source: None };
        let test = Shape::new(ShapeKind::Condition, self.scope.is_done().to_string());
        let shape = self.add(Shape { exits: vec![onward], ..test });
        Edge { to: End::Shape(shape), waits: false, ..edge }
    }

    fn on_arriving(&mut self, node: u32, is_interrupt: bool) -> Vec<Binding> {
        let code = self.scope.library.code;
        if !is_interrupt {
            let is_final = code.node(node).kind == NodeKind::Final;
            let finishing = self.scope.on_finishing().into_iter().chain(self.scope.set_due(false));
            return finishing.filter(|_| is_final).collect();
        }
        // The return from an interrupt is a new visit.
        let survey = &self.scope.library.survey;
        let interrupted = code.variant_of(node).nodes.clone();
        let mut bindings =
            self.scope.rolls(interrupted.filter(|it| survey.interrupts(*it).any(|to| to == node)));
        let keep = |flag: &String| Binding::new(flag, self.scope.is_done());
        bindings.extend(self.scope.was_done.as_ref().map(keep));
        bindings
    }

    pub fn bindings(&mut self, steps: &[Step], part: Part) -> Vec<Binding> {
        let binding = |step| {
            let binding = self.scope.binding(step);
            self.note(part, binding)
        };
        steps.iter().filter_map(binding).collect()
    }
}
