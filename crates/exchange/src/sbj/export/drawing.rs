//! Draws one variant as SimBionic needs it.

use std::collections::BTreeMap;

use sandtable_runtime::code::{Call, Core, Node, NodeKind, Op, Slot, Step};

use super::chart::{Chart, Edge, End, Shape, ShapeKind, split_actions, stays_compound};
use super::kinds::Storage;
use super::library::Library;
use super::refusal::{Part, Refusal, Refused};
use super::scope::{Binding, Scope};
use super::script::Js;
use super::survey::{bound, calls, is_core, parts_of_steps};
use crate::sbj::vocabulary::ACTION_STEP;

pub(super) struct Drawing<'a> {
    pub scope: Scope<'a>,
    pub chart: Chart,
    pub chains: Chains,
    refused: Vec<Refused>,
}

/// A condition, whether the path to it is an interrupt, and what is tried after its own connectors.
pub(super) type Context = (u32, bool, Vec<Edge>);

#[derive(Default)]
pub(super) struct Chains {
    /// Conditions are shared only among nodes that have the same always blocks to run.
    pub drawn: BTreeMap<(Context, Vec<Binding>), usize>,
    /// What an ordinary transition out of the node in hand ends with.
    pub aborting: Vec<Binding>,
    /// The conditions on the way to the one that is being drawn.
    pub path: Vec<(u32, bool)>,
}

pub(super) fn draw(library: &Library, variant: u32, refused: &mut Vec<Refused>) -> Chart {
    let scope = Scope::new(library, variant);
    let mut drawing =
        Drawing { scope, chart: Chart::default(), chains: Chains::default(), refused: Vec::new() };
    let (survey, nodes) = (&library.survey, library.code.variants[variant as usize].nodes.clone());
    if drawing.may_lose_done() {
        let purpose = "Whether the last call has ended, where SimBionic would forget it.";
        drawing.scope.was_done = Some(drawing.scope.add("was_done", "", Storage::Boolean, purpose));
    }
    for &node in survey.visited.range(nodes.clone()) {
        let shape = drawing.node(node, false);
        drawing.chart.ends.insert(End::Node(node), shape);
        if library.code.node(node).kind != NodeKind::Final {
            drawing.chart.shapes[shape].exits = drawing.exits(node);
        }
    }
    for &node in survey.handlers.range(nodes) {
        let shape = drawing.node(node, true);
        drawing.chart.ends.insert(End::Handler(node), shape);
    }
    refused.append(&mut drawing.refused);
    Chart { locals: drawing.scope.locals, ..drawing.chart }
}

impl Drawing<'_> {
    pub fn add(&mut self, shape: Shape) -> usize {
        self.chart.shapes.push(shape);
        self.chart.shapes.len() - 1
    }

    /// Keeps a refusal and goes on, so that all are found at once.
    pub fn note<T>(&mut self, part: Part, outcome: Result<T, Refusal>) -> Option<T> {
        let variant = self.scope.variant;
        outcome.map_err(|refusal| self.refused.push(Refused { variant, part, refusal })).ok()
    }

    fn visited(&self) -> impl Iterator<Item = u32> {
        let library = self.scope.library;
        library
            .survey
            .visited
            .range(library.code.variants[self.scope.variant as usize].nodes.clone())
            .copied()
    }

    fn may_lose_done(&self) -> bool {
        let (code, survey) = (self.scope.library.code, &self.scope.library.survey);
        let reads_flag = self.visited().any(|node| survey.uses(node, Core::IsDone));
        let resumes = self.visited().any(|node| survey.uses(node, Core::Resume));
        self.visited().any(|node| {
            let (waits, is_interrupted) =
                (code.node(node).waits(), survey.interrupts(node).next().is_some());
            (is_interrupted && (waits || reads_flag)) || (resumes && waits)
        })
    }

    fn node(&mut self, index: u32, is_handler: bool) -> usize {
        let (library, part) = (self.scope.library, Part::Node(index));
        let (node, variant) = (library.code.node(index), library.code.variant_of(index));
        let source_id = Some(node.id.clone());
        if node.kind == NodeKind::Final {
            return self.add(Shape { source_id, ..Shape::new(ShapeKind::Final, "") });
        }
        let (mut bindings, started) =
            if is_handler { Default::default() } else { self.on_entering(index) };
        let guard = self.scope.unless_run(index);
        let is_marked = guard.is_some() || [variant.catch, variant.always].contains(&Some(index));
        let is_flattened = calls(node).next().is_none()
            && (is_marked || library.survey.interrupts(index).next().is_some());
        let (kind, text) = match node.steps.split_last() {
            Some((Step::Call(call), steps)) if node.kind == NodeKind::Call => {
                bindings.extend(self.bindings(steps, part));
                let text = self.call(call, &mut bindings, part);
                let binds_arguments = library.aborts.due.contains_key(&call.behavior);
                let is_unsettled = |op: &Op| matches!(op, Op::Host(..) | Op::Core(..));
                if !can_repeat(steps, &started)
                    || (binds_arguments
                        && call.arguments.iter().any(|it| it.expr.any(&is_unsettled)))
                {
                    self.chart.parameters_needed.push((call.behavior, bindings.len()));
                }
                (ShapeKind::Call, text)
            }
            // An interrupt to anything but a call never returns (B4).
            _ if is_handler => {
                bindings.extend(self.bindings(&node.steps, part));
                let pause = library.code.behaviors.len() as u32;
                self.chart.parameters_needed.push((pause, bindings.len()));
                (
                    ShapeKind::Call,
                    Js::call(&library.names.pause, self.scope.padding(pause)).to_string(),
                )
            }
            _ if stays_compound(node) && !is_flattened => {
                self.compound(node, &mut bindings, part);
                (ShapeKind::Compound, String::new())
            }
            _ => {
                let (leading, actions) = split_actions(&node.steps);
                let mut own = self.bindings(leading, part);
                let mut actions: Vec<String> =
                    actions.iter().filter_map(|it| self.action(it, part)).collect();
                if let Some(test) = &guard {
                    own = own.into_iter().map(|it| it.only_if(test)).collect();
                    actions =
                        actions.into_iter().map(|it| format!("{test} ? {it} : null")).collect();
                }
                bindings.extend(own);
                (ShapeKind::Action, actions.join("; "))
            }
        };
        self.add(Shape { bindings, source_id, ..Shape::new(kind, text) })
    }

    /// What the export adds before a node's own steps, and the variables that it gives their first values.
    fn on_entering(&mut self, index: u32) -> (Vec<Binding>, Vec<Slot>) {
        let code = self.scope.library.code;
        let (node, variant) = (code.node(index), code.variant_of(index));
        // A final node ignores its bindings.
        let first_to_run =
            variant.initial.filter(|it| code.node(*it).kind != NodeKind::Final).or(variant.always);
        let (mut bindings, started) =
            if first_to_run == Some(index) { self.first_values(index) } else { Default::default() };
        if first_to_run == Some(index) && variant.always != Some(index) {
            bindings.extend(self.scope.set_due(true));
        }
        let resumes = parts_of_steps(&node.steps).any(|it| is_core(it, Core::Resume));
        let visits: Vec<u32> = if resumes { self.visited().collect() } else { vec![index] };
        bindings.extend(self.scope.rolls(visits));
        let resumes_call = resumes && self.visited().any(|it| code.node(it).waits());
        if resumes_call || calls(node).next().is_some() {
            bindings
                .extend(self.scope.was_done.as_ref().map(|flag| Binding::new(flag, resumes_call)));
        }
        (bindings, started)
    }

    /// SimBionic's locals start as null.
    fn first_values(&mut self, index: u32) -> (Vec<Binding>, Vec<Slot>) {
        let (code, survey) = (self.scope.library.code, &self.scope.library.survey);
        let variant = code.variant_of(index);
        let leads_here =
            |node: u32| survey.searches[node as usize].ways.iter().any(|it| it.to == index);
        let is_revisited = variant.catch.is_some()
            || (variant.always == Some(index))
            || self.visited().any(leads_here);
        let is_plainly_bound = |slot: &Slot| {
            let leading = code.node(index).steps.iter().map_while(|step| match step {
                Step::Bind(it) => it.value.expr.as_constant().map(|_| it.slot),
                _ => None,
            });
            leading.into_iter().any(|it| it == *slot)
        };
        let mut values = self.scope.first_values.clone();
        values.retain(|(slot, _)| !is_plainly_bound(slot));
        let flag = (is_revisited && !values.is_empty()).then(|| {
            self.scope.add(
                "started",
                "",
                Storage::Boolean,
                "Whether the locals have their first values.",
            )
        });
        let binding = |(slot, value): &(Slot, Js)| {
            let (name, _) = self.scope.variable(*slot);
            match &flag {
                Some(flag) => {
                    Binding::new(&name, Js::atom(flag).choose(Js::atom(&name), value.clone()))
                }
                None => Binding::new(name, value),
            }
        };
        let bindings =
            values.iter().map(binding).chain(flag.iter().map(|it| Binding::new(it, true)));
        (bindings.collect(), values.iter().map(|it| it.0).collect())
    }

    fn action(&mut self, step: &Step, part: Part) -> Option<String> {
        let Step::Do(formula) = step else { return None };
        let text = self.scope.effect(&formula.expr);
        self.note(part, text).map(|it| it.to_string())
    }

    /// Gives its text, and adds the bindings that apply the descriptors' rules.
    fn call(&mut self, call: &Call, bindings: &mut Vec<Binding>, part: Part) -> String {
        let names = &self.scope.library.names;
        for category in self.scope.ruled_categories(call.behavior) {
            let (descriptor, name) =
                (self.scope.descriptor(category), &names.categories[category as usize]);
            bindings
                .extend(self.note(part, descriptor).map(|it| Binding::new(format!("g{name}"), it)));
        }
        let arguments = match self.scope.prepare(call, bindings).transpose() {
            Some(prepared) => prepared,
            None => call.arguments.iter().map(|it| self.scope.value(&it.expr)).collect(),
        };
        let mut arguments: Vec<Js> = self.note(part, arguments).unwrap_or_default();
        arguments.extend(self.scope.padding(call.behavior));
        Js::call(&names.behaviors[call.behavior as usize], arguments).to_string()
    }

    fn compound(&mut self, node: &Node, steps: &mut Vec<Binding>, part: Part) {
        for step in &node.steps {
            match step {
                Step::Do(_) => {
                    steps.extend(self.action(step, part).map(|it| Binding::new(ACTION_STEP, it)))
                }
                Step::Call(call) => {
                    let text = self.call(call, steps, part);
                    // Bindings straight before a call count as its own, and would repeat (B1).
                    if steps.last().is_some_and(|it| it.variable != ACTION_STEP) {
                        steps.push(Binding::new(ACTION_STEP, "None()"));
                    }
                    steps.push(Binding::new(ACTION_STEP, text));
                    steps.extend(self.scope.hand_back(call, None));
                }
                _ => steps.extend(self.bindings(std::slice::from_ref(step), part)),
            }
        }
    }
}

/// Whether any leading part of these steps can run again, before or after them all, with no effect.
fn can_repeat(steps: &[Step], bound_before: &[Slot]) -> bool {
    steps.iter().enumerate().all(|(position, step)| {
        let Step::Bind(binding) = step else { return false };
        let later: Vec<Slot> = steps[position..].iter().flat_map(bound).collect();
        let is_unsettled = |op: &Op| match op {
            Op::Variable(slot) => later.contains(slot),
            Op::Descriptor(_) | Op::IsUnder(..) | Op::Host(..) | Op::Core(..) => true,
            _ => false,
        };
        !later[1..].contains(&binding.slot)
            && !bound_before.contains(&binding.slot)
            && !binding.value.expr.any(&is_unsettled)
    })
}
