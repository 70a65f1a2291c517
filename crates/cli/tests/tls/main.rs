//! `isokex tls`, run as a user would, over loopback sockets.
#![cfg(unix)]

mod certificates;
mod connect;
mod experiment;
mod harness;
mod interop;
mod probe;
mod serve;
mod tunnel;
