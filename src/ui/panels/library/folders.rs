//! Files in their folders, as rows that open and shut.

use std::collections::BTreeMap;

use egui::{Response, Ui};
use egui_phosphor::regular::{CARET_DOWN, CARET_RIGHT};

use crate::ui::shared::context::Cx;
use crate::ui::widgets::Row;

/// In a longer list, a folder is shut until it is wanted.
const MOST_WITH_FOLDERS_OPEN: usize = 15;

pub(super) struct Folder<'a, T> {
    folders: BTreeMap<&'a str, Self>,
    items: Vec<(&'a str, T)>,
}

/// How the things of one kind are listed.
pub(super) struct Listing<'l, T> {
    pub kind: &'static str,
    /// The path of a file whose folders open by themselves.
    pub current: Option<&'l str>,
    pub is_filtered: bool,
    /// Shows an item, given its file's path and its depth.
    pub item: &'l dyn Fn(&mut Cx, &mut Ui, &str, &T, usize),
    /// Acts on a folder's row, given its path.
    pub on_folder: &'l dyn Fn(&mut Cx, &Response, &str),
}

impl<'a, T> Folder<'a, T> {
    fn new() -> Self {
        Self { folders: BTreeMap::new(), items: Vec::new() }
    }

    /// Sorts items into folders, leaving out the first so many of each path.
    pub fn of(items: impl Iterator<Item = (&'a str, T)>, skipped: usize) -> Self {
        let mut root = Self::new();
        for (path, item) in items {
            let folders = path.split('/').take(path.matches('/').count()).skip(skipped);
            folders
                .fold(&mut root, |folder, name| {
                    folder.folders.entry(name).or_insert_with(Self::new)
                })
                .items
                .push((path, item));
        }
        root
    }

    fn paths(&self) -> Vec<&'a str> {
        self.items
            .iter()
            .map(|it| it.0)
            .chain(self.folders.values().flat_map(Self::paths))
            .collect()
    }

    pub fn show(&self, cx: &mut Cx, ui: &mut Ui, listing: &Listing<T>) {
        self.show_within(cx, ui, listing, "", self.paths().len() <= MOST_WITH_FOLDERS_OPEN);
    }

    fn show_within(
        &self,
        cx: &mut Cx,
        ui: &mut Ui,
        listing: &Listing<T>,
        path: &str,
        is_short: bool,
    ) {
        let depth = path.split('/').filter(|it| !it.is_empty()).count();
        self.items.iter().for_each(|(file, it)| (listing.item)(cx, ui, file, it, depth));
        for (name, inner) in &self.folders {
            let (path, files) = (
                if depth == 0 { (*name).to_owned() } else { format!("{path}/{name}") },
                inner.paths(),
            );
            let (id, count) = (ui.id().with((listing.kind, &path)), files.len().to_string());
            let is_wanted = is_short || listing.current.is_some_and(|it| files.contains(&it));
            let is_open =
                listing.is_filtered || ui.data(|data| data.get_temp(id)).unwrap_or(is_wanted);
            let has_errors = cx
                .problems()
                .iter()
                .any(|it| it.is_error() && files.contains(&it.place.file.as_str()));
            let icon = Some((if is_open { CARET_DOWN } else { CARET_RIGHT }, cx.theme.weak_text));
            let badge = (has_errors && !is_open).then(|| cx.theme.severity(true));
            let help = if is_open { "Shut this folder" } else { "Open this folder" };
            let row =
                Row { icon, badge, depth, help, detail: &count, ..Row::new(name) }.show(ui, id);
            if row.clicked() {
                ui.data_mut(|data| data.insert_temp(id, !is_open));
            }
            (listing.on_folder)(cx, &row, &path);
            if is_open {
                inner.show_within(cx, ui, listing, &path, is_short);
            }
        }
    }
}
