use super::{
    Draft,
    chart::{Drawing, Drawn},
};
impl Draft<'_> {
    pub(super) fn extract(
        &mut self,
        _: &crate::ChartRef,
        _: &mut Drawing,
        _: &std::collections::BTreeSet<String>,
        name: &str,
    ) -> Drawn {
        Err(crate::Refusal::gone(name))
    }
}
