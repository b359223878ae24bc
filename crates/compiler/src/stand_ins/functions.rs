//! Gives each of the project's own functions its stand-in.

use sandtable_model::{
    self as model, ActionStandIn, Catalog, Place, PredicateStandIn, Problem, Project, did_you_mean,
};
use sandtable_runtime::code::{Formula, Step, Type};

use super::scope::reworded;
use crate::repeats::duplicate;
use crate::symbols::Target;
use crate::symbols::stand_ins::{StandIn, StandIns, without_handles};
use crate::{Callable, CallableKind, Mistake, Scope, Symbols};

/// Compiles the texts of one stand-in.
struct StandInCompiler<'a> {
    all: &'a StandIns,
    program: &'a Symbols,
    function: &'a Callable,
    scope: Scope<'a>,
    place: Place,
    problems: Vec<Problem>,
}

enum Written<'a> {
    Action(&'a ActionStandIn),
    Predicate(&'a PredicateStandIn),
}

pub(super) fn compile(
    all: &StandIns,
    project: &Project,
    program: &Symbols,
    problems: &mut Vec<Problem>,
) -> Vec<Option<StandIn>> {
    let plain = |function: &Callable| StandIn {
        name: function.name.clone(),
        parameters: all.scope(Some(function)).locals,
        returns: if let CallableKind::Predicate(ty) = function.kind { Some(ty) } else { None },
        ..StandIn::default()
    };
    let functions = program.code.functions.iter();
    let mut stand_ins: Vec<Option<StandIn>> = functions
        .map(|it| program.callable(&it.name).filter(|_| all.uses_only_own_catalog).map(plain))
        .collect();
    for (path, document) in project.all::<model::StandIns>() {
        let file = Place::file(path);
        let actions = document.actions.iter().enumerate();
        let actions =
            actions.map(|(nth, it)| (file.item("actions", nth), &it.name, Written::Action(it)));
        let predicates = document.predicates.iter().enumerate();
        let predicates = predicates
            .map(|(nth, it)| (file.item("predicates", nth), &it.name, Written::Predicate(it)));
        for (place, name, written) in actions.chain(predicates) {
            let (index, function) = match own_function(project, program, name, &written, &place) {
                Ok(found) => found,
                Err(problem) => {
                    problems.push(*problem);
                    continue;
                }
            };
            if stand_ins[index].as_ref().is_some_and(|it| it.place.is_some()) {
                problems.push(duplicate(name, place.field("name")));
                continue;
            }
            let (scope, plain) = (all.scope(Some(function)), plain(function));
            let mut compiler =
                StandInCompiler { all, program, function, scope, place, problems: Vec::new() };
            let stand_in = match written {
                Written::Action(it) => compiler.action(it, plain),
                Written::Predicate(it) => compiler.predicate(it, plain),
            };
            let error =
                compiler.problems.iter().find(|it| it.is_error()).map(|it| it.cause.clone());
            stand_ins[index] = Some(StandIn { place: Some(compiler.place), error, ..stand_in });
            problems.append(&mut compiler.problems);
        }
    }
    stand_ins
}

fn own_function<'a>(
    project: &Project,
    program: &'a Symbols,
    name: &str,
    written: &Written,
    place: &Place,
) -> Result<(usize, &'a Callable), Box<Problem>> {
    let catalogs = project.all::<Catalog>().map(|it| it.1);
    let (kind, names): (_, Vec<&str>) = match written {
        Written::Action(_) => {
            ("action", catalogs.flat_map(|it| &it.actions).map(|it| it.name.as_str()).collect())
        }
        Written::Predicate(_) => (
            "predicate",
            catalogs.flat_map(|it| &it.predicates).map(|it| it.name.as_str()).collect(),
        ),
    };
    let is_of_its_kind = |it: &Callable| {
        matches!(it.kind, CallableKind::Predicate(_)) == matches!(written, Written::Predicate(_))
    };
    match program.callable(name).filter(|it| names.contains(&name) && is_of_its_kind(it)) {
        Some(function @ Callable { target: Target::Host(index), .. }) => {
            Ok((*index as usize, function))
        }
        _ => {
            let others = names.into_iter().filter(|it| *it != name);
            let remedy = did_you_mean(name, others, "Declare it there, or delete this stand-in.");
            let cause = format!("the project's own catalog has no {kind} `{name}`");
            Err(Box::new(Problem::warning("unknown-name", place.field("name"), cause, remedy)))
        }
    }
}

impl StandInCompiler<'_> {
    fn action(&mut self, written: &ActionStandIn, plain: StandIn) -> StandIn {
        let ActionStandIn { name, at_the_start, seconds, by_hand, fails_if, then } = written;
        if self.function.kind == CallableKind::Action {
            let given = |text: &String| !text.trim().is_empty();
            let fields = [
                ("seconds", given(seconds)),
                ("by_hand", *by_hand),
                ("fails_if", given(fails_if)),
                ("then", given(then)),
            ];
            for (field, _) in fields.into_iter().filter(|it| it.1) {
                let place = self.place.field(field);
                let cause =
                    format!("`{name}` takes no time, so its stand-in's `{field}` is ignored");
                let remedy = "Make the action lasting in the catalog, or take this out.";
                self.problems.push(Problem::warning("stand-in", place, cause, remedy));
            }
            let cause =
                format!("`{name}` takes no time, so its stand-in cannot wait for a lasting action");
            let waiting = Some((cause.as_str(), "Make the action lasting in the catalog."));
            return StandIn { at_the_start: self.statements("do", at_the_start, waiting), ..plain };
        }
        let too_late =
            ("the action is over by then, so it cannot wait for another", "Do this at the start.");
        StandIn {
            at_the_start: self.statements("do", at_the_start, None),
            seconds: self.question("seconds", seconds, Type::Float),
            fails_if: self.question("fails_if", fails_if, Type::Bool),
            then: self.statements("then", then, Some(too_late)),
            by_hand: *by_hand,
            ..plain
        }
    }

    fn predicate(&mut self, written: &PredicateStandIn, plain: StandIn) -> StandIn {
        let range = written.range.filter(|(least, most)| least < most);
        if range != written.range {
            let place = self.place.field("range");
            let cause = "this range is empty, so it is ignored";
            let remedy = "Give the lesser end first.";
            self.problems.push(Problem::warning("stand-in", place, cause, remedy));
        }
        let ty = without_handles(plain.returns.unwrap_or(Type::Any));
        let answer = self.question("answer", &written.answer, ty);
        StandIn { answer, by_hand: written.by_hand, range, ..plain }
    }

    fn question(&mut self, field: &'static str, text: &str, ty: Type) -> Option<Formula> {
        let outcome =
            (!text.trim().is_empty()).then(|| self.all.question(&mut self.scope, text, ty))?;
        self.report(field, text, outcome)
    }

    fn statements(
        &mut self,
        field: &'static str,
        text: &str,
        waiting: Option<(&str, &str)>,
    ) -> Vec<Step> {
        let outcome = self.all.statements(&mut self.scope, text, waiting);
        self.report(field, text, outcome).unwrap_or_default()
    }

    fn report<T>(
        &mut self,
        field: &'static str,
        text: &str,
        outcome: Result<T, Vec<Mistake>>,
    ) -> Option<T> {
        let place = self.place.field(field);
        self.problems.extend(self.scope.warnings(&place));
        let problem = |mistake| reworded(mistake, text, self.program).at(&place);
        outcome.map_err(|mistakes| self.problems.extend(mistakes.into_iter().map(problem))).ok()
    }
}
