//! A profile among the others of its install.

pub mod not_inherited;
pub mod profile_conflict;

use crate::lint::placed::Findings;

pub fn check(findings: &mut Findings) {
    if findings.effective.home.has_siblings() {
        profile_conflict::check(findings);
        findings.report(not_inherited::model(findings));
    }
}
