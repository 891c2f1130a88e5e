//! What can be checked without a browser. `tests/browser` drives the page itself.

use pleach::observe::{Recorder, Trace};
use serde_json::{Value, json};

use crate::hostile;
use crate::rover::{self, Leg, Rover};

pub fn data(trace: &Trace) -> Value {
    let page = trace.html().to_string();
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    let (data, _) = rest.split_once('<').unwrap();
    serde_json::from_str(data).unwrap()
}

#[test]
fn the_page_refers_to_nothing_outside_itself() {
    let page = rover::run(Recorder::new()).html().to_string();
    assert!(page.contains("default-src 'none'"));
    for reference in ["http:", "https:", "src=", "url(", "@import", "%%"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn hostile_text_stays_inside_the_data() {
    let data = data(&hostile::run());
    assert_eq!(data["nodes"][0]["label"], "a \"b\" <script> & [c] | é");
    assert_eq!(data["nodes"][1]["label"], "</script><script>alert(1)</script><!--");
    let shown = hostile::TEXT.replace('\u{1b}', r"\u{1b}").replace('\u{7}', r"\u{7}");
    assert_eq!(data["ticks"][0][3], json!([[shown, shown, "second line"]]));
}

#[test]
fn a_tick_like_the_last_costs_a_few_bytes() {
    let size = |ticks: usize| {
        let mut recorder = Recorder::new();
        for _ in 0..ticks {
            Leg::new(1).tick_observed(&mut Rover::default(), &mut recorder);
        }
        recorder.trace().html().to_string().len()
    };
    assert!(size(1001) - size(1) <= 7 * 1000);
}
