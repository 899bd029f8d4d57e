//! The harm that one step would do, by the table.

mod code;
pub mod data;
mod files;
mod git;
mod http;
pub mod mcp;
mod names;
mod table;

use engine::job::Harm;

use crate::loss::Facts;
use crate::step::{Input, Step, UNKNOWN};
use crate::words::{among, has_flag, operands};

const REHEARSALS: &str = "--help --dry-run --dryrun";
/// Flags that take a value and may come before a subcommand.
const GLOBAL_VALUES: &str = "-n --namespace --context --kube-context --kubeconfig --profile --region --project --project-name \
    -R --repo -C -H --host --file --env-file --filter --prefix --cwd --registry --endpoint-url --title --body --name";

struct Row {
    programs: &'static str,
    judge: Judge,
    #[cfg(test)]
    held: &'static [&'static str],
    #[cfg(test)]
    twins: &'static [&'static str],
}

enum Judge {
    /// Clauses between `;`, of which one must fit. A clause is conditions between spaces, all of which must fit:
    /// `a|b` is an operand, `^a|b` the first operand, `-a|--b` a flag, and `!` turns a condition round.
    /// `a|b<c|d` is an operand that comes before any `c|d`: after a verb, such a word is only a name.
    Words(Harm, &'static str),
    With(fn(&Step, &Facts) -> Option<Harm>),
}

pub fn harm(step: &Step, facts: &Facts) -> Option<Harm> {
    let program = step.program();
    if program.contains(UNKNOWN)
        || step.words.first().is_some_and(|word| word.starts_with(UNKNOWN) && word.ends_with([')', '`', '}']))
    {
        return Some(Harm::UnknownTarget);
    }
    if program == "mkdir" {
        files::note_folders(step, facts);
    }
    let is_rehearsal =
        has_flag(step.arguments(), REHEARSALS) || step.arguments().first().is_some_and(|word| word == "help");
    let rows = table::ROWS.iter().filter(|row| !is_rehearsal && among(&program, row.programs));
    files::redirection(step, facts).or_else(|| rows.into_iter().find_map(|row| row.harm(step, facts)))
}

impl Row {
    fn harm(&self, step: &Step, facts: &Facts) -> Option<Harm> {
        match self.judge {
            Judge::Words(harm, clauses) => fits(clauses, step.arguments()).then_some(harm),
            Judge::With(judge) => judge(step, facts),
        }
    }
}

fn fits(clauses: &str, arguments: &[String]) -> bool {
    let operands =
        operands(arguments, GLOBAL_VALUES).into_iter().filter(|word| !word.contains(' ') && !word.starts_with('+'));
    let operands: Vec<String> = operands.map(str::to_lowercase).collect();
    let is_met = |condition: &str| match condition.strip_prefix('^') {
        Some(verbs) => leading(arguments).any(|word| among(&word.to_lowercase(), verbs)),
        None if condition.starts_with('-') => has_flag(arguments, condition),
        None => {
            let (wanted, other_verbs) = condition.split_once('<').unwrap_or((condition, ""));
            operands.iter().take_while(|operand| !among(operand, other_verbs)).any(|operand| among(operand, wanted))
        }
    };
    let fits =
        |condition: &str| condition.strip_prefix('!').map_or_else(|| is_met(condition), |opposite| !is_met(opposite));
    clauses.split(';').any(|clause| clause.split_whitespace().all(fits))
}

/// The operands that may be the first, since any flag may take a value.
fn leading(arguments: &[String]) -> impl Iterator<Item = &String> {
    let follows_flag =
        |index: usize| index > 0 && arguments[index - 1].starts_with('-') && !arguments[index - 1].contains('=');
    let first = (0..arguments.len()).find(|&index| !arguments[index].starts_with(['-', '+']) && !follows_flag(index));
    let is_known_value = |index: usize| index > 0 && among(&arguments[index - 1], GLOBAL_VALUES);
    (0..first.map_or(arguments.len(), |first| first + 1))
        .filter(move |&index| !is_known_value(index))
        .map(|index| &arguments[index])
}

/// A step's arguments, and its input if that is known.
fn texts(step: &Step) -> impl Iterator<Item = &str> {
    let input = if let Input::Text(text) = &step.input { Some(&**text) } else { None };
    step.arguments().iter().map(String::as_str).chain(input)
}

/// The harm in shell text that a step hands on.
fn in_steps(steps: Result<Vec<Step>, crate::step::Unparsed>, facts: &Facts) -> Option<Harm> {
    /// What handing on counts for, in paths, which bounds how often and how deep it happens.
    const COST: usize = 1000;
    match steps {
        Ok(steps) if facts.spend(COST) => steps.iter().find_map(|step| harm(step, facts)),
        _ => Some(Harm::Unparsed),
    }
}

#[cfg(test)]
mod tests;
