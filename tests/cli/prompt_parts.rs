//! The bytes that the persona, the memories and the context files add to the prompt.
//!
//! `tests/real/test_contexts.py` holds the figures in `testdata/prompt-parts.json` against `hermes prompt-size`.

use asmeant::catalog::Release;
use asmeant::hermes::HomeOnDisk;
use asmeant::model::Home;
use asmeant::model::context::memory::{NOTES, USER};
use asmeant::model::context::{project, size};
use serde_json::Value;

use crate::support::Sandbox;

#[test]
fn contexts_and_memories_have_the_sizes_that_hermes_measures() {
    let data: Value = serde_json::from_str(include_str!("../../testdata/prompt-parts.json")).unwrap();
    let sandbox = Sandbox::new();
    let folder = sandbox.path(".hermes/workspace");
    for (name, text) in data["files"].as_object().unwrap() {
        sandbox.write(format!(".hermes/{name}"), text.as_str().unwrap().replace("FOLDER", folder.to_str().unwrap()));
    }
    for (release, measured) in data["bytes"].as_object().unwrap() {
        let release = Release::named(release.parse().unwrap());
        let config = sandbox.path(".hermes/config.yaml");
        let disk = HomeOnDisk { config, profile: None, recogniser: Default::default(), release, overlay: None };
        let home = Home::new(disk, release);
        let effective = home.effective();
        assert_eq!(size::soul_bytes(&effective).unwrap(), measured["soul"]);
        assert_eq!(size::memory_bytes(&effective, NOTES), measured["memory"]);
        assert_eq!(size::memory_bytes(&effective, USER), measured["user_profile"]);
        // The notice of a cut holds the file's path.
        let context = size::project_bytes(&effective, &project::working_folder(&effective).unwrap());
        assert_eq!(context - folder.as_os_str().len(), measured["context"], "{release}");
    }
}
