use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::*;
use crate::rules::testing::{position, rows, rulesets};
use crate::rules::variants::Catalog;
use crate::rules::{Ruleset, Variant};
use crate::system::text::MAX_LINE;

const PLAIN: &str = "c3a3,c1c4 a3e3,a5d2 e3d4,a1a5";
/// That game as people write it.
const TYPED: [&str; 33] = [
    "1. C3-A3, C1-C4\n2. A3-E3, A5-D2\n3. E3-D4, A1-A5",
    "1. C3-A3, C1-C4 A3-E3, A5-D2 2. E3-D4, A1-A5.",
    "\u{feff}Anna v Bob (club night, 25/12/2026\r\n\r\n1.c3a3,c1c4\r\n1.a3e3,a5d2\r\n\r\n2.e3d4,a1a5\r\n",
    "1) C3 – A3 , C1 – C4; A3 - E3, A5 - D2\n2) e3d4,\na1a5\nBlack resigns",
    "c3a3 c1c4\n\na3e3 a5d2\n\ne3d4 a1a5",
    "a3,c1c4, e3,a5d2, d4,a1a5",
    "No.\tWhite\tBlack\n1\tc3a3,c1c4\ta3e3,a5d2\n2\te3d4,a1a5",
    "White: c3a3,c1c4!\nBlack: a3e3,a5d2?? (1... a3a2,a5a3 {no (really})\nWhite: e3d4,a1a5 1-0",
    "FEN: ppppp/5/2*2/5/PPPPP w n 1\n1. c3a3,c1c4 1... a3e3,a5d2 2. e3d4,a1a5",
    "[Event \"x\"] [Site \"y\"]\n1. c3a3,c1c4 ; fine 1-0\n% skipped\na3e3,a5d2$2 {two\nlines} 2. e3d4,a1a5 *",
    "1. c3->a3/c1->c4 a3-e3/a5-d2 2. e3d4,a1a5",
    "1. N(C3—A3), P(C1—C4)\n   N(A3—E3), P(A5—D2)\n2. (e3-d4) (a1-a5)",
    "1. (c3-a3, c1-c4) (a3-e3, a5-d2)\n2. [e3-d4] [a1-a5] White wins",
    "NEUTRON: c3-a3, WHITE: c1-c4\nneutron a3 to e3, black pawn a5 to d2\nNeutron:e3d4 White:a1a5",
    "1.G: Bc3-a3, c1-c4\n1.R: *a3-e3, pa5-d2\n2.G: N e3 ⟶ d4, P a1 => a5 and Black resigns.",
    "C3 A3\nC1 C4\nA3 E3\nA5 D2\nE3 D4\nA1 A5\n1 - 0",
    "1. c3a3\n2. c1c4\n3. a3e3\n4. a5d2\n5. e3d4\n6. a1a5",
    "1. c3a3,c1c4\n  +-----+\n5 |X X X X X|\n3 |* . . . .|\n1 OO.OO\n   a b c d e\n1... a3e3,a5d2\n* e3d4,a1a5",
    "[12:03] anna: lost again, why? here: c3a3,c1c4 a3e3,a5d2\n[12:04] anna: e3d4,a1a5",
    "Game 2 (Ann v Bo), round A1\nVariant: Neutron-Full\n#1 c3a3,c1c4 (a good one) a3e3,a5d2\n#2 e3d4,a1a5",
    "[variant 'Neutron, full first turn'] [FEN startpos] 1. c3a3,c1c4 a3e3,a5d2 2. e3d4,a1a5",
    "Puzzle from ppppp/5/2*2/5/PPPPP w n 1\nc3a3,c1c4 - a3e3,a5d2 - e3d4,a1a5",
    "1. C3-A3, C5-C2 A3-E3, A1-D4 2. E3-D2, A5-A1",
    "12:01 <anna> c3a3,c1c4\n<bob> a3e3,a5d2 your turn\n<anna> e3d4,a1a5 - a bad idea\nhttps://example.org/game/a1b2c3",
    "hey can you look at my game? c3a3,c1c4 a3e3,a5d2 e3d4,a1a5 where did I go wrong?",
    "> [Variant \"neutron-full\"]\n> 1. c3a3,c1c4 a3e3,a5d2\n> 2. e3d4,a1a5",
    "**Variante:** neutron-full\n**FEN:** `ppppp/5/2*2/5/PPPPP w n 1`\nc3a3,c1c4 a3e3,a5d2 e3d4,a1a5",
    "Blancs : neutrón c3-a3, Stein c1 nach c4\nNoirs : a3e3+a5d2\ne3-d4、a1-a5 Aufgabe",
    "1a. c3a3 1b. c1c4 2w. a3e3,a5d2 ｅ３－ｄ４，ａ１－ａ５",
    "neutron move 1234 anna secret c3-a3,c1-c4\nneutron move 1234 bob word a3-e3,a5-d2\ne3d4,a1a5",
    "c3\u{ad}a3,c1\u{200b}c4 a3e3,a5d2 e3d4,a1a5",
    "(ppppp/5/2*2/5/PPPPP w n 1)\nc3a3,c1c4 a3e3,a5d2 e3d4,a1a5",
    "[Variant “neutron-full”]\n\n1. c3a3,c1c4 a3e3,a5d2 2. e3d4,a1a5 *",
];

fn parse_line(variant: Ruleset, line: &str) -> Result<Option<Listed>, Fault> {
    list::parse_line(variant, line, Numbering::Either)
}

fn read(text: &str) -> Vec<Result<Record, String>> {
    Reader::new(text.as_bytes(), Variant::NeutronFull.into(), &Catalog::default(), Numbering::Either)
        .map(|game| game.map_err(|error| error.to_string()))
        .collect()
}

fn only(text: &str) -> Result<Record, String> {
    let mut games = read(text);
    assert_eq!(games.len(), 1, "{text:?} gave {games:?}");
    games.remove(0)
}

fn moves(history: &History) -> String {
    history.moves().iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_vector_game_survives_writing_and_reading() {
    let rows = include_str!("../../tests/data/games.tsv").lines().skip(1);
    let mut records = Vec::new();
    for (index, row) in rows.enumerate() {
        let [variant, _, fen, turns] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let mut record = Reader::new(
            turns.as_bytes(),
            Catalog::default().find(variant).unwrap(),
            &Catalog::default(),
            Numbering::Either,
        )
        .next()
        .unwrap()
        .unwrap();
        assert_eq!(record.history().position().to_string(), fen);
        for name in ["Event", "Site", "Date", "Round", "White", "Black", "Annotator"] {
            record.set_tag(name, r#"a "b" \ ] {é"#);
        }
        record.comment = "before; (all) 1-0".into();
        record.result = [GameResult::Draw, GameResult::Win(Color::Black), GameResult::Unfinished][index % 3];
        for turn in record.turns.iter_mut().step_by(3) {
            (turn.glyphs, turn.comment) = (vec![4], "+0.25/7 0.010s [Event \"x\"]".into());
        }
        records.push(record);
    }
    let pgn: String = records.iter().map(Record::to_string).collect();
    assert!(pgn.lines().all(|line| line.len() < 80 || line.starts_with('[')));
    for text in [pgn.clone(), format!("\u{feff}{}", pgn.replace('\n', "\r\n")), pgn.replace('\n', "\n\n")] {
        assert_eq!(read(&text), records.iter().cloned().map(Ok).collect::<Vec<_>>());
    }
}

#[test]
fn text_cannot_break_out_of_a_tag_or_comment() {
    let mut record = only(PLAIN).unwrap();
    record.set_tag("White", "x\"]\n[Result \"1-0");
    record.turns[0].comment = "a} 1-0 {\nb".into();
    let back = only(&record.to_string()).unwrap();
    assert_eq!(back.tag("White"), Some("x\"] [Result \"1-0"));
    assert_eq!((back.turns[0].comment.as_str(), back.result), ("a) 1-0 ( b", GameResult::Unfinished));
}

#[test]
fn typed_games_read_like_clean_ones() {
    for text in TYPED {
        assert_eq!(only(text).map(|game| moves(&game.history())).as_deref(), Ok(PLAIN), "{text:?}");
    }
}

#[test]
fn titles_remarks_and_glyphs_are_kept() {
    let games = read("First\n1. c3a3,c1c4?! a3e3,a5d2\nBlack is fine\n\nSecond\n1. c3a3,c1c4");
    let [Ok(first), Ok(second)] = &games[..] else { panic!("{games:?}") };
    assert_eq!((first.tag("Event"), second.tag("Event")), (Some("First"), Some("Second")));
    assert_eq!((&first.turns[0].glyphs[..], first.turns[1].comment.as_str()), (&[6][..], "Black is fine"));
}

#[test]
fn several_typed_games_are_told_apart() {
    for between in ["\n\n", "\nAnother\n", " 1-0 ", "\n1. "] {
        let games = read(&format!("{PLAIN}{between}{PLAIN}"));
        assert_eq!(games.iter().flatten().map(|game| moves(&game.history())).collect::<Vec<_>>(), [PLAIN; 2]);
    }
}

#[test]
fn an_illegal_move_is_named_and_the_next_game_is_read() {
    let games = read("1. c3a3,c1c4\n1... A3-E3, A5-A9\n2. e3d4,a1a5\n\n1. c3a3,c1c4");
    let [Err(error), Ok(_)] = &games[..] else { panic!("{games:?}") };
    assert!(error.starts_with("line 2: move 1 for Black, \"A3-E3,A5-A9\", is illegal: "), "{error}");
    assert!(error.contains("the board has no square A9; the nearest legal turns are a3e3,"), "{error}");
}

#[test]
fn faults_name_their_cause() {
    for (text, cause) in [
        ("1. c3a3\n2. a3e3,a5d2", "line 1: move 1 for White, \"c3a3\", is illegal"),
        ("1. c3a3,c1c4\n2. oops", "line 2: move 1 for Black, \"oops\", is not a move; write one like a3"),
        ("[Variant \"neutron\"]\n1. c3a3,c1c4", "it is legal with --variant neutron-full"),
        ("c3a3,c1c4 a3b3,a5a2", "it is legal with --variant bobail"),
        ("[Variant \"chess\"]\n\n*", "chess"),
        ("[FEN \"8/8 w\"]\n\n*", "line 1: bad FEN"),
        ("[Event \"x]\n\n*", "line 1: a tag should read"),
        ("c3a3,c1c4\nThen the neutron goes to e3\na5d2", "line 2: move 1 for Black, \"the\", is not a move"),
        ("1. c3a3,c1c4 and now a3e", "\"now\", is not a move"),
        ("1. c3a3,c1c4\n2. A 3 - E 3, A 5 - D 2", "line 2: a square seems to have a space"),
        ("c3a3,c1c4\nБ1-Б4", "line 2: move 1 for Black"),
        ("c3a3,c1c4 a3e3", "is only the neutron's step"),
        ("c3a3,Kc4", "is illegal"),
        ("c3\u{fffd}a3,c1c4", "--encoding"),
        ("Variant - bobail", "no game follows"),
        ("[Variant neutralking]\n1. Rook c2-e3", "is illegal"),
        ("[Variant neutralking]\n1. Ne3 Ne6\n2. O-O", "is not a move"),
        ("1. c3a3,c5c2 a3e3,a1d3", "from the other end, which is how the game begins, move 1 for Black"),
        ("c3a3,b4", "is ambiguous; write c3a3,b1b4 or c3a3,e1b4"),
        ("1. c4 c5 2. Ne2", "legal with --variant neutralking or neutralking-ko"),
        ("A title [Variant bobail]\nd1d4", "a tag should read"),
        ("[Variant bobail]\n[Variant neutron]\nd1d4", "a second Variant tag"),
        ("Variant: chess\nc3a3,c1c4", "unknown variant 'chess'"),
        ("FEN: ppppp w n\nc3a3,c1c4", "line 1: bad FEN"),
        (&format!("c3a3,c1c4 {}", "(c3e3,c1c4 ".repeat(MAX_NESTING + 1)), "nested more than 64 deep"),
        ("c3a3,c1c4 {oops", "comment is never closed"),
        ("c3a3,c1c4 a3c1 c1c2", "after the end of the game"),
        ("Title\r1. c3a3,c1c4\r", "bare carriage return"),
        (&"x".repeat(MAX_LINE + 1), "longer than 1 MiB"),
        (&format!("{}\n", "x".repeat(1 << 16)).repeat(200), "longer than 8 MiB"),
        (&(0..300).map(|n| format!("[T{n} \"\"]\n")).collect::<String>(), "more than 256 tags"),
    ] {
        let error = only(text).expect_err(text);
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(read("Just some words\n\n"), []);
}

#[test]
fn the_sample_records_read_as_expected() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/records");
    for row in rows(include_str!("../../tests/data/records/expected.tsv")) {
        let games: Vec<_> =
            Record::read(open(&folder.join(row[0]), None).unwrap(), row[1].parse::<Variant>().unwrap()).collect();
        match (&games[..], row[2].strip_prefix("error: ")) {
            ([Ok(game)], None) => assert_eq!(moves(&game.history()), row[2], "{row:?}"),
            ([Err(error)], Some(subject)) => {
                let shown = if subject.starts_with("an example") { "write one like c3" } else { subject };
                assert!(error.to_string().contains(shown), "{row:?}: {error}");
            }
            _ => panic!("{row:?}: {games:?}"),
        }
    }
}

#[test]
fn chess_is_read_in_every_algebraic_form() {
    let read = |fen: &str, text: &str| play_moves(position("neutralking", fen), text).map(|game| moves(&game));
    let crowded = "3r4/2P5/8/p6k/1p1p4/2P5/1B6/R1N3N1 w - -";
    for (texts, plain) in [
        ("cxb4 c:b4 cb4 c3xb4 C3:B4 Pc3-b4+ CXB4", "c3b4"),
        ("Ba3 ba3 B2a3 Bb2-a3 B2-A3 ♗a3 bishop.a3", "b2a3"),
        ("Nce2 Nc1e2 N:c1-e2 nce2", "c1e2"),
        ("Rxa5 R1a5 Ra1×a5!", "a1a5"),
        ("cxd8=N cxd8N c7-d8(N) c7xd8/N# c7d8n", "c7d8n"),
        ("Kg5 kg5 Kh5-g5 h5g5", "h5g5"),
    ] {
        texts.split(' ').for_each(|text| assert_eq!(read(crowded, text).unwrap(), plain, "{text}"));
    }
    for text in ["N:d4", "N: d4", "Knight: d4", "(N)d4", "N x d4"] {
        assert_eq!(moves(&only(&format!("[Variant neutralking]\n1. {text}")).unwrap().history()), "c2d4", "{text}");
    }
    assert_eq!(read(crowded, "K g5 Rd7 c3 b4").ok(), read(crowded, "h5g5 d8d7 c3b4").ok());
    for (text, cause) in
        [("Ne2", "ambiguous"), ("Bc1-e2", "illegal"), ("c8", "c7c8r"), ("c8=Q", "illegal"), ("Zc4", "not a move")]
    {
        assert!(read(crowded, text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn what_is_assumed_or_cannot_be_kept_is_said() {
    let warning = |text: &str| only(text).unwrap().warnings.concat();
    assert!(warning("# Variant: bobail\nc3a3,c1c4").contains("line 1 is skipped"));
    assert!(warning("c3a3,c1c4\n## Then a3e3,a5d2").contains("line 2 is skipped"));
    assert!(warning("Ann vs Bo, variant: bobail\nc3a3,c1c4").contains("speaks of bobail"));
    assert!(warning("[Variant neutron45]\nHd1-e3").contains("is no H"));
    assert!(warning("c3a3,c5c2").contains("other end") && warning(PLAIN).is_empty());
    assert!(warning("c3a3,c1c4 (c3a3,a1a1 {odd})").contains("kept only as a comment"));
    assert_eq!(only("c3a3,c1c4 (c3a3,a1a1 {odd})").unwrap().turns[0].comment, "(c3a3, a1a1 odd)");
    assert!(warning("[Variant neutralking]\ne3").contains("read as c2e3"));
    assert!(warning("[White \"Ren\u{fffd}\"]\n*").contains("--encoding"));
    let forced = |numbering| {
        Reader::new("c3a3,c5c2".as_bytes(), Variant::NeutronFull.into(), &Catalog::default(), numbering).next().unwrap()
    };
    assert!(forced(Numbering::Usual).is_err() && forced(Numbering::Reversed).unwrap().warnings.is_empty());
}

#[test]
fn closing_words_give_the_result() {
    let (white, black) = (GameResult::Win(Color::White), GameResult::Win(Color::Black));
    for (words, result) in [
        (" resigns", white),
        ("\nWhite resigns.", black),
        (" and White wins", white),
        ("\n2. draw agreed", GameResult::Draw),
        ("\nDraw?\nNo.", GameResult::Unfinished),
        (" Draw?", GameResult::Unfinished),
        ("\nWhite resigns (why?)", black),
        ("\nWhite wins a tempo", GameResult::Unfinished),
        ("\nBlack wins\na3e3,a5d2", GameResult::Unfinished),
    ] {
        assert_eq!(only(&format!("1. c3a3,c1c4{words}")).unwrap().result, result, "{words}");
    }
}

#[test]
fn a_headings_result_holds_unless_the_turns_give_another() {
    let summary = |text: &str| only(text).map(|game| (game.result.to_string(), game.warnings.len())).unwrap();
    assert_eq!(summary("[Result \"1-0\"]\n1. c3a3,c1c4 *"), ("1-0".to_owned(), 1));
    assert_eq!(summary("[Result \"1-0\"]\n1. c3a3,c1c4 0-1"), ("0-1".to_owned(), 1));
    assert_eq!(summary("Variant: bobail\nResult: 1-0\n1. b1b4"), ("1-0".to_owned(), 0));
    assert_eq!(only("Club final\nResult: 1-0\n1. c3a3,c1c4").unwrap().tag("Event"), Some("Club final"));
    let results = |text: &str| Vec::from_iter(read(text).into_iter().map(|game| game.unwrap().result.to_string()));
    assert_eq!(results("One\nResult: 1-0\n1. c3a3,c1c4\n\nTwo\nResult: 0-1\n1. c3a3,c1c4"), ["1-0", "0-1"]);
    assert_eq!(results("1. c3a3,c1c4 1-0\nGood game\nResult: 1-0\n\n1. c3a3,c1c4"), ["1-0", "*"]);
    assert_eq!(results("Match score\n1-0\n\n1. c3a3,c1c4\nWhite resigns"), ["0-1"]);
}

#[test]
fn comments_around_a_game_stay_with_it() {
    let games = read("{intro}\n[White \"A\"]\n1. c3a3,c1c4 1-0 {resigned}\n\n1. c3a3,c1c4");
    let comments = games.iter().flatten().flat_map(|game| [game.comment.as_str(), game.turns[0].comment.as_str()]);
    assert_eq!(Vec::from_iter(comments), ["intro", "resigned", "", ""]);
}

#[test]
fn a_turn_joined_to_its_pieces_names_is_not_skipped() {
    assert!(!only("1. c3a3,c1c4\nneutron-e3 pawn-d2").is_ok_and(|game| game.turns.len() < 2));
    assert_eq!(only("Neutron-A1 league\n1. c3a3,c1c4").unwrap().turns.len(), 1);
}

/// Random turns with random things said of them, and variations down to `depth`.
fn random_line(rng: &mut impl Rng, mut position: Position, depth: u32) -> Variation {
    let remarks = ["", "", "", "a b", "(c3a3) 1-0", "[%clk 1] ; é $3", "White wins"];
    let mut line = Variation { comment: remarks.choose(rng).unwrap().to_string(), turns: Vec::new() };
    for _ in 0..rng.random_range(1..6) {
        let Some(&mv) = position.legal_moves().choose(rng) else { break };
        let glyphs = (0..rng.random_range(0..3)).map(|_| rng.random()).collect();
        let variations =
            (0..rng.random_range(0..=depth.min(2))).map(|_| random_line(rng, position, depth - 1)).collect();
        line.turns.push(AnnotatedMove { mv, glyphs, comment: remarks.choose(rng).unwrap().to_string(), variations });
        position = position.play(mv);
    }
    line
}

#[test]
fn a_tree_survives_writing_and_reading() {
    let variants: Vec<Ruleset> = rulesets().collect();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..300 {
        let start = variants.choose(rng).unwrap().start();
        let Variation { comment, turns } = random_line(rng, start, 3);
        let mut record = Record { comment, turns, ..Record::new(start) };
        ["Event", "Site", "Date", "Round", "White", "Black", "Mine"]
            .iter()
            .for_each(|name| record.set_tag(name, rng.random::<u8>()));
        assert_eq!(only(&record.to_string()).as_ref(), Ok(&record), "{record}");
    }
}

#[test]
fn epd_operations_are_read() {
    let read = |variant: Variant, line: &str| parse_line(variant.into(), line).map(Option::unwrap);
    let listed = read(Variant::Neutron, r#"ppppp/3P1/2*2/5/PPP1P b n bm c3a3,a5a4 C3-E3, A5-A2; am c3b3; id "a; #b";"#);
    assert!(listed.err().unwrap().to_string().contains("c3b3"));
    let line = r#"ppppp/3P1/2*2/5/PPP1P b n hmvc 0; fmvn 3; bm c3a3,a5a4 C3-E3, A5-A2; c0 "x"; D1 7; id "a; #b";"#;
    let Listed { game, id, best, .. } = read(Variant::Neutron, line).unwrap();
    assert_eq!((game.position().move_number(), id.as_deref(), best.len()), (3, Some("a; #b"), 2));
    let chess = read(Variant::NeutralKing, "8/6k1/8/8/8/8/1R6/R7 w - - am Ra7+; hmvc 99; fmvn 90").unwrap();
    assert_eq!((chess.game.position().to_string(), chess.avoid.len()), ("8/6k1/8/8/8/8/1R6/R7 w - - 99 90".into(), 1));
}

#[test]
fn list_lines_hold_a_fen_or_moves_or_both() {
    let end = |line: &str| parse_line(Variant::NeutronFull.into(), line).unwrap().unwrap().game.position();
    let middle = end("c3a3,c1c4").to_string();
    for line in [
        end(PLAIN).to_string(),
        format!("\"{}\"", end(PLAIN)),
        format!("position startpos moves {PLAIN} # a remark"),
        format!("fen {middle} moves a3e3,a5d2 e3d4,a1a5"),
        format!("{middle}\tA3-E3, A5-D2 2. E3-D4, A1-A5"),
        format!("{} a3e3,a5d2 e3d4,a1a5", middle.trim_end_matches(" 1")),
    ] {
        assert_eq!(end(&line), end(PLAIN), "{line}");
    }
    let king =
        parse_line(Variant::NeutralKing.into(), &format!("{} a3a4", Variant::NeutralKing.start())).unwrap().unwrap();
    assert_eq!(moves(&king.game), "a3a4");
}

#[test]
fn a_list_goes_on_after_bad_lines_but_for_endless_ones() {
    let text = format!("\u{feff}# title\r\n\r\nb1b4\r\nnonsense\n12\nd1d4\n{}\nd1d4", "x".repeat(MAX_LINE + 9));
    let lines: Vec<_> = PositionList::new(text.as_bytes(), Variant::Neutron.into())
        .map(|entry| entry.map(|listed| listed.line).map_err(|error| error.line))
        .collect();
    assert_eq!(lines, [Ok(3), Err(4), Err(5), Ok(6), Err(7)]);
}

#[test]
fn a_test_is_not_lost_to_a_missing_semicolon() {
    for operations in ["id \"x\" bm b1b4;", "acd 3 bm b1b4;", "bm;"] {
        assert!(parse_line(Variant::Neutron.into(), &format!("ppppp/5/2*2/5/PPPPP w p {operations}")).is_err());
    }
    assert!(parse_line(Variant::Neutron.into(), "ppppp/5/2*2/5/PPPPP w p id \"no bm here\";").is_ok());
}
