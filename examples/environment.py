"""The Tower of Hanoi as a Gymnasium environment, with an action mask and an exact reward.

    pip install gymnasium
    python examples/environment.py

An observation is the peg of each disk, smallest first, and an action is one of `hops`. The reward
is how much closer the move came to the goal: 1, 0 or -1. An illegal move changes nothing, and
costs 1. On four pegs the first reset waits for a search.
"""

from itertools import permutations

import gymnasium
import numpy

from hanoi_core import Position, solve


class Hanoi(gymnasium.Env):
    def __init__(self, disks=8, pegs=3):
        self.solution = solve(disks, pegs=pegs)
        self.hops = list(permutations(range(1, pegs + 1), 2))
        self.action_space = gymnasium.spaces.Discrete(len(self.hops))
        self.observation_space = gymnasium.spaces.Box(1, pegs, (disks,), numpy.uint8)

    def reset(self, *, seed=None, options=None):
        """To a random board that is not the goal."""
        super().reset(seed=seed)
        disks, pegs = self.solution.disks, self.solution.pegs
        self.distance = 0
        while not self.distance:
            placement = self.np_random.integers(1, pegs + 1, disks)
            self._go_to(Position.from_placement(placement, pegs))
        return self._observe()

    def step(self, action):
        hop, before, reward = self.hops[action], self.distance, -1
        if hop in self.legal:
            self._go_to(self.solution.after_move(self.position, *hop))
            reward = before - self.distance
        observation, info = self._observe()
        return observation, reward, self.distance == 0, False, info

    def _go_to(self, position):
        self.position = position
        self.legal = self.solution.legal_moves(position)
        self.distance = self.solution.moves_to_goal(position)

    def _observe(self):
        mask = numpy.array([hop in self.legal for hop in self.hops], numpy.int8)
        return numpy.array(self.position.placement, numpy.uint8), {"action_mask": mask}


if __name__ == "__main__":
    for pegs in (3, 4):
        environment, earned, is_over = Hanoi(pegs=pegs), 0, False
        environment.reset(seed=1)
        print(f"On {pegs} pegs the goal is {environment.distance} moves away.")
        while not is_over:
            move = environment.solution.best_move(environment.position)
            _, reward, is_over, _, _ = environment.step(environment.hops.index(move[2:]))
            earned += reward
        print(f"The best moves earned {earned}.")
