//! Closing the window and ending the program, with no work lost.

use std::time::Duration;

use egui::{UserAttentionType, ViewportCommand};

use super::App;
use crate::ui::shared::context::Request;
use crate::ui::shared::file_request::{Destination, FileRequest};

impl App {
    /// Quits, or asks first. It draws nothing, so it also works while the window is minimised or covered.
    pub(super) fn answer_close_request(&mut self, ctx: &egui::Context) {
        if !ctx.input(|input| input.viewport().close_requested()) || self.is_quitting {
            return;
        }
        self.commit_draft(ctx);
        self.carry_out(ctx, Request::File(FileRequest::Leave(Destination::Quit)));
        if !self.is_quitting {
            for command in [
                ViewportCommand::CancelClose,
                ViewportCommand::Minimized(false),
                ViewportCommand::Focus,
                ViewportCommand::RequestUserAttention(UserAttentionType::Informational),
            ] {
                ctx.send_viewport_cmd(command);
            }
        }
    }

    /// From the Dock or on logging out, macOS ends the program with no request to close, and nothing is dropped afterwards.
    pub(super) fn keep_work_at_exit(&mut self) {
        if !self.is_quitting {
            self.commit_draft(&self.ctx.clone());
            self.keep_a_copy_now();
        }
        self.experiments.stop();
        self.recordings.iter_mut().for_each(|it| drop(it.collect(Duration::MAX)));
        self.exports.iter_mut().for_each(|it| drop(it.background_task.collect(Duration::MAX)));
    }
}
