//! Rewrites what SimBionic's JavaScript only spells differently. It knows no types.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_model::Variable;
use sandtable_model::expression::{
    Binary, Call, Expr, ExprKind, Name, Statement, TokenKind, parse_statements, quote_name, tokens,
};

use super::declarations::type_name;
use super::print;
use super::xml::Record;

/// SimBionic's core functions: its name, ours, and which argument is an agent's id.
const CORE: [(&str, &str, Option<usize>); 31] = [
    ("None", "None", None),
    ("If", "If", None),
    ("IsDone", "IsDone", None),
    ("Retry", "Retry", None),
    ("Resume", "Resume", None),
    ("Rethrow", "Rethrow", None),
    ("CreateEntity", "CreateAgent", None),
    ("DestroyEntity", "DestroyAgent", Some(0)),
    ("SetBehavior", "SetBehavior", Some(0)),
    ("PushBehavior", "PushBehavior", Some(0)),
    ("SetEntityGlobal", "SetAgentGlobal", Some(0)),
    ("SetUpdateFrequency", "SetUpdateFrequency", Some(1)),
    ("SetUpdatePriority", "SetUpdatePriority", Some(1)),
    ("GetEntityID", "Me", None),
    ("GetEntityName", "MyName", None),
    ("IsEntityFinished", "IsFinished", Some(0)),
    ("JoinGroup", "JoinGroup", None),
    ("QuitGroup", "LeaveGroup", None),
    ("DestroyGroup", "DestroyGroup", None),
    ("NumMembers", "GroupSize", None),
    ("SendGroupMsg", "SendToGroup", None),
    ("HasMsg", "HasMessage", None),
    ("NextMsg", "NextMessage", None),
    ("GetMsgType", "MessageType", None),
    ("GetMsgSender", "MessageSender", None),
    ("GetMsgData", "MessageData", None),
    ("CreateBBoard", "CreateBoard", None),
    ("DestroyBBoard", "DestroyBoard", None),
    ("IsBBoard", "HasBoard", None),
    ("PostBBoard", "PostToBoard", None),
    ("ReadBBoard", "ReadBoard", None),
];

const GIVE_AN_AGENT: [&str; 3] = ["CreateAgent", "Me", "MessageSender"];

/// JavaScript's own functions: its name, ours, and how many arguments make the two agree.
const STANDARD: [(&str, &str, usize); 18] = [
    ("Math.abs", "Abs", 1),
    ("Math.min", "Min", 2),
    ("Math.max", "Max", 2),
    ("Math.floor", "Floor", 1),
    ("Math.ceil", "Ceil", 1),
    ("Math.round", "Round", 1),
    ("Math.sqrt", "Sqrt", 1),
    ("Math.pow", "Pow", 2),
    ("Math.exp", "Exp", 1),
    ("Math.log", "Ln", 1),
    ("Math.sin", "Sin", 1),
    ("Math.cos", "Cos", 1),
    ("Math.atan2", "Atan2", 2),
    ("Math.random", "Random", 0),
    ("String", "Text", 1),
    ("String.valueOf", "Text", 1),
    ("Number", "Float", 1),
    ("Boolean", "Bool", 1),
];

/// Functions of JavaScript and SimBionic that we lack, and that no host would expect to be asked for.
const UNMATCHED: [&str; 6] = ["chooseDS", "eval", "parseInt", "parseFloat", "isNaN", "isFinite"];

/// Whether a function is SimBionic's or JavaScript's, and so not the host's.
pub(super) fn is_simbionics_own(name: &str) -> bool {
    CORE.iter().any(|(theirs, ..)| *theirs == name) || UNMATCHED.contains(&name)
}

/// One of our built-in functions. It is written as `Core.Name` until [`super::types`] knows that nothing hides it.
pub(super) fn built_in(name: &str, arguments: Vec<Expr>) -> Expr {
    let (receiver, name) = (
        Some(Box::new(ExprKind::Name("Core".into()).into())),
        Name { text: name.into(), span: 0..0 },
    );
    ExprKind::Call(Call { receiver, name, arguments }).into()
}

pub(super) fn as_built_in(expression: &Expr) -> Option<&Call> {
    let ExprKind::Call(call) = &expression.kind else { return None };
    (call.receiver.as_ref()?.as_name() == Some("Core")).then_some(call)
}

pub(super) struct Translator<'a> {
    behaviors: &'a BTreeSet<String>,
    /// Each variable in sight, with whether it is of a Java class.
    globals: BTreeMap<String, bool>,
    locals: BTreeMap<String, bool>,
    temporaries: Vec<Variable>,
    pub foreign: BTreeSet<String>,
}

fn variables<'a>(records: impl IntoIterator<Item = Record<'a>>) -> BTreeMap<String, bool> {
    records.into_iter().map(|it| (it.text("name"), type_name(&it.text("type")).is_none())).collect()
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
        // An assignment within an action lasts only until its end, so it goes to a copy.
        let mut copies: BTreeMap<String, String> = BTreeMap::new();
        for statement in &mut statements {
            let (Statement::Binding(_, value) | Statement::Expr(value)) = statement;
            rename(value, &copies);
            match statement {
                Statement::Binding(name, _) => {
                    let copy = self.temporary(&name.text);
                    copies.insert(std::mem::replace(&mut name.text, copy.clone()), copy);
                }
                Statement::Expr(value) => *value = without_id(value.clone()),
            }
        }
        print_unless_same(text, &statements)
    }

    /// The text of a condition or of a first value.
    pub fn value(&mut self, text: &str) -> String {
        match self.translate(text).and_then(last_value) {
            _ if text.is_empty() => String::new(),
            Some(value) => print_unless_same(text, &[Statement::Expr(value)]),
            None => self.keep(text.to_owned()),
        }
    }

    pub fn binding(&mut self, name: &str, text: &str) -> String {
        let name = quote_name(name);
        match self.translate(if text.is_empty() { "null" } else { text }).and_then(last_value) {
            Some(value) => {
                format!("{name} = {}", print_unless_same(text, &[Statement::Expr(value)]))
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
        while self.locals.contains_key(&name) || self.globals.contains_key(&name) {
            name.push('_');
        }
        if self.temporaries.iter().all(|it| it.name != name) {
            let help = format!(
                "Stands in for {original} after an assignment within one expression, which does not last."
            );
            self.temporaries.push(Variable { help, ..Variable::new(&name, "any") });
        }
        name
    }

    fn translate(&self, text: &str) -> Option<Vec<Statement>> {
        let mut statements = parse_statements(&without_keywords(text)).ok()?;
        for statement in &mut statements {
            let (Statement::Binding(_, value) | Statement::Expr(value)) = statement;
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
                if !self.is_variable(&name)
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

    fn is_variable(&self, name: &str) -> bool {
        self.locals.contains_key(name) || self.globals.contains_key(name)
    }

    /// What stands before a dot, if it is a plain value and neither a Java class nor an object of one.
    fn receiver(&self, of: Expr) -> Option<Expr> {
        let is_java =
            |name| self.locals.get(name).or(self.globals.get(name)).is_none_or(|is_java| *is_java);
        if of.as_name().is_some_and(is_java) { None } else { self.rewrite(of) }
    }

    fn call(&self, Call { receiver, name, arguments }: Call) -> Option<Expr> {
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
    let mut parts: Vec<Expr> = statements.into_iter().map(plain).collect::<Option<_>>()?;
    if parts.len() > 1 { Some(ExprKind::Sequence(parts).into()) } else { parts.pop() }
}

/// Keeps the author's own spacing and comments wherever nothing had to change.
pub(super) fn print_unless_same(text: &str, statements: &[Statement]) -> String {
    let printed = print(statements);
    if parse_statements(text).is_ok_and(|original| print(&original) == printed) {
        text.to_owned()
    } else {
        printed
    }
}
