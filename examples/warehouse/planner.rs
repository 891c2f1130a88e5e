//! Stands for a service that knows the stock, and takes its time to answer.

use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    pub name: &'static str,
    /// In metres along the aisle.
    pub shelf: u32,
}

const STOCK: [Item; 4] = [
    Item { name: "bolts", shelf: 4 },
    Item { name: "gasket", shelf: 7 },
    Item { name: "pump", shelf: 12 },
    Item { name: "valve", shelf: 9 },
];

pub struct NotStocked(&'static str);

/// The farthest shelf comes first, so that the robot carries its load the shortest way.
pub async fn plan(names: Vec<&'static str>) -> Result<Vec<Item>, NotStocked> {
    tokio::time::sleep(Duration::from_millis(450)).await;
    let find = |name| STOCK.into_iter().find(|item| item.name == name).ok_or(NotStocked(name));
    let mut route = names.into_iter().map(find).collect::<Result<Vec<_>, _>>()?;
    route.sort_by_key(|item| Reverse(item.shelf));
    Ok(route)
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {} m", self.name, self.shelf)
    }
}

impl fmt::Display for NotStocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no shelf has a {}", self.0)
    }
}
