//! The options that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::hermes::{Install, Profile};
use crate::key::condition::Condition;
use crate::key::input::ValueType;
use crate::lint::Keep;
use crate::project::ReadAs;
use crate::report::Format;

pub const KEY_HELP: &str = r"A dotted key, such as agent.max_turns or custom_providers[0].name; \. is a dot in a name";

#[derive(Args, Clone, Default)]
pub struct ProfileArgs {
    /// These Hermes profiles
    #[arg(short, long = "profile", value_name = "A,B", value_delimiter = ',')]
    pub profiles: Vec<String>,
    /// Every profile of the Hermes install
    #[arg(long, conflicts_with = "profiles")]
    pub all_profiles: bool,
}

impl ProfileArgs {
    pub fn is_given(&self) -> bool {
        self.all_profiles || !self.profiles.is_empty()
    }

    /// The chosen profiles, or else the active one.
    pub fn resolve(&self) -> Result<Vec<Profile>> {
        let install = Install::from_environment();
        Ok(match self.profiles.as_slice() {
            _ if self.all_profiles => install.profiles()?,
            [] => vec![install.active()?],
            names => names.iter().map(|name| install.profile(name)).collect::<Result<_, _>>()?,
        })
    }
}

#[derive(Args, Clone, Default)]
pub struct TargetArgs {
    #[command(flatten)]
    pub profiles: ProfileArgs,
    /// This file, instead of a profile's config; repeat it for several
    #[arg(short, long = "file", value_name = "PATH", conflicts_with_all = ["profiles", "all_profiles"])]
    pub files: Vec<PathBuf>,
}

#[derive(Args, Default)]
pub struct EditArgs {
    #[command(flatten)]
    pub target: TargetArgs,
    /// Read the file as this, whatever it looks like
    #[arg(long = "as", value_name = "KIND")]
    pub read_as: Option<ReadAs>,
    /// Print the diff and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Write even what adds an error or an unknown key, or empties an allowlist
    #[arg(long)]
    pub force: bool,
    #[arg(skip)]
    pub condition: Option<Condition>,
}

/// The words for an enum of the core, which knows nothing of clap.
macro_rules! spelt {
    ($choice:ident { $($variant:ident: $word:literal),+ }) => {
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                &[$($choice::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(PossibleValue::new(match self { $($choice::$variant => $word),+ }))
            }
        }
    };
}

spelt!(Format { Rich: "rich", Short: "short", Json: "json", Sarif: "sarif", Github: "github" });
spelt!(Keep { First: "first", Last: "last" });
spelt!(ReadAs { Hermes: "hermes", Yaml: "yaml" });
spelt!(ValueType { String: "string", Json: "json" });
