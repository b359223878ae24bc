//! The log panel: what has happened up to now, filtered. A click on a line goes to its tick.

use egui::text::{LayoutJob, TextWrapping};
use egui::{ScrollArea, Sense, TextFormat, TextStyle, Ui, WidgetInfo, WidgetType, vec2};
use sandtable_rehearsal::{Line, Topic};

use crate::ui::shared::commands::not_begun;
use crate::ui::shared::context::Cx;
use crate::ui::shared::debugging::{colour_of, go_to};
use crate::ui::widgets::{self, Help};

const LINE_HEIGHT: f32 = 19.0;
const KINDS: [(&str, &str, &[Topic]); 4] = [
    ("Deeds", "What agents did, and what the scenario did", &[Topic::Deed]),
    (
        "Calls",
        "Each agent's first call of a variant, its cases, and changes of descriptor",
        &[Topic::Call, Topic::Case, Topic::CaseFailed, Topic::Descriptor],
    ),
    ("Events", "The events that agents sent, took and let lapse", &[Topic::Event, Topic::Lapse]),
    ("Senses", "What agents saw, heard and missed", &[Topic::Sensed, Topic::Missed]),
];

pub struct Filter {
    text: String,
    /// Whether each of the [`KINDS`] is shown. Errors and the author's own doings always are.
    shows: [bool; 4],
    is_for_one: bool,
    /// The tick that the list last scrolled to.
    followed: u64,
}

impl Default for Filter {
    fn default() -> Self {
        Self {
            text: String::new(),
            shows: [true, true, true, false],
            is_for_one: false,
            followed: 0,
        }
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let debugger = cx.run.debugger().filter(|it| !it.log().lines.is_empty());
    let Some(debugger) = debugger else {
        let text = match cx.run.has_begun() {
            true => "Nothing has happened yet. Let the run go on.".to_owned(),
            false => not_begun(cx, ui, "What the agents do is told here."),
        };
        return widgets::padded_hint(ui, &text);
    };
    let (filter, mut wanted) = (cx.states.get_mut::<Filter>(), String::new());
    widgets::bar(ui, "log", |ui| {
        for ((name, help, _), is_on) in KINDS.iter().zip(&mut filter.shows) {
            widgets::toggle(ui, name, help, *is_on, || *is_on ^= true);
        }
        let is_on = &mut filter.is_for_one;
        widgets::toggle(
            ui,
            "Selected agent",
            "Show only what the selected agent did",
            *is_on,
            || *is_on ^= true,
        );
        wanted = widgets::bar_filter(ui, &mut filter.text, "Filter the log");
    });
    let only = cx.run.agent().filter(|_| filter.is_for_one).map(|it| it.name());
    let is_shown = |line: &&Line| {
        let is_hidden = |((.., topics), is_on): (&(_, _, &[Topic]), bool)| {
            !is_on && topics.contains(&line.topic)
        };
        !KINDS.iter().zip(filter.shows).any(is_hidden)
            && only.as_ref().is_none_or(|name| line.agent == *name || line.agent.is_empty())
            && (wanted.is_empty() || line.to_string().to_lowercase().contains(&wanted))
    };
    let lines: Vec<&Line> =
        debugger.log().lines.iter().map(AsRef::as_ref).filter(is_shown).collect();
    if lines.is_empty() {
        return widgets::padded_hint(
            ui,
            "Nothing matches. Turn on more kinds, or empty the filter.",
        );
    }
    let now = debugger.moment().tick;
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut scroll = ScrollArea::vertical().auto_shrink(false);
    let has_moved = std::mem::replace(&mut filter.followed, now) != now;
    if has_moved || cx.run.is_playing() {
        let past = lines.partition_point(|it| it.tick <= now) as f32;
        // After a rewind, a few of the lines that are still to come show below.
        let shown = (past + 2.0).min(lines.len() as f32);
        scroll =
            scroll.vertical_scroll_offset((shown * LINE_HEIGHT - ui.available_height()).max(0.0));
    }
    scroll.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, rows| {
        lines[rows].iter().for_each(|line| row(cx, ui, line, line.tick > now))
    });
}

/// A row of the log. One that is still to come, after a rewind, is faint.
fn row(cx: &mut Cx, ui: &mut Ui, line: &Line, is_to_come: bool) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, true, format!("{:.2} s {line}", line.seconds))
    });
    let format = |style: TextStyle, colour: egui::Color32| {
        let colour = colour.gamma_multiply(if is_to_come { 0.45 } else { 1.0 });
        TextFormat::simple(style.resolve(ui.style()), colour)
    };
    let mut job = LayoutJob::default();
    job.append(
        &format!("{:7.2} s", line.seconds),
        0.0,
        format(TextStyle::Monospace, cx.theme.weak_text),
    );
    job.append(&line.agent, 12.0, format(TextStyle::Body, cx.theme.accent));
    let text = &line.to_string()[line.agent.len()..];
    job.append(text, 0.0, format(TextStyle::Body, colour_of(line.topic, cx.theme)));
    job.wrap = TextWrapping::truncate_at_width(rect.width() - 16.0);
    let galley = ui.painter().layout_job(job);
    if response.hovered() {
        ui.painter().rect_filled(rect, 0, cx.theme.control);
    }
    widgets::focus_ring(ui, &response, rect);
    let response = if galley.elided { response.on_hover_text(line.to_string()) } else { response };
    ui.painter().galley(
        rect.left_center() + vec2(8.0, -galley.size().y / 2.0),
        galley,
        cx.theme.text,
    );
    if response.help("Go to this moment, and ask why").clicked() {
        cx.ask(go_to(cx, line));
    }
}
