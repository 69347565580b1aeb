//! What only the top of a file can have: aliases and resources.

use super::{Parsed, Parser, Stop};
use crate::base::Diagnostic;
use crate::ir::AttrId;
use crate::mlir::alias::AliasName;
use crate::mlir::checks;
use crate::mlir::lexer::Kind;
use crate::mlir::unit::AliasDef;

impl Parser<'_> {
    pub(super) fn at_alias(&self) -> bool {
        matches!(self.kind(), Kind::Hash | Kind::Bang)
    }

    pub(super) fn top_level_statement(&mut self) {
        if self.at_alias() {
            self.alias_definition();
        } else if !self.at(Kind::MetadataOpen) {
            self.statement();
        } else if let Err(Stop::Error(error)) = self.metadata() {
            self.unit.diagnostics.push(*error);
            while !self.at(Kind::End) && !self.eat(Kind::MetadataClose) {
                self.bump();
            }
        }
    }

    fn alias_definition(&mut self) {
        let (token, is_type, name_span) = (self.spelling(), self.at(Kind::Bang), self.bump());
        let after_name = self.checkpoint();
        let value = self.expect(Kind::Equal).and_then(|_| match is_type {
            true => self.ty().map(|ty| self.context.ty(ty).to_attr().id),
            false => self.attribute(),
        });
        let value = value.and_then(|value| match self.kind() {
            Kind::End
            | Kind::Hash
            | Kind::Bang
            | Kind::Value
            | Kind::Word
            | Kind::String
            | Kind::MetadataOpen => Ok(value),
            _ => self.expected("the end of the alias"),
        });
        let value = value.unwrap_or_else(|stop| {
            self.rewind(after_name);
            if let Stop::Error(error) = stop {
                self.unit.diagnostics.push(*error);
            }
            self.skip_definition();
            AttrId::UNKNOWN
        });
        let name = AliasName::new(token, self.context);
        if token.contains('.') {
            self.report(
                &checks::SYNTAX,
                name_span,
                "the name of an alias cannot have a `.`, which is kept for dialects",
            );
        } else if self.alias_value(name, None).is_some() {
            let error = Diagnostic::new(
                &checks::REDEFINITION,
                name_span,
                format!("the alias `{token}` is already defined"),
            );
            self.unit.diagnostics.push(error);
        } else {
            self.aliases.insert(name, Some(value));
            self.unit.aliases.push(AliasDef {
                name,
                name_span,
                span: self.since(name_span),
                value,
            });
        }
    }

    /// Goes on to the next line that starts an alias, or something that is not indented.
    fn skip_definition(&mut self) {
        while !self.at(Kind::End) {
            let is_closer =
                matches!(self.kind(), Kind::RBrace | Kind::RSquare | Kind::RParen | Kind::Greater);
            if self.token.starts_line
                && (self.at_alias() && self.peek() == Kind::Equal
                    || self.indentation() == 0 && !is_closer)
            {
                return;
            }
            self.bump();
        }
    }

    /// `{-# dialect_resources: { dialect: { key: "value" } } #-}`.
    fn metadata(&mut self) -> Parsed<()> {
        self.bump();
        if self.eat(Kind::MetadataClose) {
            return Ok(());
        }
        let entry = |this: &mut Self| {
            this.word_or_string()?;
            this.expect(Kind::Colon)?;
            if this.eat(Kind::String) { Ok(()) } else { this.one_of(&["true", "false"]).map(drop) }
        };
        self.separated(|this| {
            this.one_of(&["dialect_resources", "external_resources"])?;
            this.expect(Kind::Colon)?;
            this.list(Kind::LBrace, |this| {
                this.word()?;
                this.expect(Kind::Colon)?;
                this.list(Kind::LBrace, entry).map(drop)
            })
        })?;
        self.expect(Kind::MetadataClose).map(drop)
    }
}
