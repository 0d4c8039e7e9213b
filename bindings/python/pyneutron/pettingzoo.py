"""A PettingZoo environment for any variant. It needs the extra `pettingzoo`."""
# PettingZoo is optional, so its types may not be there.
# mypy: disable-error-code="import-not-found, import-untyped, misc, no-any-return, no-untyped-call, type-arg"

from __future__ import annotations

import random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ._core import Board, Variant
from .engine import Engine
from .scores import BLACK, WHITE

AGENTS = {WHITE: "player_0", BLACK: "player_1"}


def env(variant: Variant | str = "neutron", **options: Any) -> AECEnv:
    """A `raw_env` in the wrappers of PettingZoo's own board games: an illegal action ends the game, and scores -1."""
    wrapped = wrappers.TerminateIllegalWrapper(raw_env(variant, **options), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(wrapped))


class raw_env(AECEnv):
    """White is `player_0` and Black is `player_1`. A win scores 1 and a loss -1. The game so far is in `board`.

    With `opponent`, a skill level from 0 to 20, the only agent is the one of `color`. The engine plays the other side,
    and visits at most `nodes` positions for a turn.
    """

    metadata = {"name": "neutron_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        variant: Variant | str = "neutron",
        *,
        fen: str | None = None,
        move_limit: int | None = None,
        opponent: int | None = None,
        color: bool = WHITE,
        nodes: int = 20_000,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *raw_env.metadata["render_modes"]):
            raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        self._start = Board(variant, fen)
        if move_limit is not None:
            self._start.move_limit = move_limit
        if self._start.is_game_over():
            raise ValueError("the game is over in the position that it is to begin at")
        self.board, self.render_mode = self._start.copy(), render_mode
        self._engine = None if opponent is None else Engine(skill_level=opponent, hash=1)
        self._nodes, self._lots = nodes, random.Random()
        self.possible_agents = list(AGENTS.values()) if opponent is None else [AGENTS[color]]

        shape, actions = self.board.planes().shape, self.board.variant.action_count
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.int8), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._lots.seed(int(seed))
        if self._engine:
            self._engine.configure(seed=1 + self._lots.getrandbits(63))
            self._engine.clear()
        self.board, self.agents = self._start.copy(), self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        mask = np.zeros(self.board.variant.action_count, np.int8)
        if agent == AGENTS[self.board.turn] and not self.board.is_game_over():
            mask[self.board.legal_actions()] = 1
        return {"observation": np.array(self.board.planes(), np.int8), "action_mask": mask}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self.board.push(self.board.action_to_move(action))
            self._advance()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.board, end="\n\n")
        return str(self.board) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to give back."""

    def _advance(self) -> None:
        """Lets the engine play if it is to move, and tells the agents how the game stands."""
        if self._engine and AGENTS[self.board.turn] not in self.agents and not self.board.is_game_over():
            turn = self._engine.search(self.board, nodes=self._nodes).bestmove
            assert turn, "the game is not over"
            self.board.push(turn)
        outcome, mover = self.board.outcome(), AGENTS[self.board.turn]
        winner = AGENTS[outcome.winner] if outcome and outcome.winner is not None else None
        self.rewards = {agent: 0 if winner is None else 1 if agent == winner else -1 for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, outcome is not None)
        self.agent_selection = mover if mover in self.agents else self.agents[0]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()
