//! The probe, against servers whose habits are known.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::thread;

use isokex_tls::{CECPQ2, X25519_MLKEM768};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::harness::{Ran, Site, assert_has, dial, mock, read_all, run};

fn probe(site: &Site, address: &str, args: &str) -> Ran {
    run(site.tls(&format!("probe {address} --ca ca.pem {args}")), b"")
}

/// The JSON findings, with the list of groups cut down to the names of the accepted ones.
fn findings(site: &Site, address: &str) -> Value {
    let mut findings = probe(site, address, "--json").json();
    let groups = findings["groups"].as_array().unwrap().iter();
    let accepted = groups.filter(|group| group["accepted"] == true);
    findings["groups"] = accepted.map(|group| group["group"].clone()).collect();
    findings
}

#[test]
fn a_server_that_follows_the_client() {
    let site = Site::new();
    let server = site.serve("--groups cecpq2,x25519");
    let expected = json!({
        "groups": ["x25519", "cecpq2"], "preferred": null, "follows_client_order": true,
        "retry": false, "large_hello": true, "split_hello": true,
    });
    assert_eq!(findings(&site, &server.address), expected);
}

#[test]
fn a_server_with_a_favourite() {
    let site = Site::new();
    let chain = vec![CertificateDer::from_pem_slice(site.read("server.pem").as_bytes()).unwrap()];
    let key = PrivateKeyDer::from_pem_slice(site.read("server.key").as_bytes()).unwrap();
    let config = isokex_tls::server_builder(&[&CECPQ2, &X25519_MLKEM768]).unwrap();
    let config = Arc::new(config.with_no_client_auth().with_single_cert(chain, key).unwrap());
    let server = mock(move |socket| {
        StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket).read(&mut [0])
    });
    let findings = findings(&site, &server);
    assert_eq!(findings["preferred"], "x25519mlkem768");
    assert_eq!(findings["follows_client_order"], false);
}

#[test]
fn a_server_that_needs_a_retry() {
    let site = Site::new();
    let server = site.serve("--groups cecpq2");
    let report = probe(&site, &server.address, "");
    assert_has(report.text(), &["0x001d  refused", "0x4138  accepted", "share for cecpq2"]);
}

#[test]
fn a_middlebox_that_wants_the_hello_in_one_read() {
    let site = Site::new();
    let server = site.serve("--groups x25519");
    for (buffer, large_hello) in [(16384, true), (1500, false)] {
        let address = server.address.clone();
        let findings = findings(&site, &mock(move |near| one_read(near, &address, buffer)));
        assert_eq!(findings["groups"], json!(["x25519"]));
        assert_eq!(findings["large_hello"], large_hello);
        assert_eq!(findings["split_hello"], false);
    }
}

#[test]
fn a_server_that_cannot_be_probed_is_an_error() {
    let site = Site::new();
    let server = site.serve("");
    probe(&site, &server.address, "--server-name other.test")
        .assert_failed(1, &["certificate refused"]);
    probe(&site, &mock(read_all), "--timeout 0.2").assert_failed(1, &["timed out"]);
    probe(&site, &mock(drop), "").assert_failed(1, &["accepted none", "connection failed"]);
}

/// Passes a connection on only if its first read holds a whole record.
fn one_read(mut near: TcpStream, server: &str, buffer: usize) -> io::Result<()> {
    let mut hello = vec![0; buffer];
    let length = near.read(&mut hello)?;
    if length == 5 + usize::from(u16::from_be_bytes([hello[3], hello[4]])) {
        let mut far = dial(server);
        far.write_all(&hello[..length])?;
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &far, &mut &near));
            io::copy(&mut &near, &mut &far)
        })?;
    }
    Ok(())
}
