//! The state enums.
//!
//! A point that can hold has a twin variant for the time that it is being interrupted, so an
//! interruption takes no room of its own.
//!
//! It takes no time either, in a tree whose actions never hold. A twin that only the region's owner
//! can interrupt is one more entry in the first jump table. Any other is matched together with its
//! point, and each check for a mark asks `holds` too, which then folds away.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::dispatch::Case;
use super::names::ident;
use crate::machine::{Id, Region};
use crate::syntax::{Op, Stored};

/// rustc looks at every variant for each pattern that it checks, so an enum with more than twice this
/// many points is split into pages of this many, and build time stays linear.
pub const PAGE: usize = 48;

fn is_paged(region: &Region) -> bool {
    region.points.len() > 2 * PAGE
}

impl Emitter<'_> {
    /// The type that a point stores.
    pub(super) fn payload(&self, point: Id) -> Option<TokenStream> {
        let private = &self.names.private;
        Some(match self.machine[point].op {
            Op::Run(action) => action.ty.clone(),
            Op::Use(subtree) => self.subtree_part(&subtree.ty, "Run"),
            Op::Wait(_) => code!(#private::Deadline),
            Op::Logic => code!(#private::Decision),
            Op::Parallel(_) | Op::Custom(_) => self.generic(&self.names.ty("Lanes", point)),
            _ => return None,
        })
    }

    /// The state at `point`, as a value or a pattern. `stored` is left out if it stores nothing.
    pub(super) fn point(&self, point: Id, stored: TokenStream) -> TokenStream {
        let (variant, stored) =
            (self.names.variant(point), self.payload(point).map(|_| code!((#stored))));
        self.variant(point, code!(#variant #stored))
    }

    fn twin(&self, point: Id, fields: TokenStream) -> TokenStream {
        let held = self.names.held_variant(point);
        self.variant(point, code!(#held(#fields)))
    }

    fn variant(&self, point: Id, variant: TokenStream) -> TokenStream {
        let state = self.state(point);
        if !is_paged(self.machine.region(point)) {
            return code!(#state::#variant);
        }
        let (outer, page) = self.page(self.page_start(point));
        code!(#state::#outer(#page::#variant))
    }

    /// The first point of the page that has `point`.
    pub(super) fn page_start(&self, point: Id) -> Id {
        let points = &self.machine.region(point).points;
        points[points.partition_point(|&other| other < point) / PAGE * PAGE]
    }

    pub(super) fn page_pattern(&self, first: Id) -> TokenStream {
        let (state, (outer, _)) = (self.state(first), self.page(first));
        code!(#state::#outer(_))
    }

    /// The variant and the type of the page that begins with the point `first`.
    fn page(&self, first: Id) -> (Ident, Ident) {
        (ident(&format!("From{first}")), self.names.ty("Page", first))
    }

    pub(super) fn idle(&self, id: Id) -> TokenStream {
        let state = self.state(id);
        code!(#state::Idle)
    }

    /// Matches a point and its twin, with `binding` for what they store.
    pub(super) fn pattern(&self, point: Id, binding: TokenStream) -> TokenStream {
        let twin = self.has_twin(point).then(|| self.twin(point, code!(#binding, ..)));
        let (plain, twin) = (self.point(point, binding), twin.iter());
        code!(#plain #(| #twin)*)
    }

    /// Matches a point as a tick can meet it.
    pub(super) fn ticked_pattern(&self, point: Id, binding: TokenStream) -> TokenStream {
        if self.has_twin(point) && self.machine.is_interruptible(point) {
            let pattern = self.pattern(point, binding);
            code!((#pattern))
        } else {
            self.point(point, binding)
        }
    }

    /// Matches the twins that [`Self::ticked_pattern`] leaves out.
    pub(super) fn unticked_twins(&self, region: &Region) -> Vec<(Id, TokenStream)> {
        let points = self
            .holders(region)
            .filter(|&point| self.has_twin(point) && !self.machine.is_interruptible(point));
        points.map(|point| (point, self.twin(point, code!(..)))).collect()
    }

    /// Binds what a point stores, in a step that is reached only at that point.
    pub(super) fn bind(&self, point: Id, binding: TokenStream) -> TokenStream {
        let pattern = self.ticked_pattern(point, binding);
        code!(let #pattern = state else { return __pleach::Status::Failure };)
    }

    pub(super) fn holders<'a>(&'a self, region: &'a Region) -> impl Iterator<Item = Id> + Clone {
        region.points.iter().copied().filter(|&point| self.machine[point].can_hold())
    }

    /// A subtree knows when it is being interrupted, which is enough where only one node could be
    /// doing so. Without a twin, its enum's spare tags can serve the outer enum too.
    fn has_twin(&self, point: Id) -> bool {
        let is_subtree = matches!(self.machine[point].op, Op::Use(_));
        self.machine[point].can_hold()
            && !(is_subtree && self.machine.region(point).interrupters.is_empty())
    }

    pub(super) fn state_enums(&self, region: &Region) -> Vec<TokenStream> {
        let (mut enums, mut variants) = (Vec::new(), code!(Idle,));
        if !is_paged(region) {
            variants.extend(self.variants(region, &region.points));
        } else {
            for points in region.points.chunks(PAGE) {
                let (outer, page) = self.page(points[0]);
                enums.push(self.declare_enum(&page, self.variants(region, points)));
                let page = self.generic(&page);
                variants.extend(code!(#outer(#page),));
            }
        }
        enums.push(self.declare_enum(&self.state(region.root), variants));
        enums
    }

    fn variants(&self, region: &Region, points: &[Id]) -> TokenStream {
        let private = &self.names.private;
        // With no interrupter inside, there is only one mark that a twin could have.
        let mark = (!region.interrupters.is_empty()).then(|| code!(, #private::Mark));
        let (mut variants, mut last) = (Vec::new(), Vec::new());
        for &point in points {
            let (variant, ty) = (self.names.variant(point), self.payload(point));
            variants.push(ty.as_ref().map_or(code!(#variant), |ty| code!(#variant(#ty))));
            // What is matched together is numbered together, which makes one range check of two.
            let twins =
                if self.machine.is_interruptible(point) { &mut variants } else { &mut last };
            let held = self.names.held_variant(point);
            twins.extend(self.has_twin(point).then(|| code!(#held(#ty #mark))));
        }
        code!(#(#variants,)* #(#last,)*)
    }

    pub(super) fn state_methods(&self, region: &Region) -> TokenStream {
        let (stored, mark) = match region.interrupters[..] {
            [] => (code!(), code!(__pleach::Mark::OUTSIDE)),
            _ => (code!(, mark), code!(mark)),
        };
        let marks = self.holders(region).map(|point| match self.machine[point].op {
            Op::Use(Stored { ty, .. }) if !self.has_twin(point) => {
                let pattern = self.point(point, code!(ref run));
                code!(#pattern if <#ty as __pleach::Machine>::is_winding_down(run))
            }
            _ => self.twin(point, code!(_ #stored)),
        });
        let marking =
            self.holders(region).filter(|&point| self.has_twin(point)).map(|point| Case {
                patterns: vec![(point, self.pattern(point, code!(stored)))],
                body: self.twin(point, code!(stored #stored)),
            });
        let marking = self.switch(code!(), marking.collect(), code!(state));
        let methods = code! {
            #[inline]
            const fn is_idle(&self) -> __pleach::bool {
                ::core::matches!(self, Self::Idle)
            }

            #[inline]
            fn mark(&self) -> __pleach::Mark {
                match *self { #(#marks => #mark,)* _ => __pleach::Mark::NONE }
            }

            #[inline]
            fn hold(&mut self, mark: __pleach::Mark) {
                let state = __pleach::replace(self, Self::Idle);
                *self = #marking;
            }
        };
        self.implement(&self.state(region.root), methods)
    }
}
