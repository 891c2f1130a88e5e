//! An `@` node that may do anything: any commands to any children, and then any reply.

use pleach_runtime::shape::NodeId;
use pleach_runtime::{Children, Status};

use super::explorer::Explorer;
use super::journal::{Entry, Fact, latest};
use crate::assumption::Steering;
use crate::link::PartId;
use crate::stage::{Act, Branches, Reply};

/// What an `@` node can do to a child.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Command {
    Tick,
    Halt,
    WindDown,
    Reset,
}

impl Explorer<'_> {
    /// Each child is a part, so the states in which those were left say all that the commands have
    /// done. The journal has only that, and so the ways come to an end.
    pub fn steer_anyhow(&self, node: NodeId, act: Act, branches: Branches<'_>) -> Reply {
        let freedom = &self.setting.freedoms[node.index()];
        if let Steering::InOrder(goes_on) = freedom.steering {
            return if act == Act::Tick { branches.in_order(goes_on) } else { Status::Running }
                .into();
        }
        let children = branches.children;
        let start = self.way.borrow().journal.entries.len();
        let mut histories = vec![Vec::new(); children.len()];
        loop {
            let commands = self.commands(node, act, children);
            let answer = self.pick(node, freedom.replies.len() + commands.len());
            let Some(position) = answer.checked_sub(freedom.replies.len()) else {
                return freedom.replies[answer];
            };
            let (index, command) = commands[position];
            let before = self.way.borrow().journal.entries.len();
            match command {
                Command::Tick => _ = children.tick(index, &mut ()),
                Command::Halt => children.halt(index, &mut ()),
                Command::WindDown => _ = children.wind_down(index, &mut ()),
                Command::Reset => children.reset(index, &mut ()),
            }

            let entries = &mut self.way.borrow_mut().journal.entries;
            let history: &mut Vec<Entry> = &mut histories[index];
            history.extend(entries.drain(before..));
            history.push(Entry { node, fact: Fact::Commanded(index as u16, command) });
            // Whether a child has had its tick, or been wound down, matters only while it holds.
            let holds = children.holds(index);
            history.retain(|entry| match entry.fact {
                Fact::Commanded(_, command) => command == Command::Reset || holds,
                _ => true,
            });
            *history = latest(history);
            entries.truncate(start);
            entries.extend(histories.iter().flatten());
        }
    }

    /// Those that could make a difference.
    fn commands(
        &self,
        node: NodeId,
        act: Act,
        children: &dyn Children<()>,
    ) -> Vec<(usize, Command)> {
        let setting = self.setting;
        let freedom = &setting.freedoms[node.index()];
        let running = (0..children.len()).filter(|&index| children.is_running(index)).count();
        let mut commands = Vec::new();
        for (index, &part) in setting.parts_below[node.index()].iter().enumerate() {
            // Whatever a child could show the outside, the node can show by itself.
            if setting.reduces && freedom.is_whole() && !self.matters(part) {
                continue;
            }
            let is_running = children.is_running(index);
            let has_turn =
                freedom.steering != Steering::OneAtATime || running == usize::from(is_running);
            let may_remember =
                setting.remembers[part].get() || setting.layout.parts[part].takes_children();
            let options = [
                (Command::Tick, act == Act::Tick && has_turn),
                (Command::Halt, is_running),
                (Command::WindDown, is_running),
                (Command::Reset, may_remember),
            ];
            commands.extend(options.into_iter().filter(|it| it.1).map(|it| (index, it.0)));
        }
        commands
    }

    fn matters(&self, part: PartId) -> bool {
        let (setting, child) = (self.setting, self.setting.layout.parts[part].first);
        // What a `Child` remembers may show where it occurs again.
        *setting.matters[part].get_or_init(|| {
            let mut named = setting.monitor.named().chain(setting.plan.touching.keys().copied());
            named.any(|named| setting.layout.encloses(child, named))
                || setting.monitor.is_within_a(child)
                || setting.subject.is_some()
                || setting.layout.parts[part].takes_children() && setting.handed_may_remember(child)
        })
    }
}
