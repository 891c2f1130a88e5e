/// Implements the methods of `Observer` that only say something, by calling them on a field.
#[doc(hidden)]
#[macro_export]
macro_rules! forward_reports {
    ($field:ident) => {
        $crate::forward_reports! { $field:
            fn time(now: core::time::Duration);
            fn label(node: NodeId, text: &dyn Display);
            fn note(node: NodeId, text: &dyn Display);
            fn reason(node: NodeId, text: &dyn Display);
            fn value(node: NodeId, name: &str, value: &dyn Display);
            fn cause(node: NodeId, cause: pleach_runtime::observe::Cause);
        }
    };
    ($field:ident: $(fn $method:ident($($name:ident: $type:ty),*);)*) => {
        $(#[inline]
        fn $method(&mut self, $($name: $type),*) {
            self.$field.$method($($name),*);
        })*
    };
}
