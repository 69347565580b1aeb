//! Places the errors of a format within its record.

use super::finding::{Finding, Spot};
use super::member::Member;
use crate::registry::checks::FORMAT_VARIABLE;
use crate::registry::format::FormatError;
use crate::registry::format::rules::{self, Signature};
use crate::tablegen::Record;

pub fn check<'a>(
    record: Record<'a>,
    mut signature: Signature<'a>,
    members: &[Member<'a>],
    found: &mut Vec<Finding>,
) {
    let Some(format) = record.get("assemblyFormat").as_str() else { return };
    signature.variables.extend(members.iter().map(|member| member.declared));
    for error in rules::check(format, &signature) {
        let FormatError { check, span, message, suggestion, earlier, variable } = error;
        let member = variable.map(|position| &members[position]);
        // A format has `$a`, and not the declared `$b`: either of the two may be the slip.
        if let (Some(span), Some(member), Some(_)) = (span, member, &suggestion) {
            let (used, name) = (&format[span.range()], member.declared.name);
            let message = format!("this is declared as `${name}`, but the format has `{used}`");
            found.push(Finding::new(check, member.spot(), message));
        }
        let spot = span.map_or(Spot::Record, Spot::Format);
        let mut finding = Finding::new(check, spot.clone(), message).suggesting(suggestion);
        if let Some(earlier) = earlier {
            // Either of the two may be the one to remove.
            if *check == FORMAT_VARIABLE {
                let first = Finding::new(
                    check,
                    Spot::Format(earlier),
                    "this is in the format again further on",
                );
                found.push(first.related(spot, "the later one"));
            }
            finding = finding.related(Spot::Format(earlier), "the earlier one");
        }
        if let Some(member) = member {
            finding = finding.related(member.spot(), "declared here");
        }
        if span.is_none() {
            finding = finding.related(Spot::Field("assemblyFormat"), "the format");
        }
        found.push(finding);
    }
}
