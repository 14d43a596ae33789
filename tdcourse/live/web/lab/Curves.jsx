import { useLayoutEffect, useRef, useState } from "preact/hooks";
import * as draw from "../../../moving/web/draw.js";
import { say } from "../page.js";
import { Drawn } from "./Picture.jsx";
import { digitsFor, largest, number } from "./text.js";

const EARLY = 0.12; // this share of a curve may run off the plot, which it would otherwise flatten

/** The plot is drawn at its real size, so that its text is as large on a phone as anywhere. */
function useWidth(element) {
  const [width, setWidth] = useState(600);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry.contentRect.width));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return width;
}

function extent(series, limits) {
  const values = [...limits, ...series.flatMap(({ mean }) => mean.slice(Math.floor(EARLY * mean.length)))];
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const room = 0.08 * (high - low) || 1;
  return [low - room, high + room];
}

export function Curves({ setup, sides, curves, measure }) {
  const box = useRef();
  const width = useWidth(box);
  const [pointed, setPointed] = useState(-1);
  const height = Math.min(320, Math.max(240, width * 0.5));
  const [episodes, series] = curves ? [curves.episodes, curves[measure]] : [[], []];
  const limits = ["greedy", "exploring"]
    .map((side) => ({ side, name: say(`best_${side}`), value: setup.optimum.training[side] }))
    .filter(({ value }) => measure === "returns" && value !== null);
  const ys = extent(series, limits.map(({ value }) => value));
  const cursor = episodes[pointed];
  const plot = {
    width, height, ys, limits, cursor,
    xs: [0, setup.episodes],
    xlabel: cursor === undefined ? say("episode") : say("pointed_episode", { episode: cursor }),
    label: `${say("curves")}: ${say(measure)}`,
    series: sides.map(({ name, colour }, side) => ({
      name, colour, side,
      x: episodes,
      ...(setup.seeds > 1 ? series[side] : { mean: series[side]?.mean }),
      reading: cursor !== undefined && number(series[side].mean[pointed], digitsFor(largest(ys))),
    })),
  };

  function point(event) {
    const [{ x }, at] = [draw.axes(plot), event.clientX - box.current.getBoundingClientRect().left];
    setPointed(episodes.findIndex((each) => x(each) >= at));
  }

  return (
    <figure class="lab-curves" ref={box}>
      <Drawn markup={draw.curves(plot)} onPointerMove={point} onPointerDown={point} onMouseLeave={() => setPointed(-1)} />
      {curves && <figcaption class="live-note">{say("about_curves", { window: curves.window, seeds: setup.seeds })}</figcaption>}
    </figure>
  );
}
