//! Which symbol each name in a project stands for, as the compiler resolves it.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_compiler::{Compiled, Reference, Referent, Scope, Symbols, Type};
use sandtable_model::expression::{quote_name, quote_text};
use sandtable_model::{Behavior, Document, DocumentKind, Place, Project, Variant};

use crate::fields::{Field, Purpose, choice, visit_fields};
use crate::syntax::references;
use crate::{ChartRef, Symbol};

/// A symbol's name within one text.
pub(crate) struct Mention {
    pub symbol: Symbol,
    pub span: Range<usize>,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    /// The whole field is the name.
    Bare,
    /// The whole of a text that starts an agent, where a bracket would begin the arguments.
    Start,
    Name,
    Text,
}

/// A mention, with the place of its name.
pub(crate) struct Occurrence {
    pub symbol: Symbol,
    pub place: Place,
    pub is_declaration: bool,
}

impl Spelling {
    pub fn spell(self, name: &str) -> String {
        match self {
            Self::Start if name.contains('(') => format!("{}()", quote_name(name)),
            Self::Bare | Self::Start => name.to_owned(),
            Self::Name => quote_name(name),
            Self::Text => quote_text(name),
        }
    }
}

pub(crate) struct Names<'a> {
    project: &'a Project,
    symbols: &'a Symbols,
    /// The types of the globals and of the stand-ins' values, whose names no global may share.
    globals: BTreeMap<String, Type>,
    enums: BTreeMap<&'a str, Type>,
    /// The names that stand-ins see.
    of_stand_ins: Option<Box<Self>>,
}

/// What the expressions of one chart see, or those outside any chart.
struct NameScope<'a> {
    scope: Scope<'a>,
    locals: BTreeMap<String, Symbol>,
}

impl<'a> Names<'a> {
    pub fn new(project: &'a Project, compiled: &'a Compiled) -> Self {
        let stand_ins = compiled.symbols.stand_ins();
        let mut names = Self::of(project, &compiled.symbols);
        names.globals.extend(stand_ins.values.iter().map(|it| (it.name.clone(), it.slot.ty)));
        Self { of_stand_ins: Some(Box::new(Self::of(project, &stand_ins.symbols))), ..names }
    }

    fn of(project: &'a Project, symbols: &'a Symbols) -> Self {
        let scope = Scope::global(symbols);
        let enums = symbols.code().enums.iter().zip(0..);
        Self {
            project,
            symbols,
            of_stand_ins: None,
            globals: scope.variables().map(|(name, ty)| (name.to_owned(), ty)).collect(),
            enums: enums.map(|(it, index)| (it.name.as_str(), Type::Enum(index))).collect(),
        }
    }

    /// Shows `visit` every field with its mentions, in the order of the text.
    /// Gives the documents in which it changed a text.
    pub fn visit(&self, mut visit: impl FnMut(Field, Vec<Mention>)) -> Vec<(&'a str, Document)> {
        let mut changed = Vec::new();
        let mut outside = self.name_scope_outside();
        for (path, file) in self.project.files() {
            let Some(original) = file.document() else { continue };
            let mut charts =
                Behavior::of(original).map_or_else(Vec::new, |it| self.name_scopes_in(it));
            let mut document = original.clone();
            visit_fields(path, &mut document, &mut |field| {
                let name_scope = match (&field.purpose, field.place.index_in("variants")) {
                    (Purpose::Chart, Some(index)) => &mut charts[index],
                    _ => &mut outside,
                };
                let mentions = self.mentions(&field, name_scope);
                visit(field, mentions);
            });
            if document != *original {
                changed.push((path, document));
            }
        }
        changed
    }

    pub fn occurrences(&self) -> Vec<Occurrence> {
        let mut found = Vec::new();
        self.visit(|field, mentions| {
            let is_declaration = matches!(field.purpose, Purpose::Declares(_));
            found.extend(mentions.into_iter().map(|Mention { symbol, span, .. }| Occurrence {
                symbol,
                place: field.place.within(span),
                is_declaration,
            }));
        });
        found
    }

    /// A category's name is also its variable's and its root's, so all three are one symbol.
    pub fn canonical(&self, symbol: Symbol) -> Symbol {
        match symbol {
            Symbol::Global(name) if self.is_own_variable_of_category(&name) => Symbol::Type(name),
            Symbol::Choice { of, name } if self.category(&of).is_some() => choice(&of, &name),
            other => other,
        }
    }

    pub fn is_global(&self, name: &str) -> bool {
        self.globals.contains_key(name)
    }

    pub fn is_own_variable_of_category(&self, name: &str) -> bool {
        let code = self.symbols.code();
        self.category(name)
            .is_some_and(|it| code.globals.find(name) == Some(code.categories[it].slot))
    }

    pub fn has_choice(&self, of: &str, name: &str) -> bool {
        self.enums.get(of).is_some_and(|ty| self.choice(*ty, name).is_some())
    }

    fn category(&self, name: &str) -> Option<usize> {
        let &Type::Enum(index) = self.enums.get(name)? else { return None };
        Some(index as usize).filter(|index| *index < self.symbols.code().categories.len())
    }

    fn choice(&self, ty: Type, name: &str) -> Option<Symbol> {
        let symbols = self.symbols;
        let symbol = || Symbol::Choice { of: symbols.type_name(ty).into(), name: name.into() };
        symbols.choices_of(ty).iter().any(|it| it == name).then(|| self.canonical(symbol()))
    }

    fn global(&self, name: &str) -> Option<(Symbol, Type)> {
        self.globals.get(name).map(|ty| (self.canonical(Symbol::Global(name.into())), *ty))
    }

    fn name_scope_outside(&self) -> NameScope<'a> {
        NameScope { scope: Scope::global(self.symbols), locals: BTreeMap::new() }
    }

    fn name_scopes_in(&self, behavior: &Behavior) -> Vec<NameScope<'a>> {
        let name_scope = |(index, variant): (usize, &Variant)| {
            let scope = Scope::of(self.symbols, behavior, variant);
            let chart = ChartRef { behavior: behavior.name.clone(), variant: index };
            let local = |(name, _): (&str, Type)| {
                let symbol = if behavior.parameters.iter().any(|it| it.name == name) {
                    Symbol::Parameter { of: behavior.name.clone(), name: name.into() }
                } else {
                    variant.has_local(name).then_some(())?;
                    Symbol::Local { of: chart.clone(), name: name.into() }
                };
                Some((name.to_owned(), symbol))
            };
            let locals = scope.variables().filter_map(local).collect();
            NameScope { scope, locals }
        };
        behavior.variants.iter().enumerate().map(name_scope).collect()
    }

    /// What a stand-in calls is the sandbox's, even where the project has a function of the same name.
    fn in_stand_in(&self, of: &str, text: &str, ty: Option<Type>) -> Vec<Mention> {
        let Some(names) = &self.of_stand_ins else { return Vec::new() };
        let function = self.symbols.callable(of);
        let parameter = |it: &sandtable_compiler::Parameter| {
            (it.name.clone(), Symbol::Parameter { of: of.to_owned(), name: it.name.clone() })
        };
        let locals = function.iter().flat_map(|it| &it.parameters).map(parameter).collect();
        let name_scope = &mut NameScope { scope: self.symbols.stand_ins().scope(function), locals };
        let mut mentions = names.read(name_scope, text, ty);
        mentions.retain(|it| !matches!(it.symbol, Symbol::Callable(_)));
        mentions
    }

    /// The mentions in an expression's text, in order, where a value of this type is wanted.
    fn read(&self, name_scope: &mut NameScope, text: &str, ty: Option<Type>) -> Vec<Mention> {
        let (NameScope { scope, locals }, code) = (name_scope, self.symbols.code());
        let mention = |Reference { name, to, span, is_quoted }| {
            let symbol = match to {
                Referent::Variable if let Some(local) = locals.get(&name) => local.clone(),
                Referent::Variable | Referent::Global => self.global(&name)?.0,
                Referent::Callable | Referent::Event => Symbol::Callable(name),
                Referent::EventPart(of) => {
                    Symbol::Parameter { of: code.events[of].name.clone(), name }
                }
                Referent::Outcome(of) => {
                    Symbol::Outcome { of: code.behaviors[of as usize].name.clone(), name }
                }
                Referent::Type => Symbol::Type(name),
                Referent::Choice(of) => self.choice(Type::Enum(of), &name)?,
                Referent::HiddenBuiltIn | Referent::AmbiguousChoice => return None,
            };
            let spelling = if is_quoted { Spelling::Text } else { Spelling::Name };
            Some(Mention { symbol, span, spelling })
        };
        let mut mentions: Vec<Mention> =
            references(scope, text, ty).into_iter().filter_map(mention).collect();
        // A name may be recorded more than once, as in `count += 1`, which arrives written out.
        mentions.dedup_by_key(|mention| mention.span.start);
        mentions
    }

    fn mentions(&self, field: &Field, name_scope: &mut NameScope) -> Vec<Mention> {
        let text = field.text.as_str();
        let whole = |symbol, spelling| vec![Mention { symbol, span: 0..text.len(), spelling }];
        let ty = match &field.purpose {
            Purpose::Label | Purpose::Prose => return Vec::new(),
            Purpose::Declares(symbol) => return whole(symbol.clone(), Spelling::Bare),
            Purpose::Names(Symbol::Type(name))
                if let Some(span) = sandtable_model::item_type_span(text)
                    && self.symbols.type_names().all(|other| other != name) =>
            {
                let symbol = self.canonical(Symbol::Type(text[span.clone()].to_owned()));
                return vec![Mention { symbol, span, spelling: Spelling::Bare }];
            }
            Purpose::Names(symbol) => return whole(self.canonical(symbol.clone()), Spelling::Bare),
            Purpose::Column => {
                let global = self.symbols.trait_of_column(text).and_then(|it| self.global(it));
                return global.map_or_else(Vec::new, |(symbol, _)| whole(symbol, Spelling::Bare));
            }
            Purpose::Cell(column) => {
                let global = self.symbols.trait_of_column(column).and_then(|it| self.global(it));
                let descriptor = global.and_then(|(_, ty)| {
                    let mut names = self.symbols.choices_of(ty).iter();
                    self.choice(ty, names.find(|it| it.to_lowercase() == text.to_lowercase())?)
                });
                return descriptor.map_or_else(Vec::new, |it| whole(it, Spelling::Bare));
            }
            Purpose::Start if !text.contains('(') => {
                return whole(Symbol::Callable(text.trim().into()), Spelling::Start);
            }
            Purpose::About(subjects) => {
                let mut mentions = self.read(name_scope, text, None);
                let is_a_subject = |it: &Mention| {
                    it.spelling == Spelling::Name
                        && !matches!(it.symbol, Symbol::Callable(_))
                        && subjects.iter().any(|name| name == it.symbol.name())
                };
                mentions.retain(|it| !is_a_subject(it));
                return mentions;
            }
            Purpose::StandIn { of, is_answer } => {
                let ty = self.symbols.stand_ins().answer_type(of).filter(|_| *is_answer);
                return self.in_stand_in(of, text, ty);
            }
            Purpose::ValueOf(name) if let Some(kept) = self.symbols.stand_ins().value(name) => {
                return self.in_stand_in("", text, Some(kept.slot.ty));
            }
            Purpose::Value(type_name) => self.enums.get(type_name.as_str()),
            Purpose::ValueOf(global) => self.globals.get(global),
            Purpose::Start | Purpose::Chart => None,
        };
        self.read(name_scope, text, ty.copied())
    }
}
