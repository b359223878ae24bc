//! What `import` and `generate` share: writing a map into a project's folder.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use sandtable_model::paths::Shown;
use sandtable_model::{
    Catalog, DiskError, MANIFEST_PATH, Manifest, Project, Transaction, WorldKind, bytes_for,
    require_reopenable,
};

use super::force::Force;
use super::{Failure, Outcome};
use crate::importing::maps::MapImport;

pub(super) fn add_map(
    import: &MapImport,
    mut project: Project,
    folder: &Path,
    force: &Force,
    out: &mut impl Write,
) -> Outcome {
    let new = import.carry_out(&project).map_err(Failure::Message)?;
    let full = folder.join(&new.path);
    if let Some(loss) = new.loss.as_ref().filter(|_| !force.is_given) {
        let error = DiskError::new(
            &full,
            format!("would lose some of your work, as {loss}"),
            "Nothing was replaced. Give the new map another name.",
        );
        return Err(DiskError { can_be_forced: true, ..error }.into());
    }
    project.set(&new.path, new.imported.map.clone());
    let old_manifest = project.manifest().cloned();
    // As in the window, a project with no catalog at all gets the sandbox's with its first map.
    let has_no_catalog = project.all::<Catalog>().next().is_none();
    let world = |it: &Manifest| it.world.or(has_no_catalog.then_some(WorldKind::Sandbox));
    let upgraded = old_manifest
        .as_ref()
        .map(|it| Manifest { world: world(it), ..it.upgraded() })
        .filter(|it| Some(it) != old_manifest.as_ref());
    let mut paths = vec![new.path.as_str()];
    if let Some(manifest) = upgraded {
        project.set(MANIFEST_PATH, manifest);
        paths.push(MANIFEST_PATH);
    }
    let mut files: BTreeMap<_, _> = new
        .picture()
        .map(|(path, bytes)| (path.to_owned(), Some(bytes.to_vec())))
        .into_iter()
        .collect();
    for (path, file) in project.files().filter(|(path, _)| paths.contains(path)) {
        let text = file.text();
        require_reopenable(&folder.join(path), &text)?;
        files.insert(path.to_owned(), Some(bytes_for(path, &text)));
    }
    Transaction::begin(folder, &mut |_, _| Ok(()))?.commit(files)?;

    let (verb, kept) = if new.is_renewed {
        ("Renewed", " Your markers and patrols are kept.")
    } else {
        ("Added", "")
    };
    writeln!(out, "{verb} the map {} in {}: {}.{kept}", new.name(), full.shown(), new.contents())?;
    if let Some((unit, scale)) = new.imported.scale {
        writeln!(out, "A {unit} is {} m.", sandtable_model::trimmed(scale, 4))?;
    }
    new.imported.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
    Ok(Some(&new.imported.map.credit)
        .filter(|it| !it.is_empty())
        .map_or(Ok(()), |credit| writeln!(out, "Credit: {credit}"))?)
}
