//! All the trees that a server can show.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;
use std::time::Instant;

use tokio::sync::{mpsc, oneshot};

use crate::listing::Listing;
use crate::news::News;
use crate::shown::Shown;

/// How many trees are kept after their watchers have gone.
const MOST_ENDED: usize = 8;

pub(crate) enum Arrival {
    Tree(Box<Shown>),
    Crowd(mpsc::Sender<Question>),
}

/// What a page wants of a crowd.
#[derive(Debug)]
pub(crate) enum Question {
    /// The names that contain this text.
    Names(String, oneshot::Sender<Vec<String>>),
    /// To watch the member of this name.
    Watch(String),
}

pub(crate) struct Directory {
    server: String,
    inbox: Receiver<Arrival>,
    /// Oldest first.
    trees: Vec<Shown>,
    crowds: Vec<mpsc::Sender<Question>>,
    last_read: Option<Instant>,
}

impl Directory {
    pub(crate) fn new(server: String, inbox: Receiver<Arrival>) -> Self {
        Self { server, inbox, trees: Vec::new(), crowds: Vec::new(), last_read: None }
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

    /// A namesake has ended, or the name would not have been free.
    fn add(&mut self, tree: Shown) {
        match self.trees.iter_mut().find(|it| it.name == tree.name) {
            Some(namesake) => tree.succeed(namesake),
            None => self.trees.push(tree),
        }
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
        let mut tree = self.trees.iter_mut().find(|tree| tree.name == name);
        tree.iter_mut().for_each(|tree| tree.catch_up());
        if tree.as_ref().is_none_or(|tree| tree.has_ended()) {
            // A crowd that is behind with its answers will be asked again.
            self.crowds.iter().for_each(|crowd| _ = crowd.try_send(Question::Watch(name.into())));
        }
        tree
    }

    /// For a page that has seen `run` of a tree up to the tick `last`.
    pub(crate) fn news(&mut self, name: Option<&str>, run: &str, last: u64) -> Option<News> {
        let mut news = self.find(name)?.news(run, last);
        news.server.clone_from(&self.server);
        // Trees can share a driver, and a game stops all its agents for a pause of one.
        if news.may_be_held() {
            let mut others = self.trees.iter().filter(|tree| tree.name != news.tree);
            news.holder = others.find_map(Shown::as_holder);
        }
        Some(news)
    }

    /// The watched trees whose names contain `text`, and the crowds' answers to come.
    pub(crate) fn names(&mut self, text: &str) -> (Listing, Vec<oneshot::Receiver<Vec<String>>>) {
        self.admit();
        let mut listing = Listing::new(text);
        self.trees.iter().for_each(|tree| listing.consider(&tree.name));
        let ask = |crowd: &mpsc::Sender<Question>| {
            let (reply, answer) = oneshot::channel();
            crowd.try_send(Question::Names(text.into(), reply)).ok().map(|()| answer)
        };
        (listing, self.crowds.iter().filter_map(ask).collect())
    }
}
