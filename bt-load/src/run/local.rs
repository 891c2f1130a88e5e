//! The parts and the keys of a tree that stays on its thread, behind the same `dyn`s as any other's.

use std::any::Any;

use erased_serde::Deserializer;
use pleach_interpreter::Posture;
use pleach_machine::tree::Row;
use pleach_runtime::observe::Description;
use pleach_runtime::private::{Command, Deadline, FullStatus, Mark};
use pleach_runtime::{End, Pass, Status, Wake};
use pleach_save::private::{AnyLoader, AnySaver, Node};
use pleach_xml::private::{Fault, Literal, Value};
use send_wrapper::SendWrapper;

use super::keys::{AnyKey, Keys};
use super::values::{Portion, Saved};
use super::wires::Reloaded;
use super::{Eye, Part, Stepper};
use crate::Borrows;

macro_rules! forward {
    ($(fn $name:ident($this:ident: $receiver:ty $(, $argument:ident: $ty:ty)*) $(-> $output:ty)?;)*) => {$(
        fn $name($this: $receiver $(, $argument: $ty)*) $(-> $output)? {
            T::$name($this $(, $argument)*)
        }
    )*};
}

impl<F: Borrows, T: Part<F>> Part<F> for SendWrapper<T> {
    forward! {
        fn start(self: &mut Self, keys: &mut Keys, cx: &mut F::For<'_>) -> Result<(), Fault>;
        fn wake(self: &Self) -> Option<Wake>;
        fn end(self: &mut Self, keys: &mut Keys, cx: &mut F::For<'_>, how: End, eye: Option<&Eye<'_>>, row: Row);
        fn holds(self: &Self) -> bool;
        fn forget(self: &mut Self);
        fn tick(self: &mut Self, keys: &mut Keys, cx: &mut F::For<'_>) -> Status;
        fn tick_observed(self: &mut Self, keys: &mut Keys, cx: &mut F::For<'_>, eye: &Eye<'_>, row: Row) -> Status;
        fn pass(self: &mut Self, keys: &mut Keys, cx: &mut F::For<'_>, pass: Pass, eye: Option<&Eye<'_>>, row: Row) -> Option<End>;
        fn stepper(self: &Self) -> Option<Stepper<F>>;
        fn exchange(self: &mut Self, keys: &mut Keys, node: &mut dyn Any) -> bool;
        fn has_acted(self: &mut Self) -> bool;
        fn call(self: &mut Self, command: Command, cx: &mut F::For<'_>, eye: Option<Eye<'_>>) -> FullStatus;
        fn posture(self: &Self) -> Posture;
        fn ready_at(self: &Self) -> Option<Deadline>;
        fn report(self: &Self, eye: Eye<'_>);
        fn as_any(self: &mut Self) -> &mut dyn Any;
        fn written(self: &mut Self, keys: &mut Keys) -> Option<(Box<dyn Any>, bool)>;
        fn can_be_saved(self: &Self) -> bool;
        fn remembers(self: &Self) -> bool;
        fn is_stale(self: &Self) -> bool;
        fn set_stale(self: &mut Self, is_stale: bool);
        fn refill(self: &mut Self, keys: &Keys);
        fn save(self: &Self, portion: Portion) -> Option<Saved<'_>>;
        fn load(self: &mut Self, portion: Portion, from: &mut dyn Deserializer<'_>) -> erased_serde::Result<()>;
        fn save_nodes(self: &Self, saver: &mut AnySaver<'_, '_>, user: Node, mark: Option<Mark>);
        fn load_nodes(self: &mut Self, loader: &mut AnyLoader<'_, '_, '_>, user: Node, is_running: bool);
        fn adopt(self: &mut Self, portion: Portion, old: &mut dyn Any, reloaded: &Reloaded<'_>) -> bool;
    }
}

impl<T: AnyKey> AnyKey for SendWrapper<T> {
    forward! {
        fn count(self: &Self) -> u32;
        fn count_mut(self: &mut Self) -> &mut u32;
        fn get(self: &Self) -> Option<&dyn Any>;
        fn unset(self: &mut Self);
        fn value(self: &Self) -> Option<Value<'_>>;
        fn set_value(self: &mut Self, value: Value<'_>) -> Option<()>;
        fn parse(self: &mut Self, literal: &Literal) -> Option<()>;
        fn copy_from(self: &mut Self, source: &dyn AnyKey) -> Option<()>;
        fn swap(self: &mut Self, other: &mut dyn AnyKey) -> Option<()>;
        fn as_any(self: &mut Self) -> &mut dyn Any;
        fn save(self: &Self) -> Option<Saved<'_>>;
        fn load(self: &mut Self, from: &mut dyn Deserializer<'_>) -> erased_serde::Result<()>;
        fn equals(self: &Self, other: &dyn Any) -> Option<bool>;
        fn next_item(self: &mut Self, round: u32) -> Option<Value<'_>>;
        fn show(self: &Self, description: &mut Description<'_>, port: Option<&str>, name: &str);
    }
}
