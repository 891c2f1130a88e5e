//! Lengths of time, as files write them.

use core::time::Duration;

use crate::private::names::same;

const MILLISECOND: u128 = 1_000_000;
const SECOND: u128 = 1_000 * MILLISECOND;
const UNITS: [(&str, u128); 6] = [
    ("ns", 1),
    ("us", 1_000),
    ("ms", MILLISECOND),
    ("s", SECOND),
    ("min", 60 * SECOND),
    ("h", 3_600 * SECOND),
];

/// Reads a `Duration` whose bare numbers are seconds, for a port: `#[input(parse = seconds)]`.
///
/// ```
/// # use core::time::Duration;
/// assert_eq!(pleach_xml::seconds("1.5"), Some(Duration::from_millis(1500)));
/// assert_eq!(pleach_xml::seconds("20ms"), Some(Duration::from_millis(20)));
/// ```
pub fn seconds(text: &str) -> Option<Duration> {
    parse(text, Some("s"))
}

/// Reads a `Duration` whose bare numbers are milliseconds, for a port: `#[input(parse = milliseconds)]`.
///
/// ```
/// # use core::time::Duration;
/// assert_eq!(pleach_xml::milliseconds("20"), Some(Duration::from_millis(20)));
/// ```
pub fn milliseconds(text: &str) -> Option<Duration> {
    parse(text, Some("ms"))
}

/// A number with a unit, or else in the `usual` one. Files write bare numbers both for seconds and for
/// milliseconds, so only the port can say which it is.
pub(crate) const fn parse(text: &str, usual: Option<&str>) -> Option<Duration> {
    let text = text.trim_ascii();
    let (mut digits, mut scale, mut has_digits, mut has_point, mut at) =
        (0_u128, 1_u128, false, false, 0);
    while at < text.len() && at < 24 {
        match text.as_bytes()[at] {
            digit @ b'0'..=b'9' => {
                (digits, has_digits) = (digits * 10 + (digit - b'0') as u128, true);
                scale *= if has_point { 10 } else { 1 };
            }
            b'.' if !has_point => has_point = true,
            _ => break,
        }
        at += 1;
    }
    let unit = match (text.split_at(at).1.trim_ascii_start(), usual) {
        (unit, _) if !unit.is_empty() => unit,
        (_, Some(usual)) => usual,
        (_, None) if digits == 0 => "s",
        (_, None) => return None,
    };
    let mut units = UNITS.as_slice();
    while let [(name, length), others @ ..] = units {
        let nanos = digits * *length / scale;
        if has_digits && same(name, unit) && nanos / SECOND <= u64::MAX as u128 {
            return Some(Duration::new((nanos / SECOND) as u64, (nanos % SECOND) as u32));
        }
        units = others;
    }
    None
}
