//! Import and export, a module to a format.
//!
//! Internal to Sandtable. An import gives a project in memory, and an export gives files, which only `folder` writes.

mod book;
mod dot;
mod folder;
mod markup;
pub mod sbj;
mod sheet;
mod svg;

pub use folder::Files;
use sandtable_compiler::Compiled;
use sandtable_model::Project;

use sheet::Sheet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Html,
    Svg,
    Dot,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Html, Self::Svg, Self::Dot];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Svg => "svg",
            Self::Dot => "dot",
        }
    }

    pub fn export(self, project: &Project, compiled: &Compiled) -> Files {
        let each_chart = |write: &dyn Fn(&Sheet) -> String| {
            let sheets = sheet::all(project, &compiled.symbols);
            sheets.iter().map(|it| (format!("{}.{}", it.path, self.name()), write(it))).collect()
        };
        Files(match self {
            Self::Html => [("index.html".to_owned(), book::write(project, compiled))].into(),
            Self::Svg => each_chart(&svg::file),
            Self::Dot => each_chart(&dot::file),
        })
    }
}
