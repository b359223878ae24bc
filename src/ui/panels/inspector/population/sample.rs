//! A sample of a population: its histograms, with the thresholds of the descriptors, and the count under each descriptor.

use egui::{Align2, FontId, Rect, Sense, Ui, lerp, pos2, vec2};
use sandtable_lab::rounded;
use sandtable_runtime::code::{Code, Population, Spread};

use super::super::lists::MENU_WIDTH;
use crate::ui::shared::context::Cx;
use crate::ui::widgets::{self, Help};

/// Enough for shares to be right to about a percent.
pub(super) const DRAWN: u32 = 4_000;
const BINS: usize = 25;
/// Thresholds are looked for at so many places of a range.
const STEPS: u32 = 200;

#[derive(Clone, Default)]
pub(super) struct PopulationSample {
    pub histograms: Vec<Histogram>,
    /// For each category, how many have each descriptor.
    pub counts: Vec<Vec<u32>>,
}

#[derive(Clone)]
pub(super) struct Histogram {
    pub attribute: String,
    bounds: [f64; 2],
    bins: [u32; BINS],
    /// Where a descriptor changes, as a share of the range, with that in words.
    thresholds: Vec<(f64, String)>,
}

impl PopulationSample {
    pub fn of(code: &Code, population: &Population) -> Self {
        let mut spreads: Vec<&Spread> = Vec::new();
        for spread in population
            .spreads
            .iter()
            .chain(population.parts.iter().flat_map(|(part, _)| &part.spreads))
        {
            spreads.extend(
                spreads.iter().all(|it| it.attribute != spread.attribute).then_some(spread),
            );
        }
        let histogram = |spread: &&Spread| Histogram {
            attribute: spread.attribute.clone(),
            bounds: spread.bounds(),
            bins: [0; BINS],
            thresholds: thresholds(code, &spreads, spread),
        };
        let mut histograms: Vec<Histogram> = spreads.iter().map(histogram).collect();
        let mut counts: Vec<_> =
            code.categories.iter().map(|it| vec![0; it.parents.len()]).collect();
        for nth in 1..=DRAWN {
            let drawn: Vec<_> = population.draw(1, nth).collect();
            for Histogram { attribute, bounds: [least, most], bins, .. } in &mut histograms {
                let own = drawn
                    .iter()
                    .find(|(name, _)| name == attribute)
                    .map(|(_, value)| value.clone());
                let value = own.or_else(|| {
                    code.globals.find(attribute).map(|slot| code.globals.first_value(slot))
                });
                let share = (value.and_then(|it| it.as_float()).unwrap_or(*least) - *least)
                    / (*most - *least);
                bins[((share * BINS as f64) as usize).min(BINS - 1)] += 1;
            }
            // A broken rule is among the problems already.
            let descriptors = code.descriptors_with(drawn.into_iter()).unwrap_or_default();
            counts
                .iter_mut()
                .zip(descriptors)
                .for_each(|(counts, descriptor)| counts[descriptor as usize] += 1);
        }
        Self { histograms, counts }
    }
}

/// Where the descriptors change along one attribute, for a member whose others are at their means. So any rule counts, however it is written.
fn thresholds(code: &Code, all: &[&Spread], own: &Spread) -> Vec<(f64, String)> {
    let [least, most] = own.bounds();
    let value = |steps: f64| least + (most - least) * steps / f64::from(STEPS);
    let descriptors = |step: u32| {
        let of = |it: &Spread| {
            if it.attribute == own.attribute { value(f64::from(step) + 0.5) } else { it.mean }
        };
        code.descriptors_with(all.iter().map(|it| (it.attribute.as_str(), of(it).into())))
            .unwrap_or_default()
    };
    let (along, mut found) = ((0..STEPS).map(descriptors).collect::<Vec<_>>(), Vec::new());
    for (step, pair) in (1..).zip(along.windows(2)) {
        for (category, (below, above)) in code
            .enums
            .iter()
            .zip(pair[0].iter().zip(&pair[1]))
            .filter(|(_, (below, above))| below != above)
        {
            let at = rounded(value(f64::from(step)));
            let sides = [(below, "below"), (above, "above")]
                .into_iter()
                .filter(|(descriptor, _)| **descriptor > 0);
            let words: Vec<String> = sides
                .map(|(descriptor, side)| {
                    format!("{} {side} {at}", category.values[*descriptor as usize])
                })
                .collect();
            found.push((f64::from(step) / f64::from(STEPS), words.join(", ")));
        }
    }
    found
}

impl Histogram {
    pub fn show(&self, cx: &Cx, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(
            vec2((ui.available_width() - MENU_WIDTH).max(50.0), 22.0),
            Sense::hover(),
        );
        let (width, tallest) =
            (rect.width() / BINS as f32, self.bins.iter().copied().max().unwrap_or(0).max(1));
        ui.painter().rect_filled(rect, 2, cx.theme.canvas);
        for (nth, count) in self.bins.iter().enumerate().filter(|it| *it.1 > 0) {
            let (left, height) =
                (rect.left() + width * nth as f32, rect.height() * *count as f32 / tallest as f32);
            let bar = Rect::from_min_max(
                pos2(left, rect.bottom() - height),
                pos2(left + width - 0.5, rect.bottom()),
            );
            ui.painter().rect_filled(bar, 0, cx.theme.accent);
        }
        let ([least, most], font) = (self.bounds, FontId::proportional(9.0));
        for (anchor, bound) in [(Align2::LEFT_TOP, least), (Align2::RIGHT_TOP, most)] {
            ui.painter().text(
                anchor.pos_in_rect(&rect.shrink(1.0)),
                anchor,
                bound,
                font.clone(),
                ui.visuals().weak_text_color(),
            );
        }
        for (share, _) in &self.thresholds {
            let x = lerp(rect.x_range(), *share as f32);
            ui.painter().vline(x, rect.y_range().expand(2.0), (1.5, cx.theme.warning));
            let at = rounded(lerp(least..=most, *share));
            let label = ui.painter().layout_no_wrap(at, font.clone(), cx.theme.warning);
            let place = Rect::from_min_size(pos2(x + 2.0, rect.top()), label.size());
            ui.painter().rect_filled(place.expand(1.0), 1, cx.theme.canvas);
            ui.painter().galley(place.min, label, cx.theme.warning);
        }
        let thresholds: String =
            self.thresholds.iter().map(|(_, words)| format!(" {words}.")).collect();
        widgets::name(&response, &format!("Histogram of {}.{thresholds}", self.attribute));
        response.help(format!(
            "{DRAWN} members, from {} on the left to {} on the right.{thresholds}",
            self.bounds[0], self.bounds[1]
        ));
    }
}
