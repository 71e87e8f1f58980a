const WIDTH = 720;
const LABEL_WIDTH = 345;
const ROW_HEIGHT = 34;
const TOP = 52;

/** An SVG of how many times as long each peer takes, on a logarithmic scale. */
export function drawChart(ratios) {
  const rows = [["llmweave", 1], ...Object.entries(ratios)];
  const span = Math.log2(Math.max(...Object.values(ratios)) * 4);
  const height = TOP + rows.length * ROW_HEIGHT + 8;
  const bars = rows.map(([label, ratio], index) => {
    const y = TOP + index * ROW_HEIGHT;
    const length = Math.round((Math.log2(ratio * 4) / span) * (WIDTH - LABEL_WIDTH - 70));
    return `  <text x="${LABEL_WIDTH - 12}" y="${y + 16}" text-anchor="end">${label}</text>
  <rect x="${LABEL_WIDTH}" y="${y}" width="${length}" height="22" rx="3" fill="${index ? "#9aa5b1" : "#2563eb"}"/>
  <text x="${LABEL_WIDTH + length + 8}" y="${y + 16}" font-weight="600">${ratio.toFixed(ratio < 10 ? 1 : 0)}×</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="system-ui, sans-serif" font-size="14" fill="#1f2933">
  <title>Time to read an ordinary stream, relative to llmweave</title>
  <rect width="${WIDTH}" height="${height}" rx="8" fill="#fff"/>
  <text x="16" y="28" font-weight="600">Time to read an ordinary stream, one event a read (logarithmic scale; shorter is better)</text>
${bars.join("\n")}
</svg>
`;
}
