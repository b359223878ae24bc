//! Reads a project's records into a draft: its catalog, descriptors, globals and behaviors.

use std::collections::BTreeSet;

use sandtable_model::expression::quote_text;
use sandtable_model::{
    Action, Behavior, Catalog, Category, Descriptor, Descriptors, Globals, Manifest, Mode,
    Parameter, Predicate, Project, Variable, limits,
};

use super::charts::{ChartReader, ELEMENT_LISTS};
use super::draft::{CATALOG_PATH, DESCRIPTORS_PATH, Draft, GLOBALS_PATH};
use super::idioms::Translator;
use super::variables::{paragraphs, type_name, variable};
use super::xml::Record;
use crate::sbj::error::ImportError;
use crate::sbj::vocabulary::{HELPERS, IS_FINISHED_OR_REMOVED, is_simbionics_own};

const MOST_BEHAVIORS: usize = 5_000;

pub(super) fn read(root: Record, fallback_name: &str) -> Result<Draft, ImportError> {
    let name = root.text("projectProperties/projectName");
    let mut manifest = Manifest::new(if name.is_empty() { fallback_name } else { &name });
    let author = root.text("projectProperties/author");
    manifest.help = paragraphs([
        root.text("projectProperties/description"),
        if author.is_empty() { author } else { format!("By {author}.") },
    ]);
    manifest.settings.backtracking = Some(false);
    manifest.settings.removed_agents_finish =
        Some(root.mentions(&format!("{HELPERS}.{IS_FINISHED_OR_REMOVED}(")));

    let behaviors = root.filed("behaviors", "behavior");
    check_counts(root, &behaviors)?;
    let behavior_names: BTreeSet<String> =
        behaviors.iter().map(|(_, it)| it.text("name")).collect();
    let mut translator = Translator::new(root, &behavior_names);
    let globals = globals(root, &mut translator);
    let categories: Vec<String> =
        root.all("categories/category").iter().map(|it| it.text("name")).collect();

    // Holds the paths that are taken, so that no behavior's file falls on another's.
    let mut paths = Project::default();
    for path in [CATALOG_PATH, DESCRIPTORS_PATH, GLOBALS_PATH] {
        paths.set(path, Catalog::default());
    }
    let (mut read, mut report) = (Vec::new(), Vec::new());
    for (folders, record) in behaviors {
        let mut behavior = behavior(record)?;
        let folders: Vec<&str> =
            ["behaviors"].into_iter().chain(folders.iter().map(String::as_str)).collect();
        let path = paths.free_path(&folders, &behavior.name);
        paths.set(&path, Catalog::default());
        for (index, poly) in record.all("polys/poly").into_iter().enumerate() {
            translator.enter(record, poly);
            let place = sandtable_model::Place::file(&path).item("variants", index);
            let reader = ChartReader { translator: &mut translator, report: &mut report, place };
            behavior.variants.push(reader.read(poly, &categories)?);
        }
        read.push((path, behavior));
    }
    let (catalog, descriptors) = (catalog(root, &behavior_names), descriptors(root));
    Ok(Draft {
        manifest,
        catalog,
        descriptors,
        globals,
        behaviors: read,
        foreign: translator.foreign,
        report,
    })
}

/// Refuses too many declarations before the work, much of which grows with the square of their count.
fn check_counts(root: Record, behaviors: &[(Vec<String>, Record)]) -> Result<(), ImportError> {
    let check = |count: usize, field: &str, what: &str| match limits::items(field) {
        most if count > most => Err(ImportError::too_many(most, what)),
        _ => Ok(()),
    };
    if behaviors.len() > MOST_BEHAVIORS {
        return Err(ImportError::too_many(MOST_BEHAVIORS, "behaviors"));
    }
    for item in ["action", "predicate", "constant", "global"] {
        let list = format!("{item}s");
        check(root.filed(&list, item).len(), &list, &list)?;
    }
    for poly in behaviors.iter().flat_map(|it| it.1.all("polys/poly")) {
        let elements = ELEMENT_LISTS.iter().map(|it| poly.all(it).len()).sum();
        check(elements, "elements", "nodes and conditions in one chart")?;
        let connectors = poly.all("connectors/start/connectors/connector").len();
        check(connectors, "connectors", "connectors in one chart")?;
    }
    Ok(())
}

fn parameters(owner: Record) -> Vec<Parameter> {
    let variables = owner.all("parameters/param").into_iter().map(variable);
    variables
        .map(|Variable { name, type_name, help, .. }| Parameter {
            name,
            type_name,
            help,
            ..Parameter::default()
        })
        .collect()
}

fn behavior(record: Record) -> Result<Behavior, ImportError> {
    Ok(Behavior {
        name: record.text("name"),
        help: record.text("description"),
        phrase: String::new(),
        colour: String::new(),
        parameters: parameters(record),
        mode: match record.number("exec")? {
            Some(2) => Mode::UntilBlocked,
            Some(4) => Mode::OneTick,
            _ => Mode::MultiTick,
        },
        non_interruptible: !record.flag("interrupt"),
        ..Behavior::default()
    })
}

fn catalog(root: Record, behaviors: &BTreeSet<String>) -> Catalog {
    let mut seen = BTreeSet::new();
    let mut declared = |list: &str, item: &str| {
        let mut records = root.filed(list, item);
        records.retain(|(_, it)| {
            let name = it.text("name");
            !it.flag("core")
                && !is_simbionics_own(&name)
                && !behaviors.contains(&name)
                && seen.insert(name)
        });
        records.into_iter().map(|(folders, it)| {
            (it, it.text("name"), parameters(it), folders.join("/"), it.text("description"))
        })
    };
    let predicates =
        declared("predicates", "predicate").map(|(record, name, parameters, folder, help)| {
            let returns = type_name(&record.text("returnType")).unwrap_or("any").to_owned();
            Predicate { name, parameters, returns, folder, help, ..Predicate::default() }
        });
    let predicates = predicates.collect();
    let actions = declared("actions", "action").map(|(_, name, parameters, folder, help)| Action {
        name,
        parameters,
        folder,
        help,
        ..Action::default()
    });
    Catalog { actions: actions.collect(), predicates, ..Catalog::default() }
}

fn descriptor_variable(category: Record) -> String {
    format!("g{}", category.text("name"))
}

fn descriptors(root: Record) -> Descriptors {
    fn descriptor(record: Record) -> Descriptor {
        let descriptors =
            record.all("descrptorChildren/descrptor").into_iter().map(descriptor).collect();
        Descriptor { name: record.text("name"), descriptors, ..Descriptor::default() }
    }
    let globals = root.filed("globals", "global");
    let category = |record: Record| {
        let (name, variable) = (record.text("name"), descriptor_variable(record));
        let initial = globals
            .iter()
            .find(|(_, it)| it.text("name") == variable)
            .map(|(_, it)| it.text("initial"));
        let descriptors: Vec<_> =
            record.all("descriptors/descrptor").into_iter().map(descriptor).collect();
        // SimBionic needs one category even where nothing varies.
        let is_used = !descriptors.is_empty() || root.mentions(&variable);
        let initial = initial.filter(|initial| *initial != name && !initial.is_empty());
        is_used.then(|| Category {
            name,
            variable: Some(variable),
            initial,
            descriptors,
            ..Category::default()
        })
    };
    Descriptors {
        categories: root.all("categories/category").into_iter().filter_map(category).collect(),
    }
}

/// The script that our own export puts in a global.
fn is_helpers(global: Record) -> bool {
    global.text("name") == HELPERS && global.text("initial").starts_with(&format!("{HELPERS} = "))
}

fn globals(root: Record, translator: &mut Translator) -> Globals {
    let of_categories: Vec<String> =
        root.all("categories/category").into_iter().map(descriptor_variable).collect();
    let mut read = |list: &str, item: &str, field: &str| {
        let records = root
            .filed(list, item)
            .into_iter()
            .filter(|(_, it)| !of_categories.contains(&it.text("name")) && !is_helpers(*it));
        let valued = records.map(|(folders, record)| {
            let declared = Variable { folder: folders.join("/"), ..variable(record) };
            let value = match record.raw(field) {
                text if declared.type_name == "text" && !text.is_empty() => quote_text(&text),
                text => translator.value(text.trim()),
            };
            Variable { value, ..declared }
        });
        valued.collect()
    };
    Globals {
        constants: read("constants", "constant", "value"),
        variables: read("globals", "global", "initial"),
    }
}
