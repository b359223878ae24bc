//! Replays each folder's traces on the source that was printed from its library. `LIBRARIES` is written after this.

use std::cell::Cell;

use sandtable_runtime::generated::{Engine, Generated, Outcome};
use sandtable_runtime::{Program, Trace};

type Run = fn(&mut dyn Engine, &mut [f64], u32) -> Outcome<()>;
type Library = (&'static str, &'static str, Run);

thread_local!(static CURRENT: Cell<&'static Library> = const { Cell::new(&LIBRARIES[0]) });

/// One type for all the libraries, so that the machine is compiled once.
#[derive(Clone, Copy)]
struct Current;

impl Generated for Current {
    fn fingerprint() -> &'static str {
        CURRENT.get().1
    }

    fn run(engine: &mut impl Engine, words: &mut [f64], at: u32) -> Outcome<()> {
        CURRENT.get().2(engine, words, at)
    }
}

fn main() {
    let mut count = 0;
    for library @ (folder, ..) in LIBRARIES {
        CURRENT.set(library);
        let read = |path| std::fs::read_to_string(path).unwrap();
        let program = Program::from_json(&read(format!("{folder}/library.json").into())).unwrap();
        for file in std::fs::read_dir(format!("{folder}/traces")).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_some_and(|it| it == "sandtrace") {
                let outcome =
                    Trace::read(&read(path.clone())).unwrap().replay_generated(&program, Current);
                assert_eq!(outcome, Ok(()), "{path:?}");
                count += 1;
            }
        }
    }
    println!("Traces that match: {count}");
}
