//! The formats that a project is exported to.

use std::path::Path;

use sandtable_compiler::Compiled;
use sandtable_model::{DiskError, Problem, Project, Scenario, write_bytes};

use crate::sheet::{self, Sheet};
use crate::{Files, book, dot, hosts, sbj, svg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Rust,
    C,
    CSharp,
    Python,
    Sbj,
    Html,
    Svg,
    Dot,
}

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub project: &'a Project,
    pub compiled: &'a Compiled,
    /// Gives the trace of the scenario at a path, if it can be run.
    pub record: &'a dyn Fn(&str, &Scenario) -> Option<String>,
}

pub enum Export {
    File(Single),
    Folder(Files),
}

pub struct Single {
    pub bytes: Vec<u8>,
    /// Whether a file that is in the way is an earlier export.
    replaces: fn(&[u8]) -> bool,
}

impl Format {
    pub const ALL: [Self; 9] = [
        Self::Json,
        Self::Rust,
        Self::C,
        Self::CSharp,
        Self::Python,
        Self::Sbj,
        Self::Html,
        Self::Svg,
        Self::Dot,
    ];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Rust => "rust",
            Self::C => "c",
            Self::CSharp => "csharp",
            Self::Python => "python",
            Self::Sbj => "sbj",
            Self::Html => "html",
            Self::Svg => "svg",
            Self::Dot => "dot",
        }
    }

    /// Whether a program runs it. The others are for people to read.
    pub fn is_run(self) -> bool {
        !matches!(self, Self::Html | Self::Svg | Self::Dot)
    }

    /// Whether it is one file, with its name as the extension. The others are folders.
    pub fn is_one_file(self) -> bool {
        matches!(self, Self::Json | Self::Sbj)
    }

    /// A refusal names each part that the format cannot express.
    pub fn export(self, source: Source) -> Result<Export, Vec<Problem>> {
        let Source { project, compiled, .. } = source;
        let each_chart = |write: &dyn Fn(&Sheet) -> String| {
            let file = |it: &Sheet| (format!("{}.{}", it.path, self.name()), write(it));
            Files::of(sheet::all(project, &compiled.symbols).iter().map(file).collect())
        };
        Ok(match self {
            Self::Json => Export::File(Single {
                bytes: compiled.program.to_json().into(),
                replaces: |it| String::from_utf8_lossy(it).contains("\"sandtable_library\""),
            }),
            Self::Rust => Export::Folder(hosts::export(source, hosts::rust::files)),
            Self::C => Export::Folder(hosts::export(source, hosts::c::files)),
            Self::CSharp => Export::Folder(hosts::export(source, hosts::csharp::files)),
            Self::Python => Export::Folder(hosts::export(source, hosts::python::files)),
            Self::Sbj => Export::File(Single {
                bytes: sbj::export(project, compiled)?,
                replaces: sbj::is_an_export,
            }),
            Self::Html => Export::Folder(Files::of(
                [("index.html".into(), book::write(project, compiled))].into(),
            )),
            Self::Svg => Export::Folder(each_chart(&svg::file)),
            Self::Dot => Export::Folder(each_chart(&dot::file)),
        })
    }
}

impl Export {
    /// Replaces an earlier export there, and nothing else.
    pub fn write(&self, path: &Path) -> Result<(), DiskError> {
        let Single { bytes, replaces } = match self {
            Self::Folder(files) => return files.write(path),
            Self::File(file) => file,
        };
        if path.is_dir() {
            return Err(DiskError::new(path, "is a folder", "Name a file for this format."));
        }
        if std::fs::read(path).is_ok_and(|it| !it.is_empty() && !replaces(&it)) {
            let remedy = "Nothing was written. Move or delete it, or choose another name.";
            return Err(DiskError::new(path, "is in the way, and is not from an export", remedy));
        }
        write_bytes(path, bytes)
    }
}
