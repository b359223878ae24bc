//! Commands that open, save and export.

use std::sync::LazyLock;

use egui::Key;
use sandtable_exchange::Format;

use super::{Command, control, control_shift};
use crate::ui::shared::after_action::ClassFiles;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{Destination, FileRequest, OutputFile, Purpose};
use crate::ui::shared::view::Subject;

fn leave(destination: Destination) -> Option<Request> {
    Some(Request::File(FileRequest::Leave(destination)))
}

fn pick(purpose: Purpose) -> Option<Request> {
    Some(Request::File(FileRequest::Pick(purpose)))
}

pub static NEW_PROJECT: Command = Command {
    name: "New project",
    help: "A room and a guard with one small behavior, for the sandbox.",
    keys: &[control_shift(Key::N)],
    request: &|_| leave(Destination::Starter),
};
pub static NEW_OWN_PROJECT: Command = Command {
    name: "New project for your own game",
    help: "Your game's own actions and senses, with stand-ins to rehearse them.",
    keys: &[],
    request: &|_| leave(Destination::OwnStarter),
};
pub static NEW_EMPTY_PROJECT: Command = Command {
    name: "New empty project",
    help: "For the sandbox, with nothing in it yet.",
    keys: &[],
    request: &|_| leave(Destination::Empty),
};
pub static OPEN_MUSEUM: Command = Command {
    name: "Open the museum sample",
    help: "Two guards, some visitors, and a thief whom you can play.",
    keys: &[],
    request: &|_| leave(Destination::Museum),
};
pub static SAVE_ANIMATION: Command = Command {
    name: "Save as an animated picture…",
    help: "A GIF of this run's map, with the layers that are on, for a colleague.",
    keys: &[],
    request: &|cx| {
        let has_bodies = cx
            .run
            .rehearsal()
            .zip(cx.run.selected)
            .is_some_and(|(run, agent)| run.world.body_view(agent).is_some());
        pick(Purpose::Write(OutputFile::Animation))
            .filter(|_| has_bodies && cx.run.has_begun() && !cx.run.is_loading())
    },
};
pub static OPEN_SHOP: Command = Command {
    name: "Open the shop sample",
    help: "A shopkeeper's day: a game that is not the sandbox.",
    keys: &[],
    request: &|_| leave(Destination::Shop),
};
pub static OPEN: Command = Command {
    name: "Open…",
    help: "Choose a project's folder.",
    keys: &[control(Key::O)],
    request: &|_| pick(Purpose::Open),
};
pub static OPEN_SAMPLE: Command = Command {
    name: "Open the office sample",
    help: "Defenders and attackers, with scenarios, tests and experiments. It is a copy, so try anything.",
    keys: &[],
    request: &|_| leave(Destination::Sample),
};
pub static RECOVER: Command = Command {
    name: "Recover unsaved work…",
    help: "Offers what a crash has left.",
    keys: &[],
    request: &|_| Some(Request::File(FileRequest::OfferRecovery)),
};
pub static SAVE: Command = Command {
    name: "Save",
    help: "Writes every changed file, or none.",
    keys: &[control(Key::S)],
    request: &|_| Some(Request::File(FileRequest::Save)),
};
pub static SAVE_AS: Command = Command {
    name: "Save as…",
    help: "Writes the whole project to another folder, and goes on there.",
    keys: &[control_shift(Key::S)],
    request: &|_| pick(Purpose::SaveAs),
};
pub static OPEN_RECORDING: Command = Command {
    name: "Open a recording…",
    help: "Plays a saved run, with the project as it was then, or opens a lesson.",
    keys: &[],
    request: &|_| pick(Purpose::OpenRecording),
};
pub static TAKE_CATALOG: Command = Command {
    name: "Take in a game's catalog…",
    help: "Adds the actions and senses that your game's code has written to a file. It first shows what would change.",
    keys: &[],
    request: &|_| pick(Purpose::GameCatalog),
};
pub static OPEN_TRACE: Command = Command {
    name: "Open a game's trace…",
    help: "Steps through what your game did with this project's export.",
    keys: &[],
    request: &|_| pick(Purpose::OpenTrace),
};
pub static SAVE_RECORDING: Command = Command {
    name: "Save the recording…",
    help: "Keeps this run and its project in one file.",
    keys: &[],
    request: &|cx| {
        pick(Purpose::Write(OutputFile::Recording))
            .filter(|_| cx.run.has_begun() && !cx.run.is_loading())
    },
};
pub static SAVE_REVIEW: Command = Command {
    name: "Save the review…",
    help: "Writes the score and its moments, or the table of a class, as one web page.",
    keys: &[],
    request: &|cx| {
        let has_a_class = cx.states.get::<ClassFiles>().is_some_and(|it| !it.0.is_empty());
        pick(Purpose::Write(OutputFile::Review)).filter(|_| {
            has_a_class || (cx.scoring().is_some() && cx.run.has_begun() && !cx.run.is_loading())
        })
    },
};
pub static SAVE_LESSON: Command = Command {
    name: "Save as a lesson…",
    help: "Writes this scored scenario, with its seed, as one file that opens straight into play.",
    keys: &[],
    request: &|cx| pick(Purpose::Write(OutputFile::Lesson)).filter(|_| cx.scoring().is_some()),
};
pub static COMPARE_RECORDINGS: Command = Command {
    name: "Compare recordings…",
    help: "Scores all the recordings in a folder, and shows them in one table.",
    keys: &[],
    request: &|_| pick(Purpose::Class),
};
pub static OPEN_RESULTS: Command = Command {
    name: "Open an experiment's results…",
    help: "Shows runs that were saved earlier.",
    keys: &[],
    request: &|_| pick(Purpose::OpenResults),
};
pub static IMPORT: Command = Command {
    name: "Import from SimBionic…",
    help: "Makes a project from a .sbj file.",
    keys: &[],
    request: &|_| pick(Purpose::Import),
};
pub static IMPORT_MAP: Command = Command {
    name: "Import a map…",
    help: "From Tiled, a Universal VTT plan, OpenStreetMap, GeoJSON or a grid of heights.",
    keys: &[],
    request: &|_| pick(Purpose::ImportMap),
};
pub static GENERATE_MAP: Command = Command {
    name: "Generate a building…",
    help: "Makes up a map from a seed, with rooms, doors, windows and stairs.",
    keys: &[],
    request: &|_| Some(Request::File(FileRequest::OfferMap(None))),
};
pub static BRING_IN: Command = Command {
    name: "Bring in a behavior from another project…",
    help: "Copies it, with whatever it needs.",
    keys: &[],
    request: &|_| pick(Purpose::BringIn),
};
pub static PROJECT_SETTINGS: Command = Command {
    name: "Project settings",
    help: "Its name, its ticks a second and its limits.",
    keys: &[],
    request: &|_| Some(Request::Inspect(Subject::Project)),
};
pub static QUIT: Command = Command {
    name: "Quit",
    help: "Asks first if anything is unsaved.",
    keys: &[control(Key::Q)],
    request: &|_| leave(Destination::Quit),
};

/// A command for each format, in two groups: those that a program runs, and those that a person reads.
pub static EXPORTS: LazyLock<[&[&Command]; 2]> = LazyLock::new(|| {
    let command = |format: Format| -> &'static Command {
        Box::leak(Box::new(Command {
            name: format!("Export {}…", format.purpose()).leak(),
            help: format.help(),
            keys: &[],
            request: Box::leak(Box::new(move |_: &Cx| {
                pick(Purpose::Write(OutputFile::Library(format)))
            })),
        }))
    };
    [true, false].map(|is_run| {
        let formats = Format::ALL.into_iter().filter(|it| it.is_run() == is_run);
        &*formats.map(command).collect::<Vec<_>>().leak()
    })
});
