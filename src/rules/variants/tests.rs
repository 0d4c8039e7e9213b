use super::*;
use crate::rules::Variant;
use crate::rules::position::BoardCode;

const SAMPLE: &str = include_str!("../../../tests/data/variants.toml");

#[test]
fn a_key_that_is_left_out_is_the_bases() {
    let text = "[a]\nbase = 'bobail'\ngoal = 'far'\n[b]\nbase = 'A'\nstart = 'ppp/3/1*1/PPP b n'";
    let expected = "{ base = 'bobail', start = 'ppp/3/1*1/PPP b n 1', goal = 'far' }";
    assert_eq!(definition(Catalog::parse(text).unwrap().find("b").unwrap()), expected);
}

#[test]
fn a_file_as_people_type_it_reads_as_a_clean_one() {
    let clean = Catalog::parse("[k]\nbase = 'neutralking'\ndouble-step = false\n[r]\nlanding = 'double-restricted'");
    let typed = "# mine\r\n\r\n[ k ]\r\nBase = \"NeutralKing\"\r\nDouble_Step = \"False\"\r\n[r]\r\nLANDING = 'Double restricted'";
    assert_eq!(Catalog::parse(typed).unwrap().defined, clean.unwrap().defined);
}

#[test]
fn a_definition_gives_the_same_ruleset_again() {
    for ruleset in Catalog::parse(SAMPLE).unwrap().all().filter(|ruleset| !ruleset.is_built_in()) {
        assert_eq!(parse_definition(ruleset.name(), &definition(ruleset)), Ok(ruleset));
    }
    assert_ne!(parse_definition("neutron", "{}"), Ok(Variant::Neutron.into()));
}

#[test]
fn a_file_that_restates_a_built_in_game_gets_its_board_code_and_identity() {
    for built_in in Ruleset::built_in() {
        let restated = parse_definition("mine", &built_in.identity()).unwrap();
        assert_eq!((restated.restates(), restated.0.code), (Some(built_in.base()), built_in.0.code));
        assert!(restated.has_rules_of(built_in) && restated.identity() == built_in.identity());
    }
    let respelled =
        parse_definition("mine", "{ base = 'bobail', neutron = 'slides', start = 'ppppp/23/2*2/5/PPPPP W P' }");
    assert_eq!(respelled.unwrap().restates(), Some(Variant::Neutron));
    let fewer = parse_definition("mine", "{ start = 'pppp1/5/2*2/5/PPPPP w p' }").unwrap();
    assert_eq!((fewer.restates(), fewer.0.code), (None, BoardCode::RunTime));
}

#[test]
fn a_signature_of_five_digits_gives_the_ruleset_of_its_keys() {
    let chess = "rbnp4/rbnp4/pppp4/7k/8/PPPP4/RBNP4/RBNP4 w - - 0 1";
    for (digits, keys) in [
        (
            "bobail 01201 ppp/1*1/3/PPP w p 1",
            "bobail', start = 'ppp/1*1/3/PPP w p 1', neutron = 'slides', goal = 'far', landing = 'double-restricted'",
        ),
        (
            &format!("neutralking 00010 {chess}"),
            &format!("neutralking', start = '{chess}', ko = true, double-step = false"),
        ),
    ] {
        let ruleset = Ruleset::from_signature(&format!("old {digits}")).unwrap();
        assert_eq!(ruleset.signature(), format!("old {{ base = '{keys} }}"));
        assert_eq!(Ruleset::from_signature(&ruleset.signature()), Some(ruleset));
    }
    assert_eq!(Ruleset::from_signature("old neutron 00301 ppp/1*1/3/PPP w p 1"), None);
}

#[test]
fn a_wrong_file_gets_its_line_and_cause() {
    let crowded = format!("[a]\nstart = '{}*7/8/8 w n'", "PPPPPPPP/".repeat(5));
    let many: String = (0..=MAX_VARIANTS).map(|number| format!("[v{number}]\n")).collect();
    for (text, line, cause) in [
        ("[a]\n\nlandng = 'restricted'", 3, "unknown key 'landng'; the nearest is 'landing'"),
        ("[a]\ngoal = 'near'", 2, "goal must be home or far, not 'near'"),
        ("[a]\ngoal = 'far'\nGoal = 'far'", 3, "goal is given twice"),
        ("[a]\nstart = 5", 2, "start must be text"),
        ("[a]\ngoal = far", 2, "quoted"),
        ("[a]\nko = true", 2, "ko has no meaning in a variant of neutron"),
        ("[a]\nbase = 'neutreeko'\ngoal = 'far'", 3, "goal has no meaning"),
        ("[a]\nstart = 'ppp/1*2/PPP w p'", 2, "the top rank has 3 squares and rank 2 has 4"),
        ("[a]\nstart = 'ppp/1*1/PPP'", 2, "add ' w p'"),
        ("[a]\nsize = '6x6'", 2, "start gives the board"),
        ("[a]\nbase = 'neutralking'\nko = True", 3, "write true in lower case"),
        ("[my game]", 1, "letters, digits"),
        ("[mine\n[yours]", 1, "unclosed table"),
        ("[a]\nstart = 'ppé/1*1/PPP w p'", 2, "unknown piece 'é' on c3; the kinds are P, H, C and N"),
        ("[a]\nstart = 'ppp/3/PPP w p'", 2, "no neutron"),
        ("[a]\nstart = ''", 2, "3 to 8 of each"),
        ("[a]\nstart = '9/4*4/9 w p'", 2, "9 files and 3 ranks"),
        ("[a]\nstart = 'p*p/3/PPP w p'", 2, "over at the start (Black wins: neutron on a home rank)"),
        ("[a]\nstart = 'ppp/1*1/3 w n'\nlanding = 'restricted'\n[b]\nstart = 'ppp/1*1/3 w p'", 5, "no legal turn"),
        ("[a]\nbase = 'neutralking'\nstart = 'r4/5/4k/5/R4 w - -'", 3, "8 files and 8 ranks"),
        (&crowded, 2, "White has 40 pieces, and may have 32"),
        ("[a]\nneutron-lines = 'diagonal'\nstart = 'p1p/1*1/P1P w n'", 3, "White is to begin, and has no legal turn"),
        ("[a]\nbase = 'neutreeko'\nneutron-lines = 'diagonal'", 3, "neutron-lines has no meaning"),
        ("[a]\n[Bobail]", 2, "'Bobail' is taken by a built-in"),
        ("[a]\n[A]", 2, "taken by an earlier table"),
        ("[a]\n[a]", 2, "the name is taken"),
        ("['my game']", 1, "letters, digits"),
        ("[a]\nbase = 'b'\n[b]\nbase = 'a'", 2, "a circle: a -> b -> a"),
        ("[a]\nbase = 'a'", 2, "a circle: a -> a"),
        ("[a]\nbase = 'b'\n[b]", 2, "comes later"),
        ("[a]\nbase = 'chess'", 2, "unknown variant 'chess'"),
        ("goal = 'far'", 1, "stands under no [name]"),
        (&many, MAX_VARIANTS + 1, "1000 variants at most"),
    ] {
        let message = Catalog::parse(text).err().unwrap().to_string();
        assert!(message.starts_with(&format!("line {line}: ")) && message.contains(cause), "{message}");
    }
}
