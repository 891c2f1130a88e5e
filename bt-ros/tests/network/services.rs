use std::panic;
use std::sync::Arc;
use std::time::Duration;

use pleach::{Status, tree};
use pleach_ros::{CallService, Node, ServiceLeaf, ServiceType, service_leaf};

use crate::fixtures::{Add, LONG, Network, run, until};

service_leaf! {
    #[derive(Default)]
    pub struct IsSumPositive {
        #[input] terms: (i64, i64),
    }
}

impl ServiceLeaf for IsSumPositive {
    type Service = Add;
    const SERVICE_NAME: &str = "/adder/add";

    fn request(&self) -> (i64, i64) {
        self.terms
    }

    fn on_response(&mut self, sum: i64) -> bool {
        sum > 0
    }
}

tree! {
    pub tree Sum(_node: &mut Node, name: &'static str, a: i64, b: i64) {
        Sequence {
            let sum: i64 = run CallService::<Add>::new(name, (a, b)).wait_for_server(LONG).server_timeout(LONG),
            if sum == a + b,
        }
    }
}

#[test]
fn calls_at_the_same_time_get_their_own_responses() {
    tree! {
        tree Many(_node: &mut Node) {
            Parallel {
                use Sum("/adder/add", 1, 2),
                use Sum("/adder/add", 3, 4),
                Invert {
                    run IsSumPositive {
                        terms: (1, -2),
                        server_timeout: Some(60_000),
                        wait_for_service_timeout: Some(60_000),
                        ..Default::default()
                    }
                },
            }
        }
    }

    let network = Network::new();
    let server = network.node("adder");
    let _adder = server.serve::<Add>("~/add", |(a, b)| a + b).unwrap();
    assert!(server.serve::<Add>("/adder/add", |_| 0).is_err());
    assert_eq!(run(Many::new(), &mut network.node("client")), Ok(()));
    assert_eq!(run(Sum::new("add", 5, 6), &mut network.node("/adder/client")), Ok(()));
}

#[test]
fn a_server_that_panics_is_silent_for_that_request_only() {
    tree! {
        tree Hasty(_node: &mut Node) {
            run CallService::<Add>::new("add", (0, 0))
                .wait_for_server(LONG)
                .server_timeout(Duration::from_millis(50))
        }
    }

    let network = Network::new();
    let (mut node, server) = (network.node("client"), network.node("server"));
    let add = |(a, b)| if a == 0 { panic::resume_unwind(Box::new(())) } else { a + b };
    let _adder = server.serve::<Add>("add", add).unwrap();
    assert_eq!(run(Hasty::new(), &mut node).unwrap_err(), "the server did not answer within 50ms");
    assert_eq!(run(Sum::new("add", 1, 2), &mut node), Ok(()));
}

#[test]
fn a_response_that_does_not_fit_fails_the_leaf() {
    struct Outdated;

    impl ServiceType for Outdated {
        const NAME: &str = Add::NAME;
        type Request = (i64, i64);
        type Response = u8;
    }

    let network = Network::new();
    let server = network.node("server");
    let _adder = server.serve::<Outdated>("add", |_| 3).unwrap();
    let reason = run(Sum::new("add", 1, 2), &mut network.node("client")).unwrap_err();
    assert!(reason.contains("does not fit its Rust type"), "{reason}");
}

#[test]
fn a_server_whose_closure_owns_the_node_lets_it_leave() {
    let (network, witness) = (Network::new(), Arc::new(()));
    let node = network.node("server");
    let owned = (node.clone(), Arc::clone(&witness));
    let add = move |(a, b)| {
        let _owned = &owned;
        a + b
    };
    drop(node.serve::<Add>("add", add).unwrap());
    assert_eq!(Arc::strong_count(&witness), 1);
    assert!(node.serve::<Add>("add", |_| 0).is_ok());
}

#[test]
fn a_burst_of_calls_loses_no_response() {
    let network = Network::new();
    let (mut node, server) = (network.node("client"), network.node("server"));
    let _adder = server.serve::<Add>("add", |(a, b)| a + b).unwrap();
    assert_eq!(run(Sum::new("add", 1, 2), &mut node), Ok(()));

    let mut calls = Vec::from_iter((0..200).map(|term| Sum::new("add", term, 1)));
    until(|| {
        calls.retain_mut(|call| match call.tick(&mut node) {
            Status::Failure => panic!("a call failed"),
            status => status == Status::Running,
        });
        calls.is_empty()
    });
}
