//! The kinds of file in a project. The word that a file opens with says which it is.

use ron::error::SpannedResult;

use crate::cases::{Case, Casebook};
use crate::experiment::Experiment;
use crate::is_default;
use crate::scenario::{Effect, Numbers, Sound, Trigger};
use crate::test::Maps;
use crate::test::When;
use crate::{
    Behavior, Catalog, Descriptors, ElementKind, Globals, Manifest, Map, Parameter, Place,
    Population, Roster, Scenario, StandIns, Variant,
};

/// One of the types that a [`Document`] can hold.
pub trait DocumentKind: Clone + Into<Document> {
    const EXTENSION: &str;
    fn of(document: &Document) -> Option<&Self>;
}

macro_rules! documents {
    ($($kind:ident = $word:literal),*) => {
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::large_enum_variant, reason = "each is kept behind an Arc")]
        pub enum Document {
            $($kind($kind),)*
            /// The one kind that is CSV and not RON.
            Roster(Roster),
        }

        impl Document {
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            pub(crate) fn from_ron(word: &str, options: &ron::Options, text: &str) -> Option<SpannedResult<Self>> {
                match word {
                    $($word => Some(options.from_str(text).map(Self::$kind)),)*
                    _ => None,
                }
            }

            /// Its text, with the comments of the one that it was read from, or of the three that it was merged from.
            pub(crate) fn write(&self, originals: &[&str]) -> String {
                match self {
                    $(Self::$kind(inner) => crate::text::write($word, inner, originals),)*
                    Self::Roster(roster) => roster.to_csv(),
                }
            }
        }

        kinds!($($kind = "ron",)* Roster = "csv");
    };
}

macro_rules! kinds {
    ($($kind:ident = $extension:literal),*) => {
        $(
            impl From<$kind> for Document {
                fn from(inner: $kind) -> Self {
                    Self::$kind(inner)
                }
            }

            impl DocumentKind for $kind {
                const EXTENSION: &str = $extension;
                fn of(document: &Document) -> Option<&Self> {
                    if let Document::$kind(inner) = document { Some(inner) } else { None }
                }
            }
        )*
    };
}

documents!(
    Manifest = "Project",
    Behavior = "Behavior",
    Catalog = "Catalog",
    Descriptors = "Descriptors",
    Globals = "Globals",
    Casebook = "Casebook",
    Case = "Case",
    Population = "Population",
    Map = "Map",
    Scenario = "Scenario",
    Experiment = "Experiment",
    Numbers = "Numbers",
    StandIns = "StandIns"
);

impl Document {
    /// Each phrase in it, with the name of its function and its place within the file at `path`.
    pub fn phrases_mut(&mut self, path: &str) -> Vec<(&str, Place, &mut String)> {
        let file = Place::file(path);
        match self {
            Self::Behavior(it) => vec![(&it.name, file.field("phrase"), &mut it.phrase)],
            Self::Catalog(Catalog { actions, predicates, events, .. }) => {
                let events = file
                    .items("events", events)
                    .map(|(place, it)| (&*it.name, place.field("phrase"), &mut it.phrase));
                let actions = file.items("actions", actions);
                let actions =
                    actions.map(|(place, it)| (&*it.name, place.field("phrase"), &mut it.phrase));
                let predicates = file.items("predicates", predicates).flat_map(|(place, it)| {
                    [("phrase", &mut it.phrase), ("negation", &mut it.negation)]
                        .map(|(field, phrase)| (&*it.name, place.field(field), phrase))
                });
                actions.chain(predicates).chain(events).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it has something that format 1 lacks, such as a title or a phrase.
    pub fn needs_format_2(&self) -> bool {
        let has_moved =
            |parameters: &[Parameter]| parameters.iter().any(|it| it.moved_from.is_some());
        let is_new_kind = |kind: &ElementKind| match kind {
            ElementKind::Final(outcome) => !outcome.is_empty(),
            other => matches!(other, ElementKind::Each(_) | ElementKind::Choice(_)),
        };
        let has_a_new_part = |variant: &Variant| {
            let mut texts =
                variant.connectors.iter().flat_map(|it| [&it.title, &it.on, &it.weight]);
            variant.elements.iter().any(|it| !it.title.is_empty() || is_new_kind(&it.kind))
                || texts.any(|text| !text.is_empty())
        };
        match self {
            Self::Behavior(it) => {
                !it.phrase.is_empty()
                    || has_moved(&it.parameters)
                    || it.had_parameters > 0
                    || !it.colour.is_empty()
                    || it
                        .variants
                        .iter()
                        .any(|variant| variant.follows.is_some() || has_a_new_part(variant))
            }
            Self::Catalog(Catalog { actions, predicates, groups, events, attributes, .. }) => {
                actions.iter().any(|it| has_moved(&it.parameters) || it.had_parameters > 0)
                    || predicates.iter().any(|it| {
                        has_moved(&it.parameters)
                            || !it.formerly.is_empty()
                            || it.had_parameters > 0
                    })
                    || attributes.iter().any(|it| it.range.is_some() || !it.unit.is_empty())
                    || !groups.is_empty()
                    || !events.is_empty()
                    || actions.iter().any(|it| !it.phrase.is_empty())
                    || predicates.iter().any(|it| !it.phrase.is_empty() || !it.negation.is_empty())
            }
            Self::Scenario(Scenario { agents, tests, events, scoring, .. }) => {
                let mut expectations = tests.iter().flat_map(|test| &test.expect);
                expectations.any(|it| matches!(it.when, When::Within { .. }))
                    || tests.iter().any(|it| it.maps != Maps::AsDrawn || it.margin.is_some())
                    || tests.iter().any(|it| it.first_seed.is_some() || !it.inputs.is_empty())
                    || !is_default(scoring)
                    || agents.iter().any(|it| !it.orders.is_of_format_1())
                    || events.iter().any(|it| matches!(it.when, Trigger::Reports { .. }))
                    || events.iter().any(|it| matches!(&it.effect, Effect::Order { orders, .. } if !orders.is_of_format_1()))
                    || agents.iter().any(|it| it.view.is_some() || it.sight.is_some())
                    || events.iter().any(|it| {
                        matches!(
                            it.effect,
                            Effect::Noise { sound: Sound::Clatter | Sound::Siren, .. }
                        )
                    })
            }
            Self::Map(map @ Map { rooms, items, devices, lamps, .. }) => {
                rooms.len() + items.len() + devices.len() + lamps.len() + map.credit.len() > 0
                    || map.source.is_some()
                    || map.windows.iter().any(|it| it.barred)
                    || map
                        .example
                        .as_ref()
                        .is_some_and(|it| it.vehicle || it.formation_width.is_some())
            }
            Self::Manifest(it) => !it.objectives.is_empty(),
            Self::Case(it) => it.steps.iter().any(|step| step.within.is_some()),
            Self::Experiment(it) => it.needs_format_2(),
            Self::Population(it) => !it.parts.is_empty() || !it.correlations.is_empty(),
            _ => false,
        }
    }
}
