//! A real handshake between a client and a server in one thread, with no network.

use std::time::Instant;

use anyhow::{Result, ensure};
use isokex_tls::Group;
use rustls::{ClientConnection, Connection, RootCertStore, ServerConnection};

use super::summary::Summary;

/// Describes the handshake as the client saw it. The time covers the work of both sides.
pub(crate) fn handshake_in_memory(group: &Group) -> Result<Summary> {
    let made = rcgen::generate_simple_self_signed(["localhost".into()])?;
    let mut roots = RootCertStore::empty();
    roots.add(made.cert.der().clone())?;
    let client = isokex_tls::client_config(&[group], roots)?;
    let server = isokex_tls::server_builder(&[group])?
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.into()], made.signing_key.into())?;

    let started = Instant::now();
    let mut client = ClientConnection::new(client.into(), "localhost".try_into()?)?.into();
    let mut server = ServerConnection::new(server.into())?.into();
    let hello = deliver(&mut client, &mut server)?;
    let answer = deliver(&mut server, &mut client)?;
    let finished = deliver(&mut client, &mut server)?;
    ensure!(!server.is_handshaking(), "the {group} handshake did not end in three flights");
    Ok(Summary::new(&client, hello + finished, answer, started))
}

/// Moves one flight, and gives its length.
fn deliver(from: &mut Connection, to: &mut Connection) -> Result<usize> {
    let mut flight = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut flight)?;
    }
    let mut unread = flight.as_slice();
    while !unread.is_empty() {
        to.read_tls(&mut unread)?;
        to.process_new_packets()?;
    }
    Ok(flight.len())
}
