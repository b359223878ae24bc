use super::{Draft, Outcome};
impl Draft<'_> {
    pub(super) fn rename(&mut self, _: crate::Symbol, name: &str) -> Outcome {
        Err(crate::Refusal::gone(name))
    }
    pub(super) fn require_nothing_hidden(
        &self,
        _: &str,
        _: &str,
        _: &sandtable_model::Variant,
    ) -> Result<(), crate::Refusal> {
        Ok(())
    }
}
