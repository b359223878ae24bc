//! Names a place in a chart, in a way that outlives the program.

use sandtable_compiler::{Symbols, words};
use sandtable_model::{Element, PartId, Project};
use sandtable_runtime::{Location, Site};
use serde::{Deserialize, Serialize};

/// An element or connector of a chart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Part {
    pub behavior: String,
    pub variant: usize,
    pub id: PartId,
}

impl Part {
    pub(crate) fn is(&self, site: Site) -> bool {
        self.id == site.id && self.behavior == site.behavior && self.variant == site.variant
    }

    /// An element's text, or a connector's two ends.
    pub fn label(&self, project: &Project) -> String {
        self.described(project, Element::label)
    }

    /// The same in words.
    pub fn in_words(&self, project: &Project, symbols: &Symbols) -> String {
        self.described(project, |element| words::of_element(symbols, element))
    }

    fn described(&self, project: &Project, describe: impl Fn(&Element) -> String) -> String {
        let variant =
            project.behavior(&self.behavior).and_then(|(_, it)| it.variants.get(self.variant));
        let element = |id: &str| variant?.element(id).map(&describe);
        let connector = || {
            let connector = variant?.connector(&self.id)?;
            Some(format!("{} → {}", element(&connector.from)?, element(&connector.to)?))
        };
        element(&self.id).or_else(connector).unwrap_or_else(|| self.id.to_string())
    }
}

impl From<Site<'_>> for Part {
    fn from(site: Site) -> Self {
        Self { behavior: site.behavior.to_owned(), variant: site.variant, id: site.id.into() }
    }
}

impl From<&Location> for Part {
    fn from(location: &Location) -> Self {
        Self {
            behavior: location.behavior.clone(),
            variant: location.variant,
            id: location.id.as_str().into(),
        }
    }
}
