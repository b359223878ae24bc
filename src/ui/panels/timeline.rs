//! The timeline panel: what each agent of interest did when.

mod agents;
mod events;
mod lanes;

use std::ops::Range;

use egui::{
    Align2, Color32, Painter, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2,
};
use sandtable_debugger::{Debugger, Ghost};

use crate::ui::shared::commands::not_begun;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::debugging::go_to_tick;
use crate::ui::shared::run::Control;
use crate::ui::theme::small_font;
use crate::ui::widgets::{self, Help};

const NAME_WIDTH: f32 = 92.0;
const RULER_HEIGHT: f32 = 20.0;
const LANE_HEIGHT: f32 = 17.0;
const SHORTEST_WHOLE_S: f64 = 10.0;
const FEWEST_TICKS: f64 = 15.0;
/// The least gap between two numbers on the ruler.
const LEAST_GAP: f32 = 64.0;
const SCRUB_HELP: &str = "Click or drag to go to a moment. Left and Right then step by a tick.";

/// The stretch of time in view.
#[derive(Default)]
pub struct TimeRange {
    /// The ticks in view, or none for the whole run.
    zoomed: Option<Range<f64>>,
    /// The tick that was last brought into view.
    followed: u64,
    is_scrubbing: bool,
}

/// Where each tick lies on the screen.
struct Scale {
    xs: egui::Rangef,
    ticks: Range<f64>,
    per_second: f64,
}

impl Scale {
    fn x(&self, tick: f64) -> f32 {
        self.xs.min + self.xs.span() * ((tick - self.ticks.start) / self.length()) as f32
    }

    fn tick(&self, x: f32) -> f64 {
        self.ticks.start + self.length() * f64::from((x - self.xs.min) / self.xs.span())
    }

    fn length(&self) -> f64 {
        self.ticks.end - self.ticks.start
    }

    fn painter(&self, ui: &Ui) -> Painter {
        ui.painter()
            .with_clip_rect(Rect::from_x_y_ranges(self.xs.expand(4.0), ui.clip_rect().y_range()))
    }

    /// Makes room for a lane, names it, and gives what is left of it.
    fn lane(&self, ui: &mut Ui, name: &str) -> Rect {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), LANE_HEIGHT));
        let colour = ui.visuals().weak_text_color();
        ui.painter().text(
            rect.left_center() + vec2(28.0, 0.0),
            Align2::LEFT_CENTER,
            name,
            small_font(),
            colour,
        );
        Rect::from_x_y_ranges(self.xs, rect.y_range())
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(debugger) = cx.run.debugger().filter(|_| cx.run.has_begun()) else {
        let about = "What each agent senses and does is laid out here, and a click goes back to any moment.";
        return widgets::padded_hint(ui, &not_begun(cx, ui, about));
    };
    if let Some(ghost) = debugger.ghost() {
        widgets::bar(ui, "ghost", |ui| ghost_bar(cx, ui, debugger, ghost));
    }
    let area = ui.available_rect_before_wrap();
    if area.width() < 2.0 * NAME_WIDTH {
        return;
    }
    let scale = cx.states.get_mut::<TimeRange>().scale(debugger, area);
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, ruler) = ui.allocate_space(vec2(area.width(), RULER_HEIGHT));
    paint_ruler(cx, ui, &scale, ruler);
    zoom_buttons(cx, ui, &scale, ruler, debugger.moment().tick);
    let track = Rect::from_x_y_ranges(scale.xs, area.y_range());
    let response = ui.interact(track, ui.id().with("track"), Sense::click_and_drag());
    // Over the lanes, the tooltips are those of what is in them.
    let is_on_ruler = ui.rect_contains_pointer(ruler);
    let response = response.help(if is_on_ruler { SCRUB_HELP } else { "" });
    scrub(cx, ui, debugger, &scale, &response);
    let scroll =
        ScrollArea::vertical().auto_shrink(false).scroll_source(egui::scroll_area::ScrollSource {
            drag: egui::scroll_area::DragScroll::Never,
            ..Default::default()
        });
    scroll.show(ui, |ui| agents::show(cx, ui, &scale, debugger));
    let painter = scale.painter(ui);
    let rule = |tick: u64, colour: Color32| {
        let x = scale.x(tick as f64);
        painter.vline(x, track.y_range(), (1.5, colour));
        let head =
            [vec2(-4.5, 0.0), vec2(4.5, 0.0), vec2(0.0, 7.0)].map(|it| pos2(x, track.top()) + it);
        painter.add(egui::Shape::convex_polygon(head.into(), colour, egui::Stroke::NONE));
    };
    debugger
        .ghost()
        .and_then(|it| it.parting.as_ref())
        .into_iter()
        .for_each(|it| rule(it.tick, cx.theme.condition.line));
    rule(debugger.moment().tick, cx.theme.text);
    widgets::focus_ring(ui, &response, track.shrink(1.0));
}

impl TimeRange {
    fn scale(&mut self, debugger: &Debugger, area: Rect) -> Scale {
        let per_second = f64::from(debugger.rehearsal().runtime.program().ticks_per_second());
        // It grows in steps, so that what is drawn holds still in between.
        let first = debugger.first_tick() as f64;
        let so_far = debugger.log().last_tick() as f64 - first;
        let steps = (so_far / (SHORTEST_WHOLE_S * per_second)).max(1.0);
        let whole = SHORTEST_WHOLE_S * per_second * 1.25_f64.powf(steps.log(1.25).ceil());
        self.zoomed.take_if(|it| it.end - it.start >= whole);
        let now = debugger.moment().tick;
        let has_moved = std::mem::replace(&mut self.followed, now) != now && !self.is_scrubbing;
        if let Some(ticks) = &mut self.zoomed {
            let length = ticks.end - ticks.start;
            let is_lost = has_moved && !ticks.contains(&(now as f64));
            let start = if is_lost { now as f64 - length / 4.0 } else { ticks.start }
                .clamp(first, first + (whole - length));
            *ticks = start..start + length;
        }
        let xs = (area.left() + NAME_WIDTH..=area.right() - 14.0).into();
        Scale { xs, ticks: self.zoomed.clone().unwrap_or(first..first + whole), per_second }
    }

    /// Keeps a tick where it is on the screen.
    fn zoom(&mut self, scale: &Scale, factor: f64, about: f64) {
        let length = (scale.length() / factor).max(FEWEST_TICKS);
        let start = about - (about - scale.ticks.start) * length / scale.length();
        self.zoomed = Some(start..start + length);
    }
}

fn zoom_buttons(cx: &mut Cx, ui: &mut Ui, scale: &Scale, ruler: Rect, now: u64) {
    use egui_phosphor::regular::{MAGNIFYING_GLASS_MINUS, MAGNIFYING_GLASS_PLUS};
    let corner = ruler.with_max_x(scale.xs.min).translate(vec2(4.0, 0.0));
    let ui = &mut ui.new_child(
        egui::UiBuilder::new()
            .max_rect(corner)
            .layout(egui::Layout::left_to_right(egui::Align::Center)),
    );
    ui.spacing_mut().item_spacing.x = 0.0;
    for (glyph, label, factor) in [
        (MAGNIFYING_GLASS_MINUS, "Show more time", 0.4),
        (MAGNIFYING_GLASS_PLUS, "Show less time", 2.5),
    ] {
        if widgets::bare_icon_button(ui, glyph, label)
            .help(format!("{label} (Ctrl and the wheel)"))
            .clicked()
        {
            cx.states.get_mut::<TimeRange>().zoom(scale, factor, now as f64);
        }
    }
}

fn scrub(cx: &mut Cx, ui: &Ui, debugger: &Debugger, scale: &Scale, response: &Response) {
    let (now, last) = (debugger.moment().tick, debugger.log().last_tick());
    response.widget_info(|| WidgetInfo::slider(true, now as f64, "Time"));
    let range = cx.states.get_mut::<TimeRange>();
    range.is_scrubbing = response.dragged();
    let pressed =
        response.interact_pointer_pos().filter(|_| response.clicked() || response.dragged());
    let mut wanted = pressed.map(|it| scale.tick(it.x).round());
    if pressed.is_some() {
        response.request_focus();
    } else if response.has_focus() {
        let keys = widgets::arrow_keys(ui, response);
        let step = keys.x + keys.y * scale.per_second;
        wanted = (step != 0.0).then_some(now as f64 + step);
    }
    if let Some(pointer) =
        ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(response.rect))
    {
        let (factor, sideways) =
            ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
        if factor != 1.0 {
            range.zoom(scale, factor.into(), scale.tick(pointer.x));
        } else if let Some(ticks) = range.zoomed.as_mut().filter(|_| sideways != 0.0) {
            let start = scale.tick(scale.xs.min - sideways);
            *ticks = start..start + scale.length();
        }
    }
    let wanted = wanted
        .map(|it| (it as u64).min(last))
        .filter(|it| *it != now || cx.run.is_playing() || cx.run.is_working());
    cx.requests.extend(wanted.map(|it| Request::Run(Control::Seek(it))));
}

fn paint_ruler(cx: &Cx, ui: &Ui, scale: &Scale, ruler: Rect) {
    let (painter, seconds) = (scale.painter(ui), scale.length() / scale.per_second);
    let least_s = seconds * f64::from(LEAST_GAP / scale.xs.span());
    let decade = 10_f64.powf(least_s.log10().floor());
    let step_s =
        decade * [1.0, 2.0, 5.0].into_iter().find(|it| it * decade >= least_s).unwrap_or(10.0);
    let decimals = (-step_s.log10().floor()).max(0.0) as usize;
    let first = (scale.ticks.start / scale.per_second / step_s).floor();
    for at_s in (0..=(seconds / step_s) as u32 + 1).map(|it| (first + f64::from(it)) * step_s) {
        let x = scale.x(at_s * scale.per_second);
        painter.vline(x, ruler.top() + 6.0..=ui.clip_rect().bottom(), (1.0, cx.theme.border));
        let text = format!("{at_s:.decimals$} s");
        let text = painter.layout_no_wrap(text, small_font(), cx.theme.weak_text);
        let place = Align2::LEFT_CENTER.anchor_size(pos2(x + 4.0, ruler.center().y), text.size());
        if place.right() <= scale.xs.max {
            painter.galley(place.min, text, cx.theme.weak_text);
        }
    }
}

fn ghost_bar(cx: &mut Cx, ui: &mut Ui, debugger: &Debugger, ghost: &Ghost) {
    let per_second = f64::from(debugger.rehearsal().runtime.program().ticks_per_second());
    let time = |tick: u64| format!("{:.2} s", tick as f64 / per_second);
    ui.label(match ghost.from {
        0 => "The ghost is the run without your changes.".to_owned(),
        from => format!("Changed at {}. The ghost is the earlier run.", time(from)),
    });
    match &ghost.parting {
        None => drop(ui.label("So far the two are alike.")),
        Some(parting) => {
            let who = parting.agent.as_ref().map_or_else(String::new, |it| format!(", with {it}"));
            let text = format!("They part in tick {} ({}){who}", parting.tick, time(parting.tick));
            if ui
                .button(egui::RichText::new(text).color(cx.theme.condition.line))
                .help("Go to that moment, and ask why")
                .clicked()
            {
                cx.ask(go_to_tick(cx, parting.tick, parting.agent.as_deref().unwrap_or("")));
            }
        }
    }
    if widgets::icon_button(ui, egui_phosphor::regular::X, "Dismiss the ghost").clicked() {
        cx.ask(Request::Run(Control::DismissGhost));
    }
}
