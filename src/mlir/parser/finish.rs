//! Completes an op: puts its values into the groups of its definition, gives them their types,
//! and moves it into the unit.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::OpParser;
use super::statement::ResultNames;
use crate::base::{Diagnostic, Span, count};
use crate::ir::{TypeId, TypeList};
use crate::mlir::checks;
use crate::mlir::language::{OpInfo, Traits};
use crate::mlir::unit::{Certainty, Flags, Head, Local, NO_GROUP, Slice, SymbolDef, Value};
use crate::registry::expr::Datum;
use crate::registry::format::{Inference, Source, Typed, Variable};
use crate::registry::{Arity, Relation, Slot};

type Resolved = Result<(), Box<Diagnostic>>;

/// The number of values in each group.
type Sizes = SmallVec<[usize; 8]>;

impl<'a> OpParser<'_, 'a> {
    /// `typed` is what the syntax has a place for the types of, even if that place was left empty.
    pub(super) fn resolve(&mut self, typed: &[Typed], plan: &[Inference]) -> Resolved {
        if typed.contains(&Typed::Operands) {
            self.give_types(Typed::Operands)?;
        }
        let Some(info) = self.info else { return Ok(()) };
        self.group_all(info, typed.contains(&Typed::Results))?;
        for &typed in typed.iter().filter(|typed| matches!(typed, Typed::Slot(Slot::Operand(_)))) {
            self.give_types(typed)?;
        }
        for step in plan {
            self.infer(info, *step)?;
        }
        if !self.flags.contains(Flags::GENERIC) && !typed.contains(&Typed::Results) {
            self.infer_by_hand(info, typed, plan);
        }
        Ok(())
    }

    pub(super) fn type_count_error(
        &self,
        operands: impl Iterator<Item = Span>,
        types: usize,
    ) -> Diagnostic {
        let (number, span) = operands.fold((0, None), |(number, all), span| {
            (number + 1, Some(span.to(all.unwrap_or(span))))
        });
        let message = format!("{} but {}", count(number, "operand"), count(types, "type"));
        Diagnostic::new(&checks::WRONG_COUNT, span.unwrap_or(self.name), message)
    }

    /// Pairs operands with the types that were written for them elsewhere.
    fn give_types(&mut self, typed: Typed) -> Resolved {
        let pending = &mut self.parser.pending;
        let mut types =
            pending.types[self.base.types..].iter().filter(|(known, _)| *known == typed);
        let belongs =
            |group| typed == Typed::Operands || typed == Typed::Slot(Slot::Operand(group));
        let uses = &mut pending.uses[self.base.uses..];
        if typed == Typed::Operands {
            uses.sort_by_key(|used| used.group);
        }
        // A directive may have given them their types already.
        if types.clone().next().is_none()
            && uses.iter().all(|used| !belongs(used.group) || used.ty != TypeId::UNKNOWN)
        {
            return Ok(());
        }
        let written = types.clone().count();
        let mut paired = 0;
        for used in uses.iter_mut().filter(|used| belongs(used.group)) {
            used.ty = types.next().map_or(TypeId::UNKNOWN, |&(_, ty)| ty);
            paired += 1;
        }
        // Types that are unknown because of an earlier error have had their message.
        if paired == written
            || written == 0 && self.unit.diagnostics.len() > self.fallback.0.diagnostics
        {
            return Ok(());
        }
        let uses = self.pending.uses[self.base.uses..].iter().filter(|used| belongs(used.group));
        Err(Box::new(self.type_count_error(uses.map(|used| used.span), written)))
    }

    /// Splits whatever was written as one flat list.
    fn group_all(&mut self, info: OpInfo<'a>, has_flat_results: bool) -> Resolved {
        let (def, base, is_generic) = (info.def, self.base, self.flags.contains(Flags::GENERIC));
        let uses = &self.pending.uses[base.uses..];
        let is_flat = !uses.is_empty() && uses.iter().all(|used| used.group == NO_GROUP);
        if is_generic || is_flat && !def.operands.is_empty() {
            let segments = info.has(Traits::OPERAND_SEGMENTS).then_some("operand");
            let sizes = self.sizes(
                "operand",
                def.operands.iter().map(|group| &group.arity),
                uses.len(),
                segments,
            )?;
            spread(&sizes, self.pending.uses[base.uses..].iter_mut().map(|used| &mut used.group));
        }
        if has_flat_results {
            let written = self.pending.types[base.types..]
                .iter()
                .filter(|(typed, _)| *typed == Typed::Results)
                .count();
            let segments = info.has(Traits::RESULT_SEGMENTS).then_some("result");
            let sizes = self.sizes(
                "result",
                def.results.iter().map(|group| &group.arity),
                written,
                segments,
            )?;
            let groups =
                (0..).zip(&sizes).flat_map(|(group, &size)| std::iter::repeat_n(group, size));
            let flat = self.pending.types[base.types..]
                .iter_mut()
                .filter(|(typed, _)| *typed == Typed::Results);
            flat.zip(groups)
                .for_each(|((typed, _), group)| *typed = Typed::Slot(Slot::Result(group)));
        }
        let arity = |variadic| if variadic { &Arity::Variadic } else { &Arity::One };
        let regions = &self.pending.regions[base.regions..];
        if is_generic || regions.first().is_some_and(|region| region.group == NO_GROUP) {
            let sizes = self.sizes(
                "region",
                def.regions.iter().map(|region| arity(region.variadic)),
                regions.len(),
                None,
            )?;
            spread(
                &sizes,
                self.pending.regions[base.regions..].iter_mut().map(|region| &mut region.group),
            );
        }
        let successors = &self.pending.successors[base.successors..];
        if is_generic || successors.first().is_some_and(|successor| successor.group == NO_GROUP) {
            let arities = def.successors.iter().map(|successor| arity(successor.variadic));
            let sizes = self.sizes("successor", arities, successors.len(), None)?;
            spread(
                &sizes,
                self.pending.successors[base.successors..]
                    .iter_mut()
                    .map(|successor| &mut successor.group),
            );
        }
        Ok(())
    }

    fn sizes<'d>(
        &self,
        noun: &str,
        arities: impl Iterator<Item = &'d Arity> + Clone,
        total: usize,
        segments: Option<&str>,
    ) -> Result<Sizes, Box<Diagnostic>> {
        let name = &self.def().name;
        let error = |message| Box::new(Diagnostic::new(&checks::WRONG_COUNT, self.name, message));
        let fits = |arity: &Arity, size: usize| match arity {
            Arity::One => size == 1,
            Arity::Optional => size <= 1,
            _ => true,
        };
        let (groups, fixed) = (
            arities.clone().count(),
            arities.clone().filter(|arity| **arity == Arity::One).count(),
        );
        if let Some(stem) = segments {
            let key = format!("{stem}SegmentSizes");
            let attr = self
                .attr(key.as_str())
                .or_else(|| self.attr(format!("{stem}_segment_sizes").as_str()));
            let sizes =
                attr.map_or_else(|| Some(SmallVec::from_elem(0, groups)), |attr| attr.integers());
            let sizes: Option<Sizes> = sizes
                .and_then(|sizes| sizes.iter().map(|&size| usize::try_from(size).ok()).collect());
            let is_right = |sizes: &Sizes| {
                sizes.len() == groups
                    && sizes.iter().try_fold(0usize, |sum, &size| sum.checked_add(size))
                        == Some(total)
                    && arities.clone().zip(sizes).all(|(arity, &size)| fits(arity, size))
            };
            return sizes.filter(is_right).ok_or_else(|| {
                error(format!(
                    "`{name}` needs `{key}` to divide its {} into {}",
                    count(total, noun),
                    count(groups, "group")
                ))
            });
        }
        let each = total.saturating_sub(fixed) / (groups - fixed).max(1);
        let sizes: Sizes =
            arities.clone().map(|arity| if *arity == Arity::One { 1 } else { each }).collect();
        if sizes.iter().sum::<usize>() == total
            && arities.clone().zip(&sizes).all(|(arity, &size)| fits(arity, size))
        {
            return Ok(sizes);
        }
        let wanted = match () {
            _ if groups == fixed => count(fixed, noun),
            _ if total < fixed => format!("at least {}", count(fixed, noun)),
            _ if each > 1 && arities.clone().any(|arity| *arity == Arity::Optional) => {
                format!("at most {}", count(groups, noun))
            }
            _ => format!("groups of {noun}s that are all of one size"),
        };
        Err(error(format!("`{name}` takes {wanted}, but has {total}")))
    }

    fn infer(&mut self, info: OpInfo<'a>, Inference { slot, source }: Inference) -> Resolved {
        let Some(group) = info.def.group(slot) else { return Ok(()) };
        let is_list = |slot| {
            info.def
                .group(slot)
                .is_some_and(|group| matches!(group.arity, Arity::Variadic | Arity::Nested(_)))
        };
        let facts = self.facts(info.module);
        let inferred = match source {
            Source::Same(other) => self
                .datum(other, is_list(other) && is_list(slot) && matches!(slot, Slot::Result(_))),
            Source::Derived(index) => match &info.def.relations[index] {
                Relation::Derived { from, transform, .. } => {
                    match self.datum(*from, is_list(*from)) {
                        Datum::Null => Datum::Null,
                        this => transform.evaluate(this, &facts),
                    }
                }
                _ => Datum::Unknown,
            },
            Source::Built => {
                let build = info.dialect.constraint(group.constraint).build.as_ref();
                build.map_or(Datum::Unknown, |build| build.evaluate(Datum::Unknown, &facts))
            }
        };
        let id = |datum: &Datum<'_>| datum.as_type().map_or(TypeId::UNKNOWN, |ty| ty.id);
        let base = self.base.uses;
        match (slot, &inferred) {
            (_, Datum::List(types)) => {
                self.pending.types.extend(types.iter().map(|ty| (Typed::Slot(slot), id(ty))));
                if matches!(slot, Slot::Operand(_)) {
                    return self.give_types(Typed::Slot(slot));
                }
            }
            (Slot::Operand(index), _) => {
                let uses = self.pending.uses[base..]
                    .iter_mut()
                    .filter(|used| used.group == index && used.ty == TypeId::UNKNOWN);
                uses.for_each(|used| used.ty = id(&inferred));
            }
            _ if group.arity == Arity::One => {
                self.pending.types.push((Typed::Slot(slot), id(&inferred)))
            }
            // The type of such results is known, but only C++ knows their number.
            _ if info.rules.infer.and_then(|infer| infer(self)).is_some() => {}
            _ => self.flags |= Flags::UNCOUNTED,
        }
        Ok(())
    }

    /// The type of a part of the op so far; for a list, all of its types.
    fn datum(&self, slot: Slot, as_list: bool) -> Datum<'a> {
        let (key, context) = (Variable::Slot(slot), self.context);
        if let Slot::Attr(_) = slot {
            let holds_type = self.def().has_trait("FirstAttrDerivedResultType");
            let ty =
                self.attr(key).and_then(|attr| attr.as_type().filter(|_| holds_type).or(attr.ty()));
            return ty.map_or(Datum::Unknown, Datum::Type);
        }
        let mut written = self.pending.types[self.base.types..]
            .iter()
            .filter(|(typed, _)| *typed == Typed::Slot(slot));
        if let Some(&(_, ty)) = written.next().filter(|_| !as_list) {
            return Datum::Type(context.ty(ty));
        }
        let mut types = self.types_of(key).into_iter().map(|ty| Datum::Type(context.ty(ty)));
        if as_list { Datum::List(types.collect()) } else { types.next().unwrap_or(Datum::Null) }
    }

    /// Gives types to the results that only C++ infers, if the dialect's module knows how.
    fn infer_by_hand(&mut self, info: OpInfo<'a>, typed: &[Typed], plan: &[Inference]) {
        let is_format = matches!(info.rules.syntax, crate::mlir::language::OpSyntax::Format(_));
        let is_left = |slot: &Slot| {
            !typed.contains(&Typed::Slot(*slot)) && plan.iter().all(|step| step.slot != *slot)
        };
        let mut left =
            (0..info.def.results.len() as u16).map(Slot::Result).filter(is_left).peekable();
        if !is_format || left.peek().is_none() {
            return;
        }
        let is_inferred = info.rules.infer.and_then(|infer| infer(self)).is_some();
        for slot in left.filter(|_| !is_inferred) {
            match info.def.group(slot).map(|group| &group.arity) {
                _ if !self.types_of(Variable::Slot(slot)).is_empty() => {}
                Some(Arity::One) => self.pending.types.push((Typed::Slot(slot), TypeId::UNKNOWN)),
                _ => self.flags |= Flags::UNCOUNTED,
            }
        }
    }

    pub(super) fn finish(mut self, head: Head, names: &ResultNames) {
        let values = self.define_results(names);
        let (base, info) = (self.base, self.info);
        let is_loose = self.flags.contains(Flags::LOOSE);
        let pending = &mut self.parser.pending;
        if !is_loose && !pending.uses[base.uses..].is_sorted_by_key(|used| used.group) {
            pending.uses[base.uses..].sort_by_key(|used| used.group);
        }
        if pending.regions.len() > base.regions + 1 {
            pending.regions[base.regions..].sort_by_key(|region| region.group);
        }
        if let Some(info) = info.filter(|info| info.has(Traits::BRANCH) && !is_loose) {
            self.pair_successors(info);
        }
        self.flags.set(Flags::TERMINATOR, info.is_some_and(|info| info.has(Traits::TERMINATOR)));
        if self.pending.attrs.len() > base.attrs {
            self.define_symbol(head);
        }
        let (unit, pending) = (&mut self.parser.unit, &mut self.parser.pending);
        let large = (unit.regions.len() as u32..).zip(&pending.regions[base.regions..]);
        unit.large_regions.extend(
            large.filter(|(_, region)| !region.children.is_empty()).map(|(index, _)| index),
        );
        pending.types.truncate(base.types);
        let statement = &mut unit.statements[self.index as usize];
        (statement.head, statement.flags, statement.name, statement.values) =
            (head, self.flags, self.name, values);
        statement.uses = moved(&mut pending.uses, base.uses, &mut unit.uses);
        statement.attrs = moved(&mut pending.attrs, base.attrs, &mut unit.attrs);
        statement.regions = moved(&mut pending.regions, base.regions, &mut unit.regions);
        statement.successors =
            moved(&mut pending.successors, base.successors, &mut unit.successors);
    }

    fn define_results(&mut self, names: &ResultNames) -> Slice {
        let mut results: SmallVec<[(u16, TypeId); 4]> = SmallVec::new();
        for &(typed, ty) in &self.pending.types[self.base.types..] {
            match typed {
                Typed::Slot(Slot::Result(group)) => results.push((group, ty)),
                Typed::Results => results.push((NO_GROUP, ty)),
                _ => {}
            }
        }
        if results.len() > 1 {
            results.sort_by_key(|(group, _)| *group);
        }
        let named: usize = names.iter().map(|&(_, count)| count as usize).sum();
        let is_counted = !self.flags.intersects(Flags::LOOSE | Flags::UNCOUNTED);
        if let (Some((first, _)), true) = (names.first(), is_counted && named != results.len()) {
            let name = &self.text[self.name.range()];
            let message = format!(
                "`{}` has {}, but is given names for {named}",
                name.trim_matches('"'),
                count(results.len(), "result")
            );
            self.fail_softly(Diagnostic::new(
                &checks::WRONG_COUNT,
                first.span.to(self.name),
                message,
            ));
        }
        let (first, owner) = (self.unit.values.len(), self.index);
        let unnamed = Value {
            span: self.name,
            name: Local::NONE,
            ty: TypeId::UNKNOWN,
            owner,
            count: 0,
            group: NO_GROUP,
            certainty: Certainty::Known,
        };
        if self.flags.intersects(Flags::LOOSE | Flags::UNCOUNTED) {
            let guesses: TypeList = results
                .iter()
                .map(|&(_, ty)| ty)
                .filter(|_| named == results.len() && named == names.len())
                .collect();
            for (index, &(name, count)) in names.iter().enumerate() {
                let ty = guesses.get(index).copied().unwrap_or_default();
                self.unit.values.push(Value {
                    span: name.span,
                    name: name.name,
                    ty,
                    count,
                    certainty: Certainty::GuessedType,
                    ..unnamed
                });
            }
        } else {
            self.unit.values.extend(results.iter().map(|&(group, ty)| Value {
                group,
                ty,
                ..unnamed
            }));
            let mut values = self.unit.values[first..].iter_mut();
            for &(name, count) in names {
                for (number, value) in values.by_ref().take(count as usize).enumerate() {
                    (value.span, value.name, value.count) =
                        (name.span, name.name, if number == 0 { count } else { 0 });
                }
            }
        }
        Slice::new(first, self.unit.values.len())
    }

    /// Which operands go to which block is written in C++, but the names follow a convention:
    /// `trueDest` takes `trueDestOperands`, and `caseDestinations` take `caseOperands`.
    fn pair_successors(&mut self, info: OpInfo<'a>) {
        let mut rank = (NO_GROUP, 0);
        for index in self.base.successors..self.pending.successors.len() {
            let group = self.pending.successors[index].group;
            rank = (group, if rank.0 == group { rank.1 + 1 } else { 0 });
            let arguments = info.def.successors.get(group as usize).and_then(|successor| {
                let stem_fits = |name: &str| {
                    name.strip_suffix("Operands")
                        .is_some_and(|stem| !stem.is_empty() && successor.name.starts_with(stem))
                };
                let operands = info.def.operands.iter().position(|group| stem_fits(&group.name))?;
                let uses = &self.pending.uses[self.base.uses..];
                let start = uses.partition_point(|used| (used.group as usize) < operands);
                let end = uses.partition_point(|used| used.group as usize <= operands);
                let (skipped, length) = match &info.def.operands[operands].arity {
                    Arity::Nested(_) if start == end => (0, 0),
                    Arity::Nested(sizes) => {
                        let sizes = self.attr(sizes.as_str())?.integers()?;
                        let skipped = sizes
                            .get(..rank.1)?
                            .iter()
                            .try_fold(0i64, |sum, &size| sum.checked_add(size))?;
                        (usize::try_from(skipped).ok()?, usize::try_from(*sizes.get(rank.1)?).ok()?)
                    }
                    _ => (0, Some(end - start).filter(|_| !successor.variadic)?),
                };
                let first = self.unit.uses.len() + start + skipped;
                (start + skipped + length <= end).then(|| Slice::new(first, first + length))
            });
            self.pending.successors[index].arguments = arguments;
        }
    }

    fn define_symbol(&mut self, head: Head) {
        let attrs = &self.pending.attrs[self.base.attrs..];
        let Some(attr) = attrs.iter().rfind(|attr| attr.name == self.sym_name) else { return };
        let Some(name) = self.context.attr(attr.value).name() else { return };
        let mut hasher = FxHasher::default();
        (head, self.flags, self.parent).hash(&mut hasher);
        attrs.iter().for_each(|attr| (attr.name, attr.value).hash(&mut hasher));
        for region in &self.pending.regions[self.base.regions..] {
            (region.statements.is_empty() && region.children.is_empty()).hash(&mut hasher);
        }
        let symbol = SymbolDef {
            name,
            span: attr.span,
            statement: self.index,
            parent: self.parent,
            fingerprint: hasher.finish(),
        };
        self.unit.symbols.push(symbol);
    }
}

fn spread<'g>(sizes: &[usize], groups: impl Iterator<Item = &'g mut u16>) {
    let indices = (0..).zip(sizes).flat_map(|(index, &size)| std::iter::repeat_n(index, size));
    groups.zip(indices).for_each(|(group, index)| *group = index);
}

#[inline]
fn moved<T>(from: &mut Vec<T>, base: usize, to: &mut Vec<T>) -> Slice {
    let start = to.len();
    if from.len() > base {
        to.extend(from.drain(base..));
    }
    Slice::new(start, to.len())
}
