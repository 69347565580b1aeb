//! What is at a position, described.

use super::builtins::summary;
use super::generic::{generic_form, listed};
use super::names::{Entity, Named};
use super::{Query, Reach};
use crate::base::Span;
use crate::mlir::tree::At;
use crate::mlir::view::Op;
use crate::registry::ValueKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub span: Span,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Something in the file: a line of MLIR, and sentences about it.
    Local {
        code: String,
        facts: Vec<String>,
    },
    Op {
        name: String,
        generic_form: Option<String>,
    },
    /// A dialect's type or attribute.
    Def(ValueKind, String),
}

impl Query<'_> {
    pub fn mention_at(&self, offset: u32) -> Option<Mention> {
        let Some(Named { span, entity, .. }) = self.named_at(offset) else {
            return self.builtin_at(offset);
        };
        let (name, mut facts) = (self.excerpt(span), Vec::new());
        let (code, role) = match entity {
            Entity::Value(at) => {
                let ty = self.context.ty(self.value(at).ty).known();
                (ty.map_or(name.clone(), |ty| format!("{name} : {ty}")), self.role(at))
            }
            Entity::Block(at) => {
                facts.push(self.predecessors(self.op(at)));
                (self.block_header(self.op(at)), "Block".to_owned())
            }
            Entity::Symbol(at) => (symbol_header(self.op(at)), "Symbol".to_owned()),
            Entity::Alias(at) => {
                facts.extend(summary(self.context.attr(self.alias(at).value)));
                (format!("{name} = {}", self.expansion(at)), "Alias".to_owned())
            }
            Entity::Op(at) => {
                let op = self.op(at);
                let generic_form = generic_form(op).filter(|_| !op.is_generic());
                let target = Target::Op { name: op.name().to_owned(), generic_form };
                return Some(Mention { span, target });
            }
            Entity::Def(kind, name) => {
                let target = Target::Def(kind, self.context.text(name).to_owned());
                return Some(Mention { span, target });
            }
        };
        facts.insert(
            0,
            format!("{role} on line {}", self.line(self.definition_span(entity)?.start)),
        );
        Some(Mention { span, target: Target::Local { code, facts } })
    }

    /// Where the name at the cursor is defined, if that is in the file.
    pub fn definition(&self, offset: u32) -> Option<Span> {
        self.definition_span(self.named_at(offset)?.entity)
    }

    fn role(&self, value: At) -> String {
        let owner = self.owner(value);
        let argument =
            |first: u32, op: &str| format!("Argument {} of a block of {op}", value.index - first);
        match self.region_of_argument(value) {
            Some(_) if owner.strict().is_none() => format!("Named by {}", owner.name()),
            Some(region) => argument(region.data.arguments.start, owner.name()),
            None if owner.data.is_label() => {
                argument(owner.data.values.start, owner.any_parent().map_or("", Op::name))
            }
            None => {
                let group =
                    owner.info.and_then(|it| it.def.results.get(self.value(value).group as usize));
                let name = group.iter().filter(|group| !group.name.is_empty());
                let name: String = name.map(|group| format!(" ({})", group.name)).collect();
                let index = value.index.saturating_sub(owner.data.values.start);
                format!("Result {index}{name} of {}", owner.name())
            }
        }
    }

    pub(super) fn block_header(&self, label: Op<'_>) -> String {
        let name = self.excerpt(label.span());
        let arguments = listed(label.data.values.of(&label.unit.values).iter().map(|it| {
            format!("{}: {}", it.name.spelled('%', self.context), self.context.ty(it.ty))
        }));
        if arguments.is_empty() { name } else { format!("{name}({arguments})") }
    }

    fn predecessors(&self, label: Op<'_>) -> String {
        let mut uses = self.uses_of(Entity::Block(label.at), label.at.placed, Reach::LIST);
        uses.sort_by_key(|&(_, span)| span);
        let mut last = None;
        let blocks = uses.into_iter().filter_map(|(placed, span)| {
            let branch =
                self.statement_over(placed, self.tree.get(placed).shift.undo_span(span))?;
            let from =
                (last.replace(branch.at) != Some(branch.at)).then(|| self.label_over(branch))?;
            let name = from.map_or("the entry block".to_owned(), |it| self.excerpt(it.span()));
            Some(format!("{name} (line {})", self.line(span.start)))
        });
        match listed(blocks) {
            blocks if blocks.is_empty() => "No predecessors".to_owned(),
            blocks => format!("Predecessors: {blocks}"),
        }
    }
}

fn symbol_header(op: Op<'_>) -> String {
    let visibility = op.attr("sym_visibility").and_then(|it| it.string());
    let name = op.symbol_name().map(super::symbols::reference_to);
    let ty = op.symbol_type().map(|ty| format!(": {ty}"));
    let parts = [Some(op.name()), visibility, name.as_deref(), ty.as_deref()];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
