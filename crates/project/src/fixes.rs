#[derive(Clone, Debug)]
pub struct Fix {
    pub label: String,
    pub edit: crate::Edit,
}
impl crate::Session {
    pub fn fixes(&self, _: &sandtable_model::Problem) -> Vec<Fix> {
        Vec::new()
    }
}
