/// Implements each method of `Observer` between `begin` and `end` by calling it on a field.
macro_rules! forward_reports {
    ($field:ident) => {
        #[inline]
        fn time(&mut self, now: core::time::Duration) {
            self.$field.time(now);
        }

        #[inline]
        fn event(
            &mut self,
            node: pleach_runtime::shape::NodeId,
            event: pleach_runtime::observe::Event,
        ) {
            self.$field.event(node, event);
        }

        fn label(&mut self, node: pleach_runtime::shape::NodeId, text: &dyn core::fmt::Display) {
            self.$field.label(node, text);
        }

        fn note(&mut self, node: pleach_runtime::shape::NodeId, text: &dyn core::fmt::Display) {
            self.$field.note(node, text);
        }

        fn reason(&mut self, node: pleach_runtime::shape::NodeId, text: &dyn core::fmt::Display) {
            self.$field.reason(node, text);
        }

        fn value(
            &mut self,
            node: pleach_runtime::shape::NodeId,
            name: &str,
            it: &dyn core::fmt::Display,
        ) {
            self.$field.value(node, name, it);
        }

        fn cause(
            &mut self,
            node: pleach_runtime::shape::NodeId,
            cause: pleach_runtime::observe::Cause,
        ) {
            self.$field.cause(node, cause);
        }
    };
}

pub(crate) use forward_reports;
