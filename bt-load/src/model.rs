//! A mission as the model checker takes it.

use std::rc::Rc;

use pleach_machine::tree::Op;
use pleach_verify::__private::{Blueprint, model_of};
use pleach_verify::Model;

use crate::Mission;
use crate::intern::{self, Interner};
use crate::link::shape::{Part, Used};

impl<C: ?Sized> Mission<C> {
    /// The mission's logic without its context, to rehearse and to check before it may run.
    ///
    /// A compiled tree that the registry has added is one action there, which may do anything.
    pub fn model(&self) -> Model {
        let mut blueprints = Vec::<Rc<dyn Fn() -> Blueprint>>::new();
        for part in &self.0.parts {
            let (mut own, mut links, mut subtrees) =
                (Part { uses: Vec::new(), ..part.clone() }, Vec::new(), Vec::new());
            for &(row, used) in &part.uses {
                if let Used::Part(index) = used {
                    links.push((row, blueprints[index]().shape));
                    subtrees.push(Rc::clone(&blueprints[index]));
                } else {
                    own.tree.nodes[usize::from(row)].op =
                        Op::Run { pattern: None, has_with: false, has_ports: false };
                    own.lines[usize::from(row)].kind = "Run";
                }
            }
            let (shape, tree) = (own.shape(&links, &[]), serialised(&own));
            blueprints.push(Rc::new(move || Blueprint {
                subtrees: subtrees.clone(),
                ..Blueprint::new(shape, tree, &[])
            }));
        }
        model_of(blueprints[self.0.parts.len() - 1]())
    }
}

fn serialised(part: &Part) -> &'static [u8] {
    static TREES: Interner<&[u8], &[u8]> = Interner::new();
    let bytes = postcard::to_allocvec(&part.tree).expect("a tree is plain data");
    TREES.get(&bytes[..], || {
        let kept = intern::leak(bytes.clone());
        (kept, kept)
    })
}
