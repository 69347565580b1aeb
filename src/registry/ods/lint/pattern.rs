//! Checks a declarative rewrite pattern.

use rustc_hash::FxHashMap;

use super::finding::{Finding, Spot, brief};
use super::is_op;
use super::member::is_variable_length;
use crate::base::{Check, suggest};
use crate::registry::checks::{PATTERN, PATTERN_ARGUMENTS, PATTERN_NAME};
use crate::registry::ods::{op_name, undecorated};
use crate::tablegen::{Record, Value};

/// A dag of the pattern, or an argument of one.
#[derive(Clone)]
struct Part<'a> {
    value: Value<'a>,
    /// For a dag, that of its operator.
    name: Option<&'a str>,
    field: &'static str,
    path: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Head<'a> {
    Leaf,
    Op(Record<'a>),
    Native(Record<'a>),
    Directive(&'a str),
    Other,
}

struct Checker<'a, 'f> {
    /// Each name with where it is bound, and whether that is to an operand.
    bound: FxHashMap<&'a str, (Spot, bool)>,
    found: &'f mut Vec<Finding>,
}

pub fn check(pattern: Record<'_>, found: &mut Vec<Finding>) {
    let list = |field| {
        let items = pattern.get(field).items().enumerate();
        items.map(|(index, item)| Part::new(item, None, field, vec![index])).collect::<Vec<_>>()
    };
    let source = Part::new(pattern.get("sourcePattern"), None, "sourcePattern", Vec::new());
    let mut checker = Checker { bound: FxHashMap::default(), found };
    let Head::Op(root) = source.head() else {
        return checker.report(
            &PATTERN,
            &source,
            "expected an op at the root of the source pattern",
        );
    };
    checker.matched(&source);
    let is_source_sound = checker.found.is_empty();
    if is_source_sound {
        list("constraints").iter().for_each(|constraint| checker.constraint(constraint));
    }
    let results = list("resultPatterns");
    let built = [results.clone(), list("supplementalPatterns")].concat();
    built.iter().for_each(|part| checker.bind_built(part));
    // What a broken source pattern was meant to bind is unknown.
    if is_source_sound {
        built.iter().for_each(|part| checker.built(part));
    }
    if checker.found.is_empty() {
        checker.replacement(root, &results);
    }
    let benefit = Part::new(pattern.get("benefitDelta"), None, "benefitDelta", Vec::new());
    let is_number = matches!(&benefit.arguments()[..], [only] if only.value.as_int().is_some());
    if !is_number && benefit.value.dag_operator().is_some() {
        checker.report(&PATTERN, &benefit, "`addBenefit` takes one integer");
    }
}

impl<'a> Part<'a> {
    fn new(value: Value<'a>, name: Option<&'a str>, field: &'static str, path: Vec<usize>) -> Self {
        let name = if value.dag_operator().is_some() { value.dag_name() } else { name };
        Self { value, name, field, path }
    }

    fn head(&self) -> Head<'a> {
        const DIRECTIVES: [&str; 5] =
            ["either", "variadic", "location", "returnType", "replaceWithValue"];
        match self.value.dag_operator().map(|operator| operator.as_record()) {
            None => Head::Leaf,
            Some(Some(op)) if is_op(op) => Head::Op(op),
            Some(Some(call)) if call.is_a("NativeCodeCall") => Head::Native(call),
            Some(Some(def)) if DIRECTIVES.contains(&def.name()) => Head::Directive(def.name()),
            Some(_) => Head::Other,
        }
    }

    fn arguments(&self) -> Vec<Self> {
        let part = |(index, (name, value))| {
            Self::new(value, name, self.field, [&self.path[..], &[index]].concat())
        };
        self.value.dag_args().enumerate().map(part).collect()
    }

    fn is_a(&self, class: &str) -> bool {
        self.value.as_record().is_some_and(|record| record.is_a(class))
    }

    fn spot(&self) -> Spot {
        Spot::Value(self.field, self.path.clone())
    }

    fn name_spot(&self) -> Spot {
        Spot::Name(self.field, self.path.clone())
    }
}

impl<'a> Checker<'a, '_> {
    /// A part of the source pattern.
    fn matched(&mut self, part: &Part<'a>) {
        match part.head() {
            Head::Leaf => self.bind(part, false),
            Head::Op(op) => {
                self.bind(part, false);
                let mut arguments = Vec::new();
                for argument in part.arguments() {
                    match (argument.head(), argument.arguments()) {
                        (Head::Directive("either"), pair) if pair.len() == 2 => {
                            arguments.extend(pair)
                        }
                        (Head::Directive("either"), _) => {
                            return self.report(&PATTERN, &argument, "`either` takes two operands");
                        }
                        _ => arguments.push(argument),
                    }
                }
                for (argument, declared) in self.paired(part, op, arguments) {
                    self.matched_argument(&argument, declared);
                }
            }
            Head::Native(_) => {
                if part.name.is_some() {
                    self.report(&PATTERN, part, "a source pattern cannot name a `NativeCodeCall`");
                }
                part.arguments().iter().for_each(|argument| self.matched(argument));
            }
            _ => self.report(&PATTERN, part, "expected an op or a `NativeCodeCall` to match"),
        }
    }

    fn matched_argument(&mut self, argument: &Part<'a>, declared: Record<'a>) {
        let is_operand = declared.is_a("TypeConstraint");
        match argument.head() {
            Head::Leaf => {
                let expected = match () {
                    _ if argument.value.is_unset() => None,
                    _ if is_operand => Some(("TypeConstraint", "an operand")),
                    _ => declared.is_a("Attr").then_some(("AttrConstraint", "an attribute")),
                };
                if let Some((_, noun)) = expected.filter(|(class, _)| !argument.is_a(class)) {
                    let found = brief(argument.value);
                    let message = format!("expected a constraint on {noun}, found {found}");
                    self.report(&PATTERN_ARGUMENTS, argument, message);
                }
                self.bind(argument, is_operand);
            }
            Head::Directive("variadic") if is_variable_length(declared) => {
                self.bind(argument, true);
                argument.arguments().iter().for_each(|it| self.matched_argument(it, declared));
            }
            Head::Directive("variadic") => {
                self.report(
                    &PATTERN_ARGUMENTS,
                    argument,
                    "this argument of the op is not variadic",
                );
            }
            _ => self.matched(argument),
        }
    }

    /// Each argument with its constraint in the op's definition; nothing if the numbers differ.
    fn paired(
        &mut self,
        part: &Part<'a>,
        op: Record<'a>,
        arguments: Vec<Part<'a>>,
    ) -> Vec<(Part<'a>, Record<'a>)> {
        let declared: Vec<_> = op.get("arguments").dag_args().collect();
        if arguments.len() != declared.len() {
            let names: Vec<_> =
                declared.iter().map(|it| format!("${}", it.0.unwrap_or("_"))).collect();
            let expected = match names.len() {
                0 => "no argument".to_owned(),
                1 => format!("1 argument (`{}`)", names[0]),
                count => format!("{count} arguments (`{}`)", names.join(", ")),
            };
            let message = format!("`{}` takes {expected}, not {}", op_name(op), arguments.len());
            let finding = Finding::new(&PATTERN_ARGUMENTS, part.spot(), message);
            self.found.push(finding.related(Spot::Def(op.name().to_owned()), "the op"));
            return Vec::new();
        }
        let pair = |(argument, (_, value)): (_, (_, Value<'a>))| {
            Some((argument, undecorated(value.as_record()?)))
        };
        arguments.into_iter().zip(declared).filter_map(pair).collect()
    }

    /// Operands of one name are matched as equal, and nothing else may repeat one.
    fn bind(&mut self, part: &Part<'a>, is_operand: bool) {
        let Some(name) = part.name.filter(|name| *name != "_").map(without_index) else { return };
        match self.bound.get(name) {
            None => drop(self.bound.insert(name, (part.name_spot(), is_operand))),
            Some((_, true)) if is_operand => {}
            Some((first, _)) => {
                let message = format!("`${name}` is already bound");
                let finding = Finding::new(&PATTERN_NAME, part.name_spot(), message);
                self.found.push(finding.related(first.clone(), "it is bound here"));
            }
        }
    }

    /// The names in result patterns are all bound before any is used.
    fn bind_built(&mut self, part: &Part<'a>) {
        match (part.head(), part.name) {
            (Head::Op(_) | Head::Native(_), _) => self.bind(part, false),
            (
                Head::Directive(directive @ ("replaceWithValue" | "location" | "returnType")),
                Some(_),
            ) => {
                self.report(&PATTERN, part, format!("`{directive}` gives nothing to name"));
            }
            _ => {}
        }
        part.arguments().iter().for_each(|argument| self.bind_built(argument));
    }

    /// A part of a result pattern.
    fn built(&mut self, part: &Part<'a>) {
        let mut arguments = part.arguments();
        match part.head() {
            Head::Leaf if part.value.is_unset() || part.is_a("TypeConstraint") => self.refer(part),
            Head::Leaf if part.name.is_some() && part.is_a("NativeCodeCall") => self.refer(part),
            Head::Op(op) => {
                let is_extra = |it: &mut Part<'_>| {
                    matches!(it.head(), Head::Directive("location" | "returnType"))
                };
                while let Some(directive) = arguments.pop_if(is_extra) {
                    self.built(&directive);
                }
                for (argument, declared) in self.paired(part, op, arguments) {
                    if declared.is_a("Attr") && matches!(argument.head(), Head::Op(_)) {
                        let message = "expected an attribute, found an op";
                        self.report(&PATTERN_ARGUMENTS, &argument, message);
                    }
                    self.built(&argument);
                }
            }
            Head::Directive("replaceWithValue") if arguments.len() != 1 => {
                self.report(&PATTERN_ARGUMENTS, part, "`replaceWithValue` takes one argument");
            }
            Head::Directive("either") | Head::Other => {
                self.report(
                    &PATTERN,
                    part,
                    "expected an op, a `NativeCodeCall` or a value to build",
                );
            }
            _ => arguments.iter().for_each(|argument| self.built(argument)),
        }
    }

    fn refer(&mut self, part: &Part<'a>) {
        let Some(name) = part.name else {
            return self.report(&PATTERN_NAME, part, "expected a `$name` that the pattern binds");
        };
        if !self.bound.contains_key(without_index(name)) {
            let nearest = suggest::nearest(name, self.bound.keys()).map(|it| format!("${it}"));
            let binder = if part.field == "constraints" { "source pattern" } else { "pattern" };
            let message = format!("the {binder} does not bind `${name}`");
            self.found
                .push(Finding::new(&PATTERN_NAME, part.name_spot(), message).suggesting(nearest));
        }
    }

    fn constraint(&mut self, part: &Part<'a>) {
        let arguments = part.arguments();
        let operator = part.value.dag_operator().and_then(|operator| operator.as_record());
        if !operator.is_some_and(|it| it.is_a("Constraint")) {
            return self.report(&PATTERN, part, "expected a constraint");
        } else if operator.is_some_and(|it| it.is_a("TypeConstraint")) && arguments.len() != 1 {
            return self.report(
                &PATTERN_ARGUMENTS,
                part,
                "a constraint on a type takes one argument",
            );
        }
        let own = part.name.is_some().then_some(part);
        own.into_iter().chain(&arguments).for_each(|entity| self.refer(entity));
    }

    /// The last values that are built take the place of the results of `root`.
    fn replacement(&mut self, root: Record<'a>, results: &[Part<'a>]) {
        let count_of = |op: Record<'_>| op.get("results").dag_args().count();
        let mut missing = count_of(root);
        for part in results.iter().rev() {
            let count = match part.head() {
                Head::Op(_) if part.name.is_some_and(|name| without_index(name) != name) => 1,
                Head::Op(op) => count_of(op),
                Head::Native(call) => call.get("numReturns").as_int().map_or(1, |it| it as usize),
                _ => 1,
            };
            if missing == 0 {
                return;
            } else if count > missing {
                let message =
                    format!("this gives {count} values, but only {missing} can be replaced");
                return self.report(&PATTERN, part, message);
            }
            missing -= count;
        }
        if missing > 0 {
            let (name, wanted) = (op_name(root), count_of(root));
            let message = format!(
                "the pattern replaces {} of the {wanted} results of `{name}`",
                wanted - missing
            );
            self.found.push(Finding::new(&PATTERN, Spot::Record, message));
        }
    }

    fn report(&mut self, check: &'static Check, part: &Part<'a>, message: impl Into<String>) {
        self.found.push(Finding::new(check, part.spot(), message));
    }
}

/// `$x__1` is the second result of `$x`.
fn without_index(name: &str) -> &str {
    name.rsplit_once("__").filter(|(_, index)| index.parse::<u32>().is_ok()).map_or(name, |it| it.0)
}
