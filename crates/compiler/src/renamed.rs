//! Gathers the former names that a project's declarations record, for the library to carry and for problems to mention.

use sandtable_model::{
    Behavior, Catalog, Category, Descriptors, Globals, Problem, ProblemKind, Project,
};
use sandtable_runtime::code::{NameKind, Renamed};

#[derive(Default)]
struct Gathered(Vec<Renamed>);

pub(crate) fn former_names(project: &Project) -> Vec<Renamed> {
    let mut all = Gathered::default();
    project.all::<Behavior>().for_each(|(_, behavior)| all.behavior(behavior));
    for (_, globals) in project.all::<Globals>() {
        for global in globals.constants.iter().chain(&globals.variables) {
            all.add(NameKind::Global, "", &global.name, &global.formerly);
        }
    }
    project.all::<Catalog>().for_each(|(_, catalog)| all.catalog(catalog));
    for (_, descriptors) in project.all::<Descriptors>() {
        descriptors.categories.iter().for_each(|category| all.category(category));
    }
    all.0
}

/// Tells of the rename where an unknown name is a former one, as it is in a call from another branch.
pub(crate) fn offer_new_names(project: &Project, renamed: &[Renamed], problems: &mut [Problem]) {
    for problem in problems {
        let ProblemKind::UnknownName(unknown) = &mut problem.kind else { continue };
        let behavior = project.get::<Behavior>(&problem.place.file).map(|it| &it.name);
        let is_seen = |it: &&Renamed| it.kind != NameKind::Variable || Some(&it.owner) == behavior;
        let declared = renamed.iter().filter(is_seen).map(|it| (&it.name, &it.formerly));
        let predicates = project.all::<Catalog>().flat_map(|(_, it)| &it.predicates);
        let mut all = declared.chain(predicates.map(|it| (&it.name, &it.formerly)));
        if let Some((name, _)) =
            all.find(|(name, formerly)| formerly.contains(&unknown.name) && **name != unknown.name)
        {
            problem.remedy = format!("`{}` has been renamed. Write `{name}`.", unknown.name);
            unknown.meant = Some(name.clone());
        }
    }
}

impl Gathered {
    fn add(&mut self, kind: NameKind, owner: &str, name: &str, formerly: &[String]) {
        self.add_in_variant(kind, owner, None, name, formerly);
    }

    fn add_in_variant(
        &mut self,
        kind: NameKind,
        owner: &str,
        variant: Option<u32>,
        name: &str,
        formerly: &[String],
    ) {
        if !formerly.is_empty() {
            let (owner, name, formerly) = (owner.to_owned(), name.to_owned(), formerly.to_vec());
            self.0.push(Renamed { kind, owner, variant, name, formerly });
        }
    }

    fn behavior(&mut self, behavior: &Behavior) {
        let owner = &behavior.name;
        self.add(NameKind::Behavior, "", owner, &behavior.formerly);
        for parameter in &behavior.parameters {
            self.add(NameKind::Variable, owner, &parameter.name, &parameter.formerly);
        }
        for (variant, position) in behavior.variants.iter().zip(0..) {
            for local in &variant.locals {
                self.add_in_variant(
                    NameKind::Variable,
                    owner,
                    Some(position),
                    &local.name,
                    &local.formerly,
                );
            }
        }
    }

    fn catalog(&mut self, catalog: &Catalog) {
        for declared in &catalog.enums {
            self.add(NameKind::Type, "", &declared.name, &declared.formerly);
            for (value, formerly) in &declared.values_formerly {
                if declared.values.contains(value) {
                    self.add(NameKind::Value, &declared.name, value, formerly);
                }
            }
        }
        for handle in &catalog.handles {
            self.add(NameKind::Type, "", &handle.name, &handle.formerly);
        }
        for attribute in &catalog.attributes {
            self.add(NameKind::Global, "", &attribute.name, &attribute.formerly);
        }
        for group in &catalog.groups {
            self.add(NameKind::Group, "", &group.name, &group.formerly);
        }
        for event in &catalog.events {
            self.add(NameKind::Event, "", &event.name, &event.formerly);
            for parameter in &event.parameters {
                self.add(
                    NameKind::EventParameter,
                    &event.name,
                    &parameter.name,
                    &parameter.formerly,
                );
            }
        }
        for action in &catalog.actions {
            self.add(NameKind::Action, "", &action.name, &action.formerly);
        }
    }

    /// A category's name is also its root descriptor's and, unless that has one of its own, its variable's.
    fn category(&mut self, category: &Category) {
        let Category { name, formerly, .. } = category;
        self.add(NameKind::Type, "", name, formerly);
        self.add(NameKind::Value, name, name, formerly);
        let variable = category.variable_name();
        self.add(
            NameKind::Global,
            "",
            variable,
            if variable == name { formerly } else { &category.variable_formerly },
        );
        for (_, descriptor) in category.walk() {
            self.add(NameKind::Value, name, &descriptor.name, &descriptor.formerly);
        }
    }
}
