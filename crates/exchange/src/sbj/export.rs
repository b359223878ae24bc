//! Exports a project to SimBionic.
//!
//! It works from the compiled program, whose names and types are settled. [`survey`] finds what can
//! run on top of what, [`hazards`] refuses what would meet a defect that there is no way round,
//! [`drawing`] draws each variant anew, and [`document`] writes the file.

mod aborts;
mod always;
mod built_ins;
mod chains;
mod chart;
mod descriptors;
mod document;
mod drawing;
mod errors;
mod expressions;
mod first_values;
mod hangs;
mod hazards;
mod kinds;
mod layout;
mod library;
mod messages;
mod names;
mod polys;
mod refusal;
mod scope;
mod script;
mod stock_parts;
mod survey;
mod xml;

use sandtable_compiler::Compiled;
use sandtable_model::{MANIFEST_PATH, Place, Problem, Project};

use aborts::Aborts;
use chart::Chart;
use kinds::PossibleKinds;
use library::Library;
use names::Names;
use refusal::{Part, Refused};
use survey::Survey;

/// The bytes of a `.sbj` file, or every reason why SimBionic could not do what the project does.
pub fn export(project: &Project, compiled: &Compiled) -> Result<Vec<u8>, Vec<Problem>> {
    let code = compiled.program.code();
    let mut problems = mistakes(project, compiled);
    problems.extend(descriptors::problems(project));
    problems.extend(first_values::problems(project, code));
    if !problems.is_empty() {
        return Err(problems);
    }
    let survey = Survey::of(code);
    let lacking = stock_parts::find(&survey);
    if !lacking.is_empty() {
        return Err(explain(lacking, project, compiled));
    }
    let (possible_kinds, mut names) = (PossibleKinds::of(code), Names::of(code, &survey));
    let aborts = Aborts::of(&survey, &possible_kinds, &mut names);
    let mut refused = hazards::find(&survey, &possible_kinds);
    let padding = vec![0; code.behaviors.len() + 1];
    let mut library = Library { code, survey, possible_kinds, names, aborts, padding };

    // Only a first drawing tells how many bindings each call has.
    for chart in library.draw(&mut refused) {
        for (behavior, count) in chart.parameters_needed {
            let own =
                code.behaviors.get(behavior as usize).map_or(0, |it| it.parameters.variables.len());
            let padding = &mut library.padding[behavior as usize];
            *padding = count.saturating_sub(own).max(*padding);
        }
    }
    if !refused.is_empty() {
        return Err(explain(refused, project, compiled));
    }
    let charts = library.draw(&mut refused);
    let xml = document::write(&library, charts, compiled.whole(project), &compiled.symbols);
    super::archive::pack(&xml).map_err(|error| {
        let cause = format!("the archive cannot be packed: {error}");
        vec![Problem::error("export", Place::file(MANIFEST_PATH), cause, "Split the project.")]
    })
}

impl Library<'_> {
    fn draw(&self, refused: &mut Vec<Refused>) -> Vec<Chart> {
        (0..self.code.variants.len() as u32).map(|it| drawing::draw(self, it, refused)).collect()
    }
}

fn mistakes(project: &Project, compiled: &Compiled) -> Vec<Problem> {
    let mut found: Vec<Problem> = crate::errors(project, compiled).into_iter().cloned().collect();
    if found.is_empty() && compiled.program.behaviors().next().is_none() {
        let cause = "SimBionic cannot open a project with no behavior";
        found.push(Problem::error("export", Place::file(MANIFEST_PATH), cause, "Draw one first."));
    }
    found
}

fn explain(refused: Vec<Refused>, project: &Project, compiled: &Compiled) -> Vec<Problem> {
    let code = compiled.program.code();
    let problem = |Refused { variant, part, refusal }| {
        let (id, label) = match part {
            Part::Node(node) => (&code.node(node).id, &code.node(node).label),
            Part::Condition(index) => {
                let condition = &code.conditions[index as usize];
                (&condition.id, &condition.label)
            }
            Part::Connector(index) => {
                let id = &code.connectors[index as usize].id;
                (id, id)
            }
        };
        let variant = &code.variants[variant as usize];
        let place =
            compiled.place_of(project, &code.behavior_of(variant).name, variant.position, id);
        let cause = format!("{} > {label}: {}", code.variant_name(variant), refusal.cause);
        Problem::error("export", place.unwrap_or(Place::file(MANIFEST_PATH)), cause, refusal.remedy)
    };
    let mut problems: Vec<Problem> = refused.into_iter().map(problem).collect();
    problems.sort_by_cached_key(|it| {
        (it.place.file.clone(), it.place.pointer.clone(), it.cause.clone())
    });
    problems.dedup();
    problems
}
