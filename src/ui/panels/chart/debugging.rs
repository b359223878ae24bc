//! What the debugger adds to a chart: breakpoints, conditions' last values, running timers, and where it has stopped.

use egui::{Align2, FontId, Pos2, Rect, RichText, Stroke, StrokeKind, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;
use sandtable_chart::Chart;
use sandtable_debugger::{Part, Playback, RunningTimer, Trigger};
use sandtable_project::Selection;

use super::camera::{self, Camera};
use super::hit;
use crate::ui::shared::context::{Cx, OpenChart, Request};
use crate::ui::shared::debugging::chart_with;
use crate::ui::shared::run::{Control, Run};
use crate::ui::theme;
use crate::ui::widgets::{self, Help};

pub fn paint(cx: &Cx, ui: &Ui, chart: &OpenChart, geometry: &Chart, camera: Camera) {
    let (painter, to_screen, size) =
        (ui.painter(), camera.to_screen(), camera.zoom.clamp(0.6, 1.5));
    let corner_of = |id: &str| {
        let shape = geometry.shape(id)?;
        let (rect, inset) =
            (to_screen * camera::rect(shape.rect), shape.corner_radius * camera.zoom * 0.3);
        Some((rect, inset))
    };
    let middle_of_route = |id: &str| -> Option<Pos2> {
        Some(to_screen * hit::on_longest_stretch(geometry.route(id)?, 0.6)?)
    };
    let is_here = |part: &&Part| chart_with(part) == chart.at;
    if let Some(part) = cx.run.halted_part().filter(is_here) {
        let round = || Some(Rect::from_pos(middle_of_route(&part.id)?).expand(4.0));
        let radius = geometry.shape(&part.id).map_or(9.0, |it| it.corner_radius * camera.zoom);
        if let Some(rect) = corner_of(&part.id).map(|it| it.0).or_else(round) {
            painter.rect_stroke(
                rect.expand(6.0),
                radius + 6.0,
                (2.5, cx.theme.live),
                StrokeKind::Outside,
            );
        }
    }
    for timer in cx.run.running_timers(&chart.at) {
        let Some((rect, inset)) = corner_of(timer.id) else { continue };
        paint_timer(cx, ui, &timer, rect.right_top() + vec2(-inset, inset), size);
    }
    for (id, value, is_fresh) in cx.run.last_values(&chart.at) {
        let Some((rect, inset)) = corner_of(id) else { continue };
        let (glyph, colour) =
            if value { (icons::CHECK, cx.theme.good) } else { (icons::X, cx.theme.weak_text) };
        let at = rect.right_bottom() - vec2(inset, inset);
        let (fill, ink) =
            if is_fresh { (colour, cx.theme.canvas) } else { (cx.theme.canvas, colour) };
        painter.circle(at, 7.0 * size, fill, (1.0, colour));
        painter.text(
            at,
            Align2::CENTER_CENTER,
            glyph,
            FontId::new((10.0 * size).round(), theme::icons()),
            ink,
        );
    }
    for breakpoint in &cx.run.debug_setup.breakpoints {
        let Trigger::Part(part) = &breakpoint.on else { continue };
        let on_shape =
            || corner_of(&part.id).map(|(rect, inset)| rect.left_bottom() + vec2(inset, -inset));
        if let Some(at) = Some(part)
            .filter(is_here)
            .and_then(|_| on_shape().or_else(|| middle_of_route(&part.id)))
        {
            let fill = if breakpoint.is_enabled { cx.theme.error } else { cx.theme.canvas };
            painter.rect(
                Rect::from_pos(at).expand(5.5 * size),
                3.0 * size,
                fill,
                (1.5, cx.theme.error),
                StrokeKind::Inside,
            );
        }
    }
}

/// A ring that fills clockwise from its top, with the timer's words over its own shape's edge.
fn paint_timer(cx: &Cx, ui: &Ui, timer: &RunningTimer, centre: Pos2, size: f32) {
    const SEGMENTS: u8 = 24;
    let (painter, radius, colour) = (ui.painter(), 7.0 * size, cx.theme.live);
    let font = FontId::proportional((11.0 * size).round());
    let words = painter.layout_no_wrap(timer.text.clone(), font, colour);
    let rect = Align2::RIGHT_BOTTOM.anchor_size(centre - vec2(1.6 * radius, 0.0), words.size());
    painter.rect_filled(rect.expand(2.0), 3.0, cx.theme.canvas);
    painter.galley(rect.min, words, colour);
    painter.circle(centre, radius, cx.theme.canvas, (1.0, cx.theme.weak_text));
    let point = |nth: u8| {
        let turns = timer.share * f32::from(nth) / f32::from(SEGMENTS) - 0.25;
        centre + radius * Vec2::angled(turns * std::f32::consts::TAU)
    };
    painter.line((0..=SEGMENTS).map(point).collect(), Stroke::new(2.5 * size, colour));
}

/// What a screen reader says of a part, after its name.
pub fn remarks(run: &Run, chart: &OpenChart, id: &str) -> String {
    let is_it = |part: &Part| part.id == id && chart_with(part) == chart.at;
    let is_marked = run
        .debug_setup
        .breakpoints
        .iter()
        .any(|it| matches!(&it.on, Trigger::Part(part) if is_it(part)));
    let value = run.last_values(&chart.at).into_iter().find(|it| it.0 == id);
    let value = value.map_or_else(String::new, |it| format!(", last {}", it.1));
    let timer = run.running_timers(&chart.at).into_iter().find(|timer| timer.id == id);
    let timer = timer.map_or_else(String::new, |timer| format!(", {}", timer.text));
    value + &timer + if is_marked { ", with a breakpoint" } else { "" }
}

/// The bar under the canvas: whom it follows, and where the run has stopped or that it lacks an edit.
pub fn bar(cx: &mut Cx, ui: &mut Ui) {
    let Some(Playback { debugger, is_before_an_edit, refusal, .. }) = cx.run.worker.view() else {
        return;
    };
    if let Some(agent) = cx.run.agent() {
        let view = &mut *cx.view;
        let is_on = view.follows_agent && view.selection == Selection::default();
        let flip = || (view.follows_agent, view.selection) = (!is_on, Selection::default());
        widgets::toggle(
            ui,
            &format!("Follow {}", agent.name()),
            "Let the chart go where this agent goes",
            is_on,
            flip,
        );
    }
    if *is_before_an_edit {
        let help = "What you see ran before your edit, and steps go on as it did. This button, or Run, takes the charts as they are now. What came later then becomes the ghost.";
        ui.colored_label(cx.theme.warning, "Before your edit.").help(help);
        if ui.button("Use it from here").help(help).clicked() {
            cx.ask(Request::Run(Control::TakeUpEdits));
        }
    }
    let halt = debugger.halt().map(|halt| {
        let agent = debugger.rehearsal().runtime.agent(halt.agent);
        let name = agent.map_or("the agent".into(), |it| it.name());
        let opening = if halt.breakpoint.is_some() { "Breakpoint" } else { "Step" };
        (format!("{opening} in tick {}: {name} {}", halt.moment.tick, halt.text), cx.theme.live)
    });
    let refusal = refusal.as_ref().map(|reason| {
        let reason = reason.trim_end_matches('.');
        match debugger.is_shown_as_recorded() {
            true => (
                "The edit is not in this recorded run. Reset to try it.".to_owned(),
                cx.theme.warning,
            ),
            false => {
                (format!("The last good program is still running, as {reason}."), cx.theme.error)
            }
        }
    });
    for (text, colour) in refusal.into_iter().chain(halt) {
        let text = widgets::sentence(&text.replace('\n', "; "));
        ui.add(egui::Label::new(RichText::new(text).color(colour)).truncate());
    }
}
