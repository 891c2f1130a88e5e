//! The type of each key: what the macro declares, or else what writes it, or else what reads it.

use std::collections::{BTreeMap, BTreeSet};

use super::mention::{Need, Role};
use super::numbers::Numbers;
use super::scopes::{Scope, Scopes, Slot};
use super::types::{Basis, Claim, Flow, Type, TypeId, Types, Typing};
use crate::literal::Plain;
use crate::model::is_internal_key;
use crate::script::{Binary, Expr, Form, Unary};

/// Each round follows assignments in the order in which keys are first named, so real files need one.
const ROUNDS: usize = 16;

/// `declared` and `parameters` have source text, by slot.
pub fn infer<'a>(
    scopes: &Scopes<'a>,
    declared: &BTreeMap<usize, &'a str>,
    parameters: &BTreeMap<usize, &'a str>,
) -> (Types<'a>, Vec<Typing>) {
    let slots = &scopes.slots;
    let mut inference = Inference {
        scopes,
        declared,
        parameters,
        table: Types::default(),
        settled: vec![None; slots.len()],
        received: vec![BTreeSet::new(); slots.len()],
        copied: vec![BTreeSet::new(); slots.len()],
        awaits_operands: true,
    };
    // What a key is given may come from other keys. So a first pass finds a type for each, and a second
    // knows all that flows into it.
    inference.settle();
    inference.trace_assignments();
    inference.settled.fill(None);
    inference.settle();
    (inference.table, inference.settled.into_iter().flatten().collect())
}

struct Inference<'a, 'b> {
    scopes: &'b Scopes<'a>,
    declared: &'b BTreeMap<usize, &'a str>,
    parameters: &'b BTreeMap<usize, &'a str>,
    table: Types<'a>,
    /// By slot.
    settled: Vec<Option<Typing>>,
    /// By slot, the types of all that goes into the values which it is assigned.
    received: Vec<BTreeSet<TypeId>>,
    /// By slot, the types of the keys that it gets as they are.
    copied: Vec<BTreeSet<TypeId>>,
    /// Whether an expression has no type until all its operands have.
    awaits_operands: bool,
}

/// Which keys are settled without a type from an assignment.
#[derive(Clone, Copy, PartialEq)]
enum Patience {
    /// Those that have no assignment, and a port.
    Most,
    /// Also those whose assignments lead nowhere, if they have a port.
    Some,
    /// Also those that have no assignment.
    Little,
    None,
}

impl<'a> Inference<'a, '_> {
    fn settle(&mut self) {
        let stages =
            [Patience::Most, Patience::Most, Patience::Some, Patience::Little, Patience::None];
        for (stage, patience) in stages.into_iter().enumerate() {
            self.awaits_operands = stage == 0;
            for _ in 0..ROUNDS {
                let mut has_changed = false;
                for index in 0..self.settled.len() {
                    if self.settled[index].is_none() {
                        self.settled[index] = self.typing(index, patience);
                        has_changed |= self.settled[index].is_some();
                    }
                }
                if !has_changed {
                    break;
                }
            }
        }
    }

    fn typing(&mut self, index: usize, patience: Patience) -> Option<Typing> {
        let slot = &self.scopes.slots[index];
        let only = |ty, basis| Some(Typing { ty, basis, claims: Vec::new() });
        if let Some(text) = self.declared.get(&index) {
            return only(self.table.add(Type::Declared(text)), Basis::Macro);
        } else if is_internal_key(slot.name) {
            return only(self.table.plain(Plain::U64), Basis::Macro);
        }
        let mut claims = self.ports(slot);
        let queue = slot.mentions.iter().find_map(|(_, mention)| match mention.role {
            Role::Queue(item) => Some((Type::List(item), Basis::File(mention.place))),
            _ => None,
        });
        // A loop takes any list, so it gives the type only if no other port does.
        if let Some((list, basis)) = queue.filter(|_| claims.is_empty()) {
            return only(self.table.add(list), basis);
        }
        let is_assigned =
            slot.roles().any(|it| matches!(it, Role::Assigned { .. } | Role::CopyOf(_)));
        let is_copied = slot.roles().any(|role| matches!(role, Role::CopiedTo(_)));
        let has_constants = slot.constants().next().is_some();
        // Other text may be the name of a constant, which only a port's type tells.
        let is_set_to_numbers = has_constants
            && slot.constants().all(|text| text.parse::<f64>().is_ok_and(f64::is_finite));
        let is_computed_with = slot.roles().any(|role| matches!(role, Role::Read(_)));
        let spares = self.spares(index, &claims);
        let is_ripe = match patience {
            Patience::Most if is_set_to_numbers && is_computed_with && !is_copied => !is_assigned,
            Patience::Most if claims.is_empty() => has_constants && !is_assigned && !is_copied,
            Patience::Most => !is_assigned,
            Patience::Some => !claims.is_empty(),
            Patience::Little => !is_assigned,
            Patience::None => true,
        };
        let ports = claims.len();
        match self.written(index, is_computed_with || claims.is_empty()) {
            Some(claim) => claims.push(claim),
            None if !is_ripe => return None,
            None if is_computed_with || claims.is_empty() => {
                let (plain, basis) = by_use(slot);
                let is_written = is_set_to_numbers && !is_assigned && plain.is_number();
                let flow = if is_written { Flow::Assigned } else { Flow::Guess };
                // Text can be compared with a number too, so for that alone no port gets `7` for `007`.
                let needs_more =
                    |role| matches!(role, Role::Read(need) if need != Need::Comparable);
                if is_written && ports > 0 && !is_copied && !slot.roles().any(needs_more) {
                    claims.push((self.literal(), basis));
                }
                claims.push((Claim { ty: self.table.plain(plain), flow }, basis));
            }
            None if is_set_to_numbers && ports > 1 => claims.push((self.literal(), by_use(slot).1)),
            None => {}
        }
        claims.splice(ports..ports, spares);
        let (claims, bases): (Vec<_>, Vec<_>) = claims.into_iter().unzip();
        if claims.iter().all(|claim| claim.ty == claims[0].ty) {
            return only(claims[0].ty, bases[0]);
        }
        Some(Typing { ty: self.table.add(Type::Strongest(claims)), basis: bases[0], claims: bases })
    }

    fn ports(&mut self, slot: &Slot<'a>) -> Vec<(Claim, Basis)> {
        let mut known = BTreeSet::new();
        let claims = slot.mentions.iter().filter_map(|(_, mention)| {
            let (ty, flow) = match mention.role {
                Role::Port { node, port } => (Type::Port { node, port }, Flow::OfPort),
                Role::Input(plain) => (Type::Plain(plain), Flow::Input),
                Role::Output(plain) => (Type::Plain(plain), Flow::Output),
                _ => return None,
            };
            let claim = Claim { ty: self.table.add(ty), flow };
            known.insert(claim).then_some((claim, Basis::File(mention.place)))
        });
        claims.collect()
    }

    fn literal(&mut self) -> Claim {
        Claim { ty: self.table.plain(Plain::String), flow: Flow::Literal }
    }

    /// Wide types from the narrowest, after those of what is copied, unless none of `ports` can need one.
    fn spares(&mut self, index: usize, ports: &[(Claim, Basis)]) -> Vec<(Claim, Basis)> {
        let (numbers, copied) =
            (Numbers::written_to(&self.scopes.slots[index]), &self.copied[index]);
        let writers = Vec::from_iter(ports.iter().filter(|(it, _)| it.flow != Flow::Input));
        let basis = match writers[..] {
            [] => return Vec::new(),
            [_] if numbers.fit_any_type() && copied.is_empty() => return Vec::new(),
            [&(_, basis), ..] => basis,
        };
        let spares = [Plain::I64, Plain::I128, Plain::F64]
            .map(|ty| Claim { ty: self.table.plain(ty), flow: Flow::Spare(numbers) });
        let copies = copied.iter().map(|&ty| Claim { ty, flow: Flow::Copy });
        copies.chain(spares).map(|claim| (claim, basis)).collect()
    }

    /// The claim of a parameter, or of the first assignment. A parameter that only goes to ports
    /// converts on its way into the key, to the same effect.
    fn written(&mut self, index: usize, heeds_parameter: bool) -> Option<(Claim, Basis)> {
        if let Some(text) = self.parameters.get(&index).filter(|_| heeds_parameter) {
            let claim = Claim { ty: self.table.add(Type::Declared(text)), flow: Flow::Assigned };
            return Some((claim, Basis::Macro));
        }
        let typed = self.scopes.slots[index].mentions.iter().filter_map(|&(scope, mention)| {
            let (ty, rank) = match mention.role {
                // `n += 1` is not what first assigns `n`, wherever it is written.
                Role::Assigned { value, .. } => {
                    (self.of(value, scope)?, u8::from(mention.updates()))
                }
                Role::CopyOf(other) => (self.of_key(other, scope)?, 0),
                Role::CopiedTo(other) => (self.of_key(other, scope)?, 2),
                _ => return None,
            };
            Some((rank, ty, mention.place))
        });
        let (rank, first, place) = typed.min_by_key(|&(rank, ..)| rank)?;
        let ty = self.table.widened(first, self.received[index].iter().copied().collect());
        let flow = [Flow::Assigned, Flow::Guess, Flow::Input][usize::from(rank)];
        Some((Claim { ty, flow }, Basis::File(place)))
    }

    fn of_key(&self, key: &'a str, scope: Scope) -> Option<TypeId> {
        Some(self.settled[self.scopes.find(scope, key)?].as_ref()?.ty)
    }

    fn of(&mut self, expr: &'a Expr, scope: Scope) -> Option<TypeId> {
        let (joins, operands) = match &expr.form {
            Form::Key(key) => return self.of_key(key, scope),
            Form::Assign { value, .. } => return self.of(value, scope),
            Form::Constant(name) => return Some(self.table.add(Type::Constant(name))),
            Form::Name(_) => return Some(self.table.plain(Plain::I64)),
            &Form::Whole(whole) => return Some(self.table.whole(whole)),
            Form::Choose(operands) => {
                let [first, second] = [1, 2].map(|arm| self.of(&operands[arm], scope));
                let text = self.table.plain(Plain::String);
                return if second == Some(text) { second } else { first.or(second) };
            }
            _ if is_arithmetic(expr) => {
                (matches!(expr.form, Form::Binary(Binary::Add, _)), expr.operands())
            }
            _ => return expr.plain_type().map(|plain| self.table.plain(plain)),
        };
        let known = Vec::from_iter(operands.iter().filter_map(|operand| self.of(operand, scope)));
        // `a + b` may be text, and so always waits for one of them.
        let needed = if self.awaits_operands { operands.len() } else { usize::from(joins) };
        (known.len() >= needed).then(|| self.table.computed(joins, known))
    }

    /// Fills `received` and `copied`.
    fn trace_assignments(&mut self) {
        let mut sources = vec![BTreeSet::new(); self.settled.len()];
        for (index, slot) in self.scopes.slots.iter().enumerate() {
            for &(scope, mention) in &slot.mentions {
                if let Some(other) = mention.role.copied_key() {
                    let ty = self.of_key(other, scope);
                    self.copied[index].extend(ty);
                }
                let mut pending = Vec::new();
                match mention.role {
                    Role::Assigned { value, .. } => pending.push(value),
                    Role::CopyOf(other) => sources[index].extend(self.scopes.find(scope, other)),
                    Role::Constant(text) if Plain::F64.reads(text) && !Plain::I128.reads(text) => {
                        self.received[index].insert(self.table.plain(Plain::F64));
                    }
                    _ => {}
                }
                while let Some(expr) = pending.pop() {
                    match &expr.form {
                        Form::Key(key) => sources[index].extend(self.scopes.find(scope, key)),
                        Form::Choose(operands) => pending.extend(&operands[1..]),
                        _ if is_arithmetic(expr) => pending.extend(expr.operands()),
                        _ => {
                            let ty = self.of(expr, scope);
                            self.received[index].extend(ty);
                        }
                    }
                }
            }
        }
        for _ in 0..ROUNDS {
            let mut has_changed = false;
            for (index, sources) in sources.iter().enumerate() {
                for &source in sources.iter().filter(|&&source| source != index) {
                    let mut types = Vec::from_iter(self.settled[source].as_ref().map(|it| it.ty));
                    types.extend(
                        self.received[source]
                            .iter()
                            .filter(|_| !self.declared.contains_key(&source)),
                    );
                    types.into_iter().for_each(|ty| has_changed |= self.received[index].insert(ty));
                }
            }
            if !has_changed {
                break;
            }
        }
    }
}

/// Whether whole operands give it a whole result.
fn is_arithmetic(expr: &Expr) -> bool {
    match expr.form {
        Form::Unary(operator, _) => operator != Unary::Not,
        Form::Binary(operator, _) => {
            !matches!(operator, Binary::Divide | Binary::Join | Binary::And | Binary::Or)
        }
        _ => false,
    }
}

/// The type that suits the scripts which read a key, and the constants that it is set to.
fn by_use(slot: &Slot<'_>) -> (Plain, Basis) {
    let hints = slot.roles().filter_map(|role| match role {
        Role::Read(need) => Some((need == Need::Number, need.hint())),
        _ => None,
    });
    let (constants, hint) = (slot.constants(), hints.max());
    let fits = |ty: &Plain| constants.clone().all(|text| ty.reads(text));
    let has_constants = constants.clone().next().is_some();
    let candidates: &[Plain] = match hint.map(|(_, hint)| hint) {
        Some(Some(Plain::Bool)) => &[Plain::Bool, Plain::F64],
        Some(Some(Plain::F64) | None) if has_constants => {
            &[Plain::I64, Plain::U64, Plain::F64, Plain::Bool]
        }
        Some(Some(Plain::F64)) => &[Plain::F64],
        _ => &[],
    };
    let place = slot.mentions.first().map(|(_, mention)| mention.place);
    let is_given = |role| matches!(role, Role::Watched | Role::CopiedTo(_) | Role::CopyOf(_));
    let basis = match place {
        Some(place) if hint.is_some() && !has_constants && !slot.roles().any(is_given) => {
            Basis::Guess(place)
        }
        place => place.map_or(Basis::Macro, Basis::File),
    };
    (candidates.iter().copied().find(fits).unwrap_or(Plain::String), basis)
}
