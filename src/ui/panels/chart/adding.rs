//! Adding an element: where it goes, the search for what it should be, and drops from the lists.

use std::ops::ControlFlow;

use egui::{Pos2, Ui, vec2};
use sandtable_compiler::{Callable, CallableKind, Scope, Type};
use sandtable_model::expression::parse;
use sandtable_model::{ConnectorId, ElementId, ElementKind};
use sandtable_project::{ChartEdit, assist};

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
        let needs_typing = needs_typing && kind != ElementKind::Final;
        let edit = match (self.link, &kind) {
            (Link::From(from), kind) if !matches!(kind, ElementKind::Note(_)) => {
                ChartEdit::Add { kind: kind.clone(), at, from: Some(from) }
            }
            (
                Link::Into(connector),
                ElementKind::Node(_) | ElementKind::Condition(_) | ElementKind::Compound(_),
            ) => ChartEdit::InsertNew { connector, kind, at },
            _ => ChartEdit::Add { kind, at, from: None },
        };
        let edit = scene.chart.edit(ChartEdit::KeepingClear(edit.into()));
        let edit = if needs_typing { Request::EditAndType(edit) } else { Request::Edit(edit) };
        Request::All(vec![edit, Request::Canvas(CanvasRequest::RevealSelection)])
    }
}

/// An element that calls something, and whether its text still needs the author.
fn calling(cx: &Cx, scope: &Scope, callable: &Callable) -> (ElementKind, bool) {
    let text = assist::call_template(cx.symbols(), scope, callable);
    let needs_arguments = callable.parameters.iter().any(|parameter| parameter.default.is_none());
    match callable.kind {
        CallableKind::Predicate(ty) => {
            (ElementKind::Condition(text), needs_arguments || ty != Type::Bool)
        }
        _ => (ElementKind::Node(text), needs_arguments),
    }
}

pub(super) struct Adding {
    spot: Spot,
    chooser: Chooser,
}

impl Adding {
    pub fn new(spot: Spot) -> Self {
        Self { spot, chooser: Chooser::default() }
    }

    /// Shows it, and gives it back while it stays open.
    pub fn show(mut self, cx: &mut Cx, ui: &Ui, scene: &Scene, camera: Camera) -> Option<Self> {
        let at = camera.screen.clamp(camera.to_screen() * self.spot.at);
        let place = (ui.id().with("adding"), at - vec2(0.0, 20.0));
        let find = |query: &str| choices(cx, scene, query);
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

fn choices(cx: &Cx, scene: &Scene, query: &str) -> Vec<(Item, (ElementKind, bool))> {
    let kinds = [
        ("Node", "an action, or a call of a behavior", ElementKind::Node(String::new())),
        ("Condition", "must hold for a path to be taken", ElementKind::Condition(String::new())),
        ("Compound", "several steps in one tick", ElementKind::Compound(Vec::new())),
        ("Final", "done: ends the behavior", ElementKind::Final),
        ("Note", "free text", ElementKind::Note(String::new())),
    ];
    let mut scope = cx.scope(scene.chart);
    let mut callables: Vec<&Callable> = cx.symbols().callables().collect();
    callables
        .sort_by_key(|callable| (callable.is_built_in(), callable.kind != CallableKind::Behavior));
    let describe = |callable: &&Callable| {
        let keywords = format!("{} {}", callable.phrase, callable.help);
        Item::new(&callable.name, callables::kind_name(callable)).found_by(&keywords)
    };
    let items: Vec<Item> = kinds
        .iter()
        .map(|(name, detail, _)| Item::new(name, detail))
        .chain(callables.iter().map(describe))
        .collect();
    let meaning = |index: usize| {
        kinds.get(index).map_or_else(
            || calling(cx, &scope, callables[index - kinds.len()]),
            |kind| (kind.2.clone(), true),
        )
    };
    let mut found: Vec<_> = widgets::ranked(&items, query)
        .into_iter()
        .map(|(item, index)| (item, meaning(index)))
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
            false => Item::new(&item.text, &item.detail).has_the_words_of(text),
        });
        let position = if is_meant && !is_test { found.len() } else { 0 };
        found.splice(position..position, typed);
    }
    found
}

/// Adds what is dropped from a list. While it hovers over a connector, gives that connector.
pub(super) fn take_drop(cx: &mut Cx, scene: &Scene, camera: &mut Camera) -> Option<ConnectorId> {
    let dragged = scene.response.dnd_hover_payload::<Dragged>()?;
    let at = camera.to_chart() * scene.response.ctx.pointer_latest_pos()?;
    let route = scene
        .geometry
        .route_at(camera::chart_vector(at), 12.0 / camera.zoom)
        .map(|route| route.id.clone());
    if let (Some(_), Some(callable)) =
        (scene.response.dnd_release_payload::<Dragged>(), cx.symbols().callable(&dragged.0))
    {
        let (kind, needs_typing) = calling(cx, &cx.scope(scene.chart), callable);
        camera.framing = Framing::Free;
        cx.ask(route.as_ref().map_or(Spot::free(at), |route| Spot::on_connector(route, at)).add(
            scene,
            kind,
            needs_typing,
        ));
    }
    route
}
