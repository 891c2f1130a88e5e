use pleach::tree;

tree! {
    tree Task(_steps: &mut u32) {
        use Brain(3) { |target: u64| if target > 1 }
    }

    tree Brain(_steps: &mut u32, target: u32) { Child(0, target) }
}

fn main() {}
