//! The edits that obviously fix a problem.

mod implied_type;

use sandtable_model::expression::{Role, TokenKind, quote_name, tokens};
use sandtable_model::{
    ElementKind, File, Key, NameKind, Place, Problem, ProblemKind, UnknownName, Variable, Variant,
};

use crate::fields::{Purpose, visit_fields};
use crate::names::Spelling;
use crate::{ChartEdit, ChartRef, Edit, Found, Session};
use implied_type::implied_type;

#[derive(Clone, Debug)]
pub struct Fix {
    /// The text of its button.
    pub label: String,
    pub edit: Edit,
}

impl Session {
    /// The fixes for a problem, the likeliest first.
    pub fn fixes(&self, problem: &Problem) -> Vec<Fix> {
        let found = self.locate(&problem.place);
        let finder = FixFinder { session: self, problem, found };
        let fixes = match &problem.kind {
            ProblemKind::UnknownName(unknown) => vec![
                finder.take_suggestion(unknown),
                finder.declare_local(unknown),
                finder.make_behavior(unknown),
            ],
            ProblemKind::Fixable(fixes) => {
                fixes.iter().map(|(label, edit)| finder.on_chart(label, edit.clone())).collect()
            }
            ProblemKind::MissingVariant => vec![finder.add_default_variant()],
            ProblemKind::NotAllowedHere | ProblemKind::Other => Vec::new(),
        };
        fixes.into_iter().flatten().collect()
    }
}

struct FixFinder<'a> {
    session: &'a Session,
    problem: &'a Problem,
    found: Found,
}

impl FixFinder<'_> {
    fn chart(&self) -> Option<(&ChartRef, &Variant)> {
        let chart = self.found.chart.as_ref()?;
        // A second behavior of one name is out of the reach of edits.
        let (path, behavior) = self.session.project().behavior(&chart.behavior)?;
        Some((chart, behavior.variants.get(chart.variant)?))
            .filter(|_| path == self.problem.place.file)
    }

    fn on_chart(&self, label: impl Into<String>, edit: ChartEdit) -> Option<Fix> {
        Some(Fix { label: label.into(), edit: Edit::Chart(self.chart()?.0.clone(), edit) })
    }

    /// The text that the problem is about.
    fn text(&self) -> Option<(Purpose, String)> {
        let place = &self.problem.place;
        if let Some((_, text)) = self.chart().and_then(|(_, it)| chart_text(it, place)) {
            return Some((Purpose::Chart, text.clone()));
        }
        let mut document =
            self.session.project().file(&place.file).and_then(File::document)?.clone();
        let mut found = None;
        visit_fields(&place.file, &mut document, &mut |field| {
            if !field.is_key && field.place.pointer == place.pointer {
                found = Some((field.purpose, field.text.clone()));
            }
        });
        found
    }

    fn take_suggestion(&self, unknown: &UnknownName) -> Option<Fix> {
        let (place, meant) = (&self.problem.place, unknown.meant.as_deref()?);
        let label = format!("Change to {meant}");
        if let (NameKind::Category, Some((_, variant))) = (unknown.of, self.chart()) {
            let mut when = variant.when.clone();
            let descriptor = when.remove(&unknown.name)?;
            when.insert(meant.to_owned(), descriptor);
            return self.on_chart(label, ChartEdit::SetDescriptors(when));
        }
        let (purpose, text) = self.text()?;
        let written = text.get(place.span.clone().unwrap_or(0..text.len()))?;
        let (wrong, spelling) = match (purpose, tokens(written).as_slice()) {
            (Purpose::Names(_) | Purpose::Label | Purpose::Prose, _) => {
                (written.to_owned(), Spelling::Bare)
            }
            (Purpose::Start, _) if !text.contains('(') => {
                (written.trim().to_owned(), Spelling::Start)
            }
            (_, [only]) => match &only.kind {
                TokenKind::Name(name) => (name.clone(), Spelling::Name),
                TokenKind::Text(name) => (name.clone(), Spelling::Text),
                _ => return None,
            },
            _ => return None,
        };
        let with = match meant.strip_suffix("()") {
            Some(callable) => format!("{}()", quote_name(callable)),
            _ => spelling.spell(meant),
        };
        // The wrong name may be a map's key or a constant's value, and then this text is innocent.
        let is_to_blame = wrong == unknown.name;
        is_to_blame.then(|| Fix { label, edit: Edit::ReplaceText { place: place.clone(), with } })
    }

    fn declare_local(&self, unknown: &UnknownName) -> Option<Fix> {
        // A name with a capital is more likely a descriptor, an enum's value or a class of Java's.
        let name = Some(&unknown.name).filter(|name| {
            unknown.of == NameKind::Variable && !name.starts_with(char::is_uppercase)
        })?;
        let (chart, variant) = self.chart()?;
        chart_text(variant, &self.problem.place)?;
        let (_, behavior) = self.session.project().behavior(&chart.behavior)?;
        let symbols = &self.session.compiled().symbols;
        let type_name = symbols.type_name(implied_type(symbols, behavior, variant, name));
        let mut locals = variant.locals.clone();
        locals.push(Variable::new(name, type_name));
        self.on_chart(
            format!("Declare {name} as a local {type_name}"),
            ChartEdit::SetLocals(locals),
        )
    }

    fn make_behavior(&self, unknown: &UnknownName) -> Option<Fix> {
        let is_a_step = || {
            let (role, text) = chart_text(self.chart()?.1, &self.problem.place)?;
            let before = text.get(..self.problem.place.span.as_ref()?.start)?.trim_end_matches(' ');
            let is_first = before.is_empty() || before.ends_with([';', '\n']);
            Some(is_first && matches!(role, Role::Node | Role::Step))
        };
        let name = match unknown.of {
            NameKind::Behavior => &unknown.name,
            NameKind::Callable if is_a_step()? => &unknown.name,
            _ => return None,
        };
        let is_free =
            !name.trim().is_empty() && self.session.compiled().symbols.callable(name).is_none();
        is_free.then(|| Fix {
            label: format!("Make the behavior {name}"),
            edit: Edit::NewBehavior { name: name.to_owned(), folder: String::new() },
        })
    }

    fn add_default_variant(&self) -> Option<Fix> {
        let behavior = self.found.title.clone();
        let edit = Edit::AddVariant { behavior, when: Default::default(), copy_of: None };
        Some(Fix { label: "Add a default variant".into(), edit })
    }
}

/// Goes straight to an expression, where a walk over the fields would copy the whole behavior.
fn chart_text<'a>(variant: &'a Variant, place: &Place) -> Option<(Role, &'a String)> {
    let element = place.index_in("elements").and_then(|index| variant.elements.get(index));
    if let Some(index) = place.index_in("bindings") {
        let bindings = match element {
            Some(element) => &element.bindings,
            None => &variant.connectors.get(place.index_in("connectors")?)?.bindings,
        };
        return Some((Role::Binding, bindings.get(index)?));
    }
    match (&element?.kind, place.pointer.last()?) {
        (ElementKind::Node(text), Key::Field("do")) => Some((Role::Node, text)),
        (ElementKind::Condition(text), Key::Field("if")) => Some((Role::Condition, text)),
        (ElementKind::Compound(steps), _) => {
            Some((Role::Step, steps.get(place.index_in("steps")?)?))
        }
        _ => None,
    }
}
