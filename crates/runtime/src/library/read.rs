//! From a file's form to a program. The machine trusts indexes and types, so all are checked here.

mod expression;

use std::ops::Range;

use super::{Connector, Library, Node, Reference, StoredStep, Target, Variable, Variant};
use crate::code::{self, Code, Layout, NodeKind, Op, Slot, Type};

const MOST_STEPS: usize = 10_000;
const MOST_PASSES: u32 = 1_000_000;

/// A refusal says what is wrong.
type Checked<T> = Result<T, String>;

fn require(holds: bool, otherwise: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Checked<&'a T> {
    items.get(index).ok_or_else(|| format!("there is no {what} {index}"))
}

pub(super) fn code(library: &Library) -> Checked<Code> {
    let Library { rules, enums, handles, .. } = library;
    let mut code = Code {
        rules: rules.clone(),
        enums: enums.clone(),
        handles: handles.clone(),
        renamed: library.renamed.clone(),
        ..Code::default()
    };
    let are_sane = rules.ticks_per_second > 0 && rules.passes_per_tick <= MOST_PASSES;
    require(are_sane, "a rule is out of range")?;
    require(enums.iter().all(|it| !it.values.is_empty()), "an enum has no values")?;
    for it in &library.functions {
        let mut types = it.parameters.iter().map(|it| it.1).chain(it.returns);
        types.try_for_each(|ty| check_type(&code, ty))?;
        require(!it.lasting || it.returns.is_none(), "a predicate is lasting")?;
        code.functions.push(code::Function {
            name: it.name.clone(),
            parameters: it.parameters.clone(),
            returns: it.returns,
            is_lasting: it.lasting,
        });
    }
    for super::Shared { group, variable, formerly } in &library.shared {
        let layout = layout(&code, Layout::default(), std::slice::from_ref(variable), false)?;
        let (name, slot) = layout.variables[0].clone();
        code.shared.push(code::Shared {
            group: group.clone(),
            name,
            formerly: formerly.clone(),
            ty: slot.ty,
            first: layout.first_value(slot),
        });
    }
    for it in &library.events {
        let parameters = layout(&code, Layout::default(), &it.parameters, false)?;
        code.events.push(code::EventType { name: it.name.clone(), parameters, keeps: it.keeps });
    }
    code.globals = layout(&code, Layout::default(), &library.globals, true)?;
    for it in &library.categories {
        let category = category(&code, it)?;
        code.categories.push(category);
    }
    for (global, formula) in &library.first_values {
        let slot = item(&code.globals.variables, *global, "global")?.1;
        let formula =
            Reader { code: &code, locals: &Layout::default() }.formula(formula, slot.ty)?;
        code.first_values.push((slot, formula.expr));
    }
    for it in &library.populations {
        let descriptors =
            it.descriptors.iter().map(|it| (it.0.clone(), it.1.value(&code))).collect();
        let (name, spreads) = (it.name.clone(), it.spreads.clone());
        code.populations.push(code::Population { name, spreads, descriptors, parts: Vec::new() });
    }
    let unmixed = library
        .populations
        .iter()
        .zip(&code.populations)
        .filter(|(stored, _)| stored.parts.is_empty());
    let unmixed: std::collections::BTreeMap<_, _> =
        unmixed.map(|(stored, read)| (&stored.name, std::sync::Arc::new(read.clone()))).collect();
    for (stored, read) in library.populations.iter().zip(&mut code.populations) {
        let part = |(name, weight): &(String, f64)| Some((unmixed.get(name)?.clone(), *weight));
        read.parts = stored.parts.iter().filter_map(part).collect();
        require(
            read.parts.len() == stored.parts.len(),
            "a mixture's part is missing, or is a mixture too",
        )?;
    }
    require(
        library.behaviors.is_sorted_by(|a, b| a.name < b.name),
        "its behaviors are out of order",
    )?;
    for it in &library.behaviors {
        code.behaviors.push(code::Behavior {
            name: it.name.clone(),
            origin: code::Origin::of_name(&it.name),
            mode: it.mode,
            interruptible: it.interruptible,
            parameters: layout(&code, Layout::default(), &it.parameters, false)?,
            variants: Vec::new(),
        });
    }
    let declared = code.clone();
    for (index, behavior) in library.behaviors.iter().enumerate() {
        for variant in &behavior.variants {
            add_variant(&declared, &mut code, index, variant)
                .map_err(|cause| format!("in `{}`, {cause}", behavior.name))?;
        }
    }
    Ok(code)
}

fn check_type(code: &Code, ty: Type) -> Checked<()> {
    match ty {
        Type::Enum(index) => item(&code.enums, index as usize, "enum").map(drop),
        Type::Handle(index) => item(&code.handles, index as usize, "handle").map(drop),
        _ => Ok(()),
    }
}

fn check_descriptor(code: &Code, (category, descriptor): (u32, u32)) -> Checked<()> {
    let category = item(&code.categories, category as usize, "category")?;
    item(&category.parents, descriptor as usize, "descriptor").map(drop)
}

fn layout(code: &Code, mut layout: Layout, added: &[Variable], is_global: bool) -> Checked<Layout> {
    for Variable { name, ty, value } in added {
        check_type(code, *ty)?;
        let first = code.convert(value.value(code), *ty).map_err(|it| it.to_string())?;
        layout.add(name, is_global, *ty, first);
    }
    Ok(layout)
}

fn category(code: &Code, stored: &super::Category) -> Checked<code::Category> {
    let (index, parents) = (code.categories.len(), stored.parents.clone());
    let slot = item(&code.globals.variables, stored.global, "global")?.1;
    let is_tree = parents.iter().enumerate().all(|(child, it)| (*it as usize) < child.max(1));
    let fits =
        slot.ty == Type::Enum(index as u32) && code.enums[index].values.len() == parents.len();
    require(is_tree && fits, "a category does not fit its enum")?;
    let reader = Reader { code, locals: &Layout::default() };
    let rule = |(descriptor, formula): &(u32, _)| {
        item(&parents, *descriptor as usize, "descriptor")?;
        let rule = reader.formula(formula, Type::Bool)?.expr;
        let is_circular = rule.any(&|op| matches!(op, Op::Descriptor(_) | Op::IsUnder(..)));
        require(!is_circular, "a descriptor's rule reads a descriptor")?;
        Ok((*descriptor, rule))
    };
    let rules = stored.rules.iter().map(rule).collect::<Checked<_>>()?;
    Ok(code::Category { slot, parents, rules })
}

fn add_variant(declared: &Code, code: &mut Code, behavior: usize, stored: &Variant) -> Checked<()> {
    stored.when.iter().try_for_each(|it| check_descriptor(declared, *it))?;
    let parameters = declared.behaviors[behavior].parameters.clone();
    let variables = layout(declared, parameters, &stored.locals, false)?;
    let reader = Reader { code: declared, locals: &variables };
    let (variant, first_node, first_condition) =
        (code.variants.len() as u32, code.nodes.len() as u32, code.conditions.len() as u32);
    let node_at = |it: u32| item(&stored.nodes, it as usize, "node").map(|_| first_node + it);
    let mut exits = |exits: &[Connector]| -> Checked<Range<u32>> {
        let first = code.connectors.len() as u32;
        for Connector { id, bindings, interrupt, on, weight, to } in exits {
            let target = match *to {
                Target::Node(node) => code::Target::Node(node_at(node)?),
                Target::Condition(it) => item(&stored.conditions, it as usize, "condition")
                    .map(|_| code::Target::Condition(first_condition + it))?,
            };
            let weight = weight.as_ref().map(|it| reader.formula(it, Type::Float)).transpose()?;
            code.connectors.push(code::Connector {
                id: id.clone(),
                bindings: reader.bindings(bindings)?,
                interrupt: *interrupt,
                on: on.clone(),
                weight: weight.map(Box::new),
                target,
            });
        }
        Ok(first..code.connectors.len() as u32)
    };
    for it in &stored.nodes {
        code.nodes.push(code::Node {
            id: it.id.clone(),
            label: it.label.clone(),
            variant,
            kind: it.kind,
            steps: reader.steps_of(it)?,
            outcome: it.outcome.clone(),
            exits: exits(&it.exits)?,
        });
    }
    for it in &stored.conditions {
        code.conditions.push(code::Condition {
            id: it.id.clone(),
            label: it.label.clone(),
            bindings: reader.bindings(&it.bindings)?,
            test: reader.formula(&it.test, Type::Bool)?,
            choice: it.choice,
            exits: exits(&it.exits)?,
        });
    }
    code.behaviors[behavior].variants.push(variant);
    code.variants.push(code::Variant {
        behavior: behavior as u32,
        position: stored.position as usize,
        when: stored.when.clone(),
        nodes: first_node..code.nodes.len() as u32,
        initial: stored.initial.map(node_at).transpose()?,
        catch: stored.catch.map(node_at).transpose()?,
        always: stored.always.map(node_at).transpose()?,
        variables,
    });
    Ok(())
}

struct Reader<'a> {
    code: &'a Code,
    locals: &'a Layout,
}

fn takes_no_time(step: &StoredStep) -> bool {
    matches!(step, StoredStep::Bind { .. } | StoredStep::Do(_))
}

fn begins_a_round(step: &StoredStep) -> bool {
    matches!(step, StoredStep::Each { .. })
}

impl Reader<'_> {
    fn steps_of(&self, node: &Node) -> Checked<Vec<code::Step>> {
        let waits_at = node.steps.iter().position(|it| !takes_no_time(it));
        let fits = match (node.kind, &node.steps[waits_at.unwrap_or(0)..]) {
            (NodeKind::Compound, steps) => !steps.iter().any(begins_a_round),
            (NodeKind::Each, [StoredStep::Each { .. }, middle @ .., last]) => {
                middle.iter().all(takes_no_time) && !begins_a_round(last)
            }
            (NodeKind::Final, [])
            | (NodeKind::Lasting, [StoredStep::Start { .. } | StoredStep::Wait(_)])
            | (NodeKind::Call, [StoredStep::Call { .. }]) => true,
            (kind, _) => kind == NodeKind::Action && waits_at.is_none(),
        };
        require(fits && node.steps.len() <= MOST_STEPS, "a node's steps do not fit its kind")?;
        node.steps.iter().map(|it| self.step(it)).collect()
    }

    fn bindings(&self, steps: &[StoredStep]) -> Checked<Vec<code::Step>> {
        require(steps.iter().all(takes_no_time), "a binding takes time")?;
        steps.iter().map(|it| self.step(it)).collect()
    }

    fn step(&self, step: &StoredStep) -> Checked<code::Step> {
        Ok(match step {
            StoredStep::Bind { variable, value } => {
                let (name, slot) = self.variable(*variable)?.clone();
                code::Step::Bind(code::Binding { name, slot, value: self.formula(value, slot.ty)? })
            }
            StoredStep::Do(formula) => code::Step::Do(self.formula(formula, Type::Any)?),
            StoredStep::Start { function, arguments } => {
                let started = item(&self.code.functions, *function as usize, "function")?;
                require(started.is_lasting, "a node starts what is no lasting action")?;
                let arguments =
                    self.arguments(arguments, started.parameters.iter().map(|it| it.1))?;
                code::Step::Start { function: *function, arguments }
            }
            StoredStep::Wait(seconds) => code::Step::Wait(self.formula(seconds, Type::Float)?),
            &StoredStep::Each { ref list, given, order, position, forever, shuffle, resume } => {
                let slot = |reference: Reference, ty: Type| {
                    let slot = self.variable(reference)?.1;
                    require(slot.ty == ty, "an each step's variable has the wrong type")
                        .map(|()| slot)
                };
                code::Step::Each(Box::new(code::Each {
                    list: self.formula(list, Type::List)?,
                    given: slot(given, Type::List)?,
                    order: slot(order, Type::List)?,
                    position: slot(position, Type::Int)?,
                    forever,
                    shuffle,
                    resume,
                }))
            }
            StoredStep::Call { behavior, arguments, outputs } => {
                let callee = item(&self.code.behaviors, *behavior as usize, "behavior")?;
                let parameters = &callee.parameters.variables;
                let output = |(parameter, variable): &(usize, Reference)| {
                    let (name, slot) = self.variable(*variable)?.clone();
                    let parameter = item(parameters, *parameter, "parameter")?.1;
                    Ok(code::Output { parameter, name, slot })
                };
                code::Step::Call(code::Call {
                    behavior: *behavior,
                    arguments: self.arguments(arguments, parameters.iter().map(|it| it.1.ty))?,
                    outputs: outputs.iter().map(output).collect::<Checked<_>>()?,
                })
            }
        })
    }

    fn arguments(
        &self,
        given: &[super::Formula],
        types: impl ExactSizeIterator<Item = Type>,
    ) -> Checked<Vec<code::Formula>> {
        require(given.len() == types.len(), "a call has too many or too few arguments")?;
        given.iter().zip(types).map(|(it, ty)| self.formula(it, ty)).collect()
    }

    fn variable(&self, reference: Reference) -> Checked<&(String, Slot)> {
        match reference {
            Reference::Global(index) => item(&self.code.globals.variables, index, "global"),
            Reference::Local(index) => item(&self.locals.variables, index, "local"),
        }
    }
}
