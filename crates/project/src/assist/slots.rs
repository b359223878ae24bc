//! What can fill one slot of a sentence, so that a formula is built from menus.

mod forms;
mod names;
mod reading;
mod unfilled;

use std::ops::Range;

use sandtable_compiler::{Callable, CallableKind, ITEM, Parameter, Scope, Takes, Type, words};
use sandtable_model::expression::{
    Binary, Expr, ExprKind, Role, Statement, parse, parse_as_statements, parse_statements,
    quote_name, quote_text,
};
use sandtable_model::sentence::words_of;
use sandtable_model::{Catalog, Direction, Event, Group, Project, Scenario, phrase};

use crate::{Edit, Session};

use super::arguments::{call_templates, compared, event_argument, is_plain_words, zero};
use names::names_for;

/// One entry of a slot's menu.
#[derive(Clone, Debug, PartialEq)]
pub struct Filling {
    pub words: String,
    /// What kind of thing it is.
    pub kind: &'static str,
    /// The name of the function that it calls, if any.
    pub name: String,
    /// More to find it by, such as its help.
    pub keywords: String,
    /// The whole formula with this in the slot.
    pub formula: String,
    /// How many of its first bytes need nothing more. After those, a template may have left slots unfilled.
    pub settled: usize,
}

impl Filling {
    const NEW_EVENT: &str = "new event";
    const NEW_GROUP: &str = "new group";

    /// The edit that must come before it is chosen, if it names an event or a group that is yet to be declared.
    pub fn declaration(&self, session: &Session) -> Option<Edit> {
        let (path, name) = (session.home::<Catalog>(), self.name.clone());
        let mut catalog = session.project().get::<Catalog>(&path).cloned().unwrap_or_default();
        match self.kind {
            Self::NEW_EVENT => catalog.events.push(Event { name, ..Event::default() }),
            Self::NEW_GROUP => catalog.groups.push(Group { name, ..Group::default() }),
            _ => return None,
        }
        Some(Edit::SetCatalog { path, catalog })
    }
}

/// Part of a formula.
pub struct Slot<'a> {
    scope: Scope<'a>,
    text: &'a str,
    role: Role,
    bytes: Range<usize>,
    /// What is in it now, and what that is an operand or an argument of.
    content: Option<Expr>,
    parent: Option<Expr>,
    wanted: Wanted<'a>,
    /// The scenario whose test it is in. Without one, the agents of every scenario are offered.
    pub scenario: Option<&'a Scenario>,
}

#[derive(Clone, Copy)]
enum Wanted<'a> {
    /// An action or a behavior, as the whole of a node.
    Deed,
    /// A variable to write to.
    Variable(Type),
    Value(Type),
    Argument(&'a Callable, &'a Parameter),
    /// An event or a group, as the argument of this function.
    Event(&'a Callable),
    Group(&'a Callable),
}

impl<'a> Slot<'a> {
    /// The slot of these bytes of a text, if they are a whole expression, a bound name, or all of an empty text.
    pub fn at(
        mut scope: Scope<'a>,
        text: &'a str,
        role: Role,
        bytes: Range<usize>,
    ) -> Option<Self> {
        let whole = match role {
            _ if role.is_a_test() => Wanted::Value(Type::Bool),
            Role::List => Wanted::Value(Type::List),
            Role::Weight => Wanted::Value(Type::Float),
            Role::Per | Role::Watch => Wanted::Value(Type::Any),
            _ => Wanted::Deed,
        };
        let statements = parse_as_statements(text, role.is_a_test()).ok()?;
        let statement = statements.iter().find(|it| bytes.end <= it.value().span.end);
        let (path, outermost) = match statement {
            None if statements.is_empty() => (Vec::new(), whole),
            None => return None,
            Some(Statement::Binding(name, _)) if name.span == bytes => {
                (Vec::new(), Wanted::Variable(Type::Any))
            }
            Some(Statement::Binding(name, value)) => {
                let variable = scope.variables().find(|it| it.0 == name.text);
                (path_to(value, &bytes)?, Wanted::Value(variable.map_or(Type::Any, |it| it.1)))
            }
            Some(Statement::Expr(value)) => (path_to(value, &bytes)?, whole),
        };
        for pair in path.windows(2) {
            if let Some(list) = list_of_item(&scope, pair[0], pair[1]) {
                scope.know_item(Some(list));
            }
        }
        let wanted = match path[..] {
            [.., parent, content] => wanted_by(&mut scope, parent, content),
            _ => outermost,
        };
        let mut inward = path.into_iter().rev().cloned();
        Some(Self {
            role,
            scope,
            text,
            bytes,
            content: inward.next(),
            parent: inward.next(),
            wanted,
            scenario: None,
        })
    }

    /// What the author has typed, if it fits: a number, the numbers of a place, some words for a text, or a formula.
    pub fn typed(&mut self, typed: &str) -> Option<Filling> {
        let typed = typed.trim();
        // A whole element may name what is yet to be made.
        if self.text.trim().is_empty() && matches!(self.role, Role::Node | Role::Condition) {
            let formula = typed.to_owned();
            let filling = Filling {
                words: formula.clone(),
                settled: formula.len(),
                formula,
                ..self.filling("", "as typed", "")
            };
            let is_a_formula = !typed.contains(' ')
                || parse_statements(typed).is_ok()
                || typed.contains(['(', '=']);
            return (!typed.is_empty() && is_a_formula).then_some(filling);
        }
        if let Some(kind) = self.kind_to_declare(typed) {
            let name = typed.to_owned();
            return Some(Filling {
                words: format!("Declare {name}"),
                name,
                ..self.filling(&quote_name(typed), kind, "")
            });
        }
        let ty = self.value_type()?;
        let is_words =
            matches!(ty, Type::Text | Type::Any) && is_plain_words(&mut self.scope, typed);
        let numbers: Vec<&str> =
            typed.split([',', ' ', '(', ')']).filter(|it| !it.is_empty()).collect();
        let is_a_place = ty == Type::Vector && numbers.iter().all(|it| it.parse::<f64>().is_ok());
        let formula = match () {
            () if is_words => quote_text(typed),
            () if is_a_place => format!("Vector({})", numbers.join(", ")),
            () => typed.to_owned(),
        };
        let settled = self.bytes.start + formula.len();
        let filling = Filling { settled, ..self.filling(&formula, "as typed", "") };
        // Some functions ask more of an argument than its type, as `Is` does.
        let [before, after] =
            [self.text, &filling.formula].map(|it| self.scope.check(it, self.role).len());
        let fits = self.scope.fits(&parse(&formula).ok()?, ty)
            || (self.role == Role::Expectation && after == 0);
        (fits && after <= before).then_some(filling)
    }

    /// What a name would be declared as, if this slot takes an event or a group and nothing has that name yet.
    fn kind_to_declare(&self, name: &str) -> Option<&'static str> {
        let symbols = self.scope.symbols();
        let is_taken = symbols.event(name).is_some()
            || symbols.is_group(name)
            || symbols.callable(name).is_some();
        match self.wanted {
            _ if is_taken || !name.starts_with(char::is_alphabetic) || quote_name(name) != name => {
                None
            }
            _ if self.scope.variables().any(|(other, _)| other == name) => None,
            Wanted::Event(_) => Some(Filling::NEW_EVENT),
            Wanted::Group(_) => Some(Filling::NEW_GROUP),
            _ => None,
        }
    }

    /// Everything else that fits. The project's maps give the names of markers, doors and patrols.
    pub fn fillings(&self, project: &Project) -> Vec<Filling> {
        // The place that a template has left in it is not worth building on.
        let is_a_blank = self.is_unfilled()
            && self.value_type() == Some(Type::Vector)
            && !matches!(self.parent, Some(Expr { kind: ExprKind::List(_), .. }));
        let (symbols, mut all) =
            (self.scope.symbols(), if is_a_blank { Vec::new() } else { self.other_forms() });
        let ty = match self.wanted {
            Wanted::Event(function) => return self.events(function),
            Wanted::Group(function) => return self.groups(function),
            Wanted::Deed => None,
            Wanted::Variable(ty) | Wanted::Value(ty) => Some(ty),
            Wanted::Argument(_, parameter) => Some(parameter.ty),
        };
        let fits = |found: Type| {
            ty.is_some_and(|ty| {
                ty == found || ty == Type::Any || (ty, found) == (Type::Float, Type::Int)
            })
        };
        let takes_values = self.value_type().is_some();
        if let Some(ty) = ty.filter(|_| takes_values) {
            let flags =
                ["true", "false"].map(str::to_owned).into_iter().filter(|_| ty == Type::Bool);
            let choices = symbols.choices_of(ty).iter().map(|name| quote_name(name));
            all.extend(choices.chain(flags).map(|value| self.filling(&value, "value", "")));
        }
        if let Wanted::Argument(callable, parameter) = self.wanted {
            let slots = phrase::slots(&callable.phrase).filter(|it| it.name == parameter.name);
            let worded = |(value, words): (&str, &str)| Filling {
                words: words.to_owned(),
                ..self.filling(value, "value", "")
            };
            all.splice(..0, slots.flat_map(|it| it.wordings()).map(worded));
            let names = names_for(project, self, callable, parameter);
            all.extend(names.iter().map(|name| self.filling(name, "name", "")));
        }
        let is_test = ty == Some(Type::Bool) && takes_values;
        let variables = self.scope.variables().filter(|(name, _)| !symbols.is_group(name));
        let variables = variables.map(|(name, ty)| (name, quote_name(name), ty));
        let parts = symbols.events().filter(|_| takes_values).flat_map(|event| {
            event.parts().map(|(part, ty)| {
                (part, format!("{}.{}", quote_name(&event.name), quote_name(part)), ty)
            })
        });
        let mut of_events = Vec::new();
        for (is_a_part, (name, formula, found)) in
            variables.map(|it| (false, it)).chain(parts.map(|it| (true, it)))
        {
            // Nobody measures from an item to itself.
            let mut arguments =
                self.parent.iter().filter_map(Expr::as_call).flat_map(|it| &it.arguments);
            if name == ITEM && arguments.any(|it| it.as_name() == Some(ITEM)) {
                continue;
            }
            let formula = if fits(found) || ((name, found) == (ITEM, Type::Any) && takes_values) {
                Some(formula)
            } else {
                compared(symbols, &formula, found).filter(|_| is_test)
            };
            // An event's sender has a value only after that event, so it must not be the first thing on offer.
            let list = if is_a_part && name == Event::SENDER { &mut of_events } else { &mut all };
            // A sentence calls it "that corner" or the like.
            let keywords = if name == ITEM { "it that" } else { name };
            list.extend(formula.map(|it| self.template(&it, "variable", keywords)));
        }
        let mut callables: Vec<&Callable> = match self.role {
            Role::Expectation | Role::Watch => symbols.watchables().collect(),
            _ => symbols.callables().collect(),
        };
        callables.retain(|it| self.role == Role::Condition || !it.is_only_for_conditions());
        callables.sort_by_cached_key(|it| {
            let names_a_part = |only: &Parameter| {
                matches!(symbols.constraint(it, &only.name), Some(Takes::NameOf(_)))
            };
            let is_named = matches!(&it.parameters[..], [only] if names_a_part(only));
            let needs_more = it.parameters.iter().any(|parameter| parameter.default.is_none());
            (
                it.is_built_in(),
                it.kind != CallableKind::Behavior,
                ty.is_some() && needs_more && !is_named,
                !is_named || ty != Some(Type::Vector),
            )
        });
        for callable in callables {
            if let Some(ty) = self.value_type().filter(|_| callable.speaks_for_another()) {
                let whos = names_for(project, self, callable, &callable.parameters[0]);
                let calls = whos
                    .iter()
                    .map(|who| format!("{}({who}, {})", callable.name, zero(symbols, ty)));
                all.extend(calls.map(|call| self.template(&call, "another agent", &callable.help)));
                continue;
            }
            for call in self.calls_of(project, callable) {
                let found = match callable.kind {
                    CallableKind::Predicate(_) if !takes_values => None,
                    CallableKind::Predicate(found)
                        if fits(found)
                            || (callable.gives_an_item() && !is_test && ty != Some(Type::List)) =>
                    {
                        Some((call, "predicate"))
                    }
                    CallableKind::Predicate(found) => {
                        compared(symbols, &call, found).filter(|_| is_test).zip(Some("comparison"))
                    }
                    _ if ty.is_some() || self.role == Role::Binding => None,
                    CallableKind::Behavior => Some((call, "behavior")),
                    CallableKind::Action | CallableKind::LastingAction => Some((call, "action")),
                };
                all.extend(found.map(|(formula, kind)| Filling {
                    name: callable.name.clone(),
                    ..self.template(&formula, kind, &callable.help)
                }));
            }
        }
        if matches!(self.wanted, Wanted::Deed) {
            all.extend(self.bindings());
        }
        all.extend(of_events);
        all.retain(|filling| filling.formula != self.text);
        name_those_that_read_alike(&mut all);
        if ty == Some(Type::List) {
            let mut judge = self.scope.clone();
            all.retain(|it| it.kind == "list" || self.has_fitting_items(&mut judge, it));
        }
        all
    }

    /// Whether a list's items can go where they would. `Best` and `OneOf` pass one on to the slot round them.
    fn has_fitting_items(&self, judge: &mut Scope, list: &Filling) -> bool {
        let outer = self.parent.as_ref().map_or(self.bytes.start, |it| it.span.start);
        let mistakes = judge.check(&list.formula, self.role);
        !mistakes
            .iter()
            .any(|it| it.rule == "wrong-type" && [outer, self.bytes.start].contains(&it.span.start))
    }

    /// A binding for each variable that can be set here.
    fn bindings(&self) -> Vec<Filling> {
        let (symbols, mut judge) = (self.scope.symbols(), self.scope.clone());
        let texts = self
            .scope
            .variables()
            .map(|(name, ty)| format!("{} = {}", quote_name(name), zero(symbols, ty)));
        let allowed = texts.filter(|text| judge.check(text, self.role).is_empty());
        allowed.map(|text| self.template(&text, "binding", "remember store")).collect()
    }

    fn events(&self, function: &Callable) -> Vec<Filling> {
        let filling = |event: &Callable| Filling {
            words: event.name.clone(),
            ..self.filling(&event_argument(&self.scope, function, event), "event", &event.help)
        };
        self.scope.symbols().events().map(filling).collect()
    }

    /// The groups, and for `Send` whatever gives an agent too.
    fn groups(&self, function: &Callable) -> Vec<Filling> {
        let symbols = self.scope.symbols();
        let groups = symbols.groups().map(|name| self.filling(&quote_name(name), "group", ""));
        let variables = self
            .scope
            .variables()
            .filter(|(_, ty)| *ty == Type::Agent)
            .map(|(name, _)| quote_name(name));
        let senders =
            symbols.events().map(|event| format!("{}.{}", quote_name(&event.name), Event::SENDER));
        let predicates =
            symbols.callables().filter(|it| it.kind == CallableKind::Predicate(Type::Agent));
        let agents = variables
            .chain(senders)
            .chain(predicates.flat_map(|it| call_templates(&self.scope, it)));
        let agents = agents
            .filter(|_| function.sends_an_event())
            .map(|agent| self.template(&agent, "agent", ""));
        groups.chain(agents).collect()
    }

    /// The type of value that it takes, unless it takes a deed or only a variable.
    fn value_type(&self) -> Option<Type> {
        match self.wanted {
            Wanted::Value(ty) => Some(ty),
            Wanted::Argument(_, parameter) if parameter.direction == Direction::In => {
                Some(parameter.ty)
            }
            _ => None,
        }
    }

    /// A call for each name that a function of one name can take, as for each marker, or else one call to be filled in.
    fn calls_of(&self, project: &Project, callable: &Callable) -> Vec<String> {
        let names = match &callable.parameters[..] {
            [only]
                if only.ty == Type::Text
                    && (!callable.is_built_in() || callable.is_only_for_watching()) =>
            {
                names_for(project, self, callable, only)
            }
            [_, outcome] if outcome.name == "outcome" && callable.is_only_for_watching() => {
                let symbols = self.scope.symbols();
                let of = |behavior: &'a Callable| {
                    let outcomes = symbols.outcomes_of(&behavior.name).iter();
                    outcomes.map(|outcome| {
                        format!("{}, {}", quote_text(&behavior.name), quote_text(outcome))
                    })
                };
                symbols.callables().flat_map(of).collect()
            }
            _ => Vec::new(),
        };
        match names.is_empty() {
            true => call_templates(&self.scope, callable),
            false => {
                names.iter().map(|name| format!("{}({name})", quote_name(&callable.name))).collect()
            }
        }
    }

    fn filling(&self, content: &str, kind: &'static str, keywords: &str) -> Filling {
        let words =
            words::in_words(self.scope.symbols(), content, self.value_type() == Some(Type::Bool));
        Filling {
            words,
            kind,
            name: String::new(),
            keywords: keywords.to_owned(),
            formula: self.with(&self.bytes, content),
            settled: self.bytes.start + 1,
        }
    }

    /// The text with some of its bytes replaced. The new part gets brackets if its neighbours would pull it apart.
    fn with(&self, bytes: &Range<usize>, content: &str) -> String {
        let (before, after) = (&self.text[..bytes.start], &self.text[bytes.end..]);
        let plain = format!("{before}{content}{after}");
        let new = bytes.start..bytes.start + content.len();
        let is_whole = |statement: &Statement| match statement {
            Statement::Binding(name, _) if name.span == new => true,
            statement => path_to(statement.value(), &new).is_some(),
        };
        let operator = |it: &Expr| {
            if let ExprKind::Binary(operator, ..) = it.kind { Some(operator) } else { None }
        };
        let own = parse(content).ok().as_ref().and_then(operator);
        let is_a_series = matches!(own, Some(Binary::And | Binary::Or))
            && own == self.parent.as_ref().and_then(operator);
        match is_a_series || parse_statements(&plain).is_ok_and(|all| all.iter().any(is_whole)) {
            true => plain,
            false => format!("{before}({content}){after}"),
        }
    }
}

/// Gaps can make two functions read alike, so each of the two gets its name after its words.
fn name_those_that_read_alike(all: &mut [Filling]) {
    for later in 1..all.len() {
        let is_a_twin = |it: &Filling| it.words == all[later].words && it.name != all[later].name;
        if let Some(earlier) = all[..later].iter().position(is_a_twin) {
            for twin in [earlier, later] {
                let Filling { words, name, .. } = &mut all[twin];
                words.extend((!name.is_empty()).then(|| format!(" ({})", words_of(name))));
            }
        }
    }
}

/// The expressions from `outer` inward to the one that has exactly these bytes.
fn path_to<'e>(outer: &'e Expr, bytes: &Range<usize>) -> Option<Vec<&'e Expr>> {
    if outer.span == *bytes {
        return Some(vec![outer]);
    }
    let mut path = outer.children().into_iter().find_map(|child| path_to(child, bytes))?;
    path.insert(0, outer);
    Some(path)
}

/// The list, if a part is the argument that a function works out for each of a list's items.
fn list_of_item<'e>(scope: &Scope, parent: &'e Expr, part: &Expr) -> Option<&'e Expr> {
    let ExprKind::Call(call) = &parent.kind else { return None };
    let index = call.arguments.iter().position(|argument| std::ptr::eq(argument, part))?;
    scope.called_by(parent)?.has_an_item_in(index).then(|| &call.arguments[0])
}

fn wanted_by<'a>(scope: &mut Scope<'a>, parent: &Expr, content: &Expr) -> Wanted<'a> {
    let is_content = |other: &Expr| std::ptr::eq(other, content);
    let like = match &parent.kind {
        _ if scope.symbols().negated_by(parent).is_some() => return Wanted::Value(Type::Bool),
        ExprKind::Call(call) => {
            let callable =
                scope.symbols().event(&call.name.text).or_else(|| scope.called_by(parent));
            match callable.zip(call.arguments.iter().position(is_content)) {
                Some((callable, 1)) if callable.speaks_for_another() => content,
                Some((callable, index)) if callable.takes_an_event(index) => {
                    return Wanted::Event(callable);
                }
                Some((callable, index)) if callable.takes_a_group(index) => {
                    return Wanted::Group(callable);
                }
                Some((callable, index)) if let Some(parameter) = callable.parameters.get(index) => {
                    return Wanted::Argument(callable, parameter);
                }
                _ => content,
            }
        }
        ExprKind::Binary(Binary::And | Binary::Or, ..) => {
            return Wanted::Value(Type::Bool);
        }
        ExprKind::Choice(parts) if is_content(&parts[0]) => return Wanted::Value(Type::Bool),
        ExprKind::Binary(operator, left, right)
            if words::comparison(*operator).is_some() && is_content(right) =>
        {
            left
        }
        _ => content,
    };
    // Beside an operator, any number does as well as a whole one.
    let ty = scope.type_of(like).unwrap_or(Type::Any);
    Wanted::Value(if ty == Type::Int { Type::Float } else { ty })
}
