//! Finds lit's directives in a file and joins their continuation lines.

use std::ops::Range;

use memchr::memmem;

use crate::pipeline::Mapped;

pub(super) const RUN: &str = "RUN:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Run,
    Define,
    Redefine,
    ExpectFailure,
    End,
}

pub(super) struct Directive {
    pub(super) keyword: Keyword,
    pub(super) text: Mapped,
}

#[derive(Default)]
pub(super) struct Found {
    /// `RUN:`, `DEFINE:` and `REDEFINE:`, in order.
    pub(super) directives: Vec<Directive>,
    /// The test is marked `XFAIL: *`.
    pub(super) expects_failure: bool,
}

impl Found {
    pub(super) fn has_run_lines(&self) -> bool {
        self.directives.iter().any(|directive| directive.keyword == Keyword::Run)
    }
}

pub(super) fn find(file: &str) -> Found {
    let mut found = Found::default();
    let mut continued = None;
    let mut line_end = 0;
    for (start, keyword) in keywords(file) {
        // Only the first keyword on a line counts.
        if start < line_end {
            continue;
        }
        let rest = &file[start..];
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())];
        line_end = start + line.len();
        match keyword {
            Keyword::End if line.trim().is_empty() => break,
            Keyword::End => {}
            Keyword::ExpectFailure => found.expects_failure |= line.trim() == "*",
            Keyword::Run | Keyword::Define | Keyword::Redefine => {
                if continued != Some(keyword) {
                    found.directives.push(Directive { keyword, text: Mapped::default() });
                }
                let Some(directive) = found.directives.last_mut() else { continue };
                continued = directive.append(file, start..line_end).then_some(keyword);
            }
        }
    }
    found
}

impl Directive {
    /// Adds one line, and tells whether another should follow.
    fn append(&mut self, file: &str, line: Range<usize>) -> bool {
        let written = file[line.clone()].trim_end();
        let content = written.strip_suffix('\\').unwrap_or(written);
        let is_continued = content.len() < written.len();
        let end = line.start + content.len();
        if self.keyword == Keyword::Run {
            self.text.push_source(file, line.start..end);
        } else {
            let start = end - content.trim_start().len();
            self.text.push_source(file, start..start + content.trim().len());
            if is_continued {
                self.text.push_made(' ', end as u32);
            }
        }
        is_continued
    }
}

/// Each keyword with the offset just after it, in order. Empty if there is no `RUN:`.
fn keywords(file: &str) -> Vec<(usize, Keyword)> {
    let ends = |keyword: &'static str, limit: usize| {
        memmem::find_iter(&file.as_bytes()[..limit], keyword).map(|at| at + keyword.len())
    };
    let mut keywords: Vec<_> = ends(RUN, file.len()).map(|end| (end, Keyword::Run)).collect();
    let Some(&(last_run, _)) = keywords.last() else { return keywords };
    keywords.extend(ends("DEFINE:", last_run).map(|end| {
        let is_redefinition = file[..end].ends_with("REDEFINE:");
        (end, if is_redefinition { Keyword::Redefine } else { Keyword::Define })
    }));
    keywords.extend(ends("END.", last_run).map(|end| (end, Keyword::End)));
    keywords.extend(ends("XFAIL:", file.len()).map(|end| (end, Keyword::ExpectFailure)));
    keywords.sort_by_key(|&(end, _)| end);
    keywords
}
