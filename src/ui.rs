//! The window. Panels read state and queue [`context::Request`]s, and [`App`] alone carries them out.

mod answering;
mod app;
mod background_task;
mod catalog;
mod chart;
mod commands;
mod context;
mod debugging;
mod dialogs;
mod dock;
mod experiments;
mod files;
mod fonts;
mod help;
mod inspector;
mod library;
mod map_editor;
mod maps;
mod palette;
mod panes;
mod picker;
mod planner;
mod problems;
mod run;
mod sandbox;
mod search;
mod senses;
mod tests;
mod theme;
mod toolbar;
mod tour;
mod type_ahead;
mod variants;
mod view;
mod viewport;
mod welcome;
mod widgets;

use std::path::PathBuf;

pub use app::App;

use crate::recordings;

const APP_ID: &str = "sandtable";

/// Opens the window on a project or a recording, or else on the last project or the sample.
/// If there can be no window, the error ends with the advice that is given.
pub fn open(path: Option<PathBuf>, without_a_window: &str) -> Result<(), String> {
    let (session, recording) = match path {
        Some(path) if recordings::is_named_as_a_trace(&path) => {
            let remedy = "Open its project, and there choose File > Open a game's trace.";
            return Err(format!("a trace holds no charts. {remedy}"));
        }
        Some(path) if recordings::is_named_as_one(&path) => (None, Some(recordings::open(&path)?)),
        path => (path.map(|path| files::read(&path)).transpose()?, None),
    };
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../assets/icon.png"));
    let viewport = egui::ViewportBuilder::default()
        .with_icon(icon.unwrap_or_default())
        .with_app_id(APP_ID)
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([800.0, 500.0]);
    let options =
        eframe::NativeOptions { viewport, renderer: eframe::Renderer::Glow, ..Default::default() };
    let create = |context: &eframe::CreationContext| {
        let mut app = App::new(context, session);
        if let Some(folder) = eframe::storage_dir(APP_ID) {
            app = app.with_recovery(&folder.join("recovery"));
        }
        recording.into_iter().for_each(|it| app.play_recording(&context.egui_ctx, it));
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("Sandtable", options, Box::new(create)).map_err(|error| {
        let cause = match error {
            eframe::Error::WinitEventLoop(_) => "there is no display to open the window on".into(),
            other => format!("the window cannot be opened, and needs OpenGL 2 or later ({other})"),
        };
        format!("{cause}. {without_a_window}")
    })
}
