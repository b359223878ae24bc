use super::{Draft, Outcome};
use sandtable_model::Parameter;
impl Draft<'_> {
    pub(super) fn add_parameter(&mut self, of: &str, _: Parameter) -> Outcome {
        Err(crate::Refusal::gone(of))
    }
    pub(super) fn set_parameter(&mut self, of: &str, _: usize, _: Parameter) -> Outcome {
        Err(crate::Refusal::gone(of))
    }
    pub(super) fn remove_parameter(&mut self, of: &str, _: usize) -> Outcome {
        Err(crate::Refusal::gone(of))
    }
    pub(super) fn move_parameter(&mut self, of: &str, _: usize, _: usize) -> Outcome {
        Err(crate::Refusal::gone(of))
    }
}
