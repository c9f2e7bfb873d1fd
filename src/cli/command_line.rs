//! The list of commands.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand};

use super::args::{EditArgs, KEY_HELP, TargetArgs};
use super::{audit, check, cost, diff, explain, fix, get, set, show, tools, undo};
use crate::catalog::{NoVersion, Version};
use crate::key::input::{Arguments, ValueType};
use crate::key::request::{Action, Request};
use crate::report::Format;
use crate::yaml::KeyPath;

/// A strict linter and safe editor for the YAML config of AI agents, Hermes Agent first
#[derive(Parser)]
#[command(
    name = "asmeant",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  asmeant check            Check every profile of the Hermes install
  asmeant fix --dry-run    See what can be repaired
  asmeant add agent.disabled_toolsets tts -p work
  asmeant undo

Exit status: 0 done, 1 errors found or the edit refused, 2 could not run."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How to print findings and values
    #[arg(long, global = true, value_enum, default_value = "rich", display_order = 100)]
    pub format: Format,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 101)]
    pub color: ColorChoice,
    /// The release of Hermes to judge by [default: the installed one, or by `_config_version`]
    #[arg(
        long,
        global = true,
        value_name = "VERSION",
        env = "ASMEANT_HERMES_VERSION",
        hide_env_values = true,
        value_parser = version_unless_empty,
        display_order = 102
    )]
    pub hermes_version: Option<NamedVersion>,
    /// A home or a repository of profiles, in place of HERMES_HOME
    #[arg(long, global = true, value_name = "DIR", display_order = 103)]
    pub home: Option<PathBuf>,
}

/// Under a name of its own, since clap reads `Option<Option<_>>` as an option whose value may be left out.
type NamedVersion = Option<Version>;

/// A script that passes on a variable which it did not get leaves it empty, and names no release by that.
fn version_unless_empty(text: &str) -> Result<NamedVersion, NoVersion> {
    Ok(if text.is_empty() { None } else { Some(text.parse()?) })
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Report what the agent would not read as it is written
    #[command(after_help = "\
Examples:
  asmeant check                    Every profile of the Hermes install
  asmeant check . --format short   The files of a repository
  asmeant check --schema app.json app.yaml")]
    Check(check::CheckArgs),
    /// Repair what `check` finds
    #[command(after_help = "\
Examples:
  asmeant fix                            The safe fixes, in every profile
  asmeant fix --unsafe --dry-run         See the others too
  asmeant fix --keep first config.yaml   Settle duplicates that conflict")]
    Fix(fix::FixArgs),
    /// Print a value as the agent reads it
    #[command(
        after_help = "Examples:\n  asmeant get agent.max_turns\n  asmeant get model --all-profiles --format json"
    )]
    Get(get::GetArgs),
    /// List the settings that differ from the defaults, and where each comes from
    #[command(after_help = "Examples:\n  asmeant show -p work\n  asmeant show approvals --all --all-profiles")]
    Show(show::ShowArgs),
    /// Say what differs for the agent between profiles, files, revisions or releases
    #[command(after_help = "\
Examples:
  asmeant diff -p work,home
  asmeant diff --rev HEAD~1    What a commit changed, below this folder
  asmeant diff --to 0.22.2     What an upgrade would change")]
    Diff(diff::DiffArgs),
    /// Write a value of the key's type, or several as KEY=VALUE
    #[command(after_help = "\
Examples:
  asmeant set agent.max_turns 60
  asmeant set agent.disabled_toolsets tts clarify --all-profiles
  asmeant set mcp_servers.notes.args -- serve --stdio
  asmeant set model.default=glm-5 model.provider=zai --if big --all-profiles
  asmeant set mcp_servers.notes --from work -p home")]
    Set(set::SetArgs),
    /// Remove a key, or an item by its index
    #[command(after_help = "Examples:\n  asmeant unset agent.max_turns\n  asmeant unset 'custom_providers[1]'")]
    Unset {
        #[arg(value_parser = KeyPath::parse, help = KEY_HELP)]
        key: KeyPath,
        #[command(flatten)]
        edit: EditArgs,
    },
    /// Add items to a list, unless it has them
    #[command(after_help = "Example:\n  asmeant add agent.disabled_toolsets tts clarify -p work,home")]
    Add(ValueArgs),
    /// Remove items from a list, if it has them
    #[command(after_help = "Example:\n  asmeant remove agent.disabled_toolsets tts")]
    Remove(ValueArgs),
    /// List past edits
    #[command(after_help = "Example:\n  asmeant history -p work")]
    History(TargetArgs),
    /// Restore the files of the last edit, byte for byte
    #[command(after_help = "\
Examples:
  asmeant undo           The last edit; again for the one before
  asmeant undo -p work   The last edit of one profile, in that profile only
  asmeant undo 12        The edit with this number in `history`, also an undo")]
    Undo(undo::UndoArgs),
    /// Show what each toolset costs in the prompt, and disable those that are never called
    Tools(tools::ToolsArgs),
    /// Show what each skill costs in the prompt, and disable those that are never used
    Skills(tools::skills::SkillsArgs),
    /// Find the wasted tokens in tool declarations
    Audit(audit::AuditArgs),
    /// Project the tokens of an agent loop, with documents loaded up front or in stages
    Cost(cost::CostArgs),
    /// Describe a rule, a key or a toolset, or search them for a word
    #[command(after_help = "\
Examples:
  asmeant explain duplicate-key
  asmeant explain approvals.cron_mode
  asmeant explain timeout")]
    Explain(explain::ExplainArgs),
    /// Print the catalogue of Hermes's keys as a JSON Schema
    #[command(after_help = "Example:\n  asmeant schema > ~/.hermes/config.schema.json")]
    Schema,
    /// Run the language server on standard input and output
    #[command(
        after_help = "An editor starts this. In Neovim:\n  vim.lsp.config('asmeant', { cmd = { 'asmeant', 'lsp' } })"
    )]
    Lsp {
        /// Some editors always pass this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script
    #[command(after_help = "Example:\n  asmeant completions fish > ~/.config/fish/completions/asmeant.fish")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct ValueArgs {
    #[arg(value_parser = KeyPath::parse, help = KEY_HELP)]
    key: KeyPath,
    /// One value, or the items of a list: '["a","b"]', '[a, b]' or several arguments
    #[arg(value_name = "VALUE", required = true, allow_negative_numbers = true)]
    texts: Vec<String>,
    /// Read each value as this, whatever the key takes
    #[arg(long = "type", value_name = "TYPE")]
    forced: Option<ValueType>,
    #[command(flatten)]
    edit: EditArgs,
}

impl ValueArgs {
    pub fn request(self, action: fn(Arguments) -> Action) -> (Request, EditArgs) {
        (Request { key: self.key, action: action(Arguments { texts: self.texts, forced: self.forced }) }, self.edit)
    }
}
