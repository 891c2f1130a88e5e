use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use pleach::observe::live::Server;
use serde_json::Value;

pub fn start() -> Server {
    Server::bind("127.0.0.1:0").unwrap()
}

/// Sends a request such as `GET /`, and reads none of the answer.
pub fn send(server: &Server, request: &str, headers: &str) -> TcpStream {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, server.address().port())).unwrap();
    stream.write_all(format!("{request} HTTP/1.0\r\n{headers}\r\n\r\n").as_bytes()).unwrap();
    stream
}

/// The answer's status and body.
pub fn ask(server: &Server, request: &str, headers: &str) -> (u16, String) {
    let mut answer = String::new();
    send(server, request, headers).read_to_string(&mut answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
}

pub fn get(server: &Server, path: &str) -> Value {
    let (status, body) = ask(server, &format!("GET {path}"), "Host: localhost");
    assert_eq!(status, 200, "{body}");
    serde_json::from_str(&body).unwrap()
}

/// Gives the debugger an order, and returns the status.
pub fn order(server: &Server, query: &str) -> u16 {
    ask(server, &format!("POST /debug?{query}"), "Host: localhost").0
}

/// The number of the newest tick in an answer to `/ticks`.
pub fn last_tick(news: &Value) -> u64 {
    let last = news["trace"]["stretches"].as_array().and_then(|stretches| stretches.last());
    last.map_or(0, |last| last[0].as_u64().unwrap() + last[1].as_u64().unwrap() - 1)
}

pub fn until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}
