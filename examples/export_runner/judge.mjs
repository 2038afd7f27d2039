// Whether an outcome meets an exported expectation. `earlier` is the case's outcomes, for references.

const isObject = (thing) => typeof thing === 'object' && thing !== null && !Array.isArray(thing);
const isEmpty = (got) =>
  got == null || (Array.isArray(got) ? !got.length : isObject(got) && Object.values(got).every((v) => v == null));
const asObject = (got) => (Array.isArray(got) && got.length === 0 ? {} : got);

/** An engine that keeps time in one may print 4096.015625 as 4096.0156. */
const same32BitFloat = (...pair) =>
  pair.every((n) => typeof n === 'number' && Number.isFinite(Math.fround(n))) && Object.is(...pair.map(Math.fround));

/** In an outcome or a trace entry, these keys must be absent unless the expectation lists them. */
const CLOSED_KEYS = ['error', 'thrown', 'hook', 'unsupported'];

export function meets(expected, outcome, earlier) {
  if (expected.$one_of) return expected.$one_of.some((option) => meets(option, outcome, earlier));
  if (expected.$any) return true;
  const got = asObject(outcome);
  if (!isObject(got)) return false;
  const { trace, ...parts } = expected;
  const presenceAgrees = (key) => (got[key] == null ? parts[key] == null || parts[key].$any === 'thing' : key in parts);
  return (
    CLOSED_KEYS.every(presenceAgrees) &&
    valueMeets(parts, got, earlier) &&
    valueMeets(trace ?? [], got.trace, earlier, meets)
  );
}

function valueMeets(expected, got, earlier, itemMeets = valueMeets) {
  if (expected == null) return isEmpty(got);
  if (Array.isArray(expected)) {
    const list = isEmpty(got) ? [] : got;
    const fits = (item, at) => at < list.length && itemMeets(item, list[at], earlier);
    return Array.isArray(list) && ends(expected, 0, fits).includes(list.length);
  }
  if (!isObject(expected)) return expected === got || same32BitFloat(expected, got);
  if (expected.$any === 'text') return typeof got === 'string' && got !== '';
  if (expected.$any) return expected.$any === 'thing' || isObject(asObject(got));
  if (expected.$one_of) return expected.$one_of.some((option) => valueMeets(option, got, earlier, itemMeets));
  if (expected.$differs_from)
    return typeof got === 'string' && expected.$differs_from.every((at) => earlier[at].value !== got);
  if ('$same_as' in expected) {
    const { value } = earlier[expected.$same_as];
    return valueMeets(value, got, earlier) && valueMeets(got, value, earlier);
  }
  return isObject(asObject(got)) && Object.keys(expected).every((key) => valueMeets(expected[key], got[key], earlier));
}

/** Every position at which a match of these items, begun at `start`, can end. */
function ends(items, start, fits) {
  let positions = [start];
  for (const item of items) {
    const runs = item?.$any_order ?? item?.$some_of;
    const after = (at) => (runs ? groupEnds(runs, '$some_of' in item, at, fits) : fits(item, at) ? [at + 1] : []);
    positions = [...new Set(positions.flatMap(after))];
  }
  return positions;
}

function groupEnds(runs, mayOmit, start, fits) {
  const found = [];
  const texts = runs.map((run) => JSON.stringify(run));
  const steps = new Map([['', [start, runs.map((_, index) => index)]]]);
  for (const [at, left] of steps.values()) {
    if (mayOmit || left.length === 0) found.push(at);
    // Equal runs are interchangeable, so one of each is tried.
    for (const index of new Map(left.map((each) => [texts[each], each])).values()) {
      for (const end of ends(runs[index], at, fits)) {
        const rest = left.filter((other) => other !== index);
        steps.set(`${end}:${rest}`, [end, rest]);
      }
    }
  }
  return found;
}
