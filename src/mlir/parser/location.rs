//! Locations.

use super::{Parsed, Parser};
use crate::mlir::alias::AliasName;
use crate::mlir::lexer::Kind;
use crate::mlir::unit::{Mention, MentionKind};
use crate::registry::expr::Class;

impl Parser<'_> {
    /// The `loc(...)` that may follow an op or an argument.
    #[inline]
    pub fn trailing_location(&mut self) -> Parsed<()> {
        if !self.eat_word("loc") {
            return Ok(());
        }
        self.within(Kind::LParen, |this| {
            if !this.at(Kind::Hash) || this.spelling().contains('.') {
                return this.location();
            }
            let (name, span) = (AliasName::new(this.spelling(), this.context), this.bump());
            this.unit.location_aliases.push((name, span));
            this.unit.mentions.push(Mention { span, kind: MentionKind::Alias(name) });
            Ok(())
        })
    }

    /// What is inside `loc(...)`.
    pub(super) fn location(&mut self) -> Parsed<()> {
        let inner = |this: &mut Self| this.nested(Self::location);
        if self.at(Kind::Hash) {
            let start = self.span();
            let attr = self.context.attr(self.attribute()?);
            if Class::LocationAttr
                .has_attr(attr, &self.facts(&crate::mlir::dialects::Module::EMPTY))
                == Some(false)
            {
                return self
                    .fail(self.since(start), format!("expected a location, found `{attr}`"));
            }
        } else if self.eat(Kind::String) {
            if self.eat(Kind::Colon) {
                self.source_range()?;
            } else if self.at(Kind::LParen) {
                self.within(Kind::LParen, inner)?;
            }
        } else if self.eat_word("callsite") {
            self.within(Kind::LParen, |this| {
                inner(this)?;
                this.expect_word("at")?;
                inner(this)
            })?;
        } else if self.eat_word("fused") {
            if self.at(Kind::Less) {
                self.within(Kind::Less, |this| this.nested(Self::attribute))?;
            }
            self.list(Kind::LSquare, inner)?;
        } else if !self.eat_word("unknown") {
            return self.expected("a location");
        }
        Ok(())
    }

    /// `line`, `line:column`, `line:column to :column` or `line:column to line:column`.
    fn source_range(&mut self) -> Parsed<()> {
        self.expect(Kind::Integer)?;
        if self.eat(Kind::Colon) {
            self.expect(Kind::Integer)?;
            if self.eat_word("to") {
                self.eat(Kind::Integer);
                self.expect(Kind::Colon)?;
                self.expect(Kind::Integer)?;
            }
        }
        Ok(())
    }
}
