//! Writes out the constructs that the runtime does not know as ordinary behaviors and globals.

use sandtable_model::Project;

use crate::cases::{self, Library};
use crate::each;
use crate::generated::{GeneratedFile, SourceMap};

/// Each construct's generator. It is given the author's project, with its cases resolved.
const GENERATORS: &[fn(&Project, &Library) -> Vec<GeneratedFile>] =
    &[cases::generate, each::generate];

/// The project with its generated files, or `None` if it needs none.
pub(crate) fn elaborate(project: &Project, cases: &Library) -> Option<(Project, SourceMap)> {
    let mut elaborated = None;
    for file in GENERATORS.iter().flat_map(|generate| generate(project, cases)) {
        let (whole, sources) =
            elaborated.get_or_insert_with(|| (project.clone(), SourceMap::default()));
        sources.add(file, whole);
    }
    elaborated
}
