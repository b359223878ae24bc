//! The window. Panels read state and queue requests, and [`App`] alone carries them out.
//!
//! Imports run one way: `shell` → `panels` → `shared` → `widgets` → `theme`.

mod panels;
mod shared;
mod shell;
mod theme;
mod widgets;

use std::path::PathBuf;

pub use shell::App;
pub use widgets::raster::Rasteriser;

use crate::recordings;

const APP_ID: &str = "sandtable";

/// Opens the window on a project or a recording, or else on the last project or the museum.
/// If there can be no window, the error ends with the advice that is given.
pub fn open(path: Option<PathBuf>, without_a_window: &str) -> Result<(), String> {
    let has_no_console = shell::platform::leave_unshared_console();
    run(path, without_a_window).inspect_err(|message| {
        if has_no_console {
            let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
            dialog
                .set_title("Sandtable")
                .set_description(sandtable_model::sentence::capitalised(message))
                .show();
        }
    })
}

fn run(path: Option<PathBuf>, without_a_window: &str) -> Result<(), String> {
    let (session, recording) = match path {
        Some(path) if recordings::is_named_as_a_trace(&path) => {
            let remedy = "Open its project, and there choose File > Open a game's trace.";
            return Err(format!("a trace holds no charts. {remedy}"));
        }
        Some(path)
            if recordings::is_named_as_one(&path)
                || recordings::is_named_as_a_lesson(&path)
                || recordings::is_named_as_a_flight_recording(&path) =>
        {
            (None, Some(recordings::open(&path)?))
        }
        path => (path.map(|path| shell::files::read(&path)).transpose()?, None),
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
        #[cfg(target_os = "macos")]
        shell::platform::make_quit_ask();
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
