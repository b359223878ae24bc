//! Phrases that name no parameter of their function, and colours that are none.

use sandtable_model::{
    Behavior, Catalog, Parameter, Place, Problem, Project, colour, did_you_mean, phrase,
};

pub(super) fn check(project: &Project) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut check_phrase = |text: &str, parameters: &[Parameter], place: &dyn Fn() -> Place| {
        let names = || parameters.iter().map(|parameter| parameter.name.as_str());
        for (name, bytes) in
            phrase::parameters(text).filter(|(name, _)| names().all(|it| it != *name))
        {
            let remedy = did_you_mean(
                name,
                names(),
                "Name one of its parameters, or take the curly brackets away.",
            );
            let cause = format!("this phrase names `{name}`, which is none of its parameters");
            problems.push(Problem::warning("phrase", place().within(bytes), cause, remedy));
        }
    };
    for (path, catalog) in project.all::<Catalog>() {
        let file = Place::file(path);
        for (index, it) in catalog.actions.iter().enumerate() {
            check_phrase(&it.phrase, &it.parameters, &|| {
                file.item("actions", index).field("phrase")
            });
        }
        for (index, it) in catalog.events.iter().enumerate() {
            check_phrase(&it.phrase, &it.parameters, &|| {
                file.item("events", index).field("phrase")
            });
        }
        for (index, it) in catalog.predicates.iter().enumerate() {
            for (field, text) in [("phrase", &it.phrase), ("negation", &it.negation)] {
                check_phrase(text, &it.parameters, &|| file.item("predicates", index).field(field));
            }
        }
    }
    for (path, it) in project.all::<Behavior>() {
        check_phrase(&it.phrase, &it.parameters, &|| Place::file(path).field("phrase"));
    }
    for (path, Behavior { colour, .. }) in project.all::<Behavior>() {
        if !colour.is_empty() && colour::rgb(colour).is_none() {
            let names = colour::NAMED.map(|(name, _)| name);
            let otherwise = format!("Write `#rrggbb`, or one of {}.", names.join(", "));
            let (cause, remedy) =
                (format!("`{colour}` is no colour"), did_you_mean(colour, names, &otherwise));
            problems.push(Problem::warning(
                "colour",
                Place::file(path).field("colour"),
                cause,
                remedy,
            ));
        }
    }
    problems
}
