import { signal } from "@preact/signals";
import { createPool, type MethodId, type PooledNetwork, type Prediction, type Report } from "linkcast";
import { type JSX, render } from "preact";

const pool = createPool();
const catalogue = await pool.listMethods();
const chosen = signal<MethodId[]>(["cn", "ra"]);
const status = signal("");
const results = signal<{ report: Report; top: Prediction[] } | undefined>(undefined);
let network: PooledNetwork | undefined;

async function update(file?: Blob): Promise<void> {
  status.value = "Working…";
  try {
    if (file) {
      const next = await pool.readNetwork(await file.arrayBuffer());
      network?.dispose();
      network = next;
    }
    if (!network) return;
    const report = await network.evaluate({ methods: chosen.value });
    results.value = { report, top: await network.predict({ method: chosen.value[0], top: 20 }) };
    const { nodes, links } = await network.summary();
    status.value = `${nodes} nodes, ${links} links`;
  } catch (error) {
    status.value = String(error);
  }
}

function toggle(id: MethodId): void {
  chosen.value = chosen.value.includes(id)
    ? chosen.value.filter((other) => other !== id)
    : [...chosen.value, id];
  void update();
}

function App(): JSX.Element {
  return (
    <main>
      <h1>Linkcast</h1>
      <input
        type="file"
        aria-label="Edge list"
        onChange={(event) => update(event.currentTarget.files?.[0])}
      />
      <fieldset>
        <legend>Methods</legend>
        {catalogue.map(({ id, name }) => (
          <label key={id}>
            <input
              type="checkbox"
              checked={chosen.value.includes(id as MethodId)}
              onChange={() => toggle(id as MethodId)}
            />
            {name}
          </label>
        ))}
      </fieldset>
      <p role="status">{status}</p>
      <table>
        <tr>
          <th>Method</th>
          <th>AUC</th>
          <th>Average precision</th>
        </tr>
        {results.value?.report.results.map(({ label, auc, averagePrecision }) => (
          <tr key={label}>
            <td>{label}</td>
            <td>{auc.toFixed(3)}</td>
            <td>{averagePrecision.toFixed(3)}</td>
          </tr>
        ))}
      </table>
      <ol>
        {results.value?.top.map(({ source, target, score }) => (
          <li key={`${source} ${target}`}>{`${source} – ${target}: ${score.toFixed(3)}`}</li>
        ))}
      </ol>
    </main>
  );
}

render(<App />, document.getElementById("app") ?? document.body);
await update(await (await fetch("samples/flights.csv")).blob());
