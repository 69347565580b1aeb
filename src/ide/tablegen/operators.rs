//! What the bang operators take and give.

use crate::ide::{Block, Completion, CompletionDocs, Kind, Page, SnippetPart};
use crate::tablegen::Operator;

pub(super) fn page(operator: Operator) -> Page {
    let (operands, meaning) = describe(operator);
    Page::new([
        Block::TableGen(format!("{}{operands})", opening(operator))),
        Block::Text(meaning.to_owned()),
    ])
}

/// What comes before the operands.
pub(super) fn opening(operator: Operator) -> String {
    format!("{}{}(", operator.name(), if operator.needs_type() { "<type>" } else { "" })
}

pub(super) fn completions() -> impl Iterator<Item = Completion> {
    Operator::NAMES.iter().filter_map(|name| Operator::from_name(name)).map(|operator| {
        let (text, blank) = (
            |it: &str| SnippetPart::Text(it.to_owned()),
            |it: &str| SnippetPart::Placeholder(it.to_owned()),
        );
        let (operands, mut snippet) = (describe(operator).0, vec![text(operator.name())]);
        if operator.needs_type() {
            snippet.extend([text("<"), blank("type"), text(">")]);
        }
        let required = operands.split(", ").filter(|it| *it != "..." && !it.ends_with('?'));
        snippet.push(text("("));
        snippet.extend(required.flat_map(|it| [text(", "), blank(it)]).skip(1).chain([text(")")]));
        let (detail, docs) = (format!("({operands})"), Some(CompletionDocs::Ready(page(operator))));
        Completion {
            snippet: Some(snippet),
            detail,
            docs,
            ..Completion::new(operator.name(), Kind::Operator)
        }
    })
}

/// The operands, with `?` after an optional one, and the result.
pub(super) fn describe(operator: Operator) -> (&'static str, &'static str) {
    use Operator::*;
    match operator {
        Add => ("a, b, ...", "The sum."),
        And => ("a, b, ...", "The bits that are set in every operand."),
        Cast => (
            "value",
            "The value as the type. A string becomes the def of that name, and a def its name.",
        ),
        Con => {
            ("dag, other, ...", "One dag with all the arguments. The operators must be the same.")
        }
        Cond => ("test : value, ...", "The value after the first test that holds."),
        Dag => (
            "operator, arguments, names",
            "A dag from a list of arguments and a list of their names.",
        ),
        Div => ("a, b", "The quotient, rounded towards zero."),
        Empty => ("value", "Whether a string, a list or a dag has nothing in it."),
        Eq => ("a, b", "Whether two numbers, strings or records are the same."),
        Exists => ("name", "Whether a def of the type has this name."),
        Filter => ("item, list, test", "The items that pass the test."),
        Find => ("string, part, start?", "Where the part first occurs, or -1."),
        Foldl => (
            "start, list, total, item, step",
            "The last total, after the step has made a new one from each item.",
        ),
        Foreach => {
            ("item, sequence, value", "A list or a dag with the value in place of each item.")
        }
        Ge => ("a, b", "Whether a is at least b."),
        GetDagArg => ("dag, key", "The argument at this position or of this name."),
        GetDagName => ("dag, position", "The name of an argument."),
        GetDagOp => ("dag", "The operator."),
        GetDagOpName => ("dag", "The name that is bound to the operator."),
        Gt => ("a, b", "Whether a is more than b."),
        Head => ("list", "The first item."),
        If => (
            "test, then, else",
            "The second operand if the test is not 0, and otherwise the third.",
        ),
        Initialized => ("value", "Whether the value is other than ?."),
        Instances => ("regex?", "The defs of the type so far, or those whose names match."),
        Interleave => {
            ("list, separator", "One string of the items, with the separator between them.")
        }
        IsA => ("value", "Whether the value is of the type."),
        Le => ("a, b", "Whether a is at most b."),
        ListConcat => ("list, other, ...", "One list with all the items."),
        ListFlatten => ("lists", "One list with the items of each inner list."),
        ListRemove => ("list, unwanted", "The items that are not in the second list."),
        ListSplat => ("value, count", "A list that repeats the value."),
        LogTwo => ("a", "The logarithm to base 2, rounded down."),
        Lt => ("a, b", "Whether a is less than b."),
        Match => {
            ("string, regex", "Whether the regular expression matches somewhere in the string.")
        }
        Mul => ("a, b, ...", "The product."),
        Ne => ("a, b", "Whether two numbers, strings or records differ."),
        Not => ("a", "1 for 0, and 0 for anything else."),
        Or => ("a, b, ...", "The bits that are set in any operand."),
        Range => (
            "start, end?, step?",
            "The numbers from start up to end, without it. One operand is the end, or a list to count.",
        ),
        Repr => ("value", "The value as text, for debugging."),
        SetDagArg => {
            ("dag, key, value", "The dag with another argument at this position or of this name.")
        }
        SetDagName => ("dag, key, name", "The dag with another name for one argument."),
        SetDagOp => ("dag, operator", "The dag with another operator."),
        SetDagOpName => ("dag, name", "The dag with this name bound to its operator."),
        Shl => ("a, count", "The bits moved left."),
        Size => ("value", "The length of a string or a list, or the number of a dag's arguments."),
        Sra => ("a, count", "The bits moved right, keeping the sign."),
        Srl => ("a, count", "The bits moved right, with zeros coming in."),
        StrConcat => ("string, other, ...", "The strings joined."),
        Sub => ("a, b", "The difference."),
        Subst => ("old, new, value", "The value with new in place of each old."),
        Substr => ("string, start, length?", "A part of the string."),
        Tail => ("list", "All items but the first."),
        ToLower => ("string", "The string in lower case."),
        ToUpper => ("string", "The string in upper case."),
        Xor => ("a, b, ...", "The bits that are set in an odd number of operands."),
    }
}
