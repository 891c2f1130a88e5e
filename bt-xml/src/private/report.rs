//! What an observer is told that only trees from XML have.

use super::fault::Fault;
use pleach_runtime::private::Probe;

/// Gives a fault as the reason for which the node at `row` is about to fail.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn checked<T>(result: Result<T, Fault>, probe: impl Probe, row: u16) -> Option<T> {
    result.map_err(|fault| probe.describe(row, |description| description.reason(fault))).ok()
}
