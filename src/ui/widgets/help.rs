//! What a control says that it does: in a tooltip, and to a screen reader.

use egui::{Response, Ui, UiBuilder, UiStackInfo};

const TAG: &str = "help";

pub trait Help {
    /// Gives a control its help, which is also shown while it is disabled. Empty help is none.
    fn help(self, text: impl AsRef<str>) -> Self;
}

impl Help for Response {
    fn help(self, text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        if text.is_empty() {
            return self;
        }
        self.ctx.accesskit_node_builder(self.id, |node| node.set_description(text));
        // A tooltip would cover the completions of what is being typed.
        if self.has_focus() && self.ctx.text_edit_focused() {
            return self;
        }
        self.on_hover_text(text).on_disabled_hover_text(text)
    }
}

/// Help for a control that has a key. An empty key is none.
pub fn with_key(help: &str, key: &str) -> String {
    if key.is_empty() { help.to_owned() } else { format!("{help} ({key})") }
}

/// Fields and drop-down lists among the contents have this help, unless they have their own.
pub(super) fn sharing<T>(ui: &mut Ui, help: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let info = UiStackInfo::default().with_tag_value(TAG, help.to_owned());
    ui.scope_builder(UiBuilder::new().ui_stack_info(info), contents).inner
}

/// A control's own help, or else what it shares with its line.
pub fn or_shared<'a>(ui: &'a Ui, own: &'a str) -> &'a str {
    let shared = || ui.stack().iter().find_map(|it| it.tags().get_downcast::<String>(TAG));
    if own.is_empty() { shared().map_or("", String::as_str) } else { own }
}
