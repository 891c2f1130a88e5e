//! What an idle subtree or a handed child tells the nodes around it, so that those can sleep.
//!
//! These expressions see `memory`, and the outlooks of the tree's own `children`.

use pleach_machine::machine::{LaneId, ReadyAt, VariableId, Wake};
use proc_macro2::TokenStream;

use super::emitter::{Emitter, index};

impl Emitter<'_> {
    /// That of the whole tree, unless it is plain.
    pub fn own_outlook(&self) -> Option<TokenStream> {
        let machine = &self.plan.machine;
        let ready_at = machine.readiness.as_ref().map_or(ReadyAt::Unknown, |it| it.ready_at);
        self.outlook(ready_at, LaneId::ROOT)
    }

    pub fn outlook_of_lane(&self, lane: LaneId) -> TokenStream {
        let outlook = self.outlook(self.plan.machine.lanes[lane].ready_at, lane);
        outlook.unwrap_or_else(|| code!(__pleach::Outlook::PLAIN))
    }

    fn outlook(&self, ready_at: ReadyAt, lane: LaneId) -> Option<TokenStream> {
        let listener = self.plan.machine.lanes[lane].listener.as_ref();
        let wake = match (ready_at, listener.map_or(&[][..], |it| &it.needs)) {
            (ReadyAt::Unknown, []) => return None,
            (ReadyAt::Subtree(memory), [Wake::Subtree(_)]) => {
                return Some(self.outlook_of_subtree(memory));
            }
            (_, []) => code!(__pleach::Wake::NEVER),
            (_, needs) if needs.contains(&Wake::Poll) => code!(__pleach::Wake::POLL),
            (_, [only]) => self.listening(only),
            (_, needs) => {
                let wakes = needs.iter().map(|need| self.listening(need));
                code!(__pleach::Outlook::soonest([#(#wakes),*]))
            }
        };
        let ready_at = self.ready_at(ready_at, true);
        Some(code!(__pleach::Outlook { ready_at: #ready_at, wake: #wake }))
    }

    fn outlook_of_subtree(&self, memory: VariableId) -> TokenStream {
        let row = self.plan.machine.variables[memory].node();
        let lanes = self.plan.machine.lanes.iter().skip(1);
        let handed = lanes.filter(|(_, lane)| self.plan.machine.node(lane.root).parent == row);
        let children = handed.map(|(lane, _)| self.outlook_of_lane(lane));
        let (method, keep, memory) = (
            self.subtree_part(&self.stored(row), "outlook"),
            self.keep_of(memory),
            self.slot(memory),
        );
        code!(#method::<#keep>(&#memory, &[#(#children),*]))
    }

    /// The `Wake` for what a listener needs.
    pub fn listening(&self, need: &Wake) -> TokenStream {
        match *need {
            Wake::Stored(stored) => self.slot(stored.0),
            Wake::Watch(seen, ready_at) => {
                let (seen, ready_at) = (self.slot(seen.0), self.ready_at(ready_at, true));
                code!(#seen.wake(#ready_at))
            }
            Wake::Subtree(memory) => {
                let outlook = self.outlook_of_subtree(memory);
                if self.has_own_clock(self.plan.machine.variables[memory].node()) {
                    code!(__pleach::on_clock(#outlook.wake, false))
                } else {
                    code!(#outlook.wake)
                }
            }
            Wake::Child(position) => {
                let outlook = outlook_of_child(position);
                code!(#outlook.wake)
            }
            _ => code!(__pleach::Wake::POLL),
        }
    }

    /// An `Option<Deadline>`. Whoever `is_outside` cannot know of another clock, and is told to look at once.
    pub fn ready_at(&self, ready_at: ReadyAt, is_outside: bool) -> TokenStream {
        let of = |outlook: TokenStream| code!(#outlook.ready_at);
        match ready_at {
            ReadyAt::Timer(timer) => {
                let timer = self.slot(timer.0);
                code!(__pleach::Some(#timer))
            }
            ReadyAt::Subtree(memory) => of(self.outlook_of_subtree(memory)),
            ReadyAt::Child(position) => of(outlook_of_child(position)),
            ReadyAt::OtherClock(memory) if is_outside => {
                let ready_at = of(self.outlook_of_subtree(memory));
                code!(#ready_at.and(__pleach::Some(__pleach::Deadline::PAST)))
            }
            ReadyAt::OtherClock(_) | ReadyAt::Unknown => code!(__pleach::None),
        }
    }
}

fn outlook_of_child(position: usize) -> TokenStream {
    let position = index(position);
    code!(__pleach::Outlook::of_child(children, #position))
}
