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

// A series has, for each joint or body, a row of numbers in each frame. `readColumns` gets a function
// that gives, for every frame, the `width` numbers from an index, or without a width the one number.
function subjectsIn(series, frames, rowLength, readColumns) {
  const floats = series ? floatsOf(series.data) : undefined;
  return (series?.list ?? []).map((subject, place) => {
    const column = (index, width) =>
      Array.from({ length: frames }, (_, frame) => {
        const first = (place * frames + frame) * rowLength + index;
        return width ? floats.subarray(first, first + width) : floats[first];
      });
    return { ...subject, ...readColumns(column) };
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
    hasJoints: Boolean(variant.joints),
    joints: lazily(() =>
      subjectsIn(variant.joints, variant.frames, 3, (column) => ({
        positions: column(0),
        targets: column(1),
        efforts: column(2),
      })),
    ),
    hasBodyContacts: Boolean(variant.body_contacts),
    bodyContacts: lazily(() =>
      subjectsIn(variant.body_contacts, variant.frames, 7, (column) => ({
        points: column(0, 3),
        forces: column(3, 3),
        speeds: column(6),
      })),
    ),
  };
}

export const nearestFrame = (recording, time) =>
  Math.min(Math.round(time * recording.fps), recording.frames - 1);

// The frames on either side of a time, and how far it lies from the first to the second.
export function framesAround(recording, time) {
  const place = Math.min(time * recording.fps + 1e-6, recording.frames - 1);
  const first = Math.floor(place);
  return [first, Math.min(first + 1, recording.frames - 1), place - first];
}
