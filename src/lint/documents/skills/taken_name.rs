use crate::catalog::own_names::OwnName;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::skills::{FrontMatter, Library, Skill, Tier, command_of, offer};
use crate::text::{self, Span, lines};

pub static RULE: Rule = Rule {
    name: "taken-skill-name",
    summary: "Something else answers to this skill's name.",
    explanation: "A skill is loaded by its `name` or by that of its folder. If another skill answers to it too, or a \
Markdown file of that name, `skill_view` refuses it as ambiguous, for jobs and channels as well. That is an error. Later \
releases choose between identical copies, and let a profile's skill hide an external one, which is a warning.

It is also a warning if the skill gets no slash command: a built-in command or another skill has it, or the name has no \
letter that a command may hold.

The finding is in your own skill, and never in one that came with Hermes or from the hub. There is no fix, since only you can \
choose another name.",
    bad: "==> skills/debug/SKILL.md <==\n---\nname: debug\ndescription: Find why a test fails.\n---\nRun it alone.\n",
    good: "==> skills/bisect/SKILL.md <==\n---\nname: bisect\ndescription: Find why a test fails.\n---\nRun it alone.\n",
};

/// `skill` is the file as it is on the disk, and `front` is of the text at hand.
pub fn check(cx: &DocumentContext, front: &FrontMatter, skill: &Skill) -> Option<Diagnostic> {
    let (name, span) = match front.get("name") {
        Some(field) => (front.name().filter(|name| !name.is_empty())?, field.span),
        None => (skill.folder(), lines::around(cx.source, text::content_start(cx.source))),
    };
    let claim = Claim { cx, library: cx.home.skills(), skill, name, span };
    claim.ambiguous().or_else(|| claim.folder_in_the_way()).or_else(|| claim.hiding()).or_else(|| claim.command())
}

struct Claim<'c, 't> {
    cx: &'c DocumentContext<'t>,
    library: &'c Library,
    skill: &'c Skill,
    name: &'c str,
    span: Span,
}

impl Claim<'_, '_> {
    fn finding(&self, severity: Severity, message: String) -> Diagnostic {
        Diagnostic::new(&RULE, severity, self.span, message).help("give the skill another name")
    }

    /// Of two skills of the user's, the later one has the finding.
    fn leaves_it_to(&self, other: &Skill) -> bool {
        self.library.is_own(other) && other.path.as_os_str() > self.skill.path.as_os_str()
    }

    fn ambiguous(&self) -> Option<Diagnostic> {
        let contenders = self.library.contenders(self.name);
        if contenders.len() == 1 && self.name == self.skill.name() {
            return None;
        }
        let reports_itself = |other: &Skill| other.name() == self.name && self.leaves_it_to(other);
        let other = contenders.into_iter().find(|other| !other.is(self.skill) && !reports_itself(other))?;
        let (name, what) = (self.cx.show_name(self.name), describe(other));
        let message = format!("{what} answers to `{name}` too, so `skill_view` refuses the name as ambiguous");
        let finding = self.finding(Severity::Error, message).elsewhere(other.location(), "the other one");
        Some(finding.help("rename one of them, with its folder, or remove it"))
    }

    /// The other skill's own check reports this, unless it has none.
    fn folder_in_the_way(&self) -> Option<Diagnostic> {
        let folder = self.skill.folder();
        let contenders = Some(self.library.contenders(folder)).filter(|all| all.len() > 1 && folder != self.name)?;
        let is_unchecked = |other: &Skill| !self.library.is_own(other) && !self.library.is_disabled(other);
        let other = contenders.into_iter().find(|it| !it.is_flat && it.name() == folder && is_unchecked(it))?;
        let (folder, what) = (self.cx.show_name(folder), describe(other));
        let message =
            format!("this skill's folder has the name of {what}, so `skill_view` refuses `{folder}` as ambiguous");
        Some(
            self.finding(Severity::Error, message)
                .elsewhere(other.location(), "the other one")
                .help("rename the folder"),
        )
    }

    fn hiding(&self) -> Option<Diagnostic> {
        let is_hidden = |other: &&Skill| {
            other.tier > self.skill.tier
                && !other.is_flat
                && other.name() == self.name
                && !other.has_text_of(self.skill)
        };
        let other = self.library.answering(self.name).into_iter().find(is_hidden)?;
        let message = format!("`{}` hides an external skill of that name", self.cx.show_name(self.name));
        Some(self.finding(Severity::Warning, message).elsewhere(other.location(), "this one is never loaded"))
    }

    fn command(&self) -> Option<Diagnostic> {
        let command = command_of(self.name, self.cx.release);
        let warning = |message| self.finding(Severity::Warning, message);
        if command.is_empty() {
            return Some(warning("no letter of this name may stand in a slash command, so the skill gets none".into()));
        }
        let shown = || self.cx.show_name(&command);
        if [OwnName::Command, OwnName::OneSidedCommand].iter().any(|kind| kind.has(&command, self.cx.release)) {
            return Some(warning(format!("`/{}` is a built-in command, so the skill gets no slash command", shown())));
        }
        let competes = |other: &&Skill| {
            let is_offered = !self.library.is_disabled(other) && offer::share_a_system(&other.front, &self.skill.front);
            is_offered && !other.is(self.skill) && other.name() != self.name && !self.leaves_it_to(other)
        };
        let other = self.library.claiming(&command).find(competes)?;
        let message =
            format!("the name of {} comes to `/{}` too, so one has no slash command", describe(other), shown());
        Some(warning(message).elsewhere(other.location(), "the other one"))
    }
}

fn describe(skill: &Skill) -> &'static str {
    match skill.tier {
        _ if skill.is_flat => "a Markdown file",
        _ if skill.is_installed => "a skill that Hermes installed",
        Tier::Profile => "another skill",
        Tier::Created | Tier::External => "an external skill",
    }
}
