//! The lanes of behaviors and actions.

use egui::{Color32, Rect, Sense, Ui, vec2};
use sandtable_compiler::words;
use sandtable_debugger::{Lane, RunLog, Span};
use sandtable_model::expression::quote_name;
use sandtable_runtime::AgentId;

use super::Scale;
use crate::ui::shared::context::Cx;
use crate::ui::theme::{heading_font, small_font};
use crate::ui::widgets;

const LEAST_WIDTH_FOR_A_NAME: f32 = 26.0;

pub fn show(cx: &Cx, ui: &mut Ui, scale: &Scale, log: &RunLog, agent: AgentId) {
    for (lane, spans) in log.lanes(agent) {
        let name = match lane {
            Lane::Headline => continue,
            Lane::Action => "Action".to_owned(),
            Lane::Depth(0) => "Base".to_owned(),
            Lane::Depth(depth) => format!("Depth {depth}"),
            Lane::Parallel(_) => "Parallel".to_owned(),
        };
        let rect = scale.lane(ui, &name);
        self::lane(cx, ui, scale, rect, (lane, spans));
    }
}

pub fn lane(cx: &Cx, ui: &Ui, scale: &Scale, rect: Rect, (lane, spans): (Lane, &[Span])) {
    if ui.is_rect_visible(rect) {
        paint(cx, ui, scale, rect, (lane, spans));
        let response = ui.interact(rect, ui.id().with(rect.top() as i32), Sense::hover());
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(rect));
        let tick = pointer.map(|it| scale.tick(it.x).round() as u64);
        let under = |tick| {
            spans.get(spans.partition_point(|it| it.last < tick)).filter(|it| it.first <= tick)
        };
        if let Some(span) = tick.and_then(under) {
            let seconds = |tick: u64| tick as f64 / scale.per_second;
            let text = format!(
                "{}\n{:.2} s to {:.2} s",
                label(cx, lane, span),
                seconds(span.first),
                seconds(span.last)
            );
            egui::Tooltip::for_widget(&response).at_pointer().show(|ui| ui.label(text));
        }
    }
}

fn paint(cx: &Cx, ui: &Ui, scale: &Scale, lane: Rect, (kind, spans): (Lane, &[Span])) {
    let painter = scale.painter(ui);
    let first = spans.partition_point(|it| (it.last as f64) + 1.0 < scale.ticks.start);
    let mut painted_to = f32::MIN;
    for span in spans[first..].iter().take_while(|it| it.first as f64 - 1.0 <= scale.ticks.end) {
        let left = scale.x(span.first as f64 - 0.5).max(lane.left());
        let right = scale.x(span.last as f64 + 0.5).min(lane.right());
        // Of those that share a pixel, one is enough.
        if right < painted_to {
            continue;
        }
        painted_to = right.max(left + 1.0);
        let rect =
            Rect::from_x_y_ranges(left..=(right - 1.0).max(left + 1.0), lane.y_range().shrink(1.0));
        let colour = span
            .colour
            .map_or(cx.theme.accent, |[red, green, blue]| Color32::from_rgb(red, green, blue));
        painter.rect_filled(
            rect,
            if kind == Lane::Headline { 4 } else { 2 },
            cx.theme.panel.lerp_to_gamma(colour, 0.3),
        );
        let ink = colour.lerp_to_gamma(cx.theme.text, 0.5);
        let (font, margin) =
            if kind == Lane::Headline { (heading_font(), 6.0) } else { (small_font(), 3.0) };
        if rect.width() >= LEAST_WIDTH_FOR_A_NAME {
            let name = widgets::clipped(
                ui,
                &label(cx, kind, span),
                font,
                ink,
                rect.width() - margin - 2.0,
            );
            painter.galley(
                rect.left_center() + vec2(margin, -name.size().y / 2.0),
                name,
                cx.theme.text,
            );
        }
    }
}

/// A span's action or behavior, and its variant, in the view that the author has chosen.
fn label(cx: &Cx, lane: Lane, span: &Span) -> String {
    let (name, variant) = span.name.split_at(span.name.find(" [").unwrap_or(span.name.len()));
    match cx.symbols().callable(name).filter(|_| !cx.view.shows_formulas && lane != Lane::Headline)
    {
        Some(_) => {
            words::in_words(cx.symbols(), &format!("{}()", quote_name(name)), false) + variant
        }
        None => span.name.to_string(),
    }
}
