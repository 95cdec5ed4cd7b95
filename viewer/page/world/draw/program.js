// A WebGL program with one buffer, whose vertices are some floats and then a packed colour.

const PRELUDE = `#version 300 es
precision highp float;
`;

/** Gives vertex shaders `project`, from the sheet to the screen, and device pixels per metre. */
const CAMERA = `
uniform vec2 middle, stretch;
uniform float scale;
vec4 project(vec2 point) { return vec4((point - middle) * stretch, 0, 1); }
`;

export class Program {
  /**
   * @param {WebGL2RenderingContext} gl @param {string} vertexShader @param {string} fragmentShader
   * @param {Record<string, number>} inputs The floats in each, in order. The last input is `colour`.
   */
  constructor(gl, vertexShader, fragmentShader, inputs) {
    this.gl = gl;
    this.program = /** @type {WebGLProgram} */ (gl.createProgram());
    this.attach(gl.VERTEX_SHADER, PRELUDE + CAMERA + vertexShader);
    this.attach(gl.FRAGMENT_SHADER, PRELUDE + fragmentShader);
    gl.linkProgram(this.program);

    this.words = Object.values(inputs).reduce((sum, floats) => sum + floats, 1);
    this.buffer = gl.createBuffer();
    this.vertices = gl.createVertexArray();
    gl.bindVertexArray(this.vertices);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    let offset = 0;
    for (const [name, size] of [...Object.entries(inputs), /** @type {const} */ (['colour', 4])]) {
      const location = gl.getAttribLocation(this.program, name);
      const type = name === 'colour' ? gl.UNSIGNED_BYTE : gl.FLOAT;
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, type, true, 4 * this.words, 4 * offset);
      offset += size;
    }
  }

  /** @param {number} type @param {string} source */
  attach(type, source) {
    const shader = /** @type {WebGLShader} */ (this.gl.createShader(type));
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  /** @param {Float32Array} vertices */
  load(vertices) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.buffer);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, vertices, this.gl.STREAM_DRAW);
  }

  /**
   * @param {number} mode @param {number} count @param {import('../camera.js').Camera} camera
   * @param {Record<string, number | number[]>} uniforms Floats and vec3s.
   */
  draw(mode, count, camera, uniforms = {}) {
    const { gl, program } = this;
    gl.useProgram(program);
    gl.bindVertexArray(this.vertices);
    gl.uniform2f(gl.getUniformLocation(program, 'middle'), camera.x, camera.y);
    const twice = 2 * camera.scale;
    gl.uniform2f(gl.getUniformLocation(program, 'stretch'), twice / camera.width, twice / camera.height);
    for (const [name, value] of Object.entries({ scale: camera.scale * devicePixelRatio, ...uniforms })) {
      if (Array.isArray(value)) gl.uniform3fv(gl.getUniformLocation(program, name), value);
      else gl.uniform1f(gl.getUniformLocation(program, name), value);
    }
    gl.drawArrays(mode, 0, count);
  }
}
