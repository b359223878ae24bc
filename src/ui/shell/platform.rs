//! What the window needs of Windows and of macOS, besides what eframe does.

/// Gives up a console that no shell shares, as after a double-click, since closing it would end the program. Says whether none is left.
///
/// The program stays a console program so that shells wait for its commands. From Windows 11 24H2, its manifest keeps such a console from opening.
#[cfg(windows)]
#[expect(unsafe_code, reason = "two calls of Windows")]
pub fn leave_unshared_console() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    // SAFETY: the list has room for the one process that is asked for, and `FreeConsole` takes nothing.
    unsafe {
        let is_alone = GetConsoleProcessList(&mut 0, 1) <= 1;
        if is_alone {
            FreeConsole();
        }
        is_alone
    }
}

#[cfg(not(windows))]
pub fn leave_unshared_console() -> bool {
    false
}

/// Makes the application menu's Quit close the window, which asks about unsaved work. As it comes, it ends the program at once.
#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "AppKit cannot check a menu item's action")]
pub fn make_quit_ask() -> Option<()> {
    use objc2::{MainThreadMarker, sel};
    let application = objc2_app_kit::NSApplication::sharedApplication(MainThreadMarker::new()?);
    let items = application.mainMenu()?.itemAtIndex(0)?.submenu()?.itemArray();
    let quit = items.iter().find(|item| item.action() == Some(sel!(terminate:)))?;
    let window = application.windows().firstObject()?;
    // SAFETY: every window answers `performClose:`, and the item refers to its target weakly.
    unsafe {
        quit.setTarget(Some(&window));
        quit.setAction(Some(sel!(performClose:)));
    }
    Some(())
}
