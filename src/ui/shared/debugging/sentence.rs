//! A sentence whose links can be clicked.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{
    Color32, CursorIcon, Galley, Rect, Sense, TextFormat, TextStyle, Ui, WidgetInfo, WidgetType,
};
use sandtable_debugger::why::{Link, Phrase, Sentence};
use sandtable_project::ChartRef;

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;
use crate::ui::shared::view::Navigation;
use crate::ui::widgets::Help;

pub fn sentence(cx: &mut Cx, ui: &mut Ui, sentence: &Sentence, colour: Color32) {
    let in_words = (!cx.view.shows_formulas).then(|| {
        sentence.in_words(cx.session.compiled().whole(cx.session.project()), cx.symbols())
    });
    let sentence = in_words.as_ref().unwrap_or(sentence);
    let (mut job, mut links) = (LayoutJob::default(), Vec::new());
    for Phrase { text, is_code, link } in &sentence.0 {
        let style = if *is_code { TextStyle::Monospace } else { TextStyle::Body };
        let colour = match link {
            Some(Link::Landmark(landmark)) => {
                cx.view.landmarks.named.push(landmark.clone());
                cx.theme.live
            }
            Some(_) => cx.theme.accent,
            None => colour,
        };
        let format = TextFormat {
            line_height: Some(17.0),
            ..TextFormat::simple(style.resolve(ui.style()), colour)
        };
        let start = job.text.chars().count();
        job.append(&if *is_code { text.clone() } else { text.replace('`', "") }, 0.0, format);
        links.extend(link.iter().map(|link| (start..job.text.chars().count(), text, link)));
    }
    job.wrap.max_width = ui.available_width();
    let galley = ui.painter().layout_job(job);
    let (rect, whole) = ui.allocate_exact_size(galley.size(), Sense::hover());
    whole.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, galley.text()));
    for (characters, text, link) in links {
        for (row, piece) in pieces(&galley, characters.clone()).enumerate() {
            let piece = piece.translate(rect.min.to_vec2());
            let sense = if row == 0 { Sense::click() } else { Sense::CLICK };
            let response = ui.interact(piece, whole.id.with((characters.start, row)), sense);
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, text));
            if response.hovered() || response.has_focus() {
                ui.painter().hline(piece.x_range(), piece.bottom() - 1.0, (1.0, cx.theme.accent));
            }
            let help = match link {
                Link::Part(_) => "Show it in the chart",
                Link::Chart { .. } => "Open this chart",
                Link::Tick(_) => "Go to that moment",
                Link::Landmark(_) => "It is lit up on the map",
            };
            if response.on_hover_cursor(CursorIcon::PointingHand).help(help).clicked() {
                cx.ask(following(link));
            }
        }
    }
    ui.painter().galley(rect.min, galley, colour);
}

/// Where some characters lie, in each row that has any.
fn pieces(galley: &Galley, characters: Range<usize>) -> impl Iterator<Item = Rect> {
    let mut first = 0;
    galley.rows.iter().filter_map(move |row| {
        let glyphs = (first..).zip(&row.glyphs).filter(|it| characters.contains(&it.0));
        first += row.glyphs.len() + usize::from(row.ends_with_newline);
        let span = glyphs.map(|it| it.1.logical_rect()).reduce(Rect::union)?;
        Some(Rect::from_x_y_ranges(
            span.translate(row.pos.to_vec2()).x_range(),
            row.rect().y_range(),
        ))
    })
}

fn following(link: &Link) -> Request {
    match link {
        Link::Part(part) => Request::Point(part.clone()),
        Link::Chart { behavior, variant } => Request::Go(Navigation::Open(ChartRef {
            behavior: behavior.clone(),
            variant: *variant,
        })),
        Link::Tick(tick) => Request::Run(Control::Seek(*tick)),
        Link::Landmark(_) => Request::Front(Pane::SANDBOX),
    }
}
