//! The stages as a whole, called as the macros call them.

mod fuzz;
mod limits;
mod mistakes;
mod mutate;
mod snapshots;

use proc_macro2::TokenStream;

use crate::compile::compile;
use crate::parse::Language;

/// Runs `work` with the stack that rustc gives a macro.
fn on_rustc_stack<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(work).unwrap();
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn expand(source: &str, language: Language) -> TokenStream {
    compile(source.parse().unwrap(), language)
}
