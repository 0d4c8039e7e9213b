//! The words that people put among their moves.

use super::GameResult;
use crate::rules::Color;

/// Each with the letter of its piece.
const PIECES: [(char, &str); 8] = [
    ('*', "neutron neutrón neutrone neutrino bobail neutral"),
    ('p', "p pawn pion pionek soldier electron peón peon bauer"),
    ('n', "n knight"),
    ('b', "b bishop"),
    ('r', "r rook"),
    ('k', "k king"),
    ('h', "h hopper"),
    ('c', "c castle"),
];
const WHITE: &str = "white w białe biały biale bialy blancs blanc blancas weiß weiss";
const BLACK: &str = "black czarne czarny noirs noir negras schwarz";
/// They name a side in some program, or join two squares.
const FILLERS: &str = "green g red blue yellow orange light dark player p1 p2 o x \
                       piece stone man move moves turn from to then and takes check ep \
                       stein figur zug von nach pièce coup de vers pieza na do";
const LOSES: &str =
    "resigns resigned resign loses lost forfeits aufgabe abandon abandonne abandonnent abandona poddały";
const WINS: &str = "wins won win mates";
const DRAWS: &str = "draw drawn stalemate remis";
const OTHER_ENDS: &str = "mate checkmate over end gg unfinished etc";

/// What some closing words say of the result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClosingWords {
    Result(GameResult),
    /// The side to move has given up.
    Resignation,
    Unclear,
}

fn is_in(list: &str, word: &str) -> bool {
    let word = word.to_lowercase();
    list.split(' ').any(|known| known == word)
}

/// The letter of the piece that a word names.
pub fn piece(word: &str) -> Option<char> {
    PIECES.iter().find(|(_, names)| is_in(names, word)).map(|&(letter, _)| letter)
}

/// Whether a word may stand beside a step and change nothing.
pub fn is_harmless(word: &str) -> bool {
    piece(word).is_some() || [WHITE, BLACK, FILLERS].iter().any(|list| is_in(list, word))
}

/// `None` unless the words close a game.
pub fn ending(words: &[&str]) -> Option<ClosingWords> {
    let says = |list: &str| words.iter().any(|word| is_in(list, word));
    let side = match (says(WHITE), says(BLACK)) {
        (true, false) => Some(Color::White),
        (false, true) => Some(Color::Black),
        _ => None,
    };
    // "White wins a tempo" and "a draw was offered" decide nothing.
    let is_plain = words.iter().all(|word| {
        [WHITE, BLACK, LOSES, WINS, DRAWS, "and a the game agreed is i się les et"].iter().any(|list| is_in(list, word))
    });
    Some(match (side, says(WINS), says(LOSES), says(DRAWS)) {
        (_, false, false, false) if !says(OTHER_ENDS) => return None,
        _ if !is_plain => ClosingWords::Unclear,
        (Some(side), true, false, false) => ClosingWords::Result(GameResult::Win(side)),
        (Some(side), false, true, false) => ClosingWords::Result(GameResult::Win(!side)),
        (None, false, true, false) if says("resigns resign aufgabe abandon") => ClosingWords::Resignation,
        (None, false, false, true) => ClosingWords::Result(GameResult::Draw),
        _ => ClosingWords::Unclear,
    })
}

/// A step's letters and digits, without its marks for going, taking and promoting.
pub fn letters(word: &str) -> Vec<char> {
    word.chars().filter(|c| !"-/:=>_*+xX×".contains(*c)).collect()
}

/// How many squares a word names, or 0 if it is no step. A mistyped square such as `c9` counts, and so do two in another
/// alphabet.
pub fn squares_in(word: &str) -> usize {
    let letters = letters(word);
    if matches!(letters[..], [a, '1'..='8', b, '1'..='8'] if a.is_alphabetic() && b.is_alphabetic()) {
        return 2;
    }
    let is_square = |at: usize| match letters[at..] {
        ['a'..='h' | 'A'..='H', '0'..='9', ref rest @ ..] => !rest.first().is_some_and(char::is_ascii_digit),
        _ => false,
    };
    // A piece's letter and a file may come before the first.
    let places: Vec<usize> = (0..letters.len()).filter(|&at| is_square(at)).collect();
    if places.len() > 1 || places.first().is_some_and(|&first| first <= 2) { places.len() } else { 0 }
}
