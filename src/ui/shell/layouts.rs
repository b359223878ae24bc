//! Where each workspace has its panels at first, and how one joins or leaves it.

use egui_tiles::{Linear, LinearDir, Tile, TileId, Tiles, Tree};

use crate::ui::panels::{Home, PANELS, Panel};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::workspace::Workspace;

struct Builder(Tiles<Pane>, Workspace);

impl Builder {
    fn tabs(&mut self, homes: &[Home]) -> TileId {
        let Self(tiles, workspace) = self;
        let here =
            homes.iter().flat_map(|home| PANELS.iter().filter(move |panel| panel.home == *home));
        let panes = here
            .filter(|panel| panel.workspaces.contains(workspace))
            .map(|panel| tiles.insert_pane(panel.pane))
            .collect();
        tiles.insert_tab_tile(panes)
    }

    fn split(&mut self, direction: LinearDir, parts: &[(TileId, f32)]) -> TileId {
        let mut linear = Linear::new(direction, parts.iter().map(|part| part.0).collect());
        parts.iter().for_each(|(tile, share)| linear.shares.set_share(*tile, *share));
        self.0.insert_container(linear)
    }
}

/// In a window of 1280 by 720, these shares give the main view half of it, and the inspector the width of its forms.
pub fn first(workspace: Workspace) -> Tree<Pane> {
    use Home::*;
    use LinearDir::{Horizontal, Vertical};
    let (is_live, workspace) = (
        workspace == Workspace::Live,
        if workspace == Workspace::Live { Workspace::Rehearse } else { workspace },
    );
    let mut builder = Builder(Tiles::default(), workspace);
    let left = builder.tabs(if workspace == Workspace::Game { &[Lower, Left] } else { &[Left] });
    let main =
        builder.tabs(if workspace == Workspace::Rehearse { &[Main] } else { &[Main, World] });
    let mut side = builder.tabs(&[Side]);
    let root = if workspace == Workspace::Rehearse {
        let (world, lower) = (builder.tabs(&[World]), builder.tabs(&[Lower]));
        let upper = builder.split(Horizontal, &[(main, 0.49), (world, 0.51)]);
        let lower = builder.split(Horizontal, &[(lower, 0.64), (side, 0.36)]);
        let right = builder.split(Vertical, &[(upper, 0.73), (lower, 0.27)]);
        builder.split(Horizontal, &[(left, 0.135), (right, 0.865)])
    } else {
        if workspace == Workspace::Draw {
            let lower = builder.tabs(&[Lower]);
            side = builder.split(Vertical, &[(side, 0.66), (lower, 0.34)]);
        }
        builder.split(Horizontal, &[(left, 0.135), (main, 0.559), (side, 0.306)])
    };
    let mut layout =
        Tree::new(if is_live { Workspace::Live } else { workspace }.name(), root, builder.0);
    if is_live {
        add(&mut layout, Pane::AGENTS);
        layout.make_active(|_, tile| matches!(tile, Tile::Pane(Pane::AGENTS)));
    }
    layout
}

pub fn has(layout: &Tree<Pane>, pane: Pane) -> bool {
    layout.tiles.find_pane(&pane).is_some()
}

/// Adds a panel as a tab behind one that has the same home, or else behind the inspector or any other.
pub fn add(layout: &mut Tree<Pane>, pane: Pane) {
    if has(layout, pane) {
        return;
    }
    let tiles = &mut layout.tiles;
    let neighbours =
        PANELS.iter().filter(|other| other.home == Panel::of(pane).home).map(|other| other.pane);
    let mut others =
        neighbours.chain([Pane::INSPECTOR]).chain(PANELS.iter().map(|other| other.pane));
    let Some(group) = others.find_map(|other| tiles.parent_of(tiles.find_pane(&other)?)) else {
        return *layout = Tree::new_tabs(layout.id(), vec![pane]);
    };
    let tab = tiles.insert_pane(pane);
    if let Some(Tile::Container(group)) = tiles.get_mut(group) {
        group.add_child(tab);
    }
}

pub fn remove(layout: &mut Tree<Pane>, pane: Pane) {
    while let Some(tile) = layout.tiles.find_pane(&pane) {
        layout.remove_recursively(tile);
    }
}
