//! The results of scenario tests as JUnit XML, which CI services read.

use maud::{PreEscaped, html};
use sandtable_model::{OutputKind, is_sealed, printable, sealed};

const SEAL: &str = "tests";
pub(super) const KIND: OutputKind =
    OutputKind { name: "a JUnit report", recognises: |bytes| is_sealed(bytes, SEAL, |_| false) };

pub(super) struct TestCase {
    pub scenario: String,
    pub name: String,
    pub seconds: f64,
    /// What was printed for it, with the reason if it did not pass.
    pub report: String,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Passed,
    Failed,
    CannotRun,
}

pub(super) fn xml(cases: &[TestCase]) -> String {
    let count = |cases: &[TestCase], status| cases.iter().filter(|it| it.status == status).count();
    let report = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites tests=(cases.len()) failures=(count(cases, Status::Failed)) errors=(count(cases, Status::CannotRun)) {
            "\n"
            @for suite in cases.chunk_by(|a, b| a.scenario == b.scenario) {
                testsuite name=(suite[0].scenario) tests=(suite.len()) failures=(count(suite, Status::Failed)) errors=(count(suite, Status::CannotRun)) {
                    @for case in suite {
                        @let message = case.report.lines().next().unwrap_or_default();
                        testcase classname=(case.scenario) name=(case.name) time=(format!("{:.3}", case.seconds)) {
                            @match case.status {
                                Status::Passed => {},
                                Status::Failed => failure message=(message) { (case.report) },
                                Status::CannotRun => error message=(message) { (case.report) },
                            }
                        }
                        "\n"
                    }
                }
                "\n"
            }
        }
        "\n"
    };
    sealed(&printable(&report.0), SEAL)
}
