//! Turns each chart into the runtime's nodes, conditions and connectors.

mod pieces;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_model::expression::Role;
use sandtable_model::{
    self as model, Behavior, ChartEdit, Element, ElementId, ElementKind, Mark, NameKind, Place,
    Problem, Project, Remedy, did_you_mean,
};
use sandtable_runtime::code::{
    ChoiceBy, Code, Condition, Connector, Expr, Formula, Node, NodeKind, Op, Step, Target, Type,
    Variant,
};

use crate::generated::SourceMap;
use crate::mentions::{Owner, Unit};
use crate::repeats::duplicate;
use crate::{Scope, Symbols, each};
use pieces::{Counts, Source};
pub(crate) use pieces::{Lowered, Part, Piece};

/// A frame counts its node's steps in 16 bits.
const MOST_STEPS: usize = 10_000;

pub(crate) fn lower(project: &Project, symbols: &Symbols) -> Lowered {
    let (mut code, mut pieces) = (symbols.code.clone(), Vec::new());
    let mut is_lowered = vec![false; code.behaviors.len()];
    for (path, behavior) in project.behaviors_by_precedence() {
        if let Ok(index) = code.find_behavior(&behavior.name)
            && !std::mem::replace(&mut is_lowered[index as usize], true)
        {
            pieces.push(piece(&mut code, symbols, index, path, behavior));
        }
    }
    Lowered { code, pieces }
}

/// Lowers a project from an earlier program with the same symbols, given the behaviors that have been redrawn since, by path.
pub(crate) fn lower_again(
    (earlier, pieces): (&Code, &[Piece]),
    redrawn: &BTreeMap<&str, &Behavior>,
    symbols: &Symbols,
) -> Lowered {
    let mut code = symbols.code.clone();
    let renew = |old: &Piece| match redrawn.get(old.source.path.as_str()) {
        Some(behavior) => piece(&mut code, symbols, old.behavior, &old.source.path, behavior),
        None => old.copy(earlier, &mut code),
    };
    let pieces = pieces.iter().map(renew).collect();
    Lowered { code, pieces }
}

/// Adds a behavior's charts to the code.
fn piece(code: &mut Code, symbols: &Symbols, index: u32, path: &str, behavior: &Behavior) -> Piece {
    let start = Counts::of(code);
    let mut noted = Source { path: path.to_owned(), ..Source::default() };
    let mut mentions = Unit::new(Owner::Function(behavior.name.clone()));
    let mut variants = Vec::new();
    for (position, source) in behavior.variants.iter().enumerate() {
        let place = Place::file(path).item("variants", position);
        let scope = Scope::declaring(symbols, behavior, source, &place, &mut noted.problems);
        let lowering = Lowering {
            code,
            noted: &mut noted,
            mentions: &mut mentions,
            scope,
            behavior,
            source,
            position,
            place,
            targets: BTreeMap::new(),
        };
        variants.extend(lowering.variant(index, symbols));
    }
    variants.sort_by_cached_key(|variant| Reverse(depths(code, &code.variants[*variant as usize])));
    code.behaviors[index as usize].variants = variants;
    let (source, mentions) = (Arc::new(noted), Arc::new(mentions));
    Piece { behavior: index, start, end: Counts::of(code), source, mentions }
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

fn remedy_for_no_initial_node(variant: &model::Variant) -> Remedy {
    let remedy = Remedy::from("Mark one of its nodes as `initial`.");
    let is_entered =
        |id: &ElementId| variant.connectors.iter().any(|connector| connector.to == *id);
    let nodes = variant.elements.iter().filter(|element| element.is_node());
    let likeliest = nodes.min_by_key(|it| (it.is_final(), is_entered(&it.id)));
    let Some(node) = likeliest else { return remedy };
    let edit = ChartEdit::Mark(Mark::Initial, Some(node.id.clone()));
    remedy.with_fix(format!("Start at {}", node.label()), edit)
}

fn broken(message: String, ty: Type) -> Formula {
    Formula { text: "".into(), expr: Expr::new(Op::Broken(message), ty) }
}

struct Lowering<'a> {
    code: &'a mut Code,
    noted: &'a mut Source,
    mentions: &'a mut Unit,
    scope: Scope<'a>,
    behavior: &'a Behavior,
    source: &'a model::Variant,
    position: usize,
    place: Place,
    targets: BTreeMap<&'a ElementId, Target>,
}

impl<'a> Lowering<'a> {
    /// Gives the variant's index, unless it names a descriptor that does not exist and so fits no agent.
    fn variant(mut self, behavior: u32, symbols: &Symbols) -> Option<u32> {
        let first_node = self.code.nodes.len() as u32;
        for (index, element) in self.source.elements.iter().enumerate() {
            self.element(element, Part::Element(index));
        }
        self.connectors();
        self.mentions.callees.append(&mut self.scope.callees);
        let when = self.descriptors(symbols);
        let always = self.always();
        let variant = Variant {
            behavior,
            position: self.position,
            when: when.clone().unwrap_or_default(),
            nodes: first_node..self.code.nodes.len() as u32,
            initial: self.marked("initial", &self.source.initial),
            catch: self.marked("catch", &self.source.catch),
            always,
            variables: std::mem::take(&mut self.scope.locals),
        };
        if self.source.initial.is_none() {
            let cause = format!("`{}` has no initial node, so it cannot start", self.behavior.name);
            let remedy = remedy_for_no_initial_node(self.source);
            let place = self.place.field("elements");
            self.noted.problems.push(Problem::error("no-initial-node", place, cause, remedy));
        }
        self.code.variants.push(variant);
        when.map(|_| self.code.variants.len() as u32 - 1)
    }

    fn descriptors(&mut self, symbols: &Symbols) -> Option<Vec<(u32, u32)>> {
        let mut find = |(category, descriptor): (&String, &String)| {
            let report = |(cause, remedy)| {
                let place = self.place.entry("when", category);
                self.noted.problems.push(Problem::error("unknown-name", place, cause, remedy));
            };
            symbols.find_descriptor(category, descriptor).map_err(report).ok()
        };
        let found: Vec<_> = self.source.when.iter().map(&mut find).collect();
        let mut when: Vec<(u32, u32)> = found.into_iter().collect::<Option<_>>()?;
        when.retain(|(_, descriptor)| *descriptor != 0);
        when.sort_unstable();
        Some(when)
    }

    fn element(&mut self, element: &'a Element, part: Part) {
        if self.targets.contains_key(&element.id) {
            let place = self.place(part).field("id");
            return self.noted.problems.push(duplicate(&element.id, place));
        }
        self.scope.enter(&element.id);
        let (id, label) = (element.id.to_string(), element.label());
        let (mut steps, mut outcome) = (Vec::new(), None);
        let mut kind = match &element.kind {
            ElementKind::Note(_) => return,
            ElementKind::Condition(text) => {
                if !element.bindings.is_empty() {
                    self.scope.await_events_of(text);
                }
                let bindings = self.bindings_on_trial(&element.bindings, part);
                self.scope.awaited.clear();
                // A condition that picks an item needs no test, since it fails where there is none.
                let needs_no_test =
                    text.trim().is_empty() && bindings.iter().any(Step::picks_an_item);
                let test =
                    self.scope.test(if needs_no_test { "true" } else { text }, Role::Condition);
                self.report(part, |it| it.field("if"));
                let condition = Condition { id, label, bindings, test, choice: None, exits: 0..0 };
                return self.condition(element, condition, part);
            }
            ElementKind::Choice(by) => {
                let bindings = self.bindings_on_trial(&element.bindings, part);
                let test =
                    Formula { text: "".into(), expr: Expr::constant(true.into(), Type::Bool) };
                let choice = Some(match by {
                    model::ChoiceBy::Chance => ChoiceBy::Chance,
                    model::ChoiceBy::Score => ChoiceBy::Score,
                });
                return self.condition(
                    element,
                    Condition { id, label, bindings, test, choice, exits: 0..0 },
                    part,
                );
            }
            ElementKind::Final(named) => {
                outcome = (!named.is_empty()).then(|| named.as_str().into());
                NodeKind::Final
            }
            ElementKind::Each(each) => {
                steps = self.each(element, each, part);
                NodeKind::Each
            }
            ElementKind::Compound(texts) => {
                for (index, text) in texts.iter().enumerate() {
                    steps.extend(self.scope.steps(text, Role::Step));
                    self.report(part, |it| it.item("steps", index));
                }
                NodeKind::Compound
            }
            ElementKind::Node(text) => {
                steps = self.bindings(&element.bindings, part);
                steps.extend(self.scope.steps(text, Role::Node));
                self.report(part, |it| it.field("do"));
                match steps.last() {
                    Some(Step::Call(_)) => NodeKind::Call,
                    Some(Step::Start { .. } | Step::Wait(_)) => NodeKind::Lasting,
                    _ => NodeKind::Action,
                }
            }
        };
        if steps.len() > MOST_STEPS {
            let cause = format!("this node has more than {MOST_STEPS} steps");
            let place = part.within(&self.place);
            let remedy = "Split it into several nodes.";
            self.noted.problems.push(Problem::error("wrong-count", place, &cause, remedy));
            (kind, steps) = (NodeKind::Action, vec![Step::Do(broken(cause, Type::Any))]);
        }
        self.targets.insert(&element.id, Target::Node(self.code.nodes.len() as u32));
        let variant = self.code.variants.len() as u32;
        self.code.nodes.push(Node { id, label, variant, kind, steps, outcome, exits: 0..0 });
        self.noted.nodes.push((self.position, part));
    }

    fn condition(&mut self, element: &'a Element, condition: Condition, part: Part) {
        self.targets.insert(&element.id, Target::Condition(self.code.conditions.len() as u32));
        self.code.conditions.push(condition);
        self.noted.conditions.push((self.position, part));
    }

    /// An Each node's bindings, the step that begins a round, the step that binds the item, and what it does.
    fn each(&mut self, element: &Element, source: &model::Each, part: Part) -> Vec<Step> {
        let mut steps = self.bindings(&element.bindings, part);
        let prefix = match source.resume {
            true => each::global_prefix(self.behavior, self.source, &element.id),
            false => element.id.to_string(),
        };
        let round = self.scope.each_step(source, &prefix);
        self.report(part, |it| it.field("of"));
        let item = self.scope.item_step(source, &round);
        self.report(part, |it| it.field("item"));
        steps.extend([Step::Each(Box::new(round)), item]);
        steps.extend(self.scope.steps(&source.body, Role::Node));
        let takes_time =
            matches!(steps.last(), Some(Step::Call(_) | Step::Start { .. } | Step::Wait(_)));
        if source.forever && !takes_time && !self.scope.has_mistakes() {
            let cause = "this node repeats for ever, but what it does takes no time";
            let remedy = "End it with a call or a lasting action, or let it run once.";
            let place = self.place(part).field("forever");
            self.noted.problems.push(Problem::error("wrong-type", place, cause, remedy));
            steps.push(Step::Do(broken(cause.to_owned(), Type::Any)));
        }
        self.report(part, |it| it.field("do"));
        steps
    }

    /// The weight of a connector out of a choice. Without one, all have the same chance, or a score of 0.
    fn weight(
        &mut self,
        source: &model::Connector,
        from: Option<Target>,
        part: Part,
    ) -> Option<Box<Formula>> {
        let by = match from? {
            Target::Condition(index) => self.code.conditions[index as usize].choice,
            Target::Node(_) => None,
        };
        let text = match (by, source.weight.trim().is_empty()) {
            (None, true) => return None,
            (None, false) => {
                let remedy = Remedy::from("Put a choice before it, or take the weight away.")
                    .with_fix(
                        "Take the weight away",
                        ChartEdit::SetConnector(model::Connector {
                            weight: String::new(),
                            ..source.clone()
                        }),
                    );
                let cause =
                    "this weight counts for nothing, because the connector leaves no choice";
                let place = self.place(part).field("weight");
                self.noted.problems.push(Problem::warning("choice", place, cause, remedy));
                return None;
            }
            (Some(ChoiceBy::Chance), true) => "1",
            (Some(ChoiceBy::Score), true) => "0",
            (Some(_), false) => &source.weight,
        };
        let weight = self.scope.formula(text, Type::Float, Role::Weight, "a weight");
        self.report(part, |it| it.field("weight"));
        Some(Box::new(weight))
    }

    fn bindings_on_trial(&mut self, texts: &[String], owner: Part) -> Vec<Step> {
        self.scope.is_on_trial = true;
        let steps = self.bindings(texts, owner);
        self.scope.is_on_trial = false;
        steps
    }

    fn place(&self, part: Part) -> Place {
        part.within(&self.place)
    }

    /// Notes the mistakes and the flows in the last text, which `narrow` finds within its part.
    fn report(&mut self, part: Part, narrow: impl FnOnce(Place) -> Place) {
        if self.scope.has_findings() {
            let text = narrow(self.place(part));
            self.scope.report(&text, &mut self.noted.problems);
            self.mentions.flows.extend(self.scope.take_flows(&text));
        }
    }

    fn bindings(&mut self, texts: &[String], owner: Part) -> Vec<Step> {
        let mut steps = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            steps.extend(self.scope.steps(text, Role::Binding));
            self.report(owner, |it| it.item("bindings", index));
        }
        steps
    }

    /// Lays out the connectors so that those of one source stand together, in their order.
    fn connectors(&mut self) {
        let mut found = Vec::new();
        for (index, source) in self.source.connectors.iter().enumerate() {
            let part = Part::Connector(index);
            self.scope.enter(&source.id);
            let bindings = self.bindings_on_trial(&source.bindings, part);
            let from = self.find(&source.from, |it| part.within(it).field("from"));
            let target = self
                .find(&source.to, |it| Part::EndOfConnector(index).within(it))
                .or_else(|| from.and_then(|_| self.missing_end(source, index)));
            let weight = self.weight(source, from, part);
            if let (Some(from), Some(target)) = (from, target) {
                found.push((
                    from,
                    Connector {
                        id: source.id.to_string(),
                        bindings,
                        interrupt: source.interrupt,
                        on: (!source.on.is_empty()).then(|| source.on.as_str().into()),
                        weight,
                        target,
                    },
                    part,
                ));
            }
        }
        found.sort_by_key(|(from, ..)| *from);
        let code = &mut *self.code;
        for (from, connector, part) in found {
            let next = code.connectors.len() as u32;
            let exits = match from {
                Target::Node(node) => &mut code.nodes[node as usize].exits,
                Target::Condition(condition) => &mut code.conditions[condition as usize].exits,
            };
            *exits = if exits.end == 0 { next } else { exits.start }..next + 1;
            code.connectors.push(connector);
            self.noted.connectors.push((self.position, part));
        }
    }

    /// `place` leads from the variant to where the id is given.
    fn find(&mut self, id: &ElementId, place: impl FnOnce(&Place) -> Place) -> Option<Target> {
        let target = self.targets.get(id).copied();
        if target.is_none() {
            let remedy = did_you_mean(
                id,
                self.targets.keys().map(|id| id.as_str()),
                "Give the id of one of this variant's elements.",
            )
            .expecting(NameKind::Element);
            let cause = format!("there is no node or condition with the id `{id}`");
            let place = place(&self.place);
            self.noted.problems.push(Problem::error("unknown-name", place, cause, remedy));
        }
        target
    }

    /// The always node. One that does not exist becomes a node that raises the error, or its block would be skipped in silence.
    fn always(&mut self) -> Option<u32> {
        let id = self.source.always.as_ref()?.to_string();
        self.marked("always", &self.source.always).or_else(|| {
            let steps =
                vec![Step::Do(broken(self.noted.problems.last()?.cause.clone(), Type::Any))];
            let variant = self.code.variants.len() as u32;
            self.code.nodes.push(Node {
                label: id.clone(),
                id,
                variant,
                kind: NodeKind::Action,
                steps,
                outcome: None,
                exits: 0..0,
            });
            self.noted.nodes.push((self.position, Part::Always));
            Some(self.code.nodes.len() as u32 - 1)
        })
    }

    /// Stands in for the end of a connector that was just found missing, and raises that error when it is tried.
    fn missing_end(&mut self, connector: &model::Connector, index: usize) -> Option<Target> {
        let test = broken(self.noted.problems.last()?.cause.clone(), Type::Bool);
        let (id, label) = (connector.id.to_string(), connector.to.to_string());
        self.code.conditions.push(Condition {
            id,
            label,
            bindings: Vec::new(),
            test,
            choice: None,
            exits: 0..0,
        });
        self.noted.conditions.push((self.position, Part::EndOfConnector(index)));
        Some(Target::Condition(self.code.conditions.len() as u32 - 1))
    }

    fn marked(&mut self, mark: &'static str, id: &Option<ElementId>) -> Option<u32> {
        let Target::Node(node) = self.find(id.as_ref()?, |it| it.field(mark))? else {
            let cause = format!("the {mark} node is a condition, where execution cannot rest");
            let remedy = "Put a node before the condition, and mark that.";
            let place = self.place.field(mark);
            self.noted.problems.push(Problem::error("wrong-type", place, cause, remedy));
            return None;
        };
        Some(node)
    }
}

impl Lowered {
    /// Gives generated nodes and conditions words in place of the expressions that were written for them.
    pub fn label(&mut self, sources: &SourceMap) {
        for piece in &self.pieces {
            let nodes = self.code.nodes[piece.start.nodes as usize..].iter_mut();
            let nodes = nodes.map(|node| &mut node.label).zip(&piece.source.nodes);
            let conditions = self.code.conditions[piece.start.conditions as usize..].iter_mut();
            let conditions = conditions.map(|it| &mut it.label).zip(&piece.source.conditions);
            for (label, (_, part)) in nodes.chain(conditions) {
                if let Part::Element(index) = part
                    && let Some(words) = sources.label_of(&piece.source.path, *index)
                {
                    label.clone_from(words);
                }
            }
        }
    }
}
