//! Formats the pieces of a file that parse, for either front end.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::analysis::admit;
use super::saved::without_mark;
use super::{Analysis, Content, FileKind, Workspace};
use crate::base::{Cancel, Diagnostic, Edit, LineIndex, Span};
use crate::format::{self, ChangedTokens, Syntax};
use crate::lit::Script;
use crate::tablegen::Source;
use crate::{mlir, pdll, tablegen};

pub struct Formatted {
    /// In order.
    pub edits: Vec<Edit>,
    /// The first syntax error of each piece that was left alone.
    pub obstacles: Vec<Obstacle>,
}

pub struct Obstacle {
    pub finding: Diagnostic,
    /// Otherwise a test expects it or, if it is a warning, the project's own MLIR may accept it.
    pub is_mistake: bool,
}

/// One version of a file.
pub struct Unformatted<'a> {
    pub path: &'a Arc<Path>,
    pub kind: FileKind,
    pub text: &'a str,
    /// Of that text, if there is one already.
    pub analysis: Option<&'a Analysis>,
}

impl Workspace {
    /// Formats the whole lines in `range`.
    pub fn format(&self, file: Unformatted<'_>, range: Span) -> Result<Formatted> {
        let Unformatted { path, kind, text, analysis } = file;
        admit(text, kind)?;
        let (whole, mut own) = (Span::from(0..text.len()), None);
        let (syntax, mut pieces, errors) = match kind {
            FileKind::Mlir => {
                let analysis = match analysis {
                    Some(analysis) => analysis,
                    None => own.insert(self.analyze_mlir(path, text, None, &Cancel::default())?),
                };
                let Content::Mlir(file) = &analysis.content else { unreachable!("it is MLIR") };
                // A bare word that is no op, and near none, is as likely another language.
                let is_syntax = |it: &&Diagnostic| {
                    [&mlir::checks::SYNTAX, &mlir::checks::LIMIT].contains(&it.check)
                        || *it.check == mlir::checks::UNKNOWN_OP
                            && it.fix.is_none()
                            && !text[it.span.range()].contains('.')
                };
                let errors = file.document.diagnostics().iter().filter(is_syntax).cloned();
                (Syntax::Mlir(file.document.landmarks(text)), file.pieces.clone(), errors.collect())
            }
            FileKind::TableGen => {
                let (source, cache) =
                    (&Source { path: path.clone(), text: text.into() }, &self.shared.parse_cache);
                let pieces = Script::parse(text).parts("td").unwrap_or_else(|| vec![whole]);
                let errors = tablegen::syntax_diagnostics(source, cache);
                (Syntax::TableGen(tablegen::preprocessed_away(source, cache)), pieces, errors)
            }
            FileKind::Pdll => {
                let pieces = Script::parse(text).pieces_in("pdll");
                let errors =
                    pieces.iter().flat_map(|&it| pdll::syntax_errors(text, without_mark(text, it)));
                let mut errors: Vec<_> = errors.collect();
                errors.sort_by_key(|it| it.span);
                (Syntax::Pdll, pieces, errors)
            }
        };
        let mut mistakes: Vec<Diagnostic> = errors.clone();
        if !mistakes.is_empty() {
            Script::parse(text).annotations().expectations.excuse(text, &pieces, &mut mistakes);
        }
        let mut obstacles = Vec::new();
        pieces.retain_mut(|piece| {
            *piece = without_mark(text, *piece);
            if piece.end < range.start || range.end < piece.start {
                return false;
            }
            let mistake = within(&mistakes, *piece).iter().find(|it| it.is_error());
            let finding = mistake.or(within(&errors, *piece).first()).cloned();
            let is_sound = finding.is_none();
            obstacles
                .extend(finding.map(|finding| Obstacle { finding, is_mistake: mistake.is_some() }));
            is_sound
        });
        let edits =
            format::edits(text, &pieces, &syntax, range).map_err(|ChangedTokens(offset)| {
                let line = LineIndex::new(text).position(offset).line + 1;
                anyhow!("a bug would have changed more than white space, from line {line} on")
            })?;
        Ok(Formatted { edits, obstacles })
    }
}

/// `found` are in the order of the text.
fn within(found: &[Diagnostic], piece: Span) -> &[Diagnostic] {
    let found = &found[found.partition_point(|it| it.span.start < piece.start)..];
    &found[..found.partition_point(|it| it.span.start <= piece.end)]
}
