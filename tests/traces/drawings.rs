use std::fmt::{self, Write};

use pleach::{draw, logic, tree};

use crate::hostile::Hostile;
use crate::rover::{Leg, Mission};

tree! {
    tree Choose(order: &mut Option<u8>) {
        Match(*order) {
            Some(_) => Invert { Failure },
            None => Success,
        }
    }
}

#[test]
fn text_nests_subtrees_and_marks_each_role() {
    assert_eq!(
        draw::text(Mission::SHAPE).to_string(),
        "\
→ mission · ReactiveSequence
├─ ○ clear? · if !rover.blocked
└─ → work · Sequence
   ├─ ◇ Retry(2)
   │  └─ ▣ use Leg(4)
   │     └─ → Sequence
   │        ├─ □ drive · do rover.drive()
   │        └─ ○ arrived? · if rover.metres >= goal
   └─ ✱ @Best
      ├─ □ dig · do rover.metres = 0
      └─ □ hop · run Hop::default()
"
    );
}

#[test]
fn text_draws_logic_trees() {
    struct Npc;

    impl Npc {
        fn is_thirsty(&self) -> bool {
            true
        }

        fn drink(&mut self) {}
    }

    logic! {
        tree Survivor(npc: &mut Npc) {
            Default = "IsThirsty & [Drink]";
        }
    }

    Survivor::new().tick(&mut Npc);
    let text = draw::text(Survivor::SHAPE).to_string();
    assert!(text.contains("├─ ○ IsThirsty\n") && text.ends_with("└─ □ [Drink]\n"), "{text}");

    logic! {
        tree Operators(npc: &mut Npc) {
            Default = !IsThirsty | IsThirsty & [Drink];
        }
    }
    let text = draw::text(Operators::SHAPE).to_string();
    let words: Vec<_> = text.lines().filter_map(|line| line.split(' ').next_back()).collect();
    assert!(words.ends_with(&["or", "not", "IsThirsty", "and", "IsThirsty", "[Drink]"]), "{text}");
}

#[test]
fn mermaid_gives_each_role_its_outline() {
    assert_eq!(
        draw::mermaid(Leg::SHAPE).to_string(),
        r#"flowchart TD
    n0{{"Sequence"}}
    n0 --> n1["drive<br>do rover.drive()"]
    n0 --> n2(["arrived?<br>if rover.metres #62;= goal"])
"#
    );
    let mission = draw::mermaid(Mission::SHAPE).to_string();
    assert!(mission.contains(r#"n3[/"Retry(2)"\]"#) && mission.contains(r#"n4[["use Leg(4)"]]"#));
}

#[test]
fn dot_gives_each_role_its_outline() {
    assert_eq!(
        draw::dot(Leg::SHAPE).to_string(),
        r#"digraph "Leg" {
    ordering=out
    node [fontname="sans-serif"]
    edge [fontname="sans-serif"]
    n0 [shape=hexagon, label="Sequence"]
    n1 [shape=box, label="drive\ndo rover.drive()"]
    n0 -> n1
    n2 [shape=ellipse, label="arrived?\nif rover.metres >= goal"]
    n0 -> n2
}
"#
    );
    let mission = draw::dot(Mission::SHAPE).to_string();
    assert!(mission.contains("n3 [shape=trapezium") && mission.contains("n4 [shape=box, periph"));
}

#[test]
fn arms_are_drawn_on_their_edges() {
    assert!(draw::text(Choose::SHAPE).to_string().contains("├─ ◇ Some(_) => Invert\n"));
    assert!(draw::mermaid(Choose::SHAPE).to_string().contains(r#"n0 -->|"None"| n3["Success"]"#));
    assert!(draw::dot(Choose::SHAPE).to_string().contains(r#"n0 -> n3 [label="None"]"#));
}

#[test]
fn hostile_labels_keep_to_their_lines() {
    let nodes = Hostile::SHAPE.node_count();
    let text = draw::text(Hostile::SHAPE).to_string();
    let mermaid = draw::mermaid(Hostile::SHAPE).to_string();
    let dot = draw::dot(Hostile::SHAPE).to_string();
    for (drawing, lines) in [(&text, nodes), (&mermaid, nodes + 1), (&dot, 2 * nodes + 4)] {
        assert_eq!(drawing.lines().count(), lines);
        let acts = |c: char| c.is_control() || ['\u{202e}', '\u{2028}'].contains(&c);
        assert!(!drawing.replace('\n', "").contains(acts), "{drawing}");
    }

    assert!(text.starts_with("→ a \"b\" <script> & [c] | é · Sequence\n"));
    assert!(text.contains(r"line\nbreak\r\t\u{0}\u{1b}[31m\u{9b}\u{202e}\u{2028}\u{ffff}"));
    assert!(text.contains("○ if *word != \"blank\"\n"));
    assert!(mermaid.contains("\"a #34;b#34; #60;script#62; #38; #91;c#93; #124; é<br>Sequence\""));
    assert!(dot.contains(r#""a \"b\" <script> &amp; [c] | é\nSequence""#));
}

#[test]
fn drawing_allocates_nothing() {
    struct Length(usize);

    impl Write for Length {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }

    let (shape, mut length) = (Hostile::SHAPE, Length(0));
    let counted = allocation_counter::measure(|| {
        write!(length, "{}{}{}", draw::text(shape), draw::mermaid(shape), draw::dot(shape))
            .unwrap();
    });
    assert_eq!(counted.count_total, 0);
    assert!(length.0 > 1000);
}
