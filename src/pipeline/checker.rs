//! Walks a pipeline and resolves its passes.

use super::anchors::{ANY, List, Place};
use super::checks::{MISSING_ANCHOR, PIPELINE_SYNTAX, UNKNOWN_FLAG, UNKNOWN_PASS};
use super::syntax::{self, Body, Element};
use super::text::is_space;
use super::{Analysis, Environment, MODULE, Mention, Named, Text, Tool};
use crate::base::{Check, Diagnostic, Severity, suggest};
use crate::registry::pass::PassDef;

/// Checking stops here, because each suggestion searches every known name.
pub(crate) const MOST_DIAGNOSTICS: usize = 200;

/// Checks parts of one text.
pub(crate) struct Checker<'a> {
    pub(super) env: &'a Environment<'a>,
    pub(super) tool: Tool,
    /// Lowered inside text whose mistakes do not fail the tool.
    pub(super) ceiling: Severity,
    analysis: Analysis,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(env: &'a Environment<'a>, tool: Tool) -> Self {
        Self { env, tool, ceiling: Severity::Error, analysis: Analysis::default() }
    }

    pub(crate) fn finish(self) -> Analysis {
        self.analysis.normalized()
    }

    /// Checks the value of `--pass-pipeline`.
    pub(crate) fn pipeline(&mut self, text: Text) {
        self.anchored(text, Place::top(self.tool));
    }

    /// Checks `--name` or `--name=options`, where `name` is none of the tool's other flags.
    pub(crate) fn pass_flag(&mut self, name: Text, options: Option<Text>) {
        let passes = self.env.passes;
        let Some(pass) = passes.get(name.str) else {
            let names = passes.iter().map(|pass| pass.name.as_str()).chain(passes.flag_names());
            // Without the tool's own flags, any name may be one of them.
            let is_open = self.tool.is_open || passes.flag_names().next().is_none();
            return self.unknown(&UNKNOWN_FLAG, "pass or flag", name, names, is_open);
        };
        self.mention(name, Named::Pass(pass.name.clone()));
        let place = self.place_of_flag(pass, name);
        if let Some(options) = options {
            self.options(pass, options, place);
        }
    }

    /// Checks names separated by commas, as in `--mlir-print-ir-after`.
    pub(crate) fn pass_names(&mut self, names: Text) {
        names.split(',').for_each(|name| _ = self.resolve(name));
    }

    /// Checks `anchor(...)`.
    pub(super) fn anchored(&mut self, text: Text, place: Place) {
        let text = text.trim();
        let parsed = syntax::parse(text, place.depth, true);
        if let [Element { name, body: Body::Nested(inner), .. }] = parsed.elements.as_slice()
            && !name.is_empty()
        {
            let runs_on_input = place.is_top() && [MODULE, ANY].contains(&name.str);
            if runs_on_input && parsed.problems.is_empty() && !text.has_hole() {
                self.unmatched_anchors(inner);
            }
            self.syntax_problems(text, parsed.problems);
            let place = self.enter_outermost(text, *name, place);
            return self.elements(inner, place);
        }
        // A stray bracket also breaks the anchor, and is reported instead.
        if parsed.problems.is_empty() && !text.has_hole() {
            self.missing_anchor(text, place);
        }
        self.syntax_problems(text, parsed.problems);
        self.elements(&parsed.elements, place.unknown());
    }

    /// Checks passes that have no anchor around them.
    pub(super) fn unanchored(&mut self, text: Text, place: Place) {
        let parsed = syntax::parse(text, place.depth, false);
        self.syntax_problems(text, parsed.problems);
        self.elements(&parsed.elements, place);
    }

    fn missing_anchor(&mut self, text: Text, place: Place) {
        let example = if place.is_top() { MODULE } else { "func.func" };
        let message = format!("the pipeline needs one anchor around it, as in `{example}(...)`");
        let mut problem = Diagnostic::new(&MISSING_ANCHOR, text.span(), message);
        let takes_prefix_as_anchor = text.str.ends_with(')')
            && text.str.find('(').is_some_and(|at| text.str[..at].contains([',', '{']));
        if place.is_top() {
            let wrapped = format!("{MODULE}({})", text.str);
            problem = problem.safe_fix(format!("Nest in `{MODULE}`"), text.span(), wrapped);
        } else if takes_prefix_as_anchor {
            problem = problem.at_most(Severity::Warning);
        }
        self.report(problem);
    }

    fn syntax_problems(&mut self, text: Text, problems: Vec<Diagnostic>) {
        // A hole may hold the bracket or comma that seems to be missing.
        if !text.has_hole() {
            problems.into_iter().for_each(|problem| self.report(problem));
        }
    }

    fn elements(&mut self, elements: &[Element], place: Place) {
        self.list(&List { elements, place, around: None });
    }

    fn list(&mut self, list: &List) {
        let place = list.place;
        for (index, element) in list.elements.iter().enumerate() {
            match &element.body {
                Body::Nested(elements) => {
                    let around = Some((element, place));
                    let place = self.enter(element.name, place);
                    self.list(&List { elements, place, around });
                }
                Body::Pass { options } => {
                    let Some(pass) = self.resolve(element.name) else { continue };
                    self.placement(pass, list, index);
                    if let Some(options) = options {
                        self.options(pass, *options, place);
                    }
                }
            }
        }
    }

    pub(super) fn resolve(&mut self, name: Text) -> Option<&'a PassDef> {
        let passes = self.env.passes;
        if let Some(pass) = passes.get(name.str) {
            self.mention(name, Named::Pass(pass.name.clone()));
            return Some(pass);
        }
        if let Some(problem) = self.missing_comma(name) {
            self.report(problem);
        } else {
            let names = passes.iter().map(|pass| pass.name.as_str());
            self.unknown(&UNKNOWN_PASS, "pass", name, names, self.tool.is_open);
        }
        None
    }

    /// Explains a name such as `cse canonicalize`, which is a pass and then something else.
    pub(super) fn missing_comma(&self, name: Text) -> Option<Diagnostic> {
        let first = name.take(name.str.find(is_space).filter(|_| !name.has_hole())?);
        self.env.passes.get(first.str)?;
        let next = name.skip(first.len()).trim();
        let message = format!("expected `,` between `{first}` and `{next}`");
        let problem = Diagnostic::new(&PIPELINE_SYNTAX, next.span(), message);
        Some(problem.safe_fix("Insert `,`", first.span(), format!("{},", first.str)))
    }

    fn unknown<'n>(
        &mut self,
        check: &'static Check,
        what: &str,
        name: Text,
        known: impl Iterator<Item = &'n str>,
        is_open: bool,
    ) {
        if name.has_hole() || self.is_full() {
            return;
        }
        if name.is_empty() {
            return self.report(Diagnostic::new(check, name.span(), format!("expected a {what}")));
        }
        let problem = Diagnostic::new(check, name.span(), format!("unknown {what} `{name}`"));
        if !is_open {
            let problem = problem.suggest(name.str, known);
            // Another release has other flags and test passes, which no .td file tells of.
            let is_slip = problem.fix.is_some() && !name.str.starts_with("test-");
            let is_sure = is_slip || !self.env.passes.is_tool_assumed();
            let ceiling = if is_sure { Severity::Error } else { Severity::Warning };
            return self.report_version_dependent(problem.at_most(ceiling));
        }
        let passes = known.filter(|name| self.env.passes.get(name).is_some());
        if let Some(meant) = very_near(name.str, passes) {
            self.report(problem.did_you_mean(Some(meant)).at_most(Severity::Warning));
        }
    }

    pub(super) fn mention(&mut self, word: Text, named: Named) {
        self.analysis.mentions.push(Mention { span: word.span(), named });
    }

    pub(super) fn is_full(&self) -> bool {
        self.analysis.diagnostics.len() >= MOST_DIAGNOSTICS
    }

    pub(super) fn report(&mut self, problem: Diagnostic) {
        if !self.is_full() {
            self.analysis.diagnostics.push(problem.at_most(self.ceiling));
        }
    }

    /// Reports a name that another version of MLIR may have.
    pub(super) fn report_version_dependent(&mut self, problem: Diagnostic) {
        self.report(if self.env.assumed { problem.at_most(Severity::Warning) } else { problem });
    }

    /// Reports what the definition of `pass` rules out, which for MLIR's own may have changed.
    pub(super) fn report_against(&mut self, pass: &PassDef, problem: Diagnostic) {
        if self.env.passes.is_upstream(&pass.name) {
            self.report_version_dependent(problem);
        } else {
            self.report(problem);
        }
    }
}

/// The name one slip away. Short names are left alone: `dce` is no misspelling of `cse`.
fn very_near<'n>(written: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    const SHORTEST: usize = 6;
    let long_names = names.filter(|name| name.len() >= SHORTEST);
    suggest::nearest_within(written, long_names, 1)
}
