//! Compares names, in constants too.

/// Longer names are not compared.
const LONGEST_NAME: usize = 64;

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

/// Whether they are the same but for case and underscores, as `GoHome` and `GO_HOME` are.
pub const fn alike(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    loop {
        (a, b) = match (a, b) {
            ([b'_', rest @ ..], other) | (other, [b'_', rest @ ..]) => (rest, other),
            ([x, a @ ..], [y, b @ ..]) if x.eq_ignore_ascii_case(y) => (a, b),
            _ => return a.is_empty() && b.is_empty(),
        };
    }
}

/// The position of the variant that `name` stands for.
pub const fn variant(variants: &[&str], name: &str) -> Option<usize> {
    let mut index = 0;
    while index < variants.len() {
        if alike(variants[index], name) {
            return Some(index);
        }
        index += 1;
    }
    None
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
