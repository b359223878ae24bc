//! The story panel: what has happened in the run.

use egui::text::LayoutJob;
use egui::{TextFormat, TextStyle, Ui};

use super::context::Cx;
use super::widgets;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    if cx.run.story.is_empty() {
        return widgets::hint(ui, "Press Run, and what the agents do is told here.");
    }
    let format = |style: TextStyle, colour| TextFormat::simple(style.resolve(ui.style()), colour);
    let (time, who, what) = (
        format(TextStyle::Monospace, cx.theme.weak_text),
        format(TextStyle::Body, cx.theme.accent),
        format(TextStyle::Body, cx.theme.text),
    );
    for line in &cx.run.story {
        let mut job = LayoutJob::default();
        job.append(&format!("{:6.2} s", line.seconds), 0.0, time.clone());
        job.append(&line.agent, 12.0, who.clone());
        job.append(&line.to_string()[line.agent.len()..], 0.0, what.clone());
        ui.label(job);
    }
}
