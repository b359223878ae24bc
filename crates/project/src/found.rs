//! One place at which a search or a list of uses has found something.

use crate::{ChartRef, Selection};
use sandtable_model::{Behavior, ElementId, Place};

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub place: Place,
    pub chart: Option<ChartRef>,
    pub selection: Selection,
    /// The document's name for a reader, as in "EngageEnemy [Nervous]" or "scenario room".
    pub title: String,
    /// The whole text in which it was found. The place's span counts its bytes.
    pub text: String,
}

impl Found {
    pub(crate) fn narrow_to_chart(&mut self, behavior: &Behavior) {
        let named = self.place.index_in("variants");
        let index = named.unwrap_or(0);
        let Some(variant) = behavior.variants.get(index) else { return };
        self.chart = Some(ChartRef { behavior: behavior.name.clone(), variant: index });
        if named.is_some() && (behavior.variants.len() > 1 || !variant.when.is_empty()) {
            self.title = format!("{} [{}]", behavior.name, variant.label());
        }
        if let Some(element) =
            self.place.index_in("elements").and_then(|it| variant.elements.get(it))
        {
            self.selection.elements.insert(element.id.clone());
            self.text = element.label();
        }
        if let Some(it) =
            self.place.index_in("connectors").and_then(|it| variant.connectors.get(it))
        {
            let label =
                |id: &ElementId| variant.element(id).map_or(id.to_string(), |end| end.label());
            self.selection.connectors.insert(it.id.clone());
            self.text = format!("from {} to {}", label(&it.from), label(&it.to));
        }
    }
}
