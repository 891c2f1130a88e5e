//! Running a script on what is known.

use std::cmp::Ordering;

use pleach_runtime::shape::NodeId;

use super::ring::Keyring;
use super::table::{Known, Term};
use crate::stage::World;

struct Evaluator<'a> {
    world: &'a dyn World,
    keys: &'a Keyring,
    node: NodeId,
    base: usize,
    /// Whether a key may have been unset or unfit since the world was last asked.
    may_fault: bool,
    /// Whether to ask it.
    asks: bool,
}

impl Keyring {
    /// What a node's script, or its hook, gives. `None` is a fault. A condition that is a leaf fails
    /// for one as it does when it is false, so it has none of its own.
    pub fn evaluate(
        &self,
        world: &dyn World,
        node: NodeId,
        hook: Option<u8>,
        is_condition: bool,
    ) -> Option<Known> {
        // One that a rehearsal has scripted takes one answer, whatever it does.
        let is_dictated = world.dictates(node) && !is_condition;
        if is_dictated && world.is_faulty(node) {
            return None;
        }
        let (uses, is_informed) = (self.uses(node), self.plan.informed.contains(&node));
        let mut evaluator = Evaluator {
            world,
            keys: self,
            node,
            base: uses.map_or(0, |uses| uses.base),
            may_fault: !is_informed,
            asks: !is_dictated && !is_condition,
        };
        let mut value = Known::Set;
        for (_, term) in uses.iter().flat_map(|uses| &uses.terms).filter(|it| it.0 == hook) {
            value = evaluator.value(term)?;
        }
        evaluator.settle()?;
        let is_open = !is_informed || evaluator.may_fault && value.truth() != Some(false);
        Some(if is_open { Known::Set } else { value })
    }
}

/// `None` unless the two are known to be of one sort. Texts that differ have no order.
fn orders(one: Known, other: Known) -> Option<&'static [Ordering]> {
    let order = match (one, other) {
        (Known::Truth(one), Known::Truth(other)) => one.cmp(&other),
        (Known::Number(one), Known::Number(other)) => one.cmp(&other),
        (Known::Text(_), Known::Text(_)) | (Known::Name(_), Known::Name(_)) if one == other => {
            Ordering::Equal
        }
        (Known::Text(_), Known::Text(_)) => return Some(&[Ordering::Less, Ordering::Greater]),
        _ => return None,
    };
    Some(match order {
        Ordering::Less => &[Ordering::Less],
        Ordering::Equal => &[Ordering::Equal],
        Ordering::Greater => &[Ordering::Greater],
    })
}

fn compare(one: Known, other: Known, wanted: &[Ordering]) -> Option<bool> {
    let orders = orders(one, other)?;
    let truth = wanted.contains(&orders[0]);
    orders.iter().all(|order| wanted.contains(order) == truth).then_some(truth)
}

impl Evaluator<'_> {
    /// Lets the world say whether there has been a fault.
    fn settle(&mut self) -> Option<()> {
        let asks = self.asks && std::mem::take(&mut self.may_fault);
        (!asks || !self.world.is_faulty(self.node)).then_some(())
    }

    fn peek(&self, term: &Term) -> Known {
        match *term {
            Term::Key(key) => self.keys.get(self.base + key as usize),
            Term::Constant(known) => known,
            _ => Known::Set,
        }
    }

    fn unknown(&mut self) -> Known {
        self.may_fault = true;
        Known::Set
    }

    fn truth(&mut self, truth: Option<bool>) -> Known {
        truth.map_or_else(|| self.unknown(), Known::Truth)
    }

    fn value(&mut self, term: &Term) -> Option<Known> {
        Some(match *term {
            Term::Constant(known) => known,
            Term::Key(key) => match self.peek(term) {
                Known::MaybeUnset => {
                    self.world.reads_unset(self.node, self.base + key as usize);
                    self.unknown()
                }
                Known::Set => self.unknown(),
                known => known,
            },
            Term::Unknown(terms) => {
                terms.iter().try_for_each(|term| self.value(term).map(drop))?;
                self.unknown()
            }
            Term::Not(term) => {
                let truth = self.value(term)?.truth();
                self.truth(truth.map(|truth| !truth))
            }
            Term::Until(decisive, terms) => {
                let mut result = Known::Truth(!decisive);
                for term in terms {
                    match self.value(term)?.truth() {
                        Some(truth) if truth == decisive => return Some(Known::Truth(truth)),
                        Some(_) => {}
                        None => result = self.unknown(),
                    }
                }
                result
            }
            Term::Compare([one, other], wanted) => {
                let truth = compare(self.value(one)?, self.value(other)?, wanted);
                self.truth(truth)
            }
            Term::Choose([condition, yes, no]) => match self.value(condition)?.truth() {
                Some(truth) => self.value(if truth { yes } else { no })?,
                None => {
                    self.value(yes)?;
                    self.value(no)?;
                    self.unknown()
                }
            },
            Term::Switch(terms) => {
                let variable = self.peek(&terms[0]);
                let equals = |case| compare(variable, self.peek(case), &[Ordering::Equal]);
                match terms[1..].iter().map(equals).enumerate().find(|it| it.1 != Some(false)) {
                    Some((_, None)) => Known::Set,
                    found => Known::Number(found.map_or(terms.len() - 1, |it| it.0) as i64),
                }
            }
            Term::UnlessKept(key, stage, reply, asked) => match self.peek(&Term::Key(key)).number()
            {
                Some(kept) if kept >> stage & 1 == 1 => Known::Truth(reply),
                _ => self.value(asked)?,
            },
            Term::Block(terms) => terms.iter().try_fold(Known::Set, |_, term| self.value(term))?,
            Term::Assign(key, value) => {
                let value = self.value(value)?;
                self.settle()?;
                self.keys.set(self.base + key as usize, value);
                value
            }
            Term::Unset(key) => {
                self.keys.set(self.base + key as usize, Known::MaybeUnset);
                Known::Set
            }
        })
    }
}
