//! Paints an experiment's coverage over the charts and the map.

use egui::emath::TSTransform;
use egui::{Align2, Color32, Mesh, Pos2, Rect, Stroke, Ui, pos2, vec2};
use sandtable_chart::{Chart, ShapeKind};
use sandtable_lab::Results;
use sandtable_model::Scenario;
use sandtable_project::ChartRef;

use super::context::Cx;
use crate::ui::theme;
use crate::ui::widgets::Help;
use crate::ui::widgets::viewport::MapViewport;

pub fn map_of<'a>(cx: &Cx<'a>, results: &Results, combination: usize) -> Option<&'a str> {
    Some(
        &cx.session.project().named::<Scenario>(results.experiment.scenario_in(combination))?.1.map,
    )
}

pub fn running_map<'a>(cx: &Cx<'a>) -> Option<&'a str> {
    Some(&cx.session.project().get::<Scenario>(cx.run.choice.scenario.as_ref()?)?.map)
}

/// Whether coverage is being painted, and no run entered this chart.
pub fn was_never_entered(cx: &mut Cx, chart: &ChartRef) -> bool {
    let runner = &mut cx.experiments;
    runner.coverage.paints_charts
        && runner
            .traces(|_, _| true)
            .is_some_and(|it| it.chart(&chart.behavior, chart.variant).is_none())
}

fn tag(ui: &Ui, cx: &Cx, (at, anchor): (Pos2, Align2), text: String, colour: Color32) {
    let text = ui.painter().layout_no_wrap(text, theme::small_font(), colour);
    let rect = anchor.anchor_size(at, text.size() + vec2(8.0, 2.0));
    ui.painter().rect(rect, 4, cx.theme.canvas, (1.0, colour), egui::StrokeKind::Inside);
    ui.painter().galley(rect.min + vec2(4.0, 1.0), text, colour);
}

/// Paints each node's share of the time in its chart, and what never ran.
pub fn paint_coverage(
    cx: &mut Cx,
    ui: &mut Ui,
    chart: &ChartRef,
    geometry: &Chart,
    to_screen: TSTransform,
) {
    let runner = &mut cx.experiments;
    let Some(traces) = runner.coverage.paints_charts.then(|| runner.traces(|_, _| true)).flatten()
    else {
        return;
    };
    let own = traces.chart(&chart.behavior, chart.variant).cloned().unwrap_or_default();
    let (theme, total) = (cx.theme, own.ticks.values().sum::<u64>().max(1) as f32);
    let at = |point: glam::Vec2| to_screen * pos2(point.x, point.y);
    for route in geometry.routes.iter().filter(|it| !own.uses.contains_key(it.id.as_str())) {
        let points: Vec<Pos2> = route.points.iter().copied().map(at).collect();
        ui.painter().line(points, Stroke::new(5.0, theme.error.gamma_multiply(0.4)));
    }
    for shape in geometry
        .shapes
        .iter()
        .filter(|it| !matches!(it.kind, ShapeKind::Note | ShapeKind::Condition))
    {
        let rect = Rect::from_min_max(at(shape.rect.min), at(shape.rect.max));
        let share = own.ticks.get(shape.id.as_str()).map(|it| *it as f32 / total);
        ui.painter().rect_filled(
            rect,
            shape.corner_radius * to_screen.scaling,
            theme.number.gamma_multiply(0.4 * share.unwrap_or(0.0).sqrt()),
        );
        let (text, colour) = match share {
            Some(share) => {
                let uses = own.uses.get(shape.id.as_str()).unwrap_or(&0);
                let is_brief = share > 0.0 && share < 0.01;
                let time = if is_brief { "<1".to_owned() } else { format!("{:.0}", share * 100.0) };
                (format!("{time}%, {uses}×"), theme.number)
            }
            None => ("never".to_owned(), theme.error),
        };
        tag(ui, cx, (rect.right_bottom() + vec2(10.0, 4.0), Align2::RIGHT_CENTER), text, colour);
    }
    let name = cx.experiments.results().map(|it| it.name.clone()).unwrap_or_default();
    let corner = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect().shrink(6.0)));
    let key = corner.add(egui::Button::new(
        egui::RichText::new(format!("Coverage in {name}  ×")).color(theme.number),
    ));
    let help = "Each node has its share of the time in this chart, and how often it ran. Red connectors never fired. Click to stop painting.";
    if key.help(help).clicked() {
        cx.experiments.coverage.paints_charts = false;
    }
}

/// Paints where the agents spent their time. Gives a caption for that, if it has painted anything.
pub fn paint_heat_map(cx: &mut Cx, viewport: &MapViewport) -> Option<String> {
    let results = cx.experiments.results().filter(|_| cx.experiments.coverage.paints_map)?;
    let is_here: Vec<bool> =
        results.combinations().map(|it| map_of(cx, &results, it) == running_map(cx)).collect();
    let traces = cx.experiments.traces(|_, combination| is_here[combination])?;
    let most = (traces.cells.iter().map(|it| it.sightings).max()? as f32).ln_1p().max(1.0);
    let cells = || traces.cells.iter().filter(|it| it.at.0 == viewport.floor);
    let area = |(_, x, y): (u8, i32, i32)| {
        Rect::from_two_pos(
            viewport.at((f64::from(x), f64::from(y))),
            viewport.at((f64::from(x) + 1.0, f64::from(y) + 1.0)),
        )
    };
    let mut mesh = Mesh::default();
    cells().for_each(|it| {
        mesh.add_colored_rect(
            area(it.at),
            cx.theme.number.gamma_multiply(0.85 * (it.sightings as f32).ln_1p() / most),
        )
    });
    viewport.painter.add(mesh);
    for cell in cells().filter(|it| it.losses > 0) {
        viewport.painter.circle(
            area(cell.at).center(),
            1.5 + (cell.losses as f32).sqrt().min(6.0),
            cx.theme.error,
            (1.0, cx.theme.canvas),
        );
    }
    Some(format!("In {}: orange is time spent, and red is where they went down.", results.name))
}
