//! Running a script on what is known.

use std::mem;

use pleach_runtime::shape::NodeId;
use pleach_xml::private::{Class, Family};

use super::ring::Keyring;
use super::table::{Known, Term};
use super::types::{self, Fit};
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
    /// Whether the real script may pass over the term at hand.
    is_optional: bool,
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
            is_optional: false,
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

impl Evaluator<'_> {
    /// Lets the world say whether there has been a fault.
    fn settle(&mut self) -> Option<()> {
        let asks = self.asks && mem::take(&mut self.may_fault);
        (!asks || !self.world.is_faulty(self.node)).then_some(())
    }

    fn peek(&self, term: &Term) -> Known {
        match *term {
            Term::Key(key) => self.keys.get(self.base + key as usize),
            Term::Constant(known) => known,
            _ => Known::Set,
        }
    }

    fn class(&self, key: u32) -> Class {
        self.keys.class(self.base + key as usize)
    }

    /// What a term is beside another, whose type a literal takes if that is a key.
    fn beside(&self, term: &Term, other: &Term) -> Known {
        match (term, other) {
            (Term::Literal(text), &Term::Key(key)) => types::read(self.class(key), text).known(),
            _ => self.peek(term),
        }
    }

    fn operand(&mut self, term: &Term, other: &Term) -> Option<Known> {
        let Term::Literal(name) = *term else { return self.value(term) };
        let variant = Some(self.beside(term, other)).filter(|it| matches!(it, Known::Variant(_)));
        Some(variant.unwrap_or(Known::Name(name)))
    }

    fn read(&mut self, key: u32) -> Option<Known> {
        let key = self.base + key as usize;
        let known = self.keys.get(key);
        if !known.is_set() {
            let is_sure = known == Known::Unset && !self.is_optional;
            if self.world.fails_without(self.node, key, is_sure) {
                return None;
            } else if is_sure {
                self.keys.set(key, Known::MaybeUnset);
            }
        }
        Some(if known.is_value() { known } else { self.unknown() })
    }

    fn assign(&mut self, key: u32, value: &Term) -> Option<Known> {
        let fit = match *value {
            Term::Literal(text) => types::read(self.class(key), text),
            _ => types::convert(self.class(key), self.value(value)?),
        };
        let is_real = self.class(key).family == Family::Real;
        match fit {
            Fit::Fits(_) => {}
            // A number that is written out, and is not followed, fits any real key.
            Fit::Doubtful(_) if is_real && matches!(value, Term::Constant(Known::Set)) => {}
            Fit::Doubtful(_) => self.may_fault = true,
            Fit::Unfit => return None,
        }
        self.settle()?;
        self.keys.set(self.base + key as usize, fit.known());
        Some(fit.known())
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
            Term::Literal(_) => self.unknown(),
            Term::Key(key) => self.read(key)?,
            Term::Input(key) => match self.read(key)? {
                known @ (Known::Truth(_) | Known::Number(_)) => known,
                _ => self.unknown(),
            },
            Term::Unknown(terms) => {
                terms.iter().try_for_each(|term| self.value(term).map(drop))?;
                self.unknown()
            }
            Term::Not(term) => {
                let truth = self.value(term)?.truth();
                self.truth(truth.map(|truth| !truth))
            }
            Term::Logic(decisive, terms) => {
                let (mut is_decided, mut result) = (false, Known::Truth(!decisive));
                for term in terms {
                    match self.value(term)?.truth() {
                        Some(truth) => is_decided |= truth == decisive,
                        None => result = self.unknown(),
                    }
                }
                if is_decided { Known::Truth(decisive) } else { result }
            }
            Term::Compare([one, other], wanted) => {
                let truth =
                    types::compare(self.operand(one, other)?, self.operand(other, one)?, wanted);
                self.truth(truth)
            }
            Term::Choose([condition, yes, no]) => match self.value(condition)?.truth() {
                Some(truth) => self.value(if truth { yes } else { no })?,
                None => {
                    let outer = mem::replace(&mut self.is_optional, true);
                    self.value(yes)?;
                    self.value(no)?;
                    self.is_optional = outer;
                    self.unknown()
                }
            },
            Term::Switch(terms) => {
                // An unset key is no fault here, since it takes the default, but `keys_are_set` asks.
                for term in terms.iter().filter(|it| !self.peek(it).is_set()) {
                    if let Term::Key(key) = *term {
                        self.world.fails_without(self.node, self.base + key as usize, false);
                    }
                }
                let variable = &terms[0];
                let equals =
                    |case| types::is_case(self.beside(variable, case), self.beside(case, variable));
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
            Term::Assign(key, value) => self.assign(key, value)?,
            Term::Unset(key) => {
                self.keys.unset(self.base + key as usize);
                Known::Set
            }
        })
    }
}
