//! What Sandtable asks of git: a project at a revision, and a place among its merge drivers.

mod history;

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use sandtable_model::paths::{Shown, is_of_a_document};
use sandtable_model::{File, MANIFEST_PATH, Project, read_bytes, write_bytes};

use crate::quoting::for_sh;
pub use history::earlier_versions;

const PATTERNS: [&str; 5] = [
    "/sandtable.ron",
    "/behaviors/**/*.ron",
    "/assets/**/*.ron",
    "/populations/**/*.ron",
    "/populations/**/*.csv",
];

/// Runs git in a folder, and gives what it prints.
fn git(folder: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments);
    // CREATE_NO_WINDOW. The window has no console, so git would open one of its own.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    let started =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.map_err(|error| {
        format!("git cannot be started: {error}. Install it, or put it on the path.")
    })?;
    let output = std::thread::scope(|scope| {
        // From another thread, as git may answer before it has read all.
        let stdin = child.stdin.take();
        scope.spawn(move || stdin.map(|mut it| it.write_all(input)));
        child.wait_with_output().map_err(|error| format!("git cannot be heard: {error}."))
    })?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint = complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
    output
        .status
        .success()
        .then_some(output.stdout)
        .ok_or_else(|| format!("git says: {complaint}."))
}

/// It starts no git, since on a Mac that lacks git, trying would ask the user to install it.
pub fn is_in_a_repository(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|it| it.ancestors().any(|above| above.join(".git").exists()))
}

/// The object of each of some files, by its path.
type Listing = BTreeMap<String, String>;

/// A project's files in the tree that some arguments of `ls-tree` name.
fn listing(folder: &Path, tree: &[&str]) -> Result<Listing, String> {
    let listing = git(folder, &[&["ls-tree", "-r", "-z"], tree].concat(), &[])?;
    let listing = String::from_utf8_lossy(&listing);
    // Each entry is a mode, a kind, an object and a path. The mode of an ordinary file begins with 100.
    let entries =
        listing.split('\0').filter(|it| it.starts_with("100")).filter_map(|it| it.split_once('\t'));
    let documents = entries.filter(|(_, path)| is_of_a_document(path));
    Ok(documents
        .filter_map(|(head, path)| Some((path.into(), head.rsplit(' ').next()?.into())))
        .collect())
}

/// Reads files, each from its path and its object, with one call of git.
fn files_of<'a>(
    folder: &Path,
    files: impl Iterator<Item = (&'a String, &'a String)> + Clone,
) -> Result<Vec<File>, String> {
    let objects: String = files.clone().flat_map(|(_, object)| [object, "\n"]).collect();
    let contents = git(folder, &["cat-file", "--batch=%(objectsize)"], objects.as_bytes())?;
    let mut rest = &contents[..];
    let next = |(path, _): (&String, _)| {
        let mut size = String::new();
        let bytes = rest
            .read_line(&mut size)
            .ok()
            .and_then(|_| rest.split_off(..=size.trim().parse::<usize>().ok()?));
        let bytes = bytes.ok_or_else(|| format!("git lacks {path}."))?;
        Ok(File::read(path, &bytes[..bytes.len() - 1]))
    };
    files.map(next).collect()
}

fn project_of(folder: &Path, files: &Listing) -> Result<Project, String> {
    Ok(assembled(files, files_of(folder, files.iter())?))
}

fn assembled(listing: &Listing, files: impl IntoIterator<Item = File>) -> Project {
    let mut project = Project::default();
    for (path, file) in listing.keys().zip(files) {
        project.replace(path, Some(file));
    }
    project
}

/// The project in a folder, as a revision has it.
pub fn project_at(folder: &Path, revision: &str) -> Result<Project, String> {
    let refusal = |cause: String| {
        format!(
            "{} cannot be read at `{revision}`: {cause} Name a commit, a branch or a tag of its repository, such as HEAD.",
            folder.shown()
        )
    };
    let project = listing(folder, &["--end-of-options", revision, "."])
        .and_then(|it| project_of(folder, &it))
        .map_err(refusal)?;
    match project.file(MANIFEST_PATH).map(File::why_unreadable) {
        None => Err(refusal(format!("that has no {MANIFEST_PATH} there."))),
        Some(Some(why)) => Err(refusal(format!("its {MANIFEST_PATH} cannot be read ({why})."))),
        Some(None) => Ok(project),
    }
}

/// Whether git would ask Sandtable to merge the project's files.
pub fn is_set_up(folder: &Path) -> bool {
    let attribute = git(folder, &["check-attr", "merge", "--", MANIFEST_PATH], &[]);
    attribute.is_ok_and(|it| it.trim_ascii_end().ends_with(b": sandtable"))
        && git(folder, &["config", "merge.sandtable.driver"], &[]).is_ok()
}

/// Makes this program the merge driver of the clone, and adds what the project's `.gitattributes` lacks for that.
pub fn set_up(folder: &Path) -> Result<(), String> {
    let program = std::env::current_exe()
        .map_err(|error| format!("Sandtable cannot find its own file: {error}."))?;
    // Git hands the line to a shell on every system, and quotes the paths that it fills in.
    let program = for_sh(&program.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
        .replace('%', "%%");
    for (key, value) in [
        ("name", "Sandtable's merge by identity"),
        ("driver", &format!("{program} merge -- %O %A %B %P")),
    ] {
        git(folder, &["config", "--local", &format!("merge.sandtable.{key}"), value], &[])
            .map_err(|cause| {
                format!(
                    "{} cannot be set up: {cause} Run this in a clone, or after `git init`.",
                    folder.shown()
                )
            })?;
    }
    let path = folder.join(".gitattributes");
    let mut bytes = match path.exists() {
        true => read_bytes(&path)
            .map_err(|error| sandtable_model::DiskError::reading(&path, &error).to_string())?,
        false => Vec::new(),
    };
    let known = String::from_utf8_lossy(&bytes).into_owned();
    let ending = if known.contains("\r\n") { "\r\n" } else { "\n" };
    for line in PATTERNS
        .map(|it| format!("{it} merge=sandtable"))
        .iter()
        .filter(|line| known.lines().all(|it| it != *line))
    {
        let opening = if bytes.is_empty() || bytes.ends_with(b"\n") { "" } else { ending };
        bytes.extend([opening, line, ending].concat().bytes());
    }
    write_bytes(&path, &bytes).map_err(|error| error.to_string())
}
