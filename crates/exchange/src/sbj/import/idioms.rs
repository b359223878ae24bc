//! Rewrites what SimBionic's JavaScript only spells differently. It knows no types.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_model::Variable;
use sandtable_model::expression::{
    Binary, Call, Expr, ExprKind, Statement, TokenKind, parse_statements, quote_name, tokens,
};

use super::helpers;
use super::syntax::{as_built_in, built_in, first_outcome, print_unless_same, statements};
use super::variables::type_name;
use super::xml::Record;
use crate::sbj::vocabulary::{CORE, HELPERS, STANDARD, UNMATCHED};

const GIVE_AN_AGENT: [&str; 3] = ["CreateAgent", "Me", "MessageSender"];

/// Variables by name, each with our name for its type, or none if it is of a Java class.
type Variables = BTreeMap<String, Option<&'static str>>;

pub(super) struct Translator<'a> {
    behaviors: &'a BTreeSet<String>,
    globals: Variables,
    locals: Variables,
    temporaries: Vec<Variable>,
    pub foreign: BTreeSet<String>,
}

fn variables<'a>(records: impl IntoIterator<Item = Record<'a>>) -> Variables {
    records.into_iter().map(|it| (it.text("name"), type_name(&it.text("type")))).collect()
}

impl<'a> Translator<'a> {
    pub fn new(root: Record, behaviors: &'a BTreeSet<String>) -> Self {
        let records =
            root.filed("globals", "global").into_iter().chain(root.filed("constants", "constant"));
        let globals = variables(records.map(|(_, record)| record));
        Self {
            behaviors,
            globals,
            locals: BTreeMap::new(),
            temporaries: Vec::new(),
            foreign: BTreeSet::new(),
        }
    }

    pub fn enter(&mut self, behavior: Record, poly: Record) {
        self.locals =
            variables(behavior.all("parameters/param").into_iter().chain(poly.all("locals/local")));
    }

    pub fn take_temporaries(&mut self) -> Vec<Variable> {
        std::mem::take(&mut self.temporaries)
    }

    /// The text of a node or of a compound's step.
    pub fn action(&mut self, text: &str) -> String {
        if self.behaviors.contains(text) {
            return format!("{}()", quote_name(text));
        }
        let Some(mut statements) = self.translate(text) else { return self.keep(text.to_owned()) };
        self.assign_to_copies(&mut statements);
        for statement in &mut statements {
            if let Statement::Expr(value) = statement {
                *value = without_id(value.clone());
            }
        }
        print_unless_same(text, &statements)
    }

    /// An assignment lasts only until the end of its expression, so it goes to a copy.
    fn assign_to_copies(&mut self, statements: &mut [Statement]) {
        let mut copies: BTreeMap<String, String> = BTreeMap::new();
        for statement in statements {
            rename(statement.value_mut(), &copies);
            if let Statement::Binding(name, _) = statement {
                let copy = self.temporary(&name.text);
                copies.insert(std::mem::replace(&mut name.text, copy.clone()), copy);
            }
        }
    }

    /// A text that gives a value, as the bindings that its assignments become and then that value.
    fn bindings_and_value(&mut self, text: &str) -> Option<(Vec<String>, String)> {
        let mut statements = self.translate(text)?;
        self.assign_to_copies(&mut statements);
        let (mut bindings, mut values, mut last_copy) = (Vec::new(), Vec::new(), None);
        for statement in statements {
            match statement {
                Statement::Expr(value) => values.push(value),
                Statement::Binding(name, value) => {
                    values.push(value);
                    last_copy = Some(ExprKind::Name(name.text.clone()).into());
                    let value = in_turn(std::mem::take(&mut values))?;
                    bindings.push(Statement::Binding(name, value).to_string());
                }
            }
        }
        let value = in_turn(values).or(last_copy)?;
        Some((bindings, print_unless_same(text, &[Statement::Expr(value)])))
    }

    /// The text of a condition, whose assignments are added to its bindings.
    pub fn condition(&mut self, text: &str, bindings: &mut Vec<String>) -> String {
        let text = if text.is_empty() { "false" } else { text };
        let Some((copies, test)) = self.bindings_and_value(text) else {
            return self.keep(text.to_owned());
        };
        bindings.extend(copies);
        test
    }

    /// The text of a first value.
    pub fn value(&mut self, text: &str) -> String {
        match self.translate(text).and_then(last_value) {
            _ if text.is_empty() => String::new(),
            Some(value) => print_unless_same(text, &[Statement::Expr(value)]),
            None => self.keep(text.to_owned()),
        }
    }

    pub fn binding(&mut self, name: &str, text: &str) -> String {
        let is_number = matches!(self.type_of(name), Some(Some("int" | "float")));
        let name = quote_name(name);
        match self.bindings_and_value(if text.is_empty() { "null" } else { text }) {
            Some((mut bindings, mut value)) => {
                // A number is converted only if it is not null, and this one must not be evaluated twice to find out.
                if is_number && statements(&value).iter().any(|it| gives_an_operand(it.value())) {
                    let copy = quote_name(&self.temporary("value"));
                    bindings
                        .push(format!("{copy} = {}", std::mem::replace(&mut value, copy.clone())));
                }
                bindings.push(format!("{name} = {value}"));
                bindings.join("; ")
            }
            // Without the brackets, a second statement would read as a second binding.
            None if parse_statements(text).is_ok_and(|statements| statements.len() > 1) => {
                self.keep(format!("{name} = ({text})"))
            }
            None => self.keep(format!("{name} = {text}")),
        }
    }

    fn keep(&mut self, text: String) -> String {
        self.foreign.insert(text.clone());
        text
    }

    fn temporary(&mut self, original: &str) -> String {
        let mut name = format!("{original}_copy");
        while self.type_of(&name).is_some() {
            name.push('_');
        }
        if self.temporaries.iter().all(|it| it.name != name) {
            let help = format!("Stands in for {original} within one expression.");
            self.temporaries.push(Variable { help, ..Variable::new(&name, "any") });
        }
        name
    }

    fn translate(&self, text: &str) -> Option<Vec<Statement>> {
        let mut statements = parse_statements(&without_keywords(text)).ok()?;
        for statement in &mut statements {
            let value = statement.value_mut();
            *value = self.rewrite(value.clone())?;
        }
        Some(statements)
    }

    /// Gives none if any part needs Java, or more of JavaScript than we have.
    fn rewrite(&self, mut expression: Expr) -> Option<Expr> {
        match expression.kind {
            ExprKind::Call(call) => self.call(call),
            ExprKind::Member(of, name) => match (path(&of).as_deref(), name.text.as_str()) {
                (Some("Math" | "java.lang.Math"), "PI") => {
                    Some(ExprKind::Float(std::f64::consts::PI).into())
                }
                (_, "length") => Some(built_in("Length", vec![self.receiver(*of)?])),
                _ => None,
            },
            ExprKind::Name(name)
                if self.type_of(&name).is_none()
                    && ["undefined", "NaN", "Infinity"].contains(&name.as_str()) =>
            {
                let number = |value| Box::new(ExprKind::Int(value).into());
                let quotient = ExprKind::Binary(
                    Binary::Divide,
                    number((name == "Infinity").into()),
                    number(0),
                );
                Some(if name == "undefined" { ExprKind::Null } else { quotient }.into())
            }
            _ => {
                for child in expression.children_mut() {
                    *child = self.rewrite(child.clone())?;
                }
                Some(expression)
            }
        }
    }

    fn type_of(&self, name: &str) -> Option<Option<&'static str>> {
        self.locals.get(name).or(self.globals.get(name)).copied()
    }

    /// What stands before a dot, if it is a plain value and neither a Java class nor an object of one.
    fn receiver(&self, of: Expr) -> Option<Expr> {
        let is_java = |name| self.type_of(name).flatten().is_none();
        if of.as_name().is_some_and(is_java) { None } else { self.rewrite(of) }
    }

    fn call(&self, Call { receiver, name, arguments, .. }: Call) -> Option<Expr> {
        let mut arguments = arguments
            .into_iter()
            .map(|argument| self.rewrite(argument))
            .collect::<Option<Vec<_>>>()?;
        let full_name = match &receiver {
            None if self.behaviors.contains(&name.text) => {
                return Some(Expr::call(&name.text, arguments));
            }
            None => name.text.clone(),
            Some(of) => format!("{}.{}", path(of).unwrap_or_else(|| "?".into()), name.text),
        };
        if receiver.as_ref().is_some_and(|of| of.as_name() == Some(HELPERS)) {
            return helpers::call(&name.text, arguments);
        }
        let short_name = full_name.replace("java.util.", "").replace("java.lang.", "");
        if let Some((_, ours, agent_argument)) =
            CORE.iter().find(|(theirs, ..)| *theirs == full_name)
        {
            if let Some(id) = agent_argument.and_then(|index| arguments.get_mut(index)) {
                let agent = without_id(id.clone());
                *id = if agent == *id { built_in("Agent", vec![agent]) } else { agent };
            }
            let call = built_in(ours, arguments);
            return Some(if GIVE_AN_AGENT.contains(ours) {
                built_in("Int", vec![call])
            } else {
                call
            });
        }
        if let Some((_, ours, _)) = STANDARD
            .iter()
            .find(|(theirs, _, count)| *theirs == short_name && *count == arguments.len())
        {
            return Some(built_in(ours, arguments));
        }
        match (short_name.as_str(), arguments.as_slice(), receiver) {
            ("new.ArrayList" | "new.Vector", [] | [Expr { kind: ExprKind::Int(_), .. }], _) => {
                Some(ExprKind::List(vec![]).into())
            }
            ("new.ArrayList" | "new.Vector", [_], _)
            | ("Arrays.asList", [Expr { kind: ExprKind::List(_), .. }], _) => arguments.pop(),
            ("Arrays.asList", ..) => Some(ExprKind::List(arguments).into()),
            (_, _, None) => (!UNMATCHED.contains(&name.text.as_str()))
                .then(|| Expr::call(&name.text, arguments)),
            (_, _, Some(of)) => method(self.receiver(*of)?, &name.text, arguments),
        }
    }
}

fn method(of: Expr, name: &str, mut arguments: Vec<Expr>) -> Option<Expr> {
    match (name, arguments.pop().filter(|_| arguments.is_empty())) {
        _ if !arguments.is_empty() => None,
        ("toString", None) => Some(built_in("Text", vec![of])),
        ("size" | "length", None) => Some(built_in("Length", vec![of])),
        ("get", Some(index)) => Some(ExprKind::Index(Box::new(of), Box::new(index)).into()),
        ("equals", Some(other)) => {
            Some(ExprKind::Binary(Binary::Identical, Box::new(of), Box::new(other)).into())
        }
        _ => None,
    }
}

/// Whether its value may be that of one side of `&&` or `||`.
fn gives_an_operand(expression: &Expr) -> bool {
    matches!(expression.kind, ExprKind::Binary(Binary::And | Binary::Or, ..))
        || expression.children().into_iter().skip(first_outcome(expression)).any(gives_an_operand)
}

/// The agent itself, where an expression is only that agent's id.
fn without_id(expression: Expr) -> Expr {
    let inner = as_built_in(&expression)
        .filter(|call| call.name.text == "Int")
        .and_then(|call| call.arguments.first());
    inner.cloned().unwrap_or(expression)
}

/// Names joined by dots, such as `java.util`.
fn path(expression: &Expr) -> Option<String> {
    match &expression.kind {
        ExprKind::Name(name) => Some(name.clone()),
        ExprKind::Member(of, name) => Some(format!("{}.{}", path(of)?, name.text)),
        _ => None,
    }
}

/// Our parser has neither word, so `new X()` becomes the call `new.X()`, and `var` goes.
fn without_keywords(text: &str) -> String {
    let mut plain = text.to_owned();
    for pair in tokens(text).windows(2).rev() {
        match (&pair[0].kind, &pair[1].kind) {
            (TokenKind::Name(word), TokenKind::Name(_)) if word == "new" => {
                plain.insert(pair[0].span.end, '.')
            }
            (TokenKind::Name(word), TokenKind::Name(_)) if word == "var" => {
                plain.replace_range(pair[0].span.clone(), "")
            }
            _ => {}
        }
    }
    plain
}

fn rename(expression: &mut Expr, names: &BTreeMap<String, String>) {
    let is_built_in = as_built_in(expression).is_some();
    if let ExprKind::Name(name) = &mut expression.kind {
        *name = names.get(name).unwrap_or(name).clone();
    }
    expression
        .children_mut()
        .into_iter()
        .skip(is_built_in.into())
        .for_each(|child| rename(child, names));
}

/// A list of statements has the value of its last.
fn last_value(statements: Vec<Statement>) -> Option<Expr> {
    let plain = |statement| {
        if let Statement::Expr(expression) = statement { Some(expression) } else { None }
    };
    in_turn(statements.into_iter().map(plain).collect::<Option<_>>()?)
}

fn in_turn(mut parts: Vec<Expr>) -> Option<Expr> {
    if parts.len() > 1 { Some(ExprKind::Sequence(parts).into()) } else { parts.pop() }
}
