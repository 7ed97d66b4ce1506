"""The built-in rig as plain physics: which moves does a path of the gripper make?"""

PEG_X, PEG_TOP, THICKNESS = (60, 170, 280), 110, 12


class Machine:
    def __init__(self, stacks):
        self.moves, self._stacks = [], [list(stack) for stack in stacks]
        self._at, self._held = {"X": 0, "Y": 0, "Z": 0}, None

    def go(self, **axes):
        before, self._at = self._at, self._at | axes
        if (before["X"], before["Y"]) != (self._at["X"], self._at["Y"]):
            assert min(before["Z"], self._at["Z"]) - THICKNESS / 2 > PEG_TOP

    def grip(self):
        peg, level = self._place()
        assert level == len(self._stacks[peg - 1])
        self._held = self._stacks[peg - 1].pop(), peg

    def release(self):
        if self._held:
            peg, level = self._place()
            self._stacks[peg - 1].append(self._held[0])
            assert level == len(self._stacks[peg - 1])
            self.moves.append((*self._held, peg))
            self._held = None

    def obey(self, line):
        code, *words = line.split()
        if code == "G1":
            self.go(**{word[0]: float(word[1:]) for word in words if word[0] in "XYZ"})
        elif code in ("M8", "M9"):
            self.grip() if code == "M8" else self.release()

    def _place(self):
        assert self._at["Y"] == 100
        return PEG_X.index(self._at["X"]) + 1, self._at["Z"] / THICKNESS + 0.5
