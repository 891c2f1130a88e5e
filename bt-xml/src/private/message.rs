//! Text in constants, which cannot format.

const CAPACITY: usize = 2048;
/// Longer names are not compared.
const LONGEST_NAME: usize = 64;

pub struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Message {
    pub const fn new(parts: &[&str]) -> Self {
        Self { bytes: [0; CAPACITY], len: 0 }.and(parts)
    }

    /// Leaves out a part that has no room.
    pub const fn and(mut self, mut parts: &[&str]) -> Self {
        while let [part, rest @ ..] = parts {
            let free = self.bytes.split_at_mut(self.len).1;
            if let Some((room, _)) = free.split_at_mut_checked(part.len()) {
                room.copy_from_slice(part.as_bytes());
                self.len += part.len();
            }
            parts = rest;
        }
        self
    }

    pub const fn and_number(self, number: usize) -> Self {
        let digit = "0123456789".split_at(number % 10).1.split_at(1).0;
        if number < 10 { self } else { self.and_number(number / 10) }.and(&[digit])
    }

    /// Fails the constant that is being evaluated.
    #[track_caller]
    pub const fn refuse(&self) -> ! {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => panic!("{}", text),
            Err(_) => unreachable!(),
        }
    }
}

pub const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([first, a_rest @ ..], [second, b_rest @ ..]) = (a, b) {
        if *first != *second {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}

/// The Levenshtein distance, whatever the case.
pub const fn distance(a: &str, b: &str) -> usize {
    const fn least(a: usize, b: usize) -> usize {
        if a < b { a } else { b }
    }

    let (a, b) = (a.as_bytes(), b.as_bytes());
    if a.len() > LONGEST_NAME || b.len() > LONGEST_NAME {
        return usize::MAX;
    }
    let (mut above, mut i) = ([0; LONGEST_NAME + 1], 0);
    while i <= a.len() {
        let (mut row, mut j) = ([i; LONGEST_NAME + 1], 1);
        while j <= b.len() {
            row[j] = row[j - 1] + 1;
            if i > 0 {
                let differs = !a[i - 1].eq_ignore_ascii_case(&b[j - 1]);
                row[j] = least(row[j], least(above[j] + 1, above[j - 1] + differs as usize));
            }
            j += 1;
        }
        (above, i) = (row, i + 1);
    }
    above[b.len()]
}
