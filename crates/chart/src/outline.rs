//! A variant as a graph of measured shapes, before anything is placed or routed.

use std::collections::BTreeMap;

use glam::Vec2;
use sandtable_model::{ChoiceBy, Connector, ElementId, ElementKind, Point, Variant};

use crate::index::Index;
use crate::lettering::{Branch, Fit};
use crate::{Label, Lettering, Shape};

/// A sentence is wrapped at this width, or at its formula's if that is wider.
const USUAL_WORDS_WIDTH: f32 = 240.0;
/// The gap that a sentence keeps from other shapes if it can, which leaves room for an arrow.
const WORDS_GAP: f32 = 18.0;

pub(crate) struct Outline<'a> {
    pub variant: &'a Variant,
    pub shapes: Vec<Shape>,
    pub links: Vec<Link<'a>>,
}

/// A connector whose ends both exist, as indices of shapes.
pub(crate) struct Link<'a> {
    pub connector: &'a Connector,
    pub from: usize,
    pub to: usize,
    pub priority: usize,
    /// The choice that it leaves.
    choice: Option<Branch>,
    /// How many connectors that wait for an outcome leave its source before it.
    outcomes_before: usize,
    pub has_badge: bool,
    pub label: Option<Label>,
}

impl<'a> Outline<'a> {
    /// Measures a variant. Of elements that share an id, only the first gets a shape: no edit can reach the others.
    pub fn new(variant: &'a Variant, is_behavior: &dyn Fn(&str) -> bool) -> Self {
        let mut shapes = Vec::new();
        let mut numbers = BTreeMap::new();
        for (position, element) in variant.elements.iter().enumerate() {
            numbers.entry(&element.id).or_insert_with(|| {
                shapes.push(Shape::new(variant, position, is_behavior));
                shapes.len() - 1
            });
        }

        let mut totals = vec![Some(0.0); shapes.len()];
        for connector in &variant.connectors {
            let Some(&from) = numbers.get(&connector.from) else { continue };
            totals[from] = totals[from].zip(plain_weight(connector)).map(|(sum, own)| sum + own);
        }

        let mut leaving = vec![0_usize; shapes.len()];
        let (mut outcomes, mut links) = (leaving.clone(), Vec::new());
        for connector in &variant.connectors {
            let Some(&from) = numbers.get(&connector.from) else { continue };
            leaving[from] += 1;
            let Some(&to) = numbers.get(&connector.to) else { continue };
            let choice = match variant.elements[shapes[from].element].kind {
                ElementKind::Choice(by) => {
                    let total = totals[from].filter(|it| by == ChoiceBy::Chance && *it > 0.0);
                    let share = plain_weight(connector).zip(total).map(|(own, all)| own / all);
                    Some(Branch { by, share })
                }
                _ => None,
            };
            let (priority, outcomes_before) = (leaving[from], outcomes[from]);
            outcomes[from] += usize::from(!connector.on.is_empty());
            let label = Label::new(connector, choice, outcomes_before, Lettering::PLAIN);
            links.push(Link {
                connector,
                from,
                to,
                priority,
                choice,
                outcomes_before,
                has_badge: false,
                label,
            });
        }
        for link in &mut links {
            link.has_badge =
                leaving[link.from] > 1 && link.choice.is_none_or(|it| it.by != ChoiceBy::Chance);
        }
        Self { variant, shapes, links }
    }

    /// Letters the shapes anew where they stand. A sentence takes whichever width keeps it clear of its neighbours.
    pub fn letter(&mut self, lettering: Lettering) {
        let mut taken = Index::of(self.shapes.iter().map(|shape| shape.rect));
        for (number, shape) in self.shapes.iter_mut().enumerate() {
            let (own, centre) = (shape.inner_width(), shape.rect.centre());
            let lettered = |fit: Fit| {
                let mut new =
                    Shape::lettered(self.variant, shape.element, shape.kind, lettering, fit);
                new.move_to(centre);
                new
            };
            taken.remove(number);
            let usual = own.max(USUAL_WORDS_WIDTH);
            let widths = [usual, 0.7 * usual, own, 1.4 * usual, 0.7 * own];
            let widths = &widths[..if lettering.is_words { widths.len() } else { 1 }];
            let fit = |is_headed| move |width: &f32| Fit { width: *width, is_headed };
            let fits = widths.iter().take(2).map(fit(true)).filter(|_| lettering.is_words);
            let fits = fits.chain(widths.iter().map(fit(false)));
            let fitting =
                |gap| fits.clone().map(lettered).find(|new| taken.is_free(new.rect.grown(gap)));
            *shape = fitting(WORDS_GAP)
                .or_else(|| fitting(2.0))
                .unwrap_or_else(|| lettered(fit(false)(&usual)));
            taken.insert(shape.rect);
        }
        for link in &mut self.links {
            link.label = Label::new(link.connector, link.choice, link.outcomes_before, lettering);
        }
    }

    pub fn bends(&self, link: &Link) -> &'a [Point] {
        self.variant.bends.get(&link.connector.id).map_or(&[], Vec::as_slice)
    }

    pub fn positions(&self) -> BTreeMap<ElementId, Point> {
        self.shapes.iter().map(|shape| (shape.id.clone(), shape.position())).collect()
    }
}

/// A connector's weight in a choice by chance, if that is a plain number.
fn plain_weight(connector: &Connector) -> Option<f64> {
    match connector.weight.trim() {
        "" => Some(1.0),
        text => text.parse().ok().filter(|it: &f64| it.is_finite()).map(|it| it.max(0.0)),
    }
}

impl Link<'_> {
    pub fn label_size(&self) -> Vec2 {
        self.label.as_ref().map_or(Vec2::ZERO, |label| label.rect.size())
    }
}
