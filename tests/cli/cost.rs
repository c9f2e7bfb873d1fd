//! `cost`.

use crate::support::{Run, Sandbox};

const FIVE_STAGES: &str = "--requests 100 --growth 2000 --fixed 5000 \
    --stage 1:5000 --stage 20:5000 --stage 40:5000 --stage 60:5000 --stage 80:5000";

fn cost(args: &str) -> Run {
    Sandbox::new().run(&Vec::from_iter(["cost"].into_iter().chain(args.split(' '))))
}

#[test]
fn five_stages_save_less_than_four_percent() {
    let json = cost(&format!("{FIVE_STAGES} --format json")).exits(0).json();
    assert_eq!(json["version"], 1);
    assert_eq!(json["upfront_tokens"], 13_100_000);
    assert_eq!(json["staged_tokens"], 12_597_000);
    assert_eq!(json["saved_percent"], 3.84);
    assert_eq!(json["break_even_requests"], 5);
}

#[test]
fn a_cache_shrinks_the_gain() {
    insta::assert_snapshot!(cost(&format!("{FIVE_STAGES} --cached-price 0.1")).exits(0).stdout, @r"
               Requests           Tokens   With the cache
    Up front        100       13,100,000        1,517,000
    In stages       105       12,597,000        1,466,700

    Loading in stages saves 503,000 tokens (3.84%).
    With cached tokens at 0.1 of the price, it saves 50,300 tokens (3.32%).
    5 extra requests of the average size would erase the gain.
    ");
}

#[test]
fn a_stage_may_cost_more_than_it_saves() {
    let args = "--requests 10 --growth 1000 --stage 9:100";
    cost(args).exits(0).says("costs 8,200 tokens more (14.64%)");
    let json = cost(&format!("{args} --format json")).json();
    assert_eq!(json["saved_tokens"], -8200);
    assert!(json["break_even_requests"].is_null());
}

#[test]
fn a_stage_after_the_end_is_never_loaded() {
    cost("--requests 10 --fixed 10 --stage 11:5").exits(0).says("saves 50 tokens").says("never loaded");
}

#[test]
fn an_empty_loop_saves_nothing() {
    assert_eq!(cost("--requests 1 --format json").exits(0).json()["saved_percent"], 0.0);
}

#[test]
fn bad_numbers_are_explained() {
    cost("--requests 0").exits(2).says("--requests");
    cost("--requests 5 --stage 0:10").exits(2).says("such as 20:5000");
    cost("--requests 5 --stage 10").exits(2).says("such as 20:5000");
    cost("--requests 5 --cached-price NaN").exits(2).says("from 0 to 1");
    cost("--requests 4000000000 --growth 4000000000").exits(2).says("smaller numbers");
    cost("--requests 5 --format sarif").exits(2).says("--format json");
}

#[test]
fn the_tokens_of_a_file_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("guide.md", "one two three four five");
    let run = |stage| sandbox.run(&["cost", "--requests", "10", "--stage", stage, "--format", "json"]);
    assert_eq!(run("4:guide.md").exits(0).says("guide.md has 5 tokens").stdout, run("4:5").stdout);
    run("4:absent.md").exits(2).says("cannot read absent.md");
}
