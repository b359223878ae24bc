//! The lanes of moments: what the agent sensed, and what else befell it.

use std::collections::HashMap;

use egui::{CursorIcon, Rangef, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use sandtable_debugger::RunLog;
use sandtable_rehearsal::{Line, Topic};

use super::Scale;
use crate::ui::shared::context::Cx;
use crate::ui::shared::debugging::{colour_of, go_to};
use crate::ui::theme::small_font;
use crate::ui::widgets;

const LANES: [(&str, &[Topic]); 2] = [
    ("Senses", &[Topic::Sensed, Topic::Missed]),
    (
        "Events",
        &[
            Topic::Deed,
            Topic::Event,
            Topic::Lapse,
            Topic::Descriptor,
            Topic::Case,
            Topic::CaseFailed,
            Topic::Error,
            Topic::Author,
        ],
    ),
];
const MARK_WIDTH: f32 = 9.0;
const WIDEST_LABEL: f32 = 130.0;
const MOST_IN_A_TOOLTIP: usize = 8;

pub fn show(cx: &mut Cx, ui: &mut Ui, scale: &Scale, log: &RunLog, agent: &str) {
    let is_own =
        |it: &&Line| it.agent == agent || (it.agent.is_empty() && it.topic == Topic::Author);
    let own: Vec<&Line> = log.lines.iter().map(AsRef::as_ref).filter(is_own).collect();
    let mut counts = HashMap::<&str, usize>::new();
    own.iter().for_each(|it| *counts.entry(&it.text).or_default() += 1);
    for (name, topics) in LANES {
        let rect = scale.lane(ui, name);
        let is_here =
            |it: &&Line| topics.contains(&it.topic) && scale.xs.contains(scale.x(it.tick as f64));
        let lines: Vec<&Line> = own.iter().copied().filter(is_here).collect();
        // Where there is no room for all, the rarest are what an author is looking for.
        let mut by_rarity = lines.clone();
        by_rarity
            .sort_by_key(|it| (urgency(it), counts[it.text.as_str()], std::cmp::Reverse(it.tick)));
        ui.push_id(name, |ui| lane(cx, ui, (scale, rect), &by_rarity, &lines));
    }
}

/// A line's rank when there is no room for all. Lower comes first.
fn urgency(line: &Line) -> u8 {
    match line.topic {
        Topic::Error | Topic::CaseFailed => 0,
        Topic::Missed | Topic::Lapse | Topic::Event | Topic::Author | Topic::Case => 1,
        _ => 2,
    }
}

fn lane(
    cx: &mut Cx,
    ui: &Ui,
    (scale, lane): (&Scale, Rect),
    by_rarity: &[&Line],
    in_order: &[&Line],
) {
    let (painter, mut taken) = (scale.painter(ui), Vec::<Rangef>::new());
    for (index, line) in by_rarity.iter().enumerate() {
        let (x, colour) = (scale.x(line.tick as f64), colour_of(line.topic, cx.theme));
        let is_free = |xs: Rangef| !taken.iter().any(|it| it.intersects(xs));
        let mut xs = Rangef::point(x).expand(MARK_WIDTH / 2.0);
        if !is_free(xs.shrink(1.0)) {
            // A sliver at the foot of the lane, under whatever has its place.
            painter.vline(x, lane.bottom() - 2.5..=lane.bottom(), (1.0, colour));
            continue;
        }
        let label = widgets::clipped(ui, &line.text, small_font(), colour, WIDEST_LABEL);
        let (width, top) = (label.size().x + 6.0, lane.center().y - label.size().y / 2.0 - 1.0);
        let sides = [Rangef::new(xs.max, xs.max + width), Rangef::new(xs.min - width, xs.min)];
        if let Some(side) = sides.into_iter().find(|it| {
            is_free(it.expand(2.0)) && scale.xs.contains(it.min) && scale.xs.contains(it.max)
        }) {
            xs = Rangef::new(xs.min.min(side.min), xs.max.max(side.max));
            let pill =
                Rect::from_x_y_ranges(xs.expand(1.0), lane.top() + 0.5..=lane.bottom() - 2.5);
            painter.rect_filled(pill, 7, cx.theme.panel.lerp_to_gamma(colour, 0.16));
            painter.galley(pos2(side.min + 3.0, top), label, colour);
        }
        taken.push(xs);
        let centre = pos2(x, lane.center().y - 1.0);
        match line.topic {
            Topic::Missed | Topic::Lapse => painter.circle_stroke(centre, 3.0, (1.4, colour)),
            _ => painter.circle_filled(centre, 3.0, colour),
        };
        let rect = Rect::from_x_y_ranges(xs, lane.y_range());
        let response = ui.interact(rect, ui.id().with(index), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(
                WidgetType::Button,
                true,
                format!("{} at {:.2} s", line.text, line.seconds),
            )
        });
        widgets::focus_ring(ui, &response, rect.expand2(vec2(2.0, 0.0)));
        let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
            ui.strong(format!("{:.2} s  {}", line.seconds, line.text));
            let hidden = in_order
                .iter()
                .filter(|it| xs.contains(scale.x(it.tick as f64)) && !std::ptr::eq(**it, *line));
            hidden
                .take(MOST_IN_A_TOOLTIP)
                .for_each(|it| drop(ui.weak(format!("{:.2} s  {}", it.seconds, it.text))));
        });
        if response.clicked() {
            cx.ask(go_to(cx, line));
        }
    }
}
