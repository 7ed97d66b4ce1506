"""The Tower of Hanoi as a Gymnasium environment, with an action mask and an exact reward.

    pip install gymnasium
    python examples/environment.py

An observation is the peg of each disk, smallest first. An action is an index into `peg_pairs`,
which lists each source and target. The reward is how much closer the move came to the goal: 1, 0
or -1. An illegal move changes nothing, and costs 1. On four pegs the first reset waits for a
search.
"""

from itertools import permutations

import gymnasium
import numpy

from hanoi_core import Position, solve


class Hanoi(gymnasium.Env):
    def __init__(self, disks=8, pegs=3):
        self.solution = solve(disks, pegs=pegs)
        self.peg_pairs = list(permutations(range(1, pegs + 1), 2))
        self.action_space = gymnasium.spaces.Discrete(len(self.peg_pairs))
        self.observation_space = gymnasium.spaces.Box(1, pegs, (disks,), numpy.uint8)

    def reset(self, *, seed=None, options=None):
        """Starts from a random board that is not the goal."""
        super().reset(seed=seed)
        pegs = self.solution.pegs
        self.distance = 0
        while not self.distance:
            placement = self.np_random.integers(1, pegs + 1, self.solution.disks)
            self._go_to(Position.from_placement(placement, pegs))
        return self._observe()

    def step(self, action):
        source, target = self.peg_pairs[action]
        reward = -1
        if (source, target) in self.legal:
            before = self.distance
            self._go_to(self.solution.after_move(self.position, source, target))
            reward = before - self.distance
        observation, info = self._observe()
        return observation, reward, self.distance == 0, False, info

    def _go_to(self, position):
        self.position = position
        self.legal = self.solution.legal_moves(position)
        self.distance = self.solution.moves_to_goal(position)

    def _observe(self):
        mask = numpy.array([pair in self.legal for pair in self.peg_pairs], numpy.int8)
        return numpy.array(self.position.placement, numpy.uint8), {"action_mask": mask}


if __name__ == "__main__":
    for pegs in (3, 4):
        environment = Hanoi(pegs=pegs)
        environment.reset(seed=1)
        print(f"On {pegs} pegs the goal is {environment.distance} moves away.")
        earned = 0
        is_over = False
        while not is_over:
            move = environment.solution.best_move(environment.position)
            action = environment.peg_pairs.index((move.source, move.target))
            _, reward, is_over, _, _ = environment.step(action)
            earned += reward
        print(f"The best moves earned {earned}.")
