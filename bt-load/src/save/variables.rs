//! The interpreter's words as the numbers of a save.

use std::time::Duration;

use pleach_interpreter::{Value, has_bit, note_result, put_bit};
use pleach_machine::machine::Usage;
use pleach_runtime::Wake;
use pleach_runtime::private::{Deadline, Watch};
use pleach_save::private::{Plain, Words};

/// Lends the words of a variable as what a compiled tree has for it.
pub fn lend(usage: Usage, words: &mut [u32], visit: impl FnOnce(&mut dyn Plain)) {
    fn typed<T: Value + Plain>(words: &mut [u32], visit: impl FnOnce(&mut dyn Plain)) {
        let mut value = <T as Value>::read(words);
        visit(&mut value);
        Value::write(value, words);
    }

    match usage {
        Usage::Attempts(_) | Usage::Round | Usage::Rounds(_) | Usage::Next(_) => {
            typed::<u32>(words, visit)
        }
        Usage::Successes(_) | Usage::Failures(_) | Usage::Chosen(_) => typed::<u32>(words, visit),
        Usage::Verdict | Usage::Result => typed::<Option<bool>>(words, visit),
        Usage::HasActed | Usage::IsFresh | Usage::IsStale | Usage::HasEvent | Usage::HasFailed => {
            typed::<bool>(words, visit)
        }
        Usage::Deadline | Usage::ReadyAt => typed::<Deadline>(words, visit),
        Usage::Length => typed::<Duration>(words, visit),
        Usage::Wake => typed::<Wake>(words, visit),
        Usage::Watch => typed::<Watch>(words, visit),
        Usage::Tally(children) => visit(&mut Tally { words, children }),
        // The last two are the user's values, and nothing in XML has the others.
        Usage::Place
        | Usage::Bound
        | Usage::Arm
        | Usage::Parameters
        | Usage::Memory(_)
        | Usage::Control => {}
    }
}

struct Tally<'a> {
    words: &'a mut [u32],
    children: usize,
}

impl Plain for Tally<'_> {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        let has = |bit| has_bit(&self.words[1..], bit);
        (0..self.children)
            .for_each(|child| Plain::write(&has(2 * child).then(|| has(2 * child + 1)), put));
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        self.words.fill(0);
        for child in 0..self.children {
            let mut result = None::<bool>;
            Plain::read(&mut result, words)?;
            result
                .into_iter()
                .for_each(|has_succeeded| note_result(self.words, child, has_succeeded));
        }
        Some(())
    }
}

/// The variable of a control that runs: the host's word, its result, and the children that it last ticked.
/// The bit after those says whether one has stopped.
pub struct Progress<'a> {
    pub words: &'a mut [u32],
    pub children: usize,
}

impl Plain for Progress<'_> {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        let has = |bit| has_bit(&self.words[2..], bit);
        put(self.words[1]);
        put(has(self.children).into());
        (0..self.children).filter(|&child| has(child)).for_each(|child| put(child as u32));
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        self.words[1] = words.next().filter(|&result| result <= 2)?;
        let ticked = &mut self.words[2..];
        put_bit(ticked, self.children, words.next()? != 0);
        words.for_each(|child| put_bit(ticked, (child as usize).min(self.children), true));
        Some(())
    }
}
