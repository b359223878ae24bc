//! The formats that a project is exported to.

use std::path::{Path, PathBuf};

use sandtable_model::{DiskError, Output, OutputKind, Problem, opens_with_key};

use crate::sheet::{self, Sheet};
use crate::{Files, Source, book, dot, folder, hosts, sbj, svg};

macro_rules! formats {
    ($($format:ident = $name:literal, $reader:ident, $maker:expr, $purpose:literal, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Format {
            $($format),*
        }

        impl Format {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$format),*];

            /// What follows "Export" in a menu.
            pub fn purpose(self) -> &'static str {
                match self {
                    $(Self::$format => $purpose),*
                }
            }

            pub fn help(self) -> &'static str {
                match self {
                    $(Self::$format => $help),*
                }
            }

            fn row(self) -> (&'static str, Reader, Maker) {
                match self {
                    $(Self::$format => ($name, Reader::$reader, $maker)),*
                }
            }
        }
    };
}

// Each has its name on the command line, who reads it, how it is made, and its words for the menu and `--help`.
formats! {
    Godot = "godot", Program, Maker::Folder(|it| hosts::export(it, hosts::godot::files)),
        "for Godot 4", "An addon: agents are nodes, and actions are GDScript methods.";
    Unity = "unity", Program, Maker::Folder(hosts::unity::package),
        "for Unity", "A package with the runtime as C# source, a component and a sample.";
    Js = "js", Program, Maker::Folder(|it| hosts::export(it, hosts::js::files)),
        "for the web (JavaScript, TypeScript)", "An npm package over WebAssembly, for browsers and Node.";
    CSharp = "csharp", Program, Maker::Folder(|it| hosts::export(it, hosts::csharp::files)),
        "for .NET (C#)", "The behaviors, and the whole runtime as C# source.";
    C = "c", Program, Maker::Folder(|it| hosts::export(it, hosts::c::files)),
        "for Unreal or another engine (C, C++)", "The behaviors, and a header for your catalog.";
    Rust = "rust", Program, Maker::Folder(|it| hosts::export(it, hosts::rust::files)),
        "for Rust", "The behaviors, and a trait for your catalog.";
    RustSource = "rust-source", Program, Maker::Folder(|it| hosts::export(it, hosts::rust::files_with_source)),
        "for Rust, with the charts as source", "The same, with the charts printed as Rust, which runs faster.";
    Python = "python", Program, Maker::Folder(|it| hosts::export(it, hosts::python::files)),
        "for Python", "The behaviors, and a class for your catalog.";
    Json = "json", Program, Maker::File { make: library, kind: LIBRARY },
        "the compiled library alone (JSON)", "One file, for a game that is set up already.";
    Sbj = "sbj", Program, Maker::File {
        make: |it| sbj::export(it.project, it.compiled),
        kind: OutputKind { name: "a SimBionic project", recognises: sbj::is_an_export },
    },
        "to SimBionic", "A .sbj project. It cannot have lasting actions.";
    Html = "html", Person, Maker::Folder(|it| book::files(&it)),
        "a book for review (HTML)", "One linked page of the whole library, for someone without Sandtable.";
    Svg = "svg", Person, Maker::EachChart(svg::file),
        "the charts as pictures (SVG)", "An SVG file for each chart, as it is drawn.";
    Dot = "dot", Person, Maker::EachChart(dot::file),
        "the charts for Graphviz (DOT)", "A DOT file for each chart.";
}

const LIBRARY: OutputKind = OutputKind {
    name: "a library",
    recognises: |bytes| opens_with_key(bytes, "sandtable_library"),
};

#[derive(PartialEq)]
enum Reader {
    Program,
    Person,
}

enum Maker {
    File {
        make: fn(Source) -> Result<Vec<u8>, Vec<Problem>>,
        kind: OutputKind,
    },
    Folder(fn(Source) -> Files),
    /// A folder with a file for each chart, which has the format's name as its extension.
    EachChart(fn(&Sheet) -> String),
}

pub enum Export {
    File(Single),
    Folder(Files),
}

pub struct Single {
    pub bytes: Vec<u8>,
    kind: OutputKind,
}

impl Format {
    /// The format's name on the command line.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// Whether a program runs it. The others are for people to read.
    pub fn is_run(self) -> bool {
        self.row().1 == Reader::Program
    }

    /// Whether it is one file, with its name as the extension. The others are folders.
    pub fn is_one_file(self) -> bool {
        matches!(self.row().2, Maker::File { .. })
    }

    /// The folder of the export in which it needs the runtime as a built file, if it does.
    pub fn folder_of_built_runtime(self) -> Option<&'static str> {
        match self {
            Self::Godot => Some("addons/sandtable/bin"),
            Self::Js => Some("runtime"),
            _ => None,
        }
    }

    /// Refuses a path that it could not be written to, before the work of making it.
    pub fn require_place(self, path: &Path, force: bool) -> Result<(), DiskError> {
        match self.row().2 {
            Maker::File { kind, .. } => Output::new(path, kind, force).map(drop),
            _ => folder::require_folder(path),
        }
    }

    /// A refusal names each part that the format cannot express.
    pub fn export(self, source: Source) -> Result<Export, Vec<Problem>> {
        let (name, _, maker) = self.row();
        Ok(match maker {
            Maker::File { make, kind } => Export::File(Single { bytes: make(source)?, kind }),
            Maker::Folder(make) => Export::Folder(make(source)),
            Maker::EachChart(write) => {
                let sheets = sheet::all(source.project, &source.compiled.symbols);
                let file = |it: &Sheet| (format!("{}.{name}", it.path), write(it));
                Export::Folder(Files::of(sheets.iter().map(file).collect()))
            }
        })
    }
}

fn library(source: Source) -> Result<Vec<u8>, Vec<Problem>> {
    Ok(source.compiled.program.to_json().into())
}

impl Export {
    /// The files there that are missing or differ. The user's own are not looked at.
    pub fn outdated_files(&self, path: &Path) -> Vec<PathBuf> {
        let files: Vec<(PathBuf, &[u8])> = match self {
            Self::Folder(files) => files
                .made
                .iter()
                .map(|(within, text)| (path.join(within), text.as_bytes()))
                .collect(),
            Self::File(single) => vec![(path.to_owned(), &single.bytes)],
        };
        files
            .into_iter()
            .filter(|(full, bytes)| !folder::has(full, bytes))
            .map(|(full, _)| full)
            .collect()
    }

    /// Replaces an earlier export there, and nothing else unless it is forced.
    pub fn write(&self, path: &Path, force: bool) -> Result<(), DiskError> {
        match self {
            Self::Folder(files) => files.write(path, force),
            Self::File(Single { bytes, kind }) => {
                Output::new(path, *kind, force)?.write_bytes(bytes)
            }
        }
    }
}
