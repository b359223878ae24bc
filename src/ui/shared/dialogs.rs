//! The dialogs that several panels and commands open.

use std::collections::BTreeMap;

use egui::Ui;
use sandtable_model::cases::Case;
use sandtable_model::{Category, Descriptors};
use sandtable_project::{CaseEdit, Edit, Symbol};

use super::context::{Cx, Dialog, Request};
use super::view::Subject;
use crate::ui::widgets;

pub fn new_behavior(folder: String) -> Request {
    let make = move |name: &str| Edit::NewBehavior {
        name: name.to_owned(),
        folder: folder.clone(),
        parameters: Vec::new(),
    };
    Request::Dialog(Dialog::name("New behavior", "Such as WatchDoor", "", make))
}

pub fn rename_behavior(behavior: String) -> Request {
    let symbol = Symbol::Callable(behavior.clone());
    let make = move |to: &str| Edit::Rename { symbol: symbol.clone(), to: to.to_owned() };
    Request::Dialog(Dialog::name("Rename the behavior and all its uses", "Name", &behavior, make))
}

/// The dialog for a new case's name. The case joins the set that is named, if there is one.
pub fn new_case(case: Case, set: String) -> Request {
    let make = move |name: &str| {
        Edit::Cases(CaseEdit::NewCase {
            case: Case { name: name.to_owned(), ..case.clone() },
            set: set.clone(),
        })
    };
    Request::Dialog(Dialog::name("New case", "Such as CounterSniper", "", make))
}

pub fn new_category(cx: &Cx) -> Request {
    let path = cx.session.home::<Descriptors>();
    let old = cx.session.project().get::<Descriptors>(&path).cloned().unwrap_or_default();
    let subject = Subject::Category(path.clone(), old.categories.len());
    let make = move |name: &str| {
        let mut descriptors = old.clone();
        descriptors.categories.push(Category { name: name.to_owned(), ..Category::default() });
        Edit::SetDescriptors { path: path.clone(), descriptors }
    };
    Request::Dialog(
        Dialog::name("New category of descriptors", "Such as Calmness", "", make)
            .then(Request::Inspect(subject)),
    )
}

/// A drop-down list for each category. Gives the descriptors, if one was just chosen.
pub fn descriptor_choices(
    cx: &Cx,
    ui: &mut Ui,
    when: &BTreeMap<String, String>,
) -> Option<BTreeMap<String, String>> {
    const ANY: &str = "Any";
    let help = "Only agents that have this descriptor get the variant";
    let mut changed = None;
    for category in cx.session.project().all::<Descriptors>().flat_map(|(_, it)| &it.categories) {
        let descriptors = category.walk();
        let indented =
            descriptors.iter().map(|(depth, it)| format!("{}{}", "   ".repeat(*depth), it.name));
        let options: Vec<String> = [ANY.to_owned()].into_iter().chain(indented).collect();
        let (current, label) = (
            when.get(&category.name).map_or(ANY, String::as_str),
            format!("Descriptor of {}", category.name),
        );
        if let Some(index) = widgets::labelled(ui, &category.name, help, |ui| {
            ui.push_id(&category.name, |ui| {
                widgets::choose(ui, &label, ui.available_width(), current, &options)
            })
            .inner
        }) {
            let when = changed.insert(when.clone());
            match index.checked_sub(1) {
                Some(index) => {
                    when.insert(category.name.clone(), descriptors[index].1.name.clone())
                }
                None => when.remove(&category.name),
            };
        }
    }
    changed
}
