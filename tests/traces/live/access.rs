use std::io::ErrorKind;

use pleach::observe::live::Server;

use super::client::{ask, order, start};

fn status(server: &Server, headers: &str) -> u16 {
    ask(server, "GET /", headers).0
}

#[test]
fn a_foreign_host_is_refused() {
    let server = start();
    for own in ["localhost", "LOCALHOST:80", "127.0.0.1:9000", "[::1]:7531"] {
        assert_eq!(status(&server, &format!("Host: {own}")), 200, "{own}");
    }
    for foreign in ["site.example", "localhost.example", "127.0.0.1.example", "192.0.2.1", ""] {
        for request in ["GET /", "GET /ticks", "GET /trees", "POST /debug"] {
            let (status, body) = ask(&server, request, &format!("Host: {foreign}"));
            assert_eq!((status, body.contains("allow_host")), (403, true), "{foreign}");
        }
    }
    assert_eq!(status(&server, "Accept: */*"), 403);
    assert_eq!(status(&server.allow_host("robot.example"), "Host: Robot.example:7531"), 200);
}

#[test]
fn a_foreign_origin_can_neither_read_nor_pause() {
    let server = start();
    let watcher = server.watch("arm").pausable();
    let from = |origin: &str| {
        let headers = format!("Host: localhost:7531\r\nOrigin: {origin}");
        ["GET /ticks", "POST /debug?tree=arm&action=pause"].map(|it| ask(&server, it, &headers).0)
    };
    for origin in ["http://site.example", "http://localhost:8080", "http://localhost", "null"] {
        assert_eq!(from(origin), [403; 2], "{origin}");
    }
    assert!(!watcher.is_paused());
    assert_eq!(from("http://localhost:7531"), [200; 2]);
    assert!(watcher.is_paused());
}

#[test]
fn a_page_can_pause_only_what_the_program_allows() {
    let server = start();
    let (plain, pausable) = (server.watch("plain"), server.watch("pausable").pausable());
    assert_eq!(order(&server, "tree=plain&action=pause"), 403);
    assert_eq!(order(&server, "tree=other&action=pause"), 404);
    assert_eq!(order(&server, "tree=pausable&action=explode"), 400);
    assert_eq!(order(&server, "tree=pausable&action=break&node=4000000000&when=fails"), 400);
    assert_eq!(ask(&server, "GET /debug?tree=pausable&action=pause", "Host: localhost").0, 405);
    assert!(!plain.is_paused() && !pausable.is_paused());
}

#[test]
fn the_port_is_held_until_the_last_watcher_is_dropped() {
    let server = start();
    let (address, watcher) = (server.address(), server.watch("arm"));
    drop(server);
    assert_eq!(Server::bind(address).unwrap_err().kind(), ErrorKind::AddrInUse);
    drop(watcher);
    assert_eq!(Server::bind(address).unwrap().url(), format!("http://{address}"));
}

#[test]
fn a_cross_site_request_without_an_origin_starts_no_watcher() {
    let server = start();
    let mut crowd = server.crowd();
    let mut watchers_after = |headers: &str| {
        let status =
            ask(&server, "GET /ticks?tree=troll", &format!("Host: localhost\r\n{headers}")).0;
        (status, crowd.offer([((), "troll")]).len())
    };
    for foreign in [
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
        "Referer: http://site.example/localhost",
        "User-Agent: Mozilla/5.0",
    ] {
        assert_eq!(watchers_after(foreign), (403, 0), "{foreign}");
    }
    for own in
        ["Sec-Fetch-Site: same-origin", "User-Agent: Mozilla/5.0\r\nReferer: http://localhost/?a"]
    {
        assert_eq!(watchers_after(own), (200, 1), "{own}");
    }
    assert_eq!(status(&server, "Host: localhost\r\nSec-Fetch-Site: cross-site"), 200);
}

#[test]
fn beyond_loopback_every_request_needs_the_token() {
    let server = Server::bind("0.0.0.0:0").unwrap();
    let (url, watcher) = (server.url(), server.watch("arm").pausable());
    let (_, token) = url.split_once("/?token=").unwrap();
    let statuses = |query: &str| {
        ["GET /?", "GET /ticks?", "GET /trees?", "POST /debug?tree=arm&action=pause&"]
            .map(|request| ask(&server, &format!("{request}{query}"), "Host: localhost").0)
    };
    for wrong in ["", "token=", &format!("token={}", &token[1..]), &format!("token={token}0")] {
        assert_eq!(statuses(wrong), [403; 4], "{wrong}");
    }
    assert!(!watcher.is_paused() && !format!("{server:?}").contains(token));
    assert_eq!(statuses(&format!("token={token}")), [200; 4]);
    assert!(watcher.is_paused());
}
