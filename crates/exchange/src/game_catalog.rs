//! Takes in the catalog that a game has written from its own code. `docs/own-game.md` has the format.

use heck::{ToSnakeCase, ToUpperCamelCase};
use sandtable_compiler::Symbols;
use sandtable_model::{Action, Catalog, Enumeration, Handle, Parameter, Predicate, Project};
use serde::Deserialize;

pub const EXTENSION: &str = "sandcatalog";
const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Offer {
    enums: Vec<(String, Vec<String>)>,
    handles: Vec<String>,
    functions: Vec<Function>,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    help: String,
    lasting: bool,
    /// Each with its type.
    parameters: Vec<(String, String)>,
    returns: Option<String>,
}

/// What taking a game's catalog in would do.
pub struct Intake {
    /// Every catalog of the project as it would be, by its path.
    pub catalogs: Vec<(String, Catalog)>,
    /// A sentence for each change.
    pub changes: Vec<String>,
    /// The project's actions and predicates that the game lacks. They stay, since a designer may be ahead of the game.
    pub lacking: Vec<String>,
}

/// Each language spells a name in its own way, so `walk_to` is `WalkTo`.
fn is_same(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(['_', ' '], "");
    letters(a) == letters(b)
}

/// The spelling that the project has for a name, or else a new one.
fn spelt<'a>(name: &str, mut known: impl Iterator<Item = &'a str>) -> String {
    known.find(|it| is_same(it, name)).map_or_else(|| name.to_upper_camel_case(), str::to_owned)
}

fn read(text: &str) -> Result<Offer, String> {
    let damaged =
        |error| format!("it is not a game's catalog: {error}. Have the game write it again");
    let json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
    match json["sandtable_catalog"].as_u64() {
        Some(version) if version > VERSION => {
            Err(format!("it is of version {version}. Open it with a newer Sandtable"))
        }
        _ => serde_json::from_value(json).map_err(damaged),
    }
}

/// New entries go to the end of the catalog at `home`. Phrases, defaults, folders and former names are the designer's, and are kept.
pub fn intake(
    project: &Project,
    symbols: &Symbols,
    home: &str,
    text: &str,
) -> Result<Intake, String> {
    let offer = read(text)?;
    let others = project.all::<Catalog>().filter(|(path, _)| *path != home);
    let first = (home.to_owned(), project.get::<Catalog>(home).cloned().unwrap_or_default());
    let catalogs =
        [first].into_iter().chain(others.map(|(path, it)| (path.to_owned(), it.clone())));
    let mut intake =
        Intake { catalogs: catalogs.collect(), changes: Vec::new(), lacking: Vec::new() };
    offer.enums.iter().for_each(|(name, values)| intake.enumeration(symbols, name, values));
    for name in
        offer.handles.iter().filter(|name| !symbols.type_names().any(|it| is_same(it, name)))
    {
        let name = name.to_upper_camel_case();
        intake.changes.push(format!("Adds the handle {name}."));
        intake.catalogs[0].1.handles.push(Handle { name, ..Handle::default() });
    }
    offer.functions.iter().for_each(|function| intake.function(symbols, function));
    let own = intake.catalogs.iter().flat_map(|(_, it)| it.functions()).map(|it| it.0);
    intake.lacking = own
        .filter(|name| !offer.functions.iter().any(|it| is_same(&it.name, name)))
        .cloned()
        .collect();
    Ok(intake)
}

/// How a function reads in a change.
fn signature(name: &str, parameters: &[Parameter], lasting: bool, returns: Option<&str>) -> String {
    let parameters: Vec<_> =
        parameters.iter().map(|it| format!("{}: {}", it.name, it.type_name)).collect();
    let kind = match (returns, lasting) {
        (Some(ty), _) => format!("{ty} sense"),
        (None, true) => "lasting action".to_owned(),
        (None, false) => "action".to_owned(),
    };
    format!("the {kind} {name}({})", parameters.join(", "))
}

impl Intake {
    fn enumeration(&mut self, symbols: &Symbols, name: &str, values: &[String]) {
        let old = self
            .catalogs
            .iter_mut()
            .flat_map(|(_, it)| &mut it.enums)
            .find(|it| is_same(&it.name, name));
        let known = old.as_ref().map(|it| it.values.clone()).unwrap_or_default();
        let values: Vec<_> =
            values.iter().map(|it| spelt(it, known.iter().map(String::as_str))).collect();
        let list = values.join(", ");
        match old {
            Some(old) if known != values => {
                self.changes.push(format!(
                    "Gives {} the values {list}, where it had {}.",
                    old.name,
                    known.join(", ")
                ));
                old.values_formerly.retain(|value, _| values.contains(value));
                old.values = values;
            }
            None if !symbols.type_names().any(|it| is_same(it, name)) => {
                let name = name.to_upper_camel_case();
                self.changes.push(format!("Adds the enum {name}, with {list}."));
                self.catalogs[0].1.enums.push(Enumeration {
                    name,
                    values,
                    ..Enumeration::default()
                });
            }
            _ => {}
        }
    }

    fn function(&mut self, symbols: &Symbols, offered: &Function) {
        let name = spelt(&offered.name, symbols.callables().map(|it| it.name.as_str()));
        let place = self.catalogs.iter().position(|(_, it)| it.functions().any(|it| *it.0 == name));
        // The sandbox's own, and a behavior, are not the catalog's to declare.
        if place.is_none() && symbols.callable(&name).is_some() {
            return;
        }
        let catalog = &mut self.catalogs[place.unwrap_or(0)].1;
        let action = catalog.actions.iter().position(|it| it.name == name);
        let predicate = catalog.predicates.iter().position(|it| it.name == name);
        let (old_action, old_predicate) = (
            action.map(|at| catalog.actions.remove(at)),
            predicate.map(|at| catalog.predicates.remove(at)),
        );
        let was = match (&old_action, &old_predicate) {
            (Some(it), _) => Some((&it.parameters, it.lasting, None, &it.help)),
            (_, Some(it)) => Some((&it.parameters, false, Some(&*it.returns), &it.help)),
            _ => None,
        };
        let old_parameters = was.map_or(&[][..], |it| it.0);
        let parameters = parameters(symbols, &offered.parameters, old_parameters);
        let returns =
            offered.returns.as_ref().map(|ty| type_name(symbols, ty, was.and_then(|it| it.2)));
        let help =
            was.map(|it| it.3).filter(|_| offered.help.is_empty()).unwrap_or(&offered.help).clone();

        let now = signature(&name, &parameters, offered.lasting, returns.as_deref());
        let has_moved = |(new, old): (&Parameter, &Parameter)| {
            new.name != old.name && old_parameters.iter().any(|it| it.name == new.name)
        };
        self.changes.extend(match was.map(|it| (signature(&name, it.0, it.1, it.2), it.3)) {
            None => Some(format!("Adds {now}.")),
            Some((before, _)) if parameters.iter().zip(old_parameters).any(has_moved) => {
                Some(format!("Changes {before} to {now}. Parameters have changed places, so look at each use."))
            }
            Some((before, _)) if before != now => Some(format!("Changes {before} to {now}.")),
            Some((_, old_help)) => (*old_help != help).then(|| format!("Changes the help of {name}.")),
        });
        match returns {
            Some(returns) => {
                let new = Predicate {
                    name,
                    parameters,
                    returns,
                    help,
                    ..old_predicate.unwrap_or_default()
                };
                catalog.predicates.insert(predicate.unwrap_or(catalog.predicates.len()), new);
            }
            None => {
                let new = Action {
                    name,
                    parameters,
                    lasting: offered.lasting,
                    help,
                    ..old_action.unwrap_or_default()
                };
                catalog.actions.insert(action.unwrap_or(catalog.actions.len()), new);
            }
        }
    }
}

/// A game's lists have no type of item, and in Godot a handle is any value, so the catalog's closer type stays.
fn type_name(symbols: &Symbols, offered: &str, old: Option<&str>) -> String {
    match old {
        Some(old) if offered == "any" || (offered == "list" && old.starts_with("list")) => {
            old.to_owned()
        }
        _ if ["bool", "int", "float", "text", "vector", "list", "agent", "any"]
            .contains(&offered) =>
        {
            offered.to_owned()
        }
        _ => spelt(offered, symbols.type_names()),
    }
}

fn parameters(
    symbols: &Symbols,
    offered: &[(String, String)],
    old: &[Parameter],
) -> Vec<Parameter> {
    let is_offered = |old: &Parameter| offered.iter().any(|it| is_same(&it.0, &old.name));
    let parameter = |(nth, (name, ty)): (usize, &(String, String))| {
        // One in the same place, whose name has gone, is taken to be renamed, and keeps the name that phrases use.
        let same = old.iter().find(|it| is_same(&it.name, name));
        let old = same.or(old.get(nth).filter(|it| !is_offered(it) && old.len() == offered.len()));
        let type_name = type_name(symbols, ty, old.map(|it| &*it.type_name));
        let new = || Parameter { name: name.to_snake_case(), ..Parameter::default() };
        Parameter { type_name, ..old.cloned().unwrap_or_else(new) }
    };
    offered.iter().enumerate().map(parameter).collect()
}
