//! What the export knows of the whole project before it draws a chart.

use sandtable_runtime::code::Code;

use super::aborts::Aborts;
use super::kinds::PossibleKinds;
use super::names::Names;
use super::survey::Survey;

pub(super) struct Library<'a> {
    pub code: &'a Code,
    pub survey: Survey<'a>,
    pub possible_kinds: PossibleKinds<'a>,
    pub names: Names,
    pub aborts: Aborts,
    /// How many parameters each behavior gets beyond its own (see `Chart::parameters_needed`).
    /// The last is for [`Names::pause`].
    pub padding: Vec<usize>,
}
