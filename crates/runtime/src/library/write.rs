//! From a program to its file's form.

use std::ops::Range;

use super::{
    Behavior, Category, Condition, Connector, EventType, Formula, Function, Instruction, Library,
    Node, Op, Population, Reference, StoredStep, Target, VERSION, Variable, Variant,
};
use crate::Value;
use crate::code::{self, Code, Expr, Layout, Operator, Slot};
use crate::saved::SavedValue;

/// `numbers` has the number under which each function is called. Without it they keep their own.
pub(super) fn library(code: &Code, numbers: &[u32]) -> Library {
    let outside =
        Writer { code, numbers, locals: &Layout::default(), first_node: 0, conditions: Vec::new() };
    let function = |it: &code::Function| Function {
        name: it.name.clone(),
        parameters: it.parameters.clone(),
        returns: it.returns,
        lasting: it.is_lasting,
    };
    let shared = |it: &code::Shared| super::Shared {
        group: it.group.clone(),
        variable: Variable {
            name: it.name.clone(),
            ty: it.ty,
            value: SavedValue::of(code, &it.first),
        },
        formerly: it.formerly.clone(),
    };
    let event = |it: &code::EventType| EventType {
        name: it.name.clone(),
        parameters: variables(code, &it.parameters, 0),
        keeps: it.keeps,
    };
    let first_value = |(slot, formula): &(Slot, Expr)| {
        (position(&code.globals, *slot), outside.expression("", formula))
    };
    let category = |it: &code::Category| Category {
        global: position(&code.globals, it.slot),
        parents: it.parents.clone(),
        rules: it.rules.iter().map(|(of, rule)| (*of, outside.expression("", rule))).collect(),
    };
    let population = |it: &code::Population| Population {
        name: it.name.clone(),
        spreads: it.spreads.clone(),
        parts: it.parts.iter().map(|(part, weight)| (part.name.clone(), *weight)).collect(),
        descriptors: it
            .descriptors
            .iter()
            .map(|it| (it.0.clone(), SavedValue::of(code, &it.1)))
            .collect(),
    };
    let behavior = |it: &code::Behavior| Behavior {
        name: it.name.clone(),
        mode: it.mode,
        interruptible: it.interruptible,
        parameters: variables(code, &it.parameters, 0),
        variants: it
            .variants
            .iter()
            .map(|it| variant(code, numbers, &code.variants[*it as usize]))
            .collect(),
    };
    Library {
        sandtable_library: VERSION,
        checksum: String::new(),
        rules: code.rules.clone(),
        enums: code.enums.clone(),
        handles: code.handles.clone(),
        functions: code.functions.iter().map(function).collect(),
        events: code.events.iter().map(event).collect(),
        shared: code.shared.iter().map(shared).collect(),
        globals: variables(code, &code.globals, 0),
        first_values: code.first_values.iter().map(first_value).collect(),
        categories: code.categories.iter().map(category).collect(),
        populations: code.populations.iter().map(population).collect(),
        behaviors: code.behaviors.iter().map(behavior).collect(),
        renamed: code.renamed.clone(),
    }
}

fn variables(code: &Code, layout: &Layout, skipped: usize) -> Vec<Variable> {
    let variable = |(name, slot): &(String, Slot)| Variable {
        name: name.clone(),
        ty: slot.ty,
        value: SavedValue::of(code, &layout.first_value(*slot)),
    };
    layout.variables.iter().skip(skipped).map(variable).collect()
}

fn position(layout: &Layout, slot: Slot) -> usize {
    layout.variables.iter().position(|it| it.1 == slot).expect("a slot is from its layout")
}

fn variant(code: &Code, numbers: &[u32], variant: &code::Variant) -> Variant {
    let first_node = variant.nodes.start;
    let mut writer =
        Writer { code, numbers, locals: &variant.variables, first_node, conditions: Vec::new() };
    let node = |it: &code::Node| Node {
        id: it.id.clone(),
        label: it.label.clone(),
        kind: it.kind,
        steps: writer.steps(&it.steps),
        outcome: it.outcome.clone(),
        exits: writer.exits(&it.exits),
    };
    let nodes = variant.nodes.clone().map(|it| code.node(it)).map(node).collect();
    let mut conditions = Vec::new();
    while let Some(index) = writer.conditions.get(conditions.len()) {
        let it = &code.conditions[*index as usize];
        conditions.push(Condition {
            id: it.id.clone(),
            label: it.label.clone(),
            bindings: writer.steps(&it.bindings),
            test: writer.formula(&it.test),
            choice: it.choice,
            exits: writer.exits(&it.exits),
        });
    }
    let [initial, catch, always] =
        [variant.initial, variant.catch, variant.always].map(|it| Some(it? - first_node));
    let parameters = code.behavior_of(variant).parameters.variables.len();
    Variant {
        position: variant.position as u32,
        when: variant.when.clone(),
        locals: variables(code, &variant.variables, parameters),
        initial,
        catch,
        always,
        nodes,
        conditions,
    }
}

struct Writer<'a> {
    code: &'a Code,
    numbers: &'a [u32],
    locals: &'a Layout,
    first_node: u32,
    /// The conditions that a connector has led to so far.
    conditions: Vec<u32>,
}

impl Writer<'_> {
    fn number_of(&self, function: u32) -> u32 {
        self.numbers.get(function as usize).copied().unwrap_or(function)
    }

    fn exits(&mut self, exits: &Range<u32>) -> Vec<Connector> {
        let code = self.code;
        let connector = |it: &code::Connector| Connector {
            id: it.id.clone(),
            bindings: self.steps(&it.bindings),
            interrupt: it.interrupt,
            on: it.on.clone(),
            weight: it.weight.as_ref().map(|weight| self.formula(weight)),
            to: self.target(it.target),
        };
        exits.clone().map(|it| &code.connectors[it as usize]).map(connector).collect()
    }

    fn target(&mut self, target: code::Target) -> Target {
        match target {
            code::Target::Node(node) => Target::Node(node - self.first_node),
            code::Target::Condition(condition) => {
                let known = self.conditions.iter().position(|it| *it == condition);
                Target::Condition(known.unwrap_or_else(|| {
                    self.conditions.push(condition);
                    self.conditions.len() - 1
                }) as u32)
            }
        }
    }

    fn steps(&self, steps: &[code::Step]) -> Vec<StoredStep> {
        let all = |them: &[code::Formula]| them.iter().map(|it| self.formula(it)).collect();
        let step = |step: &code::Step| match step {
            code::Step::Bind(it) => StoredStep::Bind {
                variable: self.reference(it.slot),
                value: self.formula(&it.value),
            },
            code::Step::Do(formula) => StoredStep::Do(self.formula(formula)),
            code::Step::Start { function, arguments } => {
                StoredStep::Start { function: self.number_of(*function), arguments: all(arguments) }
            }
            code::Step::Wait(seconds) => StoredStep::Wait(self.formula(seconds)),
            code::Step::Each(each) => StoredStep::Each {
                list: self.formula(&each.list),
                given: self.reference(each.given),
                order: self.reference(each.order),
                position: self.reference(each.position),
                forever: each.forever,
                shuffle: each.shuffle,
                resume: each.resume,
            },
            code::Step::Call(call) => {
                let parameters = &self.code.behaviors[call.behavior as usize].parameters;
                let output = |it: &code::Output| {
                    (position(parameters, it.parameter), self.reference(it.slot))
                };
                StoredStep::Call {
                    behavior: call.behavior,
                    arguments: all(&call.arguments),
                    outputs: call.outputs.iter().map(output).collect(),
                }
            }
        };
        steps.iter().map(step).collect()
    }

    fn reference(&self, slot: Slot) -> Reference {
        match slot.is_global {
            true => Reference::Global(position(&self.code.globals, slot)),
            false => Reference::Local(position(self.locals, slot)),
        }
    }

    fn formula(&self, formula: &code::Formula) -> Formula {
        self.expression(&formula.text, &formula.expr)
    }

    fn expression(&self, text: &str, expr: &Expr) -> Formula {
        let mut formula = Formula { text: text.to_owned(), code: Vec::new() };
        self.append(expr, &mut formula);
        formula
    }

    fn append(&self, expr: &Expr, formula: &mut Formula) {
        expr.operands().iter().for_each(|operand| self.append(operand, formula));
        let Range { start, end } = expr.span;
        let span = (start < end && !formula.text.is_empty()).then_some((start, end));
        let (op, operands) = (self.op(expr), expr.operands().len());
        formula.code.push(Instruction { op, ty: expr.ty, operands, span });
    }

    fn op(&self, expr: &Expr) -> Op {
        let constant = |value: &Value| Op::Constant { value: SavedValue::of(self.code, value) };
        match &expr.op {
            code::Op::Number(number) => constant(&Value::from_number(*number, expr.ty)),
            code::Op::Constant(value) => constant(value),
            code::Op::Variable(slot) => Op::Variable { variable: self.reference(*slot) },
            &code::Op::Descriptor(category) => Op::Descriptor { category },
            &code::Op::IsUnder(category, descriptor) => Op::IsUnder { category, descriptor },
            code::Op::Arithmetic(it, _) => Op::Arithmetic { name: format!("{it:?}") },
            code::Op::Compare(it, _) => Op::Compare { name: format!("{it:?}") },
            code::Op::Dynamic(operator, _) => Op::Dynamic {
                name: match operator {
                    Operator::Arithmetic(it) => format!("{it:?}"),
                    Operator::Compare(it) => format!("{it:?}"),
                    Operator::Identical => format!("{operator:?}"),
                },
            },
            code::Op::Not(_) => Op::Not,
            code::Op::And(_) => Op::And,
            code::Op::Or(_) => Op::Or,
            code::Op::Choice(_) => Op::Choice,
            code::Op::Sequence(_) => Op::Sequence,
            code::Op::List(_) => Op::List,
            code::Op::Convert(_) => Op::Convert,
            code::Op::Pure(it, _) => Op::Pure { name: format!("{it:?}") },
            code::Op::Core(it, _) => Op::Core { name: format!("{it:?}") },
            &code::Op::Host(function, _) => Op::Host { function: self.number_of(function) },
            code::Op::Over(it, _) => Op::Over { name: format!("{it:?}") },
            code::Op::Item => Op::Item,
            code::Op::Watch(..) => unreachable!("a watch is never part of a program"),
            code::Op::Broken(message) => Op::Broken { message: message.clone() },
        }
    }
}
