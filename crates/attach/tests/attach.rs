//! Who may connect, and what a peer that misbehaves can do.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use sandtable_attach::{Editor, Listener};
use sandtable_runtime::{Link, LinkEvent};

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let wait = |_| look().or_else(|| (std::thread::sleep(Duration::from_millis(2)), None).1);
    (0..30_000).find_map(wait).expect("it never came")
}

fn stream_to(listener: &Listener) -> TcpStream {
    TcpStream::connect(listener.address().split('/').nth(2).unwrap()).unwrap()
}

#[test]
fn only_the_whole_secret_is_let_in() {
    let listener = Listener::start(None).unwrap();
    let address = listener.address();
    let (start, secret) = address.rsplit_once('/').unwrap();
    assert!(start.starts_with("ws://127.0.0.1:") && secret.len() == 32);
    assert!(!Listener::start(None).unwrap().address().ends_with(secret));
    for wrong in ["", &secret[..31], &format!("{secret}0"), &"0".repeat(32)] {
        let refusal =
            tungstenite::client(format!("{start}/{wrong}"), stream_to(&listener)).unwrap_err();
        assert!(refusal.to_string().contains("403"), "{refusal}");
    }
    assert!(listener.arrival().is_none());
    let _socket = tungstenite::client(address, stream_to(&listener)).unwrap();
    eventually(|| listener.arrival());
}

#[test]
fn an_address_on_another_machine_is_refused_before_anything_is_sent() {
    for address in [
        "ws://example.invalid:1/a",
        "ws://127.0.0.1:1@example.invalid/a",
        "ws://127.0.0.1.invalid:1/a",
        "",
    ] {
        assert!(Editor::at(address).is_err(), "{address}");
    }
}

#[test]
fn peers_that_are_silent_or_talk_nonsense_keep_no_game_out() {
    let listener = Listener::start(None).unwrap();
    let _silent = [(); 8].map(|()| stream_to(&listener));
    let mut rude = stream_to(&listener);
    rude.write_all(&[0xff; 100]).unwrap();
    assert_eq!(rude.read(&mut [0]).unwrap_or(0), 0);

    let mut game = Editor::at(listener.address()).unwrap();
    assert_eq!(eventually(|| game.receive()), LinkEvent::Opened);
    let mut editor = eventually(|| listener.arrival());
    game.send("hello".into());
    assert_eq!(eventually(|| editor.receive()), LinkEvent::Message("hello".into()));
}

#[test]
fn an_editor_that_does_not_read_is_let_go_of_and_memory_stays_bounded() {
    let listener = Listener::start(None).unwrap();
    let mut game = Editor::at(listener.address()).unwrap();
    assert_eq!(eventually(|| game.receive()), LinkEvent::Opened);
    let (_unread, mut megabytes) = (eventually(|| listener.arrival()), 0);
    while game.receive() != Some(LinkEvent::Closed) {
        game.send("x".repeat(1 << 20));
        megabytes += 1;
        assert!(megabytes < 200);
    }
}

#[test]
#[cfg(unix)]
fn the_address_is_in_a_file_that_only_its_owner_reads_for_as_long_as_the_editor_listens() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("address");
    let listener = Listener::start(Some(file.clone())).unwrap();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), listener.address());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    drop(listener);
    assert!(!file.exists());
}
