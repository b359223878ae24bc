//! Turns each chart into the runtime's nodes, conditions and connectors.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sandtable_model::{
    self as model, Behavior, Element, ElementKind, Place, Problem, Project, did_you_mean,
};
use sandtable_runtime::code::{
    Code, Condition, Connector, Expr, Formula, Node, NodeKind, Op, Step, Target, Type, Variant,
};

use crate::declare::duplicate;
use crate::{Role, Scope, Symbols};

/// A frame counts its node's steps in 16 bits.
const MOST_STEPS: usize = 10_000;

/// A program, with the place in the project of each of its parts.
pub(crate) struct Lowered {
    pub code: Code,
    pub behaviors: Vec<Place>,
    pub variants: Vec<Place>,
    pub nodes: Vec<Place>,
    pub conditions: Vec<Place>,
    pub connectors: Vec<Place>,
}

pub(crate) fn lower(project: &Project, symbols: &Symbols, problems: &mut Vec<Problem>) -> Lowered {
    let code = symbols.code.clone();
    let behaviors = vec![Place::default(); code.behaviors.len()];
    let mut lowered = Lowered {
        code,
        behaviors,
        variants: vec![],
        nodes: vec![],
        conditions: vec![],
        connectors: vec![],
    };
    for (path, behavior) in project.behaviors_by_precedence() {
        let is_first_of_its_name = |index: &u32| lowered.behaviors[*index as usize].file.is_empty();
        let Some(index) =
            symbols.code.find_behavior(&behavior.name).ok().filter(is_first_of_its_name)
        else {
            continue;
        };
        lowered.behaviors[index as usize] = Place::file(path);
        let mut variants = Vec::new();
        for (position, source) in behavior.variants.iter().enumerate() {
            let place = Place::file(path).item("variants", position);
            let scope = Scope::declaring(symbols, behavior, source, &place, problems);
            let lowering = Lowering {
                lowered: &mut lowered,
                problems,
                scope,
                behavior,
                source,
                place,
                targets: BTreeMap::new(),
            };
            variants.extend(lowering.variant(index, position, symbols));
        }
        let code = &mut lowered.code;
        variants
            .sort_by_cached_key(|variant| Reverse(depths(code, &code.variants[*variant as usize])));
        code.behaviors[index as usize].variants = variants;
    }
    lowered
}

/// How deep a variant's descriptor lies in each category. The greatest wins, the first category deciding.
fn depths(code: &Code, variant: &Variant) -> Vec<usize> {
    let mut depths = vec![0; code.categories.len()];
    for &(category, descriptor) in &variant.when {
        let parents = &code.categories[category as usize].parents;
        let ancestry =
            std::iter::successors(Some(descriptor), |at| (*at != 0).then(|| parents[*at as usize]));
        depths[category as usize] = ancestry.count() - 1;
    }
    depths
}

fn broken(message: String, ty: Type) -> Formula {
    Formula { text: "".into(), expr: Expr::new(Op::Broken(message), ty) }
}

struct Lowering<'a> {
    lowered: &'a mut Lowered,
    problems: &'a mut Vec<Problem>,
    scope: Scope<'a>,
    behavior: &'a Behavior,
    source: &'a model::Variant,
    place: Place,
    targets: BTreeMap<&'a str, Target>,
}

impl<'a> Lowering<'a> {
    /// Gives the variant's index, unless it names a descriptor that does not exist and so fits no agent.
    fn variant(mut self, behavior: u32, position: usize, symbols: &Symbols) -> Option<u32> {
        let first_node = self.lowered.code.nodes.len() as u32;
        for (index, element) in self.source.elements.iter().enumerate() {
            self.element(element, self.place.item("elements", index));
        }
        self.connectors();
        let when = self.descriptors(symbols);
        let always = self.always();
        let variant = Variant {
            behavior,
            position,
            when: when.clone().unwrap_or_default(),
            nodes: first_node..self.lowered.code.nodes.len() as u32,
            initial: self.marked("initial", &self.source.initial),
            catch: self.marked("catch", &self.source.catch),
            always,
            variables: std::mem::take(&mut self.scope.locals),
        };
        if self.source.initial.is_none() {
            let cause = format!("`{}` has no initial node, so it cannot start", self.behavior.name);
            let remedy = "Mark one of its nodes as `initial`.";
            self.problems.push(Problem::error(
                "no-initial-node",
                self.place.field("elements"),
                cause,
                remedy,
            ));
        }
        self.lowered.code.variants.push(variant);
        self.lowered.variants.push(self.place);
        when.map(|_| self.lowered.variants.len() as u32 - 1)
    }

    fn descriptors(&mut self, symbols: &Symbols) -> Option<Vec<(u32, u32)>> {
        let categories = &symbols.code.enums[..symbols.code.categories.len()];
        let mut find = |(category, descriptor): (&String, &String)| {
            let (cause, remedy) = match categories.iter().position(|it| it.name == *category) {
                Some(index) => {
                    let names = symbols.choices_of(Type::Enum(index as u32));
                    if let Some(position) = names.iter().position(|name| name == descriptor) {
                        return Some((index as u32, position as u32));
                    }
                    let remedy = did_you_mean(
                        descriptor,
                        names.iter().map(String::as_str),
                        "Add it to that category.",
                    );
                    (format!("`{category}` has no descriptor `{descriptor}`"), remedy)
                }
                None => {
                    let names = categories.iter().map(|it| it.name.as_str());
                    (
                        format!("there is no category `{category}`"),
                        did_you_mean(category, names, "Add it to the descriptors."),
                    )
                }
            };
            self.problems.push(Problem::error(
                "unknown-name",
                self.place.entry("when", category),
                cause,
                remedy,
            ));
            None
        };
        let found: Vec<_> = self.source.when.iter().map(&mut find).collect();
        let mut when: Vec<(u32, u32)> = found.into_iter().collect::<Option<_>>()?;
        when.retain(|(_, descriptor)| *descriptor != 0);
        when.sort_unstable();
        Some(when)
    }

    fn element(&mut self, element: &'a Element, place: Place) {
        if self.targets.contains_key(element.id.as_str()) {
            return self.problems.push(duplicate(&element.id, place.field("id")));
        }
        self.scope.enter(&element.id);
        let (id, label) = (element.id.clone(), element.label());
        let mut steps = Vec::new();
        let kind = match &element.kind {
            ElementKind::Note(_) => return,
            ElementKind::Condition(text) => {
                let bindings = self.bindings(&element.bindings, &place);
                let test = self.scope.test(text, Role::Condition);
                self.scope.report(&place.field("if"), self.problems);
                self.targets
                    .insert(&element.id, Target::Condition(self.lowered.conditions.len() as u32));
                self.lowered.code.conditions.push(Condition {
                    id,
                    label,
                    bindings,
                    test,
                    exits: 0..0,
                });
                return self.lowered.conditions.push(place);
            }
            ElementKind::Final => NodeKind::Final,
            ElementKind::Compound(texts) => {
                for (index, text) in texts.iter().enumerate() {
                    steps.extend(self.steps(text, Role::Step, place.item("steps", index)));
                }
                NodeKind::Compound
            }
            ElementKind::Node(text) => {
                steps.extend(self.bindings(&element.bindings, &place));
                steps.extend(self.steps(text, Role::Node, place.field("do")));
                match steps.last() {
                    Some(Step::Call(_)) => NodeKind::Call,
                    Some(Step::Start { .. }) => NodeKind::Lasting,
                    _ => NodeKind::Action,
                }
            }
        };
        if steps.len() > MOST_STEPS {
            let cause = format!("this node has more than {MOST_STEPS} steps");
            self.problems.push(Problem::error(
                "wrong-count",
                place.clone(),
                &cause,
                "Split it into several nodes.",
            ));
            steps = vec![Step::Do(broken(cause, Type::Any))];
        }
        self.targets.insert(&element.id, Target::Node(self.lowered.nodes.len() as u32));
        let variant = self.lowered.variants.len() as u32;
        self.lowered.code.nodes.push(Node { id, label, variant, kind, steps, exits: 0..0 });
        self.lowered.nodes.push(place);
    }

    fn steps(&mut self, text: &str, role: Role, place: Place) -> Vec<Step> {
        let steps = self.scope.steps(text, role);
        self.scope.report(&place, self.problems);
        steps
    }

    fn bindings(&mut self, texts: &[String], owner: &Place) -> Vec<Step> {
        texts
            .iter()
            .enumerate()
            .flat_map(|(index, text)| {
                self.steps(text, Role::Binding, owner.item("bindings", index))
            })
            .collect()
    }

    /// Lays out the connectors so that those of one source stand together, in their order.
    fn connectors(&mut self) {
        let mut found = Vec::new();
        for (index, source) in self.source.connectors.iter().enumerate() {
            let place = self.place.item("connectors", index);
            self.scope.enter(&source.id);
            let bindings = self.bindings(&source.bindings, &place);
            let from = self.find(&source.from, place.field("from"));
            let target = self
                .find(&source.to, place.field("to"))
                .or_else(|| from.and_then(|_| self.missing_end(source, &place)));
            if let (Some(from), Some(target)) = (from, target) {
                found.push((
                    from,
                    Connector {
                        id: source.id.clone(),
                        bindings,
                        interrupt: source.interrupt,
                        target,
                    },
                    place,
                ));
            }
        }
        found.sort_by_key(|(from, ..)| *from);
        let code = &mut self.lowered.code;
        for (from, connector, place) in found {
            let next = code.connectors.len() as u32;
            let exits = match from {
                Target::Node(node) => &mut code.nodes[node as usize].exits,
                Target::Condition(condition) => &mut code.conditions[condition as usize].exits,
            };
            *exits = if exits.end == 0 { next } else { exits.start }..next + 1;
            code.connectors.push(connector);
            self.lowered.connectors.push(place);
        }
    }

    fn find(&mut self, id: &str, place: Place) -> Option<Target> {
        let target = self.targets.get(id).copied();
        if target.is_none() {
            let remedy = did_you_mean(
                id,
                self.targets.keys().copied(),
                "Give the id of one of this variant's elements.",
            );
            let cause = format!("there is no node or condition with the id `{id}`");
            self.problems.push(Problem::error("unknown-name", place, cause, remedy));
        }
        target
    }

    /// One that does not exist becomes a node that raises the error, or its block would be skipped in silence.
    fn always(&mut self) -> Option<u32> {
        let id = self.source.always.clone()?;
        self.marked("always", &self.source.always).or_else(|| {
            let steps = vec![Step::Do(broken(self.problems.last()?.cause.clone(), Type::Any))];
            let variant = self.lowered.variants.len() as u32;
            self.lowered.code.nodes.push(Node {
                label: id.clone(),
                id,
                variant,
                kind: NodeKind::Action,
                steps,
                exits: 0..0,
            });
            self.lowered.nodes.push(self.place.field("always"));
            Some(self.lowered.nodes.len() as u32 - 1)
        })
    }

    /// Stands in for the end of a connector that was just found missing, and raises that error when it is tried.
    fn missing_end(&mut self, connector: &model::Connector, place: &Place) -> Option<Target> {
        let test = broken(self.problems.last()?.cause.clone(), Type::Bool);
        let (id, label) = (connector.id.clone(), connector.to.clone());
        self.lowered.code.conditions.push(Condition {
            id,
            label,
            bindings: Vec::new(),
            test,
            exits: 0..0,
        });
        self.lowered.conditions.push(place.field("to"));
        Some(Target::Condition(self.lowered.conditions.len() as u32 - 1))
    }

    fn marked(&mut self, mark: &'static str, id: &Option<String>) -> Option<u32> {
        let Target::Node(node) = self.find(id.as_deref()?, self.place.field(mark))? else {
            let cause = format!("the {mark} node is a condition, where execution cannot rest");
            let remedy = "Put a node before the condition, and mark that.";
            self.problems.push(Problem::error("wrong-type", self.place.field(mark), cause, remedy));
            return None;
        };
        Some(node)
    }
}
