//! The names that import and export must agree on.

/// The variable that marks a compound's step as an action or a call.
pub(super) const ACTION_STEP: &str = "(Action)";

/// The global whose methods stand in for what JavaScript lacks. `export/helpers.js` defines them.
pub(super) const HELPERS: &str = "Sandtable";

/// The helper for `IsFinished` in a project whose removed agents count as finished.
pub(super) const IS_FINISHED_OR_REMOVED: &str = "IsFinishedOrRemoved";

/// SimBionic's core functions: its name, ours, and which argument is an agent's id.
pub(super) const CORE: [(&str, &str, Option<usize>); 31] = [
    ("None", "None", None),
    ("If", "If", None),
    ("IsDone", "IsDone", None),
    ("Retry", "Retry", None),
    ("Resume", "Resume", None),
    ("Rethrow", "Rethrow", None),
    ("CreateEntity", "CreateAgent", None),
    ("DestroyEntity", "DestroyAgent", Some(0)),
    ("SetBehavior", "SetBehavior", Some(0)),
    ("PushBehavior", "PushBehavior", Some(0)),
    ("SetEntityGlobal", "SetAgentGlobal", Some(0)),
    ("SetUpdateFrequency", "SetUpdateFrequency", Some(1)),
    ("SetUpdatePriority", "SetUpdatePriority", Some(1)),
    ("GetEntityID", "Me", None),
    ("GetEntityName", "MyName", None),
    ("IsEntityFinished", "IsFinished", Some(0)),
    ("JoinGroup", "JoinGroup", None),
    ("QuitGroup", "LeaveGroup", None),
    ("DestroyGroup", "DestroyGroup", None),
    ("NumMembers", "GroupSize", None),
    ("SendGroupMsg", "SendToGroup", None),
    ("HasMsg", "HasMessage", None),
    ("NextMsg", "NextMessage", None),
    ("GetMsgType", "MessageType", None),
    ("GetMsgSender", "MessageSender", None),
    ("GetMsgData", "MessageData", None),
    ("CreateBBoard", "CreateBoard", None),
    ("DestroyBBoard", "DestroyBoard", None),
    ("IsBBoard", "HasBoard", None),
    ("PostBBoard", "PostToBoard", None),
    ("ReadBBoard", "ReadBoard", None),
];

/// JavaScript's own functions: its name, ours, and how many arguments make the two agree.
pub(super) const STANDARD: [(&str, &str, usize); 18] = [
    ("Math.abs", "Abs", 1),
    ("Math.min", "Min", 2),
    ("Math.max", "Max", 2),
    ("Math.floor", "Floor", 1),
    ("Math.ceil", "Ceil", 1),
    ("Math.round", "Round", 1),
    ("Math.sqrt", "Sqrt", 1),
    ("Math.pow", "Pow", 2),
    ("Math.exp", "Exp", 1),
    ("Math.log", "Ln", 1),
    ("Math.sin", "Sin", 1),
    ("Math.cos", "Cos", 1),
    ("Math.atan2", "Atan2", 2),
    ("Math.random", "Random", 0),
    ("String", "Text", 1),
    ("String.valueOf", "Text", 1),
    ("Number", "Float", 1),
    ("Boolean", "Bool", 1),
];

/// Functions of JavaScript and SimBionic that we lack, and that no host would expect to be asked for.
pub(super) const UNMATCHED: [&str; 6] =
    ["chooseDS", "eval", "parseInt", "parseFloat", "isNaN", "isFinite"];

/// Whether a function is SimBionic's or JavaScript's, and so not the host's.
pub(super) fn is_simbionics_own(name: &str) -> bool {
    CORE.iter().any(|(theirs, ..)| *theirs == name) || UNMATCHED.contains(&name)
}
