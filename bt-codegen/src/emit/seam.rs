//! The hidden traits through which other trees and the runtime reach this one.

use proc_macro2::TokenStream;

use super::Emitter;
use super::flow::arguments;
use crate::syntax::{Expr, Op};

impl Emitter<'_> {
    pub(super) fn seam(&self) -> TokenStream {
        let context = &self.header.context.ty;
        let (frame, run) = (self.generic(&self.names.frame), self.generic(&self.names.run));
        let memory = self.memory_record(None);
        let (initial, memory) = (self.initial(&memory), self.generic(&memory.name));
        let (shape, cooldown) = (self.tree_shape(), self.root_cooldown().0);
        let machine = self.implement_for_tree(code!(__pleach::Machine), code! {
            type Run = #run;
            type Memory = #memory;

            const MEMORY: Self::Memory = #initial;
            const SHAPE: &'static __pleach::Shape = #shape;

            #[inline]
            fn into_run(self) -> Self::Run {
                self.__run
            }

            #[inline]
            fn parts(&self) -> (&Self::Run, &Self::Memory) {
                (&self.__run, &self.__memory)
            }

            #[inline]
            fn parts_mut(&mut self) -> (&mut Self::Run, &mut Self::Memory) {
                (&mut self.__run, &mut self.__memory)
            }

            #[inline]
            fn is_running(run: &Self::Run) -> __pleach::bool {
                !run.state.is_idle()
            }

            #[inline]
            fn is_winding_down(run: &Self::Run) -> __pleach::bool {
                run.state.mark() == __pleach::Mark::OUTSIDE
            }

            #[inline]
            fn holds(run: &Self::Run, memory: &Self::Memory) -> __pleach::bool {
                run.frame.holds(&run.state, memory)
            }

            #[inline]
            fn wake(run: &Self::Run, memory: &Self::Memory) -> __pleach::Wake {
                if run.state.is_idle() { __pleach::Wake::POLL } else { run.frame.wake(&run.state, memory) }
            }

            fn report(run: &Self::Run, probe: &mut impl __pleach::Probe) {
                <#frame>::report(&run.state, probe);
            }

            #[inline]
            fn cooldown(memory: &Self::Memory) -> __pleach::Option<__pleach::Deadline> {
                #cooldown
            }
        });
        let subtree = self.implement_for_tree(code!(__pleach::Subtree<#context>), code! {
            #[inline(always)]
            fn call(
                call: __pleach::Call<'_, Self::Run>,
                memory: &mut Self::Memory,
                cx: &mut #context,
                probe: &mut impl __pleach::Probe,
            ) -> __pleach::Status {
                match call {
                    __pleach::Call::Tick(run) => run.frame.tick(&mut run.state, memory, cx, probe),
                    __pleach::Call::WindDown(run) => run.frame.wind_down(&mut run.state, memory, cx, probe),
                    __pleach::Call::Stop(run, pass, by) => {
                        run.frame.stop(&mut run.state, memory, cx, probe, __pleach::Stop::outside(pass, by));
                        __pleach::Status::Failure
                    }
                    __pleach::Call::IsReady => __pleach::Status::from(<#frame>::is_ready(memory, cx, probe)),
                }
            }
        });
        code!(#machine #subtree)
    }

    /// The frame's methods that only the root has.
    pub(super) fn root_methods(&self) -> TokenStream {
        let (parameters, arguments, surroundings) =
            (self.parameters(0), arguments(), self.surroundings(0));
        let is_ready = self.root_cooldown().1;
        code! {
            #[inline]
            fn wind_down(#parameters) -> __pleach::Status {
                let stop = __pleach::Stop::outside(__pleach::Pass::Halt, __pleach::None);
                match self.interrupt(#arguments, stop, false) {
                    __pleach::Interruption::Holding => __pleach::Status::Running,
                    _ => __pleach::Status::Failure,
                }
            }

            #[inline]
            fn is_ready(#surroundings) -> __pleach::bool {
                #is_ready
            }
        }
    }

    /// When the root's cooldown ends, and whether it has, for a guard in another tree.
    ///
    /// An idle subtree has no frame. That is no loss unless its root is a `use` whose `with` needs
    /// the parameters, and such a tree counts as having no cooldown.
    fn root_cooldown(&self) -> (TokenStream, TokenStream) {
        let Op::Use(subtree) = self.machine[0].op else {
            return (self.cooldown_end(0), self.is_ready(0));
        };
        let needs_frame = |with: &Expr| {
            self.header.parameters.iter().any(|parameter| with.mentions(&parameter.name))
        };
        if subtree.with.as_ref().is_some_and(needs_frame) {
            return (code!(__pleach::None), code!(true));
        }
        let (memory, called) = (self.names.field(0), self.called(subtree, None));
        let is_ready = code! {
            let (call, memory) = (__pleach::Call::IsReady, &mut memory.#memory);
            let status = #called;
            status == __pleach::Status::Success
        };
        (self.cooldown_end(0), is_ready)
    }
}
