//! Where the editor listens. An address is `ws://127.0.0.1:PORT/SECRET`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use sandtable_runtime::Fault;

const VARIABLE: &str = "SANDTABLE_ATTACH";
const START: &str = "ws://127.0.0.1:";

/// The file in which a listening editor leaves its address. Only its user can read it.
pub fn file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".sandtable-attach"))
}

pub(crate) fn of(port: u16, secret: &str) -> String {
    format!("{START}{port}/{secret}")
}

/// The address that the environment gives, or else the editor's file.
pub(crate) fn find() -> Option<String> {
    std::env::var(VARIABLE).ok().or_else(|| std::fs::read_to_string(file()?).ok())
}

/// Refuses every other host, so that a run is never sent off this machine.
pub(crate) fn socket_of(address: &str) -> Result<SocketAddr, Fault> {
    let port = address.strip_prefix(START).and_then(|rest| rest.split_once('/')?.0.parse().ok());
    port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).ok_or_else(|| {
        Fault::new(format!(
            "the editor's address must begin with {START}; copy it from the Game workspace"
        ))
    })
}
