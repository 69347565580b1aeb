//! Where the statements and regions of a document start, which is all that formatting needs of it.

use super::Document;
use super::unit::Flags;

pub struct Landmarks<'a> {
    /// Ops, labels and the definitions of aliases, in order.
    pub statements: Vec<Landmark<'a>>,
    /// The offset of each opening brace, in order.
    pub regions: Vec<u32>,
}

#[derive(Default)]
pub struct Landmark<'a> {
    pub start: u32,
    /// Where the op's name starts, after its results; or where an alias's value does.
    pub name: u32,
    /// The full name; empty for anything but an op.
    pub op: &'a str,
    pub is_label: bool,
    pub is_alias: bool,
    pub is_generic: bool,
    pub has_operands: bool,
    pub has_regions: bool,
}

impl Document {
    pub fn landmarks(&self, text: &str) -> Landmarks<'_> {
        let (mut statements, mut regions) = (Vec::new(), Vec::new());
        for here in &self.tree.placed {
            let (unit, shift) = (&here.unit, here.shift);
            statements.extend(unit.statements.iter().map(|statement| Landmark {
                start: shift.offset(statement.span.start),
                name: shift.offset(statement.name.start),
                op: statement.head.name(&self.language, &self.context),
                is_label: statement.is_label(),
                is_alias: false,
                is_generic: statement.flags.contains(Flags::GENERIC),
                has_operands: !statement.uses.is_empty(),
                has_regions: !statement.regions.is_empty(),
            }));
            statements.extend(unit.aliases.iter().map(|alias| {
                let equal = super::lexer::lex(text, shift.offset(alias.name_span.end));
                let name = super::lexer::lex(text, equal.span.end).span.start;
                Landmark {
                    start: shift.offset(alias.span.start),
                    name,
                    is_alias: true,
                    ..Landmark::default()
                }
            }));
            regions.extend(unit.regions.iter().map(|region| shift.offset(region.span.start)));
        }
        // These are long runs that are in order, which the stable sort is quick with.
        statements.sort_by_key(|statement| statement.start);
        regions.sort();
        regions.dedup();
        Landmarks { statements, regions }
    }
}
