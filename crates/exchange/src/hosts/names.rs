//! Turns authors' names, which may be anything, into identifiers.

use std::collections::BTreeSet;

use sandtable_runtime::code::key_of;

/// Such as `heck::ToSnakeCase::to_snake_case`.
pub(super) type Case = fn(&str) -> String;

/// An identifier in ASCII for each name. No two are the same, and none is among the reserved words.
///
/// Where names would share one, none gets it, and each gets a mark of its own. Otherwise a name that is added
/// later could take over the method that the user has written for another.
pub(super) fn identifiers<'a>(
    names: impl IntoIterator<Item = &'a str>,
    case: Case,
    reserved: &str,
) -> Vec<String> {
    let word_for = |name: &str| {
        let word = match case(&deunicode::deunicode(name)) {
            word if word.starts_with(|it: char| it.is_ascii_alphabetic()) => word,
            word if word.is_empty() => case("unnamed"),
            word => case(&format!("n_{word}")),
        };
        if reserved.split_whitespace().any(|it| it == word) { word + "2" } else { word }
    };
    let words: Vec<(&str, String)> = names.into_iter().map(|it| (it, word_for(it))).collect();
    let mut taken: BTreeSet<String> = reserved.split_whitespace().map(str::to_owned).collect();
    let identifier = |(name, word): &(&str, String)| {
        let word = match words.iter().filter(|it| it.1 == *word).count() {
            1 => word.clone(),
            _ => format!("{word}_{:05}", key_of(name) % 100_000),
        };
        let mut candidates =
            (1..).map(|nth| if nth == 1 { word.clone() } else { format!("{word}{nth}") });
        candidates.find(|it| taken.insert(it.clone())).unwrap_or_default()
    };
    words.iter().map(identifier).collect()
}

/// The identifiers of all that a catalog names.
pub(super) struct Names {
    pub types: Vec<String>,
    /// The names of each type's values.
    pub values: Vec<Vec<String>>,
    pub functions: Vec<String>,
    /// The names of each function's parameters.
    pub parameters: Vec<Vec<String>>,
}

/// A language's habit for one kind of identifier, and the words that it may not be, separated by spaces.
pub(super) struct Convention<'a>(pub Case, pub &'a str);

impl Names {
    pub fn new(
        catalog: &super::Catalog,
        [types, values, functions, parameters]: [Convention; 4],
    ) -> Self {
        let values_of =
            |ty: &_| identifiers(catalog.values_of(*ty).iter().map(|it| &**it), values.0, values.1);
        let parameters_of = |it: &super::Function| {
            identifiers(it.parameters.iter().map(|it| &*it.0), parameters.0, parameters.1)
        };
        Self {
            types: identifiers(
                catalog.types.iter().map(|it| catalog.code.type_name(*it)),
                types.0,
                types.1,
            ),
            values: catalog.types.iter().map(values_of).collect(),
            functions: identifiers(
                catalog.functions.iter().map(|it| it.name),
                functions.0,
                functions.1,
            ),
            parameters: catalog.functions.iter().map(parameters_of).collect(),
        }
    }
}
