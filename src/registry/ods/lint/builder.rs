//! Checks the custom builders of an op, a type or an attribute.

use super::finding::{Finding, Spot, brief};
use super::member::is_led_by;
use crate::registry::checks::DEFINITION;
use crate::registry::ods::{flag, records, text};
use crate::tablegen::Record;

#[derive(Default)]
struct Parameters<'a> {
    /// Their C++ types.
    types: Vec<&'a str>,
    /// How many of the first have no default.
    required: usize,
    infers_context: bool,
}

/// `default` has the C++ types that a generated builder takes.
pub fn check<'a>(record: Record<'a>, default: Option<Vec<&'a str>>, found: &mut Vec<Finding>) {
    let default =
        default.map(|types| Parameters { required: types.len(), types, infers_context: false });
    let mut earlier = Vec::new();
    for (index, builder) in records(record, "builders").enumerate() {
        let own = match parameters(builder) {
            Ok(own) => own,
            Err((position, message)) => {
                let path = [index].into_iter().chain(position).collect();
                found.push(Finding::new(&DEFINITION, Spot::Value("builders", path), message));
                continue;
            }
        };
        let covers = |other: &Parameters<'_>| {
            other.infers_context == own.infers_context
                && other.types.starts_with(&own.types)
                && other.required <= own.types.len()
        };
        let rival = match () {
            _ if earlier.iter().any(covers) => Some("an earlier one"),
            _ => default.iter().any(covers).then_some("the default one"),
        };
        if let Some(rival) = rival {
            let message = format!("builder {} takes the same arguments as {rival}", index + 1);
            found.push(
                Finding::new(&DEFINITION, Spot::Record, message)
                    .related(Spot::Field("builders"), "the builders"),
            );
        }
        earlier.push(own);
    }
}

/// An error has the position of the parameter that it is about.
fn parameters(builder: Record<'_>) -> Result<Parameters<'_>, (Option<usize>, String)> {
    let dag = builder.get("dagParams");
    if builder.has_field("dagParams") && !is_led_by(dag, "ins") {
        return Err((None, "expected `(ins ...)` for the parameters of a builder".to_owned()));
    }
    let infers_context = flag(builder, "hasInferredContextParam");
    let mut own = Parameters { infers_context, ..Parameters::default() };
    for (position, (_, value)) in dag.dag_args().enumerate() {
        let argument = value.as_record().filter(|it| it.is_a("CArg"));
        let Some(ty) = value.as_str().or(argument.map(|it| text(it, "type"))) else {
            let message =
                format!("expected a C++ type in a string or a `CArg`, found {}", brief(value));
            return Err((Some(position), message));
        };
        if argument.is_none_or(|it| text(it, "defaultValue").is_empty()) {
            if own.required < position {
                let message = "this parameter needs a default, since one before it has one";
                return Err((Some(position), message.to_owned()));
            }
            own.required += 1;
        }
        own.types.push(ty);
    }
    Ok(own)
}
