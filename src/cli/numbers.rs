//! Readers of the numbers that options take. Each refusal names the limit.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use sandtable_lab::Batch;
use sandtable_model::limits::grouped;

pub(super) fn within(range: RangeInclusive<u32>) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| {
        text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let [least, most] = [range.start(), range.end()].map(|it| grouped(*it as usize));
            format!("give a whole number from {least} to {most}")
        })
    }
}

pub(super) fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    let jobs = within(1..=Batch::MOST_JOBS)(text)?;
    NonZeroUsize::try_from(jobs as usize).map_err(|error| error.to_string())
}
