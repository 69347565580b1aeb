//! Reads what `--mlir-print-ir-after-all` and its kin print: headers, IR, and any other log text.

use memchr::memmem;

use crate::base::{Diagnostic, Span};
use crate::mlir::{Change, checks};

const HEADER: &str = "// -----// IR Dump ";
const HEADER_END: &str = "//----- //";

/// No header, and no start of an op up to its name, is longer.
const LONGEST_HEAD: usize = 1 << 14;

#[derive(Default)]
pub struct Dump {
    pub sections: Vec<Section>,
}

#[derive(Clone)]
pub struct Section {
    pub header: Span,
    /// Such as `After CSE (cse)`.
    pub title: Span,
    /// The IR of the op that the pass ran on, with its aliases.
    pub body: Span,
    /// That op's first line.
    pub first_line: Span,
    /// More IR that follows, such as the tool's own output.
    appendices: Vec<Span>,
    /// The op is not a module, so the symbols and the ops around it are not there.
    is_fragment: bool,
}

impl Dump {
    /// It has no section unless some line starts with a header.
    pub fn read(text: &str) -> Self {
        let starts_line = |&at: &usize| {
            let before = text[..at].trim_end_matches([' ', '\t', '\u{feff}']);
            before.is_empty() || before.ends_with(['\n', '\r'])
        };
        let mut starts: Vec<_> = memmem::find_iter(text.as_bytes(), HEADER).collect();
        if !starts.iter().any(starts_line) {
            return Self::default();
        }
        starts.push(text.len());
        Self {
            sections: starts.windows(2).map(|it| Section::read(&text[..it[1]], it[0])).collect(),
        }
    }

    /// The dump in `text`, which `change` led to and which has no new header. `None` unless the
    /// change lies under one header.
    pub fn after(&self, change: Change, text: &str) -> Option<Self> {
        let next = self.sections.partition_point(|it| it.header.end < change.old.start);
        let ((edited, before), after) =
            (self.sections[..next].split_last()?, &self.sections[next..]);
        if after.first().is_some_and(|it| it.header.start <= change.old.end) {
            return None;
        }
        let moved = |offset: u32| offset - change.old.len() + change.new_len;
        let end = after.first().map_or(text.len(), |it| moved(it.header.start) as usize);
        let edited = Section::read(&text[..end], edited.header.start as usize);
        let mut sections = [before, &[edited], after].concat();
        for span in sections[next..].iter_mut().flat_map(Section::spans) {
            *span = Span::new(moved(span.start), moved(span.end));
        }
        Some(Self { sections })
    }

    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    pub fn pieces(&self) -> Vec<Span> {
        let all = self.sections.iter().flat_map(|it| [&it.body].into_iter().chain(&it.appendices));
        all.copied().collect()
    }

    /// Drops the findings that may be only for lack of what was around a fragment.
    pub fn excuse(&self, found: &mut Vec<Diagnostic>) {
        let need_context = [
            &checks::UNDEFINED_SYMBOL,
            &checks::UNDEFINED_ALIAS,
            &checks::WRONG_PARENT,
            &checks::INVALID_OP,
        ];
        found.retain(|it| {
            let section = self
                .sections
                .get(self.sections.partition_point(|section| section.body.end < it.span.start));
            !(need_context.contains(&it.check)
                && section
                    .is_some_and(|section| section.is_fragment && section.body.covers(it.span)))
        });
    }
}

impl Section {
    fn spans(&mut self) -> impl Iterator<Item = &mut Span> {
        let Self { header, title, body, first_line, appendices, is_fragment: _ } = self;
        [header, title, body, first_line].into_iter().chain(appendices)
    }

    /// `text` ends where the next section starts.
    fn read(text: &str, start: usize) -> Self {
        let header = Span::from(start..line_end(text, start));
        let title = &text[header.range()][HEADER.len()..];
        let title = title.strip_suffix(HEADER_END).unwrap_or(title);
        let title = Span::from(0..title.trim_end().len()).shifted((start + HEADER.len()) as u32);

        let (mut pieces, mut first_op) = (vec![Span::at(header.end)], None);
        let (mut at, mut has_op) = (header.end as usize, false);
        loop {
            let start = text.len() - text[at..].trim_start().len();
            let (rest, after_blank) = (&text[start..], text[at..start].matches('\n').count() > 1);
            // Whatever comes first is taken for IR, so that a mistake in it is still reported.
            let Some(item) =
                Item::of(rest).or((first_op.is_none() && !rest.is_empty()).then_some(Item::Op))
            else {
                break;
            };
            if has_op && (item == Item::Module || item == Item::Alias && after_blank) {
                pieces.push(Span::at(start as u32));
                has_op = false;
            }
            at = item.end(text, start);
            pieces.last_mut().into_iter().for_each(|piece| piece.end = at as u32);
            if matches!(item, Item::Op | Item::Module) {
                has_op = true;
                first_op.get_or_insert((item, start));
            }
        }
        let head = |(_, start)| {
            let longest = text.floor_char_boundary(start + LONGEST_HEAD);
            Span::from(start..line_end(&text[..longest], start))
        };
        Self {
            header,
            title,
            body: pieces.remove(0),
            first_line: first_op.map_or(Span::at(header.end), head),
            appendices: pieces,
            is_fragment: first_op.is_some_and(|(item, _)| item == Item::Op),
        }
    }
}

/// What may stand at the top of printed IR.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Comment,
    Alias,
    Resources,
    Module,
    Op,
}

impl Item {
    /// `None` for log text.
    fn of(text: &str) -> Option<Self> {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_.$-".contains(c);
        let name = text.trim_start_matches(['#', '!', '%', '"']);
        let (sigil, after) = (&text[..text.len() - name.len()], name.trim_start_matches(is_name));
        let name = &name[..name.len() - after.len()];
        let has_symbol = || after.split('\n').next().is_some_and(|line| line.contains(" @"));
        match (sigil, name) {
            ("", "") if text.starts_with("//") => Some(Self::Comment),
            ("", "") if text.starts_with("{-#") => Some(Self::Resources),
            ("#" | "!", _) if after.starts_with(" = ") => Some(Self::Alias),
            ("", "module")
                if [" {", " @", " attributes"].iter().any(|it| after.starts_with(it)) =>
            {
                Some(Self::Module)
            }
            ("\"", "builtin.module") => Some(Self::Module),
            ("\"", _) if name.contains('.') && after.starts_with("\"(") => Some(Self::Op),
            ("", _) if name.contains('.') && after.starts_with(' ') && has_symbol() => {
                Some(Self::Op)
            }
            _ => None,
        }
    }

    /// MLIR prints everything on one line but regions, whose last brace starts a line.
    fn end(self, text: &str, start: usize) -> usize {
        let mut end = line_end(text, start);
        let closer = if self == Self::Resources { "\n#-}" } else { "\n}" };
        let opens = |end: usize| text[..end].trim_end().ends_with('{');
        let mut is_open =
            self == Self::Resources || matches!(self, Self::Op | Self::Module) && opens(end);
        while is_open {
            let Some(length) = memmem::find(&text.as_bytes()[end..], closer.as_bytes()) else {
                return text.len();
            };
            end = line_end(text, end + length + 1);
            is_open = opens(end);
        }
        end
    }
}

fn line_end(text: &str, from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[from..])
        .map_or(text.len(), |length| from + length)
}
