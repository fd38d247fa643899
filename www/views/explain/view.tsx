import { type Explanation, type Method, toCsv } from "linkcast";
import type { JSX } from "preact";
import { GROUP_COLOURS, GROUP_LEGEND, STRUCTURE, TIMING } from "../../charts/colours.js";
import { BarChart } from "../../charts/results.js";
import { ActivityStrips } from "../../charts/strips.js";
import { brief, fixed } from "../../format.js";
import { Disclosure } from "../../parts/disclosure.js";
import { CopyAsCode, SaveButton } from "../../parts/export.js";
import { Formula } from "../../parts/formula.js";
import { Card, Message, Outcome } from "../../parts/job.js";
import { MethodForm, MethodSelect } from "../../parts/method-form.js";
import { NodeSearch } from "../../parts/node-search.js";
import type { Dataset } from "../../state/dataset.js";
import { useJob } from "../../state/engine.js";
import { idOf, infoOf, nameOf, scoring } from "../../state/protocol.js";
import { settings, update } from "../../state/settings.js";
import { Enclosure } from "./enclosure.js";
import { worked } from "./worked.js";

const MOST_BARS = 8;

function Reasons({ why, method }: { why: Explanation; method: Method }): JSX.Element {
  const info = infoOf(method);
  const features = why.features?.map(({ description, value, typical, contribution, group }) => ({
    label: `${description}: ${brief(value)}, usually ${brief(typical)}`,
    value: contribution,
    colour: GROUP_COLOURS[group],
  }));
  const terms = why.terms.map(({ label, value }) => ({
    label,
    value,
    colour: why.activity && label !== "index" ? TIMING : STRUCTURE,
  }));
  const bars = (features ?? terms.sort((a, b) => b.value - a.value)).slice(0, MOST_BARS);
  const signed = (value: number): string => `${value < 0 ? "−" : "+"}${brief(Math.abs(value))}`;
  return (
    <>
      <p class="verdict" role="status">
        {nameOf(method)} gives <bdi>{why.source}</bdi> and <bdi>{why.target}</bdi> a score of{" "}
        {brief(why.score)}.
      </p>
      {why.notes.map((note) => (
        <Message key={note.code} kind="hint">
          {note.message}
        </Message>
      ))}
      {info && !why.notes.some((note) => note.code === "too-small-to-learn") && (
        <Formula tex={`\\text{score} = ${info.formula}`} label="The formula" />
      )}
      {info && (
        <Formula
          tex={worked(info, why, typeof method === "object" && "weighted" in method && method.weighted)}
          label="The formula with this pair's numbers"
        />
      )}
      {features && (
        <p class="muted">
          The first number is the score of a typical non-link. Each of the others is what one feature adds.
        </p>
      )}
      {bars.length > 1 && (
        <BarChart
          title="The largest terms"
          axis="Added to the score"
          bars={bars}
          shown={signed}
          legend={features || why.blend ? GROUP_LEGEND : []}
        />
      )}
    </>
  );
}

function PairCards({
  data,
  pair,
  children,
}: {
  data: Dataset;
  pair: [string, string];
  children: JSX.Element;
}): JSX.Element {
  const { network, summary, key } = data;
  const { explainer } = settings.value;
  const options = scoring(explainer, summary);
  const reasons = useJob(["explain", key, pair, options], async (controls) => ({
    method: explainer,
    why: await network.explain(...pair, { ...options, ...controls }),
  }));
  const layer = typeof explainer === "object" && "layer" in explainer ? explainer.layer : undefined;
  const surroundings = useJob(["surroundings", key, pair, layer], async (controls) => ({
    graph: await network.enclosingSubgraph(...pair, { limit: 48, ...controls }),
    plain: await network.explain(...pair, { method: summary.bipartite ? "pa" : "cn", ...controls }),
    timing:
      summary.time && (await network.explain(...pair, { method: { id: "synchrony", layer }, ...controls })),
  }));
  const why = reasons.value?.why;
  const timing = surroundings.value?.timing;
  const tools = (
    <>
      <SaveButton file="terms.csv" of="the terms" content={why && (() => toCsv(why.terms))} />
      <CopyAsCode source={data.source} call={["explain", ...pair, options]} />
    </>
  );
  return (
    <>
      <Card title="Why this score" tools={tools}>
        {children}
        <Outcome job={reasons} doing="Scoring the pair">
          {(value) => <Reasons {...value} />}
        </Outcome>
      </Card>
      <Card title="Around the pair">
        {surroundings.error ? (
          <p class="muted">Choose two different nodes of this network to see their surroundings.</p>
        ) : (
          <Outcome job={surroundings} doing="Finding neighbours">
            {({ graph, plain }) => (
              <Enclosure
                graph={graph}
                linked={plain.linked}
                common={new Set(plain.commonNeighbours.map(({ node }) => node))}
              />
            )}
          </Outcome>
        )}
        {timing?.activity && (
          <ActivityStrips names={[timing.source, timing.target]} activity={timing.activity} />
        )}
        {timing && (
          <p class="muted">
            Their synchrony is {fixed(timing.score)}, where 1 means always active together and 0 never.
          </p>
        )}
      </Card>
    </>
  );
}

export function ExplainView({ data }: { data: Dataset }): JSX.Element {
  const { pair: chosen, explainer } = settings.value;
  // Until a pair is chosen, a quick index suggests one.
  const suggestion = useJob(["suggestion", data.key], (controls) =>
    data.network.predict({ method: data.summary.bipartite ? "pa" : "ra", top: 1, ...controls }),
  );
  const [source = "", target = ""] = chosen.length
    ? chosen
    : [suggestion.value?.[0]?.source, suggestion.value?.[0]?.target];
  const controls = (
    <>
      <div class="row">
        <NodeSearch
          data={data}
          label="First node"
          side="source"
          value={source}
          onChange={(name) => update({ pair: [name, target] })}
        />
        <NodeSearch
          data={data}
          label="Second node"
          side="target"
          value={target}
          onChange={(name) => update({ pair: [source, name] })}
        />
        <MethodSelect
          label="Method"
          value={idOf(explainer)}
          summary={data.summary}
          onChange={(explainer) => update({ explainer })}
        />
      </div>
      <Disclosure summary="About this method, and its settings">
        <MethodForm method={explainer} onChange={(explainer) => update({ explainer })} />
      </Disclosure>
    </>
  );
  return (
    <div class="cards">
      {source && target ? (
        <PairCards data={data} pair={[source, target]}>
          {controls}
        </PairCards>
      ) : (
        <Card title="Why this score">
          {controls}
          <Message kind="hint">Name two nodes, or choose a pair under Predict.</Message>
        </Card>
      )}
    </div>
  );
}
