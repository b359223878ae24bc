//! The edits that obviously fix a problem.

mod implied_parameters;
mod implied_type;
mod rewriting;

use std::cmp::Reverse;

use sandtable_compiler::{ITEM, Scope};
use sandtable_model::expression::{Role, quote_name};
use sandtable_model::{
    Catalog, ElementKind, Event, File, Group, Key, NameKind, Place, Problem, ProblemKind,
    UnknownName, Variable, Variant, counted,
};

use crate::fields::{Purpose, visit_fields};
use crate::{ChartEdit, ChartRef, Edit, Found, Session};
use implied_parameters::implied_parameters;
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
                finder.take_the_item(unknown),
                finder.declare_local(unknown),
                finder.make_behavior(unknown),
                finder.declare_in_the_catalog(unknown),
            ],
            ProblemKind::Fixable(fixes) => {
                fixes.iter().map(|(label, edit)| finder.on_chart(label, edit.clone())).collect()
            }
            ProblemKind::MissingVariant => vec![finder.add_default_variant()],
            ProblemKind::Miswritten { written, meant } => vec![finder.rewrite(written, meant)],
            ProblemKind::NotAllowedHere => vec![finder.wait_in_a_node()],
            ProblemKind::EarlyResult => vec![finder.wait_for_the_end()],
            ProblemKind::OnlyCompares => vec![finder.bind_and_not_compare()],
            _ if problem.rule == "syntax" => vec![finder.compare_and_not_bind()],
            _ => Vec::new(),
        };
        fixes.into_iter().flatten().collect()
    }

    /// The edit for a fix of the first of some problems with one cause. One that respells a name does so in all of them.
    pub fn fix_everywhere(&self, fix: Fix, problems: &[&Problem]) -> Edit {
        let respells =
            |edit: &Edit| matches!(edit, Edit::ReplaceText { .. } | Edit::ReplaceKey { .. });
        if problems.len() == 1 || !respells(&fix.edit) {
            return fix.edit;
        }
        let mut problems = problems.to_vec();
        // From the end of each text, so that the spans before it still hold.
        problems.sort_by_key(|problem| Reverse(problem.place.span.as_ref().map(|span| span.start)));
        let same =
            |problem: &Problem| self.fixes(problem).into_iter().find(|it| it.label == fix.label);
        let edits: Vec<Edit> = problems.into_iter().filter_map(same).map(|it| it.edit).collect();
        Edit::Together { name: format!("correct {}", counted(edits.len(), "place")), edits }
    }
}

struct FixFinder<'a> {
    session: &'a Session,
    problem: &'a Problem,
    found: Found,
}

/// A text that a problem may be about.
struct Text {
    /// Its place, with the problem's span.
    place: Place,
    is_key: bool,
    purpose: Purpose,
    whole: String,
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

    /// The texts at the problem's place or within it.
    fn texts(&self) -> Vec<Text> {
        let place = &self.problem.place;
        if let Some((_, text)) = self.chart().and_then(|(_, it)| chart_text(it, place)) {
            let (place, whole) = (place.clone(), text.clone());
            return vec![Text { place, is_key: false, purpose: Purpose::Chart, whole }];
        }
        let mut texts = Vec::new();
        if let Some(document) = self.session.project().file(&place.file).and_then(File::document) {
            visit_fields(&place.file, &mut document.clone(), &mut |field| {
                texts.extend(field.place.is_within(place).then(|| Text {
                    place: Place { span: place.span.clone(), ..field.place },
                    is_key: field.is_key,
                    purpose: field.purpose,
                    whole: field.text.clone(),
                }))
            });
        }
        texts
    }

    /// The names that the problem's text can see.
    fn scope(&self) -> Scope<'_> {
        let symbols = &self.session.compiled().symbols;
        let in_chart = self.chart().and_then(|(chart, variant)| {
            Some(Scope::of(symbols, self.session.project().behavior(&chart.behavior)?.1, variant))
        });
        in_chart.unwrap_or_else(|| Scope::global(symbols))
    }

    /// An Each node's item has a name of its own, where a function's is `it`.
    fn take_the_item(&self, unknown: &UnknownName) -> Option<Fix> {
        let place = Some(&self.problem.place).filter(|_| unknown.name == ITEM)?;
        let element = self.chart()?.1.elements.get(place.index_in("elements")?)?;
        let ElementKind::Each(each) = &element.kind else { return None };
        (place.pointer.last() == Some(&Key::Field("do"))).then(|| Fix {
            label: format!("Change to {}", each.item),
            edit: Edit::ReplaceText { place: place.clone(), with: quote_name(&each.item) },
        })
    }

    fn declare_local(&self, unknown: &UnknownName) -> Option<Fix> {
        // A name with a capital is more likely a descriptor, an enum's value or a class of Java's.
        let name = Some(&unknown.name).filter(|name| {
            unknown.of == NameKind::Variable
                && !name.starts_with(char::is_uppercase)
                && *name != ITEM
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
        let implied = |text: &Text| {
            implied_parameters(&mut self.scope(), &text.whole, text.place.span.as_ref()?)
        };
        is_free.then(|| Fix {
            label: format!("Make the behavior {name}"),
            edit: Edit::NewBehavior {
                name: name.to_owned(),
                folder: String::new(),
                parameters: self.texts().iter().find_map(implied).unwrap_or_default(),
            },
        })
    }

    /// Declares a group, or an event with the parameters that its sending implies.
    fn declare_in_the_catalog(&self, UnknownName { of, name, .. }: &UnknownName) -> Option<Fix> {
        let path = self.session.home::<Catalog>();
        let mut catalog = self.session.project().get::<Catalog>(&path).cloned().unwrap_or_default();
        let implied = |text: &Text| {
            implied_parameters(&mut self.scope(), &text.whole, text.place.span.as_ref()?)
        };
        let noun = match of {
            // These stand in a template's slots until they are filled.
            _ if ["group", "event"].contains(&name.as_str()) => return None,
            NameKind::Group => {
                catalog.groups.push(Group { name: name.clone(), ..Group::default() });
                "group"
            }
            NameKind::Event => {
                let parameters = self.texts().iter().find_map(implied).unwrap_or_default();
                catalog.events.push(Event { name: name.clone(), parameters, ..Event::default() });
                "event"
            }
            _ => return None,
        };
        Some(Fix {
            label: format!("Declare the {noun} {name}"),
            edit: Edit::SetCatalog { path, catalog },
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
    if let (Some(index), Key::Field("weight")) =
        (place.index_in("connectors"), place.pointer.last()?)
    {
        return Some((Role::Weight, &variant.connectors.get(index)?.weight));
    }
    match (&element?.kind, place.pointer.last()?) {
        (ElementKind::Each(each), Key::Field("of")) => Some((Role::List, &each.of)),
        (ElementKind::Each(each), Key::Field("do")) => Some((Role::Node, &each.body)),
        (ElementKind::Node(text), Key::Field("do")) => Some((Role::Node, text)),
        (ElementKind::Condition(text), Key::Field("if")) => Some((Role::Condition, text)),
        (ElementKind::Compound(steps), _) => {
            Some((Role::Step, steps.get(place.index_in("steps")?)?))
        }
        _ => None,
    }
}
