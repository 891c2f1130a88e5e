//! The hashes by which a node is known after an edit. Saved trees hold them, so they never change.

#[derive(Clone, Copy, PartialEq)]
pub enum Omit {
    Nothing,
    /// Also those within strings.
    Numbers,
    Literals,
}

impl Omit {
    pub const EACH: [Self; 3] = [Self::Nothing, Self::Numbers, Self::Literals];
}

/// The source of an element of XML.
pub fn element(source: &str, omit: Omit) -> String {
    if omit == Omit::Nothing || attributes(source).next().is_none() {
        return source.to_owned();
    }
    // The order of attributes means nothing.
    let mut named = Vec::from_iter(
        attributes(source).map(|(name, value)| (name.rsplit(' ').next().unwrap_or(name), value)),
    );
    named.sort_unstable();
    let mut spelling = source.split(' ').next().unwrap_or_default().to_owned();
    // A key, a script or the name of a subtree is more than a literal.
    for (name, value) in named {
        spelling += &format!("\"{name}=");
        match name {
            _ if value.starts_with('{') => spelling += value,
            "ID" => spelling += value,
            "code" if omit == Omit::Literals => literal(value, Omit::Numbers, &mut spelling),
            _ => literal(value, omit, &mut spelling),
        }
    }
    spelling
}

/// Writes a literal, with a `%` for what is omitted.
pub fn literal(text: &str, omit: Omit, to: &mut String) {
    let is_number = text.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit());
    match omit {
        Omit::Nothing => to.push_str(text),
        Omit::Numbers if !is_number => text.chars().for_each(|letter| match letter {
            '0'..='9' | '.' if to.ends_with('%') => {}
            '0'..='9' => to.push('%'),
            _ => to.push(letter),
        }),
        Omit::Numbers | Omit::Literals => {
            to.truncate(to.trim_end_matches('-').len());
            to.push('%');
        }
    }
}

/// What stands before each `="` of an element's text, and the value that follows.
pub fn attributes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (name, after) = rest.split_once("=\"")?;
        let value;
        (value, rest) = after.split_once('"').unwrap_or((after, ""));
        Some((name, value))
    })
}

/// A hash, in the digits of base64url.
pub fn digits(text: impl Iterator<Item = u8>, count: u32, to: &mut String) {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    // The last bytes have not yet reached FNV's upper bits.
    let hash = fnv(text).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    to.extend(
        (1..=count).map(|place| char::from(DIGITS[(hash >> (64 - 6 * place)) as usize % 64])),
    );
}

/// FNV-1a.
pub fn fnv(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// The spelling of a loop, less the end of a range, which does not change the items before it.
pub fn items(mut spelling: String) -> String {
    let is_end = |it: &usize| spelling[it + 2..].find(['(', ')']) == Some(spelling.len() - it - 3);
    let end = spelling.rfind("..").filter(|&it| spelling.len() > it + 2).filter(is_end);
    spelling.truncate(end.unwrap_or(spelling.len()));
    spelling
}

/// The constants that a `SubTree` gives to keys, as one text.
pub fn listed<'a>(constants: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    constants.map(|(key, text)| format!("{key}={text}\n")).collect()
}
