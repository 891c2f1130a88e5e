//! All the trees that a server can show.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;
use std::time::Instant;

use tokio::sync::{mpsc, oneshot};

use crate::shown::Shown;

/// How many trees are kept after their watchers have gone.
const MOST_ENDED: usize = 8;
/// How many names a page lists. The rest are found by typing.
pub(crate) const MOST_NAMES: usize = 200;

pub(crate) enum Arrival {
    Tree(Box<Shown>),
    Crowd(mpsc::Sender<Question>),
}

/// What a page wants of a crowd.
#[derive(Debug)]
pub(crate) enum Question {
    /// The names that contain this text, which is in lower case.
    Names(String, oneshot::Sender<Vec<String>>),
    /// To watch the member of this name.
    Watch(String),
}

pub(crate) struct Directory {
    inbox: Receiver<Arrival>,
    /// Oldest first.
    trees: Vec<Shown>,
    crowds: Vec<mpsc::Sender<Question>>,
    last_read: Option<Instant>,
}

impl Directory {
    pub(crate) fn new(inbox: Receiver<Arrival>) -> Self {
        Self { inbox, trees: Vec::new(), crowds: Vec::new(), last_read: None }
    }

    /// Takes what the program has sent, and says whether it may send more.
    pub(crate) fn catch_up(&mut self) -> bool {
        let is_open = self.admit();
        self.trees.iter_mut().for_each(Shown::catch_up);
        self.crowds.retain(|crowd| !crowd.is_closed());

        let mut ended = self.trees.iter().filter(|tree| tree.has_ended()).count();
        self.trees.retain(|tree| {
            let goes = tree.has_ended() && ended > MOST_ENDED;
            ended -= usize::from(goes);
            !goes
        });
        is_open
    }

    fn admit(&mut self) -> bool {
        loop {
            match self.inbox.try_recv() {
                Ok(Arrival::Tree(tree)) => self.add(*tree),
                Ok(Arrival::Crowd(crowd)) => self.crowds.push(crowd),
                Err(error) => return error == TryRecvError::Empty,
            }
        }
    }

    fn add(&mut self, mut tree: Shown) {
        let name = tree.name.clone();
        for number in 2.. {
            let Some(namesake) = self.trees.iter_mut().find(|it| it.name == tree.name) else {
                break;
            };
            namesake.catch_up();
            if namesake.has_ended() {
                *namesake = tree;
                return;
            }
            tree.name = format!("{name} ({number})");
        }
        self.trees.push(tree);
    }

    /// Whether a page seems to be open.
    pub(crate) fn has_reader(&self) -> bool {
        self.last_read.is_some_and(|time| time.elapsed() < Duration::from_secs(1))
    }

    /// The tree of this name, which the crowds are asked for if it is not being watched. Without
    /// a name, the oldest that is still running or else the newest.
    pub(crate) fn find(&mut self, name: Option<&str>) -> Option<&mut Shown> {
        self.admit();
        self.last_read = Some(Instant::now());
        let Some(name) = name else {
            let running = self.trees.iter().position(|tree| !tree.has_ended());
            let index = running.or(self.trees.len().checked_sub(1))?;
            return self.trees.get_mut(index);
        };
        let tree = self.trees.iter_mut().find(|tree| tree.name == name);
        if tree.as_ref().is_none_or(|tree| tree.has_ended()) {
            // A crowd that is behind with its answers will be asked again.
            self.crowds.iter().for_each(|crowd| _ = crowd.try_send(Question::Watch(name.into())));
        }
        tree
    }

    /// The names of watched trees that contain `text`, and the crowds' answers to come.
    pub(crate) fn names(
        &mut self,
        text: &str,
    ) -> (Vec<String>, Vec<oneshot::Receiver<Vec<String>>>) {
        self.admit();
        let text = text.to_lowercase();
        let names = self.trees.iter().map(|tree| tree.name.clone());
        let ask = |crowd: &mpsc::Sender<Question>| {
            let (reply, answer) = oneshot::channel();
            crowd.try_send(Question::Names(text.clone(), reply)).ok().map(|()| answer)
        };
        let answers = self.crowds.iter().filter_map(ask).collect();
        (names.filter(|name| name.to_lowercase().contains(&text)).collect(), answers)
    }
}
