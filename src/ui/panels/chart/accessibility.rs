//! Makes a painted chart reachable by keyboard and by screen readers.

use egui::{Event, EventFilter, Id, Key, Rect, Sense, Ui, WidgetInfo, WidgetType};
use sandtable_chart::{Chart, Route, Shape};
use sandtable_model::{Point, Variant};
use sandtable_project::{ChartEdit, Selection};

use super::camera::{self, Camera};
use super::hit;
use super::snapping::GRID;
use crate::ui::shared::context::{Cx, OpenChart, Request};
use crate::ui::shared::view::Navigation;
use crate::ui::widgets;

/// In a chart with more parts than this, only those near the screen are stops for the Tab key.
const MOST_PARTS_OFF_SCREEN: usize = 400;

pub(super) fn widget_id(ui: &Ui, part: &str) -> Id {
    ui.id().with(("part", part))
}

fn shape_name(variant: &Variant, shape: &Shape) -> String {
    format!("{:?} {}", shape.kind, variant.elements[shape.element].label())
}

fn route_name(variant: &Variant, geometry: &Chart, route: &Route) -> String {
    let [from, to] = route.ends.map(|end| variant.elements[geometry.shapes[end].element].label());
    let kind = if route.interrupt { "Interrupt" } else { "Connector" };
    format!("{kind} {} from {from} to {to}", route.priority)
}

/// Whether anything can come upon a widget that does not have the focus: a screen reader, or a key that moves it.
fn needs_every_widget(ui: &Ui, own: Id) -> bool {
    let is_key = |event: &Event| matches!(event, Event::Key { pressed: true, .. });
    ui.input(|input| input.raw.events.iter().any(is_key))
        || ui.ctx().accesskit_node_builder(own, |_| ()).is_some()
}

/// Adds a widget for each part. The canvas lies over them, so they get keys but never the pointer.
pub(super) fn describe(
    cx: &mut Cx,
    ui: &Ui,
    chart: &OpenChart,
    geometry: &Chart,
    camera: &mut Camera,
    is_open: bool,
) {
    let is_small = geometry.shapes.len() + geometry.routes.len() <= MOST_PARTS_OFF_SCREEN;
    let start =
        widgets::focus_point(ui, ui.id().with("start"), &format!("Chart of {}", chart.at.behavior));
    cx.keyboard.is_on_chart |= start.has_focus();
    let current = cx.run.current_nodes(&chart.at);
    let (near, to_screen) = (camera.visible().expand(200.0), camera.to_screen());
    let is_near = |rect: Rect| is_small || near.intersects(rect);
    // Thousands of widgets would take longer than all the rest of a frame.
    let (needs_all, focused) =
        (is_small || needs_every_widget(ui, start.id), ui.memory(|it| it.focused()));
    let is_needed = |id: &str| needs_all || focused == Some(widget_id(ui, id));
    let run = cx.run;
    let mut part = |id: &str, rect: Rect, name: &dyn Fn() -> String, alone: Selection| {
        let is_selected = is_open && cx.view.selection.includes(&alone);
        let response = ui.interact(to_screen * rect, widget_id(ui, id), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(
                WidgetType::Button,
                true,
                is_selected,
                name() + &super::debugging::remarks(run, chart, id),
            )
        });
        if (response.gained_focus() || response.clicked()) && !is_selected {
            if !is_open {
                cx.view.go(Navigation::Open(chart.at.clone()));
            }
            cx.view.select(alone);
            camera.reveal(rect);
            ui.ctx().request_repaint();
        }
        if response.has_focus() {
            cx.keyboard.is_on_chart = true;
            let arrows = EventFilter {
                horizontal_arrows: true,
                vertical_arrows: true,
                ..EventFilter::default()
            };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
            if !is_selected && !response.gained_focus() {
                response.surrender_focus();
            }
        }
    };
    for shape in
        geometry.shapes.iter().filter(|it| is_near(camera::rect(it.rect)) && is_needed(&it.id))
    {
        let name = || {
            shape_name(chart.variant, shape)
                + if current.contains(&shape.id.as_str()) { ", current" } else { "" }
        };
        part(&shape.id, camera::rect(shape.rect), &name, Selection::element(&shape.id));
        ui.ctx().accesskit_node_builder(widget_id(ui, &shape.id), |node| {
            node.set_description(
                Vec::from_iter(shape.lines.iter().map(|line| &*line.text)).join(" "),
            )
        });
    }
    for route in
        geometry.routes.iter().filter(|it| is_near(camera::rect(it.bounds)) && is_needed(&it.id))
    {
        part(
            &route.id,
            Rect::from_pos(hit::on_longest_stretch(route, 0.5).unwrap_or_default()).expand(4.0),
            &|| route_name(chart.variant, geometry, route),
            Selection::connector(&route.id),
        );
    }
    if is_open && cx.keyboard.is_on_chart {
        nudge(cx, ui, chart, geometry);
    }
    // After an edit or a dialog nothing has the keys, and the selection is their natural owner.
    let is_free = ui.memory(|it| {
        it.focused().is_none_or(|id| id == start.id) && it.top_modal_layer().is_none()
    });
    if is_open && is_free && cx.layout.gives_keys_to_chart() && !ui.ctx().any_popup_open() {
        let Selection { elements, connectors } = &cx.view.selection;
        let selected =
            elements.first().map(|id| id.as_str()).or(connectors.first().map(|id| id.as_str()));
        let owner = selected.map_or(start.id, |id| widget_id(ui, id));
        if !ui.memory(|memory| memory.has_focus(owner))
            && !ui.input(|input| input.key_pressed(Key::Tab))
        {
            ui.memory_mut(|memory| memory.request_focus(owner));
        }
    }
}

fn nudge(cx: &mut Cx, ui: &Ui, chart: &OpenChart, geometry: &Chart) {
    let presses =
        |key| ui.input(|input| if input.modifiers.alt { 0 } else { input.num_presses(key) as i32 });
    let step = if ui.input(|input| input.modifiers.shift) { 1 } else { GRID as i32 };
    let (x, y) = (
        presses(Key::ArrowRight) - presses(Key::ArrowLeft),
        presses(Key::ArrowDown) - presses(Key::ArrowUp),
    );
    if (x, y) != (0, 0) && !cx.view.selection.elements.is_empty() {
        let moved = |shape: &Shape| {
            (
                shape.id.clone(),
                Point { x: shape.position().x + x * step, y: shape.position().y + y * step },
            )
        };
        let positions = geometry
            .shapes
            .iter()
            .filter(|shape| cx.view.selection.elements.contains(&shape.id))
            .map(moved)
            .collect();
        cx.ask(Request::Edit(chart.edit(ChartEdit::Move(positions))));
    }
}
