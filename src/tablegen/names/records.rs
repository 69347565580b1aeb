//! The parameters, parents and fields of classes and defs.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use arcstr::ArcStr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::{Origin, Site, walk_node};
use super::variables::Variables;
use super::{Index, Symbol, SymbolKind, Ty};
use crate::tablegen::syntax::ast::{Declaration, Node, NodeKind, Reference};

/// Real classes have far fewer, and a chain of any length would take its square.
const MOST_SUPERCLASSES: usize = 256;

/// What one statement declares.
pub(super) struct Shape {
    pub name: Option<ArcStr>,
    pub parameters: Vec<Arc<Symbol>>,
    pub parents: Vec<ArcStr>,
    pub fields: FxHashMap<ArcStr, Arc<Symbol>>,
    pub variables: OnceCell<Variables>,
}

pub(super) fn parents_of(node: &Node) -> &[Reference] {
    match &node.kind {
        NodeKind::Class { record, .. } | NodeKind::Def { record, .. } => &record.parents,
        NodeKind::Multiclass(multiclass) => &multiclass.parents,
        NodeKind::Defm { parents, .. } => parents,
        _ => &[],
    }
}

pub(super) fn members_of(node: &Node) -> &[Node] {
    match &node.kind {
        NodeKind::Class { record, .. } | NodeKind::Def { record, .. } => &record.members,
        _ => &[],
    }
}

pub(super) fn parameters_of(node: &Node) -> &[Declaration] {
    match &node.kind {
        NodeKind::Class { parameters, .. } => parameters,
        NodeKind::Multiclass(multiclass) => &multiclass.parameters,
        _ => &[],
    }
}

impl<'a> Index<'a> {
    pub(super) fn shape(&self, site: Site<'a>) -> Rc<Shape> {
        let key = std::ptr::from_ref(site.node).addr();
        let known = self.shapes.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let shape = Rc::new(self.new_shape(site));
            self.shapes.borrow_mut().insert(key, shape.clone());
            shape
        })
    }

    pub(super) fn new_shape(&self, site @ Site { origin, node }: Site<'_>) -> Shape {
        let name = self.symbol_of(site).map(|symbol| symbol.name.clone());
        let declared = |kind, it| self.declared(origin, kind, it, name.clone());
        let fields = members_of(node).iter().rev().filter_map(|member| match &member.kind {
            NodeKind::Field(it) => Some((it.name.text.clone(), declared(SymbolKind::Field, it))),
            _ => None,
        });
        Shape {
            parameters: parameters_of(node)
                .iter()
                .map(|it| declared(SymbolKind::Parameter, it))
                .collect(),
            parents: parents_of(node).iter().map(|parent| parent.name.text.clone()).collect(),
            fields: fields.collect(),
            variables: OnceCell::new(),
            name,
        }
    }

    fn declared(
        &self,
        origin: Origin<'_>,
        kind: SymbolKind,
        it: &Declaration,
        owner: Option<ArcStr>,
    ) -> Arc<Symbol> {
        let value = it.value.as_ref().map(|value| origin.span(value.span));
        Arc::new(Symbol {
            ty: self.ty(&it.ty),
            owner,
            value,
            ..origin.symbol(kind, &it.name.text, it.name.span)
        })
    }

    pub fn parameters(&self, template: &Symbol) -> Vec<Arc<Symbol>> {
        let templates = self.templates();
        let table = if template.kind == SymbolKind::Class {
            &templates.classes
        } else {
            &templates.multiclasses
        };
        table
            .get(template.name.as_str())
            .map(|site| self.shape(*site).parameters.clone())
            .unwrap_or_default()
    }

    /// A class and all its superclasses, bases first.
    pub(super) fn lineage(&self, class: &ArcStr) -> Rc<[Rc<Shape>]> {
        if let Some(known) = self.lineages.borrow().get(class) {
            return known.clone();
        }
        let (mut lineage, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![(class.clone(), false)];
        while let Some((name, has_parents_listed)) = pending.pop() {
            let Some(shape) = self.templates().classes.get(name.as_str()).map(|it| self.shape(*it))
            else {
                continue;
            };
            if has_parents_listed {
                lineage.push(shape);
            } else if seen.len() < MOST_SUPERCLASSES && seen.insert(name.clone()) {
                pending.push((name, true));
                pending.extend(shape.parents.iter().rev().map(|parent| (parent.clone(), false)));
            }
        }
        let lineage = Rc::<[_]>::from(lineage);
        self.lineages.borrow_mut().insert(class.clone(), lineage.clone());
        lineage
    }

    pub(super) fn inherited(&self, parents: &[ArcStr]) -> Vec<Rc<Shape>> {
        parents.iter().flat_map(|parent| self.lineage(parent).to_vec()).collect()
    }

    /// The shapes that give a value of this type its fields, bases first.
    fn shapes_of(&self, ty: &Ty) -> Vec<Rc<Shape>> {
        match ty {
            Ty::Class(name) => self.lineage(name).to_vec(),
            Ty::Def(name) => match self.values().get(name.as_str()).map(|site| self.shape(*site)) {
                Some(shape) => self.inherited(&shape.parents).into_iter().chain([shape]).collect(),
                None => {
                    let def = self.evaluation.and_then(|it| it.def(name));
                    let classes = def.into_iter().flat_map(|def| def.superclasses());
                    classes
                        .filter_map(|class| Some(self.shape(*self.templates().classes.get(class)?)))
                        .collect()
                }
            },
            _ => Vec::new(),
        }
    }

    pub(super) fn field(&self, ty: &Ty, name: &ArcStr) -> Option<Arc<Symbol>> {
        declarations(&self.shapes_of(ty), name).next().or_else(|| {
            // It is declared in the body of a def whose name is computed.
            let Ty::Def(def) = ty else { return None };
            let location = self.evaluation?.def(def)?.field_location(name)?;
            Some(Arc::new(Symbol::new(SymbolKind::Field, name, location)))
        })
    }

    pub(super) fn fields(&self, ty: &Ty) -> Vec<Arc<Symbol>> {
        all_fields(&self.shapes_of(ty))
    }

    /// Whether a value of type `ty` may stand where `wanted` is expected.
    pub fn fits(&self, ty: &Ty, wanted: &Ty) -> bool {
        match (ty, wanted) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => true,
            (Ty::Bit | Ty::Bits(_) | Ty::Int, Ty::Bit | Ty::Bits(_) | Ty::Int) => true,
            (Ty::List(own), Ty::List(wanted)) => self.fits(own, wanted),
            (_, Ty::Class(class)) => {
                self.shapes_of(ty).iter().any(|it| it.name.as_ref() == Some(class))
            }
            _ => ty == wanted,
        }
    }

    /// The shapes of all the records that some statements make, through `defm` too. Each comes
    /// after its bases.
    pub(super) fn shapes_made_by(&self, statements: Vec<Site<'_>>) -> Vec<Rc<Shape>> {
        let (mut shapes, mut pending) = (Vec::new(), Vec::new());
        let (mut classes, mut multiclasses) = (FxHashSet::default(), FxHashSet::default());
        let mut add = |site: Site<'_>, pending: &mut Vec<Site<'a>>| {
            let takes_multiclasses =
                matches!(site.node.kind, NodeKind::Defm { .. } | NodeKind::Multiclass(_));
            for Reference { name, .. } in parents_of(site.node) {
                match self
                    .templates()
                    .multiclasses
                    .get(name.text.as_str())
                    .filter(|_| takes_multiclasses)
                {
                    Some(multiclass) => pending
                        .extend(multiclasses.insert(name.text.clone()).then_some(*multiclass)),
                    None if classes.insert(name.text.clone()) => {
                        shapes.extend_from_slice(&self.lineage(&name.text))
                    }
                    None => {}
                }
            }
        };
        statements
            .into_iter()
            .for_each(|site| walk_with_multiclasses(site, &mut |it| add(it, &mut pending)));
        let mut own = Vec::new();
        while let Some(multiclass) = pending.pop() {
            walk_with_multiclasses(multiclass, &mut |site| {
                add(site, &mut pending);
                own.extend((!members_of(site.node).is_empty()).then(|| self.shape(site)));
            });
        }
        shapes.extend(own);
        shapes
    }
}

fn walk_with_multiclasses<'s>(site: Site<'s>, visit: &mut dyn FnMut(Site<'s>)) {
    visit(site);
    if let NodeKind::Multiclass(multiclass) = &site.node.kind {
        for node in &multiclass.body {
            walk_node(Site { node, ..site }, true, &mut |site, _| visit(site));
        }
    }
}

pub(super) fn declarations<'s>(
    shapes: &'s [Rc<Shape>],
    name: &'s str,
) -> impl Iterator<Item = Arc<Symbol>> + 's {
    shapes.iter().filter_map(move |shape| shape.fields.get(name).cloned())
}

/// The first declaration of each field, those of the nearest class first.
pub(super) fn all_fields(shapes: &[Rc<Shape>]) -> Vec<Arc<Symbol>> {
    let (mut fields, mut seen) = (Vec::new(), FxHashSet::default());
    for shape in shapes {
        let first = fields.len();
        fields.extend(shape.fields.values().filter(|it| seen.insert(&it.name)).cloned());
        fields[first..].sort_by_key(|it| std::cmp::Reverse(it.location.span));
    }
    fields.reverse();
    fields
}
