//! Adding an element: where it goes, the search for what it should be, and drops from the lists.

use std::ops::ControlFlow;

use egui::{Pos2, Ui, vec2};
use sandtable_compiler::{Callable, CallableKind, Parameter, Scope, Type, words};
use sandtable_model::expression::{Role, parse, quote_name};
use sandtable_model::{ChoiceBy, ConnectorId, Each, ElementId, ElementKind};
use sandtable_project::ChartEdit;
use sandtable_project::assist::{self, Slot};

use super::camera::{self, Camera, Framing};
use super::scene::Scene;
use super::snapping;
use crate::ui::shared::callables::{self, Dragged};
use crate::ui::shared::context::{CanvasRequest, Cx, Request};
use crate::ui::shared::elements::can_lead_on;
use crate::ui::shared::view::{only_connector, only_element};
use crate::ui::widgets::{self, Chooser, Item};

/// From the foot of one element to the middle of the next.
const STEP_DOWN: f32 = 60.0;

#[derive(Clone)]
pub(super) struct Spot {
    at: Pos2,
    link: Link,
}

#[derive(Clone)]
enum Link {
    None,
    From(ElementId),
    Into(ConnectorId),
}

impl Spot {
    pub fn free(at: Pos2) -> Self {
        Self { at, link: Link::None }
    }

    pub fn after(element: &ElementId, at: Pos2) -> Self {
        Self { at, link: Link::From(element.clone()) }
    }

    pub fn on_connector(connector: &ConnectorId, at: Pos2) -> Self {
        Self { at, link: Link::Into(connector.clone()) }
    }

    /// The spot below the selected element or within the selected connector, or else under the pointer.
    pub fn for_command(cx: &Cx, scene: &Scene, pointer: Option<Pos2>, camera: Camera) -> Self {
        let (geometry, selection) = (&scene.geometry, &cx.view.selection);
        let lone =
            geometry.shapes.first().filter(|_| geometry.shapes.len() == 1).map(|shape| &shape.id);
        let leads_on = |id: &&ElementId| scene.chart.variant.element(*id).is_some_and(can_lead_on);
        if let Some(shape) =
            only_element(selection).or(lone).filter(leads_on).and_then(|id| geometry.shape(id))
        {
            let below = egui::pos2(
                shape.position().x as f32,
                ((shape.rect.max.y + STEP_DOWN) / snapping::GRID).ceil() * snapping::GRID,
            );
            Self::after(&shape.id, snapping::free_spot(below, geometry))
        } else if let Some(route) = only_connector(selection).and_then(|id| geometry.route(id)) {
            let middle = camera::pos(
                route.points[(route.points.len() - 1) / 2]
                    .midpoint(route.points[route.points.len() / 2]),
            );
            Self::on_connector(&route.id, middle)
        } else {
            Self::free(snapping::free_spot(
                camera::point_pos(snapping::on_grid(pointer.unwrap_or(camera.centre))),
                geometry,
            ))
        }
    }

    pub fn add(self, scene: &Scene, kind: ElementKind, needs_typing: bool) -> Request {
        let at = if let Link::From(_) = self.link {
            camera::point(self.at)
        } else {
            snapping::on_grid(self.at)
        };
        let needs_typing =
            needs_typing && !matches!(kind, ElementKind::Final(_) | ElementKind::Choice(_));
        let edit = match (self.link, &kind) {
            (Link::From(from), kind) if !matches!(kind, ElementKind::Note(_)) => {
                ChartEdit::Add { kind: kind.clone(), at, from: Some(from) }
            }
            (Link::Into(connector), new)
                if !matches!(new, ElementKind::Final(_) | ElementKind::Note(_)) =>
            {
                ChartEdit::InsertNew { connector, kind, at }
            }
            _ => ChartEdit::Add { kind, at, from: None },
        };
        let edit = scene.chart.edit(ChartEdit::KeepingClear(edit.into()));
        let edit = if needs_typing { Request::EditAndType(edit) } else { Request::Edit(edit) };
        Request::All(vec![edit, Request::Canvas(CanvasRequest::RevealSelection)])
    }
}

/// An element that calls something, and whether its text still needs the author.
fn calling(cx: &Cx, callable: &Callable, text: String) -> (ElementKind, bool) {
    let is_open = |(index, parameter): (usize, &Parameter)| {
        parameter.default.is_none() && !callable.takes_an_event(index)
    };
    let needs_arguments = callable.parameters.iter().enumerate().any(is_open);
    match callable.kind {
        CallableKind::Predicate(ty) => {
            // A formula is finished by typing, and a sentence has to have a slot for the rest.
            let test =
                assist::compared(cx.symbols(), &text, ty).filter(|_| !cx.view.shows_formulas);
            (ElementKind::Condition(test.unwrap_or(text)), needs_arguments || ty != Type::Bool)
        }
        _ => (ElementKind::Node(text), needs_arguments),
    }
}

pub(super) struct Adding {
    spot: Spot,
    chooser: Chooser,
    /// What was found for the last query, since finding it reads the whole library.
    found: Option<(String, Vec<Choice>)>,
}

/// An entry of the list, with its element and whether that still needs typing.
type Choice = (Item, (ElementKind, bool));

impl Adding {
    pub fn new(spot: Spot) -> Self {
        Self { spot, chooser: Chooser::default(), found: None }
    }

    /// Shows it, and gives it back while it stays open.
    pub fn show(mut self, cx: &mut Cx, ui: &Ui, scene: &Scene, camera: Camera) -> Option<Self> {
        let at = camera.screen.clamp(camera.to_screen() * self.spot.at);
        let place = (ui.id().with("adding"), at - vec2(0.0, 20.0));
        let find = |query: &str| {
            self.found.take_if(|(earlier, _)| earlier != query);
            self.found
                .get_or_insert_with(|| (query.to_owned(), choices(cx, scene, query)))
                .1
                .clone()
        };
        let ControlFlow::Break(chosen) =
            self.chooser.show_as_popup(ui, place, "Search, or type an expression", find)
        else {
            return Some(self);
        };
        cx.requests
            .extend(chosen.map(|(kind, needs_typing)| self.spot.add(scene, kind, needs_typing)));
        None
    }
}

fn choices(cx: &Cx, scene: &Scene, query: &str) -> Vec<Choice> {
    let kinds = [
        ("Node", "an action, or a call of a behavior", "", ElementKind::Node(String::new())),
        (
            "Condition",
            "must hold for a path to be taken",
            "",
            ElementKind::Condition(String::new()),
        ),
        (
            "For each",
            "one thing for each item of a list",
            "loop repeat iterate route",
            ElementKind::Each(Each::blank()),
        ),
        (
            "Choice by chance",
            "a weighted pick of one path",
            "random odds",
            ElementKind::Choice(ChoiceBy::Chance),
        ),
        (
            "Choice by score",
            "the best of several paths",
            "utility highest",
            ElementKind::Choice(ChoiceBy::Score),
        ),
        ("Compound", "several steps in one tick", "", ElementKind::Compound(Vec::new())),
        ("Final", "done: ends the behavior", "outcome", ElementKind::DONE),
        ("Note", "free text", "", ElementKind::Note(String::new())),
    ];
    let (mut items, mut meanings): (Vec<_>, Vec<_>) = kinds
        .into_iter()
        .map(|(name, detail, keywords, kind)| {
            (Item::new(name, detail).found_by(keywords), (kind, true))
        })
        .unzip();
    let (symbols, mut scope) = (cx.symbols(), cx.scope(scene.chart));
    let mut callables: Vec<&Callable> = symbols.callables().collect();
    callables
        .sort_by_key(|callable| (callable.is_built_in(), callable.kind != CallableKind::Behavior));
    for callable in callables {
        let keywords = format!("{} {}", callable.phrase, callable.help);
        let is_for_events = symbols.events().next().is_some()
            && (0..callable.parameters.len()).any(|it| callable.takes_an_event(it));
        for text in assist::call_templates(&scope, callable) {
            let name = match is_for_events || !cx.view.shows_formulas {
                true => words::in_words(symbols, &text, false),
                false => callable.name.clone(),
            };
            let item = Item::new(&name, callables::kind_name(callable));
            items.push(item.named(&callable.name).found_by(&keywords));
            meanings.push(calling(cx, callable, text));
        }
    }
    let mut found: Vec<_> = widgets::ranked(&items, query)
        .into_iter()
        .map(|(item, index)| (item, meanings[index].clone()))
        .collect();

    let text = query.trim();
    if !text.is_empty() {
        let is_test = parse(text).is_ok_and(|parsed| scope.type_of(&parsed) == Some(Type::Bool));
        let mut typed = [
            (Item::new(text, "as a node"), (ElementKind::Node(text.to_owned()), false)),
            (Item::new(text, "as a condition"), (ElementKind::Condition(text.to_owned()), false)),
        ];
        typed.rotate_left(is_test.into());
        // Enter must not turn a new name into a known one that only has its letters.
        let is_a_search = text.starts_with(char::is_lowercase);
        let is_meant = found.iter().any(|(item, _)| match is_a_search {
            true => item.has_the_words_of(text),
            false => item.shows_the_words_of(text),
        });
        let position = if is_meant && !is_test { found.len() } else { 0 };
        found.splice(position..position, typed);
        found.splice(..0, sentence(cx, &scope, text));
    }
    found
}

/// The element that a typed sentence such as "wait 3 s" stands for.
fn sentence(cx: &Cx, scope: &Scope, text: &str) -> Option<Choice> {
    let project = cx.session.project();
    let read = |role| {
        let slot = Slot::at(scope.clone(), "", role, 0..0).filter(|_| text.contains(' '))?;
        let found = slot.read(project, &slot.fillings(project), text)?;
        let is_open =
            Slot::first_unfilled(scope, &found.formula, role, found.settled..found.formula.len())
                .is_some();
        let kind = if role == Role::Node { ElementKind::Node } else { ElementKind::Condition };
        Some((Item::new(&found.words, found.kind), (kind(found.formula), is_open)))
    };
    read(Role::Node).or_else(|| read(Role::Condition))
}

/// Adds what is dropped from a list. While it hovers over a connector, gives that connector.
pub(super) fn take_drop(cx: &mut Cx, scene: &Scene, camera: &mut Camera) -> Option<ConnectorId> {
    let dragged = scene.response.dnd_hover_payload::<Dragged>()?;
    let at = camera.to_chart() * scene.response.ctx.pointer_latest_pos()?;
    let route = scene
        .geometry
        .route_at(camera::chart_vector(at), 12.0 / camera.zoom)
        .map(|route| route.id.clone());
    let (symbols, name) = (cx.symbols(), &dragged.0);
    let waiting = symbols
        .event(name)
        .map(|_| (ElementKind::Condition(format!("On({})", quote_name(name))), false));
    let call = |callable| {
        calling(cx, callable, assist::call_template(symbols, &cx.scope(scene.chart), callable))
    };
    if scene.response.dnd_release_payload::<Dragged>().is_some()
        && let Some((kind, needs_typing)) = waiting.or_else(|| symbols.callable(name).map(call))
    {
        camera.framing = Framing::Free;
        cx.ask(route.as_ref().map_or(Spot::free(at), |route| Spot::on_connector(route, at)).add(
            scene,
            kind,
            needs_typing,
        ));
    }
    route
}
