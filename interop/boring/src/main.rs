//! A BoringSSL peer for one connection. `GROUPS` is a list such as `P-256:CECPQ2`.
//!
//! - `boring-peer serve GROUPS CERT KEY` names its address on standard error and echoes one line.
//! - `boring-peer connect GROUPS CA ADDRESS` prints the page of the server `localhost`.

use std::error::Error;
use std::ffi::CString;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use boring::ssl::{SslAcceptor, SslConnector, SslContextBuilder, SslFiletype, SslMethod};

type Result = std::result::Result<(), Box<dyn Error>>;

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve", groups, cert, key] => serve(groups, cert, key),
        ["connect", groups, ca, address] => connect(groups, ca, address),
        _ => Err("usage: boring-peer serve GROUPS CERT KEY | connect GROUPS CA ADDRESS".into()),
    }
}

fn serve(groups: &str, cert: &str, key: &str) -> Result {
    let mut context = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls())?;
    set_groups(&mut context, groups)?;
    context.set_certificate_chain_file(cert)?;
    context.set_private_key_file(key, SslFiletype::PEM)?;
    let listener = TcpListener::bind("127.0.0.1:0")?;
    eprintln!("listening on {}", listener.local_addr()?);
    let mut stream = context.build().accept(listener.accept()?.0)?;
    let mut line = String::new();
    BufReader::new(&mut stream).read_line(&mut line)?;
    stream.write_all(line.as_bytes())?;
    // The first call sends close_notify, and the second waits for the client's.
    stream.shutdown()?;
    stream.shutdown()?;
    Ok(())
}

fn connect(groups: &str, ca: &str, address: &str) -> Result {
    let mut context = SslConnector::builder(SslMethod::tls())?;
    set_groups(&mut context, groups)?;
    context.set_ca_file(ca)?;
    let mut stream = context.build().connect("localhost", TcpStream::connect(address)?)?;
    stream.write_all(b"GET / HTTP/1.0\r\n\r\n")?;
    io::copy(&mut stream, &mut io::stdout())?;
    Ok(())
}

fn set_groups(context: &mut SslContextBuilder, groups: &str) -> Result {
    let groups = CString::new(groups)?;
    // SAFETY: both pointers outlive the call, which keeps neither. boring 1.1.6 has no wrapper for it.
    match unsafe { boring_sys::SSL_CTX_set1_curves_list(context.as_ptr(), groups.as_ptr()) } {
        1 => Ok(()),
        _ => Err("BoringSSL does not know one of these groups".into()),
    }
}
