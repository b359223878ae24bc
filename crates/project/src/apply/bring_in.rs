use super::{Draft, Outcome};
impl Draft<'_> {
    pub(super) fn bring_in(&mut self, _: sandtable_model::Project, name: &str) -> Outcome {
        Err(crate::Refusal::gone(name))
    }
}
