//! A stored layout spells a panel's name as an enum's variant, as in `Pane(Chart)`.

use std::fmt;

use serde::de::{EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ui::panels::PANELS;
use crate::ui::shared::pane::Pane;

impl Serialize for Pane {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_variant("Pane", 0, self.0)
    }
}

impl<'de> Deserialize<'de> for Pane {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Pane", &[], PaneVisitor)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Identifier {
    Any(String),
}

struct PaneVisitor;

impl<'de> Visitor<'de> for PaneVisitor {
    type Value = Pane;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a panel's name")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Pane, A::Error> {
        let (Identifier::Any(name), variant) = data.variant()?;
        variant.unit_variant()?;
        let pane = PANELS.iter().map(|panel| panel.pane).find(|pane| pane.0 == name);
        Ok(pane.unwrap_or(Pane::GONE))
    }
}

#[cfg(test)]
mod tests {
    use egui_tiles::Tree;

    use super::*;
    use crate::ui::shared::workspace::Workspace;
    use crate::ui::shell::layouts;

    #[test]
    fn every_panel_is_stored_and_one_that_is_gone_costs_only_its_own_tab() {
        let mut layout = layouts::first(Workspace::Rehearse);
        PANELS.iter().for_each(|panel| layouts::add(&mut layout, panel.pane));
        let stored = ron::to_string(&layout).expect("a panel's name is one word");
        let mut layout: Tree<Pane> = ron::from_str(&stored.replace("(Why)", "(Former)")).unwrap();
        layouts::remove(&mut layout, Pane::GONE);
        let panes = layout.tiles.tiles().filter(|tile| tile.is_pane()).count();
        assert_eq!((panes, layouts::has(&layout, Pane::GONE)), (PANELS.len() - 1, false));
    }
}
