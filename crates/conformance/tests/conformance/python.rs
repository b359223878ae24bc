//! The Python package and the `python` export, in a fresh virtual environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use sandtable_exchange::Format;
use sandtable_lab::{Batch, Results};
use sandtable_worlds::compile;

use crate::corpus::CORPUS;
use crate::damage::DAMAGED;
use crate::exports::{
    self, PROJECTS, assert_example_ran, assert_shop_ran, refusal, repository, run, scratch,
    target_folder,
};
use crate::live;

static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("environment");
    run(Command::new("python3").args(["-m", "venv"]).arg(&folder));
    let python = folder.join("bin/python");
    let mut install = Command::new(&python);
    install.args([
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        "pytest",
        "mypy",
        "ruff",
        "jsonschema",
    ]);
    run(install
        .arg(repository().join("crates/python[dask]"))
        .env("CARGO_TARGET_DIR", target_folder()));
    python
});

fn python(folder: &Path, arguments: &str) -> Command {
    let (mut command, caches) = (Command::new(&*PYTHON), PYTHON.with_file_name("caches"));
    command.current_dir(folder).args(arguments.split(' ')).env("PYTHONUTF8", "1");
    command.envs(
        ["PYTHONPYCACHEPREFIX", "MYPY_CACHE_DIR", "RUFF_CACHE_DIR"].map(|it| (it, caches.join(it))),
    );
    command
}

#[test]
#[ignore = "needs Python"]
fn the_corpus_matches_and_damage_is_refused() {
    let replay = || python(&repository(), "-m sandtable.replay");
    assert_eq!(run(replay().args(&CORPUS.folders)), CORPUS.verdict());
    for (folder, words) in &*DAMAGED {
        let said = refusal(replay().arg(folder));
        assert!(said.contains(words) && !said.contains("Traceback"), "{said}");
    }
}

#[test]
#[ignore = "needs Python"]
fn each_export_runs_and_is_well_typed_and_a_host_is_told_what_it_lacks() {
    let folder = &scratch("python");
    for (_, project) in PROJECTS {
        ["host.py", "game.py"].iter().for_each(|it| drop(fs::remove_file(folder.join(it))));
        exports::export(&project(), Format::Python, folder);
        assert_example_ran(folder, &run(&mut python(folder, "host.py")));
        run(&mut python(folder, "-m mypy --strict catalog.py game.py host.py"));
        run(&mut python(folder, "-m ruff check --select E4,E7,E9,F,ANN ."));
    }
    let bare_catalog = fs::read(folder.join("catalog.py")).unwrap();
    exports::export(&exports::shop(), Format::Python, folder);
    assert!(refusal(&mut python(folder, "host.py")).contains("walk_to"));

    fs::copy(repository().join("examples/hosts/python/host.py"), folder.join("host.py")).unwrap();
    assert_shop_ran(&run(&mut python(folder, "host.py")));
    run(&mut python(folder, "-m mypy --strict host.py"));
    run(&mut python(folder, "-m ruff check --select E4,E7,E9,F,ANN host.py"));
    let misfit =
        "import catalog\nclass Mine(catalog.Game):\n def restock(self, agent, loaves): pass";
    assert!(
        refusal(python(folder, "-c").arg(misfit))
            .contains("Mine.restock must take (self, agent, action, loaves)")
    );
    fs::write(folder.join("catalog.py"), bare_catalog).unwrap();
    assert!(
        refusal(python(folder, "-c").arg("import catalog; catalog.load()"))
            .contains("the host lacks `WalkTo(")
    );
}

#[test]
#[ignore = "needs Python"]
fn the_package_passes_its_own_tests_and_checks() {
    let package = &repository().join("crates/python");
    run(&mut python(package, "-m ruff check ."));
    run(&mut python(package, "-m ruff format --check ."));
    run(&mut python(package, "-m mypy python"));
    run(&mut python(&scratch("stubs"), "-m mypy.stubtest sandtable._native"));
    run(&mut python(package, "-m pytest -q -p no:cacheprovider"));
}

/// The wheel is optimised differently and each row has its state hash, so this also holds builds together.
#[test]
#[ignore = "needs Python"]
fn an_experiment_gives_the_rows_that_the_application_does() {
    let project = &exports::sample();
    let (path, _) = project.named::<sandtable_model::experiment::Experiment>("reactions").unwrap();
    let results = Mutex::new(Results::plan(project, &compile(project), path, 5, Some(2)).unwrap());
    sandtable_lab::run(sandtable_worlds::FACTORY, project, &results, &Batch::new(None));
    let script = "import sandtable; print(sandtable.Project('.').run_experiment('reactions', runs=2, seed=5).csv(), end='')";
    assert_eq!(
        run(python(&repository(), "-c").arg(script)),
        results.into_inner().unwrap().runs_csv()
    );
}

#[test]
#[ignore = "needs Python"]
fn every_library_fits_the_schema_and_a_wrong_one_does_not() {
    let validate = |folders: &mut dyn Iterator<Item = &PathBuf>| {
        let script = "import json, jsonschema, sys
schema = json.load(open('docs/library.schema.json'))
jsonschema.Draft202012Validator.check_schema(schema)
validator = jsonschema.Draft202012Validator(schema)
for path in sys.argv[1:]: print(validator.is_valid(json.load(open(path))))";
        run(python(&repository(), "-c").arg(script).args(folders.map(|it| it.join("library.json"))))
    };
    // The validator takes a third of a second for each random one.
    let is_checked = |it: &&PathBuf| {
        let name = it.file_name().unwrap().to_string_lossy();
        name.ends_with('0')
            || !["random-", "timed-", "stock-"].iter().any(|kind| name.starts_with(kind))
    };
    let verdicts = validate(&mut CORPUS.folders.iter().filter(is_checked));
    assert_eq!(verdicts, "True\n".repeat(PROJECTS.len() + 52 + 1 + 20 + 6 + 10 + 10));
    assert_eq!(validate(&mut [0, 10].iter().map(|it| &DAMAGED[*it].0)), "False\nFalse\n");
}

#[test]
#[ignore = "needs Python"]
fn a_game_talks_to_its_agents_and_attaches() {
    let folder = &live::export(Format::Python, "game.py", "game.py");
    live::assert_talks(&mut python(folder, "game.py"));
    live::assert_attaches(&mut python(folder, "game.py"));
    live::assert_wrote_its_catalog(folder);
    run(&mut python(folder, "-m mypy --strict game.py"));
    run(&mut python(folder, "-m ruff check --select E4,E7,E9,F,ANN game.py"));
}
