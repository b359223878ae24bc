//! The variables in which Each nodes keep their progress. One that resumes has globals, so that it outlives its frame.

use sandtable_model::{Behavior, ElementId, Globals, Place, Project, Variable, Variant};
use sandtable_runtime::code::Origin;

use crate::cases::Library;
use crate::generated::GeneratedFile;

/// The list as it was given, the list in the order in which it is gone through, and the position in that.
pub(crate) fn variables(prefix: &str) -> [Variable; 3] {
    [("given", "list"), ("order", "list"), ("position", "int")].map(|(part, type_name)| {
        Variable::new(&format!("{}{prefix}.{part}", Origin::EACH_PREFIX), type_name)
    })
}

/// What tells a node that resumes from every other.
pub(crate) fn global_prefix(behavior: &Behavior, variant: &Variant, id: &ElementId) -> String {
    format!("{}[{}].{id}", behavior.name, variant.label())
}

/// The prefix of each of a behavior's nodes that resume.
fn resuming(behavior: &Behavior) -> impl Iterator<Item = String> {
    behavior.variants.iter().flat_map(|variant| {
        let nodes = variant.each_nodes().filter(|(_, each)| each.resume);
        nodes.map(|(index, _)| global_prefix(behavior, variant, &variant.elements[index].id))
    })
}

pub(crate) fn resume_alike(old: &Behavior, new: &Behavior) -> bool {
    resuming(old).eq(resuming(new))
}

pub(crate) fn generate(project: &Project, _: &Library) -> Vec<GeneratedFile> {
    let mut prefixes: Vec<String> =
        project.all::<Behavior>().flat_map(|(_, behavior)| resuming(behavior)).collect();
    prefixes.sort();
    prefixes.dedup();
    let globals = Globals {
        variables: prefixes.iter().flat_map(|prefix| variables(prefix)).collect(),
        ..Globals::default()
    };
    let file = || GeneratedFile::new("each.ron".to_owned(), globals, &Place::default());
    (!prefixes.is_empty()).then(file).into_iter().collect()
}
