//! Giving locals their room, as a stack gives it to variables.

use std::collections::{BTreeMap, BTreeSet};

use super::numbered::Numbered;
use crate::plan::{
    Contents, Enum, Field, LocalId, Plan, Row, Slot, SlotId, Type, Value, Variant, VariantId,
};

/// Locals can share a slot if the same node remembers them, or none does, and they have one type.
/// Bindings of all types go together, in enums.
type Pool = (Option<Row>, Option<Type>);

/// How many slots of each pool are taken.
type Taken = BTreeMap<Pool, usize>;

struct Allocator<'a, 't> {
    plan: &'a mut Plan<'t>,
    side_by_side: &'a BTreeSet<Row>,
    by_row: BTreeMap<Row, Vec<LocalId>>,
    pools: BTreeMap<Pool, Vec<SlotId>>,
}

pub fn allocate(plan: &mut Plan<'_>, root: &Numbered<'_>, side_by_side: &BTreeSet<Row>) {
    let mut by_row = BTreeMap::<Row, Vec<LocalId>>::new();
    for (id, local) in plan.locals.iter() {
        by_row.entry(local.scope.start).or_default().push(id);
    }
    Allocator { plan, side_by_side, by_row, pools: BTreeMap::new() }.visit(root, &mut Taken::new());
}

impl Allocator<'_, '_> {
    /// Allocates at and below `node`, and gives the most that was taken at once. What lasts beyond
    /// the node stays `taken`.
    fn visit(&mut self, node: &Numbered<'_>, taken: &mut Taken) -> Taken {
        let locals = self.by_row.remove(&node.row).unwrap_or_default();
        let (lasting, own): (Vec<_>, Vec<_>) =
            locals.into_iter().partition(|&local| self.plan.locals[local].scope.end > node.end);
        lasting.into_iter().for_each(|local| self.take(local, taken));
        let mut taken = taken.clone();
        own.into_iter().for_each(|local| self.take(local, &mut taken));

        let mut most = taken.clone();
        for child in &node.children {
            for (pool, count) in self.visit(child, &mut taken) {
                let most = most.entry(pool).or_default();
                *most = count.max(*most);
            }
            if self.side_by_side.contains(&node.row) {
                taken.clone_from(&most);
            }
        }
        most.retain(|(owner, _), _| *owner != Some(node.row));
        most
    }

    fn take(&mut self, id: LocalId, taken: &mut Taken) {
        let local = &self.plan.locals[id];
        let is_plain = local.bindings.is_empty();
        // What is remembered is compared as it lies, so it has a slot to itself.
        let slot = if is_plain && local.remembered_by.is_some() {
            self.add_slot(id)
        } else {
            let pool = (local.remembered_by, is_plain.then(|| local.ty.clone()));
            let count = taken.entry(pool.clone()).or_default();
            *count += 1;
            self.pools.get(&pool).and_then(|slots| slots.get(*count - 1).copied()).unwrap_or_else(
                || {
                    let slot = self.add_slot(id);
                    self.pools.entry(pool).or_default().push(slot);
                    slot
                },
            )
        };
        let local = &mut self.plan.locals[id];
        local.slot = slot;
        if let (false, Type::Enum(of)) = (is_plain, &self.plan.slots[slot].ty) {
            let (row, variants) = (local.scope.start, &mut self.plan.enums[*of].variants);
            let fields = vec![Field::new("bound", local.ty.clone())];
            local.variant = Some(VariantId { of: *of, index: variants.len() });
            variants.push(Variant::new(format!("Bound{}_{row}", variants.len()), row, fields));
        }
    }

    fn add_slot(&mut self, first: LocalId) -> SlotId {
        let (local, number) = (&self.plan.locals[first], self.plan.slots.len());
        let (ty, initial) = if local.bindings.is_empty() {
            (local.ty.clone(), local.initial.clone())
        } else {
            let variants = vec![Variant::new("Empty".to_owned(), 0, Vec::new())];
            let name = format!("Bindings{number}");
            let of = self.plan.enums.push(Enum { name, holds: Contents::Bindings, variants });
            (Type::Enum(of), Value::Variant(VariantId { of, index: 0 }, Vec::new()))
        };
        let (name, is_remembered) =
            (format!("{}_{number}", local.usage.name()), local.remembered_by.is_some());
        self.plan.slots.push(Slot { name, is_remembered, ty, initial })
    }
}
