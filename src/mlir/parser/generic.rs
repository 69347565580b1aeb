//! The generic form: `"dialect.op"(%a)[^next] <{...}> ({...}) {...} : (i32) -> i32`.

use super::{OpParser, Parsed};
use crate::ir::{AttrKind, TypeId};
use crate::mlir::lexer::Kind;
use crate::mlir::unit::{Flags, NO_GROUP, NamedAttr, RegionFlags};
use crate::registry::format::Typed;

impl OpParser<'_, '_> {
    pub(super) fn generic(&mut self) -> Parsed<()> {
        for operand in self.operands_in(Kind::LParen)? {
            self.push_use(NO_GROUP, operand, TypeId::UNKNOWN);
        }
        if self.at(Kind::LSquare) {
            self.within(Kind::LSquare, |this| this.separated(|this| this.successor_in(NO_GROUP)))?;
        }
        if self.at(Kind::Less) {
            self.properties()?;
        }
        if self.at(Kind::LParen) {
            let surroundings = self.surroundings;
            let region = |this: &mut Self| {
                this.any_region(NO_GROUP, &[], RegionFlags::empty(), surroundings.default_dialect)
            };
            self.within(Kind::LParen, |this| this.separated(region))?;
        }
        self.attr_dict()?;
        self.expect(Kind::Colon)?;
        let (inputs, results) = self.signature()?;
        self.pending.types.extend(inputs.iter().map(|&ty| (Typed::Operands, ty)));
        self.pending.types.extend(results.iter().map(|&ty| (Typed::Results, ty)));
        Ok(())
    }

    /// `<{name = value}>`, whose entries are kept with the attributes.
    pub fn properties(&mut self) -> Parsed<()> {
        self.within(Kind::Less, |this| {
            if this.at(Kind::LBrace) {
                return this.required_attr_dict();
            }
            let (start, value) = (this.span(), this.attribute()?);
            let span = this.since(start);
            match this.context.attr(value).kind() {
                AttrKind::Dictionary(entries) => {
                    this.pending.attrs.extend(entries.iter().map(|&(name, value)| NamedAttr {
                        name,
                        value,
                        span,
                    }));
                }
                // The op converts it to its properties in C++.
                _ => this.flags |= Flags::LOOSE,
            }
            Ok(())
        })
    }
}
