//! The way from the user's line to a computation in a template.

use super::Evaluation;
use super::eval::Problem;
use super::model::Place;
use super::origin::Site;
use crate::base::Location;

/// Of a longer chain, as that of a recursion is, only the two ends are shown.
const LONGEST: usize = 12;

impl Evaluation {
    /// The `defm`s, defs, superclasses and instances between a problem's place and its origin.
    pub(super) fn chain(&self, problem: &Problem) -> Vec<(Location, String)> {
        let mut links = Vec::new();
        let mut from = problem.place;
        for (index, &to) in problem.chain.iter().enumerate() {
            self.inheritance(from, to, &mut links);
            let is_origin = index + 1 == problem.chain.len();
            let message =
                if is_origin { "it is computed here" } else { "instantiated through this" };
            links.extend(self.location(to).map(|location| (location, message.to_owned())));
            from = to;
        }
        if links.len() > LONGEST {
            links.drain(LONGEST / 2..links.len() - LONGEST / 2);
        }
        links
    }

    /// The parents by which the record or instance at `from` inherits the class around `to`.
    fn inheritance(
        &self,
        from: Place,
        to: Place,
        links: &mut Vec<(Location, String)>,
    ) -> Option<()> {
        let owner = self.results().class(self.site_at(to)?.class_name()?)?;
        let leads_there = |name: &str| {
            self.results().class(name).is_some_and(|class| class.lineage.contains(&owner.name))
        };
        let around = self.site_at(from)?;
        let mut words = around.text(from.span).split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut site: Site<'_> = match words.next().filter(|class| leads_there(class)) {
            Some(class) => self.class_site(class)?,
            None => around,
        };
        // A class may be declared before its parents are, so the way could be a circle.
        for _ in 0..LONGEST * LONGEST {
            if site.class_name() == Some(&owner.name) {
                break;
            }
            let parent = &site.parents().iter().find(|it| leads_there(&it.name.text))?.name;
            let message = format!("inherited through `{}`", parent.text);
            links.push((site.location(parent.span), message));
            site = self.class_site(&parent.text)?;
        }
        Some(())
    }
}
