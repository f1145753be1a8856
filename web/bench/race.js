/** The median microseconds of each of some functions, which take turns. */
export function race(...rivals) {
  const times = rivals.map(() => []);
  for (let frame = 0; frame < 1200; frame++) {
    for (const [index, rival] of rivals.entries()) {
      const start = performance.now();
      rival(frame / 60);
      times[index].push(1e3 * (performance.now() - start));
    }
  }
  return times.map((list) => list.slice(600).sort((a, b) => a - b)[300]);
}
