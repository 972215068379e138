// One variant of a replay, decoded when it is first looked at.

function floatsOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Float32Array(bytes.buffer);
}

// Replaces non-finite values with the last finite ones, so bodies freeze after a blow-up.
function holdLastFinite(values, width) {
  for (let index = 0; index < values.length; index++) {
    if (!(Math.abs(values[index]) < 1e9)) values[index] = index < width ? 0 : values[index - width];
  }
  return values;
}

function lazily(compute) {
  let value;
  return () => {
    value ??= compute();
    return value;
  };
}

// For each frame, six floats a contact: its point and its normal.
function contactsByFrame({ counts, data }) {
  const floats = floatsOf(data);
  let end = 0;
  return counts.map((count) => {
    end += 6 * count;
    return floats.subarray(end - 6 * count, end);
  });
}

export function readRecording(variant, defaultFps, meshes) {
  const fps = variant.fps ?? defaultFps;
  const samples = variant.metric ?? [];
  const { particles, contacts } = variant;
  return {
    ...variant,
    shapes: variant.shapes.map((shape) => ({ ...shape, ...meshes?.[shape.m] })),
    fps,
    samples,
    status: variant.status ?? (variant.overflow ? "overflow" : "ok"),
    duration: (variant.frames - 1) / fps,
    metricNames: [...new Set(samples.flatMap((frame) => Object.keys(frame ?? {})))],
    poses: lazily(() => holdLastFinite(floatsOf(variant.poses), 7 * variant.bodies)),
    points: lazily(() => holdLastFinite(floatsOf(particles.frames), 3 * particles.count)),
    contacts: contacts ? lazily(() => contactsByFrame(contacts)) : undefined,
  };
}

// The frames on either side of a time, and how far it lies from the first to the second.
export function framesAround(recording, time) {
  const place = Math.min(time * recording.fps + 1e-6, recording.frames - 1);
  const first = Math.floor(place);
  return [first, Math.min(first + 1, recording.frames - 1), place - first];
}
