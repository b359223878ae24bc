//! The book's reference: who the agents are, and what the charts' names mean.

use maud::{Render, html};
use sandtable_compiler::CallableKind;
use sandtable_model::{Catalog, Descriptors, Event, Globals, Population, Variable};

use super::links::Kind;
use super::{Book, code, fact, paragraph, table};

impl Book<'_> {
    pub(super) fn declarations(&mut self) {
        self.descriptors();
        self.populations();
        let attributes = self.compiled.symbols.declared_attributes().iter().map(|it| {
            [
                Kind::Variable.target(&it.name, &it.name),
                match it.range {
                    Some((least, most)) => {
                        format!("{} {}, from {least} to {most}", it.default, it.unit)
                            .replace(" ,", ",")
                    }
                    None => format!("{} {}", it.default, it.unit).trim_end().to_owned(),
                }
                .render(),
                it.help.render(),
            ]
        });
        self.list("Attributes", ["Attribute", "Default", "Meaning"], attributes.collect());
        self.variables("Constants", "Value", |it| &it.constants);
        self.variables("Globals", "Starts as", |it| &it.variables);
        self.groups();
        self.events();
        self.types();
        self.calls();
    }

    fn groups(&mut self) {
        let groups = || self.project.all::<Catalog>().flat_map(|it| &it.1.groups);
        let rows = groups().map(|it| {
            [
                Kind::Variable.target(&it.name, &it.name),
                self.links.expression(&it.per),
                it.help.render(),
            ]
        });
        let shared = groups().flat_map(|group| group.shared.iter().map(move |it| (group, it))).map(
            |(group, it)| {
                let (name, value) =
                    (Kind::Variable.target(&it.name, &it.name), self.links.expression(&it.value));
                [name, code(&group.name), it.type_name.render(), value, it.help.render()]
            },
        );
        let (rows, shared) = (rows.collect(), shared.collect());
        self.list("Groups", ["Group", "One for each", "Meaning"], rows);
        self.list("Shared variables", ["Name", "Group", "Type", "Starts as", "Meaning"], shared);
    }

    fn events(&mut self) {
        let symbols = &self.compiled.symbols;
        let rows = self.project.all::<Catalog>().flat_map(|it| &it.1.events).filter_map(|it| {
            let keeps = format!("{} s", it.keeps.unwrap_or(Event::USUAL_KEEPS));
            Some([
                code(&symbols.signature(symbols.event(&it.name)?)),
                keeps.render(),
                it.help.render(),
            ])
        });
        self.list("Events", ["Event", "Waits for", "Meaning"], rows.collect());
    }

    fn types(&mut self) {
        let catalogs = || self.project.all::<Catalog>().map(|it| it.1);
        let enums = catalogs()
            .flat_map(|it| &it.enums)
            .map(|it| (&it.name, it.values.join(", "), &it.help));
        let handles = catalogs().flat_map(|it| &it.handles);
        let handles =
            handles.map(|it| (&it.name, "A thing in the game, or null".to_owned(), &it.help));
        let rows = enums.chain(handles).map(|it| [code(it.0), it.1.render(), it.2.render()]);
        self.list("Types", ["Type", "Values", "Meaning"], rows.collect());
    }

    fn descriptors(&mut self) {
        let categories = self.project.all::<Descriptors>().flat_map(|it| &it.1.categories);
        for (index, category) in categories.enumerate() {
            if index == 0 {
                self.chapter("Descriptors");
            }
            self.entry(Kind::Category, &category.name, &category.help);
            let rows = category.walk().into_iter().map(|(depth, it)| {
                [
                    html! { ("\u{2003}".repeat(depth - 1)) (it.name) },
                    self.links.expression(&it.rule),
                ]
            });
            self.text.push(table(["Descriptor", "Held while"], rows.collect()));
            self.text
                .push(fact("Agents start as", category.initial.as_deref().unwrap_or_default()));
        }
    }

    fn populations(&mut self) {
        for (index, (name, _, population)) in self.project.by_stem::<Population>().enumerate() {
            if index == 0 {
                self.chapter("Populations");
            }
            self.entry(Kind::Population, name, &population.help);
            let rows = population.attributes.iter().map(|it| {
                [self.links.expression(&it.name), it.mean.render(), it.deviation.render()]
            });
            self.text.push(table(["Attribute", "Mean", "Deviation"], rows.collect()));
            self.text.extend(population.descriptors.iter().map(|it| fact(it.0, it.1)));
            for it in &population.correlations {
                self.text.push(fact(
                    &format!("Correlation of {} with {}", it.of, it.with),
                    it.is.to_string(),
                ));
            }
            for part in &population.parts {
                self.text.push(fact(
                    &format!("Weight of {} in the mixture", part.population),
                    part.weight.to_string(),
                ));
            }
        }
    }

    fn variables(&mut self, title: &str, value: &str, of: fn(&Globals) -> &Vec<Variable>) {
        let rows = self.project.all::<Globals>().flat_map(|it| of(it.1)).map(|it| {
            let (name, value) =
                (Kind::Variable.target(&it.name, &it.name), self.links.expression(&it.value));
            [name, it.type_name.render(), value, it.help.render()]
        });
        self.list(title, ["Name", "Type", value, "Meaning"], rows.collect());
    }

    /// Lists the actions and predicates that the library uses.
    fn calls(&mut self) {
        let (project, symbols) = (self.project, &self.compiled.symbols);
        let used = self.links.called().filter(|it| project.behavior(it).is_none());
        let rows = used.filter_map(|it| symbols.callable(it)).map(|it| {
            let kind = match it.kind {
                CallableKind::Behavior => "behavior".to_owned(),
                CallableKind::Action => "action".to_owned(),
                CallableKind::LastingAction => "lasting action".to_owned(),
                CallableKind::Predicate(ty) => format!("gives {}", symbols.type_name(ty)),
            };
            let meaning =
                html! { (paragraph(&it.help)) (fact("Used by", self.links.users_of(&it.name))) };
            [Kind::Call.target(&it.name, &symbols.signature(it)), kind.render(), meaning]
        });
        self.list("Actions and predicates", ["Call", "Kind", "Meaning"], rows.collect());
    }
}
