//! The names that a page offers for a text that is typed.

/// How many names a page lists. The rest are found by typing more.
pub(crate) const MOST_NAMES: usize = 200;

pub(crate) struct Listing {
    /// In lower case.
    text: String,
    /// Names that are the text, and names that only contain it.
    exact: Vec<String>,
    others: Vec<String>,
}

impl Listing {
    pub(crate) fn new(text: &str) -> Self {
        Self { text: text.trim().to_lowercase(), exact: Vec::new(), others: Vec::new() }
    }

    pub(crate) fn consider(&mut self, name: &str) {
        let lower = name.to_lowercase();
        let list = if lower == self.text { &mut self.exact } else { &mut self.others };
        // One name too many tells the page that there are more.
        let has_room = list.len() <= MOST_NAMES;
        if has_room && lower.contains(&self.text) && !list.iter().any(|known| known == name) {
            list.push(name.into());
        }
    }

    /// Whether no further name can change it. The exact one may be the last of a crowd.
    pub(crate) fn is_complete(&self) -> bool {
        self.others.len() > MOST_NAMES && (self.text.is_empty() || !self.exact.is_empty())
    }

    pub(crate) fn into_names(self) -> Vec<String> {
        [self.exact, self.others].concat()
    }
}
