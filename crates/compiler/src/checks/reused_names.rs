//! A name that something else has had. A use of it from another branch would silently mean the new thing.

use sandtable_model::{Behavior, Catalog, Globals, Place, Problem, Project};

/// A declaration's place, its name and its former names.
type Declaration<'a> = (Place, &'a String, &'a Vec<String>);

fn among<'a>(scope: impl Iterator<Item = Declaration<'a>> + Clone, problems: &mut Vec<Problem>) {
    let formers =
        scope.clone().flat_map(|(_, name, formerly)| formerly.iter().map(move |old| (old, name)));
    let heirs: std::collections::BTreeMap<&String, &String> =
        formers.filter(|(old, name)| old != name).collect();
    for (place, name, _) in scope.take(if heirs.is_empty() { 0 } else { usize::MAX }) {
        if let Some(heir) = heirs.get(name) {
            let cause = format!(
                "`{name}` is also a former name of `{heir}`, so a use from another branch or an older copy may mean that"
            );
            let remedy = format!(
                "Choose another name. Or, once no branch or saved game has the old one, delete it from the `formerly` of `{heir}`."
            );
            problems.push(Problem::warning("reused-name", place.field("name"), cause, remedy));
        }
    }
}

pub(super) fn check(project: &Project) -> Vec<Problem> {
    let (mut problems, mut callables, mut globals) = (Vec::new(), Vec::new(), Vec::new());
    macro_rules! declared {
        ($place:expr, $owner:expr, $list:ident) => {
            $place
                .items(stringify!($list), &$owner.$list)
                .map(|(place, it)| (place, &it.name, &it.formerly))
        };
    }
    for (path, behavior) in project.all::<Behavior>() {
        let file = Place::file(path);
        for (place, variant) in
            file.items("variants", &behavior.variants).filter(|(_, it)| it.follows.is_none())
        {
            let variables: Vec<_> = declared!(file, behavior, parameters)
                .chain(declared!(place, variant, locals))
                .collect();
            among(variables.into_iter(), &mut problems);
        }
        callables.push((file, &behavior.name, &behavior.formerly));
    }
    for (path, catalog) in project.all::<Catalog>() {
        let file = Place::file(path);
        callables
            .extend(declared!(file, catalog, actions).chain(declared!(file, catalog, predicates)));
    }
    for (path, document) in project.all::<Globals>() {
        let file = Place::file(path);
        globals.extend(
            declared!(file, document, constants).chain(declared!(file, document, variables)),
        );
    }
    [callables, globals].into_iter().for_each(|scope| among(scope.into_iter(), &mut problems));
    problems.dedup();
    problems
}
