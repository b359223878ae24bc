//! Names that hide others, and the names by which agents reach one another.

use crate::{check, check_says};

#[test]
fn a_name_that_hides_another_is_reported() {
    for (story, name, words) in [
        ("local ammo: int\n[]", "ammo", "the local `ammo` hides a global"),
        ("local LIMIT: int\n[]", "LIMIT", "hides a constant"),
        ("local Mood: int\n[]", "Mood", "hides a category"),
        ("[]\nbehavior Sub(ammo: int)\nend", "ammo", "the parameter `ammo` hides a global"),
        ("local Calm: int\n[]", "Calm", "hides a value of `Mood`"),
        ("global Run: int", "Run", "the global `Run` hides a value of `Pace`"),
        ("[]\nbehavior Retry\nend", "Retry", "hides a built-in function"),
    ] {
        check_says(story, &format!("Warning hidden-name: \"{name}\""), words);
    }
    check("local n: int\n[]\nbehavior Sub(n: int)\nend", &[]);
}

#[test]
fn a_name_that_only_one_side_has_is_reported() {
    for (text, problem, words) in [
        (
            "JoinGroup('workers'); SendToGroup('wokers', 1)",
            "unknown-group: 'wokers'",
            "Did you mean `workers`?",
        ),
        (
            "JoinGroup('workers'); ammo = GroupSize('Workers')",
            "unknown-group: 'Workers'",
            "Did you mean `workers`?",
        ),
        (
            "JoinGroup('workers'); JoinGroup('wokers'); SendToGroup('workers', 1)",
            "unknown-group: 'wokers'",
            "Did you mean `workers`?",
        ),
        (
            "JoinGroup('squad ' + ammo); LeaveGroup('workers')",
            "unknown-group: 'workers'",
            "`JoinGroup`",
        ),
        ("PostToBoard('news', 'k', 1)", "unknown-board: 'news'", "`CreateBoard`"),
        (
            "CreateBoard('news'); ReadBoard('nwes', 'k')",
            "unknown-board: 'nwes'",
            "Did you mean `news`?",
        ),
        (
            "CreateBoard('b'); PostToBoard('b', 'alarm', 1); ReadBoard('b', 'alram')",
            "unknown-key: 'alram'",
            "Did you mean `alarm`?",
        ),
        (
            "SendMessage(Me(), 'gather'); Say(Text(MessageType() == 'gahter'))",
            "unknown-message: 'gahter'",
            "Did you mean `gather`?",
        ),
    ] {
        check_says(&format!("[{text}]"), &format!("Warning {problem}"), words);
    }
    check_says(
        "const CREW: text = 'crew'\n[JoinGroup(CREW); SendToGroup('crow', 1)]",
        "Warning unknown-group: 'crow'",
        "`crew`",
    );
}

#[test]
fn names_that_agree_or_are_computed_are_not() {
    for text in [
        "JoinGroup('workers'); SendToGroup('workers', 1)",
        "JoinGroup('idle')",
        "SendMessage(Me(), 'restock'); SendMessage(Me(), 'restocked'); Say(Text(MessageType() == 'restock'))",
        "JoinGroup(MyName()); JoinGroup('red'); SendToGroup('reds', 1)",
        "JoinGroup('squad ' + ammo); SendToGroup('squad 2', 1)",
        "JoinGroup('squad 1'); JoinGroup('squad 2'); SendToGroup('squad 1', 1)",
        "JoinGroup('squad A'); JoinGroup('squad B'); SendToGroup('squad A', 1)",
        "JoinGroup('workers'); SendToGroup(MyName(), 1)",
        "JoinGroup(CanSee() ? 'a' : 'b'); SendToGroup('b', 1)",
        "CreateBoard(MyName()); PostToBoard('news', 'k', 1); ReadBoard('news', 'other')",
    ] {
        check(&format!("[{text}]"), &[]);
    }
    check("global team: text = 'a'\n[JoinGroup(team); SendToGroup('b', 1)]", &[]);
}
