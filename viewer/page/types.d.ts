// What the routes under /_page/ answer. Floors, sites, zones and groups are named by their index.

type Point = [x: number, y: number];
type Spot = [floor: number, x: number, y: number];
type Box = { minX: number; minY: number; maxX: number; maxY: number };
type Query = Record<string, string | number | undefined>;
type Source = { world: string } | { replay: 1 };

type Session = {
  release: string; live: boolean; world: string | null; replay: string | null; may_command: boolean;
  is_over: boolean;
};

type StairEnd = { floor: string; wkt: string; stair_wkt: string };
type Description = {
  dt_s: number; fps: number; duration_s: number | null; agents: number;
  floors: {
    name: string; wkt: string; level_m: number;
    stair: null | { length_m: number; top: StairEnd; bottom: StairEnd };
  }[];
  sites: { name: string; type: 'exit' | 'place' | 'door' | 'stair'; floor: string; wkt: string }[];
  zones: { name: string; floor: string; wkt: string; speed_factor: number; hazard: boolean | number }[];
  groups: { name: string; kind: string; first_id: number; count: number }[];
};

type DensityGrid = { x: number; y: number; cell: number; columns: number; rows: number; floors: number[] };
type FrameHead = {
  time_s: number; steps: number; status: 'running' | 'stopped' | 'complete' | 'stalled'; speed: number;
  agents: number; left: number; arrived: number; alarm_s: number | null;
  closed: number[]; active: number[]; origin: Point;
  count: number; within: number; stride: number; by_floor: number[]; density: DensityGrid | null;
};

type Curves = { time_s: number[]; left: number[]; arrived: number[]; sites: number[][] };
type Agent = {
  id: number; name: string; group: number; state: string; floor: number | null;
  x: number; y: number; speed: number; goal: number | null; route: Spot[];
};
type Field = { cell: number; arrows: [x: number, y: number, dx: number, dy: number, to_go: number | null][] };
type FoundPath = {
  status: 'found' | 'unreachable' | 'blocked' | 'budget'; length: number | null; visited: number;
  points: Spot[];
};

type Platform = {
  name: string; version: string; backend: string; threads: number;
  worlds: { name: string; status: string; time_s: number; agents: number; arrived: number }[];
  containers: {
    name: string; type: string; kind: string;
    initiated: number; active: number; suspended: number; waiting: number;
  }[];
};
type AgentList = {
  agents: { name: string; state: string; kind: string; container: string; group: string; ownership: string }[];
  more: boolean;
};
type Service = {
  name: string; type: string; ownership: string; protocols: string[]; ontologies: string[];
  languages: string[]; properties: { name: string; value: string }[];
};
type Directory = { entries: { name: string; services: Service[] }[]; more: boolean };
type Message = {
  serial: number; time_ms: number; performative: string; sender: string; receivers: string[];
  protocol: string; conversation_id: string; content: string;
};
type Mail = { last: number; missed: number; messages: Message[] };

// Browsers have it; TypeScript 4.8 does not know.
interface CanvasPath {
  roundRect(x: number, y: number, width: number, height: number, radius: number): void;
}
