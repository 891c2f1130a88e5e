//! Clients that connect and then do nothing.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use super::client::{get, start, until};

fn is_open(mut stream: &TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    stream.read(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

#[test]
fn stalled_clients_are_capped_keep_no_page_out_and_are_timed_out() {
    let server = start();
    let stalled = Vec::from_iter((0..100).map(|index| {
        let mut stream = TcpStream::connect(server.address()).unwrap();
        _ = stream.write_all(&b"GET /ticks HT"[..index % 2 * 13]);
        stream
    }));
    assert_eq!(get(&server, "/trees")["more"], false);
    let open = || stalled.iter().filter(|stream| is_open(stream)).count();
    assert!(open() <= 32, "{}", open());
    until(|| (open() == 0).then_some(()));
}
