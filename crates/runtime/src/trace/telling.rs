//! A line of a trace, in an author's words.

use crate::recorder::Entry;
use crate::saved::SavedValue;
use crate::{AgentId, Runtime};

impl Entry {
    /// The entry as a clause, such as "keeper does Announce("Next.")".
    pub(super) fn told(&self, runtime: &Runtime) -> String {
        let code = runtime.program().code();
        let who = |id: &AgentId| runtime.look().name_of(*id);
        let call = |name: &str, arguments: &[SavedValue]| {
            code.print_call(name, &arguments.iter().map(|it| it.value(code)).collect::<Vec<_>>())
        };
        match self {
            Self::Call(agent, name, arguments, _) => {
                let is_action =
                    code.functions.iter().any(|it| it.name == *name && it.returns.is_none());
                format!(
                    "{} {} {}",
                    who(agent),
                    if is_action { "does" } else { "asks" },
                    call(name, arguments)
                )
            }
            Self::Start(agent, _, name, arguments, _) => {
                format!("{} begins {}", who(agent), call(name, arguments))
            }
            Self::Poll(agent, ..) => format!("{} goes on with a lasting action", who(agent)),
            Self::Cancel(agent, _) => format!("{} gives up a lasting action", who(agent)),
            Self::Suspend(agent, _) => format!("{} is interrupted", who(agent)),
            Self::Resume(agent, _) => format!("{} comes back from an interrupt", who(agent)),
            Self::Created(_, name) => format!("{name} is created"),
            Self::Destroyed(agent) => format!("{} is removed", who(agent)),
            _ => "nothing more happens in the tick".to_owned(),
        }
    }
}
