import type { Entity } from "./generated/index.js";
import type { Scene } from "./scene.js";

/** The arena's half width, in metres, and a margin. */
const EDGE = 103;

export function draw(canvas: HTMLCanvasElement, { entities }: Scene): void {
  const context = canvas.getContext("2d");
  if (!context) return;
  // Setting the size also clears it.
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const scale = Math.min(canvas.width, canvas.height) / (2 * EDGE);
  const place = ([x, y]: [number, number], degrees = 0): void => {
    context.setTransform(
      scale,
      0,
      0,
      scale,
      canvas.width / 2 + x * scale,
      canvas.height / 2 + y * scale,
    );
    context.rotate((degrees * Math.PI) / 180);
  };
  const byHeight = [...entities].sort(
    ([, a], [, b]) => Number(a.kind !== "Prop") - Number(b.kind !== "Prop"),
  );
  for (const [id, entity] of byHeight) drawEntity(context, place, Number(id), entity);
}

function colour(player: number): string {
  return `hsl(${String((player * 137) % 360)} 85% 65%)`;
}

function drawEntity(
  context: CanvasRenderingContext2D,
  place: (position: [number, number], degrees?: number) => void,
  id: number,
  entity: Entity,
): void {
  context.beginPath();
  switch (entity.kind) {
    case "Prop":
      place(entity.position, entity.angle);
      context.fillStyle = "#39445a";
      context.fillRect(-0.6, -0.6, 1.2, 1.2);
      return;
    case "Shot":
      place(entity.position, entity.heading);
      context.fillStyle = colour(entity.shooter);
      context.fillRect(-2, -0.2, 2, 0.4);
      return;
    case "Drone":
      place(entity.position, 45);
      [context.strokeStyle, context.lineWidth] = ["#dde3ee", 0.4];
      context.strokeRect(-1, -1, 2, 2);
      return;
    case "Player":
      place(entity.motion.position, entity.aim);
      context.fillStyle = context.strokeStyle = colour(id);
      context.arc(0, 0, 0.9 + entity.health / 150, 0, 2 * Math.PI);
      context.fill();
      context.fillRect(0, -0.35, 3.2, 0.7);
      if (entity.shielded) {
        context.beginPath();
        context.lineWidth = 0.3;
        context.arc(0, 0, 2.7, 0, 2 * Math.PI);
        context.stroke();
      }
  }
}
