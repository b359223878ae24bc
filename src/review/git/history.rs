//! Finds in git the versions of a project from before its parameters moved, on whichever branch they were.

use std::collections::BTreeSet;
use std::path::Path;

use sandtable_model::paths::is_of_a_document;
use sandtable_model::{Behavior, Catalog, MANIFEST_PATH, Project};
use sandtable_project::{EarlierVersion, has_unrecorded_moves};

use super::{Listing, assembled, files_of, git, is_in_a_repository, listing, project_of};

/// How many of the latest commits that changed a declaration are read.
const MOST_COMMITS: &str = "--max-count=1000";
/// For so long after a move, work from before it is taken to be still arriving.
const RECENT_SECONDS: u64 = 30 * 24 * 3_600;

/// A change to the files that declare functions.
#[derive(Default)]
struct Change {
    /// None for the changes that are not committed.
    commit: Option<String>,
    before: Listing,
    after: Listing,
}

fn said(folder: &Path, arguments: &[&str]) -> String {
    String::from_utf8_lossy(&git(folder, arguments, &[]).unwrap_or_default()).into_owned()
}

/// The changes in what git prints with `--raw -z`: a commit's hash, and then two fields for each of its files.
fn changes_in(raw: &str) -> Vec<Change> {
    let (mut changes, mut fields) = (vec![Change::default()], raw.split('\0').map(str::trim_start));
    while let Some(field) = fields.next() {
        match field.split(' ').collect::<Vec<_>>()[..] {
            [old_mode, new_mode, old, new, _] => {
                let path = fields.next().filter(|it| is_of_a_document(it));
                let (Some(path), Some(change)) = (path, changes.last_mut()) else { continue };
                // The mode of an ordinary file begins with 100.
                change
                    .before
                    .extend(old_mode.starts_with(":100").then(|| (path.into(), old.into())));
                change.after.extend(new_mode.starts_with("100").then(|| (path.into(), new.into())));
            }
            _ => changes.push(Change { commit: Some(field.into()), ..Change::default() }),
        }
    }
    changes.retain(|it| !it.before.is_empty() && !it.after.is_empty());
    changes
}

/// Where in its repository the project has been, newest first. Each is a folder's path with its last slash, and the last revision that had the project there.
fn locations(folder: &Path) -> Vec<(String, String)> {
    let present =
        said(folder, &["rev-parse", "--show-prefix"]).trim_end_matches(['\r', '\n']).to_owned();
    let renames = [
        "log",
        "--follow",
        "--diff-filter=R",
        "--name-status",
        "-z",
        "--no-show-signature",
        "--format=%H",
        "HEAD",
        "--",
        MANIFEST_PATH,
    ];
    let renames = said(folder, &renames);
    let fields: Vec<&str> = renames.split('\0').collect();
    // Each has a commit, a status, the old path and the new.
    let former = fields.chunks_exact(4).filter_map(|it| {
        Some((it[2].strip_suffix(MANIFEST_PATH)?.to_owned(), format!("{}^", it[0].trim())))
    });
    [(present, "HEAD".to_owned())].into_iter().chain(former).collect()
}

/// The changes that moved a parameter and recorded nothing, oldest first.
fn unrecorded_moves(
    folder: &Path,
    project: &Project,
    locations: &[(String, String)],
) -> Vec<Change> {
    // Maps are left out, since they are large and declare nothing.
    let catalogs = project.all::<Catalog>().map(|it| it.0);
    let strays =
        project.all::<Behavior>().map(|it| it.0).filter(|it| !it.starts_with("behaviors/"));
    let declaring: Vec<&str> = ["behaviors"].into_iter().chain(catalogs).chain(strays).collect();
    let ask = |command: &[&str], (location, revision): &(String, String)| {
        let relative = format!("--relative={location}");
        let raw = [
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-renames",
            "--no-textconv",
            &relative,
            "-Gname:",
            revision,
            "--",
        ];
        let paths: Vec<String> =
            declaring.iter().map(|it| format!(":(top,literal){location}{it}")).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        changes_in(&said(folder, &[command, &raw, &paths].concat()))
    };

    let log = [
        "log",
        "--full-history",
        "--no-merges",
        "--topo-order",
        "--reverse",
        "--no-show-signature",
        "--format=%H",
        MOST_COMMITS,
    ];
    let mut changes: Vec<Change> = locations.iter().rev().flat_map(|it| ask(&log, it)).collect();
    let stored = changes.iter().flat_map(|it| it.before.iter().chain(&it.after));
    let mut files = files_of(folder, stored).unwrap_or_default().into_iter();
    changes.retain(|change| {
        let [before, after] =
            [&change.before, &change.after].map(|it| assembled(it, files.by_ref().take(it.len())));
        has_unrecorded_moves(&before, &after)
    });
    let is_a_move = |it: &Change| {
        project_of(folder, &it.before).is_ok_and(|before| has_unrecorded_moves(&before, project))
    };
    changes.extend(ask(&["diff-index"], &locations[0]).into_iter().filter(is_a_move));
    changes
}

/// The last commit of each line of work that did not have a change. Git's reflog keeps those that were since rebased, squashed or deleted.
fn last_commits_without(folder: &Path, change: &Change) -> Vec<String> {
    let base = format!("^{}", change.commit.as_deref().unwrap_or("HEAD"));
    let graph = said(
        folder,
        &[
            "rev-list",
            "--parents",
            "--topo-order",
            "--reverse",
            "--all",
            "--reflog",
            "--ignore-missing",
            "MERGE_HEAD",
            &base,
            "--",
        ],
    );
    let (mut with, mut last): (BTreeSet<&str>, Vec<&str>) =
        (change.commit.as_deref().into_iter().collect(), Vec::new());
    for line in graph.lines() {
        let Some((commit, parents)) = line.split_once(' ') else { continue };
        if parents.split(' ').any(|it| with.contains(it)) {
            with.insert(commit);
        } else {
            last.retain(|it| !parents.contains(it));
            last.push(commit);
        }
    }
    last.into_iter().map(String::from).collect()
}

/// When a commit was made, in seconds.
fn time_of(folder: &Path, commit: &str) -> u64 {
    said(folder, &["log", "-1", "--no-show-signature", "--format=%ct", commit, "--"])
        .trim()
        .parse()
        .unwrap_or(0)
}

/// The versions that tell which order of parameters a call was written for: those
/// before and after each move, oldest first, and then those of other branches.
pub fn earlier_versions(folder: &Path, project: &Project) -> Vec<EarlierVersion> {
    if !is_in_a_repository(folder) {
        return Vec::new();
    }
    let locations = locations(folder);
    let moves = unrecorded_moves(folder, project, &locations);
    if moves.is_empty() {
        return Vec::new();
    }
    let now = time_of(folder, "HEAD");
    // Each revision, and whether it is recent.
    let mut revisions: Vec<(String, bool)> = Vec::new();
    for change in &moves {
        match &change.commit {
            Some(commit) => {
                let is_recent = now < time_of(folder, commit) + RECENT_SECONDS;
                revisions.extend([(format!("{commit}^"), is_recent), (commit.clone(), false)]);
            }
            None => revisions.push(("HEAD".into(), false)),
        }
    }
    let mut seen = BTreeSet::new();
    let others = moves.iter().flat_map(|it| last_commits_without(folder, it));
    revisions.extend(others.filter(|it| seen.insert(it.clone())).map(|it| (it, false)));

    // The first version that has a call decides, so a file that an earlier one had need not be read again.
    let declaring: BTreeSet<&String> = moves.iter().flat_map(|it| it.before.keys()).collect();
    let mut known: BTreeSet<String> = BTreeSet::new();
    let version = |(revision, is_recent): &(String, bool)| {
        let at = |(location, _): &(String, String)| {
            listing(folder, &["--full-tree", "--end-of-options", &format!("{revision}:{location}")])
                .ok()
        };
        let mut files =
            locations.iter().filter_map(at).find(|it| it.contains_key(MANIFEST_PATH))?;
        files.retain(|path, object| known.insert(object.clone()) || declaring.contains(path));
        Some(EarlierVersion::new(&project_of(folder, &files).ok()?, *is_recent))
    };
    revisions.iter().filter_map(version).collect()
}
