//! Passes that are named in the IR itself. The tool parses the file whatever they are, so their
//! mistakes are warnings.

use super::anchors::Place;
use super::{Analysis, CURSOR, Checker, Environment, Expected, Mapped, Prefix, Text, Tool};
use crate::base::Severity;
use crate::registry::pass::Passes;

pub(crate) enum Embedded {
    Pipeline(Mapped),
    /// `options` are spelt as between a pass's braces.
    Pass {
        name: Mapped,
        options: Mapped,
    },
}

impl Embedded {
    /// `is_open` if the tool may have passes that the registry lacks.
    pub(crate) fn check(&self, file: &str, env: &Environment, is_open: bool) -> Analysis {
        let tool = Tool { is_open, root: None };
        let checked = |mapped: &Mapped, check: &dyn Fn(&mut Checker, Text)| {
            let mut checker = Checker::new(env, tool);
            checker.ceiling = Severity::Warning;
            check(&mut checker, Text::new(mapped.as_str()));
            checker.finish().relocated(mapped, file)
        };
        match self {
            Self::Pipeline(pipeline) => checked(pipeline, &|checker, text| checker.pipeline(text)),
            Self::Pass { name, options } => {
                let mut found = checked(name, &|checker, name| _ = checker.resolve(name));
                if let Some(pass) = env.passes.get(name.as_str()) {
                    let place = Place::top(tool).unknown();
                    found.extend(checked(options, &|checker, it| checker.options(pass, it, place)));
                }
                found
            }
        }
    }

    /// What may be written at the [`CURSOR`] in it.
    pub(crate) fn prefix(&self, passes: &Passes) -> Option<Prefix> {
        fn before_cursor(mapped: &Mapped) -> Option<&str> {
            Some(mapped.as_str().split_once(CURSOR)?.0)
        }
        match self {
            Self::Pipeline(pipeline) => Prefix::of_pipeline(before_cursor(pipeline)?, passes),
            Self::Pass { name, options } => match before_cursor(name) {
                Some(typed) => Some(Prefix::new(typed, Expected::Pass)),
                None => Prefix::of_options(name.as_str(), before_cursor(options)?, passes),
            },
        }
    }
}
