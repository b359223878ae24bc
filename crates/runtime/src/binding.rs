//! Whether a library fits what a game offers.

use crate::code::{Code, Expr, Op, Step};
use crate::{Fault, Program};

/// A signature's parameters' names, and all the rest of it.
fn taken_apart(signature: &str) -> (Vec<&str>, String) {
    let mut pieces = signature.split(": ").peekable();
    let (mut names, mut rest) = (Vec::new(), String::new());
    while let Some(piece) = pieces.next() {
        let start = match (pieces.peek(), names.is_empty()) {
            (None, _) => None,
            (_, true) => piece.find('(').map(|at| at + 1),
            (_, false) => piece.find(", ").map(|at| at + 2),
        };
        let (kept, name) = piece.split_at(start.unwrap_or(piece.len()));
        names.extend(start.map(|_| name));
        rest += kept;
    }
    (names, rest)
}

/// A parameter may have a new name, but not that of another, since the two would then have changed places.
fn fits(wanted: &str, offered: &str) -> bool {
    let [(names, shape), (offered_names, offered_shape)] = [wanted, offered].map(taken_apart);
    shape == offered_shape
        && names
            .iter()
            .zip(&offered_names)
            .all(|(name, its)| name == its || !offered_names.contains(name))
}

impl Program {
    /// For each of [`signatures`](Self::signatures), its position among a host's. The error names all that the host lacks.
    ///
    /// A parameter may have been renamed. A function that no behavior calls need not be offered, and then has `usize::MAX`.
    pub fn bind(&self, offered: &[impl AsRef<str>]) -> Result<Vec<usize>, Fault> {
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for (wanted, is_used) in self.signatures().zip(self.code().functions_in_use()) {
            let head = wanted.split('(').next().unwrap_or_default();
            let position = offered
                .iter()
                .map(AsRef::as_ref)
                .position(|it| it.starts_with(head) && fits(&wanted, it));
            missing.extend((is_used && position.is_none()).then(|| format!("`{wanted}`")));
            found.push(position.unwrap_or(usize::MAX));
        }
        if missing.is_empty() {
            return Ok(found);
        }
        Err(Fault::new(format!(
            "the host lacks {}; export again, and build the host with what was exported",
            missing.join(", ")
        )))
    }

    /// Why this cannot take a running library's place without its host being bound anew, if it cannot.
    #[doc(hidden)]
    pub fn obstacle_to_replacing(&self, running: &Self) -> Option<&'static str> {
        let keeps_its_number =
            |(own, (bound, is_used)): (usize, (usize, bool))| own == bound || !is_used;
        let bound = self.bind(&running.signatures().collect::<Vec<_>>());
        if !bound.is_ok_and(|bound| {
            bound.into_iter().zip(self.code().functions_in_use()).enumerate().all(keeps_its_number)
        }) {
            return Some("the behaviors use a part of the catalog that the game lacks");
        }
        (self.ticks_per_second() != running.ticks_per_second())
            .then_some("the ticks per second have changed")
    }
}

impl Code {
    /// Whether anything calls each of the host's functions.
    pub fn functions_in_use(&self) -> Vec<bool> {
        fn note(expr: &Expr, is_used: &mut [bool]) {
            if let Op::Host(function, _) = &expr.op {
                is_used[*function as usize] = true;
            }
            expr.operands().iter().for_each(|operand| note(operand, is_used));
        }
        let mut is_used = vec![false; self.functions.len()];
        let mut formulas: Vec<_> = self.conditions.iter().map(|it| &it.test).collect();
        formulas.extend(self.connectors.iter().filter_map(|it| it.weight.as_deref()));
        let bindings = self
            .conditions
            .iter()
            .map(|it| &it.bindings)
            .chain(self.connectors.iter().map(|it| &it.bindings));
        for step in self.nodes.iter().map(|it| &it.steps).chain(bindings).flatten() {
            if let Step::Start { function, .. } = step {
                is_used[*function as usize] = true;
            }
            formulas.extend(step.formulas());
        }
        formulas.into_iter().for_each(|formula| note(&formula.expr, &mut is_used));
        is_used
    }
}
