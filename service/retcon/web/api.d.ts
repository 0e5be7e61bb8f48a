// The parts of the API's answers that the page reads. A field that a player may not be shown is optional.

type Json = Record<string, any>;
type TrackName = "hp" | "wp" | "fatigue";
type Role = "integration" | "gm" | "player" | "spectator";
type Status = "active" | "ended" | "sealed";
type Command = Json & { type: string };
type FightEvent = Json & { type: string };

interface Problem {
  code: string;
  detail: string;
  errors?: Record<string, string[]>;
}

interface Me {
  role: Role;
  encounter: string | null;
  combatants: string[];
  read_only: boolean;
}

interface Author {
  role: Role;
  label: string | null;
}

interface Summary {
  id: string;
  name: string;
  ruleset: string;
  version: number;
  status: Status;
  round: number;
  combatants: number;
}

interface Track {
  max: number;
  taken: number;
}

interface Combatant extends Partial<Record<TrackName, Track>> {
  name: string;
  side: string | null;
  health: string;
  conditions: string[];
  visibility?: string;
  penalty?: number;
  entanglement?: number;
  free_actions?: number;
  effects?: { label: string }[];
  sheet?: Json;
}

interface Prompt {
  id: string | null;
  kind: "roll_with" | "push_on" | "defend";
  combatant: string | null;
  options: string[];
  context: Json;
}

interface State {
  id: string;
  name: string;
  ruleset: "heroic" | "opposed";
  version: number;
  status: Status;
  settings: Json;
  clock: {
    round: number;
    tick: number;
    turn: { combatant: string | null; action: number | null; spent: string[] } | null;
    upcoming: { combatant: string; tick: number }[];
  };
  awaiting: Prompt | null;
  combatants: Record<string, Combatant>;
}

interface Roll extends FightEvent {
  name: string;
  dice: string;
  sides: number[];
  faces: number[];
  source: "server" | "table" | "recorded";
  total?: number;
  target?: number;
  key?: string;
}

interface Entry {
  version: number;
  hash: string;
  parent?: number;
  kind?: string;
  origin?: string;
  replaces?: number;
  at?: string;
  by?: Author;
  command?: Command;
  events?: FightEvent[];
  text?: string;
  cancelled?: number[];
  changes?: { path: string; before: any; after: any }[];
}

interface Written {
  entries: Entry[];
  state: State;
}

interface Retconned extends Written {
  cancelled: number[];
  dropped: { version: number; detail: string }[];
  assumed: { combatant: string; choice: string; prompt: string }[];
  rerolled: { name: string }[];
  rules_changed: boolean;
}

interface Dispute {
  id: string;
  origin: string;
  flagged_version: number;
  text: string | null;
  by: Author;
  status: "open" | "upheld" | "corrected";
  closed: { by: Author; reason: string | null } | null;
}

interface Audit {
  ok: boolean;
  at: string;
  version: number;
  entries_checked: number;
  findings: { version: number; kind: string; detail: string }[];
  unverified: { first: number; last: number; detail: string }[];
}

interface Defended {
  defense: string;
  chance: number;
  damage: { mean: number } | null;
}

interface Odds {
  effect: string;
  parts: { label: string; value: number }[];
  target_number: number | null;
  bonus: number | null;
  chance: number | null;
  dice: string | null;
  damage: { mean: number } | null;
  defenses: Defended[] | null;
  reaction: Defended | null;
}

/** One that is withheld has a `detail`. */
interface AttackOption {
  label: string;
  command: Command;
  odds: Odds | null;
  detail?: string;
}

type Figures = Record<
  "attacks" | "hits" | "expected_hits" | "luck" | "damage_dealt" | "damage_taken" | "wounds_taken" | "damage_luck",
  number
>;

interface FightReport {
  version: number;
  combatants: { name: string; total: Figures; rounds: (Figures & { round: number })[] }[];
  corrections: { version: number; kind: string; at: string; by: Author; summary: string; reason: string | null }[];
}
