//! The skills of several profiles in short: the advice, and one table of before and after.

use anstyle::Style;
use indexmap::IndexMap;

use super::report::hindrance;
use super::{SkillsArgs, Survey};
use crate::budget::figures::grouped;
use crate::cli::tools::prose::paragraph;
use crate::cli::tools::shown;
use crate::cli::tools::table::layout;
use crate::report::terminal::{BOLD, DIM, paint};
use crate::text::shortened;

/// Profiles with the same advice share it.
pub(super) fn advice(surveys: &[Survey], args: &SkillsArgs, colour: bool) -> String {
    let mut by_verdict = IndexMap::<String, Vec<&str>>::new();
    for survey in surveys {
        let verdict = hindrance(survey, args)
            .unwrap_or_else(|| format!("Never used, so disable: {}", survey.recommended.join(", ")));
        by_verdict.entry(verdict).or_default().push(&survey.profile.name);
    }
    let mut blocks = Vec::new();
    for (verdict, names) in by_verdict {
        let names = paragraph(&names.join(", "), "");
        blocks.push(format!("{}\n{}", paint(names.trim_end(), BOLD, colour), paragraph(&verdict, "  ")));
    }
    if !args.apply {
        let has_advice = surveys.iter().any(|survey| !survey.recommended.is_empty());
        let apply = if has_advice { "`--apply` adds the names to `skills.disabled`.\n" } else { "" };
        blocks.push(format!("{apply}`--details` shows each profile's skills.\n"));
    }
    blocks.join("\n")
}

pub(super) fn table(surveys: &[Survey], args: &SkillsArgs, colour: bool) -> String {
    let mut heading = vec!["Profile", "Skills", "Unused", "Before", "After"];
    if args.trial.measure {
        heading.extend(["Measured before", "Measured after"]);
    }
    let mut lines = vec![Vec::from_iter(heading.iter().map(|&title| (title.to_owned(), DIM)))];
    for survey in surveys {
        let mut figures = vec![survey.rows.len() as u64, survey.recommended.len() as u64];
        figures.extend(survey.predicted);
        figures.extend(survey.measured.into_iter().flatten());
        let mut line = vec![(shortened(&shown(&survey.profile.name), 40), Style::new())];
        line.extend(figures.into_iter().map(|figure| (grouped(figure), Style::new())));
        lines.push(line);
    }
    let title = format!("The skills index on {}, in bytes", shown(&args.platform));
    format!("\n{}\n{}", paint(&title, BOLD, colour), layout(&lines, &Vec::from_iter(1..heading.len()), colour))
}
