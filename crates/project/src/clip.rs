//! A part of a chart on the clipboard. Its text is a behavior's file, so it pastes between windows.

use std::collections::BTreeSet;

use sandtable_chart::Chart;
use sandtable_model::{
    Behavior, ChartEdit, DocumentKind, ElementId, File, Point, Project, Selection, Variant,
};

use crate::syntax::variable_names;

const PATH: &str = "clipboard.ron";

/// Elements with the connectors among them and the locals that they use, as the clipboard holds them.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip(pub(crate) Variant);

impl Clip {
    /// Takes every connector between two selected elements. With no element there is no clip.
    pub fn copy(
        variant: &Variant,
        selection: &Selection,
        is_behavior: &dyn Fn(&str) -> bool,
    ) -> Option<Self> {
        let mut settled = variant.clone();
        settle(&mut settled, is_behavior);
        let mut part = part_of(&settled, &selection.elements);
        let used = variable_names(&part);
        part.locals = settled.locals.into_iter().filter(|it| used.contains(&it.name)).collect();
        (!part.elements.is_empty()).then_some(Self(part))
    }

    /// The edit that puts the clip's middle at a point.
    pub fn paste_at(self, point: Point) -> ChartEdit {
        ChartEdit::Paste(self.0.into(), point)
    }

    pub fn to_text(&self) -> String {
        let mut project = Project::default();
        let variants = vec![self.0.clone()];
        project.set(PATH, Behavior { name: "Clipboard".into(), variants, ..Behavior::default() });
        project.file(PATH).map(|file| file.text().into_owned()).unwrap_or_default()
    }

    /// Reads a clip. Of a whole behavior's text, it takes the first variant.
    pub fn from_text(text: &str) -> Option<Self> {
        let file = File::read(PATH, text.as_bytes());
        let variant = Behavior::of(file.document()?)?.variants.first()?;
        let all = variant.elements.iter().map(|element| element.id.clone()).collect();
        let part = Variant { locals: variant.locals.clone(), ..part_of(variant, &all) };
        (!part.elements.is_empty()).then_some(Self(part))
    }
}

/// Some elements, with their positions and the connectors among them.
pub(crate) fn part_of(variant: &Variant, elements: &BTreeSet<ElementId>) -> Variant {
    let mut part = Variant::default();
    let mut ids = BTreeSet::new();
    for element in variant.elements.iter().filter(|it| elements.contains(&it.id)) {
        if ids.insert(&element.id) {
            part.elements.push(element.clone());
            part.positions
                .extend(variant.positions.get(&element.id).map(|at| (element.id.clone(), *at)));
        }
    }
    for connector in &variant.connectors {
        if ids.contains(&connector.from) && ids.contains(&connector.to) {
            part.connectors.push(connector.clone());
            part.bends.extend(
                variant.bends.get(&connector.id).map(|it| (connector.id.clone(), it.clone())),
            );
        }
    }
    part.initial = variant.initial.clone().filter(|id| ids.contains(id));
    part
}

/// Gives every unplaced element the position at which it is shown.
pub(crate) fn settle(variant: &mut Variant, is_behavior: &dyn Fn(&str) -> bool) {
    if variant.elements.iter().all(|element| variant.positions.contains_key(&element.id)) {
        return;
    }
    for shape in Chart::shapes_only(variant, is_behavior).shapes {
        let position = shape.position();
        variant.positions.entry(shape.id).or_insert(position);
    }
}
