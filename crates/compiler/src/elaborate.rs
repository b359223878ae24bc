//! Writes out the constructs that the runtime does not know as ordinary behaviors and globals.

use sandtable_model::{Behavior, Project};

use crate::cases::{self, Library};
use crate::each;
use crate::generated::{GeneratedFile, SourceMap};

/// How one construct is written out. The names that it declares begin with `Origin::PREFIX`.
struct Generator {
    /// It is given the author's project, with its cases resolved.
    generate: fn(&Project, &Library) -> Vec<GeneratedFile>,
    /// Whether it writes the same for two drawings of one behavior. If not, an edit compiles everything again.
    is_unaffected: fn(&Behavior, &Behavior) -> bool,
}

const GENERATORS: &[Generator] = &[
    Generator { generate: cases::generate, is_unaffected: |_, _| true },
    Generator { generate: each::generate, is_unaffected: each::resume_alike },
];

/// The project with its generated files, or `None` if it needs none.
pub(crate) fn elaborate(project: &Project, cases: &Library) -> Option<(Project, SourceMap)> {
    let mut elaborated = None;
    for file in GENERATORS.iter().flat_map(|generator| (generator.generate)(project, cases)) {
        let (whole, sources) =
            elaborated.get_or_insert_with(|| (project.clone(), SourceMap::default()));
        sources.add(file, whole);
    }
    elaborated
}

/// Whether the generated files still hold after a behavior has been redrawn.
pub(crate) fn is_unaffected(old: &Behavior, new: &Behavior) -> bool {
    GENERATORS.iter().all(|generator| (generator.is_unaffected)(old, new))
}
