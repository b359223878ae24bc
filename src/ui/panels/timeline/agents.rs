//! A row for each agent of interest, which opens into its depths, and the arrows between the rows.

use std::collections::{BTreeMap, HashMap};

use egui::{Align2, FontId, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular::{CARET_DOWN, CARET_RIGHT};
use sandtable_debugger::{Debugger, Lane};
use sandtable_runtime::{AgentId, AgentView};

use super::{Scale, events, lanes};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::run::Control;
use crate::ui::theme;
use crate::ui::widgets::{self, Help};

const ROW_HEIGHT: f32 = 30.0;
const BAR_HEIGHT: f32 = 20.0;
const MOST_ROWS: usize = 8;
/// In a panel that is at least this tall, the selected agent's row is open at first.
const LEAST_HEIGHT_TO_OPEN: f32 = 240.0;
/// Of arrows that are nearer to one another than this, one is drawn.
const LEAST_GAP: f32 = 5.0;

/// The rows that the author has opened or shut.
#[derive(Default)]
struct Folds(HashMap<AgentId, bool>);

/// Everyone, or in a crowd the selected agent and then those with whom it has had most to do. Civilians come last.
fn of_interest<'a>(cx: &Cx, debugger: &'a Debugger) -> Vec<AgentView<'a>> {
    let (rehearsal, selected) = (debugger.rehearsal(), cx.run.selected);
    let mut dealings = BTreeMap::<AgentId, usize>::new();
    for delivery in debugger
        .log()
        .deliveries
        .iter()
        .filter(|it| [Some(it.from), Some(it.to)].contains(&selected))
    {
        [delivery.from, delivery.to]
            .into_iter()
            .for_each(|agent| *dealings.entry(agent).or_default() += 1);
    }
    let is_a_civilian =
        |agent: AgentId| rehearsal.world.body_view(agent).is_some_and(|body| body.role.civilian);
    let mut agents: Vec<AgentView> = rehearsal.runtime.agents().collect();
    agents.sort_by_cached_key(|agent| {
        let id = agent.id();
        (Some(id) != selected, std::cmp::Reverse(dealings.get(&id).copied()), is_a_civilian(id))
    });
    if agents.len() <= MOST_ROWS {
        // The rows of a few keep their places when another is selected.
        agents.sort_by_key(|agent| (is_a_civilian(agent.id()), agent.id()));
    }
    agents.truncate(MOST_ROWS);
    agents
}

pub fn show(cx: &mut Cx, ui: &mut Ui, scale: &Scale, debugger: &Debugger) {
    let (log, has_room) = (debugger.log(), ui.clip_rect().height() >= LEAST_HEIGHT_TO_OPEN);
    let (agents, mut bars) = (of_interest(cx, debugger), BTreeMap::new());
    let is_tight = ui.clip_rect().height() < ROW_HEIGHT * agents.len().min(5) as f32;
    for agent in &agents {
        let (id, is_selected) = (agent.id(), cx.run.selected == Some(agent.id()));
        let is_open = cx
            .states
            .get_mut::<Folds>()
            .0
            .get(&id)
            .copied()
            .unwrap_or(is_selected && (has_room || agents.len() == 1));
        let (_, row) = ui.allocate_space(vec2(
            ui.available_width(),
            if is_tight { BAR_HEIGHT + 5.0 } else { ROW_HEIGHT },
        ));
        heading(cx, ui, row.with_max_x(scale.xs.min - 2.0), *agent, is_open);
        let bar = Rect::from_x_y_ranges(
            scale.xs,
            egui::Rangef::point(row.center().y).expand(BAR_HEIGHT / 2.0),
        );
        bars.insert(id, bar);
        ui.push_id(id.0, |ui| {
            if let Some((_, spans)) = log.lanes(id).find(|(lane, _)| *lane == Lane::Headline) {
                lanes::lane(cx, ui, scale, bar, (Lane::Headline, spans));
            }
            if is_open {
                events::show(cx, ui, scale, log, &agent.name());
                lanes::show(cx, ui, scale, log, id);
            }
        });
    }
    arrows(cx, ui, scale, debugger, &bars);
}

/// A row's caret, which opens it, and its name, which selects the agent.
fn heading(cx: &mut Cx, ui: &Ui, rect: Rect, agent: AgentView, is_open: bool) {
    let (caret, rest) = rect.split_left_right_at_x(rect.left() + 22.0);
    let (id, name) = (agent.id(), agent.name());
    let is_selected = cx.run.selected == Some(id);
    let button = |area: Rect, label: String, is_on: bool, help: &str| {
        let response = ui.interact(area, ui.id().with((id.0, help)), Sense::click());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_on, &label));
        widgets::focus_ring(ui, &response, area);
        response.help(help).clicked()
    };
    if button(
        caret,
        format!("Depths of {name}"),
        is_open,
        "Show or hide its senses, events and calls",
    ) {
        cx.states.get_mut::<Folds>().0.insert(id, !is_open);
    }
    if button(rest, format!("Row of {name}"), is_selected, "Follow this agent") {
        cx.ask(Request::Run(Control::Select(id)));
    }
    let glyph = if is_open { CARET_DOWN } else { CARET_RIGHT };
    ui.painter().text(
        caret.center() + vec2(2.0, 0.0),
        Align2::CENTER_CENTER,
        glyph,
        FontId::new(12.0, theme::icons()),
        cx.theme.weak_text,
    );
    let colour = if is_selected { cx.theme.accent } else { cx.theme.text };
    let text = widgets::clipped(ui, &name, theme::strong_font(), colour, rest.width());
    ui.painter().galley(rest.left_center() - vec2(0.0, text.size().y / 2.0), text, colour);
}

/// An arrow from the sender's row to the receiver's for each event or message, with its name where there is room.
fn arrows(cx: &Cx, ui: &Ui, scale: &Scale, debugger: &Debugger, bars: &BTreeMap<AgentId, Rect>) {
    let (painter, colour) = (scale.painter(ui), cx.theme.event.line);
    let (mut last_xs, mut named_to) = (BTreeMap::new(), f32::MIN);
    for (nth, delivery) in debugger.log().deliveries.iter().enumerate() {
        let (x, ends) = (scale.x(delivery.tick as f64), (delivery.from, delivery.to));
        let Some((from, to)) =
            bars.get(&ends.0).zip(bars.get(&ends.1)).filter(|_| scale.xs.contains(x))
        else {
            continue;
        };
        if last_xs.get(&ends).is_some_and(|last| x - last < LEAST_GAP) {
            continue;
        }
        last_xs.insert(ends, x);
        let down = (to.center().y - from.center().y).signum();
        let (tail, tip) =
            (pos2(x, from.center().y + down * 4.0), pos2(x, to.center().y - down * 5.0));
        painter.line_segment([tail, tip - vec2(0.0, down * 5.0)], (1.6, colour));
        painter.circle_filled(tail, 2.2, colour);
        painter.add(Shape::convex_polygon(
            vec![tip, tip + vec2(-4.0, -7.0) * down, tip + vec2(4.0, -7.0) * down],
            colour,
            Stroke::NONE,
        ));
        let name = painter.layout_no_wrap(delivery.name.to_string(), theme::heading_font(), colour);
        let spot = Align2::RIGHT_CENTER.anchor_size(pos2(x - 7.0, tip.y - down * 9.0), name.size());
        if spot.left() > named_to.max(scale.xs.min) {
            painter.rect_filled(spot.expand2(vec2(3.0, 0.0)), 6, cx.theme.panel);
            painter.galley(spot.min, name, colour);
            named_to = x;
        }
        let told = || {
            let run = debugger.rehearsal().runtime.look();
            let seconds = debugger.rehearsal().seconds_at(delivery.tick);
            format!(
                "{} from {} to {} at {seconds:.2} s",
                delivery.name,
                run.name_of(ends.0),
                run.name_of(ends.1)
            )
        };
        let response = ui.interact(
            Rect::from_two_pos(tail, tip).expand(3.0),
            ui.id().with(("arrow", nth)),
            Sense::hover(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, told()));
        response.on_hover_ui(|ui| _ = ui.label(told()));
    }
}
