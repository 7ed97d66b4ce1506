// A robot for `hanoi robot run DISKS --journal run.db --serial PORT --dialect plain`.
//
// It has two stepper motors, each with a homing switch to ground, and a gripper on one pin. The
// pins are those of a CNC shield on an Uno. For another kind of machine, rewrite home() and go().

// Fill this in: the steps from the switches to the disk at each peg and level. The switches are
// at the top, where a held disk must clear the pegs.
const int PEGS = 3, LEVELS = 4;
const struct Place { long across, down; } PLACES[PEGS][LEVELS] = {
  // level 1, on the base    level 2      level 3      level 4
  {{100, 400},               {100, 340},  {100, 280},  {100, 220}},  // peg A
  {{400, 400},               {400, 340},  {400, 280},  {400, 220}},  // peg B
  {{700, 400},               {700, 340},  {700, 280},  {700, 220}},  // peg C
};
const long MOST_HOMING_STEPS = 2000;
const long SWITCH_TOLERANCE_STEPS = 3;  // A switch does not close at the same step each time.
const int STEP_MICROSECONDS = 1000, GRIP_MILLISECONDS = 200;
const int ENABLE_PIN = 8, GRIPPER_PIN = 12;

struct Axis { int stepPin, directionPin, switchPin; long at; };
Axis across = {2, 5, 9, 0}, down = {4, 7, 11, 0};
bool homed = false;

// While we move, the runner sends nothing but `stop`. So any input ends the motion.
bool go(Axis &axis, long target) {
  digitalWrite(axis.directionPin, target > axis.at);
  while (axis.at != target) {
    if (Serial.available()) return false;
    digitalWrite(axis.stepPin, HIGH);
    delayMicroseconds(STEP_MICROSECONDS / 2);
    digitalWrite(axis.stepPin, LOW);
    delayMicroseconds(STEP_MICROSECONDS / 2);
    axis.at += target > axis.at ? 1 : -1;
  }
  return true;
}

// Step towards the switch until it closes, but no further than `limit`.
bool seek(Axis &axis, long limit) {
  while (digitalRead(axis.switchPin) == HIGH) {
    if (axis.at == limit || !go(axis, axis.at - 1)) return false;
  }
  return true;
}

bool home(Axis &axis) {
  axis.at = 0;
  bool found = seek(axis, -MOST_HOMING_STEPS);
  axis.at = 0;
  return found;
}

// Go back up. If the switch closes early or late, the motor has lost steps: it met something.
bool rise() {
  if (!seek(down, -SWITCH_TOLERANCE_STEPS) || down.at > SWITCH_TOLERANCE_STEPS) return false;
  down.at = 0;
  return true;
}

// Go over the peg and down to the level, grip or let go, and rise again.
bool visit(int peg, int level, bool gripping) {
  Place place = PLACES[peg - 1][level - 1];
  if (!go(across, place.across) || !go(down, place.down)) return false;
  digitalWrite(GRIPPER_PIN, gripping);
  delay(GRIP_MILLISECONDS);
  return rise();
}

bool exists(int peg, int level) {
  return peg >= 1 && peg <= PEGS && level >= 1 && level <= LEVELS;
}

// Returns the reason for a fault, or nullptr once the move has finished.
const char *carryOut(int source, int target, int pick, int place) {
  if (!homed) return "not homed";
  if (!exists(source, pick) || !exists(target, place)) return "that peg or level is not in PLACES";
  homed = visit(source, pick, true) && visit(target, place, false);
  if (homed) return nullptr;
  return Serial.available() ? "interrupted" : "the Z switch shows that steps were lost";
}

void obey(const char *line) {
  char number[21];  // It stays text, since it may not fit a long.
  int source, target, pick, place;
  if (strcmp(line, "hello") == 0) {
    homed = home(down) && home(across);  // It rises first, to clear the pegs.
    if (homed) digitalWrite(GRIPPER_PIN, LOW);
    if (!Serial.available()) Serial.println(homed ? "ready" : "fault 0 homing found no switch");
  } else if (strcmp(line, "stop") == 0) {
    Serial.println("stopped");  // The gripper keeps hold of its disk.
  } else if (sscanf(line, "move %20s %*d %d %d %d %d", number, &source, &target, &pick, &place) == 5) {
    const char *fault = carryOut(source, target, pick, place);
    if (fault) {
      Serial.print("fault ");
      Serial.print(number);
      Serial.print(" ");
      Serial.println(fault);
    } else {
      Serial.print("done ");
      Serial.println(number);
    }
  } else {
    Serial.println("# that is no command");
  }
}

void setUp(const Axis &axis) {
  pinMode(axis.stepPin, OUTPUT);
  pinMode(axis.directionPin, OUTPUT);
  pinMode(axis.switchPin, INPUT_PULLUP);
}

void setup() {
  setUp(across);
  setUp(down);
  pinMode(GRIPPER_PIN, OUTPUT);
  pinMode(ENABLE_PIN, OUTPUT);  // It starts low, which switches the motors on.
  Serial.begin(115200);
  Serial.println("\nboot");  // The newline ends any line that a reset cut short.
}

void loop() {
  if (!Serial.available()) return;
  String line = Serial.readStringUntil('\n');
  line.trim();
  obey(line.c_str());
}
