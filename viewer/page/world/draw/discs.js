// People, as discs with an arrowhead and a rim. Points, since software renderers are slow at instances.
import { packedColour } from './palette.js';
import { Program } from './program.js';

const VERTEX = `
in vec2 centre, heading;
in float radius;
in vec4 colour;
uniform float least;
flat out vec4 fill;
flat out vec2 ahead;
flat out float pixels;
void main() {
  pixels = max(radius * scale, least);
  fill = colour;
  ahead = heading;
  gl_Position = project(centre);
  gl_PointSize = 2. * pixels + 3.;
}`;

const FRAGMENT = `
flat in vec4 fill;
flat in vec2 ahead;
flat in float pixels;
uniform vec3 floorColour;
out vec4 result;
void main() {
  vec2 at = (gl_PointCoord - .5) * vec2(1, -1) * (2. * pixels + 3.) / pixels;
  float along = dot(at, ahead), across = abs(at.x * ahead.y - at.y * ahead.x);
  float inArrow = min(.45 * (.82 - along) - .75 * across, along + .5 * across - .12);
  float arrow = clamp(inArrow * pixels + .5, 0., 1.) * smoothstep(2.5, 4.5, pixels) * dot(ahead, ahead);
  float cover = clamp((1. - length(at)) * pixels + .5, 0., 1.);
  float rim = clamp((1. - length(at)) * pixels + 1.5, 0., 1.) * .8 * smoothstep(1.5, 3., pixels);
  result = mix(vec4(floorColour, 1) * rim, vec4(mix(fill.rgb, floorColour, arrow), 1), cover);
}`;

const LEAST_RADIUS_PX = 1.1;

export class Discs {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.program = new Program(gl, VERTEX, FRAGMENT, { centre: 2, heading: 2, radius: 1 });
    this.vertices = new Float32Array(0);
    this.count = 0;
  }

  /**
   * @param {import('../frame.js').Frame} frame @param {import('../layout.js').Layout} layout
   * @param {(row: number) => number} colourOf
   */
  load(frame, layout, colourOf) {
    const { words } = this.program;
    if (this.vertices.length < frame.count * words) this.vertices = new Float32Array(2 * frame.count * words);
    const real = this.vertices;
    const whole = new Uint32Array(real.buffer);
    let end = 0;
    for (let row = 0; row < frame.count; row++) {
      const tile = layout.byFloor[frame.floor(row)];
      if (!tile) continue;
      real[end++] = frame.x(row) + tile.dx;
      real[end++] = frame.y(row) + tile.dy;
      real[end++] = frame.headingX(row);
      real[end++] = frame.headingY(row);
      real[end++] = frame.radius(row);
      whole[end++] = colourOf(row);
    }
    this.count = end / words;
    this.program.load(real.subarray(0, end));
  }

  /** @param {import('../camera.js').Camera} camera */
  draw(camera) {
    const least = LEAST_RADIUS_PX * devicePixelRatio;
    const floorColour = [0, 8, 16].map((shift) => ((packedColour('floor') >> shift) & 0xff) / 0xff);
    this.program.draw(this.program.gl.POINTS, this.count, camera, { least, floorColour });
  }
}
