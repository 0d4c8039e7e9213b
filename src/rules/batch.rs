//! Many games of one variant, stepped together, for those who train players of their own.

use super::{Actions, Color, Game, History, Move, Position, with_board};

/// Games that all begin at one position, and begin there again when they end. A step allocates nothing.
#[derive(Clone)]
pub struct Batch {
    start: Position,
    move_limit: u32,
    /// The turns after which the move limit draws a game.
    most_turns: usize,
    actions: Actions,
    games: Vec<Running>,
    /// The turns of the step in hand.
    chosen: Vec<Move>,
}

#[derive(Clone)]
struct Running {
    /// Its move number is left as it was at the start.
    position: Position,
    turns: Vec<Move>,
    /// The key of the position before each turn.
    keys: Vec<u64>,
}

/// Why a batch cannot be made or stepped. No game has changed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// There would be nothing to play.
    #[error("the game is over in the position that the games are to begin at")]
    Finished,
    /// There must be an action for each game.
    #[error("there are {games} games and {actions} actions")]
    Count {
        /// The games.
        games: usize,
        /// The actions.
        actions: usize,
    },
    /// An action is not legal in its game.
    #[error("action {action} is not legal in game {game} ({fen})")]
    Illegal {
        /// The game's index.
        game: usize,
        /// The action.
        action: i64,
        /// The game's position.
        fen: String,
    },
}

impl Batch {
    /// `size` games from `start`, under a [move limit](History::set_move_limit).
    pub fn new(start: Position, move_limit: u32, size: usize) -> Result<Self, BatchError> {
        let mut game = History::new(start);
        game.set_move_limit(move_limit);
        if game.outcome().is_some() {
            return Err(BatchError::Finished);
        }
        Ok(Self {
            start,
            move_limit,
            most_turns: game.turns_until_limit() as usize,
            actions: Actions::of(start.ruleset()),
            games: vec![Running { position: start, turns: Vec::new(), keys: Vec::new() }; size],
            chosen: Vec::with_capacity(size),
        })
    }

    /// The number of games.
    pub fn size(&self) -> usize {
        self.games.len()
    }

    /// The position that they begin at.
    pub fn start(&self) -> Position {
        self.start
    }

    /// One game so far.
    pub fn game(&self, index: usize) -> Option<History> {
        let mut game = History::new(self.start);
        game.set_move_limit(self.move_limit);
        self.games.get(index)?.turns.iter().for_each(|&turn| game.push(turn));
        Some(game)
    }

    /// The actions that have been played in each game, as [`Batch::replay`] takes them.
    pub fn played(&self) -> impl Iterator<Item = Vec<i64>> {
        let advance = |position: &mut Position, &turn: &Move| {
            Some(self.actions.of_turn(&std::mem::replace(position, position.play(turn)), turn) as i64)
        };
        self.games.iter().map(move |game| game.turns.iter().scan(self.start, advance).collect())
    }

    /// Who is to move in each game.
    pub fn sides(&self) -> impl Iterator<Item = Color> {
        self.games.iter().map(|game| game.position.side_to_move())
    }

    /// Marks each game's [`Position::planes`] in an array of zeros.
    pub fn write_planes(&self, planes: &mut [u8]) {
        let each = planes.chunks_exact_mut(self.start.ruleset().plane_cells());
        self.games.iter().zip(each).for_each(|(game, planes)| game.position.write_planes(planes));
    }

    /// Marks each game's legal [`Actions`] in an array of zeros.
    pub fn write_masks(&self, masks: &mut [u8]) {
        for (game, mask) in self.games.iter().zip(masks.chunks_exact_mut(self.actions.count())) {
            self.actions.for_each_legal(&game.position, |action| mask[action] = 1);
        }
    }

    /// A legal action for each game. `choose` is given their number, and returns a number below it.
    pub fn choose_actions(&self, mut choose: impl FnMut(usize) -> usize) -> impl Iterator<Item = usize> {
        let mut legal = Vec::new();
        self.games.iter().map(move |game| {
            legal.clear();
            self.actions.for_each_legal(&game.position, |action| legal.push(action));
            legal[choose(legal.len())]
        })
    }

    /// Plays an action in each game. `ended` is told the index of each game that ends, and the mover's reward: 1, 0 or -1.
    pub fn step(&mut self, actions: &[i64], mut ended: impl FnMut(usize, i8)) -> Result<(), BatchError> {
        if actions.len() != self.size() {
            return Err(BatchError::Count { games: self.size(), actions: actions.len() });
        }
        self.chosen.clear();
        for (index, &action) in actions.iter().enumerate() {
            let turn = self.turn(index, action)?;
            self.chosen.push(turn);
        }
        for (index, (game, &turn)) in self.games.iter_mut().zip(&self.chosen).enumerate() {
            if let Some(reward) = game.play(turn, self.most_turns) {
                ended(index, reward);
                game.begin(self.start);
            }
        }
        Ok(())
    }

    /// Begins one game again and plays some actions in it, as if it had been stepped alone.
    pub fn replay(&mut self, index: usize, actions: &[i64]) -> Result<(), BatchError> {
        let mut alone = Self::new(self.start, self.move_limit, 1)?;
        actions.iter().try_for_each(|&action| alone.step(&[action], |_, _| {}))?;
        self.games[index] = alone.games.swap_remove(0);
        Ok(())
    }

    /// Begins every game again.
    pub fn reset(&mut self) {
        self.games.iter_mut().for_each(|game| game.begin(self.start));
    }

    fn turn(&self, index: usize, action: i64) -> Result<Move, BatchError> {
        let turn =
            usize::try_from(action).ok().and_then(|action| self.actions.turn(&self.games[index].position, action));
        turn.ok_or_else(|| {
            let fen = self.game(index).map(|game| game.position().to_string()).unwrap_or_default();
            BatchError::Illegal { game: index, action, fen }
        })
    }
}

impl Running {
    fn begin(&mut self, start: Position) {
        self.position = start;
        self.turns.clear();
        self.keys.clear();
    }

    /// Plays a legal turn, and returns the mover's reward if it ends the game.
    fn play(&mut self, turn: Move, most_turns: usize) -> Option<i8> {
        let mover = self.position.side_to_move();
        self.keys.push(self.position.key());
        self.turns.push(turn);
        with_board!(&mut self.position.board, board => *board = board.play_turn(turn));
        if let Some(outcome) = self.position.outcome() {
            return Some(outcome.winner.map_or(0, |winner| if winner == mover { 1 } else { -1 }));
        }
        let key = self.position.key();
        let stood_twice = self.keys.iter().filter(|&&earlier| earlier == key).count() >= 2;
        (stood_twice || self.turns.len() >= most_turns).then_some(0)
    }
}
