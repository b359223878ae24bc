//! A map that is imported or generated, made ready to go into a project.

use std::path::{Path, PathBuf};

use sandtable_exchange::maps::{self, Imported, Renewed};
use sandtable_model::map::{ImportOptions, Source};
use sandtable_model::paths::{is_same_but_for_case, stem};
use sandtable_model::{Map, Project, counted, file_name, trimmed};

/// What is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct MapImport {
    /// With none, a building is made up.
    pub file: Option<PathBuf>,
    pub name: String,
    pub options: ImportOptions,
}

/// What comes of it.
#[derive(Debug)]
pub struct NewMap {
    /// The map's path in the project.
    pub path: String,
    /// Whether it takes the place of a map.
    pub is_renewed: bool,
    /// Why that would lose some of the author's work, as a clause.
    pub loss: Option<String>,
    pub imported: Imported,
}

fn namesake<'a>(project: &'a Project, name: &str) -> Option<(&'a str, &'a Map)> {
    let mut maps = project.by_stem::<Map>();
    maps.find(|(other, ..)| is_same_but_for_case(other, &file_name(name)))
        .map(|(_, path, map)| (path, map))
}

impl MapImport {
    /// The map is named after the file unless a name is given. It has the options of the last import of that map.
    pub fn new(project: &Project, file: Option<&Path>, name: Option<&str>) -> Self {
        let stem = file.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
        let name = name.unwrap_or(&stem).to_owned();
        let mut import =
            Self { file: file.map(Path::to_owned), name, options: ImportOptions::default() };
        import.options =
            import.earlier(project).map(|source| source.options.clone()).unwrap_or_default();
        import
    }

    /// How the map of this name was made, if that was from the same kind of file.
    fn earlier<'a>(&self, project: &'a Project) -> Option<&'a Source> {
        let source = namesake(project, &self.name)?.1.source.as_ref()?;
        let is_alike = |file: &PathBuf| maps::are_of_one_kind(file, Path::new(&source.file));
        self.file.as_ref().map_or(source.file.is_empty(), is_alike).then_some(source)
    }

    pub fn carry_out(&self, project: &Project) -> Result<NewMap, String> {
        if self.name.trim().is_empty() {
            return Err("the map has no name. Give it one, such as farmhouse.".to_owned());
        } else if let Some((_, path)) = project
            .unreadable()
            .find(|(other, _)| is_same_but_for_case(other, &file_name(&self.name)))
        {
            return Err(format!(
                "{path} cannot be read, so its markers could not be kept. Mend it, or choose another name."
            ));
        }
        let (old_path, old) = namesake(project, &self.name).unzip();
        let path = old_path
            .map_or_else(|| project.free_path(&["assets", "maps"], &self.name), str::to_owned);
        let mut imported = match &self.file {
            Some(file) => maps::import(file, &self.options, self.earlier(project))?,
            None => maps::generate(&self.options),
        };
        if let (Some((extension, bytes)), [picture]) =
            (&imported.picture, &mut imported.map.pictures[..])
        {
            // Its name has its checksum, so that it never replaces another picture.
            let checksum = xxhash_rust::xxh3::xxh3_64(bytes) as u32;
            picture.file = format!("{}-{checksum:08x}.{extension}", path.trim_end_matches(".ron"));
        }
        let old_scale = old.and_then(|it| it.source.as_ref()?.scale);
        if old_scale.zip(imported.scale).is_some_and(|(old, (_, new))| old != new) {
            let note = "Your markers, patrols and items follow the new scale. Whatever else you have drawn, and the agents of scenarios, stay where they are.";
            imported.notes.push(note.to_owned());
        }
        let Renewed { map, mut loss } = Renewed::new(std::mem::take(&mut imported.map), old);
        if let Some(source) =
            old.and_then(|it| it.source.as_ref()).filter(|_| self.earlier(project).is_none())
        {
            loss = Some(if source.file.is_empty() {
                "it was generated".to_owned()
            } else {
                format!("it was imported from {}", source.file)
            });
        }
        imported.map = map;
        Ok(NewMap { path, is_renewed: old.is_some(), loss, imported })
    }
}

impl NewMap {
    pub fn name(&self) -> &str {
        stem(&self.path)
    }

    /// The path in the project for its picture, and the picture's bytes.
    pub fn picture(&self) -> Option<(&str, &[u8])> {
        Some((&self.imported.map.pictures.first()?.file, &self.imported.picture.as_ref()?.1))
    }

    /// Its size and what is on it, as in `40 by 30 m, with 12 walls and 2 doors`.
    pub fn contents(&self) -> String {
        let map = &self.imported.map;
        let [least, greatest] = sandtable_site::bounds(
            map.extent.map_or_else(|| map.spots().collect(), |(a, b)| vec![a, b]),
        );
        let lists = [
            (map.walls.len(), "wall"),
            (map.doors.len(), "door"),
            (map.windows.len(), "window"),
            (map.stairs.len(), "staircase"),
            (map.obstacles.len(), "obstacle"),
            (map.grounds.len(), "area"),
            (map.trees.len(), "tree"),
            (map.lamps.len(), "lamp"),
            (map.markers.len(), "marker"),
            (map.patrols.len(), "patrol"),
            (map.pictures.len(), "picture"),
            (map.relief.iter().flat_map(|it| &it.rows).map(Vec::len).sum(), "height"),
        ];
        let mut parts: Vec<String> = lists
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(count, noun))
            .collect();
        let last = parts.pop().unwrap_or("nothing on it".to_owned());
        let all = if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) };
        format!(
            "{} by {} m, with {all}",
            trimmed(greatest.x - least.x, 1),
            trimmed(greatest.y - least.y, 1)
        )
    }
}
