//! The catalog panel: what behaviors can call, to read about and to drag onto the chart.

use std::collections::BTreeMap;

use egui::{Popup, Ui};
use egui_phosphor::regular::{BROADCAST, CLOCK, LIGHTNING, QUESTION, TAG, USERS_THREE};
use sandtable_compiler::{Callable, CallableKind};
use sandtable_model::{Action, Attribute, Catalog, Enumeration, Event, Group, Handle, Predicate};
use sandtable_project::Edit;

use crate::ui::shared::callables::{describe, offer_for_dragging};
use crate::ui::shared::context::{Cx, Dialog, Request};
use crate::ui::shared::rows::{EDIT_HELP, inspectable};
use crate::ui::shared::view::{Declared, Subject};
use crate::ui::widgets::{self, Row};

impl Declared {
    fn help(self) -> &'static str {
        match self {
            Self::Action => "Something that your game does for an agent",
            Self::Predicate => "A question that your game answers",
            Self::Event => "Something that agents send, and conditions wait for",
            Self::Group => "Agents that hear the same events and share variables",
            Self::Enum => "A type with a fixed list of values",
            Self::Handle => "A type for things in your game, such as a door",
            Self::Attribute => "A number that differs between individuals",
        }
    }

    fn add(self, catalog: &mut Catalog, name: String) {
        match self {
            Self::Action => catalog.actions.push(Action { name, ..Action::default() }),
            Self::Predicate => catalog.predicates.push(Predicate {
                name,
                returns: "bool".into(),
                ..Predicate::default()
            }),
            Self::Event => catalog.events.push(Event { name, ..Event::default() }),
            Self::Group => catalog.groups.push(Group { name, ..Group::default() }),
            Self::Enum => catalog.enums.push(Enumeration {
                name,
                values: vec!["First".into()],
                ..Enumeration::default()
            }),
            Self::Handle => catalog.handles.push(Handle { name, ..Handle::default() }),
            Self::Attribute => {
                catalog.attributes.push(Attribute { name, default: 0.5, ..Attribute::default() })
            }
        }
    }
}

#[derive(Default)]
struct CatalogPanel {
    filter: String,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let filter =
        widgets::filter(ui, &mut cx.states.get_mut::<CatalogPanel>().filter, "Filter the catalog");
    let passes = |text: &str| text.to_lowercase().contains(&filter);

    let about = "Your own actions, predicates, events, groups and types.";
    let declares = |(_, catalog): (&str, &Catalog)| {
        Declared::ALL.iter().any(|kind| !kind.names(catalog).is_empty())
    };
    let is_empty = filter.is_empty() && !cx.session.project().all::<Catalog>().any(declares);
    let add =
        widgets::heading_with_add(ui, ["This project's", "Declare something", about], is_empty);
    Popup::menu(&add).show(|ui| {
        for kind in Declared::ALL.into_iter().filter(|kind| {
            widgets::button(ui, &format!("New {}…", kind.word()), kind.help()).clicked()
        }) {
            cx.ask(declare(cx, kind));
        }
    });
    let mut own = Vec::new();
    for (path, catalog) in cx.session.project().all::<Catalog>() {
        for kind in Declared::ALL {
            for (index, name) in
                kind.names(catalog).into_iter().enumerate().filter(|(_, name)| passes(name))
            {
                let subject = Subject::Declared(path.to_owned(), kind, index);
                match cx
                    .symbols()
                    .callable(name)
                    .filter(|_| matches!(kind, Declared::Action | Declared::Predicate))
                {
                    Some(callable) => entry(cx, ui, callable, subject),
                    None => {
                        let glyph = match kind {
                            Declared::Event => BROADCAST,
                            Declared::Group => USERS_THREE,
                            _ => TAG,
                        };
                        let (icon, is_draggable) =
                            (Some((glyph, cx.theme.weak_text)), kind == Declared::Event);
                        let row = Row {
                            icon,
                            detail: kind.word(),
                            help: EDIT_HELP,
                            is_draggable,
                            ..Row::new(name)
                        };
                        let row = inspectable(cx, ui, row, subject);
                        if is_draggable {
                            offer_for_dragging(&row, name);
                        }
                    }
                }
                own.push(name);
            }
        }
    }

    let mut folders: BTreeMap<(bool, &str), Vec<&Callable>> = BTreeMap::new();
    for callable in cx
        .symbols()
        .callables()
        .filter(|it| it.kind != CallableKind::Behavior && !own.contains(&it.name.as_str()))
    {
        if passes(&callable.name) || passes(&callable.help) {
            folders.entry((callable.is_built_in(), &callable.folder)).or_default().push(callable);
        }
    }
    if own.is_empty() && folders.is_empty() {
        widgets::hint(ui, widgets::NO_MATCH);
    }
    for ((_, folder), callables) in folders {
        widgets::heading(ui, folder);
        callables
            .into_iter()
            .for_each(|callable| entry(cx, ui, callable, Subject::Provided(callable.name.clone())));
    }
}

fn entry(cx: &mut Cx, ui: &mut Ui, callable: &Callable, subject: Subject) {
    let (icon, detail) = match callable.kind {
        CallableKind::Predicate(ty) => {
            ((QUESTION, cx.theme.condition.line), cx.symbols().type_name(ty))
        }
        CallableKind::LastingAction => ((CLOCK, cx.theme.weak_text), "lasting"),
        _ => ((LIGHTNING, cx.theme.weak_text), ""),
    };
    let row = inspectable(
        cx,
        ui,
        Row { icon: Some(icon), detail, is_draggable: true, ..Row::new(&callable.name) },
        subject,
    );
    offer_for_dragging(&row, &callable.name);
    row.on_hover_ui(|ui| describe(ui, cx.symbols(), callable));
}

fn declare(cx: &Cx, kind: Declared) -> Request {
    let path = cx.session.home::<Catalog>();
    let old = cx.session.project().get::<Catalog>(&path).cloned().unwrap_or_default();
    let subject = Subject::Declared(path.clone(), kind, kind.names(&old).len());
    let make = move |name: &str| {
        let mut catalog = old.clone();
        kind.add(&mut catalog, name.to_owned());
        Edit::SetCatalog { path: path.clone(), catalog }
    };
    let title = [
        "New action",
        "New predicate",
        "New event",
        "New group",
        "New enum",
        "New handle",
        "New attribute",
    ][kind as usize];
    Request::Dialog(Dialog::name(title, "Name", "", make).then(Request::Inspect(subject)))
}
