//! A program that is edited between runs, and that crashes or hangs when its input says so.

use std::sync::mpsc;
use std::time::Duration;
use std::{io, panic, thread};

use pleach::observe::live::Server;
use pleach::{Status, Tree, tree};

/// The latest line of input.
type Order = String;

fn lift(order: &Order) -> Status {
    match order.as_str() {
        "panic" => panic::resume_unwind(Box::new(())),
        "hang" => thread::sleep(Duration::MAX),
        _ => {}
    }
    Status::Running
}

tree! {
    tree First(order: &mut Order) {
        "crane": Sequence { "unlock": Success, "test": Success, "lift": do lift(order) }
    }

    tree Second(order: &mut Order) {
        "crane": Sequence {
            "warn": Success,
            "look": Success,
            Repeat(1) { "unlock": Success },
            "lift": do lift(order),
        }
    }
}

pub fn serve(port: u16, edition: &[String]) -> io::Result<()> {
    let host = if edition == ["public"] { "0.0.0.0" } else { "127.0.0.1" };
    let server = Server::bind((host, port))?;
    println!("{}", server.url());
    match edition {
        [name] if name == "second" => run(Second::new(), server),
        _ => run(First::new(), server),
    }
    Ok(())
}

fn run(mut tree: impl Tree<Order>, server: Server) {
    let (sender, orders) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().try_for_each(|line| sender.send(line.ok()?).ok()));
    let (mut watcher, mut order) = (server.watch("crane").pausable(), Order::new());
    loop {
        if !watcher.is_paused() && order != "sleep" {
            tree.tick_observed(&mut order, &mut watcher);
        }
        match orders.recv_timeout(Duration::from_millis(20)) {
            Ok(next) => order = next,
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
        }
    }
}
