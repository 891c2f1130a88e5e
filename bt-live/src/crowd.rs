use std::fmt::{Display, Write};
use std::iter;

use pleach_observe::private::Printable;
use tokio::sync::mpsc;

use crate::Server;
use crate::Watcher;
use crate::directory::{Arrival, Question};
use crate::listing::Listing;

/// How many questions may wait for the program.
const MOST_QUESTIONS: usize = 16;

/// Many trees, such as a game's agents, of which only those that a page picks are observed.
///
/// ```
/// # use pleach::observe::live::{Server, Watcher};
/// # pleach::tree! { tree Wander(_cx: &mut ()) { Running } }
/// struct Agent { tree: Wander, watcher: Option<Watcher> }
///
/// # let server = Server::bind("127.0.0.1:0")?;
/// # let mut agents = vec![Agent { tree: Wander::new(), watcher: None }];
/// let mut crowd = server.crowd();
///
/// // In each frame:
/// for (index, watcher) in crowd.offer((0..agents.len()).map(|index| (index, index))) {
///     agents[index].watcher.get_or_insert(watcher);
/// }
/// for agent in &mut agents {
///     agent.watcher.take_if(|watcher| !watcher.is_wanted());
///     match &mut agent.watcher {
///         Some(watcher) => agent.tree.tick_observed(&mut (), watcher),
///         None => agent.tree.tick(&mut ()),
///     };
/// }
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug)]
pub struct Crowd {
    questions: mpsc::Receiver<Question>,
    server: Server,
}

impl Crowd {
    pub(crate) fn new(server: Server) -> Self {
        let (sender, questions) = mpsc::channel(MOST_QUESTIONS);
        server.announce(Arrival::Crowd(sender));
        Self { questions, server }
    }

    /// Answers pages that are listing or picking trees, and gives a watcher for each that was
    /// picked. Call it often, with a key of your own and a unique name for each member.
    ///
    /// Unless a page has asked, it does not look at `members`.
    pub fn offer<K>(
        &mut self,
        members: impl IntoIterator<Item = (K, impl Display)>,
    ) -> Vec<(K, Watcher)> {
        if self.questions.is_empty() {
            return Vec::new();
        }
        let (mut wanted, mut lists) = (Vec::new(), Vec::new());
        for question in iter::from_fn(|| self.questions.try_recv().ok()) {
            match question {
                // A page goes on asking until it has the answer.
                Question::Watch(name) if self.server.registry.is_claimed(&name) => {}
                Question::Watch(name) => wanted.push(name),
                Question::Names(text, reply) => lists.push((Listing::new(&text), reply)),
            }
        }

        let (mut picked, mut name) = (Vec::new(), String::new());
        for (key, member) in members {
            name.clear();
            _ = write!(name, "{}", Printable(&member));
            if wanted.contains(&name) {
                wanted.retain(|other| *other != name);
                picked.push((key, Watcher::new(self.server.clone(), &name)));
            }
            lists.iter_mut().for_each(|(listing, _)| listing.consider(&name));
            if wanted.is_empty() && lists.iter().all(|(listing, _)| listing.is_complete()) {
                break;
            }
        }
        lists.into_iter().for_each(|(listing, reply)| _ = reply.send(listing.into_names()));
        picked
    }
}
