//! The names that a game gives the runtime, for each language to declare as constants.

use sandtable_compiler::Compiled;
use sandtable_model::{Behavior, Catalog, Descriptors, Globals, Population, Project};

use super::comment;
use super::names::{Convention, identifiers};

/// The names of one kind, such as the behaviors.
pub(crate) struct Constants<'a> {
    pub kind: &'static str,
    /// Each with a line of help that is safe in a comment.
    names: Vec<(&'a str, String)>,
}

pub(super) struct Constant<'a> {
    pub identifier: String,
    pub name: &'a str,
    pub help: &'a str,
}

impl Constants<'_> {
    /// Joins a text for each.
    pub(super) fn each(
        &self,
        Convention(case, reserved): Convention,
        write: impl Fn(Constant) -> String,
    ) -> String {
        let identifiers = identifiers(self.names.iter().map(|it| it.0), case, reserved);
        self.names
            .iter()
            .zip(identifiers)
            .map(|((name, help), identifier)| write(Constant { identifier, name, help }))
            .collect()
    }
}

/// Each kind of which the library has any.
pub(super) fn all<'a>(project: &'a Project, compiled: &'a Compiled) -> Vec<Constants<'a>> {
    let code = compiled.program.code();
    let catalogs = || project.all::<Catalog>().map(|(_, it)| it);
    let groups = || catalogs().flat_map(|it| &it.groups);
    let categories = || project.all::<Descriptors>().flat_map(|(_, it)| &it.categories);
    let helps =
        |pairs: &mut dyn Iterator<Item = (&'a String, &'a String)>| pairs.collect::<Vec<_>>();
    let globals =
        project.all::<Globals>().flat_map(|(_, it)| &it.variables).map(|it| (&it.name, &it.help));
    let attributes = compiled.symbols.declared_attributes().iter().map(|it| (&it.name, &it.help));
    let is_a_category =
        |name: &str| code.enums[..code.categories.len()].iter().any(|it| &*it.name == name);
    let kinds: [(_, Vec<&str>, _); 8] = [
        (
            "Behavior",
            code.authored_behaviors().collect(),
            helps(&mut project.all::<Behavior>().map(|(_, it)| (&it.name, &it.help))),
        ),
        (
            "Global",
            code.globals.authored().map(|it| &*it.0).filter(|name| !is_a_category(name)).collect(),
            helps(&mut globals.chain(attributes)),
        ),
        (
            "Category",
            categories().map(|it| &*it.name).collect(),
            helps(&mut categories().map(|it| (&it.name, &it.help))),
        ),
        (
            "Descriptor",
            code.enums[..code.categories.len()]
                .iter()
                .flat_map(|it| &it.values[1..])
                .map(|it| &**it)
                .collect(),
            Vec::new(),
        ),
        (
            "Event",
            code.events.iter().map(|it| &*it.name).collect(),
            helps(&mut catalogs().flat_map(|it| &it.events).map(|it| (&it.name, &it.help))),
        ),
        (
            "Group",
            groups().map(|it| &*it.name).collect(),
            helps(&mut groups().map(|it| (&it.name, &it.help))),
        ),
        (
            "Shared",
            code.shared.iter().map(|it| &*it.name).collect(),
            helps(&mut groups().flat_map(|it| &it.shared).map(|it| (&it.name, &it.help))),
        ),
        ("Population", code.populations.iter().map(|it| &*it.name).collect(), Vec::new()),
    ];
    let described = |(kind, mut names, helps): (_, Vec<&'a str>, Vec<(&String, &String)>)| {
        names.sort_unstable();
        names.dedup();
        let helps: std::collections::BTreeMap<&str, &str> =
            helps.into_iter().map(|(name, help)| (&**name, &**help)).collect();
        let line = |name: &'a str| {
            let of_a_population = || {
                Some(&*project.named::<Population>(name).filter(|_| kind == "Population")?.1.help)
            };
            let help = helps
                .get(name)
                .copied()
                .or_else(of_a_population)
                .filter(|help| !help.trim().is_empty());
            (
                name,
                comment(
                    &help.map_or_else(
                        || format!("\"{name}\""),
                        |help| format!("\"{name}\": {help}"),
                    ),
                ),
            )
        };
        Constants { kind, names: names.into_iter().map(line).collect() }
    };
    kinds.into_iter().filter(|kind| !kind.1.is_empty()).map(described).collect()
}
