//! Trace events. `generated` shows that listening to them changes nothing.

use sandtable_runtime::{AgentId, Event};

use crate::story::Run;

fn events(story: &str, ticks: u32) -> String {
    let Run { mut runtime, mut stage } = Run::new(story);
    let (program, mut lines) = (runtime.program().clone(), Vec::new());
    for _ in 0..ticks {
        stage.tick += 1;
        runtime.tick_traced(&mut stage, &mut |_: AgentId, event: Event| {
            lines.push(match event {
                Event::Pushed(site) => format!("push {}", site.behavior),
                Event::Popped(site, how) => format!("pop {} {how:?}", site.behavior),
                Event::Ran(site, _) => format!("run {}", site.id),
                Event::Tested(site, holds) => format!("test {} {holds}", site.id),
                Event::Followed(site, _) => format!("follow {}", site.id),
                Event::Evaluated(text, value) => format!("{text} is {}", program.print(value)),
                Event::Wrote(name, value) => format!("{name} := {}", program.print(value)),
                Event::Restored(name, value) => format!("{name} back to {}", program.print(value)),
                Event::Raised(fault) => format!("raise {fault}"),
                Event::Stopped(fault) => format!("stop {fault}"),
                other => format!("{other:?}"),
            });
        });
    }
    lines.join(", ")
}

#[test]
fn a_search_tells_its_operands_its_writes_and_what_it_took_back() {
    assert_eq!(
        events("local n: int\na[] -> no(n = 4 @ n > 5) -> end\na -> yes(n == 0) -> end", 1),
        "run a, n := 4, n is 4, n > 5 is false, test no false, n back to 0, \
         n is 0, n == 0 is true, test yes true, follow a>yes, follow yes>end"
    );
}

#[test]
fn frames_actions_and_errors_are_told_in_order() {
    assert_eq!(
        events("a[Sub()]\nbehavior Sub\nw[Work(1)] -> bad[Fail()]", 2),
        "run a, push Sub, run w, Started(ActionId(1), \"Work\"), Ended(ActionId(1), Done), \
         follow w>bad, run bad, raise it broke (in Sub), pop Sub Failed, pop Main Failed, \
         stop it broke (in Sub)"
    );
}
