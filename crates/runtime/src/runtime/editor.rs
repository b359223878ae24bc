//! Serving the editor between ticks.

use std::sync::Mutex;

use crate::attachment::{Attachment, Greeting, Link, LinkEvent, Order, PROTOCOL};
use crate::stored::json;
use crate::{Host, Program, Runtime};

impl Runtime {
    /// Lets the editor watch this run, hold it between ticks, and push edits into it. It is for development builds.
    pub fn attach(&mut self, link: impl Link + 'static) {
        self.detach();
        self.attachment.link = Some(Mutex::new(Box::new(link)));
    }

    /// Drops the link to the editor, and lets the run go on if it was held.
    pub fn detach(&mut self) {
        self.attachment = Attachment::default();
        self.change_recorder(|it| it.stream = None);
    }

    /// Whether the editor has paused the run, so that ticks do nothing. A game may freeze its agents' bodies meanwhile.
    pub fn is_held(&self) -> bool {
        self.attachment.is_held
    }

    /// Does what the editor has asked, and says whether a tick may run. [`tick`](Self::tick) begins with this.
    #[doc(hidden)]
    pub fn serve_editor(&mut self, host: &mut dyn Host) -> bool {
        while let Some(event) = self.attachment.link().and_then(|link| link.receive()) {
            match event {
                LinkEvent::Opened | LinkEvent::Closed => {
                    let stream = (event == LinkEvent::Opened).then(|| self.greet());
                    self.attachment.is_held = false;
                    self.change_recorder(|it| it.stream = stream);
                }
                LinkEvent::Message(text) => match serde_json::from_str(&text) {
                    Ok(Order::Hold(is_held)) => self.attachment.is_held = is_held,
                    Ok(Order::Reload { library, charts }) => self.take_edit(&library, charts, host),
                    Err(_) => {}
                },
            }
        }
        self.send_stream();
        !self.attachment.is_held
    }

    /// Sends the greeting, and gives the first line of the stream.
    fn greet(&mut self) -> String {
        let greeting =
            json(&Greeting { sandtable_attach: PROTOCOL, library: self.program.to_json() });
        self.attachment.link().into_iter().for_each(|link| link.send(greeting.clone()));
        self.trace_header()
    }

    /// The editor has checked all this, so one that fails is from a peer that misbehaves, and is passed over.
    fn take_edit(&mut self, library: &str, charts: String, mut host: &mut dyn Host) {
        let program = Program::from_json(library)
            .ok()
            .filter(|it| it.obstacle_to_replacing(&self.program).is_none());
        if program.is_some_and(|program| self.reload(program, &mut host).is_ok()) {
            self.change_recorder(|it| {
                it.flight.iter_mut().for_each(|flight| flight.charts = charts.as_str().into())
            });
        }
    }

    pub(crate) fn send_stream(&mut self) {
        let lines =
            self.recorder.as_mut().and_then(|it| it.stream.as_mut()).filter(|it| !it.is_empty());
        if let (Some(lines), Some(link)) = (lines, self.attachment.link()) {
            link.send(std::mem::take(lines));
        }
    }
}
