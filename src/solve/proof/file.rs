//! The proof file: a header of text, the claims compressed, and a checksum.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use sha2::{Digest, Sha256};

use super::check::WORKING_BYTES;
use super::{Claim, Flaw, Proof};
use crate::rules::{Color, History, Move, Ruleset, Square, Step, Variant};
use crate::solve::trusted::TrustedFiles;
use crate::system::memory;

const MAGIC: &[u8; 8] = b"NEUTPROF";
/// Version 1 wrote a variant's rules as five digits.
const VERSION: u8 = 2;
const CLAIM_BYTES: usize = 10;
const MAX_CLAIMS: usize = 200_000_000;
const MAX_FILE: u64 = 1 << 30;
const MAX_HEADING: usize = 1 << 20;
/// A proof with fewer claims is checked as quickly as it is looked up among the trusted files.
pub(super) const FEW_CLAIMS: usize = 500;

/// A file that cannot be used as a proof.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct ProofError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

/// Why a file cannot be used as a proof.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a proof file")]
    Foreign,
    #[error("the proof has format version {0}, but this program reads versions up to {VERSION}")]
    Version(u8),
    #[error("the proof is truncated")]
    Truncated,
    #[error("the proof is damaged: {0}")]
    Damaged(&'static str),
    #[error("a proof may have {} MiB and {MAX_CLAIMS} claims at most", MAX_FILE >> 20)]
    TooLarge,
    #[error("working with the proof takes {} MiB of memory, and {} MiB are free", needed >> 20, free >> 20)]
    NoMemory { needed: u64, free: u64 },
    #[error("the proof does not hold: {0}")]
    Flawed(Box<Flaw>),
}

/// A proof from a file, by what may be done with it.
#[derive(Debug)]
pub enum Loaded {
    /// The checker has accepted it, so results may rest on it.
    Checked(Proof),
    /// It cannot be checked, and may only guide a search.
    Abridged(Proof),
}

impl Loaded {
    /// What the file says.
    pub fn proof(&self) -> &Proof {
        let (Self::Checked(proof) | Self::Abridged(proof)) = self;
        proof
    }
}

impl Proof {
    /// Reads a file without checking what it claims.
    pub fn read(path: &Path) -> Result<Self, ProofError> {
        with_bytes(path, Self::from_bytes)
    }

    /// Reads a file for use. A whole proof is checked, unless a file with the same content has been.
    pub fn load(path: &Path, trusted: &TrustedFiles) -> Result<Loaded, ProofError> {
        with_bytes(path, |bytes| {
            let (proof, fingerprint) = (Self::from_bytes(bytes)?, Sha256::digest(bytes));
            if proof.abridged {
                return Ok(Loaded::Abridged(proof));
            }
            if !trusted.contains(&fingerprint) {
                proof.check().map_err(|flaw| Problem::Flawed(flaw.into()))?;
                if proof.claims.len() >= FEW_CLAIMS {
                    trusted.insert(&fingerprint);
                }
            }
            Ok(Loaded::Checked(proof))
        })
    }

    /// The abridged proof of the start that is built in for these rules, under whatever name.
    pub fn built_in(ruleset: Ruleset) -> Option<Self> {
        let bytes = match ruleset.restates()? {
            Variant::Neutron7 => include_bytes!("built-in/neutron7.proof"),
            _ => return None,
        };
        let proof = Self::from_bytes(bytes).expect("a built-in proof is whole");
        Some(Self { game: History::new(ruleset.start()), ..proof })
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (start, lead) = (self.game.start(), self.game.moves().iter().map(Move::to_string));
        let heading = format!("{}\n{start}\n{}\n", start.ruleset().signature(), lead.collect::<Vec<_>>().join(" "));
        // Byte by byte, since like bytes side by side compress best.
        let records: Vec<_> = self.claims.iter().map(encode).collect();
        let columns: Vec<u8> = (0..CLAIM_BYTES).flat_map(|at| records.iter().map(move |record| record[at])).collect();
        let packed = compress_to_vec(&columns, 6);

        let mut bytes = [&MAGIC[..], &[VERSION, self.winner as u8, self.turns, self.abridged.into()]].concat();
        bytes.extend(
            [heading.len(), records.len(), packed.len()].into_iter().flat_map(|len| (len as u32).to_le_bytes()),
        );
        bytes.extend(heading.bytes().chain(packed));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the content of a file without checking what it claims.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Problem::Foreign)?;
        let (&[version, winner, turns, abridged], rest) = rest.split_first_chunk().ok_or(Problem::Truncated)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Problem::Version(version));
        }
        let (lengths, rest) = rest.split_first_chunk::<12>().ok_or(Problem::Truncated)?;
        let [heading, claims, packed] = [0, 1, 2].map(|at| u32::from_le_bytes(lengths.as_chunks().0[at]) as usize);
        if bytes.len() as u64 > MAX_FILE || claims > MAX_CLAIMS {
            return Err(Problem::TooLarge);
        }
        let (heading, rest) = rest.split_at_checked(heading).ok_or(Problem::Truncated)?;
        let (packed, rest) = rest.split_at_checked(packed).ok_or(Problem::Truncated)?;
        match rest.len() {
            ..4 => return Err(Problem::Truncated),
            4 if rest == crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() => {}
            4 => return Err(Problem::Damaged("its checksum is wrong")),
            _ => return Err(Problem::Damaged("it is too long")),
        }

        let is_plausible = heading.len() <= MAX_HEADING && winner < 2 && abridged < 2;
        let game = str::from_utf8(heading).ok().filter(|_| is_plausible).and_then(read_game);
        let game = game.ok_or(Problem::Damaged("its header names no position of a game that this program has"))?;
        check_memory(claims)?;
        let columns = decompress_to_vec_with_limit(packed, claims * CLAIM_BYTES).ok();
        let columns = columns.filter(|columns| columns.len() == claims * CLAIM_BYTES);
        let columns = columns.ok_or(Problem::Damaged("its claims cannot be unpacked"))?;
        let claims = (0..claims).map(|row| decode(std::array::from_fn(|at| columns[at * claims + row]))).collect();
        Ok(Self {
            game,
            winner: [Color::White, Color::Black][usize::from(winner)],
            turns,
            abridged: abridged == 1,
            claims,
        })
    }
}

fn with_bytes<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, Problem>) -> Result<T, ProofError> {
    let read = || {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        (&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            if file.metadata()?.len() > MAX_FILE {
                return Err(Problem::TooLarge);
            }
            file.take(MAX_FILE).read_to_end(&mut bytes)?;
        }
        parse(&bytes)
    };
    read().map_err(|problem| ProofError { path: path.to_owned(), problem })
}

/// A small file can unpack to gigabytes. Asking the system costs more than reading a small proof does.
fn check_memory(claims: usize) -> Result<(), Problem> {
    let needed = claims as u64 * (size_of::<Claim>() + WORKING_BYTES) as u64;
    let free = (needed > 1 << 20).then(memory::free).flatten();
    free.filter(|&free| free < needed).map_or(Ok(()), |free| Err(Problem::NoMemory { needed, free }))
}

fn read_game(heading: &str) -> Option<History> {
    let mut lines = heading.lines();
    let mut game = History::new(Ruleset::from_signature(lines.next()?)?.position(lines.next()?).ok()?);
    for text in lines.next()?.split_whitespace() {
        game.push(game.position().parse_move(text).ok()?);
    }
    Some(game)
}

fn encode(claim: &Claim) -> [u8; CLAIM_BYTES] {
    let square_bytes = |step: Step| [step.from().index() as u8, (step.to().index() | step.promotion() << 6) as u8];
    let [[a, b], [c, d]] = claim.reply.map_or([Step::NONE; 2], Move::halves).map(square_bytes);
    let [[e, f], [g, h]] = claim.turn.halves().map(square_bytes);
    [claim.depth, claim.turns, a, b, c, d, e, f, g, h]
}

fn decode([depth, turns, a, b, c, d, e, f, g, h]: [u8; CLAIM_BYTES]) -> Claim {
    let square = |byte: u8| Square::from_index(byte.into());
    let step = |from, to: u8| Step::new(square(from), square(to)).promoting(usize::from(to >> 6));
    let reply = (depth > 0).then(|| Move::new(step(a, b), step(c, d)));
    Claim { depth, reply, turn: Move::new(step(e, f), step(g, h)), turns }
}
