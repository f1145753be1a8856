import { useDrag } from "huygens/react";
import { type ReactNode, useState } from "react";
import { createRoot } from "react-dom/client";

function Sheet(): ReactNode {
  const [y, setY] = useState(0);
  const ref = useDrag({
    axis: "y",
    snap: [-360, -160, 0],
    at: { y },
    bounce: 0.15,
    onRelease: (to) => setY(to.y ?? 0),
  });
  return (
    <section ref={ref} className="sheet">
      <button type="button" onClick={() => setY(y < 0 ? 0 : -360)}>
        {y < 0 ? "Close" : "Open"}
      </button>
      Fling me up or down.
    </section>
  );
}

createRoot(document.body.appendChild(document.createElement("main"))).render(<Sheet />);
