//! `neutron assess`.

use serde_json::{Value, json};

use crate::process::{run, talk};

const SMALL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/small.toml");

fn assess(variant: &str, args: &[&str]) -> Value {
    let common = ["assess", "--json", "--threads", "1", "--variant-path", SMALL, "--variant", variant];
    let ended = run(&[&common, args].concat(), "");
    assert_eq!(ended.status, Some(0), "{ended:?}");
    ended.json().remove(0)
}

#[test]
fn a_small_variant_gets_its_exact_result_and_its_first_turns() {
    let lost = assess("slim-steps", &["--time", "0"]);
    assert!(lost["winner"] == "black" && lost["exact"] == true && lost["estimate"].is_null(), "{lost}");
    assert_eq!(lost["first_turns"], json!({ "win": 0, "draw": 0, "lose": 7, "undecided": 0 }));

    let setup = format!("setoption name Variant Path value {SMALL}\nsetoption name Variant value slim-far\n");
    let ended = talk(setup + "job assess\n");
    let drawn: Value = serde_json::from_str(&ended.starting("response")[0]["response".len()..]).unwrap();
    assert!(drawn["draw"] == true && drawn["first_turns"]["draw"] == 31 && drawn["first_turns"]["win"] == 0, "{drawn}");
}

#[test]
fn a_larger_game_is_proved_turn_by_turn() {
    let won = assess("neutron", &["--no-tables", "--time", "3600"]);
    assert!(won["winner"] == "white" && won["exact"] == false, "{won}");
    assert_eq!(won["first_turns"], json!({ "win": 6, "draw": 0, "lose": 7, "undecided": 0 }));
}

#[test]
fn an_estimate_says_that_it_is_one_and_does_not_hide_a_forced_win() {
    let result = assess("slim-steps", &["--no-tables", "--time", "0", "--games", "20", "--hash", "1"]);
    let (estimate, verdict) = (&result["estimate"], result["verdict"].as_str().unwrap());
    assert!(result["solved"] == false && result["winner"].is_null() && verdict.contains("estimate"), "{result}");
    assert!(estimate["games"] == 20 && estimate["different_games"].as_u64() > Some(1), "{estimate}");
    assert!(estimate["black"]["interval"][0].as_f64() > Some(0.5), "{estimate}");
}

#[test]
fn a_game_that_cannot_be_played_is_refused_with_the_reason() {
    let ended = run(&["assess", "--fen", "p4/5/5/5/P1*2 b n"], "");
    assert!(ended.status == Some(1) && ended.errors.contains("neutron on a home rank"), "{ended:?}");
}
