//! What each name in a range is, for colouring it.

use super::names::{Entity, Site};
use super::{NameKind, Query};
use crate::base::Span;
use crate::mlir::tree::At;
use crate::mlir::unit::MentionKind;
use crate::mlir::view::Op;
use crate::registry::ValueKind;

impl Query<'_> {
    /// About `most` at most, in no order. The flag tells a definition.
    pub fn classified(&self, range: Span, most: usize) -> Vec<(Span, NameKind, bool)> {
        let mut found = Vec::new();
        for placed in self.units_in(range) {
            let sites = self.sites(placed, range).into_iter();
            found.extend(sites.filter_map(|(span, site, at)| {
                let (kind, is_definition) = self.classify(span, site, at)?;
                Some((span, kind, is_definition))
            }));
            for op in self.ops_in(placed, range) {
                found.extend(
                    op.attrs().filter_map(|(name, _, span)| self.attribute_word(op, name, span)),
                );
            }
            if found.len() > most {
                break;
            }
        }
        found
    }

    /// The statements of a unit that touch `range`.
    pub(super) fn ops_in(&self, placed: u32, range: Span) -> impl Iterator<Item = Op<'_>> {
        let indices = self.tree.get(placed).unit.all_statements().indices();
        let all = indices.map(move |index| self.op(At { placed, index }));
        all.filter(move |op| op.extent().start <= range.end && range.start <= op.extent().end)
    }

    fn classify(&self, span: Span, site: Site, at: At) -> Option<(NameKind, bool)> {
        let unit = &self.tree.get(at.placed).unit;
        // Finding an alias is a search, which its colour is not worth.
        if let Site::Mention = site
            && let MentionKind::Alias(_) = unit.mentions[at.index as usize].kind
        {
            return Some((NameKind::Alias, false));
        }
        let entity = self.entity(site, at)?;
        let kind = match entity {
            Entity::Value(at) => self.value_kind(at),
            Entity::Block(_) => NameKind::Block,
            Entity::Symbol(at) => self.op(at).symbol_kind(),
            Entity::Op(_) => NameKind::Op,
            Entity::Alias(_) => NameKind::Alias,
            Entity::Def(kind, _) => kind.into(),
        };
        let may_define = !matches!(site, Site::Use | Site::Successor | Site::Mention);
        Some((kind, may_define && self.definition_span(entity) == Some(span)))
    }

    pub(super) fn value_kind(&self, value: At) -> NameKind {
        if self.is_argument(value) { NameKind::Argument } else { NameKind::Result }
    }

    /// The name of an attribute in a dictionary, or the bare case of an enum.
    fn attribute_word(&self, op: Op<'_>, name: &str, span: Span) -> Option<(Span, NameKind, bool)> {
        let key = Span::new(span.start, span.end.min(span.start + name.len() as u32));
        let written = |span: Span| self.text.get_byte_slice(span.range());
        if span == op.span() {
            return None;
        } else if written(key)? == name {
            return Some((key, NameKind::Key, false));
        }
        let info = op.info?;
        let constraint = info.def.attributes[info.def.attribute_index(name)?].constraint;
        let (def, written) =
            (info.dialect.constraint(constraint).syntax.as_enum()?, written(span)?);
        def.keywords().any(|case| written == case).then_some((span, NameKind::Case, false))
    }
}

impl From<ValueKind> for NameKind {
    fn from(kind: ValueKind) -> Self {
        match kind {
            ValueKind::Type => Self::Type,
            ValueKind::Attr => Self::Attribute,
        }
    }
}
